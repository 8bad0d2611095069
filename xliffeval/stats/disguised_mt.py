"""Finds TM matches that were edited as much as MT is."""

from collections.abc import Mapping, Sequence

import polars as pl

from xliffeval.bands import tm_bands
from xliffeval.notices import Notice
from xliffeval.stats.figures import mean_by_words

# In the paper no TM band's FMS fell more than 3 points below its match rate.
_FMS_GAP = 12
_ENOUGH = 10


def suspect_bands(table: pl.DataFrame, edges: Sequence[int]) -> dict[str, float]:
    """The TM bands whose FMS is far below their match rate, with that FMS."""
    scored = table.lazy().filter("_delivered", pl.col("fms").is_not_null())
    bands = scored.group_by("band").agg(mean_by_words("fms"), pl.len())
    fms = dict(bands.filter(pl.col("len") >= _ENOUGH).drop("len").collect().rows())
    lows = tm_bands(edges).items()
    return {band: fms[band] for band, low in lows if fms.get(band, 100) < min(low, 100) - _FMS_GAP}


def on_suspect_bands(bands: Mapping[str, float]) -> Notice:
    return Notice(
        "disguised_mt",
        "TM matches of {bands} were edited far more than that match rate implies. They may be MT "
        'that was delivered through a TM: if so, pass --mt-from with that TM\'s name, or "*" for '
        "all.",
        bands=", ".join(f"{band}% (FMS {fms:.0f})" for band, fms in bands.items()),
    )
