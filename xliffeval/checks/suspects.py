"""Looks closely at the few rows that a quick test could not clear."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeAlias

import polars as pl

Check: TypeAlias = Callable[[pl.DataFrame], pl.DataFrame]
FAULTS = pl.Schema({"row": pl.UInt32, "detail": pl.String})


def examine(suspects: pl.DataFrame, details: Callable[..., Iterable[str]]) -> pl.DataFrame:
    """`details` gets each row's cells but `row`, and names its faults."""
    once = cache(lambda *cells: list(details(*cells)))
    rows = zip(suspects["row"], suspects.drop("row").iter_rows(), strict=True)
    faults = [(row, detail) for row, cells in rows for detail in once(*cells)]
    return pl.DataFrame(faults, FAULTS, orient="row")
