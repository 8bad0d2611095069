"""The smallest gain that a planned test is likely to show, by the intervals of gains.py."""

import math
from collections.abc import Sequence

import numpy as np

from xliffeval.stats.evidence import Z_FOR_POWER
from xliffeval.stats.gains import t_value

POWER = 0.8
LARGEST_GAIN = 200
"""Percent. Published gains stay below it, so a test that needs more will show nothing."""
SEGMENT_SPREAD = 0.66
"""The coefficient of variation of one translator's seconds per word, as in Toral et al. (2018)."""
TRANSLATOR_SPREAD = 0.11
"""The SD of translators' true log speed ratios. Parra Escartín and Arcedillo's eight have 0.146,
of which the above explains 0.09 at 131 segments a side."""

_TRIALS = 20_000


def detectable_gain(
    mt: Sequence[float], scratch: Sequence[float], translators: int
) -> float | None:
    """The true gain, in percent, whose 95% interval stays above zero in four tests of five.

    `mt` and `scratch` are the word counts of one translator's segments. None if no likely gain
    would do.
    """
    degrees = translators - 1 or min(len(mt), len(scratch)) - 1
    if degrees < 1 or not sum(mt) or not sum(scratch):
        return None
    t = t_value(degrees)
    of_mt, of_scratch = (
        SEGMENT_SPREAD**2 * sum(words**2 for words in side) / sum(side) ** 2
        for side in (mt, scratch)
    )
    if translators == 1:
        lowest = math.exp(-(t + Z_FOR_POWER) * math.sqrt(of_mt + of_scratch))
    else:
        # Speed ratios are skewed, so the interval's lower end is simulated, for a true ratio of 1.
        centre = (of_mt - of_scratch - TRANSLATOR_SPREAD**2) / 2
        spread = math.sqrt(of_mt + of_scratch + TRANSLATOR_SPREAD**2)
        ratios = np.random.default_rng(0).lognormal(centre, spread, (_TRIALS, translators))
        ends = ratios.mean(axis=1) - t * ratios.std(axis=1, ddof=1) / math.sqrt(translators)
        lowest = float(np.quantile(ends, 1 - POWER))
    return 100 / lowest - 100 if lowest * (100 + LARGEST_GAIN) >= 100 else None
