"""The discounts that timings justify."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_FLOOR, Decimal
from functools import partial

import polars as pl

from xliffeval.bands import band_order, step, tm_bands
from xliffeval.columns import COLUMNS, Column, columns_for, interval_columns
from xliffeval.errors import InputError
from xliffeval.files import PathLike
from xliffeval.notices import File, Notice, interval
from xliffeval.result import Chart, Mark, Result, Row, tabulate
from xliffeval.settings import Settings
from xliffeval.spoken import band_name
from xliffeval.stats.evidence import caveats, data_needed, why_observed
from xliffeval.stats.gains import Gain, break_even, gains
from xliffeval.workflows.price.hourly import BREAK_EVEN
from xliffeval.workflows.price.money import FULL
from xliffeval.workflows.price.rates import BEST_MATCH, Rates, Step, Terms
from xliffeval.workflows.price.rates_store import save_rates
from xliffeval.workflows.price.tariffs import with_percents

FMS_EDGES = (50, 75, 85, 95, 100)
NO_BASELINE = (
    "Add jobs that were translated from scratch, time some segments with no suggestion "
    "(`xliffeval prepare` sets that up), or give the speed from scratch with --baseline-wph."
)

DISCOUNT = [
    BREAK_EVEN,
    *(replace(column, unless="rough") for column in interval_columns(kind="percent")),
    Column("rough", "Rough", "label", help="Too little data for an interval.", detail=True),
    COLUMNS["estimated"],
]
_COLUMNS = [
    *columns_for("band"),
    Column("step", "FMS step", "label", detail=True),
    *columns_for("segments", "words"),
    Column("translators", "Translators"),
    *DISCOUNT,
    replace(BREAK_EVEN, key="min", title="Least", help="The lowest translator's break-even."),
    replace(BREAK_EVEN, key="max", title="Most", help="The highest translator's break-even."),
    Column("thin", "Little data", "label", help="A side has too few segments.", detail=True),
    Column("supported", "Supported", "percent", 1, "The discount that the timings justify."),
    Column("agreed", "In the rates", "percent", 1, "What the general rates take off this work."),
]
_METHOD = [
    "A translator's break-even discount is 1 − scratch words per hour ÷ the band's. The figure is "
    "the mean over translators, times the share of the rate that pays for editing. A gain of 25% "
    "is a discount of 20%.",
    "Supported is the lower end of the 95% interval, and never below 0. It is empty where the "
    "test allows no conclusion: too little data, other documents from scratch, or estimated times.",
    "Easy sentences get high FMS and are quick from scratch too, so FMS steps look like gains even "
    "where MT saves nothing. Their supported discounts are scaled down until, weighted by words, "
    "they do not exceed the mt band's.",
]


def discount(gain: Gain, share: float) -> Row:
    """The cells of a gain's discounts, as shares of the whole rate."""
    value, low, high = gain.estimate(partial(break_even, share=share))
    supported = None
    if gain.basis == "tested" and not gain.thin and low is not None:
        supported = 0 if gain.rough else max(low, 0)
    return {
        "band": gain.band,
        "translators": len(gain.ratios),
        "break_even": value,
        "low": low,
        "high": high,
        "min": break_even(min(gain.ratios), share),
        "max": break_even(max(gain.ratios), share),
        "thin": gain.thin,
        "rough": gain.rough,
        "estimated": gain.estimated,
        "supported": supported,
    }


def fair_discounts(table: pl.DataFrame, settings: Settings, share: float, rates: Rates) -> Result:
    delivered = table.filter("_delivered").with_columns(
        step=pl.when(pl.col("band") == "mt").then(step(pl.col("fms"), FMS_EDGES))
    )
    delivered = delivered.with_columns(_agreed=_agreed(delivered, rates, settings))
    measured = {gain.band: gain for gain in gains(delivered, (), settings.baseline_wph)}
    volumes = _volumes(delivered, "band")
    rows = []
    for band in band_order(settings.edges):
        if band in measured:
            rows.append(discount(measured[band], share) | volumes[band] | {"step": None})
            if band == "mt":
                rows += _mt_steps(delivered, rows[-1], settings.baseline_wph, share)
    chart = Chart("Break-even discount by band", "intervals", "discounts", "band", ["break_even"])
    chart = replace(chart, low="low", high="high", marks=[Mark("y", 0)])
    return Result(
        "Fair discounts",
        list(_findings(rows, measured, share, delivered["_seconds"].count() > 0)),
        [tabulate("discounts", "Discounts", _COLUMNS, rows)],
        [chart] if rows else [],
        method=list(_METHOD),
    )


def _volumes(rows: pl.DataFrame, key: str) -> dict[str, Row]:
    words, off = pl.col("words").sum(), pl.col("_agreed")
    agreed = pl.when(off.count() > 0, words > 0).then((off * pl.col("words")).sum() / words)
    groups = rows.group_by(key).agg(segments=pl.len(), words=words, agreed=agreed.round(9))
    return {row[key]: row for row in groups.drop_nulls(key).to_dicts()}


def _general(rates: Rates, settings: Settings) -> Terms:
    return replace(rates, unit="word", rate=FULL, pairs={}).terms(None, None, None, settings.edges)


def _agreed(rows: pl.DataFrame, rates: Rates, settings: Settings) -> pl.Series | None:
    """What the general rates take off each row. With MT steps, that is not the flat mt rate."""
    if not rates.has_grid:
        return None
    rows = rows.with_columns(_origin="origin", _match="match")
    return 100 - with_percents(rows, _general(rates, settings))["_percent"].cast(pl.Float64)


def _mt_steps(rows: pl.DataFrame, mt: Row, baseline_wph: float | None, share: float) -> list[Row]:
    volumes = _volumes(rows, "step")
    found = {gain.group[0]: discount(gain, share) for gain in gains(rows, ["step"], baseline_wph)}
    # Steps that nobody timed are paid in full, and so are listed.
    steps: list[Row] = [
        found.get(name, {"supported": None}) | volumes[name] | {"band": f"mt, FMS {name}"}
        for name in tm_bands(FMS_EDGES)
        if name in volumes
    ]
    claimed = sum((row["supported"] or 0) * row["words"] for row in steps)
    allowed = (mt["supported"] or 0) * sum(volume["words"] for volume in volumes.values())
    for row in steps:
        if mt["supported"] is None:
            row["supported"] = None
        elif row["supported"] and claimed > allowed:
            row["supported"] *= allowed / claimed
    return steps


def _findings(
    rows: Sequence[Row], measured: Mapping[str, Gain], share: float, timed: bool
) -> Iterator[Notice]:
    bands = {row["band"]: row for row in rows if not row["step"]}
    if not bands:
        cause = f"nobody has timed work both from scratch and in another band. {NO_BASELINE}"
        cause = cause if timed else "the files hold no editing times."
        yield Notice("no_discount", f"No discount can be measured, as {cause}")
        return
    if mt := bands.pop("mt", None):
        yield from _of_mt(mt, measured["mt"])
    if others := [
        f"{row['supported']:.1f}% for {band_name(band)}"
        for band, row in bands.items()
        if row["supported"]
    ]:
        yield Notice("discounts", f"In the other bands the timings support {', '.join(others)}.")
    if not mt:
        yield from dict.fromkeys(text for gain in measured.values() for text in caveats(gain))
    if over := [
        f"{_name(row)} ({row['agreed']:.3g}% off, against {max(row['high'], 0):.3g}% at most)"
        for row in rows
        if row.get("agreed") and row["supported"] is not None and row["agreed"] > row["high"]
    ]:
        said = "The rates take more off than the time saved in {bands}."
        yield Notice("unfair_rates", said, bands=", ".join(over))
    said = "These figures take {share:g}% of the rate to pay for editing."
    if share == 1:
        said += " If part of it pays for research, checks or handling, lower --editing-share."
    yield Notice("editing_share", said, share=share * 100)


def _name(row: Row) -> str:
    return f"MT at FMS {row['step']}" if row["step"] else band_name(row["band"])


def interval_of(row: Row) -> str:
    return "" if row["rough"] else interval(row["low"], row["high"], "z.1f", "%")


def _of_mt(mt: Row, gain: Gain) -> Iterator[Notice]:
    said = "By times estimated from timestamps, " if gain.estimated else ""
    said += "MT breaks even at a discount of {break_even:z.1f}%{span}. "
    if mt["supported"]:
        said += "The timings support {supported:.1f}% off."
    elif gain.basis is None:
        said += "This test cannot support a discount, whatever the interval."
    elif gain.basis == "observed":
        said += f"{why_observed(gain)} Only a timed test supports a discount in the rates."
    elif gain.rough:
        said += f"That is too little data to support a discount. {data_needed(gain)}"
    elif mt["high"] is not None and mt["high"] <= 0:
        said += "The timings support no discount."
    else:
        said += f"The timings support no discount. {data_needed(gain)}"
    yield Notice("mt_discount", said, span=interval_of(mt), **mt)
    if mt["translators"] > 1:
        said = (
            "The {translators:,} translators break even at anywhere from {min:z.1f}% to "
            "{max:z.1f}%. A larger discount than their own lowers a person's hourly pay."
        )
        yield Notice("discount_range", said, **mt)
    yield from caveats(gain)


def write_fair_rates(path: PathLike, result: Result, base: Rates, settings: Settings) -> None:
    """The prices of `base`, with the supported discounts in place of its own."""
    rows = result["discounts"]
    if result.failures or all(row["supported"] is None for row in rows):
        cause = "an input could not be read" if result.failures else "the test shows nothing"
        said = f"{{reasons:lines}}\n{{file}} was not written, as {cause}."
        reasons = result.failures or result.findings
        raise InputError(Notice("no rates", said, reasons=reasons, file=File(path)))
    rates, remarks = _fair_rates(rows, base, settings)
    heading = "The discounts that a timed test supports, from xliffeval price --fair."
    if rates.steps:
        heading += "\nRemove [mt_by_fms] to pay all MT the flat mt rate."
    save_rates(rates, path, heading, remarks)
    if any(part.has_grid for part in base.parts[1:]):
        said = "The fair discounts replace those that single vendors and language pairs had."
        result.warnings.append(Notice("grids replaced", said))


def _fair_rates(rows: Sequence[Row], base: Rates, settings: Settings) -> tuple[Rates, Row]:
    """With a remark on each band."""
    percents = dict(_general(base, settings).bands)
    remarks = {
        band: "not measured" if percent == FULL else "not measured, kept as it was"
        for band, percent in percents.items()
    }
    for row in rows:
        if not row["step"]:
            percents[row["band"]] = _pays(row)
            remarks[row["band"]] = (
                "the test allows no conclusion"
                if row["supported"] is None
                else f"break-even {row['break_even']:z.1f}% off{interval_of(row)}"
            )
    matches = [
        match._replace(percent=percents.pop(name))
        for name, match in _ranges(settings.edges, BEST_MATCH).items()
    ]
    steps = _fair_steps(rows)
    rates = replace(
        base.without_grids(),
        matches=[match for match in matches if match.low or match.percent != FULL],
        bands={b: p for b, p in percents.items() if p != FULL or b in ("repetition", "mt")},
        metric="fms" if steps else None,
        steps=steps,
    )
    return rates, remarks


def _fair_steps(rows: Sequence[Row]) -> list[Step]:
    """A step that the test did not meet pays like the next one with more editing."""
    measured = {row["step"]: _pays(row) for row in rows if row["step"]}
    steps, percent = [], FULL
    for name, scores in reversed(_ranges(FMS_EDGES, 100).items()):
        percent = measured.get(name, percent)
        steps.append(scores._replace(percent=percent))
    return steps if set(measured.values()) - {FULL} else []


def _ranges(edges: Sequence[int], best: int) -> dict[str, Step]:
    lows = tm_bands(edges)
    highs = [best, *(low - 1 for low in lows.values())]
    return {
        name: Step(low, high, FULL) for (name, low), high in zip(lows.items(), highs, strict=False)
    }


def _pays(row: Row) -> Decimal:
    """Rounded in the translator's favour, so that no discount exceeds what is supported."""
    off = Decimal(row["supported"] or 0).quantize(Decimal("0.1"), ROUND_FLOOR)
    return max(FULL - off.normalize(), Decimal(1))
