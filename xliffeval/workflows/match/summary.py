"""The results of `match`."""

import polars as pl

from xliffeval.bands import band_order
from xliffeval.columns import Column, columns_for
from xliffeval.notices import counted
from xliffeval.result import Chart, Result, tabulate
from xliffeval.settings import Settings
from xliffeval.stats.figures import figures
from xliffeval.workflows.match.leverage import is_open
from xliffeval.workflows.match.rates import FORMULA
from xliffeval.workflows.match.rebuild import Rebuilt

_VOLUME = [
    *columns_for("band", "segments", "words"),
    Column("percent", "Share", "percent", 1, "Of the words to translate."),
    Column(
        "internal_words",
        "Internal",
        help="Of the band's words, those whose best match is an earlier segment of the job.",
    ),
]
_REBUILT = Column("rebuilt", "Rebuilt", help="Segments whose suggestion was rebuilt from the TM.")


def volumes(table: pl.DataFrame, entries: int, settings: Settings, minimum: int) -> Result:
    rows = table.filter(is_open(table))
    bands, files = _by_band(rows, [], settings), _by_band(rows, ["file"], settings)
    words, band = pl.col("words"), pl.col("band")
    total, new, repeated, internal = rows.select(
        total=words.sum(),
        new=words.filter(band == "scratch").sum(),
        repeated=words.filter(band == "repetition").sum(),
        internal=words.filter("internal").sum(),
    ).row(0)
    matched = total - new - repeated - internal
    against = f"against {counted(entries, 'TM entry', 'TM entries')}" if entries else "with no TM"
    findings = [
        f"{counted(total, 'word')} in {counted(rows.height, 'segment')}, {against}.",
        f"Words with a TM match: {matched:,.0f}. Internal fuzzies: {internal:,.0f}. Repetitions: "
        f"{repeated:,.0f}. No match of {minimum}% or more (scratch): {new:,.0f}.",
    ]
    if closed := table.height - rows.height:
        findings.append(f"Not counted: {counted(closed, 'segment')} locked, excluded or empty.")
    return Result(
        "TM analysis",
        findings,
        [
            tabulate("bands", "By match band", _VOLUME, bands),
            tabulate("files", "By file", [*columns_for("file"), *_VOLUME], files, detail=True),
        ],
        [Chart("Words by match band", "bars", "bands", "band", ["words"])],
        method=[FORMULA],
        working=table,
    )


def _by_band(rows: pl.DataFrame, keys: list[str], settings: Settings) -> pl.DataFrame:
    words = pl.col("words")
    return (
        rows.group_by(*keys, "band")
        .agg(segments=pl.len(), words=words.sum(), internal_words=words.filter("internal").sum())
        .with_columns(percent=100 * words / (words.sum().over(keys) if keys else words.sum()))
        .sort(*keys, pl.col("band").cast(pl.Enum(band_order(settings.edges))))
    )


def rebuilding(done: Rebuilt, settings: Settings) -> Result:
    counts = done.table.group_by("band").agg(pl.col("rebuilt").sum())
    bands = figures(done.table, [], settings).join(counts, on="band", maintain_order="left")
    findings = [
        f"Rebuilt {counted(done.table.filter('rebuilt').height, 'suggestion')} from the TM. "
        "They are what the tool most likely offered, and the rows mark them as `rebuilt`.",
        *(
            f"Not rebuilt, as {reason}: {counted(number, 'segment')}."
            for reason, number in done.not_rebuilt.items()
        ),
    ]
    warnings = []
    if done.later_entries:
        warnings.append(
            f"Left out {counted(done.later_entries, 'TM entry', 'TM entries')} that the delivery "
            "itself may have added. For a sure result, pass the TM as it was before the job."
        )
    if done.own_text:
        warnings.append(
            f"For {counted(done.own_text, 'exact match', 'exact matches')}, the TM holds the "
            "delivered text. That means unedited only if the TM was not updated after the job."
        )
    columns = [*columns_for("band", "segments", "words"), _REBUILT, *columns_for("fms", "ter")]
    return Result(
        "Rebuilt suggestions",
        findings,
        [tabulate("bands", "By match band", columns, bands)],
        warnings=warnings,
        method=[FORMULA],
        working=done.table,
    )
