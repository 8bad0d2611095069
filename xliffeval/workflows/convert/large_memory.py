"""Reads a large TM batch by batch, so that it goes to TMX in little memory whatever its size."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import cast

import polars as pl

from xliffeval.errors import InputError, WrongKindError, errors_about
from xliffeval.formats.interface import Format
from xliffeval.intake.documents import reading_of
from xliffeval.intake.normalize import normalize
from xliffeval.intake.other_files import format_of
from xliffeval.intake.paths import Found, find
from xliffeval.notices import Notice, about
from xliffeval.options import Inputs
from xliffeval.segment import Segment, to_table
from xliffeval.settings import Settings

LARGE = 16 * 2**20
"""Bytes."""
_BATCH = 10_000


def large_memory(inputs: Inputs, settings: Settings) -> tuple[Found, Format] | None:
    """The input, if it is just one, and such a TM."""
    failures: list[Notice] = []
    files = find(inputs, failures, settings.base)
    if failures or len(files) != 1 or files[0].size < LARGE:
        return None
    if files[0].path.suffix.lower() not in (".tmx", ".sdltm"):
        return None
    try:
        entry = format_of(files[0].path)
    except InputError:
        return None
    return (files[0], entry) if entry.name in ("tmx", "sdltm") else None


def batches(
    file: Found, entry: Format, settings: Settings, warnings: list[Notice]
) -> Iterator[pl.DataFrame]:
    reading, is_empty = reading_of(settings), True
    with errors_about(file.name), file.path.open("rb") as stream:
        segments = iter(cast("Iterable[Segment]", entry.read(stream, reading)))
        while batch := list(islice(segments, _BATCH)):
            is_empty = False
            if settings.progress:
                settings.progress(stream.tell() / file.size, file.name)
            yield normalize(to_table(batch), file.name, entry.role, settings)
        if is_empty:
            raise WrongKindError(Notice("no segments", "it holds no segments."))
    warnings += [about(file.name, warning) for warning in reading.warnings]
