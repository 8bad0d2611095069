"""Finds earlier bills and analyses, which may lie in folders and in packages."""

import io
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from xliffeval.errors import InputError
from xliffeval.intake.packages import MAX_NESTING, member_name, reading, sniff
from xliffeval.notices import Notice

MAX_UNPACKED = 2**31


def files_in(given: str, suffixes: Collection[str]) -> list[Path]:
    """The file itself, or those of a folder that end in these suffixes."""
    if not (path := Path(given)).is_dir():
        return [path]
    found = (file for file in path.rglob("*") if file.suffix.lower() in suffixes)
    # Excel keeps ~$bill.xlsx beside an open file.
    return sorted(file for file in found if file.is_file() and file.name[0] not in ".~")


def unpacked(path: Path, suffixes: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """The file's name and content or, for an archive, those of its members with these suffixes."""
    room = MAX_UNPACKED

    def members(name: str, content: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
        nonlocal room
        with reading(name):
            archive = sniff(name, io.BytesIO(content))[1]
        if archive is None:
            yield name, content
            return
        for info in archive.infolist():
            if PurePosixPath(member_name(info)).suffix.lower() not in suffixes:
                continue
            room -= info.file_size
            with reading(name):
                if info.flag_bits & 1 or room < 0 or depth >= MAX_NESTING:
                    said = "it is password-protected, or unpacks to over 2 GB. Unpack it first."
                    raise InputError(Notice("not unpacked", said))
                inner = archive.read(info)
            yield from members(f"{name}/{member_name(info)}", inner, depth + 1)

    with reading(str(path)):
        whole = path.read_bytes()
    yield from members(str(path), whole, 0)
