import os
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.web.client import Client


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


@pytest.fixture(scope="session")
def axe(program):
    """The script of Deque's accessibility checker: npm install --prefix .venv axe-core."""
    script = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
    return (script if script.is_file() else Path(program("axe.min.js"))).read_text("utf-8")


@pytest.fixture
def site(tmp_path_factory, monkeypatch):
    """The page's routes with one open tab, through Flask's test client, which opens no socket."""
    temp = tmp_path_factory.mktemp("temp")
    monkeypatch.setattr(tempfile, "tempdir", str(temp))
    client = Client(temp)
    yield client
    assert list(temp.glob("xliffeval-upload-*")) == [], "an upload was left behind"


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Starts a server as a process of its own, with a temporary folder that the test can watch."""
    processes, temp = [], tmp_path_factory.mktemp("temp")

    def run(*arguments):
        process = subprocess.Popen(
            [sys.executable, *(arguments or ["-m", "xliffeval", "serve", "--no-browser"])],
            env=os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temp)),
            stdout=subprocess.PIPE,
            text=True,
        )
        processes.append(process)
        return SimpleNamespace(process=process, url=process.stdout.readline().strip(), temp=temp)

    yield run
    for process in processes:
        process.kill()
        process.communicate()
