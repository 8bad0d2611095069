"""What the steps of reading a table share: row numbers, blank cells and refusing a value."""

import json

import polars as pl

from xliffeval.errors import InputError

ROW = "\0row"
"""The column of row numbers as the user sees them. No header can have this name."""

_MISSING = ["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—"]


def trimmed(cells: pl.Series) -> pl.Series:
    """Cells that hold a value, not prose: in lower case, and null where marked as missing."""
    text = cells.cast(pl.String).str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    return text.set(text.is_in(_MISSING).fill_null(False), None)


def refuse(wrong: pl.Series, cells: pl.Series, rows: pl.Series, problem: str) -> None:
    """Stop at the first wrong cell, if there is one."""
    if wrong.any():
        at = wrong.arg_true()[0]
        value = str(cells[at]).strip()
        shown = value if len(value) <= 40 else value[:40] + "…"
        raise InputError(f"row {rows[at]}, column {cells.name}: “{shown}” {problem}")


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
