"""The discounts that timings justify."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_FLOOR, Decimal

import polars as pl

from xliffeval.bands import band_order, step, tm_bands
from xliffeval.columns import Column, columns_for, interval_columns
from xliffeval.notices import counted, interval
from xliffeval.result import Chart, Mark, Result, Row, tabulate
from xliffeval.settings import Settings
from xliffeval.stats.evidence import caveats, data_needed
from xliffeval.stats.gains import gains
from xliffeval.workflows.price.money import FULL
from xliffeval.workflows.price.rates import BEST_MATCH, Rates, Step, Terms
from xliffeval.workflows.price.rates_writer import rates_text
from xliffeval.workflows.price.tariffs import with_percents

FMS_EDGES = (50, 75, 85, 95, 100)
NO_BASELINE = (
    "Time some segments of the same documents with no suggestion (`xliffeval prepare` sets that "
    "up), or give the speed from scratch with --baseline-wph."
)

_ENDS = ("low", "high", "min", "max")
_COLUMNS = [
    *columns_for("band"),
    Column("step", "FMS step", "label", detail=True),
    *columns_for("segments", "words"),
    Column("translators", "Translators"),
    Column(
        "break_even", "Break-even", "percent", 1, "The discount that keeps hourly pay the same."
    ),
    *interval_columns(kind="percent"),
    Column("min", "Least", "percent", 1, "The lowest of the translators' own break-evens."),
    Column("max", "Most", "percent", 1, "The highest of the translators' own break-evens."),
    Column("thin", "Little data", "label", help="A side has too few segments.", detail=True),
    Column("supported", "Supported", "percent", 1, "The discount that the timings justify."),
    Column("agreed", "In the rates", "percent", 1, "What the general rates take off this work."),
]
_METHOD = [
    "A translator's break-even discount is 1 − scratch words per hour ÷ the band's. The figure is "
    "the mean over translators, times the share of the rate that pays for editing. A gain of 25% "
    "is a discount of 20%.",
    "Supported is the lower end of the 95% interval, and never below 0. It is empty where the "
    "design of the test allows no conclusion.",
    "Easy sentences get high FMS and are quick from scratch too, so FMS steps look like gains even "
    "where MT saves nothing. Their supported discounts are scaled down until, weighted by words, "
    "they do not exceed the mt band's.",
]


def break_evens(
    table: pl.DataFrame, baseline_wph: float | None, share: float, keys: Sequence[str] = ()
) -> list[Row]:
    """The rows of `gains`, with the discounts as shares of the whole rate."""
    found = gains(table, keys, baseline_wph).with_columns(
        pl.col("break_even") * share,
        *((pl.col(f"break_even_{end}") * share).alias(end) for end in _ENDS),
    )
    supported = pl.when("comparable").then(pl.col("low").clip(lower_bound=0))
    return found.with_columns(supported=supported.fill_nan(None)).to_dicts()


def fair_discounts(table: pl.DataFrame, settings: Settings, share: float, rates: Rates) -> Result:
    delivered = table.filter("_delivered").with_columns(
        step=pl.when(pl.col("band") == "mt").then(step(pl.col("fms"), FMS_EDGES))
    )
    delivered = delivered.with_columns(_agreed=_agreed(delivered, rates, settings))
    measured = {row["band"]: row for row in break_evens(delivered, settings.baseline_wph, share)}
    volumes = _volumes(delivered, "band")
    rows = []
    for band in band_order(settings.edges):
        if band in measured:
            rows.append(measured[band] | volumes[band] | {"step": None})
            if band == "mt":
                rows += _mt_steps(delivered, measured[band], settings.baseline_wph, share)
    chart = Chart(
        "Break-even discount by band",
        "intervals",
        "discounts",
        "band",
        ["break_even"],
        low="low",
        high="high",
        marks=[Mark("y", 0)],
    )
    return Result(
        "Fair discounts",
        list(_findings(rows, share, delivered["_seconds"].count() > 0)),
        [tabulate("discounts", "Discounts", _COLUMNS, rows)],
        [chart] if rows else [],
        method=list(_METHOD),
    )


def _volumes(rows: pl.DataFrame, key: str) -> dict[str, Row]:
    words, discount = pl.col("words").sum(), pl.col("_agreed")
    agreed = pl.when(discount.count() > 0, words > 0).then(
        (discount * pl.col("words")).sum() / words
    )
    groups = rows.group_by(key).agg(segments=pl.len(), words=words, agreed=agreed.round(9))
    return {row[key]: row for row in groups.drop_nulls(key).to_dicts()}


def _general(rates: Rates, settings: Settings) -> Terms:
    return replace(rates, unit="word", rate=FULL, pairs={}).terms(None, None, None, settings.edges)


def _agreed(rows: pl.DataFrame, rates: Rates, settings: Settings) -> pl.Series | None:
    """What the general rates take off each row. With MT steps, that is not the flat mt rate."""
    if not (rates.matches or rates.bands or rates.steps):
        return None
    rows = rows.with_columns(_origin="origin", _match="match")
    return 100 - with_percents(rows, _general(rates, settings))["_percent"].cast(pl.Float64)


def _mt_steps(rows: pl.DataFrame, mt: Row, baseline_wph: float | None, share: float) -> list[Row]:
    volumes = _volumes(rows, "step")
    found = {row["step"]: row for row in break_evens(rows, baseline_wph, share, ["step"])}
    steps: list[Row] = [
        found[name] | volumes[name] | {"band": f"mt, FMS {name}"}
        for name in tm_bands(FMS_EDGES)
        if name in found
    ]
    # Steps that nobody timed are paid in full, and so are listed.
    steps += [
        volumes[name] | {"band": f"mt, FMS {name}", "supported": None}
        for name in tm_bands(FMS_EDGES)
        if name in volumes and name not in found
    ]
    claimed = sum((row["supported"] or 0) * row["words"] for row in steps)
    allowed = (mt["supported"] or 0) * sum(volume["words"] for volume in volumes.values())
    for row in steps:
        if mt["supported"] is None:
            row["supported"] = None
        elif row["supported"] and claimed > allowed:
            row["supported"] *= allowed / claimed
    return steps


def _findings(rows: Sequence[Row], share: float, timed: bool) -> Iterator[str]:
    bands = {row["band"]: row for row in rows if not row["step"]}
    if not bands:
        yield (
            f"No discount can be measured, as nobody has timed work both from scratch and in "
            f"another band. {NO_BASELINE}"
            if timed
            else "No discount can be measured, as the files hold no editing times."
        )
        return
    if mt := bands.pop("mt", None):
        yield from _of_mt(mt)
    if others := [
        f"{row['supported']:.1f}% for {band}{' (on little data)' * row['thin']}"
        for band, row in bands.items()
        if row["supported"]
    ]:
        yield f"In the other bands the timings support {', '.join(others)}."
    if not mt:
        yield from dict.fromkeys(text for row in bands.values() for text in caveats(row))
    if over := [
        f"{row['band']} ({row['agreed']:.3g}% off, against {max(row['high'], 0):.3g}% at most)"
        for row in rows
        if row.get("agreed") and row["supported"] is not None and row["agreed"] > row["high"]
    ]:
        yield f"The rates take more off than the time saved in {', '.join(over)}."
    yield (
        f"These figures take {share * 100:g}% of the rate to pay for editing."
        if share < 1
        else "These figures take the whole rate to pay for editing. If part of it pays for "
        "research, checks or handling, which do not get faster, lower --editing-share."
    )


def interval_of(row: Row) -> str:
    return interval(row["low"], row["high"], "z.1f", "%")


def _of_mt(mt: Row) -> Iterator[str]:
    if mt["supported"]:
        verdict = f"The timings support {mt['supported']:.1f}% off."
    elif mt["comparable"]:
        settled = mt["high"] is not None and mt["high"] <= 0
        verdict = f"The timings support no discount. {'' if settled else data_needed(mt)}".strip()
    else:
        verdict = "This test cannot support a discount, whatever the interval."
    yield f"MT breaks even at a discount of {mt['break_even']:z.1f}%{interval_of(mt)}. {verdict}"
    if mt["translators"] > 1:
        yield (
            f"The {counted(mt['translators'], 'translator')} break even at anywhere from "
            f"{mt['min']:z.1f}% to {mt['max']:z.1f}%. A larger discount than their own lowers a "
            "person's hourly pay."
        )
    yield from caveats(mt)


def fair_rates(rows: Sequence[Row], base: Rates, settings: Settings) -> str:
    """A rates file with the prices of `base`, and the supported discounts in place of its own."""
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
                + ", on little data" * row["thin"]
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
    heading = "The discounts that a timed test supports, from xliffeval price --fair."
    if steps:
        heading += "\nRemove [mt_by_fms] to pay all MT the flat mt rate."
    return rates_text(rates, heading, remarks)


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
    discount = Decimal(row["supported"] or 0).quantize(Decimal("0.1"), ROUND_FLOOR)
    return max(FULL - discount, Decimal(1))
