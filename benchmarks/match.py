"""Times `match` beside translate-toolkit's matcher, and checks its rates against brute force.

    python -m benchmarks.match MLQE_PE_FOLDER [--peer-segments N]
    python -m benchmarks.match --parts

5,000 segments meet a TM of 100,000 entries, made from MLQE-PE's sentences
(github.com/sheffieldnlp/mlqe-pe). Times are CPU seconds on one core, loading included.
--parts times a parts list, whose rows differ only by a number, against a TM of the same kind.
"""

import argparse
import random
import re
import tempfile
import time
from collections import defaultdict
from html import escape
from itertools import count
from pathlib import Path

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from translate.search.match import matcher
from translate.storage import tmx, xliff

from benchmarks.material import mlqe_pe, xliffeval
from xliffeval.metrics.tokens import space_unspaced
from xliffeval.workflows.match.rates import Sources

SEGMENTS, ENTRIES = 5000, 100_000


def material(folder: Path) -> tuple[list[str], list[str]]:
    """A tenth of the segments are in the TM, half are edited entries, and the rest are new."""
    chance = random.Random(1)
    texts = list(dict.fromkeys(text for triple in mlqe_pe(folder) for text in triple))
    texts = [re.sub(r" ([.,;:!?])", r"\1", text) for text in texts]
    chance.shuffle(texts)
    new, entries = texts[: SEGMENTS * 4 // 10], texts[SEGMENTS * 4 // 10 :][:ENTRIES]

    def edited(text: str) -> str:
        words = text.split()
        for _ in range(chance.randint(1, 1 + len(words) // 2)):
            place, other = chance.randrange(len(words)), chance.choice(new).split()
            words[place : place + chance.randint(0, 1)] = [chance.choice(other)]
        return " ".join(words)

    entries += [edited(chance.choice(entries)) for _ in range(ENTRIES - len(entries))]
    segments = new + chance.sample(entries, SEGMENTS // 10)
    segments += map(edited, chance.sample(entries, SEGMENTS - len(segments)))
    chance.shuffle(segments)
    return segments, entries


def write(job: Path, memory: Path, segments: list[str], entries: list[str]) -> None:
    units = "".join(
        f'<trans-unit id="{number}"><source>{escape(text)}</source></trans-unit>\n'
        for number, text in enumerate(segments)
    )
    job.write_text(
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file original="job" '
        f'source-language="en" target-language="de"><body>\n{units}</body></file></xliff>',
        "utf-8",
    )
    units = "".join(
        f'<tu changedate="20260914T09{number // 60 % 60:02}{number % 60:02}Z" changeid="a">'
        f'<tuv xml:lang="en"><seg>{escape(text)}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{escape(text[::-1])}</seg></tuv></tu>\n'
        for number, text in enumerate(entries)
    )
    memory.write_text(
        f'<tmx version="1.4"><header srclang="en"/><body>\n{units}</body></tmx>', "utf-8"
    )


def brute_force(segments: list[str], entries: list[str]) -> list[int]:
    """Every segment against every entry, with no index."""
    symbols: dict[str, int] = defaultdict(count().__next__)
    sides = [
        Sources(pl.DataFrame({"source": texts, "tags": None}).cast(pl.String))
        for texts in (segments, entries)
    ]
    ours, theirs = (
        ["".join(chr(symbols[w]) for w in space_unspaced(text).split()) for text in side.words]
        for side in sides
    )
    sizes, held, rates = np.array(list(map(len, theirs))), set(sides[1].texts), []
    for start in range(0, len(ours), 100):
        some = ours[start : start + 100]
        edits = cdist(some, theirs, scorer=Levenshtein.distance, dtype=np.int32)
        longer = np.maximum(sizes, [[len(text)] for text in some])
        rates += ((longer - edits) * 100 // longer.clip(1)).max(axis=1).tolist()
    return [
        100 if text in held else min(r, 99) for text, r in zip(sides[0].texts, rates, strict=True)
    ]


def toolkit_seconds(job: Path, memory: Path, minimum: int, tried: int) -> float:
    """Its loading, and its lookups scaled up from the first segments."""
    start = time.process_time()
    units = xliff.xlifffile.parsefile(str(job)).units
    # By default it passes over entries of more than 70 characters.
    peer = matcher(tmx.tmxfile.parsefile(str(memory)), 1, minimum, max_length=5000)
    loaded = time.process_time()
    for unit in units[:tried]:
        peer.matches(unit.source)
    return loaded - start + (time.process_time() - loaded) * len(units) / tried


def parts_list(folder: Path) -> None:
    job, memory = folder / "job.xlf", folder / "tm.tmx"
    for size in (1000, 10_000, 100_000):
        numbers = random.Random(1).sample(range(10**5, 10**7), size * 3 // 2)
        rows = [f"Hexagon bolt {number}, zinc plated steel, pack of ten" for number in numbers]
        write(job, memory, rows[:size], rows[-size:])
        alone, with_tm = xliffeval("match", job), xliffeval("match", job, "--tm", memory)
        print(f"{size:,} rows: {alone.cpu:.1f} s alone, {with_tm.cpu:.1f} s with the TM")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--parts", action="store_true")
    parser.add_argument("--peer-segments", type=int, default=200)
    arguments = parser.parse_args()
    if arguments.parts:
        with tempfile.TemporaryDirectory() as scratch:
            return parts_list(Path(scratch))
    segments, entries = material(arguments.folder)
    expected = brute_force(segments, entries)
    with tempfile.TemporaryDirectory() as scratch:
        job, memory, rows = (Path(scratch, name) for name in ("job.xlf", "tm.tmx", "rows.csv"))
        write(job, memory, segments, entries)
        for minimum in (70, 50):
            ours = xliffeval(
                "match", job, "--tm", memory, "--min-match", minimum, "-o", rows, repeats=3
            )
            found = pl.read_csv(rows, columns=["tm_match"]).to_series().fill_null(0)
            wrong = (found != pl.Series([rate * (rate >= minimum) for rate in expected])).sum()
            peer = toolkit_seconds(job, memory, minimum, arguments.peer_segments)
            print(
                f"From {minimum}%: xliffeval {ours.cpu:.1f} s and {ours.megabytes:.0f} MB, "
                f"translate-toolkit {peer:.0f} s, {peer / ours.cpu:.0f}x. {(found > 0).sum():,} "
                f"matches; {wrong} rates differ from brute force."
            )
    return None


if __name__ == "__main__":
    main()
