"""Whether a discount for MT leaves a translator's hourly pay where it was."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from xliffeval.columns import COLUMNS, Column, decimals_of
from xliffeval.notices import File, Notice
from xliffeval.result import Result, Row, Table, tabulate
from xliffeval.stats.evidence import caveats, data_needed, pace, why_observed
from xliffeval.stats.gains import MIN_DOCUMENTS, Gain, Speeds, break_even, faster, gains
from xliffeval.stats.paces import DOCUMENT, IS_MT_OR_SCRATCH, has_estimates, words_per_hour
from xliffeval.stats.sources import people_in
from xliffeval.workflows.price.columns import CURRENCY
from xliffeval.workflows.price.fair import DISCOUNT, NO_BASELINE, discount, interval_of
from xliffeval.workflows.price.offer_cost import HOURS, Job, example_hours, hours, on_cost, on_hours

ACCEPT, DECLINE, MEASURE = "accept", "decline", "measure more"

_HIGHEST = Column(
    "highest",
    "Highest discount",
    "percent",
    help="The most that can come off without lowering hourly pay, in whole percent.",
    estimate="estimated",
)
_COLUMNS = [
    Column("offer", "Offer", "percent", 1, "The discount that is asked for MT."),
    Column(
        "speed_needed",
        "Gain needed",
        "percent",
        1,
        "The gain that keeps hourly pay the same.",
        detail=True,
    ),
    replace(COLUMNS["gain"], help="The measured gain over scratch."),
    replace(COLUMNS["wph"], key="wph_scratch", title="Scratch words/h"),
    replace(COLUMNS["wph"], key="wph_needed", title="Needed words/h", detail=True),
    replace(COLUMNS["wph"], title="MT words/h"),
    *DISCOUNT,
    _HIGHEST,
    Column("verdict", "Verdict", "label"),
    Column("basis", "Basis", "label", help="What the verdict rests on.", detail=True),
]
_EXAMPLE_RATIOS = (1.1, 1.25, 1.5, 2)
_METHOD = (
    "The verdict is accept if the whole 95% interval of the break-even discount is at or above the "
    "offer, decline if all of it is below, and otherwise measure more. It is also measure more if "
    "the sample is thin, or if MT and scratch work were on different documents, under five a side."
)
_HOW_TO_MEASURE = (
    "To learn how fast you are with MT, add a folder of your past jobs. Or time an hour of each "
    "kind of work, and give --mt-words, --mt-minutes, --scratch-words and --scratch-minutes."
)


@dataclass(frozen=True)
class Evidence:
    """What is known of a translator's speed with MT."""

    gain: Gain | None = None
    wph: float | None = None
    wph_scratch: float | None = None
    estimated: bool = False
    notes: Sequence[Notice] = ()
    is_timed: bool = False
    """Some work was timed, whether or not it gives a gain."""
    obstacle: Notice | None = None
    """Why work that may be from scratch gives no gain."""


def of_totals(wph: float | None, wph_scratch: float | None) -> Evidence:
    """From a stopwatch, or whatever speeds were stated."""
    if wph is None or wph_scratch is None:
        return Evidence(wph=wph, wph_scratch=wph_scratch, is_timed=wph is not None)
    speeds = [Speeds("you", wph, wph_scratch)]
    gain = Gain(
        band="mt", speeds=speeds, segments=1, scratch_segments=1, over="segments", degrees=0
    )
    return Evidence(replace(gain, thin=True), wph, wph_scratch)


def of_rows(table: pl.DataFrame, baseline_wph: float | None) -> Evidence:
    """From a table with one kind of time."""
    notes = []
    rows = table.filter(IS_MT_OR_SCRATCH).drop_nulls("_seconds")
    if rows["translator"].drop_nulls().n_unique() < 2 and rows["translator"].null_count():
        rows = rows.with_columns(translator=pl.lit("you"))
        notes.append(Notice("unnamed", "Some rows name no translator. All count as your own."))
    estimated = has_estimates(rows)
    gain = next(iter(gains(rows, (), baseline_wph)), None)
    if gain is None:
        wph, own = (rows.filter(band=b).select(words_per_hour()).item() for b in ("mt", "scratch"))
        obstacle = _two_names(rows) if wph and own else _untold(table) if wph else None
        # With both, they are different people's.
        own = baseline_wph or (None if wph else own)
        is_timed = table["_seconds"].count() > 0
        return Evidence(None, wph, own, estimated, notes, is_timed, obstacle)
    if len(gain.speeds) > 1:
        return Evidence(gain, estimated=estimated, notes=notes)
    return Evidence(gain, *gain.speeds[0][1:], estimated, notes)


def untold_as_scratch(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(
        pl.when(_is_untold(table)).then(pl.lit("scratch")).otherwise(name).alias(name)
        for name in ("origin", "band")
    )


def _is_untold(table: pl.DataFrame) -> pl.Expr:
    """Finished work that shows no suggestion, in a document that shows no MT."""
    has_mt = (pl.col("band") == "mt").any().over("file", DOCUMENT)
    is_offered = pl.col("fms").is_not_null() if "fms" in table else pl.lit(False)
    return pl.col("_delivered") & (pl.col("band") == "unknown") & ~is_offered & ~has_mt


def _untold(table: pl.DataFrame) -> Notice | None:
    if (rows := table.filter(_is_untold(table)).drop_nulls("_seconds")).is_empty():
        return None
    said = (
        "Measure more: nothing says whether {documents:#document} had MT: {files}. If you "
        "translated such jobs from scratch, add --rest-from-scratch. Leave out revision jobs."
    )
    documents = rows.select("file", DOCUMENT).n_unique()
    files = list(map(File, rows["file"].unique().sort()))
    return Notice("verdict", said, documents=documents, files=files)


def _two_names(rows: pl.DataFrame) -> Notice:
    said = (
        "Measure more: the MT was post-edited by {mt:q}, and the work from scratch is by "
        "{scratch:q}. If all of these are you, give the files one translator with --labels."
    )
    mt, scratch = (people_in(rows.filter(band=band)) for band in ("mt", "scratch"))
    return Notice("verdict", said, mt=mt, scratch=scratch)


def weigh_offer(
    offer: float, share: float, known: Evidence, job: Job | None, earnings: list[Notice]
) -> Result:
    left, gain = 1 - offer / 100 / share, known.gain
    row: Row = {"offer": offer, "share": share * 100, "estimated": known.estimated}
    row |= {"wph": known.wph, "wph_scratch": known.wph_scratch}
    row |= _judged(gain, offer, share) if gain else {"verdict": MEASURE if known.is_timed else None}
    row |= job.cells(offer) if job else {}
    if left <= 0:
        row["verdict"] = DECLINE
    else:
        row["speed_needed"] = faster(1 / left)
        if known.wph_scratch:
            row["wph_needed"] = known.wph_scratch / left
            row |= hours(job, known.wph_scratch, left) if job else {}
    money = [on_cost(job, row)] if job else []
    money += [on_hours(job, row, left)] if job and left > 0 else []
    columns = [*_COLUMNS, *_job_columns(row)]
    tables = [tabulate("offer", "The offer", columns, [row], detail=not gain)]
    if gain:
        said = [_verdict(row, gain), _highest(row, gain), *earnings, *money, _needed(row)]
        said += _doubts(row, gain)
    else:
        ladder = _ladder(share)
        advice = [_highest_by_speed(ladder.rows), _what_is_missing(known), *earnings]
        said = [_needed(row), *money, *advice]
        if job and left > 0:
            # For a job, the cost and the hours say it better than the speed that is needed.
            said = [*money, *advice, _needed(row)]
            tables += [] if known.wph_scratch else [example_hours(job, left)]
        tables.append(ladder)
    title = f"An offer of {offer:g}% off for MT"
    return Result(title, [*said, *known.notes], tables, method=[_METHOD])


def _job_columns(row: Row) -> list[Column]:
    """The findings say these in full, so the terminal's table stays narrow."""
    digits = decimals_of(row.get("currency"))
    columns = [
        Column("words", "Words", help="The words that the discount is taken off."),
        Column("full", "At the full rate", "money", digits),
        Column("cost", "The discount costs", "money", digits),
        CURRENCY,
        *HOURS,
    ]
    return [replace(column, detail=True) for column in columns]


def _judged(gain: Gain, offer: float, share: float) -> Row:
    row = discount(gain, share)
    row |= {"gain": gain.estimate(faster).value, "verdict": MEASURE}
    row["highest"] = _whole(row["break_even"])
    row["basis"] = gain.basis
    if _is_totals(gain):
        row["basis"] = "two totals"
    elif _has_few_past_jobs(gain):
        row |= {"basis": None, "rough": True}
    elif gain.named and not gain.scratch_segments:
        # Those who state their own scratch speed vouch for it.
        row["basis"] = "stated speed"
    if row["basis"] and not gain.rough and row["low"] is not None:
        row["safe"] = _whole(row["low"])
        if row["low"] >= offer:
            row["verdict"] = ACCEPT
        elif row["high"] < offer:
            row["verdict"] = DECLINE
    return row


def _whole(percent: float) -> int:
    """Rounded down, but not for the noise in a float."""
    return max(math.floor(round(percent, 6)), 0)


def _is_totals(gain: Gain) -> bool:
    return gain.segments == 1 and gain.scratch_segments <= 1


def _has_few_past_jobs(gain: Gain) -> bool:
    """Against a stated speed. One job's segments say nothing of how much jobs differ."""
    return gain.estimated and not gain.scratch_segments and gain.over == "segments"


def _verdict(row: Row, gain: Gain) -> Notice:
    lean = "covers" if row["break_even"] >= row["offer"] else "falls short of"
    said = "MT was {pace}, which pays for a discount of {break_even:z.1f}%{span}."
    if row["break_even"] <= 0:
        said = "MT was {pace}, which pays for no discount."
    if row["estimated"]:
        said = f"by times estimated from timestamps, {said}"
    if _is_totals(gain) and row["verdict"] == MEASURE:
        said = (
            f"By your two totals, {said} That {lean} the offer. Two totals have no interval: "
            "another text or another day may come out differently."
        )
    else:
        said = f"{row['verdict'].capitalize()}: {said}"
        if row["verdict"] == MEASURE:
            said += f" That {lean} the offer, but the sample leaves room for doubt."
            if _has_few_past_jobs(gain):
                said += f" Add past jobs with MT, up to {MIN_DOCUMENTS}."
            elif row["basis"] and row.get("speed_needed") is not None:
                said += f" {data_needed(gain, 1 + row['speed_needed'] / 100)}"
        if row["basis"] and (gain.estimated or row["basis"] == "observed"):
            said += f" {why_observed(gain)}"
    return Notice("verdict", said, pace=pace(row["gain"]), span=interval_of(row), **row)


def _highest(row: Row, gain: Gain) -> Notice:
    said = "The highest discount that you could accept is {about}{highest}%"
    if not row["highest"]:
        said += ": any discount lowers your hourly pay."
    elif "safe" not in row:
        said += ", as far as this sample shows."
    elif row["safe"]:
        said += ". Up to {safe}% is safe, even at the low end of the interval."
    else:
        said += ", but the interval is too wide for any to be safe."
    return Notice("highest", said, about="an estimated " if gain.estimated else "", **row)


def _highest_by_speed(ladder: list[Row]) -> Notice:
    first, *others = ladder
    said = "The highest discount that you could accept is {highest}% if MT makes you {gain:.0f}% "
    said += "faster, {others}."
    steps = ", ".join(f"{row['highest']}% if {row['gain']:.0f}%" for row in others)
    return Notice("highest", said, others=steps, **first)


def _ladder(share: float) -> Table:
    rows = [
        {"gain": faster(ratio), "highest": _whole(break_even(ratio, share))}
        for ratio in _EXAMPLE_RATIOS
    ]
    columns = [Column("gain", "If MT makes you faster by", "percent"), _HIGHEST]
    return tabulate("highest", "The highest discount at each speed", columns, rows, detail=True)


def _needed(row: Row) -> Notice:
    if row.get("speed_needed") is None:
        said = "Decline: {offer:g}% off takes all of the {share:g}% that pays for editing, so no "
        return Notice("needed", said + "speed makes up for it.", **row)
    said = (
        "At {offer:g}% off, you break even if MT makes you {speed_needed:.0f}% faster than you "
        "are from scratch"
    )
    if row["wph_scratch"]:
        said += ": {wph_needed:,.0f} words an hour instead of {about}{wph_scratch:,.0f}"
    said += ", with {share:g}% of the rate paying for editing." if row["share"] < 100 else "."
    return Notice("needed", said, about="an estimated " if row["estimated"] else "", **row)


def _what_is_missing(known: Evidence) -> Notice:
    if known.obstacle:
        return known.obstacle
    if known.wph:
        said = f"Measure more: there is no speed from scratch to compare with. {NO_BASELINE}"
        return Notice("verdict", said)
    if known.is_timed:
        said = "Measure more: the sample has no timed MT. If the MT came as a TM, pass --mt-from."
        return Notice("verdict", said)
    return Notice("verdict", _HOW_TO_MEASURE)


def _doubts(row: Row, gain: Gain) -> Iterator[Notice]:
    if len(gain.speeds) > 1:
        said = (
            "This is the mean of {translators} translators, who break even at anywhere from "
            "{min:z.1f}% to {max:z.1f}%. Pass only your own work, to decide."
        )
        yield Notice("discount_range", said, **row)
    if not _is_totals(gain):
        yield from caveats(gain)
