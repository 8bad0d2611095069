"""Puts each row in its match band, and says why a row or its time does not count."""

import polars as pl

from xliffeval.bands import (
    LABELLED,
    LOCKED,
    NO_WORDS,
    TOO_FAST,
    TOO_SLOW,
    UNTIMED,
    UNTOUCHED,
    UNTRANSLATED,
    band,
)
from xliffeval.columns import SCORES
from xliffeval.intake.labels import is_excluded
from xliffeval.settings import PAPER_OUTLIERS, Settings, outlier_limits


def classify(table: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Adds `band` and `excluded`, and two working columns for the analyses.

    `_delivered` marks work that counts in edit rates, word counts and bills. `_seconds` is the time
    that counts in speeds.
    """
    labelled = is_excluded() if "exclude" in table else pl.lit(False)
    locked = pl.col("locked").fill_null(False)
    not_delivered = (
        pl.when(labelled)
        .then(pl.lit(LABELLED))
        .when(locked)
        .then(pl.lit(LOCKED))
        .when(pl.col("status") == "untranslated")
        .then(pl.lit(UNTRANSLATED))
        .when("_untouched")
        .then(pl.lit(UNTOUCHED))
    )
    table = table.with_columns(
        excluded=not_delivered,
        _delivered=not_delivered.is_null(),
        _repeated=_repeated(table, ~(labelled | locked), settings.repetitions),
    ).with_columns(
        *(pl.when(~pl.col("_untouched")).then(name) for name in SCORES if name in table),
        band=band(pl.col("origin"), pl.col("match"), settings.edges),
    )
    seconds, reason = timing(settings.outliers)
    return table.with_columns(_seconds=seconds, excluded=pl.coalesce("excluded", reason))


def _repeated(table: pl.DataFrame, payable: pl.Expr, scope: str) -> pl.Expr:
    if scope == "off" or table["_source"].count() == 0:
        return pl.lit(False)
    # A locked first occurrence is paid to nobody, so it makes no repetition of the next.
    source = pl.when(payable).then(pl.col("_source") ^ pl.col("target_lang").hash(1))
    repeated = ~(source ^ pl.col("file").hash(2) ^ pl.col("_job").hash(3)).is_first_distinct()
    if scope == "job":
        # Ten translators' versions of one document do not repeat each other.
        document = pl.coalesce("document", "file").hash()
        repeated |= document != document.first().over(source)
    return repeated & source.is_not_null() & ~pl.col("_given")


def timing(rule: str) -> tuple[pl.Expr, pl.Expr]:
    """Under an outlier rule: each delivered row's seconds that count, or else why not."""
    timed = pl.col("_delivered") & (pl.col("words") > 0)
    seconds: pl.Expr = pl.when(timed).then("seconds")
    pace = seconds / pl.col("words")
    low, high = pl.lit(0.0), pl.lit(float("inf"))
    if rule == "cap":
        longest = pl.col("words") * outlier_limits(PAPER_OUTLIERS)[1]
        seconds = seconds.clip(upper_bound=longest)
    elif rule == "iqr":
        first, third = (pace.quantile(q, "linear").over("band") for q in (0.25, 0.75))
        low, high = first - 1.5 * (third - first), third + 1.5 * (third - first)
    elif rule != "none":
        low, high = map(pl.lit, outlier_limits(rule))
    # Rounding keeps 0.6 s for 3 words from falling below a limit of 0.2.
    fast, slow = pace.round(9) < low.round(9), pace.round(9) > high.round(9)
    reason = (
        pl.when(pl.col("seconds").is_null())
        .then(pl.lit(UNTIMED))
        .when(~timed.fill_null(False))
        .then(pl.lit(NO_WORDS))
        .when(fast)
        .then(pl.lit(TOO_FAST))
        .when(slow)
        .then(pl.lit(TOO_SLOW))
    )
    return pl.when(~(fast | slow)).then(seconds), reason
