"""Serves the page on this computer only, until it is told to stop."""

import logging
import mimetypes
import signal
import socket
import time
import webbrowser
from collections.abc import Callable
from threading import Thread
from typing import Any

from waitress.server import create_server

from xliffeval.errors import XliffevalError
from xliffeval.web.app import create_app
from xliffeval.web.state import State
from xliffeval.web.workspace import MAX_BYTES, remove_abandoned

LOOPBACK = "127.0.0.1"
_TICK = 0.5
_TICKS_PER_SWEEP = 120


def serve(
    port: int = 0,
    *,
    browser: bool = True,
    announce: Callable[[str], None] = lambda url: None,
    idle_limit: float = float("inf"),
) -> None:
    """Returns on Quit or a signal, or once no page has been open for `idle_limit` seconds."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise XliffevalError(
            f"Port {port} is in use or not allowed. Leave out --port to get a free one."
        ) from error
    # Some programs register other types for these on Windows, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    state = State(port=listener.getsockname()[1])
    # Past these sizes, waitress would keep uploads and results on the disk.
    sizes: dict[str, Any] = {"inbuf_overflow": MAX_BYTES, "outbuf_overflow": MAX_BYTES}
    server = create_server(
        create_app(state), sockets=[listener], max_request_body_size=MAX_BYTES, **sizes
    )
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: state.stopping.set())
    remove_abandoned()
    Thread(target=server.run, daemon=True).start()
    url = f"http://{LOOPBACK}:{state.port}/{state.token}/"
    announce(url)
    if browser:
        # Some browsers return only when they are closed.
        Thread(target=webbrowser.open, args=[url], daemon=True).start()
    try:
        _watch(state, idle_limit)
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        state.close()


def _watch(state: State, idle_limit: float) -> None:
    """The last short sleep lets the answer to Quit reach the page."""
    ticks, stopping = 0, False
    while not stopping:
        stopping = state.stopping.is_set() or time.monotonic() - state.last_seen > idle_limit
        time.sleep(_TICK / 5 if stopping else _TICK)
        for tab in list(state.tabs.values()):
            tab.workspace.keep()
        if (ticks := ticks + 1) % _TICKS_PER_SWEEP == 0:
            remove_abandoned()
