"""The benchmarks' inputs, made from MLQE-PE's real MT and post-edits, and how a run is timed."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from tests.memoq_files import unit, write

Triple = tuple[str, str, str]

# An installed package starts from compiled bytecode, and so do the peers.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Run(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    """The peak of the largest process."""
    output: str


def run(*command: object, one_core: bool = True, repeats: int = 1) -> Run:
    """The fastest of several runs of a whole process. Linux only."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        pin = (
            (lambda: os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])) if one_core else None
        )
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            preexec_fn=pin,
        )
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"Failed: {' '.join(map(str, command))}")
        cpu = usage.ru_utime + usage.ru_stime
        runs.append(Run(cpu, time.perf_counter() - start, usage.ru_maxrss / 1024, output))
    return min(runs, key=lambda done: done.cpu if one_core else done.wall)


def xliffeval(*arguments: object, **how: int) -> Run:
    return run(sys.executable, "-m", "xliffeval", *arguments, **how)


def mlqe_pe(folder: Path) -> list[Triple]:
    """Source, MT and post-edit, shuffled."""
    triples = []
    for mt in sorted(folder.glob("*/*.mt")):
        sides = (
            mt.with_suffix(side).read_text("utf-8").split("\n")[:-1]
            for side in (".src", ".mt", ".pe")
        )
        triples += zip(*sides, strict=True)
    random.Random(1).shuffle(triples)
    return triples


def varied(triples: list[Triple]) -> Iterator[Triple]:
    """Without end. A number in each text keeps any from repeating, and a third get tags."""
    for number in count():
        triple = triples[number % len(triples)]
        if number % 3 == 0:
            triple = tuple("<b>{}</b> {}".format(*text.partition(" ")[::2]) for text in triple)
        yield tuple(f"{text} {number}" for text in triple)


def as_chinese(text: str) -> str:
    """Each word becomes one or two of 3,000 ideographs, which keeps the real pattern of edits."""
    return "".join(
        chr(0x4E00 + number)
        for word in text.split()
        for number in random.Random(word).sample(range(3000), 1 + (len(word) > 4))
    )


def kinds_of_text(triples: list) -> dict[str, list]:
    by_edits = sorted(triples, key=lambda t: Levenshtein.normalized_distance(t[1], t[2]))
    half, chance = len(triples) // 2, random.Random(1)
    joined = (zip(*triples[at : at + 3], strict=True) for at in range(len(triples) - 2))
    return {
        "mixed edits": triples,
        "light edits": chance.sample(by_edits[:half], half),
        "heavy edits": chance.sample(by_edits[half:], half),
        "long segments": [tuple(map(" ".join, sides)) for sides in joined],
        "Chinese": [tuple(map(as_chinese, triple)) for triple in triples[:5000]],
    }


def write_study(path: Path, triples: Iterator[Triple], segments: int, seed: int = 0) -> Path:
    """One MQXLIFF whose segments have a suggestion to score, and an invented time and stamp."""
    chance = random.Random(seed)

    def units() -> Iterator[str]:
        clock = datetime(2026, 1, 1) + timedelta(days=seed)
        for number, (source, mt, post_edit) in enumerate(islice(triples, segments), 1):
            seconds = len(source.split()) * chance.lognormvariate(1, 0.7)
            match = chance.choice([None] * 12 + [100, 97, 90, 80])
            who = f"translator-{(seed + number // 100) % 8}"
            clock += timedelta(seconds=seconds)
            yield unit(
                number, source, post_edit, seconds, who, suggestion=mt, match=match, time=clock
            )
        # Scratch rows, so that the gains, intervals and thresholds are all computed.
        for number in range(segments + 1, segments + 1 + segments // 100):
            who = f"translator-{(seed + number) % 8}"
            yield unit(number, f"Line {number} of file {seed}", "Zeile", chance.uniform(9, 30), who)

    return write(path, units(), path.stem)
