import os
import subprocess
import sys
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="module")
def chromium(program):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def tab(chromium):
    """A browser tab. The test fails if it logs an error or asks for anything from outside."""
    context, problems = chromium.new_context(), []
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    local = ("file:", "blob:", "data:", "http://127.0.0.1:")
    context.on("request", lambda asked: asked.url.startswith(local) or problems.append(asked.url))
    yield page
    context.close()
    assert problems == []


@pytest.fixture
def start(tmp_path):
    """Starts a server as a process of its own, with a temporary folder that the test can watch."""
    processes, temp = [], tmp_path / "temp"
    temp.mkdir()

    def run(*arguments):
        process = subprocess.Popen(
            [sys.executable, *(arguments or ["-m", "xliffeval", "serve", "--no-browser"])],
            env=os.environ | {"TMPDIR": str(temp)},
            stdout=subprocess.PIPE,
            text=True,
        )
        processes.append(process)
        return SimpleNamespace(process=process, url=process.stdout.readline().strip(), temp=temp)

    yield run
    for process in processes:
        process.kill()
        process.communicate()
