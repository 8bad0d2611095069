"""Chooses between recorded and estimated times, for the commands that give speeds."""

import polars as pl

from xliffeval.intake.classify import timing
from xliffeval.intake.stamps import with_estimates
from xliffeval.settings import Settings


def with_times(table: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Adds `_estimated`, which is the same in all of a person's rows, and sets their `_seconds`."""
    table = with_estimates(table)
    if settings.times == "stamps":
        estimated = pl.lit(True)
    elif settings.times == "auto" and (
        table["estimated_seconds"].count() or table["_unfit"].count()
    ):
        recorded = pl.col("_delivered") & pl.col("seconds").is_not_null()
        estimated = ~recorded.any().over("translator")
    else:
        return table.with_columns(_estimated=False)
    return retimed(table.with_columns(_estimated=estimated), settings.outliers)


def chosen_seconds() -> pl.Expr:
    return pl.when("_estimated").then("estimated_seconds").otherwise("seconds")


def retimed(table: pl.DataFrame, rule: str) -> pl.DataFrame:
    """With each person's kind of time under this outlier rule."""
    seconds, reason = timing(rule)
    found = table.with_columns(seconds=chosen_seconds()).select(
        _seconds=seconds, excluded=pl.when("_delivered").then(reason).otherwise("excluded")
    )
    return table.with_columns(found)
