"""The page's routes, and the guard that keeps every other site and user away from them."""

import time
from dataclasses import dataclass, field
from io import BytesIO
from secrets import compare_digest, token_urlsafe
from threading import Event
from typing import Any

from flask import (
    Blueprint,
    Flask,
    Response,
    abort,
    current_app,
    render_template,
    request,
    send_file,
)
from werkzeug.exceptions import HTTPException

from xliffeval.errors import XliffevalError
from xliffeval.report import html, xlsx
from xliffeval.settings import BAND_EDGES, PAPER_OUTLIERS
from xliffeval.version import __version__
from xliffeval.web.jobs import Job, Jobs
from xliffeval.web.tasks import conversions
from xliffeval.web.uploads import MAX_BYTES, MAX_FILES

TOO_LARGE = (
    f"The page takes up to {MAX_BYTES // 2**30} GB and {MAX_FILES:,} files at a time. "
    "Add fewer, or use the command line."
)
_WRITERS = {"html": html.write, "xlsx": xlsx.write}
_POLICY = (
    "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# A report brings its own policy. The sandbox also keeps it from acting as the page.
_REPORT_POLICY = "sandbox allow-scripts allow-modals; frame-ancestors 'self'"
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

page = Blueprint("page", __name__)


@dataclass
class State:
    port: int = 0
    token: str = field(default_factory=lambda: token_urlsafe(16))
    """The first part of every path. A cookie would also go to other programs' ports."""
    jobs: Jobs = field(default_factory=Jobs)
    stopping: Event = field(default_factory=Event)
    last_seen: float = field(default_factory=time.monotonic)


def create_app(state: State) -> Flask:
    app = Flask(__name__, static_url_path=f"/{state.token}/static")
    app.extensions["xliffeval"] = state
    app.register_blueprint(page, url_prefix=f"/{state.token}")
    return app


def _state() -> State:
    state: State = current_app.extensions["xliffeval"]
    return state


@page.before_app_request
def _guard() -> None:
    state, host = _state(), request.headers.get("Host", "")
    ours = (
        host in (f"127.0.0.1:{state.port}", f"localhost:{state.port}")
        and request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        and request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        and compare_digest(request.path.split("/")[1].encode(), state.token.encode())
    )
    if not ours:
        abort(403, "Paste the whole address that xliffeval gave you, or start xliffeval again.")
    state.last_seen = time.monotonic()


@page.after_app_request
def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    return response


@page.app_errorhandler(HTTPException)
@page.app_errorhandler(XliffevalError)
def _refusal(error: HTTPException | XliffevalError) -> Response:
    if isinstance(error, XliffevalError):
        return Response(str(error), 400, mimetype="text/plain")
    message = TOO_LARGE if error.code == 413 else error.description
    return Response(message, error.code, mimetype="text/plain")


@page.get("/")
def index() -> str:
    return render_template(
        "page.html",
        version=__version__,
        conversions=conversions(),
        bands=",".join(map(str, BAND_EDGES)),
        outliers=PAPER_OUTLIERS,
        limits={"bytes": MAX_BYTES, "files": MAX_FILES, "message": TOO_LARGE},
    )


@page.post("/jobs")
def start() -> tuple[dict[str, str], int]:
    key, job = _state().jobs.add()
    job.start(request.environ)
    return {"url": f"jobs/{key}"}, 202


@page.get("/jobs/<key>")
def status(key: str) -> dict[str, Any]:
    return _job(key).status()


@page.delete("/jobs/<key>")
def forget(key: str) -> tuple[str, int]:
    _state().jobs.forget(key)
    return "", 204


@page.get("/jobs/<key>/<name>")
def output(key: str, name: str) -> Response:
    outputs = _job(key).outputs
    if name in outputs.files:
        return send_file(BytesIO(outputs.files[name]), as_attachment=True, download_name=name)
    stem, _, suffix = name.rpartition(".")
    if stem not in outputs.results or suffix not in _WRITERS:
        abort(404)
    _WRITERS[suffix](outputs.results[stem], content := BytesIO())
    content.seek(0)
    # Not by the name's extension, which on Windows goes by whatever the registry says.
    mimetype = "text/html" if suffix == "html" else "application/octet-stream"
    response = send_file(content, mimetype, as_attachment=suffix != "html", download_name=name)
    response.headers["Content-Security-Policy"] = _REPORT_POLICY
    return response


@page.get("/alive")
def alive() -> tuple[str, int]:
    return "", 204


@page.post("/quit")
def stop() -> tuple[str, int]:
    _state().stopping.set()
    return "", 204


def _job(key: str) -> Job:
    return _state().jobs.get(key) or abort(404, "This result is no longer kept. Run the job again.")
