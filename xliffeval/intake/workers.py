"""Spreads jobs over the cores, or over the user's executor."""

import atexit
import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from xliffeval.errors import XliffevalError
from xliffeval.notices import Notice

# A worker takes about half a second to start, in which one core reads and scores this much XLIFF.
WORTH_SPREADING = 12 * 2**20
_WINDOWS_LIMIT = 60
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass
class Workers:
    executor: Executor | None
    count: int

    def map(self, work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """Results in order. Only so many items are in flight, as they may hold text."""
        if self.executor is None:
            yield from map(work, items)
            return
        pending: deque[Future[Any]] = deque()
        try:
            for item in items:
                pending.append(self.executor.submit(work, item))
                if len(pending) > 16 * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenExecutor as error:
            said = (
                "A worker process was stopped, perhaps for lack of memory. Nothing was written. "
                "Try again with --jobs 1."
            )
            raise XliffevalError(Notice("worker", said)) from error


@contextmanager
def workers(jobs: int | None, executor: Executor | None, size: int) -> Iterator[Workers]:
    """As many as asked for, or one per core if `size` bytes of input make that pay."""
    if executor is not None:
        yield Workers(executor, jobs or 64)
        return
    if jobs == 1 or (jobs is None and size < WORTH_SPREADING):
        yield Workers(None, 1)
        return
    # loky starts fresh processes, as polars needs, without importing the user's script again.
    import loky

    count = min(jobs or min(loky.cpu_count(), 2 * size // WORTH_SPREADING), _WINDOWS_LIMIT)
    if count == 1:
        yield Workers(None, 1)
        return
    pool = loky.ProcessPoolExecutor(count, initializer=_start, env=_ONE_THREAD)
    try:
        # The first task starts them all, so they are ready by the time a large file is read.
        pool.submit(int)
        yield Workers(pool, count)
    finally:
        pool.shutdown(kill_workers=True)


def _start() -> None:
    """Ctrl-C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    supply_streams()
    tune_process()
    import_module("xliffeval.intake.schedule")


def tune_process() -> None:
    """For a process that is ours alone, before it imports numpy and polars."""
    # Our arrays are too small for BLAS threads, which only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # By default polars' allocator sits on freed memory, hundreds of MB for an archive.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:100,muzzy_decay_ms:0")
    # Readers make millions of small objects, and next to no cycles.
    gc.set_threshold(500_000)
    # Looking for cycles among the libraries' objects would add a tenth of a second to the exit.
    atexit.register(gc.freeze)


def supply_streams() -> None:
    """A program that was started by a double click has none, and libraries fail without them."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
