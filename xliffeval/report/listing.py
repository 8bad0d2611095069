"""A result's segment rows as a report lists them."""

from dataclasses import replace

import polars as pl

from xliffeval.columns import COLUMNS, Column, columns_for
from xliffeval.formats.tables.cells import flat
from xliffeval.report.cells import is_numeric
from xliffeval.result import Result
from xliffeval.segment import TEXTS

_FIRST = (
    *("file", "id", *TEXTS, "translator", "vendor", "engine", "band", "match", "qe"),
    *("words", "seconds", "fms", "ter", "bleu", "chrf"),
)


def listing(result: Result) -> tuple[pl.DataFrame, list[Column]]:
    """The columns that hold anything, those that people look for first, and what each is."""
    table = pl.DataFrame() if result.segments is None else result.segments
    names = [name for name in dict.fromkeys([*_FIRST, *table.columns]) if name in table]
    table = pl.DataFrame([_plain(table[name]) for name in names if table[name].count()])
    declared = {column.key: column for each in result.tables for column in each.columns}
    # A table's figure may be a mean, so its title is not a row's. Its texts are the same ones.
    known = {
        key: replace(column, title=columns_for(key)[0].title) for key, column in declared.items()
    }
    known |= COLUMNS
    known |= {key: column for key, column in declared.items() if key in TEXTS}
    return table, [_described(column, known.get(column.name)) for column in table]


def _plain(column: pl.Series) -> pl.Series:
    column = flat(column)
    if column.dtype.is_float():
        return column.set(~column.is_finite().fill_null(True), None)
    # Spreadsheets and browsers would round the long ids that some tables carry.
    if column.dtype.is_integer() and (column.cast(pl.Float64).abs() >= 1e15).any():
        return column.cast(pl.String)
    return column


def _described(values: pl.Series, known: Column | None) -> Column:
    column = known or columns_for(values.name)[0]
    if not values.dtype.is_numeric():
        return replace(column, kind="label") if is_numeric(column) else column
    if isinstance(values.dtype, pl.Decimal):
        return replace(column, kind="money", digits=min(values.dtype.scale, 4))
    if is_numeric(column):
        return column
    return replace(column, kind="number", digits=2 if values.dtype.is_float() else 0)
