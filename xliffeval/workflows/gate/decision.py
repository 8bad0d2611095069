"""Applies a threshold to a new job: which segments pass, and why each other one does not."""

from dataclasses import replace

import polars as pl

from xliffeval.bands import LABELLED
from xliffeval.columns import Column, columns_for
from xliffeval.errors import InputError
from xliffeval.notices import Notice
from xliffeval.result import Result, tabulate
from xliffeval.workflows.gate.faults import REASONS, faults
from xliffeval.workflows.gate.tradeoff import is_below
from xliffeval.workflows.qe.rows import IS_MT, MT_TEXT, TRAINED_ON, origin_warnings

PASSED = "passed"
_DECISIONS = (Column("decision", "Decision", "label"), *columns_for("segments", "words"))
_PASSED = (
    *columns_for("file"),
    *(replace(column, detail=True) for column in columns_for("document", "source")),
    *columns_for("id", "qe", "words", "suggestion"),
)


def decide(table: pl.DataFrame, threshold: float) -> Result:
    """The result's segments have `gate`: `passed`, or the first reason why not."""
    if table.select(pl.col("qe").filter(IS_MT).count()).item() == 0:
        said = (
            "No MT here has a score in `qe`. Score it with --model, or bring scores with --labels."
        )
        raise InputError(Notice("no scores", said))
    target, mt = pl.col("target").str.strip_chars(), MT_TEXT.str.strip_chars()
    status = pl.col("status")
    # A table with only source and MT has neither a target nor a status.
    emptied = target.is_null() & status.is_not_null()
    reviewed = pl.col("reviewed_target").cast(pl.String) if "reviewed_target" in table else target
    reasons = {
        "excluded": pl.col("excluded") == LABELLED,
        "already locked": pl.col("locked"),
        "not MT": ~IS_MT,
        "label for another segment": pl.col("_mislabelled") if "_mislabelled" in table else False,
        "rejected in review": pl.col("_rejected"),
        "no score": pl.col("qe").is_null(),
        # Locking it would deliver an empty segment, or the source.
        "MT not in the target": (status == "untranslated") | emptied,
        "no source or MT to check": pl.col("source").is_null() | MT_TEXT.is_null(),
        "already edited": (target != mt) | (target != reviewed.str.strip_chars()),
    }
    verdict = pl.coalesce(
        *(pl.when(holds).then(pl.lit(reason)) for reason, holds in reasons.items()),
        pl.when(is_below("qe", threshold)).then(pl.lit("below the threshold")),
        pl.lit(faults(table)),
        pl.lit(PASSED),
    )
    table = table.with_columns(gate=verdict)
    decisions = (
        table.group_by(decision="gate")
        .agg(pl.col("words").sum(), segments=pl.len())
        .sort(pl.col("decision") != PASSED, -pl.col("segments").cast(int), "decision")
    )
    passed = table.filter(pl.col("gate") == PASSED)
    listed = passed.with_columns(suggestion=MT_TEXT)
    said = (
        "At the threshold {at:g}, {passed[0]:,} of {all[0]:#segment} can skip post-editing: "
        "{passed[1]:,.0f} of {all[1]:#word}."
    )
    part, whole = ((rows.height, rows["words"].sum()) for rows in (passed, table))
    findings = [Notice("passed", said, at=threshold, passed=part, all=whole)]
    if faulty := table["gate"].is_in(list(REASONS.values())).sum():
        said = (
            "{n:#segment} scored well enough, but must be post-edited for broken numbers or tags, "
            "or for want of a translation."
        )
        findings.append(Notice("faulty", said, n=faulty))
    return Result(
        "Quality gate",
        findings=findings,
        tables=[
            tabulate("decisions", "Decisions", _DECISIONS, decisions),
            tabulate("passed", "Passed segments", _PASSED, listed, link=("file", "id")),
        ],
        columns=[replace(_DECISIONS[0], key="gate"), TRAINED_ON],
        warnings=origin_warnings(table),
        method=[
            "MT passes if it scores at least the threshold, stands unedited in the target, is no "
            "copy of the source, and has the source's tags, placeholders and numbers."
        ],
        working=table,
    )
