"""Writing the HTML and XLSX reports, and using the HTML one in Chromium.

    python -m benchmarks.report MLQE_PE_FOLDER

Writing is CPU time on one core, whole process. The browser's figures are wall time, up to the next
painted frame.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.material import mlqe_pe, varied, write_study, xliffeval

ACTIONS = {
    "first search": ("#search", "the"),
    "next search": ("#search", "the city"),
    "clear": ("#search", ""),
    "filter by band": ("[name=filter-band]", "0"),
    "edited only": ("#edited", "yes"),
    "sort by FMS": ("#sort", "fms"),
    "sort by id": ("#sort", "id"),
}
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
TIMED = f"""async ([selector, value]) => {{
    const control = document.querySelector(selector), start = performance.now();
    control.value = value;
    control.dispatchEvent(new Event("input", {{bubbles: true}}));
    await {PAINTED};
    return performance.now() - start;
}}"""


def writing(folder: Path, triples: list, segments: int) -> None:
    study = write_study(folder / "study.mqxliff", varied(triples), segments)
    for suffix in ("json", "html", "xlsx"):
        output = folder / f"report.{suffix}"
        done = xliffeval("analyze", study, "-o", output, repeats=3 if segments < 5000 else 1)
        size = output.stat().st_size / 1e6
        print(f"{segments:,} segments to {suffix}: {done.cpu:.2f} s, a file of {size:.1f} MB")


def browsing(report: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.evaluate(PAINTED)
        print(f"open: {time.perf_counter() - start:.2f} s, {page.inner_text('#count')}")
        # About the time it takes to reach the search box.
        page.wait_for_timeout(3000)
        for name, change in ACTIONS.items():
            print(f"{name}: {page.evaluate(TIMED, list(change)):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        texts = mlqe_pe(Path(sys.argv[1]))
        for count in (500, 100_000):
            writing(Path(scratch), texts, count)
        browsing(Path(scratch) / "report.html")
