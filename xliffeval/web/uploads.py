"""Holds one job's files on disk for as long as it takes to read them."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from werkzeug.formparser import parse_form_data

from xliffeval.errors import InputError

MAX_BYTES = 2 * 2**30
MAX_FILES = 20_000
ROLES = ("deliveries", "before", "labels", "rates")
ABANDONED_AFTER = 120
"""Seconds. A running page touches its folders far more often than this."""

_PREFIX = "xliffeval-upload-"
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\\\x00-\x1f]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)


class Uploads:
    """A private folder with a subfolder for each role, which keeps the user's own folders."""

    def __init__(self) -> None:
        self.root = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        self._current: IO[bytes] | None = None

    def receive(self, environ: dict[str, Any]) -> Mapping[str, str]:
        """Stores a form's files, each named `role/path`, and returns its other fields."""
        try:
            _, fields, _ = parse_form_data(
                environ,
                stream_factory=self._open,
                max_content_length=MAX_BYTES,
                max_form_memory_size=2**20,
                max_form_parts=MAX_FILES + 50,
                silent=False,
            )
        except ValueError as error:
            raise InputError("The files did not arrive whole. Try again.") from error
        except OSError as error:
            raise InputError(f"The files could not be stored: {error.strerror}.") from error
        finally:
            self._close()
        return fields

    def _open(
        self,
        total_content_length: int | None,
        content_type: str | None,
        filename: str | None,
        content_length: int | None = None,
    ) -> IO[bytes]:
        # One at a time: a folder can hold more files than a process may have open.
        self._close()
        role, *parts = (filename or "").split("/")
        if role not in ROLES or not parts or {"", ".", ".."} & set(parts):
            raise InputError(f"“{filename}” is not a file name that the page sends.")
        path = self.root.joinpath(role, *(_NOT_ON_WINDOWS.sub("_", part) for part in parts))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._current = path.open("xb")
        except FileExistsError as error:
            raise InputError(f"{'/'.join(parts)}: two files have this name. Rename one.") from error
        return self._current

    def _close(self) -> None:
        if self._current:
            self._current.close()

    def paths(self, role: str) -> list[Path]:
        """The files and folders as they were dropped."""
        return sorted((self.root / role).glob("*"))

    def without_root(self, message: str) -> str:
        roots = "|".join(map(re.escape, {str(self.root), self.root.as_posix()}))
        return re.sub(rf"(?:{roots})[/\\]\w+[/\\]", "", message)

    def keep(self) -> None:
        with suppress(FileNotFoundError):
            os.utime(self.root)

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)


def remove_abandoned() -> None:
    """What a page left when it was killed, or the power failed, in the middle of a job."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABANDONED_AFTER:
                shutil.rmtree(folder)
