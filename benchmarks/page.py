"""A bill for 100,000 segments on the page, in Chromium, beside the same on the command line.

python -m benchmarks.page MLQE_PE_FOLDER
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.folders import save, translated
from benchmarks.material import mlqe_pe, varied
from tests.job_files import memoq

XLIFFEVAL = [sys.executable, "-m", "xliffeval"]
REPEATS = 3


def on_the_command_line(folder: Path) -> float:
    began = time.perf_counter()
    bill = ["price", folder / "job", "--rates", folder / "rates.toml"]
    subprocess.run([*XLIFFEVAL, *bill], check=True, capture_output=True)
    return time.perf_counter() - began


def on_the_page(tab: Page, url: str, folder: Path, waits: bool) -> float:
    """Until the bill can be read: from the press of the button if one `waits` for the list."""
    tab.set_default_timeout(300_000)
    tab.goto(f"{url}#bill")
    with tab.expect_response("**/boxes/*"):
        tab.set_input_files("#rates [type=file]", folder / "rates.toml")
    began = time.perf_counter()
    tab.set_input_files("#task-bill .main [webkitdirectory]", folder / "job")
    if waits:
        tab.wait_for_selector("#found tbody tr")
        began = time.perf_counter()
    tab.click("#task-bill .go")
    tab.frame_locator("iframe").locator(".lead").wait_for()
    return time.perf_counter() - began


def main(folder: Path, triples: list) -> None:
    texts, chance = varied(triples), random.Random(1)
    for number in range(40):
        save(folder / f"job/{number}.mqxliff", memoq, translated(texts, 2500, chance))
    (folder / "rates.toml").write_text('currency = "EUR"\nper_word = 0.1\nbands.mt = 70\n')
    server = subprocess.Popen([*XLIFFEVAL, "serve", "--no-browser"], stdout=subprocess.PIPE)
    url = server.stdout.readline().decode().strip()
    times = {"command line": [], "page, from the press": [], "page, from the drop": []}
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for _ in range(REPEATS):
                times["command line"].append(on_the_command_line(folder))
                for name, waits in (("page, from the press", True), ("page, from the drop", False)):
                    with browser.new_context() as context:
                        times[name].append(on_the_page(context.new_page(), url, folder, waits))
    finally:
        server.terminate()
    for name, seconds in times.items():
        print(f"{name}: {min(seconds):.1f} s, {min(seconds) / min(times['command line']):.2f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), mlqe_pe(Path(sys.argv[1])))
