"""From what the user typed (files, folders, wildcards) to a list of files."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from xliffeval.files import PathLike
from xliffeval.settings import Inputs, listed

# memoQ's old versions, reference material, and what Office and macOS leave behind.
_NOT_DELIVERED = re.compile(
    r"(^|/)(versions/\d+/|reference( ?files|s)?/|__macosx/|\.[^/]|~\$)", re.IGNORECASE
)
_OMEGAT = "omegat.project"
_OMEGAT_WORK = re.compile(r"(^|/)omegat/(project_save\.tmx|[^/]*\.jsonl)$")


class Found(NamedTuple):
    name: str
    """As it is shown: relative to where the user stood."""
    path: Path
    named: bool
    """The user asked for this very file, so it must be read. In a folder, others lie about."""
    size: int


def is_side_file(relative_name: str) -> bool:
    """Whether its place in a folder or package says that a file is no delivery."""
    return bool(_NOT_DELIVERED.search(relative_name))


def omegat_side_files(names: Iterable[str]) -> set[str]:
    """All of an OmegaT project but its work: TMs, exports, backups and the documents themselves."""
    names = list(names)
    roots = tuple(n.removesuffix(_OMEGAT) for n in names if n.rpartition("/")[2] == _OMEGAT)
    return {name for name in names if name.startswith(roots) and not _OMEGAT_WORK.search(name)}


def find(inputs: Inputs, failures: list[str], base: PathLike | None = None) -> list[Found]:
    """Each file once, in a fixed order. What is not there is added to `failures`."""
    found: dict[Path, Found] = {}
    for typed in listed(inputs):
        # Windows shells pass wildcards on. Brackets are far more often part of a name.
        wild = not Path(typed).exists() and any(sign in typed for sign in "*?")
        pattern = os.path.expanduser(typed).replace("[", "[[]")  # noqa: PTH111
        paths = sorted(glob.glob(pattern, recursive=True)) if wild else [typed]  # noqa: PTH207
        if not paths:
            failures.append(f"{typed}: no file matches this pattern.")
        for path in map(Path, paths):
            folder = path.is_dir()
            files = {
                file.as_posix(): file for file in (_walk(path, failures) if folder else [path])
            }
            side = omegat_side_files(files) if folder else ()
            for file in (file for name, file in files.items() if name not in side):
                shown = file.relative_to(base) if base and file.is_relative_to(base) else file
                try:
                    entry = Found(
                        shown.as_posix().encode(errors="replace").decode(),
                        file.resolve(),
                        not (wild or folder),
                        file.stat().st_size,
                    )
                except OSError as error:
                    failures.append(f"{shown}: {error.strerror}.")
                    continue
                if entry.named or entry.path not in found:
                    found[entry.path] = entry
    return list(found.values())


def _walk(folder: Path, failures: list[str]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        failures.append(f"{error.filename}: {error.strerror}.")

    seen = set()
    for parent, folders, files in os.walk(folder, onerror=unreadable, followlinks=True):
        real = Path(parent).resolve()
        folders[:] = [] if real in seen else sorted(folders)
        for file in () if real in seen else (Path(parent, name) for name in sorted(files)):
            if not is_side_file(file.relative_to(folder).as_posix()) and not file.is_fifo():
                yield file
        seen.add(real)
