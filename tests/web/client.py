"""Speaks to the routes as the page's scripts do."""

import json

from tests.memoq_files import document, unit
from xliffeval.web.app import create_app
from xliffeval.web.state import State, Tab

TEN_CENTS = [{"unit": "word", "rate": "0,10", "currency": "EUR"}]


def delivery(words, who="", name="a.docx", word="word"):
    """One segment of post-edited MT, at three seconds a word."""
    units = [unit(1, f"{word} " * words, "Wort", words * 3, who, suggestion="Wörter")]
    return document(units, name).encode()


def upload(files):
    """The body for these files, by path. What starts with one name was dropped as one thing."""
    things = {}
    for path, content in files.items():
        things.setdefault(path.split("/")[0], {})[path] = content
    listing = [[[path, len(content)] for path, content in each.items()] for each in things.values()]
    contents = (content for each in things.values() for content in each.values())
    return json.dumps(listing).encode() + b"\n" + b"".join(contents)


class Client:
    def __init__(self, temp):
        self.temp = temp
        self.state = State(port=8000, token="token", tabs={"tab": Tab()})
        self.flask = create_app(self.state).test_client()

    def open(self, path, method="GET", **more):
        return self.flask.open(path, method=method, base_url="http://127.0.0.1:8000", **more)

    def ask(self, path, method="GET", **more):
        return self.open(f"/token/tabs/tab/{path}", method, **more)

    def drop(self, files, box="inputs", task="bill"):
        return self.ask(f"boxes/{box}?task={task}", "POST", data=upload(files)).json

    def take(self, step, task="bill"):
        """A step that changes a box."""
        return self.ask(f"boxes/{step['box']}/{step['action']}?task={task}", "POST", json=step).json

    def start(self, task, rates=(), decisions=(), job=None, **values):
        order = {"values": values, "rates": rates, "decisions": decisions}
        self.ask(f"jobs/{job or task}?task={task}", "POST", json=order)
        return self.state.tabs["tab"].jobs[job or task]

    def run(self, task, rates=(), decisions=(), job=None, **values):
        assert self.start(task, rates, decisions, job, **values).finished.wait(120)
        return self.ask(f"jobs/{job or task}").json

    def found(self, rates=(), decisions=(), **values):
        return self.run("bill", rates, decisions, "found", **values)

    def result(self, task, query=""):
        return json.loads(self.ask(f"jobs/{task}/result.json?{query}").data)

    def owed(self, rates=TEN_CENTS, decisions=(), **values):
        status = self.run("bill", rates, decisions, **values)
        assert status["title"], status["messages"]
        return {row["vendor"]: float(row["amount"]) for row in self.result("bill")["totals"]}
