"""`analyze` beside the obvious stack, whole process on one core.

python -m benchmarks.analyze MLQE_PE_FOLDER
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.material import kinds_of_text, mlqe_pe, run, varied, write_study, xliffeval


def against_the_obvious_stack(folder: Path, triples: list) -> None:
    texts = kinds_of_text(triples)
    for kind, segments in ("mixed", 500), ("mixed", 100_000), ("light", 100_000):
        study = write_study(folder / "study.mqxliff", varied(texts[f"{kind} edits"]), segments)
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
            f"{segments:,} segments, {kind} edits: "
            f"{ours.cpu:.2f} s and {ours.megabytes:.0f} MB against "
            f"{theirs.cpu:.1f} s and {theirs.megabytes:.0f} MB: {theirs.cpu / ours.cpu:.1f}x, "
            f"scores {'identical' if means == json.loads(theirs.output) else 'DIFFER'}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        against_the_obvious_stack(Path(scratch), mlqe_pe(Path(sys.argv[1])))
