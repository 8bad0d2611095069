"""What a format is: "is this file mine?", "read it", and optionally "write it" and "patch it".

Formats see streams, never paths. They raise `InputError` with the place, the cause and the next
step; the caller adds the file's name.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, Literal

import polars as pl

from xliffeval.columns import SCHEMA, SCORES
from xliffeval.formats.changes import Change as Change
from xliffeval.formats.changes import Changes as Changes
from xliffeval.segment import Schema, Segment

HEAD_BYTES = 65536


@dataclass(frozen=True)
class Probe:
    """What a format may look at to claim a file."""

    head: bytes
    """The first HEAD_BYTES."""
    suffix: str = ""
    """In lower case, with its dot. Only for formats that content cannot tell apart."""
    members: Sequence[str] = ()
    """The names inside, if the file is a ZIP archive."""
    peek: Callable[[str], bytes] = lambda member: b""
    """The first HEAD_BYTES of one of those members."""


@dataclass
class Reading:
    """The user's choices for one file, and what the reader has to say about it."""

    source_lang: str | None = None
    target_lang: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """Our column name to the table's own header."""
    schema: Schema = field(
        default_factory=lambda: {**SCHEMA, **SCORES, "estimated_seconds": pl.Float64()}
    )
    """The columns that a table may hold. Labels and ratings have their own."""
    warnings: list[str] = field(default_factory=list)
    origin_codes: Mapping[str, str] = field(default_factory=dict)
    """A table's own codes for origins, to ours."""
    whole: bool = False
    """For a conversion: every target language, and what only the format's own writer can use."""


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    extensions: Sequence[str]
    claims: Callable[[Probe], bool]
    read: Callable[[BinaryIO, Reading], Iterable[Segment] | pl.DataFrame]
    """Yields segments as it goes. A table format returns the columns that it found, typed."""
    write: Callable[[pl.DataFrame, BinaryIO], None] | None = None
    patch: Callable[[BinaryIO, BinaryIO, Changes], None] | None = None
    """Copies the first stream to the second with the changes made, and all else the same."""
    role: Literal["delivery", "memory", "table", "log", "review"] = "delivery"
    """A `log` records work on the segments of a delivery, and is merged into it if it is there.
    A `review` is a table that was made of a CAT file for a reviewer."""
    memory: str = ""
    """For a log that lists every segment of a project: the file name of the memory beside it in
    which its tool saves the translations."""
    rank: int = 0
    """The lowest rank that claims a file reads it: 0 for a dialect, 1 for its standard, and 2
    for plain text, which only a suffix tells apart."""
    times: bool = False
    suggestions: bool = False
    timing_help: str = ""
    """How to make the tool record editing time."""
