"""Rates that allow for who worked on which document: a multiplicative Poisson fit."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xliffeval.stats.paces import DOCUMENT

_MAX_ROUNDS = 20_000
_MAX_CELL_ROUNDS = 10_000_000


def cells(rows: pl.LazyFrame, level: pl.Expr, amount: str, exposure: str) -> pl.DataFrame:
    """The sums that the fit needs, by level, translator and document."""
    return (
        rows.group_by(level.alias("level"), "translator", DOCUMENT)
        .agg(amount=pl.col(amount).cast(float).sum(), exposure=pl.col(exposure).cast(float).sum())
        .filter(pl.col("exposure") > 0)
        .sort("level", "translator", "_in")
        .collect(engine="in-memory")
    )


def adjusted_rates(sums: pl.DataFrame) -> dict[Any, float]:
    """Each level's rate, had it met all translators and documents in the data.

    The model is amount = exposure × translator × document × level. The result is empty where the
    data cannot tell the levels from the people or the documents.
    """
    levels = sums["level"].unique(maintain_order=True).to_list()
    if len(levels) < 2:
        return {}
    factors = [
        sums[name].rank("dense").fill_null(0).to_numpy().astype(np.intp)
        for name in ("translator", "_in")
    ]
    factors.append(sums["level"].rle_id().to_numpy().astype(np.intp))
    amount, exposure = sums["amount"].to_numpy(), sums["exposure"].to_numpy()
    # What the data does not determine keeps a trace of where the fit started.
    one, other = (
        _fit(amount, exposure, factors, start)
        for start in (np.ones(len(levels)), np.geomspace(1, 3, len(levels)))
    )
    if not np.allclose(one, other, rtol=1e-3, atol=0):
        return {}
    return dict(zip(levels, one.tolist(), strict=True))


def _fit(
    amount: NDArray[np.float64],
    exposure: NDArray[np.float64],
    factors: list[NDArray[np.intp]],
    start: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Iterative proportional fitting. The last factor is the level."""
    observed = [np.bincount(factor, amount) for factor in factors]
    level, others = start.copy(), exposure.copy()
    for _ in range(max(min(_MAX_ROUNDS, _MAX_CELL_ROUNDS // len(amount)), 200)):
        for factor, totals in zip(factors, observed, strict=True):
            fitted = np.bincount(factor, others * level[factors[-1]])
            scale = np.divide(totals, fitted, out=np.ones_like(fitted), where=fitted > 0)
            if factor is factors[-1]:
                level *= scale
            else:
                others *= scale[factor]
        # People and documents can go on trading effects long after the levels have settled.
        if np.ptp(scale) < 1e-8:
            break
    return np.asarray(level * others.sum() / exposure.sum())


def adjusted_gain(sums: pl.DataFrame, level: Any) -> float | None:
    """From cells of seconds over words that include the level `scratch`."""
    rates = adjusted_rates(sums.filter(pl.col("level").is_in([level, "scratch"])))
    return (rates["scratch"] / rates[level] - 1) * 100 if rates else None
