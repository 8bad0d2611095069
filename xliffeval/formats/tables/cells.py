"""What the table formats share: row numbers, blank cells and refusing a value."""

import json
from functools import partial

import polars as pl

from xliffeval.errors import InputError
from xliffeval.formats.interface import Format
from xliffeval.formats.revisions import REVIEWED
from xliffeval.notices import Excerpt, Label, Notice
from xliffeval.segment import TEXTS
from xliffeval.text import Tag, decode, load_tags

ROW = "\0row"
"""The column of row numbers as the user sees them. No header can have this name."""

EMPTY = Notice("empty", "the table is empty. Export it again.")

table_format = partial(Format, role="table", times=True, suggestions=True)

_MISSING = ["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—"]


def trimmed(cells: pl.Series) -> pl.Series:
    """Cells that hold a value, not prose: in lower case, and null where marked as missing."""
    text = cells.cast(pl.String).str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    return text.set(text.is_in(_MISSING).fill_null(False), None)


def refuse(wrong: pl.Series, cells: pl.Series, rows: pl.Series, problem: str) -> None:
    """Stop at the first wrong cell, if there is one. `problem` is in our own words."""
    if wrong.any():
        at = wrong.arg_true()[0]
        value = str(cells[at]).strip()
        shown = value if len(value) <= 40 else value[:40] + "…"
        said = "row {row}, column {name}: {cell:q} " + problem
        values = {"row": rows[at], "name": Label(cells.name), "cell": Excerpt(shown)}
        raise InputError(Notice("bad-cell", said, **values))


def flat(column: pl.Series) -> pl.Series:
    """A column that every format can hold: lists and objects become JSON."""
    if column.dtype.is_nested() or column.dtype == pl.Binary:
        values = [
            None if value is None else json.dumps(value, ensure_ascii=False, default=str)
            for value in column.to_list()
        ]
        return pl.Series(column.name, values, pl.String)
    if isinstance(column.dtype, pl.Duration):
        return column.dt.total_microseconds() / 1e6
    if isinstance(column.dtype, pl.Datetime) and column.dtype.time_zone:
        return column.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    if isinstance(column.dtype, pl.Categorical | pl.Enum | pl.Null):
        return column.cast(pl.String)
    return column


def with_native_code(table: pl.DataFrame) -> pl.DataFrame:
    """For outputs without the `tags` column. A tag whose code the file did not hold stays `{1}`."""
    pairs = [(name, "tags") for name in TEXTS]
    if set(REVIEWED) <= set(table.columns):
        pairs.append(REVIEWED)
    for name, tags in pairs:
        tagged = table[tags].is_not_null() & table[name].is_not_null()
        if tagged.any():
            texts = [_spell(*row) for row in table.select(name, tags).filter(tagged).iter_rows()]
            table = table.with_columns(table[name].clone().scatter(tagged.arg_true(), texts))
    return table


def _spell(text: str, tags: str) -> str:
    def code(tag: Tag) -> str:
        return tag.code or next(f"{{{n}}}" for n, known in load_tags(tags).items() if known == tag)

    return "".join(run if isinstance(run, str) else code(run) for run in decode(text, tags))
