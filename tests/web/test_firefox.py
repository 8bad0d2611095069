"""The main tasks in a stock Firefox, by keyboard alone, over WebDriver BiDi."""

import json
import re
import subprocess
import time
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.web.client import delivery
from xliffeval.web.tasks import FIRST

TAB, ENTER = "\ue004", "\ue007"
# Firefox itself must not look for updates or report anything.
PREFERENCES = {
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


class Firefox:
    """Playwright drives only a Firefox of its own making."""

    def __init__(self, socket):
        self.socket, self.ids, self.problems = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(120)))["type"] == "event":
            event = answer["params"]
            url = event.get("request", {}).get("url", "data:")
            if event.get("level") == "error" or not re.match(r"data:|blob:|http://127.0.0.1:", url):
                self.problems.append(event)
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression, context=None):
        target = {"context": context or self.context}
        done = self.send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        return done["result"]

    def holds(self, expression, context=None):
        return self.evaluate(f"Boolean({expression})", context)["value"]

    def type(self, keys):
        steps = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        actions = [{"type": "key", "id": "keys", "actions": steps}]
        self.send("input.performActions", context=self.context, actions=actions)

    def tab_to(self, selector):
        for _ in range(150):
            if self.holds(f"document.activeElement.matches({selector!r})"):
                return
            self.type(TAB)
        pytest.fail(f"The Tab key does not reach {selector}.")

    def lead(self):
        """The report's first finding."""

        def found():
            (page,) = self.send("browsingContext.getTree", root=self.context)["contexts"]
            text = "document.querySelector('.lead')?.textContent"
            frames = [child["context"] for child in page["children"] if "preview" in child["url"]]
            return frames and self.evaluate(text, frames[0]).get("value")

        return until(found)


def until(found):
    for _ in range(600):
        if value := found():
            return value
        time.sleep(0.1)
    return pytest.fail("It did not happen in a minute.")


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory, downloads):
    profile = tmp_path_factory.mktemp("profile")
    preferences = PREFERENCES | {"browser.download.dir": str(downloads)}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program("firefox-esr", "firefox"), "--headless", "--profile", profile]
    process = subprocess.Popen([*command, "--remote-debugging-port=0"], stderr=subprocess.DEVNULL)
    try:
        address = profile / "WebDriverBiDiServer.json"
        port = json.loads(until(lambda: address.is_file() and address.read_text()))["ws_port"]
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="module")
def server(start):
    return start()


@pytest.mark.parametrize("key", FIRST)
def test_the_main_tasks(server, firefox, downloads, key):
    earlier = set(downloads.iterdir())
    firefox.open(server.url)
    firefox.tab_to(f"#home [data-example={key}]")
    firefox.type(ENTER)
    assert firefox.lead()
    firefox.tab_to("#downloads .primary")
    firefox.type(ENTER)
    until(lambda: any(path.stat().st_size for path in set(downloads.iterdir()) - earlier))
    assert firefox.problems == []


def test_a_bill_of_one_s_own(server, firefox, tmp_path):
    (path := tmp_path / "田中 S.L..mqxliff").write_bytes(delivery(150, "Ada"))
    firefox.open(f"{server.url}#bill")
    picker = firefox.evaluate("document.querySelector('#task-bill [type=file]')")
    firefox.send("input.setFiles", context=firefox.context, element=picker, files=[str(path)])
    until(
        lambda: firefox.holds("document.querySelector('#found tbody').innerText.includes('田中')")
    )
    firefox.tab_to("[data-key=rate]")
    firefox.type(f"0,12{ENTER}")
    assert ("18.00" in firefox.lead(), firefox.problems) == (True, [])
