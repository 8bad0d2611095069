"""The columns that judgements are broken down by, and listed with."""

from collections.abc import Sequence

import polars as pl

from xliffeval.columns import find_columns, refuse_figures
from xliffeval.errors import InputError
from xliffeval.workflows.review.judgements import NAMES

MAX_PAIRS = 50_000_000

_TABLES = {"domain": "domains", "language_pair": "language_pairs"}
_FIGURES = (
    *("segments", "words", "ratings", "score", "mean", "low", "high", "z", "z_low", "z_high"),
    *("errors", "count", "penalty", "penalty_per_segment", "calibrated", "passed"),
)
_ALWAYS = ("engine", "criterion", "category", "severity")


def breakdown_keys(table: pl.DataFrame, by: Sequence[str]) -> list[tuple[str, str]]:
    """Each breakdown's table name and column: those asked for, and any that the data varies in."""
    asked = find_columns(by, (column.name for column in table if column.count()), "--by")
    refuse_figures(asked, _FIGURES)
    keys = [*(name for name in _TABLES if table[name].n_unique() > 1), *asked]
    return [
        (_TABLES.get(name, f"by_{name}"), name)
        for name in dict.fromkeys(keys)
        if name not in _ALWAYS
    ]


def refuse_too_many_pairs(table: pl.DataFrame, keys: Sequence[str], paired: str) -> None:
    """Comparing everyone with everyone takes memory by the square of their number."""
    sizes = table.group_by(keys).len()["len"].cast(pl.Float64)
    if (sizes * (sizes - 1) / 2).sum() > MAX_PAIRS:
        raise InputError(
            f"Comparing the {table[paired].n_unique():,} {paired}s takes over {MAX_PAIRS:,} pairs "
            f"of judgements. Check the {paired} column, or review fewer at a time."
        )


def listed_rows(table: pl.DataFrame, figures: Sequence[str]) -> pl.DataFrame:
    """What `-o rows.csv` gets: one judgement a row, unblinded, and fit to be read again."""
    first = [*NAMES, *figures]
    names = [*first, *(name for name in table.columns if name not in (*first, "item", "file"))]
    return table.select(
        name for name in names if name in figures or (name[:1] != "_" and table[name].count())
    )
