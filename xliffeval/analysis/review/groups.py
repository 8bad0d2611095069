"""The columns that judgements are broken down by, and listed with."""

from collections.abc import Sequence

import polars as pl

from xliffeval.errors import UsageError
from xliffeval.formats.tables.headers import key
from xliffeval.intake.review.judgements import NAMES

_TABLES = {"domain": "domains", "language_pair": "language_pairs"}
_ALWAYS = ("engine", "criterion", "category", "severity")


def breakdown_keys(table: pl.DataFrame, by: Sequence[str]) -> list[tuple[str, str]]:
    """Each breakdown's table name and column: those asked for, and any that the data varies in."""
    known = {key(name): name for name in table.columns if name[:1] != "_" and table[name].count()}
    keys = [name for name in _TABLES if table[name].n_unique() > 1]
    for name in by:
        if key(name) not in known:
            raise UsageError(
                f"There is no column {name!r}. There are: {', '.join(known.values())}."
            )
        keys.append(known[key(name)])
    return [
        (_TABLES.get(name, f"by_{name}"), name)
        for name in dict.fromkeys(keys)
        if name not in _ALWAYS
    ]


def listed_rows(table: pl.DataFrame, figures: Sequence[str]) -> pl.DataFrame:
    """What `-o rows.csv` gets: one judgement a row, unblinded, and fit to be read again."""
    first = [*NAMES, *figures]
    names = [*first, *(name for name in table.columns if name not in (*first, "item", "file"))]
    return table.select(
        name for name in names if name in figures or (name[:1] != "_" and table[name].count())
    )
