"""Speed against translating from scratch: gains, break-even discounts and their intervals."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import polars as pl

MIN_SEGMENTS = 30
MIN_WORDS = 400

DOCUMENT = pl.coalesce("document", "file").alias("_in")
"""A file with no `document` column is one document."""


class Estimate(NamedTuple):
    """A percentage, and its 95% interval where the data gives one."""

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Gain:
    """One group's work in one band, against the same people's work from scratch."""

    band: str
    group: tuple[Any, ...]
    """The values of the keys that the rows were grouped by."""
    ratios: list[float]
    """Each translator's speed over their own from scratch."""
    variance: float | None
    """Of the logarithm of a lone translator's ratio."""
    segments: int
    scratch_segments: int
    named: bool
    """Every row has a translator."""
    measured: bool
    """No scratch speed was merely given."""
    same_documents: bool
    thin: bool
    """A side has under MIN_SEGMENTS or MIN_WORDS."""

    @property
    def comparable(self) -> bool:
        """If not, the design of the data establishes nothing, whatever the interval says."""
        return self.named and self.measured and self.same_documents

    @property
    def established(self) -> bool:
        return self.comparable and (self.estimate(faster).low or 0) > 0

    def estimate(self, measure: Callable[[float], float]) -> Estimate:
        """The mean over translators of a measure of their ratios, such as `faster`."""
        own = [measure(ratio) for ratio in self.ratios]
        mean = fmean(own)
        if len(own) > 1:
            margin = t_value(len(own) - 1) * float(np.std(own, ddof=1)) / math.sqrt(len(own))
            return Estimate(mean, mean - margin, mean + margin)
        degrees = min(self.segments, self.scratch_segments or self.segments) - 1
        if self.variance is None or degrees < 1:
            return Estimate(mean, None, None)
        factor = math.exp(t_value(degrees) * math.sqrt(self.variance))
        return Estimate(mean, measure(self.ratios[0] / factor), measure(self.ratios[0] * factor))


def faster(ratio: float) -> float:
    """The gain: percent more words an hour."""
    return (ratio - 1) * 100


def break_even(ratio: float, share: float = 1) -> float:
    """The discount that keeps hourly pay, where this `share` of the rate pays for editing."""
    return (1 - 1 / ratio) * 100 * share


def timed(table: pl.DataFrame | pl.LazyFrame) -> pl.LazyFrame:
    """The rows whose time counts."""
    return table.lazy().filter(pl.col("_seconds").is_not_null())


def words_per_hour() -> pl.Expr:
    """Of a group of rows, timed or not."""
    words = pl.col("words").filter(pl.col("_seconds").is_not_null()).sum()
    return (words / pl.col("_seconds").sum() * 3600).fill_nan(None)


def t_value(degrees: int) -> float:
    """Student's t for a two-sided 95% interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.975))


def t_quantile(degrees: pl.Series) -> pl.Series:
    return pl.Series([t_value(n) if n > 0 else None for n in degrees], dtype=pl.Float64)


def _paces(rows: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """Each group's speed, and the leave-one-segment-out jackknife variance of its logarithm."""
    words, seconds = pl.col("words"), pl.col("_seconds")
    without_one = ((words.sum().over(keys) - words) / (seconds.sum().over(keys) - seconds)).log()
    return (
        rows.with_columns(without_one=without_one)
        .group_by(keys)
        .agg(
            wph=words_per_hour(),
            rows=pl.len().cast(pl.Int64),
            words=words.sum(),
            variance=(pl.col("without_one").var(ddof=0) * (pl.len() - 1)).fill_nan(None),
        )
    )


def against_scratch(
    table: pl.DataFrame, keys: Sequence[str] = (), baseline_wph: float | None = None
) -> pl.DataFrame:
    """Each translator's pace in each group and band, beside their own from scratch (`*_scratch`).

    The scratch pace is the one within the group where the translator has one, else their overall
    one, else `baseline_wph`. Keys that no scratch row has, such as `engine`, do not divide it.
    """
    needed = dict.fromkeys([*keys, "band", "translator", "words", "_seconds"])
    rows = timed(table).select(*needed, DOCUMENT).collect(engine="in-memory")
    is_scratch = pl.col("band") == "scratch"
    scratch, rows = rows.filter(is_scratch), rows.filter(~is_scratch)
    dividing = [key for key in keys if key not in ("band", "translator") and scratch[key].count()]
    groups = list(dict.fromkeys([*keys, "band"]))
    cell = list(dict.fromkeys([*groups, "translator"]))
    own = _paces(rows, cell)
    found = []
    for on in dict.fromkeys([(*dividing, "translator"), ("translator",)]):
        baselines = _paces(scratch, on)
        found.append(own.join(baselines, on=on, suffix="_scratch", nulls_equal=True))
        own = own.join(baselines, on=on, how="anti", nulls_equal=True)
    if baseline_wph:
        found.append(own.with_columns(wph_scratch=float(baseline_wph), variance_scratch=0.0))
    pairs = pl.concat(found, how="diagonal")
    # The documents that were also done from scratch, by people who are compared.
    compared = pairs.select(cell)
    worked_on = rows.join(compared, on=cell, nulls_equal=True).select(*groups, "_in").unique()
    on = ("_in", "translator") if "translator" in groups else ("_in",)
    in_both = worked_on.join(scratch.select("_in", "translator").unique(), on=on, nulls_equal=True)
    flags = in_both.select(cell).unique().with_columns(same_documents=True)
    return pairs.join(flags, on=cell, how="left", nulls_equal=True).sort(cell)


def gains(
    table: pl.DataFrame, keys: Sequence[str] = (), baseline_wph: float | None = None
) -> list[Gain]:
    """One for each group and band that somebody did beside scratch work."""
    groups = (
        against_scratch(table, keys, baseline_wph)
        .group_by(list(dict.fromkeys([*keys, "band"])), maintain_order=True)
        .agg(
            ratios=pl.col("wph") / pl.col("wph_scratch"),
            variance=(pl.col("variance") + pl.col("variance_scratch")).first(),
            segments=pl.col("rows").sum(),
            scratch_segments=pl.col("rows_scratch").sum(),
            named=pl.col("translator").is_not_null().all(),
            measured=pl.col("rows_scratch").is_not_null().all(),
            same_documents=pl.col("same_documents").any(),
            thin=pl.any_horizontal(
                (pl.col(f"{name}{side}").sum() < least) & (pl.col(f"{name}{side}").count() > 0)
                for name, least in (("rows", MIN_SEGMENTS), ("words", MIN_WORDS))
                for side in ("", "_scratch")
            ),
        )
    )
    rows = groups.drop(set(keys) - {"band"}).to_dicts()
    values = groups.select(keys).rows() if keys else [()] * len(rows)
    return [Gain(group=group, **row) for group, row in zip(values, rows, strict=True)]
