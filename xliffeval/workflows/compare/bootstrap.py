"""Paired bootstrap resampling (Koehn 2004), with sacrebleu's draws, intervals and p-values."""

import numpy as np

from xliffeval.metrics.symbols import Floats
from xliffeval.workflows.compare.options import RANKED
from xliffeval.workflows.compare.scoring import Scored

MIN_SEGMENTS = 20
_DRAWS = 1_000_000  # held in memory at a time


def resample(scored: Scored) -> dict[str, Floats]:
    """Each score by engine and resample. All engines get the same draws of segments."""
    size, resamples = scored.size, scored.options.resamples
    rng = np.random.default_rng(scored.options.seed)
    lines = np.concatenate(list(scored.statistics.values()), dtype=np.float64)
    step = max(_DRAWS // max(size, len(lines)), 1)
    parts = []
    for done in range(0, resamples, step):
        draws = rng.integers(size, size=(min(step, resamples - done), size))
        times = np.array([np.bincount(draw, minlength=size) for draw in draws], np.float64)
        sums = np.split(lines @ times.T, len(scored.statistics))
        parts.append(scored.scores(dict(zip(scored.statistics, sums, strict=True))))
    return {name: np.hstack([part[name] for part in parts]) for name in RANKED}


def interval(samples: Floats) -> tuple[float, float]:
    """The middle 95%."""
    ordered, outside = np.sort(samples), len(samples) // 40
    return float(ordered[outside]), float(ordered[-1 - outside])


def p_value(difference: float, samples: Floats) -> float:
    # sacrebleu gives two identical engines its smallest p-value.
    if difference == 0:
        return 1.0
    sizes = np.abs(samples)
    return (np.count_nonzero(sizes - sizes.mean() > abs(difference)) + 1) / (len(samples) + 1)
