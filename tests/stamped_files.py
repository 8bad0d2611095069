"""Simulates a translator at work, and writes the stamps as each tool would."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from html import escape
from uuid import UUID

from tests import memoq_files

START = datetime(2026, 3, 2, 9)
_XLIFF = '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"'


@dataclass
class Row:
    source: str
    target: str
    origin: str = "mt"
    """Or `scratch`, or `tm` for an exact match."""
    seconds: float = 0
    """What its first visit truly takes."""
    edited: bool = True
    key: int = 0
    opened: datetime | None = None
    first: datetime | None = None
    first_by: str = "ana"
    last: datetime | None = None
    last_by: str = "ana"
    engine: str = "Sample engine"


class Desk:
    """One person's clock."""

    def __init__(self, chance, clock=START, person="ana", breaks=0.0):
        self.chance, self.clock, self.person, self.breaks = chance, clock, person, breaks

    def wait(self, seconds):
        self.clock += timedelta(seconds=seconds)

    def visit(self, row, share=1.0):
        if self.chance.random() < self.breaks:
            self.wait(self.chance.uniform(6, 90) * 60)
        opened = self.clock + timedelta(seconds=min(2, row.seconds * share / 4))
        self.wait(row.seconds * share)
        if row.first is None:
            row.opened, row.first, row.first_by = opened, self.clock, self.person
        row.last, row.last_by = self.clock, self.person

    def batch(self, rows, person=None, each=0.1):
        """Pre-translation or confirm-all."""
        self.wait(20)
        for row in rows:
            self.wait(each)
            row.last, row.last_by = self.clock, person or self.person
            if row.first is None:
                row.opened, row.first, row.first_by = self.clock, self.clock, row.last_by
        self.wait(600)


def invented_rows(chance, count, origin, wph):
    rows = []
    for _ in range(count):
        words = [f"w{chance.randrange(10**6)}" for _ in range(chance.randint(4, 26))]
        edited = origin == "scratch" or chance.random() > 0.25
        effort = 1 if origin == "scratch" else 1.2 if edited else 0.4
        seconds = len(words) * 3600 / wph * effort * chance.lognormvariate(-0.08, 0.4)
        text = " ".join(words)
        rows.append(Row(text, text.upper(), origin, seconds, edited, chance.getrandbits(128)))
    return rows


HABITS = ("breaks", "touch-ups", "second pass", "read-through", "two files", "pre-translation")
HABITS += ("pre-translated by another", "confirm-all", "find and replace")


def simulate(seed, habits=(), rows=120):
    """Two documents of MT, worked on with these habits."""
    chance = random.Random(seed)
    wph = chance.uniform(400, 1300)
    documents = [invented_rows(chance, rows, "mt", wph) for _ in range(2)]
    every = [row for document in documents for row in document]
    desk = Desk(chance, breaks=0.03 if "breaks" in habits else 0)
    if "pre-translation" in habits or "pre-translated by another" in habits:
        desk.batch(every, "pm" if "pre-translated by another" in habits else None)
    queues = [list(document) for document in documents]
    while queues:
        queue = chance.choice(queues) if "two files" in habits else queues[0]
        for _ in range(min(chance.randint(1, 8), len(queue))):
            desk.visit(queue.pop(0))
        queues = [queue for queue in queues if queue]
    for habit, share in (("touch-ups", 0.05), ("second pass", 0.5), ("read-through", 1)):
        if habit in habits:
            desk.wait(chance.choice([30, 86400]))
            for row in every:
                if chance.random() < share:
                    # Reading a row again takes as long whether or not it had needed an edit.
                    reading = len(row.source.split()) * 3600 / wph * chance.lognormvariate(0, 0.3)
                    desk.visit(row, 0.25 * reading / row.seconds)
    if "find and replace" in habits:
        desk.batch(chance.sample(every, len(every) // 20))
    if "confirm-all" in habits:
        desk.batch(every)
    return documents


def trados(rows, name="manual.docx", target_lang="de-DE"):
    """Unedited suggestions get no `created_on`."""

    def stamps(row):
        values = {"last_modified_by": row.last_by, "modified_on": row.last}
        if row.edited and row.opened:
            values = {"created_by": row.first_by, "created_on": row.opened, **values}
        return "".join(
            f'<sdl:value key="{key}">'
            f"{f'{value:%m/%d/%Y %H:%M:%S}' if key.endswith('_on') else escape(value)}</sdl:value>"
            for key, value in values.items()
        )

    def record(number, row):
        offer = {
            "mt": f'origin="nmt" origin-system="{row.engine}"',
            "tm": 'origin="tm" origin-system="Appliances" percent="100"',
        }.get(row.origin)
        if row.last is None:
            return f'<sdl:seg id="{number}" conf="Draft" {offer}/>'
        origin, previous = offer, ""
        if row.edited:
            origin = 'origin="interactive"'
            previous = f"<sdl:prev-origin {offer}/>" if offer else ""
        return (
            f'<sdl:seg id="{number}" conf="Translated" {origin}>{previous}{stamps(row)}</sdl:seg>'
        )

    units = "".join(
        f'<trans-unit id="{UUID(int=row.key)}"><source>{escape(row.source)}</source>'
        f'<seg-source><mrk mtype="seg" mid="{number}">{escape(row.source)}</mrk></seg-source>'
        f'<target><mrk mtype="seg" mid="{number}">{escape(row.target)}</mrk></target>'
        f"<sdl:seg-defs>{record(number, row)}</sdl:seg-defs></trans-unit>\n"
        for number, row in enumerate(rows, 1)
    )
    return (
        f'{_XLIFF} xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" sdl:version="1.0">\n'
        f'<file original="{name}" source-language="en-GB" target-language="{target_lang}" '
        f'datatype="x-sdlfilterframework2"><body>\n{units}</body></file></xliff>\n'
    )


def phrase(rows, name="manual.docx"):
    """The last stamp comes from a clock that is some minutes off."""

    def milliseconds(time, off=0):
        return round((time.replace(tzinfo=UTC).timestamp() + off) * 1000)

    def offer(row):
        text = row.target + " x" * row.edited
        mt = f'<alt-trans origin="machine-trans"><target>{text}</target></alt-trans>'
        return mt if row.origin == "mt" else ""

    units = "".join(
        f'<trans-unit id="{rows[0].key:x}:{number}" m:confirmed="1" m:locked="false" '
        f'm:trans-origin="{"null" if row.origin == "scratch" else row.origin}" '
        f'm:created-at="{milliseconds(row.first)}" m:created-by="{row.first_by}" '
        f'm:modified-at="{milliseconds(row.last, -200)}" m:modified-by="{row.last_by}">'
        f"<source>{row.source}</source><target>{row.target}</target>{offer(row)}</trans-unit>\n"
        for number, row in enumerate(rows)
    )
    return (
        f'{_XLIFF} xmlns:m="http://www.memsource.com/mxlf/2.0" m:version="2.4" m:level="1">'
        f'<file original="{name}" source-language="en" target-language="de" datatype="x-undefined">'
        f"<body>{units}</body></file></xliff>"
    )


def memoq(rows, name="manual.docx"):
    units = (
        memoq_files.unit(
            number,
            row.source,
            row.target,
            translator=row.last_by,
            suggestion=None if row.origin == "scratch" else row.target + " x" * row.edited,
            time=row.last,
        )
        for number, row in enumerate(rows, 1)
    )
    return memoq_files.document(units, name)


def tmx(rows, name=""):
    """In the order of the alphabet, as OmegaT saves a project."""
    units = "".join(
        f'<tu><tuv xml:lang="en"><seg>{row.source}</seg></tuv><tuv xml:lang="de" '
        f'creationid="{row.first_by}" creationdate="{row.first:%Y%m%dT%H%M%SZ}" '
        f'changeid="{row.last_by}" changedate="{row.last:%Y%m%dT%H%M%SZ}">'
        f"<seg>{row.target}</seg></tuv></tu>\n"
        for row in sorted(rows, key=lambda row: row.source)
    )
    return f'<tmx version="1.4"><header srclang="en"/><body>{units}</body></tmx>'


WRITERS = {"sdlxliff": trados, "mxliff": phrase, "mqxliff": memoq, "tmx": tmx}


def write(folder, suffix, documents):
    folder.mkdir(parents=True, exist_ok=True)
    for number, rows in enumerate(documents):
        text = WRITERS[suffix](rows, f"document-{number}.docx")
        (folder / f"document-{number}.{suffix}").write_text(text, "utf-8")
    return folder


def true_wph(documents):
    rows = [row for document in documents for row in document]
    return sum(len(row.source.split()) for row in rows) / sum(row.seconds for row in rows) * 3600
