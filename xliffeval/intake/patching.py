"""Writes a changed copy of a CAT file, or of the package that holds it."""

import io
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO, cast

from xliffeval.errors import InputError, errors_about
from xliffeval.files import PathLike, replacing
from xliffeval.formats.interface import Changes
from xliffeval.formats.registry import identify
from xliffeval.intake.packages import member_name, open_member, reading, sniff
from xliffeval.intake.paths import Found
from xliffeval.notices import Notice, about

_NO_MEMBER = Notice("changed", "it is not in the package. Read the file again first.")
_FIXED = "{format} cannot be changed in place. Pass the CAT tool's XLIFF file or package."


def patch_copy(
    file: Found, changes: Mapping[str, Changes], output: PathLike, inputs: Collection[Path] = ()
) -> None:
    """Whole or not at all, and never over the file or one of `inputs`.

    `changes` goes by the table's `file` column, which in a package ends in the member's name.
    """
    pending = dict(changes)
    with errors_about(file.name):
        source = file.path.open("rb")
    # Asking the disk about each input for each copy would take minutes on thousands of files.
    at_risk = [path for path in [Path(output).resolve()] if path in inputs]
    with source, replacing(output, [file.path, *at_risk]) as destination:
        _copy(file.name, source, destination, pending)
        if pending:
            raise InputError(about(min(pending), _NO_MEMBER))


def holders(files: Iterable[Found], names: Iterable[str]) -> dict[Found, list[str]]:
    """The values of a `file` column, by the file on disk that is or holds each."""
    by_name = {file.name: file for file in files}
    held = defaultdict(list)
    for name in dict.fromkeys(names):
        if outer := next((part for part in _enclosing(name) if part in by_name), None):
            held[by_name[outer]].append(name)
    return dict(held)


def short_paths(paths: Iterable[Path]) -> list[Path]:
    """Each from the folder that holds them all, so that equal names stay apart."""
    parts = [(path.drive.strip(":\\"), *path.parts[1:]) for path in paths]
    levels = zip(*(each[:-1] for each in parts), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return [Path(*each[shared:]) for each in parts]


def _enclosing(name: str) -> list[str]:
    """The name, and that of each folder or package around it."""
    parts = name.split("/")
    return ["/".join(parts[:end]) for end in range(len(parts), 0, -1)]


def _copy(name: str, source: BinaryIO, destination: BinaryIO, pending: dict[str, Changes]) -> None:
    with reading(name):
        probe, archive = sniff(name, source)
        entry = identify(probe, [])
    if name in pending:
        with reading(name):
            if entry is None or entry.patch is None:
                title = entry.title if entry else "its format"
                raise InputError(Notice("unpatchable", _FIXED, format=title))
            patched = io.BytesIO()
            entry.patch(source, patched, pending.pop(name))
        destination.write(patched.getbuffer())
    elif archive is None:
        shutil.copyfileobj(source, destination)
    else:
        _repack(name, archive, destination, pending)


def _repack(
    name: str, archive: zipfile.ZipFile, destination: BinaryIO, pending: dict[str, Changes]
) -> None:
    """Members keep their names, order, dates and compression: CAT tools are particular."""
    touched = {outer for member in pending for outer in _enclosing(member)}
    with zipfile.ZipFile(destination, "w") as repacked:
        repacked.comment = archive.comment
        for info in archive.infolist():
            inner = f"{name}/{member_name(info)}"
            with reading(inner):
                content = io.BytesIO(open_member(archive, info).read())
            entry = copy(info)
            # On Windows, zipfile has turned the backslashes in `filename` into slashes.
            entry.filename = info.orig_filename
            with repacked.open(entry, "w") as member:
                if inner in touched:
                    _copy(inner, content, cast("BinaryIO", member), pending)
                else:
                    member.write(content.getbuffer())
