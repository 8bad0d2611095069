"""One tab's files. They are kept in memory, and lie on the disk only while a job reads them."""

import os
import re
import secrets
import shutil
import sys
import tempfile
import time
from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PurePosixPath
from threading import Lock
from typing import Any, NamedTuple, TypeAlias

from xliffeval.errors import InputError
from xliffeval.files import cause_of
from xliffeval.intake.documents import Contents
from xliffeval.notices import File, Notice

MAX_BYTES = 2 * 2**30
MAX_FILES = 20_000
TOO_LARGE = (
    f"The page takes up to {MAX_BYTES // 2**30} GB and {MAX_FILES:,} files at a time. "
    "Add fewer, or remove some."
)
ABANDONED_AFTER = 120
"""Seconds. A running page touches its folders far more often than this."""

_PREFIX = "xliffeval-upload-"
# No file on the user's own disk has these in its name.
_IMPOSSIBLE = re.compile(r'[<>:"|?*\\\x00-\x1f]' if sys.platform == "win32" else "\x00")


class Upload(NamedTuple):
    content: bytes
    stamp: int
    """When it came, in nanoseconds. As its time on the disk, this tells intake that it is known."""


Files: TypeAlias = dict[str, Upload]
"""By their paths, which start with the name of what was dropped."""


def checked_name(name: str) -> str:
    if sys.platform == "win32":
        # As Windows does. Only a file from another system can have such a name there.
        name = "/".join(part.rstrip(". ") for part in name.split("/"))
    if {"", ".", ".."} & set(name.split("/")) or _IMPOSSIBLE.search(name):
        raise InputError(Notice("upload", "{name:q} is not a file's name.", name=File(name)))
    return name


def _temporary_folder() -> Path:
    """With this prefix Windows takes a path of any length, and names such as Aux."""
    folder = str(Path(tempfile.gettempdir()).resolve())
    return Path(f"\\\\?\\{folder}" if sys.platform == "win32" and folder[1] == ":" else folder)


def _is_within(path: str, place: str) -> bool:
    """Windows and macOS do not tell Anna from anna."""
    return f"{path}/".casefold().startswith(f"{place}/".casefold())


def _moved(files: Files, old: str, new: str) -> Files:
    return {new + path[len(old) :]: upload for path, upload in files.items()}


def top_of(files: Files) -> str:
    return next(iter(files)).split("/")[0]


class Workspace:
    def __init__(self) -> None:
        self.boxes: dict[str, Files] = {}
        self.replaced: dict[tuple[str, str], Files] = {}
        """What the last drop took the place of, by box and place."""
        self.cache: dict[Hashable, Contents] = {}
        """What intake has read."""
        self.root = _temporary_folder() / f"{_PREFIX}{secrets.token_hex(8)}"
        self._turn = Lock()

    def add(self, box: str, files: Files, beside: bool = False) -> str | None:
        """Adds one dropped file or folder. Returns the place of another that it has replaced."""
        top = top_of(files)
        place = self._free_name(box, top) if beside else self._namesake(box, files) or top
        old = self._within(box, place)
        files = _moved(files, top, place)
        if _contents(old) == _contents(files):
            return None
        held = [upload for each in self.boxes.values() for upload in each.values()]
        size = sum(len(upload.content) for upload in (*held, *files.values()))
        size -= sum(len(upload.content) for upload in old.values())
        if size > MAX_BYTES or len(held) + len(files) - len(old) > MAX_FILES:
            raise InputError(TOO_LARGE)
        self.take(box, place)
        self.boxes[box] = self.boxes[box] | files
        if not old:
            return None
        self.replaced[box, place] = old
        return place

    def keep_both(self, box: str, place: str) -> None:
        """Brings back what was replaced. The newer one stands beside it, numbered if need be."""
        if old := self.replaced.pop((box, place), None):
            new = self.take(box, place)
            self.boxes[box] = self.boxes[box] | old
            if new:
                self.add(box, _moved(new, place, place.rpartition("/")[2]), beside=True)

    def take(self, box: str, place: str) -> Files:
        """Removes a file or folder, and returns it."""
        taken = self._within(box, place)
        self.boxes[box] = {k: v for k, v in self.boxes.get(box, {}).items() if k not in taken}
        gone = {self.root / box / name for name in taken}
        self.cache = {k: v for k, v in self.cache.copy().items() if v.file.path not in gone}
        return taken

    def has_folder(self, box: str, name: str) -> bool:
        return any(path.startswith(f"{name}/") for path in self.boxes.get(box, ()))

    def _within(self, box: str, place: str) -> Files:
        return {k: v for k, v in self.boxes.get(box, {}).items() if _is_within(k, place)}

    def _namesake(self, box: str, files: Files) -> str | None:
        """A vendor's corrected folder also replaces theirs inside the month's folder."""
        top = top_of(files)
        if top in files or self._within(box, top):
            return None
        folders = {f for path in self.boxes.get(box, ()) for f in PurePosixPath(path).parents}
        places = [str(folder) for folder in folders if folder.name.casefold() == top.casefold()]
        return places[0] if len(places) == 1 else None

    def _free_name(self, box: str, name: str) -> str:
        numbered = (re.sub(r"(\.\w+)?$", rf" ({n})\1", name, count=1) for n in count(2))
        if not self._within(box, name):
            return name
        return next(other for other in numbered if not self._within(box, other))

    def listing(self) -> dict[str, list[dict[str, Any]]]:
        """Each box's files and folders as they were dropped."""
        found: dict[str, list[dict[str, Any]]] = {}
        for box, files in self.boxes.items():
            stamps: dict[str, list[int]] = {}
            for path, upload in files.items():
                stamps.setdefault(path.split("/")[0], []).append(upload.stamp)
            found[box] = [
                {"name": name, "files": None if name in files else len(own), "stamp": str(max(own))}
                for name, own in sorted(stamps.items())
            ]
        return found

    def place_of(self, name: str, boxes: Collection[str]) -> tuple[str, str] | None:
        """The box and the file that a notice speaks of. For a member, that is its package."""
        path = PurePosixPath(name.replace(os.sep, "/").replace(f"{self.root.as_posix()}/", "", 1))
        if str(path) != name.replace(os.sep, "/"):
            boxes, path = path.parts[:1], PurePosixPath(*path.parts[1:])
        names = [str(each) for each in (path, *path.parents)]
        return next(((b, n) for b in boxes for n in names if n in self.boxes.get(b, ())), None)

    @contextmanager
    def on_disk(self, boxes: Mapping[str, Files]) -> Iterator[Path]:
        """A private folder with a subfolder for each box. Jobs take turns at it."""
        with self._turn:
            try:
                self._write(boxes)
                yield self.root
            finally:
                self.wipe()

    def _write(self, boxes: Mapping[str, Files]) -> None:
        try:
            self.root.mkdir(mode=0o700)
            for box, files in boxes.items():
                for name, upload in files.items():
                    path = self.root / box / name
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(upload.content)
                    os.utime(path, ns=(upload.stamp, upload.stamp))
        except OSError as error:
            raise InputError(f"The files could not be stored: {cause_of(error)}") from error

    def without_root(self, text: str) -> str:
        """The temporary folder means nothing to a reader, and its path names the user's login."""
        if _PREFIX not in text:
            return text
        roots = "|".join(map(re.escape, {str(self.root), self.root.as_posix()}))
        return re.sub(rf"(?:{roots})[/\\]\w+[/\\]?", "", text)

    def keep(self) -> None:
        with suppress(OSError):
            os.utime(self.root)

    def wipe(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)


def _contents(files: Files) -> dict[str, bytes]:
    return {path: upload.content for path, upload in files.items()}


def remove_abandoned() -> None:
    """What a page left when it was killed, or the power failed, in the middle of a job."""
    for folder in _temporary_folder().glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABANDONED_AFTER:
                shutil.rmtree(folder)
