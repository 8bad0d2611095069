"""From what the user typed (files, folders, wildcards) to a list of files."""

import glob
import os
from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO, NamedTuple

from xliffeval.errors import InputError, errors_about, system_fault
from xliffeval.files import PathLike
from xliffeval.intake.side_files import Layout
from xliffeval.notices import Notice, about
from xliffeval.options import Inputs, path_list


class Found(NamedTuple):
    name: str
    """As it is shown: relative to where the user stood."""
    path: Path
    explicit: bool
    """The user asked for this very file, so it must be read. In a folder, others lie about."""
    size: int
    is_reference: bool = False
    """It lies in a folder that is called Reference."""
    folder: str | None = None
    """The folder that was given, or its subfolder that holds the file."""


class _Place(NamedTuple):
    folder: Path
    is_reference: bool


def find(
    inputs: Inputs,
    failures: list[Notice],
    base: PathLike | None = None,
    reference: bool = False,
) -> list[Found]:
    """Each file once, in a fixed order. What is not there is added to `failures`.

    With `reference`, the CAT files in reference folders are among them.
    """

    def shown(path: Path) -> str:
        relative = path.relative_to(base) if base and path.is_relative_to(base) else path
        return relative.as_posix().encode(errors="replace").decode()

    found: dict[Path, Found] = {}
    for typed in path_list(inputs):
        path = Path(typed) if os.path.lexists(typed) else Path(os.path.expanduser(typed))  # noqa: PTH111
        explicit = not (path.is_dir() or _is_pattern(path))
        try:
            files: Mapping[Path, _Place | None] = (
                {path: None} if explicit else _look_in(path, failures, reference)
            )
        except InputError as error:
            failures.append(error.notice)
            continue
        for file, place in files.items():
            try:
                size = file.stat().st_size
            except OSError as error:
                failures.append(about(shown(file), system_fault(error)))
                continue
            entry = Found(shown(file), file.resolve(), explicit, size)
            if place:
                entry = entry._replace(is_reference=place.is_reference, folder=shown(place.folder))
            if explicit or entry.path not in found or found[entry.path].is_reference:
                found[entry.path] = entry
    return list(found.values())


def _is_wild(text: str) -> bool:
    """Brackets are far more often part of a name."""
    return "*" in text or "?" in text


def _is_pattern(path: Path) -> bool:
    """Windows shells pass wildcards on."""
    return _is_wild(str(path)) and not os.path.lexists(path)


def _look_in(path: Path, failures: list[Notice], reference: bool) -> dict[Path, _Place]:
    """The files of a folder or wildcard, without those whose place rules them out."""
    root, matches = path, [path]
    if _is_pattern(path):
        root = Path(*takewhile(lambda part: not _is_wild(part), path.parts))
        pattern = str(path).replace("[", "[[]")
        matches = [Path(match) for match in sorted(glob.glob(pattern, recursive=True))]  # noqa: PTH207
        if not matches:
            raise InputError(about(path, Notice("not found", "no file matches this pattern.")))
    files = {
        "/".join(file.parts[len(root.parts) :]): file
        for match in matches
        for file in (_walk(match, failures) if match.is_dir() else [match])
    }

    def opener(name: str) -> BinaryIO:
        return files[name].open("rb")

    with errors_about(path):
        layout = Layout(files, opener)
    return {
        file: _Place(
            root / name.partition("/")[0] if "/" in name else root, name not in layout.kept
        )
        for name, file in files.items()
        if name in layout.kept or (reference and name in layout.reference)
    }


def _walk(folder: Path, failures: list[Notice]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        failures.append(about(error.filename, system_fault(error)))

    seen = set()
    for parent, folders, files in os.walk(folder, onerror=unreadable, followlinks=True):
        real = Path(parent).resolve()
        folders[:] = [] if real in seen else sorted(f for f in folders if not f.startswith("."))
        for file in () if real in seen else (Path(parent, name) for name in sorted(files)):
            if not file.is_fifo():
                yield file
        seen.add(real)
