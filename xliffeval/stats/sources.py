"""Says where the times and the scratch speeds behind a result came from."""

from collections.abc import Iterator

import polars as pl

from xliffeval.columns import LANGUAGES
from xliffeval.intake.times import retimed
from xliffeval.notices import File, Label, Notice, Person
from xliffeval.settings import Settings
from xliffeval.stats.paces import (
    DOCUMENT,
    IS_MT_OR_SCRATCH,
    IS_SCRATCH,
    MIN_SEGMENTS,
    MIN_WORDS,
    has_estimates,
    is_estimated,
    is_little,
    timed,
    words_per_hour,
)

METHOD = (
    "An estimated time is the gap between a segment's first timestamp and the same person's "
    "previous one, in any file. Breaks, batch operations, other people's stamps and dates from a "
    "TM are left out, and so is a later read-through. Estimates establish no gain."
)
OF_THE_ANSWER = ("other_languages", "unused_stamps")
"""The kinds of finding that belong beside a gain or a verdict."""


def on_sources(table: pl.DataFrame, compared: pl.DataFrame, settings: Settings) -> Iterator[Notice]:
    """`compared` is the table with one kind of time, as the figures across people have it."""
    yield from _on_estimates(table, compared)
    yield from _on_languages(compared)
    if settings.times == "auto":
        yield from _on_unused_stamps(table)
    if settings.times == "stamps":
        yield from _on_accuracy(table, settings.outliers)
    yield from _on_unfit_stamps(table)
    if settings.baseline_wph:
        yield from _on_baseline(compared, settings.baseline_wph)


def people_in(rows: pl.DataFrame | pl.LazyFrame) -> list[Person]:
    names = rows.lazy().select(pl.col("translator").unique().sort()).collect().to_series()
    return [Person(name or "?") for name in names]


def _on_estimates(table: pl.DataFrame, compared: pl.DataFrame) -> Iterator[Notice]:
    if not has_estimates(table):
        return
    estimated = people_in(table.lazy().filter(is_estimated(table)))
    recorded = people_in(timed(table).filter(~is_estimated(table)))
    if not recorded:
        said = (
            "All speeds are estimates from the segments' timestamps, and leave out breaks and any "
            "later read-through. They are personal data: share them with care."
        )
        yield Notice("estimated", said)
        return
    left_out = recorded if has_estimates(compared) else estimated
    said = (
        "The speeds of {estimated:q} are estimates from timestamps, and are never mixed with "
        "recorded times. So the figures for several people leave out the times of {left_out:q}. "
        "--times stamps estimates everybody's."
    )
    yield Notice("estimated", said, estimated=estimated, left_out=left_out)


def _on_languages(table: pl.DataFrame) -> Iterator[Notice]:
    pair = pl.concat_str(
        (pl.col(name).str.extract("^([A-Za-z]+)").str.to_lowercase() for name in LANGUAGES),
        separator=" > ",
    )
    sides = (
        timed(table)
        .filter(IS_MT_OR_SCRATCH)
        .group_by("translator", *LANGUAGES, is_scratch=IS_SCRATCH)
        .agg(pl.col("words").sum())
        .with_columns(pair=pair)
        .drop_nulls("pair")
        .collect(engine="in-memory")
    )
    has_scratch = pl.col("is_scratch").any()
    mt = sides.with_columns(is_matched=has_scratch.over("translator", "pair")).filter(
        has_scratch.over("translator"), ~pl.col("is_scratch")
    )
    if (apart := mt.filter(~pl.col("is_matched")))["words"].sum() * 2 > mt["words"].sum():
        said = (
            "The MT in {pairs} is set against work from scratch in other languages, so the gain "
            "may be the difference between the languages. Add jobs from scratch in the same pair."
        )
        yield Notice("other_languages", said, pairs=list(map(Label, apart["pair"].unique().sort())))


def _on_unused_stamps(table: pl.DataFrame) -> Iterator[Notice]:
    """One timed file must not put a person's whole archive aside unseen."""
    if not table["estimated_seconds"].count():
        return
    documents = (
        table.lazy()
        .filter("_delivered", ~pl.col("_estimated"))
        .group_by("translator", "file", DOCUMENT)
        .agg(pl.col("seconds", "estimated_seconds").count())
        .filter(pl.col("seconds") == 0, pl.col("estimated_seconds") > 0)
        .collect(engine="in-memory")
    )
    if documents.height:
        said = (
            "The speeds of {people:q} are from recorded times alone, which leaves out "
            "{documents:#document} with only timestamps. --times stamps uses all of the work."
        )
        people = people_in(documents)
        yield Notice("unused_stamps", said, people=people, documents=documents.height)


def _on_accuracy(table: pl.DataFrame, outliers: str) -> Iterator[Notice]:
    """Of people who have both kinds of time, in the documents that have both."""
    both = pl.all_horizontal(pl.col("seconds", "_seconds").count() > 0)
    rows = table.filter(both.over("translator", "file", DOCUMENT))
    estimated, recorded = (
        side.group_by("translator").agg(wph=words_per_hour()).drop_nulls("wph")
        for side in (rows, retimed(rows.with_columns(_estimated=False), outliers))
    )
    people = estimated.join(recorded, "translator", suffix="_recorded", nulls_equal=True)
    if (errors := (people["wph"] / people["wph_recorded"] - 1) * 100).len():
        said = (
            "For {people:#translator} with recorded times too, the estimated speed is typically "
            "{usual:.0f}% off the recorded one (from {least:+z.0f}% to {most:+z.0f}%)."
        )
        figures = {"usual": errors.abs().median(), "least": errors.min(), "most": errors.max()}
        yield Notice("accuracy", said, people=errors.len(), **figures)


def _on_unfit_stamps(table: pl.DataFrame) -> Iterator[Notice]:
    rows = table.lazy().filter("_estimated", "_delivered").drop_nulls(["_unfit", "translator"])
    documents = (
        rows.group_by("translator", "file", DOCUMENT)
        .agg(pl.col("_unfit").mode().sort().first())
        .sort("_unfit", "file")
        .collect(engine="in-memory")
    )
    for (reason,), found in documents.group_by("_unfit", maintain_order=True):
        yield Notice(
            "unfit_stamps",
            "No time is estimated for {documents:#document} by {people:q}, because {reason}: "
            "{files}.",
            documents=found.height,
            people=people_in(found),
            reason=reason,
            files=list(map(File, found["file"].unique(maintain_order=True))),
        )


def _on_baseline(table: pl.DataFrame, wph: float) -> Iterator[Notice]:
    scratch = timed(table).filter(IS_SCRATCH)
    if people := people_in(scratch.filter(is_little().over("translator"))):
        said = (
            "--baseline-wph {wph:,g} stands in for the work from scratch of {people:q}, which is "
            f"under {MIN_SEGMENTS} segments or {MIN_WORDS} words each."
        )
        yield Notice("baseline", said, wph=wph, people=people)
    if people := people_in(scratch.filter(~is_little().over("translator"))):
        said = "--baseline-wph is not used for {people:q}, whose speed from scratch was measured."
        yield Notice("baseline", said, people=people)
