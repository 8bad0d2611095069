"""From what the user typed (files, folders, wildcards) to a list of files."""

import glob
import os
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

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


def find(
    inputs: Inputs,
    failures: list[Notice],
    base: PathLike | None = None,
    reference: bool = False,
) -> list[Found]:
    """Each file once, in a fixed order. What is not there is added to `failures`.

    With `reference`, the CAT files in reference folders are among them.
    """

    found: dict[Path, Found] = {}
    for typed in path_list(inputs):
        path = Path(typed) if os.path.lexists(typed) else Path(os.path.expanduser(typed))  # noqa: PTH111
        try:
            if path.is_dir() or _is_pattern(path):
                files = _look_in(path, base, failures)
            else:
                files = [_file(path, _shown(path, base))._replace(explicit=True)]
        except InputError as error:
            failures.append(error.notice)
            continue
        for file in files:
            if file.is_reference and not reference:
                continue
            if file.explicit or file.path not in found or found[file.path].is_reference:
                found[file.path] = file
    return list(found.values())


def _shown(path: Path, base: PathLike | None) -> str:
    return (path.relative_to(base) if base and path.is_relative_to(base) else path).as_posix()


def _file(path: Path, name: str, is_resolved: bool = False) -> Found:
    name = name.encode(errors="replace").decode()
    with errors_about(name):
        return Found(name, path if is_resolved else path.resolve(), False, path.stat().st_size)


def _is_wild(text: str) -> bool:
    """Brackets are far more often part of a name."""
    return "*" in text or "?" in text


def _is_pattern(path: Path) -> bool:
    """Windows shells pass wildcards on."""
    return _is_wild(str(path)) and not os.path.lexists(path)


def _look_in(path: Path, base: PathLike | None, failures: list[Notice]) -> list[Found]:
    """The files of a folder or wildcard, without those whose place rules them out."""
    root, matches = path, [path]
    if _is_pattern(path):
        root = Path(*takewhile(lambda part: not _is_wild(part), path.parts))
        pattern = str(path).replace("[", "[[]")
        matches = [Path(match) for match in sorted(glob.glob(pattern, recursive=True))]  # noqa: PTH207
        if not matches:
            raise InputError(about(path, Notice("not found", "no file matches this pattern.")))
    files: dict[str, Found] = {}
    start = _shown(root, base)
    prefix = "" if start == "." else f"{start.removesuffix('/')}/"
    for match in matches:
        inside = match.relative_to(root).as_posix()
        for name, file, is_resolved in _walk(match, inside, failures, set()):
            try:
                files[name] = _file(file, prefix + name, is_resolved)
            except InputError as error:
                failures.append(error.notice)
    with errors_about(path):
        layout = Layout(files, lambda name: files[name].path.open("rb"))
    return [
        file._replace(
            is_reference=name not in layout.kept,
            folder=prefix + name.partition("/")[0] if "/" in name else start,
        )
        for name, file in files.items()
        if name in layout.kept or name in layout.reference
    ]


def _walk(
    path: Path, name: str, failures: list[Notice], seen: set[Path]
) -> Iterator[tuple[str, Path, bool]]:
    """Each file's name and path, and whether that is resolved, which is slow to do for each."""
    if not path.is_dir():
        yield name, path, False
        return
    if (real := path.resolve()) in seen:
        return
    seen.add(real)
    try:
        entries = sorted(os.scandir(real), key=lambda entry: (entry.is_dir(), entry.name))
    except OSError as error:
        failures.append(about(path, system_fault(error)))
        return
    for entry in (entry for entry in entries if not entry.name.startswith((".", "~$"))):
        inner = entry.name if name == "." else f"{name}/{entry.name}"
        if entry.is_dir():
            yield from _walk(path / entry.name, inner, failures, seen)
        elif entry.is_file() or not Path(entry).exists():
            yield inner, real / entry.name, not entry.is_symlink()
