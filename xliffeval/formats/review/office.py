"""Opens the parts of a Word or Excel file."""

import zipfile
from collections.abc import Iterator
from typing import BinaryIO, cast

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.notices import Notice

MAX_UNPACKED = 256 * 2**20
"""100,000 rows, as Word saves them, take less."""


def open_archive(stream: BinaryIO) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(stream)
    parts = (part for part in archive.infolist() if part.filename.endswith(".xml"))
    if sum(part.file_size for part in parts) > MAX_UNPACKED:
        said = "it unpacks to over {most} MB. Export the job's files to a table each."
        raise InputError(Notice("too-large", said, most=MAX_UNPACKED >> 20))
    return archive


def elements_of(archive: zipfile.ZipFile, part: str, *tags: str) -> Iterator[xml.Element]:
    """None, if there is no such part."""
    if part not in archive.namelist():
        return
    try:
        content = archive.open(part)
    except (RuntimeError, ValueError) as error:
        raise zipfile.BadZipFile(error) from error
    with content:
        yield from xml.elements(cast("BinaryIO", content), tags, [])
