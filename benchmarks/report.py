"""Writing the HTML and XLSX reports, and using the HTML one in Chromium.

    python -m benchmarks.report MLQE_PE_FOLDER

Writing is CPU time on one core, whole process. The browser's figures run up to the next painted
frame: wall time, and the CPU time of the page's thread, which other load does not change.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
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
CHANGE = """([selector, value]) => {
    const control = document.querySelector(selector);
    control.value = value;
    control.dispatchEvent(new Event("input", {bubbles: true}));
}"""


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
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(entry["value"] for entry in metrics if entry["name"] == "ThreadTime")

        def measure(name: str, action: Callable[..., object], *arguments: object) -> None:
            cpu, wall = busy(), time.perf_counter()
            action(*arguments)
            page.evaluate(PAINTED)
            print(f"{name}: {time.perf_counter() - wall:.2f} s, CPU {busy() - cpu:.2f} s")

        measure("open", page.goto, report.as_uri())
        print(page.inner_text("#count"))
        measure("indexing, in the background", page.wait_for_timeout, 10_000)
        for name, change in ACTIONS.items():
            measure(name, page.evaluate, CHANGE, list(change))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        texts = mlqe_pe(Path(sys.argv[1]))
        for count in (500, 100_000):
            writing(Path(scratch), texts, count)
        browsing(Path(scratch) / "report.html")
