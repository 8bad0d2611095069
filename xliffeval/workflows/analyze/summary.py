"""Puts the tables, charts and findings of `analyze` together."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from xliffeval.bands import UNTIMED
from xliffeval.columns import COLUMNS, Column, columns_for, interval_columns
from xliffeval.intake.classify import timing
from xliffeval.result import Chart, Mark, Result, Row, Table, tabulate
from xliffeval.settings import PAPER_OUTLIERS, Settings
from xliffeval.stats.adjustment import adjusted_gain, cells
from xliffeval.stats.disguised_mt import on_suspect_bands, suspect_bands
from xliffeval.stats.figures import figures, gain_cells, known_sum
from xliffeval.stats.gains import gains, timed
from xliffeval.workflows.analyze import breakdowns, effort, findings
from xliffeval.workflows.analyze.columns import ADJUSTED, INTERVAL, MEAN_WPH, figure_columns
from xliffeval.workflows.analyze.thresholds import STEP, Curve, curves

RULES = (PAPER_OUTLIERS, "0.5:30", "iqr", "cap", "none")

METHOD = [
    "Each suggestion is scored against its post-edit, with each inline tag as one token. FMS is "
    "Okapi's character 3-gram Dice score, weighted by source words. TER, BLEU and chrF equal "
    "sacrebleu's corpus scores.",
    "Words per hour is summed source words over summed editing time, without locked, untimed and "
    "outlying segments. Outliers still count in word counts and edit rates.",
    "A gain is each translator's speed in a band over their own speed from scratch, minus 1, "
    "averaged over translators (Parra Escartín and Arcedillo 2015). Its 95% interval is a t "
    "interval over translators, or a jackknife over segments if there is only one. It is "
    "established if the interval lies above zero, every row has a translator, and a document "
    "occurs in both conditions.",
    "The adjusted gain comes from a Poisson fit of seconds = words × translator × document × band.",
    "A threshold is the first 5-point step at which an isotonic fit of MT time over the "
    "translator's own scratch time is below 1. Its interval is a seeded bootstrap over "
    "translators.",
]


def summarize(
    table: pl.DataFrame, settings: Settings, by: Sequence[str] = (), timing_help: Sequence[str] = ()
) -> Result:
    people = figures(table, ["translator"], settings)
    bands = _bands(table, people, settings)
    excluded = _excluded(table)
    sensitivity = _sensitivity(table, settings)
    found = list(curves(table, settings.baseline_wph))
    has_times = table["seconds"].count() > 0
    by_band = {gain.band: gain for gain in gains(table, (), settings.baseline_wph)}
    band_columns = [
        *columns_for("band"),
        *figure_columns(ADJUSTED, MEAN_WPH, pem=settings.pem, breakdown=False),
    ]
    people_columns = [*columns_for("translator", "band"), *figure_columns(pem=settings.pem)]
    result = Result(
        "Post-editing analysis",
        tables=[
            tabulate("bands", "By match band", band_columns, list(bands.values())),
            tabulate("translators", "By translator", people_columns, people),
        ],
        method=list(METHOD),
    )
    if mt := by_band.get("mt"):
        result.findings += findings.on_mt_gain(mt, bands["mt"]["gain_adjusted"])
    if suspect := suspect_bands(table, settings.edges):
        result.findings.append(on_suspect_bands(suspect))
    result.findings += [*findings.on_sensitivity(sensitivity.rows), *findings.on_editing(bands)]
    if mt is None:
        result.findings.append(findings.on_no_gain(bands, has_times, timing_help))
    elif found:
        result.findings.append(findings.on_threshold(found[0], mt))
    result.findings += findings.on_other_gains([by_band[b] for b in bands if b in by_band])
    if table["_source"].count() + table["status"].count():
        result.findings += findings.on_missing_suggestions(bands)
    breakdowns.add_engines(result, table, settings)
    result.tables += [sensitivity, *_threshold_tables(found), _spread(table)]
    result.charts += _charts(result, found)
    breakdowns.add_groups(result, table, by, settings)
    effort.add_equal_editing(result, table)
    effort.add_tag_cost(result, table)
    effort.add_under_editing(result, table)
    result.tables.append(excluded)
    notable = [row for row in excluded.rows if has_times or row["reason"] != UNTIMED]
    result.findings += findings.on_left_out(notable, table.height)
    return result


def _bands(table: pl.DataFrame, people: pl.DataFrame, settings: Settings) -> dict[str, Row]:
    mean_wph = dict(people.group_by("band").agg(pl.mean("wph")).rows())
    times = cells(timed(table), pl.col("band"), "_seconds", "words")
    bands = {row["band"]: row for row in figures(table, [], settings).to_dicts()}
    for band, row in bands.items():
        row |= {"mean_wph": mean_wph[band], "gain_adjusted": adjusted_gain(times, band)}
    return bands


def _excluded(table: pl.DataFrame) -> Table:
    rows = (
        table.lazy()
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
    columns = columns_for("reason", "segments", "words", "hours")
    return tabulate("excluded", "Left out", columns, rows.collect(engine="in-memory"), note)


def _sensitivity(table: pl.DataFrame, settings: Settings) -> Table:
    needed = ("band", "translator", "document", "file", "words", "seconds", "_delivered")
    rows = table.select(needed).filter(pl.col("band").is_in(["mt", "scratch"]))
    found = [
        {"rule": rule, "segments": gain.segments + gain.scratch_segments, **gain_cells(gain)}
        for rule in dict.fromkeys([*RULES, settings.outliers])
        for gain in gains(rows.with_columns(_seconds=timing(rule)[0]), (), settings.baseline_wph)
    ]
    columns = [*columns_for("rule", "segments", "gain"), *INTERVAL]
    note = f"LOW:HIGH keeps that many seconds per word; {PAPER_OUTLIERS} is the paper's rule."
    return tabulate("sensitivity", "MT gain under each outlier rule", columns, found, note)


def _threshold_tables(found: Sequence[Curve]) -> list[Table]:
    columns = [
        *columns_for("metric"),
        Column(
            "threshold", "Threshold", help="MT saves time from this score up; for TER, below it."
        ),
        *interval_columns(digits=0),
    ]
    step = Column("step", "Step", help=f"The lowest score of a {STEP}-point step.")
    rows = [curve.threshold for curve in found]
    note = "MT saves time from the FMS and BLEU thresholds up, and below the TER threshold."
    none = all(curve.everywhere or curve.threshold["threshold"] is None for curve in found)
    steps = [row for curve in found for row in curve.steps]
    of_steps = [*columns_for("metric"), step, *columns_for("segments", "words", "wph", "gain")]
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


def _charts(result: Result, found: Sequence[Curve]) -> list[Chart]:
    scratch = Mark("y", 0, "scratch speed")
    gain = Chart("Gain over scratch, with 95% intervals", "intervals", "bands", "band", ["gain"])
    charts = [
        Chart("Words per hour by band", "bars", "bands", "band", ["wph"]),
        replace(gain, low="gain_low", high="gain_high", marks=[scratch]),
        Chart("Words per hour by translator", "bars", "translators", "translator", ["wph"], "band"),
        Chart("Fuzzy match score by band", "bars", "bands", "band", ["fms"]),
        Chart("Spread of edit scores", "histogram", "spread", "fms", ["segments"], "origin"),
    ]
    for curve in found:
        metric, threshold = curve.threshold["metric"], curve.threshold["threshold"]
        title = COLUMNS[metric].title
        marks = [scratch]
        if threshold is not None and not curve.everywhere:
            marks.append(Mark("x", threshold, f"threshold {threshold}"))
        chart = Chart(f"MT gain by {title}", "lines", "steps", "step", ["gain"], size="segments")
        note, where = COLUMNS[metric].help, {"metric": metric}
        charts.append(replace(chart, where=where, marks=marks, x_title=title, note=note))
    return [c for c in charts if any(row[c.y[0]] is not None for row in result[c.table])]
