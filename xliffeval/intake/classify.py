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
    is_exact_match,
)
from xliffeval.columns import SCORES
from xliffeval.intake.labels import is_excluded
from xliffeval.settings import PAPER_OUTLIERS, Settings, outlier_limits


def classify(table: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Adds `band` and `excluded`, and two working columns for the analyses.

    `_delivered` marks the translations that count. `_seconds` is the time that counts in speeds.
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
        .otherwise("_withheld")
    )
    is_revision = pl.col("stage").eq_missing("revision")
    payable = ~(labelled | locked | is_revision)
    table = table.with_columns(
        excluded=not_delivered,
        _delivered=not_delivered.is_null() & ~is_revision,
        _repeated=_repeated(table, payable, settings.repetitions),
    ).with_columns(
        *(pl.when(~pl.col("_untouched")).then(name) for name in SCORES if name in table),
        band=band(
            pl.when(is_revision).then("stage").otherwise("origin"), pl.col("match"), settings.edges
        ),
    )
    seconds, reason = timing(settings.outliers)
    reason = pl.when(~is_revision).then(reason)
    return table.with_columns(_seconds=seconds, excluded=pl.coalesce("excluded", reason))


def _repeated(table: pl.DataFrame, payable: pl.Expr, scope: str) -> pl.Expr:
    """By the source, and by the CAT tool's own marks."""
    names = [name for name in ("_source", "_repeats") if table[name].count()]
    if scope == "off" or not names:
        return pl.lit(False)
    found = []
    for name in names:
        # A locked first occurrence is paid to nobody, so it makes no repetition of the next.
        key = pl.col(name).hash() ^ pl.col("target_lang").hash(1)
        key = pl.when(payable, pl.col(name).is_not_null()).then(key)
        repeated = ~_is_first(key ^ pl.col("_scope").hash(2), table["_place"])
        if scope == "job":
            repeated |= _is_in_another_document(table, key ^ pl.struct("job", "vendor").hash(3))
        found.append(repeated & key.is_not_null())
    return pl.any_horizontal(found) & ~pl.col("_given")


def _is_first(key: pl.Expr, places: pl.Series) -> pl.Expr:
    if places.is_sorted():
        return key.is_first_distinct()
    order = places.arg_sort()
    return key.gather(order).is_first_distinct().gather(order.arg_sort())


def _is_in_another_document(table: pl.DataFrame, key: pl.Expr) -> pl.Expr:
    """The best offer counts as the first, so that the order of the files changes no amount.

    A 100% match comes last: it may be the other document's own translation, from the TM.
    Ten translators' versions of one document are one `_family`, and do not repeat each other.
    """
    best = [~is_exact_match(), pl.col("match"), pl.col("origin") == "mt"]
    best += [pl.col("fms")] if "fms" in table else []
    first = pl.col("_family").sort_by(best, descending=True, nulls_last=True, maintain_order=True)
    return pl.col("_family") != first.first().over(key)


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
