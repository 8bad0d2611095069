"""Reading XLIFF and TMX into the segment table, beside translate-toolkit reading their texts.

    python -m benchmarks.reading [SEGMENTS]

The files are generated: made-up words, 17 to a segment on average, a third of the segments with
tags. Each reader runs in a process of its own; the best of three runs counts, imports included.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

OURS = """
import sys
from itertools import islice
import polars as pl
from xliffeval.formats.interface import Reading
from xliffeval.formats.registry import format_named
from xliffeval.segment import to_table
with open(sys.argv[2], "rb") as stream:
    segments = iter(format_named(sys.argv[1]).read(stream, Reading()))
    batches = iter(lambda: list(islice(segments, 5000)), [])
    print(len(pl.concat(map(to_table, batches), how="diagonal")))
"""
TOOLKIT = """
import sys
from translate.storage import tmx, xliff
store = (tmx.tmxfile if sys.argv[1] == "tmx" else xliff.xlifffile).parsefile(sys.argv[2])
print(len([(unit.source, unit.target) for unit in store.units]))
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


def generate(name: str, count: int) -> Iterator[str]:
    head, unit, foot, pair = FILES[name]
    chance = random.Random(0)
    words = ["".join(chance.choices("aeinrstuüdhlg", k=chance.randint(2, 9))) for _ in range(9999)]

    def sentence(tagged: bool) -> str:
        picked = chance.choices(words, k=chance.randint(4, 30))
        if tagged:
            picked[2] = pair.format(picked[2])
        return " ".join(picked)

    yield head
    for n in range(1, count + 1):
        texts = {side: sentence(n % 3 == 0) for side in ("source", "draft", "target")}
        yield unit.format(n=n, time=chance.randint(2000, 60000), **texts)
    yield foot


def run(program: str, name: str, path: Path, count: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    command = [sys.executable, "-c", program, name, str(path)]
    environment = {**os.environ, "POLARS_MAX_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout and int(process.stdout.read()) == count
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(count: int) -> None:
    print("| Format | File | xliffeval | translate-toolkit |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in FILES:
            path = Path(folder, "job")
            with path.open("w", encoding="utf-8") as file:
                file.writelines(generate(name, count))
            results = [min(run(p, name, path, count) for _ in range(3)) for p in (OURS, TOOLKIT)]
            cells = " | ".join(f"{seconds:.1f} s, {peak:.0f} MB" for seconds, peak in results)
            print(f"| {name} | {path.stat().st_size / 1e6:.0f} MB | {cells} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
