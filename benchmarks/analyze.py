"""`analyze` beside the obvious stack, whole process on one core, and then on a whole archive.

python -m benchmarks.analyze MLQE_PE_FOLDER [--archive]
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.material import mlqe_pe, run, varied, write_study, xliffeval


def against_the_obvious_stack(folder: Path, triples: list) -> None:
    for segments in (500, 100_000):
        study = write_study(folder / "study.mqxliff", varied(triples), segments)
        ours = xliffeval("analyze", study, "--json", repeats=3)
        theirs = run(sys.executable, Path(__file__).with_name("obvious_stack.py"), study)
        xliffeval("analyze", study, "-o", folder / "rows.jsonl")
        with (folder / "rows.jsonl").open(encoding="utf-8") as lines:
            rows = [
                {name: row[name] for name in ("fms", "ter", "bleu", "chrf")}
                for row in map(json.loads, lines)
            ]
        means = {name: fmean(r[name] for r in rows if r[name] is not None) for name in rows[0]}
        print(
            f"{segments:,} segments: {ours.cpu:.2f} s and {ours.megabytes:.0f} MB against "
            f"{theirs.cpu:.1f} s and {theirs.megabytes:.0f} MB: {theirs.cpu / ours.cpu:.1f}x, "
            f"scores {'identical' if means == json.loads(theirs.output) else 'DIFFER'}"
        )


def archive(folder: Path, triples: list) -> None:
    texts = varied(triples)
    for number in range(2000):
        write_study(folder / str(number // 200) / f"{number}.mqxliff", texts, 500, number)
    for name, inputs in (("100,000 in 200 files", folder / "0"), ("1,000,000 in 2,000", folder)):
        for cores in (1, 2):
            done = xliffeval("analyze", inputs, "--json", "--jobs", cores, one_core=cores == 1)
            print(f"{name}, {cores} cores: {done.wall:.1f} s, {done.megabytes:.0f} MB a process")
    done = xliffeval("price", folder, "--rates", "samples/rates.toml", "--json", one_core=False)
    print(f"price of the 1,000,000: {done.wall:.1f} s, {done.megabytes:.0f} MB a process")
    single = write_study(folder / "single.mqxliff", texts, 100_000)
    for cores in (1, 2):
        done = xliffeval("analyze", single, "--json", "--jobs", cores, one_core=cores == 1)
        print(f"100,000 in one file, {cores} cores: {done.wall:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        job = archive if "--archive" in sys.argv else against_the_obvious_stack
        job(Path(scratch), mlqe_pe(Path(sys.argv[1])))
