"""Whether a discount for MT leaves a translator's hourly pay where it was."""

from collections.abc import Iterator, Sequence

import polars as pl

from xliffeval.columns import Column
from xliffeval.notices import Notice
from xliffeval.result import Result, Row, tabulate
from xliffeval.stats.evidence import caveats, data_needed, pace
from xliffeval.stats.gains import Gain, against_scratch, faster, gains, words_per_hour
from xliffeval.workflows.price.fair import BREAK_EVEN, NO_BASELINE, discount, interval_of
from xliffeval.workflows.price.money import spelled

ACCEPT, DECLINE, MEASURE = "accept", "decline", "measure more"

_COLUMNS = [
    Column("offer", "Offer", "percent", 1, "The discount that is asked for MT."),
    Column("speed_needed", "Gain needed", "percent", 1, "The gain that keeps hourly pay the same."),
    Column("gain", "Gain", "percent", 1, "The measured gain over scratch."),
    Column("wph_scratch", "Scratch words/h"),
    Column("wph_needed", "Needed words/h"),
    Column("wph", "MT words/h"),
    *BREAK_EVEN,
    Column("verdict", "Verdict", "label"),
]
_METHOD = (
    "The verdict is accept if the whole 95% interval of the break-even discount is at or above the "
    "offer, decline if all of it is below, and otherwise measure more. It is also measure more if "
    "the sample is thin, or if MT and scratch work were timed on different documents."
)


def weigh_offer(
    offer: float,
    share: float,
    table: pl.DataFrame | None,
    baseline_wph: float | None,
    hourly: Sequence[Row],
) -> Result:
    left = 1 - offer / 100 / share
    row: Row = {"offer": offer, "wph_scratch": baseline_wph}
    row["speed_needed"] = (1 / left - 1) * 100 if left > 0 else None
    notes = [Notice("verdict", "Pass a timed sample of your work, to see how fast you are.")]
    if table is not None:
        notes = _measure(row, table, share, baseline_wph)
    if left <= 0:
        row["verdict"] = DECLINE
        notes = [Notice("verdict", "Decline: no speed makes up for it.")]
    elif row["wph_scratch"]:
        row["wph_needed"] = row["wph_scratch"] / left
    return Result(
        f"An offer of {offer:g}% off for MT",
        [_needed(row, share), *notes[:1], *_earnings(hourly), *notes[1:]],
        [tabulate("offer", "The offer", _COLUMNS, [row])],
        method=[_METHOD],
    )


def _needed(row: Row, share: float) -> Notice:
    if row["speed_needed"] is None:
        said = "{offer:g}% off takes all of the {share:g}% that pays for editing."
        return Notice("needed", said, share=share * 100, **row)
    said = (
        "At {offer:g}% off, you break even if MT makes you +{speed_needed:.0f}% faster than you "
        "are from scratch"
    )
    if row["wph_scratch"]:
        said += ": {wph_needed:,.0f} words an hour instead of {wph_scratch:,.0f}"
    said += ", with {share:g}% of the rate paying for editing." if share < 1 else "."
    return Notice("needed", said, share=share * 100, **row)


def _measure(row: Row, table: pl.DataFrame, share: float, baseline: float | None) -> list[Notice]:
    """Fills in the row, and returns the verdict in words and what it rests on."""
    notes = []
    names = table["translator"].drop_nulls().unique()
    if len(names) < 2 and table.drop_nulls("_seconds")["translator"].null_count():
        table = table.with_columns(translator=pl.lit("you"))
        notes.append(Notice("unnamed", "Some rows name no translator. All count as your own."))
    table = table.filter(pl.col("band").is_in(["mt", "scratch"]))
    row["verdict"] = MEASURE
    row["wph"] = table.filter(band="mt").select(words_per_hour()).item()
    if row["wph"] is None:
        said = "Measure more: the sample has no timed MT. If the MT came as a TM, pass --mt-from."
        return [Notice("verdict", said)]
    if not (found := gains(table, (), baseline)):
        said = f"Measure more: there is no speed from scratch to compare with. {NO_BASELINE}"
        return [Notice("verdict", said)]
    mt = found[0]
    row |= discount(mt, share) | {"gain": mt.estimate(faster).value}
    if len(mt.ratios) == 1:
        row |= against_scratch(table, (), baseline).select("wph", "wph_scratch").row(0, named=True)
    else:
        row["wph"] = row["wph_scratch"] = None
        said = (
            "This is the mean of {translators} translators, who break even at anywhere from "
            "{min:z.1f}% to {max:z.1f}%. Pass only your own work, to decide."
        )
        notes.append(Notice("discount_range", said, **row))
    # Those who state their own scratch speed vouch for it.
    sound = mt.comparable or (mt.named and not mt.scratch_segments)
    if sound and not mt.thin and row["low"] is not None:
        if row["low"] >= row["offer"]:
            row["verdict"] = ACCEPT
        elif row["high"] < row["offer"]:
            row["verdict"] = DECLINE
    return [_verdict(row, mt), *notes, *caveats(mt)]


def _verdict(row: Row, mt: Gain) -> Notice:
    said = row["verdict"].capitalize()
    said += ": MT was {pace}, which pays for a discount of {break_even:z.1f}%{span}."
    if row["verdict"] == MEASURE:
        lean = "covers" if row["break_even"] >= row["offer"] else "falls short of"
        said += f" That {lean} the offer, but the sample leaves room for doubt."
        if not mt.thin and row["speed_needed"] and (mt.comparable or not mt.scratch_segments):
            said += f" {data_needed(mt, 1 + row['speed_needed'] / 100)}"
    if row["verdict"] != ACCEPT and (row["supported"] or 0) >= 1 and not mt.thin:
        said += f" A safe counter-offer is {int(row['supported'])}% off."
    return Notice("verdict", said, pace=pace(row["gain"]), span=interval_of(row), **row)


def _earnings(hourly: Sequence[Row]) -> Iterator[Notice]:
    rows = [row for row in hourly if row["band"] == "mt"]
    changes = [row["change"] for row in rows if row["change"] is not None]
    if len(changes) > 1:
        said = "Hourly pay would change by {least:+z.0f}% to {most:+z.0f}%."
        yield Notice("earnings", said, least=min(changes), most=max(changes))
    elif len(rows) == 1 and (row := rows[0])["per_hour"] is not None:
        pay = {k: spelled(row[k], row["currency"]) for k in row if k.endswith("hour") and row[k]}
        said = "You would earn {per_hour} an hour with MT"
        said += ", against {scratch_per_hour} from scratch ({change:+z.0f}%)." if changes else "."
        yield Notice("earnings", said, change=row["change"], **pay)
    elif changes:
        said = (
            "Your hourly pay would change by {change:+z.0f}%. Pass your full rate with "
            "--per-word, to see it in money."
        )
        yield Notice("earnings", said, change=changes[0])
