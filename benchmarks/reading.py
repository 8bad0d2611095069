"""`convert` from each XML format to TMX, beside translate-toolkit doing so with the texts alone.

    python -m benchmarks.reading [SEGMENTS]
    python -m benchmarks.reading --sdltm [UNITS]

The files are generated: made-up words, 17 to a segment on average, a third of the segments with
tags. Each run is a process of its own on one core; the best of three counts, imports included.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.material import Run, run, xliffeval
from tests import sdltm_files

TOOLKIT = """
import sys
from translate.storage import tmx, xliff
given, output = sys.argv[1:]
store = (tmx.tmxfile if given.endswith("tmx") else xliff.xlifffile).parsefile(given)
memory = tmx.tmxfile()
for unit in store.units:
    memory.addsourceunit(unit.source).target = unit.target
memory.savefile(output)
"""

HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {}>'
    '<file original="a.docx" source-language="en" target-language="de" datatype="xml"><body>\n'
)
FOOT = "</body></file></xliff>"
BOLD = '<bpt id="1" ctype="bold">{{}}</bpt>{}<ept id="1">{{}}</ept>'
# By format: the file's start, one unit, its end, and a pair of tags.
FILES = {
    "mqxliff": (
        HEAD.format('xmlns:mq="MQXliff"'),
        '<trans-unit id="{n}" mq:status="ManuallyConfirmed" mq:translatorcommitusername="a" '
        'mq:translatorcommitmatchrate="0" mq:lastchangedtimestamp="2025-01-02T09:00:00Z" '
        'mq:lastchanginguser="a">\n<source xml:space="preserve">{source}</source>\n'
        '<target xml:space="preserve">{target}</target>\n<mq:commitinfos xmlns="MQXliff">'
        '<commitinfo matchrate="0" role="1000" timestamp="2025-01-02T09:00:00Z" username="a" '
        'editingtime="{time}"/></mq:commitinfos>\n'
        '<mq:insertedmatch matchtype="1" source="MT / Acme" matchrate="0"><source>{source}</source>'
        "<target>{draft}</target></mq:insertedmatch>\n</trans-unit>\n",
        FOOT,
        BOLD,
    ),
    "mxliff": (
        HEAD.format('xmlns:m="http://www.memsource.com/mxlf/2.0"'),
        '<group id="{n}"><trans-unit id="t:{n}" m:score="0.8" m:trans-origin="mt" m:confirmed="1" '
        'm:locked="false" m:modified-at="1735808400000" m:modified-by="7">\n'
        "<source>{source}</source><target>{target}</target>\n"
        '<alt-trans origin="machine-trans"><target>{draft}</target></alt-trans>'
        '<alt-trans origin="memsource-tm"><target/></alt-trans>\n<m:editing-stats>'
        "<m:editing-time>{time}</m:editing-time></m:editing-stats></trans-unit></group>\n",
        FOOT,
        "{{b&gt;{}&lt;b}}",
    ),
    "sdlxliff": (
        HEAD.format('xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"'),
        '<trans-unit id="u{n}"><source>{source}</source>'
        '<seg-source><mrk mtype="seg" mid="{n}">{source}</mrk></seg-source>'
        '<target><mrk mtype="seg" mid="{n}">{target}</mrk></target><sdl:seg-defs>'
        '<sdl:seg id="{n}" conf="Translated" origin="interactive">'
        '<sdl:prev-origin origin="nmt" origin-system="Acme"/>'
        '<sdl:value key="last_modified_by">a</sdl:value>'
        '<sdl:value key="modified_on">01/02/2025 09:00:00</sdl:value>'
        "</sdl:seg></sdl:seg-defs></trans-unit>\n",
        FOOT,
        '<g id="1">{}</g>',
    ),
    "xliff": (
        HEAD.format(""),
        '<trans-unit id="{n}"><source>{source}</source>\n'
        '<target state="translated">{target}</target>\n<alt-trans origin="MT">'
        "<source>{source}</source><target>{draft}</target></alt-trans></trans-unit>\n",
        FOOT,
        '<g id="1" ctype="bold">{}</g>',
    ),
    "tmx": (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header srclang="en"/><body>\n',
        '<tu changeid="a" changedate="20250102T090000Z"><tuv xml:lang="en"><seg>{source}</seg>'
        '</tuv>\n<tuv xml:lang="de"><seg>{target}</seg></tuv></tu>\n',
        "</body></tmx>",
        '<bpt i="1">&lt;b&gt;</bpt>{}<ept i="1">&lt;/b&gt;</ept>',
    ),
}


def sentences() -> Iterator[list[str]]:
    chance = random.Random(0)
    words = ["".join(chance.choices("aeinrstuüdhlg", k=chance.randint(2, 9))) for _ in range(9999)]
    while True:
        yield chance.choices(words, k=chance.randint(4, 30))


def generate(name: str, count: int) -> Iterator[str]:
    head, unit, foot, pair = FILES[name]
    chance, made = random.Random(0), sentences()

    def sentence(tagged: bool) -> str:
        picked = next(made)
        if tagged:
            picked[2] = pair.format(picked[2])
        return " ".join(picked)

    yield head
    for n in range(1, count + 1):
        texts = {side: sentence(n % 3 == 0) for side in ("source", "draft", "target")}
        yield unit.format(n=n, time=chance.randint(2000, 60000), **texts)
    yield foot


def convert(path: Path, repeats: int = 1) -> Run:
    return xliffeval(
        "convert", path, "-o", path.with_name("ours.tmx"), "--jobs", 1, repeats=repeats
    )


def formats(folder: Path, count: int = 100_000) -> None:
    print(
        "| Format | File | xliffeval | translate-toolkit | Times as fast |\n|---|---|---|---|---|"
    )
    for name in FILES:
        path = folder / f"job.{name}"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(generate(name, count))
        ours = convert(path, repeats=3)
        peer = run(sys.executable, "-c", TOOLKIT, path, folder / "peer.tmx", repeats=3)
        cells = " | ".join(f"{done.cpu:.2f} s, {done.megabytes:.0f} MB" for done in (ours, peer))
        size = path.stat().st_size / 1e6
        print(f"| {name} | {size:.0f} MB | {cells} | {peer.cpu / ours.cpu:.1f} |", flush=True)


def trados_memory(folder: Path, count: int = 500_000) -> None:
    made, bold = sentences(), [sdltm_files.tag(kind, 1, "1") for kind in ("Start", "End")]

    def segment(tagged: bool) -> str:
        first, *rest = next(made)
        start = [bold[0], first, bold[1]] if tagged else []
        return sdltm_files.segment(*start, " ".join(["", *rest]))

    tagged = (number % 3 == 0 for number in range(count))
    units = ((segment(has), segment(has), sdltm_files.TRANSLATED) for has in tagged)
    path = sdltm_files.write(folder / "memory.sdltm", units)
    done, size = convert(path), path.stat().st_size / 1e6
    print(f"{count:,} units, {size:.0f} MB: {done.cpu:.0f} s, {done.megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = trados_memory if "--sdltm" in sys.argv else formats
        benchmark(Path(scratch), *(int(word) for word in sys.argv[1:] if word.isdecimal()))
