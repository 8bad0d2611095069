"""How much editing MT can need and still be faster than translating from scratch."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xliffeval.result import Row
from xliffeval.stats.gains import Gain
from xliffeval.stats.paces import IS_MT_OR_SCRATCH, timed, words_per_hour

METRICS = ("fms", "ter", "bleu")
STEP = 5
RESAMPLES = 2000
_STEPS = 100 // STEP + 1
_BLOCKS = 100


class Curve(NamedTuple):
    metric: str
    threshold: int | None
    """None if MT paid at no score."""
    low: int | None
    high: int | None
    steps: list[Row]
    everywhere: bool
    """MT paid even at the worst scores in the data."""


def curves(table: pl.DataFrame, mt: Gain) -> Iterator[Curve]:
    """For each metric, over the MT rows of the translators who have a scratch pace."""
    needed = ("band", "translator", "words", "_seconds", "_estimated", *METRICS)
    rows = timed(table).filter(IS_MT_OR_SCRATCH).select(needed).collect(engine="in-memory")
    paces = pl.DataFrame(mt.speeds, orient="row", schema_overrides={"translator": pl.String})
    rows = rows.join(
        paces.with_row_index("unit"), on="translator", nulls_equal=True, maintain_order="left"
    )
    rows = rows.with_columns(expected=pl.col("words") / pl.col("wph_scratch") * 3600)
    alone = paces.height == 1
    if alone:
        # One translator cannot be resampled, so their segments are, in blocks.
        rows = rows.with_columns(unit=pl.int_range(pl.len()) % _BLOCKS)
    units = rows["unit"].n_unique()
    draws = np.random.default_rng(0).multinomial(units, np.full(units, 1 / units), RESAMPLES)
    slowness = np.ones((RESAMPLES, 1))
    scratch = rows.filter(band="scratch")
    if alone and mt.scratch_segments:
        seconds, expected = (
            draws @ np.bincount(scratch["unit"], scratch[name], units)
            for name in ("_seconds", "expected")
        )
        slowness[:, 0] = np.divide(seconds, expected, out=np.ones(RESAMPLES), where=expected > 0)
    for metric in METRICS:
        scored = rows.filter(pl.col("band") == "mt", pl.col(metric).is_not_null())
        if scored.height:
            yield _curve(scored, metric, draws, slowness)


def _curve(
    rows: pl.DataFrame, metric: str, draws: NDArray[np.int64], slowness: NDArray[np.float64]
) -> Curve:
    # BLEU of an unedited segment can come out a hair off 100.
    rows = rows.with_columns(step=(pl.col(metric).round(9).clip(0, 100) // STEP).cast(pl.Int64))
    units = draws.shape[1]
    cell = (rows["unit"] * _STEPS + rows["step"]).to_numpy()
    seconds, expected = (
        np.bincount(cell, rows[name], units * _STEPS).reshape(units, _STEPS)
        for name in ("_seconds", "expected")
    )
    if metric == "ter":
        seconds, expected = seconds[:, ::-1], expected[:, ::-1]
    found = first_paying(seconds.sum(0, keepdims=True), expected.sum(0, keepdims=True))[0]
    resampled = first_paying(draws @ seconds, draws @ expected * slowness)
    ends = np.quantile(resampled, [0.025, 0.975], method="nearest")

    def score(step: int) -> int | None:
        if step == _STEPS:
            return None
        return int(100 + STEP - step * STEP if metric == "ter" else step * STEP)

    low, high = map(score, ends[::-1] if metric == "ter" else ends)
    if units < 2 or found == _STEPS:
        low = high = None
    steps = (
        rows.group_by("step")
        .agg(
            segments=pl.len(),
            words=pl.col("words").sum(),
            wph=words_per_hour(),
            estimated=pl.col("_estimated").any(),
            gain=(pl.col("expected").sum() / pl.col("_seconds").sum() - 1) * 100,
        )
        .sort("step")
        .with_columns(pl.col("step") * STEP, metric=pl.lit(metric))
    )
    everywhere = bool(found == np.flatnonzero(expected.sum(0))[0])
    return Curve(metric, score(found), low, high, steps.to_dicts(), everywhere)


def first_paying(seconds: NDArray[Any], expected: NDArray[Any]) -> NDArray[np.intp]:
    """In each row of steps, worst first: where a falling isotonic fit of the ratio drops below 1.

    With `expected` as weights, the steps fitted below 1 are the tail that saves most time in all,
    so no fit need be made. Gives the number of steps where no tail saves any.
    """
    saved = np.cumsum((expected - seconds)[:, ::-1], axis=1)
    tail = np.argmax(np.pad(saved, ((0, 0), (1, 0))).round(6), axis=1)
    return np.asarray(seconds.shape[1] - tail)
