"""Says in plain words what a gain does and does not establish."""

import math
from collections.abc import Iterator
from statistics import fmean, stdev

from xliffeval.notices import Notice
from xliffeval.stats.gains import MIN_SEGMENTS, MIN_WORDS, Gain, faster, t_value

Z_FOR_POWER = 0.8416
"""The normal quantile for an 80% chance that a real gain shows."""
_MOST_TRANSLATORS = 200
_MOST_SEGMENTS = 20_000


def pace(percent: float) -> str:
    return f"{abs(percent):.0f}% {'faster' if percent >= 0 else 'slower'}"


def caveats(gain: Gain) -> Iterator[Notice]:
    """What is wrong with the data behind a gain, whatever its interval."""
    if not gain.named:
        yield Notice(
            "unnamed",
            "Some rows name no translator, so a fast person's MT may be set against a slow "
            "person's scratch work. Name them with --labels.",
        )
    if not gain.scratch_segments:
        yield Notice("given", "The scratch speed was given, not measured on the same documents.")
    elif not gain.measured:
        yield Notice("given", "For some translators the scratch speed was given, not measured.")
    elif not gain.same_documents:
        yield Notice(
            "other_documents",
            "No document occurs both in this work and in the same people's work from scratch, so "
            "an easier text would look like a gain. `xliffeval prepare` splits each document "
            "between the two.",
        )
    if gain.thin:
        yield Notice(
            "thin",
            f"One side has under {MIN_SEGMENTS} segments or {MIN_WORDS} words "
            "({segments:#segment}{against}), so the figure is less sure than it looks.",
            segments=gain.segments,
            against=f" against {n:,} from scratch" if (n := gain.scratch_segments) else "",
        )


def data_needed(gain: Gain, ratio: float = 1) -> str:
    """About how much data would keep this speed ratio out of the interval, if the gain is true."""
    if gain.estimate(faster).low is None:
        return f"An interval needs more data: time at least {MIN_SEGMENTS} segments a side."
    mean = fmean(gain.ratios)
    if len(gain.ratios) > 1:
        spread = stdev(gain.ratios)
        for size in range(len(gain.ratios) + 1, _MOST_TRANSLATORS):
            if (t_value(size - 1) + Z_FOR_POWER) * spread / math.sqrt(size) < abs(mean - ratio):
                return f"About {size} translators in all, timed like these, would settle it."
    elif mean != ratio:
        factor = (gain.variance or 0) * ((1.96 + Z_FOR_POWER) / math.log(mean / ratio)) ** 2
        more = max(factor - 1, 0.25) * (gain.segments + gain.scratch_segments)
        if more < _MOST_SEGMENTS:
            return f"About {math.ceil(more / 10) * 10:,} more timed segments would settle it."
    return "A difference this small would take more data to settle than a test can gather."
