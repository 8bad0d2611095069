"""Each translator's speed in a band, beside their own from scratch."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

MIN_SEGMENTS = 30
MIN_WORDS = 400

DOCUMENT = pl.coalesce("document", "file").alias("_in")
"""A file with no `document` column is one document."""
IS_SCRATCH = pl.col("band") == "scratch"
IS_MT_OR_SCRATCH = pl.col("band").is_in(["mt", "scratch"])


class Paces(NamedTuple):
    pairs: pl.DataFrame
    """For each group, band and translator: `wph`, `rows`, `words` and `variance`, and the same with
    `_scratch`, which has no rows where the speed was given."""
    documents: pl.DataFrame
    """For each of those and each document on either side: `is_scratch`, `words`, and the `shift`
    in the logarithm of the speed ratio without it, whose squares sum to a jackknife variance."""


def timed(table: pl.DataFrame | pl.LazyFrame) -> pl.LazyFrame:
    """The rows whose time counts."""
    return table.lazy().filter(pl.col("_seconds").is_not_null())


def words_per_hour() -> pl.Expr:
    """Of a group of rows, timed or not."""
    words = pl.col("words").filter(pl.col("_seconds").is_not_null()).sum()
    return (words / pl.col("_seconds").sum() * 3600).fill_nan(None)


def is_estimated(table: pl.DataFrame | pl.LazyFrame) -> pl.Expr:
    """The row's time is an estimate. Only `with_times` lets estimates count."""
    known = "_estimated" in table.collect_schema()
    return (pl.col("_estimated") if known else pl.lit(False)) & pl.col("_seconds").is_not_null()


def has_estimates(table: pl.DataFrame) -> bool:
    return bool(table.select(is_estimated(table).any()).item())


def is_little() -> pl.Expr:
    """Of a group of timed rows."""
    return (pl.len() < MIN_SEGMENTS) | (pl.col("words").sum() < MIN_WORDS)


def of_one_kind(table: pl.DataFrame, keys: Sequence[str] = ()) -> pl.DataFrame:
    """Keeps recorded or estimated times in each group, never both.

    Recorded times win, unless only the estimates can set MT against work from scratch.
    """
    is_timed = pl.col("_seconds").is_not_null()
    if table.select(is_estimated(table).filter(is_timed).n_unique()).item() < 2:
        return table
    person = list(dict.fromkeys([*keys, "translator"]))
    has_both = pl.all_horizontal(
        (is_timed & (pl.col("band") == band)).any().over(person) for band in ("mt", "scratch")
    )
    worth = pl.when(is_timed).then(2 * pl.col("_both") + ~pl.col("_estimated"))
    best = worth.max().over(keys) if keys else worth.max()
    is_kept = pl.col("_estimated") == (best % 2 == 0)
    kept = table.with_columns(_both=has_both).select(is_kept).to_series()
    return table.with_columns(pl.when(kept).then("_seconds"))


def against_scratch(table: pl.DataFrame, keys: Sequence[str], baseline_wph: float | None) -> Paces:
    """The scratch pace is the translator's own within the group, or else their overall one.

    Keys that no scratch row has, such as `engine`, do not divide it. `baseline_wph` stands for the
    pace of those who have little or no timed work from scratch.
    """
    groups = list(dict.fromkeys([*keys, "band"]))
    cell = list(dict.fromkeys([*groups, "translator"]))
    rows = timed(table).select(*cell, "words", "_seconds", DOCUMENT, _estimated=is_estimated(table))
    scratch, others = (
        side.collect(engine="in-memory")
        for side in (rows.filter(IS_SCRATCH), rows.filter(~IS_SCRATCH))
    )
    if baseline_wph:
        scratch = scratch.filter(~is_little().over("translator"))
    dividing = [key for key in keys if key not in ("band", "translator") and scratch[key].count()]
    own, found, shifts = _paces(others, cell), [], []
    for on in dict.fromkeys([(*dividing, "translator"), ("translator",)]):
        baselines = _paces(scratch, on).drop("estimated")
        found.append(own.join(baselines, on=on, suffix="_scratch", nulls_equal=True))
        shifts.append(found[-1].select(cell).join(_shifts(scratch, on), on=on, nulls_equal=True))
        own = own.join(baselines, on=on, how="anti", nulls_equal=True)
    if baseline_wph:
        found.append(own.with_columns(wph_scratch=float(baseline_wph), variance_scratch=0.0))
    pairs = pl.concat(found, how="diagonal").sort(cell)
    sides = [
        pl.concat(shifts).with_columns(-pl.col("shift"), is_scratch=True),
        _shifts(others, cell)
        .join(pairs, on=cell, how="semi", nulls_equal=True)
        .with_columns(is_scratch=False),
    ]
    return Paces(pairs, pl.concat(sides))


def _paces(rows: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """Each group's speed, and the leave-one-segment-out jackknife variance of its logarithm."""
    return rows.group_by(keys).agg(
        wph=words_per_hour(),
        rows=pl.len().cast(pl.Int64),
        words=pl.col("words").sum(),
        variance=(_without_one().var(ddof=0) * (pl.len() - 1)).fill_nan(None),
        estimated=pl.col("_estimated").any(),
    )


def _shifts(rows: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """Null for a group's only document."""
    documents = rows.group_by(*keys, "_in").agg(pl.col("words", "_seconds").sum())
    shift = (_without_one() - _without_one().mean()) * (1 - 1 / pl.len()).sqrt()
    return documents.select(*keys, "_in", "words", shift=shift.over(keys).fill_nan(None))


def _without_one() -> pl.Expr:
    """The logarithm of a group's speed without each of its rows."""
    words, seconds = (pl.col(name).sum() - pl.col(name) for name in ("words", "_seconds"))
    return (words / seconds).log()
