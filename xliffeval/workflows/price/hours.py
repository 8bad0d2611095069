"""The time that an hourly bill pays for."""

import polars as pl

from xliffeval.errors import InputError
from xliffeval.notices import File, Notice
from xliffeval.settings import PAPER_OUTLIERS, outlier_limits

CAPPED, ESTIMATED = "breaks cut", "untimed, estimated"
ALWAYS_PAID_SECONDS = 300
"""Looking up one term can take minutes, however short the segment."""


def longest_pace(outliers: str) -> float | None:
    """The seconds per word past which time is taken for a break."""
    if outliers == "none":
        return None
    return outlier_limits(outliers if ":" in outliers else PAPER_OUTLIERS)[1]


def with_hours(rows: pl.DataFrame, outliers: str) -> pl.DataFrame:
    """Sets `_quantity` and `step` in one vendor's rows. `_percent` comes in as the band's."""
    recorded = pl.when("_paid").then("seconds")
    if not rows.select(recorded.count()).item() and rows["_paid"].any():
        said = (
            "{file}: the rate is per hour, but this work has no recorded time. Give the times with "
            "--labels, or set per_word for it."
        )
        raise InputError(Notice("no times", said, file=File(rows["file"][0])))
    seconds: pl.Expr = recorded
    if pace := longest_pace(outliers):
        limit = (pl.col("words") * pace).clip(lower_bound=ALWAYS_PAID_SECONDS)
        seconds = recorded.clip(upper_bound=limit)
    # A break says nothing of the pace, unless there is nothing else to go by.
    unbroken = seconds == recorded
    sound = unbroken | (recorded.is_not_null() & ~unbroken.any())
    usual = seconds.filter(sound).sum() / pl.col("words").filter(sound).sum()
    usual = pl.when(usual.is_finite()).then(usual)
    share = pl.col("_percent").cast(pl.Float64) / 100
    estimate = pl.col("words") * pl.coalesce(usual.over("band"), usual * share)
    return rows.with_columns(
        _quantity=pl.coalesce(seconds, estimate) / 3600,
        _cut=(recorded - seconds) / 3600,
        _percent=pl.lit("100"),
        step=pl.when(recorded.is_null())
        .then(pl.lit(ESTIMATED))
        .when(~unbroken)
        .then(pl.lit(CAPPED)),
    )
