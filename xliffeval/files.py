"""Writing files whole or not at all."""

import errno
import os
import re
import secrets
import shutil
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from xliffeval.errors import OutputError, UsageError

PathLike: TypeAlias = str | os.PathLike[str]

_UNFIT_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|[. ]$|^\.|^(con|prn|aux|nul|(com|lpt)\d)(\.|$)', re.IGNORECASE
)


@contextmanager
def replacing(path: PathLike, inputs: Collection[Path] = ()) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only once it is complete."""
    target = Path(path).resolve()
    alike = (file for file in inputs if _folded(file.name) == _folded(target.name))
    if target.exists() and any(file.exists() and target.samefile(file) for file in alike):
        raise UsageError(f"{path} is one of the inputs. Choose another name for the output.")
    draft = target.with_name(f".{secrets.token_hex(6)}.xliffeval-part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                if target.is_file():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"{path} was not written: {cause_of(error)}") from error


def _folded(name: str) -> str:
    """A disk may ignore letter case, and how accents are composed."""
    return unicodedata.normalize("NFC", name).casefold()


def is_fit_name(name: str) -> bool:
    """For a visible file or folder, on any system."""
    return not _UNFIT_NAME.search(name)


def part_paths(path: Path, names: Iterable[str]) -> list[Path]:
    """bill.xlsx as bill-NAME.xlsx for each name, safe and distinct on any system."""
    paths = []
    taken: Counter[str] = Counter()
    for given in names:
        safe = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", given))
        name = wanted = safe.encode()[:80].decode(errors="ignore").strip("._") or "_"
        # Windows and macOS do not tell Anna from anna.
        while taken[name.casefold()]:
            taken[wanted.casefold()] += 1
            name = f"{wanted}-{taken[wanted.casefold()]}"
        taken[name.casefold()] = 1
        paths.append(path.with_name(f"{path.stem}-{name}{path.suffix}"))
    return paths


def cause_of(error: OSError) -> str:
    if error.errno == errno.ENOSPC:
        return "the disk is full. Free some space and try again."
    if isinstance(error, PermissionError):
        return "access was denied. If it is open in Excel or another program, close it first."
    return f"{error.strerror or error}."


def as_typed(path: Path) -> str:
    """For a command that a message suggests."""
    return f'"{path}"' if " " in str(path) else str(path)
