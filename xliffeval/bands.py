"""The match bands, and the reasons why a row or its time does not count."""

from collections.abc import Sequence
from itertools import pairwise

import polars as pl

LOCKED, UNTRANSLATED, UNTOUCHED = "locked", "untranslated", "untouched draft"
LABELLED = "labelled"
DONE_BEFORE = "finished before it was sent out"
PROBABLE, CONTESTED = "probable second version", "fits two vendors"
MAYBE_DONE = "perhaps finished before it was sent out"
DOUBTS = (PROBABLE, CONTESTED, MAYBE_DONE)
"""What the files cannot settle. A bill holds it until a label does."""
UNTIMED, NO_WORDS, TOO_FAST, TOO_SLOW = (
    "untimed",
    "no words",
    "outlier: too fast",
    "outlier: too slow",
)
TIME_ONLY = (UNTIMED, NO_WORDS, TOO_FAST, TOO_SLOW)
"""The reasons that leave a row out of speeds alone. It is still work."""
OTHER_BANDS = ("repetition", "mt", "scratch", "unknown", "non-translatable", "revision")


def is_untouched() -> pl.Expr:
    """A draft that is still its suggestion."""
    return (pl.col("status") == "draft") & (pl.col("suggestion") == pl.col("target"))


def unfinished() -> pl.Expr:
    """Why a row is no finished translation, or null. It needs only what a reader gave."""
    return (
        pl.when(pl.col("status") == "untranslated")
        .then(pl.lit(UNTRANSLATED))
        .when(is_untouched())
        .then(pl.lit(UNTOUCHED))
    )


def is_exact_match() -> pl.Expr:
    is_exact = (pl.col("origin") == "tm") & (pl.col("match") >= 100)
    return (is_exact | (pl.col("origin") == "non-translatable")).fill_null(False)


def tm_bands(edges: Sequence[int]) -> dict[str, int]:
    """Each TM band's name and lowest match rate, best first."""
    names = {
        f"{low}-{high - 1}" if high - low > 1 else str(low): low
        for low, high in pairwise([0, *edges])
    }
    top = edges[-1]
    return dict(reversed({**names, (str(top) if top >= 100 else f"{top}-100"): top}.items()))


def band_order(edges: Sequence[int]) -> list[str]:
    return [*tm_bands(edges), *OTHER_BANDS]


def step(value: pl.Expr, edges: Sequence[int]) -> pl.Expr:
    """The name of the band that a match rate or score falls in."""
    bands = tm_bands(edges).items()
    return pl.coalesce(pl.when(value >= low).then(pl.lit(name)) for name, low in bands)


def band(origin: pl.Expr, match: pl.Expr, edges: Sequence[int]) -> pl.Expr:
    """`origin` may be the stage `revision`. Needs the `_repeated` column that `classify` adds."""
    return (
        pl.when(origin.is_in(["non-translatable", "revision"]))
        .then(origin)
        .when(pl.col("_repeated") & ~((origin == "tm") & (match >= 100)).fill_null(False))
        .then(pl.lit("repetition"))
        .when(origin == "tm")
        .then(step(match, edges).fill_null("unknown"))
        .otherwise(origin)
    )
