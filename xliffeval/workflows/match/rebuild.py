"""Rebuilds the TM suggestions that a delivery did not keep, from the TM that it was made with."""

from collections import Counter
from dataclasses import dataclass, replace

import polars as pl

from xliffeval.bands import band
from xliffeval.formats.revisions import final_text
from xliffeval.intake.memories import in_pair
from xliffeval.intake.scoring import score
from xliffeval.settings import Settings
from xliffeval.text import bare
from xliffeval.workflows.match.leverage import (
    insert_matches,
    is_open,
    with_tm_matches,
    without_lookups,
)
from xliffeval.workflows.match.memory import Memories

NEAR_EXACT = 95
"""Tools take a few points off an exact match for formatting, or for the TM that it comes from."""
MAX_DISAGREEMENT = 20
"""Formulas differ, but a rate further than this from the tool's own is that of another entry."""

NO_MATCH = "the TM has no match"
OWN = "the TM may hold its own translation"
DISAGREES = "the file records another match rate"

_SOURCE = bare("source")
_TRANSLATION = pl.concat_str(_SOURCE, bare("target"), separator=" ")
_RECORDED = pl.when(pl.col("origin") == "tm").then("match").fill_null(0)
_WAS_EXACT = _RECORDED >= 100


@dataclass
class Rebuilt:
    table: pl.DataFrame
    not_rebuilt: Counter[str]
    later_entries: int
    """TM entries that came from this delivery, and were left out."""
    own_text: int
    """Exact matches that were rebuilt as the delivered text, and so seem unedited."""


def _own_translations(table: pl.DataFrame, memories: Memories) -> pl.Series:
    """Whether each delivered row's source and target are an entry of the TM."""
    own = pl.repeat(False, table.height, eager=True)
    if not table["_delivered"].any():
        return own
    for pair, entries in memories.entries.items():
        held = _TRANSLATION.is_in(entries.select(_TRANSLATION).to_series().implode())
        for version in (table, final_text(table)):
            own |= version.select(held.fill_null(False) & in_pair(pair) & "_delivered").to_series()
    return own


def unexplained(table: pl.DataFrame, memories: Memories) -> int:
    """How many rows are in the TM, although the file records no exact match for them."""
    own = _own_translations(table, memories)
    return table.filter(own, ~_WAS_EXACT, ~pl.col("_repeated")).height


def rebuild(table: pl.DataFrame, memories: Memories, settings: Settings, minimum: int) -> Rebuilt:
    """Kept suggestions stay, and so do the origins `mt`, `scratch` and `repetition`."""
    origin, recorded = pl.col("origin"), pl.col("match")
    table = table.with_columns(_tm_own=_own_translations(table, memories))
    # Where the tool found no exact match, the TM did not hold that source at the time.
    was_new = origin.is_in(["scratch", "mt"]) | _RECORDED.is_between(1, NEAR_EXACT - 1)
    was_new = was_new & pl.col("_delivered") & ~pl.col("_repeated")
    updated = table.select((was_new & "_tm_own").any()).item()
    doubtful = pl.col("_tm_own") & (~_WAS_EXACT | updated)
    earlier = {}
    for pair, entries in memories.entries.items():
        rows = table.filter(in_pair(pair))
        later = _SOURCE.is_in(rows.filter(was_new).select(_SOURCE).to_series().implode())
        for version in (rows, final_text(rows)):
            delivered = version.filter(doubtful).select(_TRANSLATION).to_series()
            later |= _TRANSLATION.is_in(delivered.implode())
        earlier[pair] = entries.filter(~later.fill_null(False))
    as_sent = replace(memories, entries=earlier)

    lacking = (
        is_open(table)
        & pl.col("_delivered")
        & pl.col("suggestion").is_null()
        & origin.is_in(["tm", "unknown"])
        & ~(pl.col("_repeated") & ~_WAS_EXACT)
    )
    rate = pl.col("tm_match")
    disagrees = ((rate - recorded).abs() > MAX_DISAGREEMENT) | (_WAS_EXACT & (rate < 99))
    reason = (
        pl.when(doubtful & ~was_new)
        .then(pl.lit(OWN))
        .when(rate.is_null())
        .then(pl.lit(NO_MATCH))
        .when(disagrees)
        .then(pl.lit(DISAGREES))
    )
    table = with_tm_matches(table, lacking, as_sent, minimum)
    table = table.with_columns(_tm_reason=pl.when(lacking).then(reason))
    table = table.with_columns(_tm_used=lacking & pl.col("_tm_reason").is_null())
    used, reasons = pl.col("_tm_used"), Counter(table["_tm_reason"].drop_nulls())
    before = pl.col("rebuilt").cast(pl.String).str.to_lowercase() if "rebuilt" in table else None
    table = insert_matches(table, used).with_columns(
        origin=pl.when(used).then(pl.lit("tm")).otherwise(origin),
        match=pl.coalesce(recorded, pl.when(used).then(rate)),
        tm_match=pl.when(used).then(rate),
        rebuilt=used if before is None else used | before.eq_missing("true"),
    )
    table = table.with_columns(band=band(origin, recorded, settings.edges))
    own_text = table.filter(used & pl.col("_tm_own") & _WAS_EXACT).height
    table = score(without_lookups(table), settings)
    return Rebuilt(table, reasons, memories.size - as_sent.size, own_text)
