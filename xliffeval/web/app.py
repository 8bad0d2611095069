"""The application, and the guard that keeps every other site and user away from it."""

import time
from secrets import compare_digest

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from xliffeval.errors import XliffevalError
from xliffeval.web.routes import current_state, page
from xliffeval.web.state import State
from xliffeval.web.wording import worded
from xliffeval.web.workspace import TOO_LARGE

_POLICY = (
    "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(state: State) -> Flask:
    app = Flask(__name__, static_url_path=f"/{state.token}/static")
    app.extensions["xliffeval"] = state
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.before_request(_guard)
    app.after_request(_protect)
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(XliffevalError, _refusal)
    app.register_blueprint(page, url_prefix=f"/{state.token}")
    return app


def _guard() -> None:
    state, host = current_state(), request.headers.get("Host", "")
    ours = (
        host in (f"127.0.0.1:{state.port}", f"localhost:{state.port}")
        and request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        and request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        and compare_digest(request.path.split("/")[1].encode(), state.token.encode())
    )
    if not ours:
        abort(403, "Paste the whole address that xliffeval gave you, or start xliffeval again.")
    state.last_seen = time.monotonic()


def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    return response


def _refusal(error: HTTPException | XliffevalError) -> Response:
    if isinstance(error, XliffevalError):
        return Response(worded("bill", error.notice), 400, mimetype="text/plain")
    message = TOO_LARGE if error.code == 413 else error.description
    return Response(message, error.code, mimetype="text/plain")
