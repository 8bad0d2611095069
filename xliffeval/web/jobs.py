"""Runs each task on a thread of its own, and keeps its outputs in memory only."""

import logging
import secrets
from threading import Event, Lock, Thread
from typing import Any

from xliffeval.errors import XliffevalError
from xliffeval.web.tasks import Outputs, Task
from xliffeval.web.uploads import Uploads

MAX_KEPT = 4


class _Cancelled(BaseException):
    """No Exception, or a batch would take it for one bad file and go on."""


class Job:
    def __init__(self) -> None:
        self.uploads = Uploads()
        self.outputs = Outputs()
        self.share, self.file = 0.0, ""
        self.cancelled, self.finished = Event(), Event()

    def start(self, environ: dict[str, Any]) -> None:
        try:
            task = Task(self.uploads, self.uploads.receive(environ), self._progress)
            Thread(target=self._run, args=[task], daemon=True).start()
        except BaseException:
            self._finish()
            raise

    def status(self) -> dict[str, Any]:
        if not self.finished.is_set():
            return {"done": False, "share": self.share, "file": self.file}
        outputs = self.outputs
        names = {"results": list(outputs.results), "files": list(outputs.files)}
        return {"done": True, "errors": outputs.errors, **names}

    def _progress(self, share: float, file: str) -> None:
        if self.cancelled.is_set():
            raise _Cancelled
        self.share, self.file = share, file

    def _run(self, task: Task) -> None:
        try:
            self.outputs = task.run()
        except _Cancelled:
            self.outputs.errors.append("Stopped.")
        except XliffevalError as error:
            self.outputs.errors.append(self.uploads.without_root(str(error)))
        except MemoryError:
            self.outputs.errors.append("Out of memory. Try fewer files at a time.")
        except BaseException as error:
            # A panic in polars is no Exception, and the page must not wait for ever.
            logging.getLogger(__name__).exception("A job failed")
            cause = self.uploads.without_root(f"{type(error).__name__}: {error}")
            self.outputs.errors.append(f"This is a fault in xliffeval, not in your files. {cause}")
        finally:
            self._finish()

    def _finish(self) -> None:
        self.uploads.remove()
        self.finished.set()


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = Lock()
        self._closed = False

    def add(self) -> tuple[str, Job]:
        with self._lock:
            if self._closed:
                raise XliffevalError("xliffeval is stopping. Start it again.")
            done = [key for key, job in self._jobs.items() if job.finished.is_set()]
            for key in done[:-MAX_KEPT]:
                del self._jobs[key]
            key = secrets.token_hex(8)
            self._jobs[key] = Job()
            return key, self._jobs[key]

    def get(self, key: str) -> Job | None:
        return self._jobs.get(key)

    def forget(self, key: str) -> None:
        """A running job stays listed, so that closing waits until its files are gone."""
        with self._lock:
            if job := self._jobs.get(key):
                job.cancelled.set()
                if job.finished.is_set():
                    del self._jobs[key]

    def running(self) -> list[Job]:
        with self._lock:
            return [job for job in self._jobs.values() if not job.finished.is_set()]

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for job in (running := self.running()):
            job.cancelled.set()
            job.uploads.remove()
        for job in running:
            job.finished.wait()
