"""Says in plain words what a row of `gains` does and does not establish."""

import math

import polars as pl

from xliffeval.notices import counted
from xliffeval.result import Row
from xliffeval.stats.gains import MIN_SEGMENTS, MIN_WORDS, t_quantile

Z_FOR_POWER = 0.8416
"""The normal quantile for an 80% chance that a real gain shows."""
_MOST_TRANSLATORS = 200
_MOST_SEGMENTS = 20_000


def caveats(row: Row) -> list[str]:
    """What is wrong with the data behind a gain, whatever its interval."""
    found = []
    if not row["named"]:
        found.append(
            "Some rows name no translator, so a fast person's MT may be set against a slow "
            "person's scratch work. Name them with --labels."
        )
    if not row["scratch_rows"]:
        found.append("The scratch speed was given, not measured on the same documents.")
    elif not row["measured"]:
        found.append("For some translators the scratch speed was given, not measured.")
    elif not row["same_documents"]:
        found.append(
            "No document occurs both in this work and in the same people's work from scratch, so "
            "an easier text would look like a gain. `xliffeval prepare` splits each document "
            "between the two."
        )
    if row["thin"]:
        against = f" against {row['scratch_rows']:,} from scratch" if row["scratch_rows"] else ""
        found.append(
            f"One side has under {MIN_SEGMENTS} segments or {MIN_WORDS} words "
            f"({counted(row['band_rows'], 'segment')}{against}), so the figure is less sure than "
            "it looks."
        )
    return found


def data_needed(row: Row) -> str:
    """About how much data would keep zero out of the interval, if the measured gain is true."""
    if row["gain_low"] is None:
        return f"An interval needs more data: time at least {MIN_SEGMENTS} segments a side."
    if row["translators"] > 1:
        spread = row["gain_error"] * math.sqrt(row["translators"])
        sizes = pl.int_range(row["translators"] + 1, _MOST_TRANSLATORS, eager=True)
        margins = (t_quantile(sizes - 1) + Z_FOR_POWER) * spread / sizes.sqrt()
        for size in sizes.filter(margins < abs(row["gain"])).head(1):
            return f"About {size} translators in all, timed like these, would settle it."
    elif row["log_ratio"]:
        factor = ((1.96 + Z_FOR_POWER) * row["log_error"] / row["log_ratio"]) ** 2
        more = max(factor - 1, 0.25) * (row["band_rows"] + row["scratch_rows"])
        if more < _MOST_SEGMENTS:
            return (
                f"About {counted(math.ceil(more / 10) * 10, 'more timed segment')} would settle it."
            )
    return "A difference this small would take more data to settle than a test can gather."
