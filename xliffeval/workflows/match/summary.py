"""The results of `match`."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from xliffeval.bands import band_order
from xliffeval.columns import Column, columns_for
from xliffeval.notices import Notice
from xliffeval.result import Chart, Result, tabulate
from xliffeval.settings import Settings
from xliffeval.spoken import coverage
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
_TM_MATCH = Column("tm_match", "TM match", help="Of the closest TM entry, by our formula.")
_INTERNAL = Column(
    "internal", "Matches the job", "label", help="Its best match is an earlier segment."
)
_REBUILT = Column("rebuilt", "Rebuilt", help="Segments whose suggestion was rebuilt from the TM.")


def volumes(table: pl.DataFrame, entries: int, settings: Settings, minimum: int) -> Result:
    rows = table.filter(is_open(table))
    bands, files = _by_band(rows, [], settings), _by_band(rows, ["file"], settings)
    words, band = pl.col("words"), pl.col("band")
    sums = rows.select(
        total=words.sum(),
        matched=words.filter(~band.is_in(["scratch", "repetition"]) & ~pl.col("internal")).sum(),
        new=words.filter(band == "scratch").sum(),
        repeated=words.filter(band == "repetition").sum(),
        internal=words.filter("internal").sum(),
    ).row(0, named=True)
    size = "Of {total:#word} to translate, {new:,.0f} have no match of {minimum}% or more"
    size += " in {entries:#TM entry/TM entries}." if entries else ", with no TM given."
    said = (
        "Of the rest, {matched:,.0f} have a TM match, {internal:,.0f} resemble an earlier segment "
        "of the job, and {repeated:,.0f} are repetitions."
    )
    findings = [
        Notice("volume", size, entries=entries, minimum=minimum, **sums),
        Notice("leverage", said, **sums),
    ]
    if closed := table.height - rows.height:
        said = "Not counted: {n:#segment} locked, excluded or empty."
        findings.append(Notice("left out", said, n=closed))
    return Result(
        "TM analysis",
        findings,
        [
            tabulate("bands", "By match band", _VOLUME, bands),
            tabulate("files", "By file", [*columns_for("file"), *_VOLUME], files, detail=True),
        ],
        [Chart("Words by match band", "bars", "bands", "band", ["words"])],
        method=[FORMULA],
        columns=[_TM_MATCH, _INTERNAL],
        facts=coverage(rows),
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
    said = (
        "Rebuilt {n:#suggestion} from the TM. They are what the tool most likely offered, and "
        "their rows are marked as rebuilt."
    )
    findings = [Notice("rebuilt", said, n=done.table["rebuilt"].sum())]
    said = "Not rebuilt, as {why}: {n:#segment}."
    findings += [Notice("not rebuilt", said, why=why, n=n) for why, n in done.not_rebuilt.items()]
    columns = [*columns_for("band", "segments", "words"), _REBUILT, *columns_for("fms", "ter")]
    return Result(
        "Rebuilt suggestions",
        findings,
        [tabulate("bands", "By match band", columns, bands)],
        warnings=list(_doubts(done)),
        method=[FORMULA],
        columns=[_TM_MATCH, replace(_REBUILT, kind="label")],
        working=done.table,
    )


def _doubts(done: Rebuilt) -> Iterator[Notice]:
    if done.later_entries:
        said = (
            "Left out {n:#TM entry/TM entries} that the delivery itself may have added. For a sure "
            "result, pass the TM as it was before the job."
        )
        yield Notice("updated tm", said, n=done.later_entries)
    if done.own_text:
        said = (
            "For {n:#exact match/exact matches}, the TM holds the delivered text. That means "
            "unedited only if the TM was not updated after the job."
        )
        yield Notice("updated tm", said, n=done.own_text)
