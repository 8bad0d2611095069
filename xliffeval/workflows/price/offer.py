"""Whether a discount for MT leaves a translator's hourly pay where it was."""

import math
from collections.abc import Iterator, Sequence

import polars as pl

from xliffeval.columns import Column, interval_columns
from xliffeval.result import Result, Row, tabulate
from xliffeval.stats.evidence import caveats, data_needed
from xliffeval.stats.gains import MIN_SEGMENTS, MIN_WORDS, against_scratch, words_per_hour
from xliffeval.workflows.price.fair import NO_BASELINE, break_evens, interval_of
from xliffeval.workflows.price.money import spelled

ACCEPT, DECLINE, MEASURE = "accept", "decline", "measure more"

_COLUMNS = [
    Column("offer", "Offer", "percent", 1, "The discount that is asked for MT."),
    Column("speed_needed", "Gain needed", "percent", 1, "The gain that keeps hourly pay the same."),
    Column("gain", "Gain", "percent", 1, "The measured gain over scratch."),
    Column("wph_scratch", "Scratch words/h"),
    Column("wph_needed", "Needed words/h"),
    Column("wph", "MT words/h"),
    Column(
        "break_even", "Break-even", "percent", 1, "The discount that keeps hourly pay the same."
    ),
    *interval_columns(kind="percent"),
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
    notes = ["Pass a timed sample of your work, to see how fast you are with MT."]
    if table is not None:
        notes = _measure(row, table, share, baseline_wph)
    if left <= 0:
        row["verdict"] = DECLINE
        notes = ["Decline: no speed makes up for it."]
    elif row["wph_scratch"]:
        row["wph_needed"] = row["wph_scratch"] / left
    return Result(
        f"An offer of {offer:g}% off for MT",
        [_needed(row, share), *notes[:1], *_earnings(hourly), *notes[1:]],
        [tabulate("offer", "The offer", _COLUMNS, [row])],
        method=[_METHOD],
    )


def _needed(row: Row, share: float) -> str:
    if row["speed_needed"] is None:
        return f"{row['offer']:g}% off takes all of the {share * 100:g}% that pays for editing."
    text = (
        f"At {row['offer']:g}% off, you break even if MT makes you +{row['speed_needed']:.0f}% "
        "faster than you are from scratch"
    )
    if row["wph_scratch"]:
        text += f": {row['wph_needed']:,.0f} words an hour instead of {row['wph_scratch']:,.0f}"
    return text + (f", with {share * 100:g}% of the rate paying for editing." if share < 1 else ".")


def _measure(row: Row, table: pl.DataFrame, share: float, baseline_wph: float | None) -> list[str]:
    """Fills in the row, and returns the verdict in words and what it rests on."""
    notes = []
    names = table["translator"].drop_nulls().unique()
    if len(names) < 2 and table.drop_nulls("_seconds")["translator"].null_count():
        table = table.with_columns(translator=pl.lit("you"))
        notes.append("Some rows name no translator. All are taken to be your own work.")
    table = table.filter(pl.col("band").is_in(["mt", "scratch"]))
    mt = next(iter(break_evens(table, baseline_wph, share)), None)
    row["verdict"] = MEASURE
    if mt is None:
        edited = table.filter(pl.col("band") == "mt").drop_nulls("_seconds")
        if edited.is_empty():
            return [
                "Measure more: the sample has no timed MT. If the MT came as a TM, pass --mt-from."
            ]
        row["wph"] = edited.select(words_per_hour()).item()
        return [f"Measure more: there is no speed from scratch to compare with. {NO_BASELINE}"]
    row |= {key: mt[key] for key in ("gain", "break_even", "low", "high")}
    if mt["translators"] == 1:
        speeds = against_scratch(table, (), baseline_wph).select("wph", "wph_scratch")
        row |= speeds.row(0, named=True)
    else:
        row["wph_scratch"] = None
        notes.append(
            f"This is the mean of {mt['translators']} translators, who break even at anywhere "
            f"from {mt['min']:z.1f}% to {mt['max']:z.1f}%. Pass only your own work, to decide."
        )
    # Those who state their own scratch speed vouch for it.
    sound = mt["comparable"] or (mt["named"] and not mt["scratch_rows"])
    if sound and not mt["thin"] and mt["low"] is not None:
        if mt["low"] >= row["offer"]:
            row["verdict"] = ACCEPT
        elif mt["high"] < row["offer"]:
            row["verdict"] = DECLINE
    return [_verdict(row, mt), *notes, *caveats(mt)]


def _verdict(row: Row, mt: Row) -> str:
    speed = f"{abs(mt['gain']):.0f}% {'faster' if mt['gain'] >= 0 else 'slower'}"
    text = (
        f"{row['verdict'].capitalize()}: MT was {speed}, which pays for a discount of "
        f"{mt['break_even']:z.1f}%{interval_of(mt)}."
    )
    if row["verdict"] == MEASURE:
        lean = "covers" if mt["break_even"] >= row["offer"] else "falls short of"
        text += f" That {lean} the offer, but the sample leaves room for doubt."
        if mt["thin"]:
            text += f" Time at least {MIN_SEGMENTS} segments and {MIN_WORDS} words each way."
        elif row["speed_needed"] is not None and (mt["comparable"] or not mt["scratch_rows"]):
            # What has to be told apart from zero here is the gain beyond the needed one.
            beyond = {
                "gain": mt["gain"] - row["speed_needed"],
                "log_ratio": mt["log_ratio"] - math.log1p(row["speed_needed"] / 100),
            }
            text += f" {data_needed(mt | beyond)}"
    if row["verdict"] != ACCEPT and (mt["supported"] or 0) >= 1 and not mt["thin"]:
        text += f" A safe counter-offer is {int(mt['supported'])}% off."
    return text


def _earnings(hourly: Sequence[Row]) -> Iterator[str]:
    rows = [row for row in hourly if row["band"] == "mt"]
    changes = [row["change"] for row in rows if row["change"] is not None]
    if len(changes) > 1:
        yield f"Hourly pay would change by {min(changes):+z.0f}% to {max(changes):+z.0f}%."
    elif len(rows) == 1 and (row := rows[0])["per_hour"] is not None:
        text = f"You would earn {spelled(row['per_hour'], row['currency'])} an hour with MT"
        if changes:
            scratch = spelled(row["scratch_per_hour"], row["currency"])
            text += f", against {scratch} from scratch ({changes[0]:+z.0f}%)"
        yield f"{text}."
    elif changes:
        yield (
            f"Your hourly pay would change by {changes[0]:+z.0f}%. Pass your full rate with "
            "--per-word, to see it in money."
        )
