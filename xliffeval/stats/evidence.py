"""Says in plain words what a gain does and does not establish."""

import math
from collections.abc import Iterator
from statistics import fmean, stdev

from xliffeval.notices import Notice
from xliffeval.stats.gains import MIN_DOCUMENTS, Gain, faster, t_value
from xliffeval.stats.paces import MIN_SEGMENTS, MIN_WORDS

Z_FOR_POWER = 0.8416
"""The normal quantile for an 80% chance that a real gain shows."""
_MOST = {"translators": 200, "documents": 100, "segments": 20_000}


def pace(percent: float) -> str:
    return f"{abs(percent):.0f}% {'faster' if percent >= 0 else 'slower'}"


def why_observed(gain: Gain) -> str:
    """To follow a verdict whose basis is `observed`."""
    if not gain.scratch_segments:
        return "This is observed, not tested: the times are estimates, set against a given speed."
    if gain.same_documents:
        return "This is observed, not tested: the times are estimates."
    return (
        f"This is observed, not tested: it sets {gain.documents:,} documents against "
        f"{gain.scratch_documents:,} others from scratch, whose texts may be harder or easier."
    )


def caveats(gain: Gain) -> Iterator[Notice]:
    """What is wrong with the data behind a gain, whatever its interval."""
    if not gain.named:
        yield Notice(
            "unnamed",
            "Some rows name no translator, so a fast person's MT may be set against a slow "
            "person's scratch work. Name them with --labels.",
        )
    if not gain.scratch_segments:
        said = "The scratch speed was given, not measured on the same documents."
        if gain.estimated:
            said += (
                " Like the estimates, it must leave out breaks and the read-through, or MT will "
                "look better than it is."
            )
        yield Notice("given", said)
    elif not gain.measured:
        yield Notice("given", "For some translators the scratch speed was given, not measured.")
    elif not gain.same_documents and gain.over != "documents":
        yield Notice(
            "other_documents",
            "This work ({own:#document}) and the work from scratch ({scratch:,}) are mostly on "
            "different documents, so an easier text would look like a gain. Add past jobs, up to "
            f"{MIN_DOCUMENTS} a side, or have `xliffeval prepare` split each document in two.",
            own=gain.documents,
            scratch=gain.scratch_documents,
        )
    if gain.thin:
        yield Notice(
            "thin",
            f"One side has under {MIN_SEGMENTS} segments or {MIN_WORDS} words "
            "({segments:#segment}{against}), so the figure is rough.",
            segments=gain.segments,
            against=f" against {n:,} from scratch" if (n := gain.scratch_segments) else "",
        )


def data_needed(gain: Gain, ratio: float = 1) -> str:
    """About how much data would keep this speed ratio out of the interval, if the gain is true."""
    if gain.thin or gain.estimate(faster).low is None:
        return f"Time at least {MIN_SEGMENTS} segments and {MIN_WORDS} words each way."
    mean, most = fmean(gain.ratios), _MOST[gain.over]
    if gain.over == "translators":
        spread = stdev(gain.ratios)
        for size in range(len(gain.speeds) + 1, most):
            if (t_value(size - 1) + Z_FOR_POWER) * spread / math.sqrt(size) < abs(mean - ratio):
                return f"About {size} translators in all, timed like these, would settle it."
    elif mean != ratio:
        factor = (gain.variance or 0) * ((1.96 + Z_FOR_POWER) / math.log(mean / ratio)) ** 2
        size, step = gain.segments + gain.scratch_segments, 10
        if gain.over == "documents":
            size, step = gain.documents + gain.scratch_documents, 2
        if (more := math.ceil(max(factor - 1, 0.25) * size / step) * step) < most:
            return f"About {more:,} more timed {gain.over} would settle it."
    return "A difference this small would take more data to settle than a test can gather."
