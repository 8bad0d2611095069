"""One document's state as each CAT tool saves it, for the tests and benchmarks of History."""

import csv
import io
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape


@dataclass(frozen=True)
class Stamp:
    by: str
    at: datetime


@dataclass(frozen=True)
class Row:
    guid: str
    source: str
    offer: str
    """The MT, or the 100% match."""
    is_match: bool = False
    target: str | None = None
    """None while it is as pre-translation left it."""
    translated: Stamp | None = None
    changed: Stamp | None = None
    reviewer: str | None = None

    @property
    def text(self):
        return escape(self.target or self.offer)

    @property
    def status(self):
        """0 for a draft, 1 if it is confirmed, 2 if a reviewer approved it."""
        return 2 if self.reviewer else int(bool(self.target or self.is_match))


def _xliff(name, units, attributes=""):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {attributes}>\n'
        f'<file original="{escape(name)}" source-language="en" target-language="de" datatype="xml">'
        f"<body>\n{''.join(units)}</body></file></xliff>\n"
    )


def trados(name, rows):
    def unit(number, row):
        origin = 'origin="tm" percent="100"' if row.is_match else 'origin="nmt"'
        inner = ""
        if row.text != escape(row.offer):
            origin, inner = 'origin="interactive"', f"<sdl:prev-origin {origin}/>"
        stamps = (
            ("created_by", "created_on", row.translated),
            (
                "last_modified_by",
                "modified_on",
                row.changed,
            ),
        )
        for who, when, stamp in (each for each in stamps if each[2]):
            inner += f'<sdl:value key="{who}">{stamp.by}</sdl:value>'
            inner += f'<sdl:value key="{when}">{stamp.at:%m/%d/%Y %H:%M:%S}</sdl:value>'
        mark, level = (
            f'<mrk mtype="seg" mid="{number}">',
            ("Draft", "Translated", "ApprovedTranslation"),
        )
        return (
            f'<trans-unit id="{row.guid}"><source>{row.source}</source>'
            f"<seg-source>{mark}{row.source}</mrk></seg-source><target>{mark}{row.text}</mrk>"
            f'</target><sdl:seg-defs><sdl:seg id="{number}" conf="{level[row.status]}" {origin}>'
            f"{inner}</sdl:seg></sdl:seg-defs></trans-unit>\n"
        )

    units = (unit(number, row) for number, row in enumerate(rows, 1))
    return _xliff(name, units, 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"')


def memoq(name, rows):
    def unit(number, row):
        status = ("MachineTranslated", "ManuallyConfirmed", "Reviewer1Confirmed")[row.status]
        more = f' mq:reviewer1commitusername="{row.reviewer}"' if row.reviewer else ""
        stamps = (
            ("translatorcommitusername", "translatorcommittimestamp", row.translated),
            (
                "lastchanginguser",
                "lastchangedtimestamp",
                row.changed,
            ),
        )
        for who, when, stamp in (each for each in stamps if each[2]):
            more += f' mq:{who}="{stamp.by}" mq:{when}="{stamp.at:%Y-%m-%dT%H:%M:%SZ}"'
        offer = 'matchtype="1" source="MT / A" matchrate="0"'
        if row.is_match:
            offer = 'matchtype="0" source="TM / pm" matchrate="100"'
            more += ' mq:percent="100"'
        return (
            f'<trans-unit id="{number}" mq:status="{status}" mq:segmentguid="{row.guid}"{more}>'
            f"<source>{row.source}</source><target>{row.text}</target><mq:insertedmatch {offer}>"
            f"<source>{row.source}</source><target>{row.offer}</target></mq:insertedmatch>"
            "</trans-unit>\n"
        )

    return _xliff(name, (unit(n, row) for n, row in enumerate(rows, 1)), 'xmlns:mq="MQXliff"')


def phrase(name, rows):
    task = rows[0].guid.replace("-", "")[:18]

    def unit(number, row):
        origin, provider = ("tm", "memsource-tm") if row.is_match else ("mt", "machine-trans")
        more = ""
        for which, stamp in (("created", row.translated), ("modified", row.changed)):
            if stamp:
                at = int(stamp.at.replace(tzinfo=UTC).timestamp() * 1000)
                more += f' m:{which}-by="{stamp.by}" m:{which}-at="{at}"'
        return (
            f'<trans-unit id="{task}_dc5:{number}" m:trans-origin="{origin}" m:locked="false" '
            f'm:score="{int(row.is_match)}" m:confirmed="{row.status}"{more}>'
            f"<source>{row.source}</source><target>{row.text}</target>"
            f'<alt-trans origin="{provider}" match-quality="{int(row.is_match)}">'
            f"<target>{row.offer}</target></alt-trans></trans-unit>\n"
        )

    level = 2 if any(row.reviewer for row in rows) else 1
    attributes = f'xmlns:m="http://www.memsource.com/mxlf/2.0" m:level="{level}"'
    return _xliff(name, (unit(number, row) for number, row in enumerate(rows)), attributes)


def plain(name, rows):
    def unit(number, row):
        state = ("needs-review-translation", "translated", "signed-off")[row.status]
        origin = f'state-qualifier="{"exact-match" if row.is_match else "mt-suggestion"}"'
        return (
            f'<trans-unit id="{number}"><source>{row.source}</source>'
            f'<target state="{state}" {origin}>{row.text}</target>'
            f"<alt-trans><target {origin}>{row.offer}</target></alt-trans></trans-unit>\n"
        )

    return _xliff(name, (unit(number, row) for number, row in enumerate(rows, 1)))


def table(name, rows, stamped=False):
    stream = io.StringIO()
    lines = csv.writer(stream)
    header = ["id", "source", "suggestion", "target", "origin", "match", "status"]
    lines.writerow(header + ["translator", "modified"] * stamped)
    for number, row in enumerate(rows, 1):
        origin = ["tm", 100] if row.is_match else ["mt", None]
        status = ("draft", "confirmed", "reviewed")[row.status]
        stamp = [row.translated.by, row.changed.at] if row.translated else [None, None]
        cells = [number, row.source, row.offer, row.target or row.offer, *origin, status]
        lines.writerow(cells + stamp * stamped)
    return stream.getvalue()


WRITERS = {".sdlxliff": trados, ".mqxliff": memoq, ".mxliff": phrase, ".xlf": plain, ".csv": table}
STAMPED = (".sdlxliff", ".mqxliff", ".mxliff")
