"""A result's segment rows as a report lists them."""

from dataclasses import replace

import polars as pl

from xliffeval.columns import COLUMNS, Column, columns_for, public
from xliffeval.formats.revisions import REVIEWED
from xliffeval.formats.tables.cells import flat
from xliffeval.report.cells import is_numeric
from xliffeval.result import Result
from xliffeval.segment import DONE, TEXTS

SIDE_BY_SIDE = (*TEXTS, REVIEWED[0])
CHARGE = ("line", "quantity", "unit", "rate", "percent", "amount", "currency", "rounding")
_FIRST = (
    *("file", "id", *SIDE_BY_SIDE, "translator", "vendor", "engine", "band", "excluded", *CHARGE),
    *("match", "qe", "words", "seconds", "estimated_seconds", "fms", "ter", "bleu", "chrf"),
)


def listing(result: Result) -> tuple[pl.DataFrame, list[Column]]:
    """The columns that hold anything, those that people look for first, and what each is."""
    table = pl.DataFrame() if result.working is None else public(_with_deletions(result.working))
    in_tables = {column.key: column for each in result.tables for column in each.columns}
    # A table's figure may be a mean, so its title is not a row's. Its texts are the same ones.
    known = {key: replace(c, title=columns_for(key)[0].title) for key, c in in_tables.items()}
    known |= COLUMNS
    known |= {key: column for key, column in in_tables.items() if key in TEXTS}
    known |= {column.key: column for column in result.columns}
    linked = {key for each in result.tables for key in each.link}
    unwanted = {key for key, column in known.items() if column.internal} - linked
    names = [name for name in dict.fromkeys([*_FIRST, *table.columns]) if name in table]
    table = pl.DataFrame(
        [_plain(table[n]) for n in names if n not in unwanted and table[n].count()]
    )
    return table, [_described(column, known.get(column.name)) for column in table]


def _with_deletions(table: pl.DataFrame) -> pl.DataFrame:
    """A missing post-edit that was scored or confirmed is empty: its suggestion was deleted."""
    if not {"suggestion", "target"} <= set(table.columns):
        return table
    signs = {
        "fms": pl.col("fms").is_not_null(),
        "ter": pl.col("ter").is_not_null(),
        "status": pl.col("status").is_in(DONE),
        "_emptied": pl.col("_emptied"),
    }
    done = pl.any_horizontal(False, *(sign for name, sign in signs.items() if name in table))
    emptied = pl.when(done & pl.col("suggestion").is_not_null()).then(pl.lit(""))
    return table.with_columns(pl.coalesce("target", emptied))


def _plain(column: pl.Series) -> pl.Series:
    column = flat(column)
    if column.dtype.is_float():
        return column.set(~column.is_finite().fill_null(True), None)
    # Spreadsheets and browsers would round the long ids that some tables carry.
    if column.dtype.is_integer() and (column.cast(pl.Float64).abs() >= 1e15).any():
        return column.cast(pl.String)
    return column


def _described(values: pl.Series, known: Column | None) -> Column:
    column = known or Column(values.name, values.name, "own")
    if not values.dtype.is_numeric():
        return replace(column, kind="label") if is_numeric(column) else column
    if isinstance(values.dtype, pl.Decimal):
        return replace(column, kind="money", digits=min(values.dtype.scale, 4))
    if is_numeric(column):
        return column
    return replace(column, kind="number", digits=2 if values.dtype.is_float() else 0)
