"""The review round trip, with every fifth target corrected. CPU time on one core, whole process.

python -m benchmarks.merge MLQE_PE_FOLDER
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.material import mlqe_pe, varied, write_study, xliffeval
from tests.review_files import opened


def round_trip(folder: Path, job: Path, suffix: str) -> None:
    path = folder / f"review.{suffix}"
    out = xliffeval("convert", job, "-o", path, "--to", f"review-{suffix}")
    table = opened(path)
    for row in range(0, rows := len(table), 5):
        table.set(row, f"So {table.get(row)}", by="Reviewer")
    back = xliffeval("merge", job, "--edits", table.save(path), "-o", folder / "merged")
    print(
        f"{rows:,} rows as {suffix}: out in {out.cpu:.1f} s and {out.megabytes:.0f} MB, "
        f"back in {back.cpu:.1f} s and {back.megabytes:.0f} MB"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        texts = mlqe_pe(Path(sys.argv[1]))
        for count in (500, 10_000):
            study = write_study(Path(scratch) / "job.mqxliff", varied(texts), count)
            for kind in ("docx", "xlsx"):
                round_trip(Path(scratch), study, kind)
