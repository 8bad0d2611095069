"""The result of `prepare`: who gets what, what was left out, and what the test can show."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from xliffeval.columns import Column, columns_for
from xliffeval.files import as_typed
from xliffeval.notices import File, Label, Notice
from xliffeval.result import Result, tabulate
from xliffeval.spoken import coverage
from xliffeval.stats.paces import MIN_SEGMENTS, MIN_WORDS
from xliffeval.stats.power import POWER, SEGMENT_SPREAD, TRANSLATOR_SPREAD, detectable_gain
from xliffeval.workflows.match.rates import FORMULA
from xliffeval.workflows.prepare.design import DRAFTED, NO_MT, UNCHANGED, Design
from xliffeval.workflows.prepare.handoff import LABELS

_TEAM_SIZES = (1, 2, 3, 4, 6, 8, 12)
_DETECTABLE = [
    Column("translators", "Translators"),
    Column("gain", "Detectable gain", "percent", help="For MT as a whole. Lower is better."),
    Column("engine_gain", "For one engine", "percent", help="Each has a share of the segments."),
]
_METHOD = (
    f"A gain is detectable if its 95% interval would stay above zero in {POWER:.0%} of tests. That "
    f"assumes that seconds per word vary by {SEGMENT_SPREAD:.0%} between segments, and speed "
    f"ratios by {TRANSLATOR_SPREAD:.0%} between translators, as in published studies."
)


def summarize(design: Design, files: Sequence[tuple[str, Path]], folder: Path) -> Result:
    job, people = design.table, len(design.translators)
    volume = {"segments": pl.len(), "words": pl.col("words").sum()}
    everyone = pl.concat(
        design.rows_of(name).select("translator", "origin", "engine", "words", "_dropped")
        for name in design.translators
    )
    shares = (
        everyone.filter(pl.col("_dropped").is_null())
        .group_by("translator", "origin", "engine")
        .agg(**volume)
        .sort(pl.col("translator").cast(pl.Enum(design.translators)), "origin", "engine")
    )
    dropped = job.drop_nulls("_dropped").group_by(reason="_dropped").agg(**volume).sort("reason")
    split = job.drop_nulls("_arm")
    arms = [split.filter(_arm=arm)["words"].to_list() for arm in range(len(design.conditions))]
    scratch, all_mt = arms[-1], [words for arm in arms[:-1] for words in arm]
    detectable = {
        size: {
            "translators": size,
            "gain": detectable_gain(all_mt, scratch, size),
            "engine_gain": detectable_gain(arms[0], scratch, size) if len(arms) > 2 else None,
        }
        for size in sorted({*_TEAM_SIZES, people})
    }
    findings = [
        Notice(
            "split",
            "Split {rows:#no-match segment} of {words:#word} between {engines:q} and scratch, for "
            "{people:#translator}.",
            rows=split.height,
            words=split["words"].sum(),
            engines=list(map(Label, design.outputs)),
            people=people,
        ),
        _what_it_can_show(people, {size: row["gain"] for size, row in detectable.items()}),
    ]
    if matches := job["match"].count():
        said = "Pre-translated from the TM: {rows:#segment}."
        findings.append(Notice("pre-translated", said, rows=matches))
    if locked := job.filter(~pl.col("_dropped").is_in(UNCHANGED)).height:
        said = "Locked and left out: {rows:#segment}. They remain to be translated after the test."
        findings.append(Notice("locked", said, rows=locked))
    said = (
        "Send each translator their folder in {folder}. Have them turn on timing, and turn off MT "
        "and TM lookup. When the files are back, run: xliffeval analyze RETURNED "
        "--labels {labels} --before {folder}"
    )
    labels = File(as_typed(folder / LABELS))
    findings.append(Notice("next-step", said, folder=File(as_typed(folder)), labels=labels))
    written = [{"translator": name, "file": path.as_posix()} for name, path in files]
    left_out = [Column("reason", "Reason", "label"), *columns_for("segments", "words")]
    given = columns_for("translator", "origin", "engine", "segments", "words")
    return Result(
        "Productivity test",
        findings,
        [
            tabulate("assignments", "Who gets what", given, shares),
            tabulate("excluded", "Left out", left_out, dropped),
            tabulate(
                "detectable",
                "Gains that this text can show",
                _DETECTABLE,
                list(detectable.values()),
                "With one translator, the gain is that person's own. With more, it is a finding "
                "about translators in general, which is harder to establish.",
            ),
            tabulate("files", "Written", columns_for("translator", "file"), written, detail=True),
        ],
        warnings=list(_weaknesses(design, arms)),
        method=[FORMULA, _METHOD],
        facts=coverage(job.select("file", "source_lang", "target_lang", "words")),
    )


def _what_it_can_show(people: int, gains: dict[int, float | None]) -> Notice:
    enough = next((size for size in gains if size >= people and gains[size] is not None), 0)
    said = "A test of this size cannot be relied on to detect any gain. "
    if enough == people:
        said = "A test of this size can detect an MT gain of about {gain:.0f}% or more."
    elif enough:
        said += "With {people} translators it could detect a gain of about {gain:.0f}% or more."
    else:
        said += "It needs more text."
    return Notice("detectable", said, people=enough, gain=gains.get(enough))


def _weaknesses(design: Design, arms: Sequence[Sequence[float]]) -> Iterator[Notice]:
    people = len(design.translators)
    if people > 1 and people % len(arms):
        said = (
            "With {people} translators, segments are not done equally often in each of the "
            "{arms} conditions. A multiple of {arms} cancels out easy and hard ones."
        )
        yield Notice("unbalanced", said, people=people, arms=len(arms))
    if any(len(arm) * people < MIN_SEGMENTS or sum(arm) * people < MIN_WORDS for arm in arms):
        said = (
            "A condition has under {rows} segments or {words} words in all, which is too few for a "
            "sound interval. Add text."
        )
        yield Notice("few-rows", said, rows=MIN_SEGMENTS, words=MIN_WORDS)
    if drafts := design.table.filter(_dropped=DRAFTED).height:
        said = (
            "Left as they are, and out of the test: {rows:#draft} that somebody may have typed. "
            "Clear them in the CAT tool to have them in the test."
        )
        yield Notice("typed-drafts", said, rows=drafts)
    if missing := design.table.filter(_dropped=NO_MT).height:
        said = "Left out, as an engine has no output for them: {rows:#segment}."
        yield Notice("no-mt", said, rows=missing)
