"""Cost, time and quality at each threshold, and the cheapest threshold that keeps a target."""

import math

import polars as pl

from xliffeval.result import Row
from xliffeval.workflows.qe.rows import folds

THRESHOLDS = [step / 20 for step in range(21)]
ALLOWED_LOSS = 2
"""Points of quality below post-editing everything, unless the user sets a target."""
MIN_JUDGED = 30
"""Rows with a known quality, in each half."""
_Z_95, _Z_ONE_SIDED = 1.96, 1.645


def is_below(score: str, threshold: float) -> pl.Expr:
    """A segment without a score goes to the post-editor."""
    return (pl.col(score).round(9) < threshold).fill_null(True)


def workflow(rows: pl.DataFrame, edited: pl.Expr) -> Row:
    """The figures when just these rows are post-edited."""

    def share(name: str) -> pl.Expr:
        return (100 * pl.col(name).filter("_edited").sum() / pl.col(name).sum()).fill_nan(None)

    outcome = pl.when("_edited").then("_pe_ok").otherwise("_mt_ok")
    figures = rows.with_columns(_edited=edited).select(
        cost=100 * pl.col("_edited").mean(),
        words=share("words"),
        edits=share("_ter_edits"),
        time=share("_time"),
        quality=100 * outcome.mean(),
        segments=pl.len(),
        rated=outcome.count(),
        spread=100 * outcome.std(ddof=0),
        loss=100 * (pl.col("_pe_ok") - outcome).mean(),
        loss_spread=100 * (pl.col("_pe_ok") - outcome).std(ddof=0),
    )
    return figures.row(0, named=True)


def curve(rows: pl.DataFrame, score: str) -> list[Row]:
    """The paper's gate, which goes by the score alone."""
    return [{"threshold": at, **workflow(rows, is_below(score, at))} for at in THRESHOLDS]


def recommend(rows: pl.DataFrame, target: float | None) -> Row:
    """Chooses on one half of the rows, and gives the other half's figures.

    This is the gate as it is applied, in which a fault sends a segment to the post-editor too.
    """
    half, _ = folds(rows, 2)
    choosing, judging = rows.filter(half == 0), rows.filter(half == 1)
    if min(choosing["_mt_ok"].count(), judging["_mt_ok"].count()) < MIN_JUDGED:
        return {"verdict": "too few rows"}

    def applied(part: pl.DataFrame, threshold: float) -> Row:
        return workflow(part, is_below("qe", threshold) | pl.col("_fault").is_not_null())

    tried = {at: applied(choosing, at) for at in THRESHOLDS}
    safe = [at for at, row in tried.items() if row["cost"] < 100 and _keeps(row, target, True)]
    safe.sort(key=lambda at: (tried[at]["cost"], -at))
    for place, threshold in enumerate(safe):
        row = applied(judging, threshold)
        if row["cost"] < 100 and _keeps(row, target, False):
            verdict = "raised" if place else "confirmed"
            return row | _bounds(row, target) | {"threshold": threshold, "verdict": verdict}
    row = workflow(judging, pl.lit(True))
    return row | _bounds(row, target) | {"verdict": "post-edit everything"}


def _keeps(row: Row, target: float | None, surely: bool) -> bool:
    """The threshold that only just passes on some rows fails on half of all others."""
    if target is not None:
        shortfall, spread, allowed = 100 - row["quality"], row["spread"], 100 - target
    else:
        shortfall, spread, allowed = row["loss"], row["loss_spread"], ALLOWED_LOSS
    if surely:
        shortfall = _wilson(shortfall, spread, row["rated"], _Z_ONE_SIDED)[1]
    return bool(round(allowed - shortfall, 9) >= 0)


def _bounds(row: Row, target: float | None) -> Row:
    low, high = _wilson(row["quality"], row["spread"], row["rated"], _Z_95)
    if target is None:
        target = row["quality"] + row["loss"] - ALLOWED_LOSS
    return {"target": target, "quality_low": low, "quality_high": high}


def _wilson(percent: float, spread: float, count: int, z: float) -> tuple[float, float]:
    """Unlike the plain interval, it does not take a few rows without a failure for certainty."""
    weight = z**2 / count
    centre = percent + 50 * weight
    margin = math.sqrt(weight * spread**2 + (50 * weight) ** 2)
    return (centre - margin) / (1 + weight), (centre + margin) / (1 + weight)
