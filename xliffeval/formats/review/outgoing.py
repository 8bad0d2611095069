"""The rows of a review table as they go out, the same in Word and in Excel."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from xliffeval.columns import LANGUAGES
from xliffeval.errors import OutputError
from xliffeval.formats.review import keys
from xliffeval.formats.review.markers import Marked, mark, shown
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.languages import writable
from xliffeval.notices import Notice
from xliffeval.segment import with_missing
from xliffeval.text import decode

HEADERS = ("ID", "Source", "Target", "Comment")
INSTRUCTIONS = (
    "Correct the targets, and add comments where you like. Markers such as {1} or {2>…<2} stand "
    "for formatting: you may move them, but keep them all. Grey targets are locked."
)
MAX_ROWS = 100_000
RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
"""The body of a character class."""

_RIGHT_TO_LEFT_LANGUAGES = r"(?i)^(ar|ckb|dv|fa|he|iw|prs|ps|syr|ug|ur|yi)\b|-(arab|hebr)\b"
_USED = ("file", "document", "id", *LANGUAGES, "source", "target", "tags", "comments", "locked")


class Language(NamedTuple):
    code: str | None
    is_right_to_left: bool


class OutgoingRow(NamedTuple):
    key: str
    file: str
    """Without its folder."""
    id: str
    source: Marked
    target: Marked
    comment: str
    is_locked: bool
    languages: tuple[Language, Language]


def outgoing_rows(table: pl.DataFrame) -> Iterator[OutgoingRow]:
    if table.height > MAX_ROWS:
        said = "A review table holds {most:,} rows, not {rows:,}. Use --split-by file."
        raise OutputError(Notice("too-large", said, most=MAX_ROWS, rows=table.height))
    rows = with_missing(table).select(_USED)
    rows = rows.with_columns(from_right=_right_to_left("source"), to_right=_right_to_left("target"))
    for row in rows.iter_rows(named=True):
        source, target = mark(*(decode(row[side], row["tags"]) for side in ("source", "target")))
        place = keys.place_digest(row["document"], row["target_lang"], row["id"])
        yield OutgoingRow(
            str(keys.Key(place, keys.file_digest(row["file"]), keys.text_digest(shown(target)))),
            visible(keys.base_name(row["file"])),
            visible(row["id"] or ""),
            source,
            target,
            "\n".join(map(visible, (row["comments"] or "").splitlines())),
            bool(row["locked"]),
            (
                Language(writable(row["source_lang"]), row["from_right"]),
                Language(writable(row["target_lang"]), row["to_right"]),
            ),
        )


def _right_to_left(side: str) -> pl.Expr:
    """By the language, or by most of its texts, since files misname or omit it."""
    language = pl.col(f"{side}_lang")
    share = pl.col(side).str.contains(f"[{RIGHT_TO_LEFT}]").mean().over("file", language)
    return (language.str.contains(_RIGHT_TO_LEFT_LANGUAGES) | (share > 0.5)).fill_null(False)
