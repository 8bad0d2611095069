"""What the page's scripts can ask for."""

from dataclasses import asdict
from io import BytesIO
from secrets import token_hex
from typing import Any

from flask import Blueprint, Response, abort, current_app, render_template, request, send_file

from xliffeval.errors import UsageError
from xliffeval.intake.history.files import PASSED_OVER
from xliffeval.version import __version__
from xliffeval.web import examples, rates
from xliffeval.web.drops import Drop, received
from xliffeval.web.fields import GROUPS, fields_of
from xliffeval.web.jobs import Job
from xliffeval.web.order import Order, labels_file
from xliffeval.web.runs import run
from xliffeval.web.state import State, Tab
from xliffeval.web.survey import ROLES, survey
from xliffeval.web.tasks import FIRST, tasks
from xliffeval.web.wording import worded
from xliffeval.web.workspace import MAX_BYTES, MAX_FILES, TOO_LARGE
from xliffeval.workflows.price.rates_store import save_rates

SURVEY = "found"
# A report brings its own policy. The sandbox also keeps it from acting as the page.
_REPORT_POLICY = "sandbox allow-scripts allow-modals; frame-ancestors 'self'"
_PATIENCE = 0.3
"""Seconds for which a question about a job waits for its end."""

page = Blueprint("page", __name__)


def current_state() -> State:
    state: State = current_app.extensions["xliffeval"]
    return state


def _tab(key: str) -> Tab:
    tab = current_state().tabs.get(key)
    if tab is None or tab.closed:
        abort(404, "This tab's files are no longer kept. Load the page again.")
    return tab


def _task() -> str:
    return request.args["task"] if request.args["task"] in tasks() else abort(404)


def _job(key: str, name: str) -> Job:
    return _tab(key).jobs.get(name) or abort(404, "This result is no longer kept.")


@page.get("/")
def index() -> str:
    key = token_hex(8)
    current_state().tabs[key] = Tab()
    given = {
        "tab": f"tabs/{key}",
        "limits": {"bytes": MAX_BYTES, "files": MAX_FILES, "message": TOO_LARGE},
        "presets": rates.presets(),
        "roles": list(ROLES.items()),
        "passedOver": PASSED_OVER,
    }
    return render_template(
        "page.html",
        version=__version__,
        tasks=tasks(),
        first=FIRST,
        fields_of=fields_of,
        groups=["", *(title for title, _ in GROUPS)],
        worded=worded,
        given=given,
    )


def _after(drop: Drop, **more: Any) -> dict[str, Any]:
    messages = [asdict(message) for message in drop.messages]
    return {"boxes": drop.workspace.listing(), "messages": messages, "rates": drop.rates, **more}


@page.post("/tabs/<key>/boxes/<box>")
def add(key: str, box: str) -> dict[str, Any]:
    drop = Drop(_tab(key).workspace, _task())
    drop.sort(_box(box), received(request.stream))
    return _after(drop)


@page.post("/tabs/<key>/boxes/<box>/<any(remove, keep, move):action>")
def change(key: str, box: str, action: str) -> dict[str, Any]:
    drop, asked = Drop(_tab(key).workspace, _task()), request.get_json()
    if action == "keep":
        drop.workspace.keep_both(_box(box), asked["name"])
    elif action == "move":
        drop.move(_box(box), asked["name"], _box(asked["to"]))
    else:
        drop.workspace.take(_box(box), asked["name"])
    return _after(drop)


def _box(name: str) -> str:
    known = (each.box for task in tasks() for each in fields_of(task).values())
    return name if name in known else abort(404)


@page.delete("/tabs/<key>/boxes")
def empty(key: str) -> dict[str, Any]:
    _tab(key).close()
    tab = current_state().tabs[key] = Tab()
    return _after(Drop(tab.workspace, _task()))


@page.post("/tabs/<key>/example")
def example(key: str) -> dict[str, Any]:
    drop = Drop(_tab(key).workspace, _task())
    return _after(drop, values=examples.load(drop))


@page.post("/tabs/<key>/jobs/<name>")
def start(key: str, name: str) -> tuple[str, int]:
    tab, asked = _tab(key), request.get_json()
    order = Order(tab.workspace, _task(), asked["values"], asked["rates"], asked["decisions"])
    tab.start(name, Job(order, survey if name == SURVEY else run))
    return "", 202


@page.get("/tabs/<key>/jobs/<name>")
def status(key: str, name: str) -> dict[str, Any]:
    job = _job(key, name)
    job.finished.wait(_PATIENCE)
    return job.status()


@page.delete("/tabs/<key>/jobs/<name>")
def cancel(key: str, name: str) -> tuple[str, int]:
    _job(key, name).cancelled.set()
    return "", 204


@page.get("/tabs/<key>/jobs/<name>/<file>")
def download(key: str, name: str, file: str) -> Response:
    asked = request.args
    content = _job(key, name).outcome.download(
        file, "no_text" in asked, "anonymize" in asked, asked.get("vendor", type=int)
    )
    return _sent(abort(404) if content is None else content, file)


@page.post("/tabs/<key>/saved/labels.csv")
def saved_labels(key: str) -> Response:
    return _sent(labels_file(request.get_json()), "labels.csv")


@page.post("/tabs/<key>/saved/rates.<any(toml, xlsx):suffix>")
def saved_rates(key: str, suffix: str) -> Response:
    if (agreed := rates.rates_of(request.get_json())) is None:
        raise UsageError("Type the rates first.")
    with _tab(key).workspace.on_disk({}) as root:
        save_rates(agreed, path := root / f"rates.{suffix}")
        return _sent(path.read_bytes(), path.name)


def _sent(content: bytes, name: str) -> Response:
    is_page = name.endswith(".html")
    # Not by the name's extension, which on Windows goes by whatever the registry says.
    mimetype = "text/html" if is_page else "application/octet-stream"
    response = send_file(BytesIO(content), mimetype, as_attachment=not is_page, download_name=name)
    response.headers["Content-Security-Policy"] = _REPORT_POLICY
    return response


@page.delete("/tabs/<key>")
def close(key: str) -> tuple[str, int]:
    _tab(key).close()
    del current_state().tabs[key]
    return "", 204


@page.get("/alive")
def alive() -> tuple[str, int]:
    return "", 204


@page.post("/quit")
def stop() -> tuple[str, int]:
    current_state().stopping.set()
    return "", 204
