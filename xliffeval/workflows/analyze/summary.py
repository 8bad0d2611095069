"""Puts the tables, charts and findings of `analyze` together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from xliffeval.bands import UNTIMED
from xliffeval.columns import COLUMNS, Column, columns_for, header_key, interval_columns
from xliffeval.intake.times import chosen_seconds, retimed
from xliffeval.notices import Notice
from xliffeval.result import Result, Row, Table, tabulate
from xliffeval.settings import PAPER_OUTLIERS, Settings
from xliffeval.stats import sources
from xliffeval.stats.adjustment import adjusted_gain, cells
from xliffeval.stats.disguised_mt import on_suspect_bands, suspect_bands
from xliffeval.stats.figures import figures, gain_cells, known_sum, natural
from xliffeval.stats.gains import Gain, faster, gains
from xliffeval.stats.paces import IS_MT_OR_SCRATCH, has_estimates, of_one_kind, timed
from xliffeval.workflows.analyze import breakdowns, effort, findings
from xliffeval.workflows.analyze.charts import charts
from xliffeval.workflows.analyze.columns import (
    ADJUSTED,
    INTERVAL,
    MEAN_WPH,
    ROUGH,
    figure_columns,
    speed,
)
from xliffeval.workflows.analyze.revision import add_revision
from xliffeval.workflows.analyze.thresholds import STEP, Curve, curves

RULES = (PAPER_OUTLIERS, "0.5:30", "iqr", "cap", "none")
_IS_TRANSLATION = pl.col("band") != "revision"

METHOD = [
    "Each suggestion is scored against its post-edit, with each inline tag as one token. FMS is "
    "Okapi's character 3-gram Dice score, weighted by source words. TER, BLEU and chrF equal "
    "sacrebleu's corpus scores.",
    "Words per hour is summed source words over summed editing time, without locked, untimed and "
    "outlying segments. Outliers still count in word counts and edit rates.",
    "A gain is each translator's speed in a band over their own speed from scratch, minus 1, "
    "averaged over translators (Parra Escartín and Arcedillo 2015). Its 95% interval is a t "
    "interval over translators, or a jackknife over segments if there is only one. It is "
    "established if the interval lies above zero, each side has 30 segments and 400 words, every "
    "row has a translator, and both kinds of work were timed on the same documents.",
    "On different documents, five or more a side, the interval is a jackknife over documents, and "
    "a gain is called observed.",
    "The adjusted gain comes from a Poisson fit of seconds = words × translator × document × band.",
    "A threshold is the first 5-point step at which an isotonic fit of MT time over the "
    "translator's own scratch time is below 1. Its interval is a seeded bootstrap over "
    "translators.",
]


def summarize(
    table: pl.DataFrame, settings: Settings, by: Sequence[str], timing_help: Sequence[str]
) -> Result:
    """Of a table from `with_times`. The findings are in no order yet."""
    compared = of_one_kind(table)
    estimated = has_estimates(compared)
    people = figures(table, ["translator"], settings)
    compared_people = people.filter(estimated=estimated)
    bands = _bands(compared, compared_people, settings)
    by_band = {gain.band: gain for gain in gains(compared, (), settings.baseline_wph)}
    found = list(curves(compared, by_band["mt"])) if "mt" in by_band else []
    is_pooled = compared_people["translator"].n_unique() > 1
    of_bands = figure_columns(ADJUSTED, MEAN_WPH, pem=settings.pem, pooled=is_pooled)
    of_people = columns_for("translator", "band") + figure_columns(pem=settings.pem, pooled=False)
    result = Result(
        "Post-editing analysis",
        tables=[
            tabulate("bands", "By match band", [COLUMNS["band"], *of_bands], bands),
            tabulate("translators", "By translator", of_people, people),
        ],
        method=[*METHOD, sources.METHOD] if people["estimated"].any() else list(METHOD),
    )
    breakdowns.add_engines(result, table, settings)
    result.tables += [
        _paired(by_band.get("mt")),
        _sensitivity(table.filter(_estimated=estimated), settings),
        *_threshold_tables(found, estimated),
        _spread(table),
    ]
    result.charts += charts(result, found, is_pooled)
    add_revision(result, table, by_month="month" in map(header_key, by))
    breakdowns.add_groups(result, table, by, settings)
    effort.add_equal_editing(result, compared, estimated)
    effort.add_tag_cost(result, compared)
    effort.add_under_editing(result, compared)
    result.tables.append(_excluded(table))
    result.findings += sources.on_sources(table, compared, settings)
    result.findings += _findings(result, table, by_band, found, timing_help)
    if suspect := suspect_bands(table, settings.edges):
        result.findings.append(on_suspect_bands(suspect))
    return result


def _findings(
    result: Result,
    table: pl.DataFrame,
    by_band: Mapping[str, Gain],
    found: Sequence[Curve],
    timing_help: Sequence[str],
) -> Iterator[Notice]:
    bands = {row["band"]: row for row in result["bands"]}
    has_times = table.select(chosen_seconds().count()).item() > 0
    if mt := by_band.get("mt"):
        yield from findings.on_mt_gain(mt, bands["mt"]["gain_adjusted"])
        if found:
            yield findings.on_threshold(found, mt)
    else:
        yield from findings.on_speed(bands)
        yield findings.on_no_gain(bands, has_times, timing_help)
    yield from findings.on_sensitivity(result["sensitivity"])
    yield from findings.on_editing(bands)
    yield from findings.on_other_gains([by_band[band] for band in bands if band in by_band])
    if table["_source"].count() + table["status"].count():
        yield from findings.on_missing_suggestions(bands)
    notable = [row for row in result["excluded"] if has_times or row["reason"] != UNTIMED]
    yield from findings.on_left_out(notable, table.select(_IS_TRANSLATION.sum()).item())


def _bands(table: pl.DataFrame, people: pl.DataFrame, settings: Settings) -> list[Row]:
    mean_wph = dict(people.group_by("band").agg(pl.mean("wph")).rows())
    times = cells(timed(table), pl.col("band"), "_seconds", "words")
    rows = figures(table, [], settings).to_dicts()
    for row in rows:
        row["mean_wph"] = mean_wph.get(row["band"])
        row["gain_adjusted"] = adjusted_gain(times, row["band"])
    return rows


def _paired(mt: Gain | None) -> Table:
    columns = [
        *columns_for("translator"),
        speed("scratch_wph", "From scratch"),
        speed("mt_wph", "With MT"),
        *columns_for("gain", "estimated"),
    ]
    rows: list[Row] | pl.DataFrame = []
    if mt:
        rows = pl.DataFrame(mt.speeds, ["translator", "mt_wph", "scratch_wph"], orient="row")
        gain = pl.Series(map(faster, mt.ratios))
        rows = rows.with_columns(gain=gain, estimated=mt.estimated).sort(natural("translator"))
    note = "The MT gain is the mean of these gains."
    return tabulate("paired", "Each translator's words per hour", columns, rows, note, detail=True)


def _excluded(table: pl.DataFrame) -> Table:
    rows = (
        table.lazy()
        .filter(_IS_TRANSLATION)
        .drop_nulls("excluded")
        .group_by(reason="excluded")
        .agg(
            segments=pl.len(),
            words=known_sum(pl.col("words")),
            hours=known_sum(pl.col("seconds")) / 3600,
        )
        .sort("segments", "reason", descending=[True, False])
    )
    note = "Untimed rows and outliers still count in word counts and edit rates; the rest do not."
    columns = [Column("reason", "Reason", "label"), *columns_for("segments", "words", "hours")]
    return tabulate("excluded", "Left out", columns, rows.collect(engine="in-memory"), note)


def _sensitivity(table: pl.DataFrame, settings: Settings) -> Table:
    needed = ("band", "translator", "document", "file", "words", "seconds", "estimated_seconds")
    rows = table.select(*needed, "excluded", "_delivered", "_estimated").filter(IS_MT_OR_SCRATCH)
    found = [
        {"rule": rule, "segments": gain.segments + gain.scratch_segments}
        | {"estimated": gain.estimated, **gain_cells(gain)}
        for rule in dict.fromkeys([*RULES, settings.outliers])
        for gain in gains(retimed(rows, rule), (), settings.baseline_wph)
    ]
    rule = Column("rule", "Times that count", "label")
    columns = [rule, *columns_for("segments", "gain"), *INTERVAL, ROUGH, COLUMNS["estimated"]]
    note = "The first rule is the default, and that of Parra Escartín and Arcedillo."
    return tabulate("sensitivity", "MT gain under each outlier rule", columns, found, note)


def _threshold_tables(found: Sequence[Curve], estimated: bool) -> list[Table]:
    metric = Column("metric", "Score", "label")
    columns = [
        metric,
        Column(
            "threshold", "Threshold", help="MT saves time from this score up; for TER, below it."
        ),
        *interval_columns(digits=0),
    ]
    step = Column("step", "Step", help=f"The lowest score of a {STEP}-point step.")
    rows = [curve._asdict() for curve in found]
    note = "MT saves time from the FMS and BLEU thresholds up, and below the TER threshold."
    if estimated:
        note += " The times are estimated from timestamps."
    none = all(curve.everywhere or curve.threshold is None for curve in found)
    steps = [row for curve in found for row in curve.steps]
    of_steps = [metric, step, *columns_for("segments", "words", "wph", "gain", "estimated")]
    return [
        tabulate("thresholds", "Where MT starts to pay", columns, rows, note, detail=none),
        tabulate("steps", "MT gain by score", of_steps, steps, detail=True),
    ]


def _spread(table: pl.DataFrame) -> Table:
    own_kind = pl.col("band").is_in(["mt", "unknown", "repetition"])
    kind = pl.when(own_kind).then("band").otherwise("origin")
    rows = (
        table.lazy()
        .filter("_delivered", pl.col("fms").is_not_null())
        .group_by(origin=kind, fms=(pl.col("fms") // STEP * STEP).cast(pl.Int32))
        .agg(segments=pl.len())
        .sort("origin", "fms")
    )
    origin, fms, segments = columns_for("origin", "fms", "segments")
    columns = [origin, replace(fms, digits=0), segments]
    return tabulate("spread", "Spread of edit scores", columns, rows.collect(), detail=True)
