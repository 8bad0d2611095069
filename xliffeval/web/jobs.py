"""Runs a piece of work on a thread of its own, and keeps its outcome in memory only."""

import logging
from collections.abc import Callable
from threading import Event, Thread
from typing import Any

from xliffeval.errors import XliffevalError
from xliffeval.web.messages import Message, errors
from xliffeval.web.order import Order
from xliffeval.web.outcome import Outcome


class _Cancelled(BaseException):
    """No Exception, or a batch would take it for one bad file and go on."""


class Job:
    def __init__(self, order: Order, work: Callable[..., Outcome]) -> None:
        self.order, self.work = order, work
        self.outcome = Outcome()
        self.share, self.file = 0.0, ""
        self.cancelled, self.finished = Event(), Event()

    def start(self) -> None:
        Thread(target=self._run, daemon=True).start()

    def status(self) -> dict[str, Any]:
        if self.finished.is_set():
            return {"done": True, **self.outcome.summary()}
        return {"done": False, "share": self.share, "file": self.file}

    def _progress(self, share: float, file: str) -> None:
        if self.cancelled.is_set():
            raise _Cancelled
        self.share, self.file = share, self.order.workspace.without_root(file)

    def _run(self) -> None:
        try:
            self.outcome = self.work(self.order, self._progress)
        except BaseException as error:
            # A panic in polars is no Exception, and the page must not wait for ever.
            self.outcome.messages += self._explained(error)
        finally:
            self.order.boxes = {}
            self.finished.set()

    def _explained(self, error: BaseException) -> list[Message]:
        # Closing a tab takes the files away from under its job.
        if self.cancelled.is_set():
            return [Message("note", "Stopped.")]
        if isinstance(error, XliffevalError):
            said: str = error.notice
        elif isinstance(error, MemoryError):
            said = "Out of memory. Try fewer files at a time."
        else:
            logging.getLogger(__name__).error("A job failed", exc_info=error)
            said = f"This is a fault in xliffeval, not in your files. {error!r}"
        return errors(self.order.task, self.order.workspace, said)
