"""The trade-off on past deliveries, overall and by language and use case, as a `Result`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from xliffeval.columns import Column, columns_for, interval_columns
from xliffeval.errors import InputError, UsageError
from xliffeval.notices import counted
from xliffeval.result import Chart, Mark, Result, Row, Table, tabulate
from xliffeval.stats.figures import with_keys
from xliffeval.workflows.gate.checks import faults
from xliffeval.workflows.gate.outcomes import own_column, verdicts, with_outcomes
from xliffeval.workflows.gate.tradeoff import ALLOWED_LOSS, MIN_JUDGED, curve, recommend, workflow
from xliffeval.workflows.qe import accuracy
from xliffeval.workflows.qe.rows import IS_MT, ORACLE, origin_warnings

MAX_GROUPS = 200
_MAX_DESCRIBED = 12
"""Groups with findings and charts of their own."""
_SCORES = {"predicted": "qe", "oracle": "_oracle"}
EVERYTHING, NOTHING = "post-edit everything", "MT only"

THRESHOLD = Column("threshold", "Threshold", digits=2, help="MT that scores lower is post-edited.")
_FIGURES = (
    Column("cost", "Cost", "percent", 1, "Segments that are post-edited. Lower is cheaper."),
    Column("words", "Words", "percent", 1, "Source words that are post-edited."),
    Column("edits", "Edits", "percent", 1, "Word edits that are still made. Higher is better."),
    Column("time", "Time", "percent", 1, "Of the time to post-edit everything. Lower is faster."),
    Column("quality", "Quality", "percent", 1, "Segments that end acceptable. Higher is better."),
)
_RECOMMENDATION = (
    THRESHOLD,
    Column("segments", "Held out", help="The segments on which these figures were measured."),
    *_FIGURES,
    *interval_columns("quality_", "percent"),
    Column("target", "Target", "percent", 1, "The quality to keep."),
    Column("verdict", "Verdict", "label"),
)
_METHOD = [
    "After Alva-Manchego et al. (2021). MT that scores below the threshold, or has no score, is "
    "post-edited: it takes its editing time, and has the post-edit's quality. The rest takes no "
    "time, and has the MT's quality.",
    "The oracle's score is 1 − HTER, capped at 0: what a perfect estimator would say.",
    "The recommendation is the cheapest threshold that keeps the target, with 95% confidence, on "
    "one half of the segments. Its figures are the other half's. Unlike the curves, it also sends "
    "untranslated MT, and broken tags or numbers, to the post-editor, as --threshold does.",
]


class _Group(NamedTuple):
    values: Row
    """Empty for all rows together."""
    rows: pl.DataFrame

    @property
    def name(self) -> str:
        return ", ".join(f"“{value or 'none'}”" for value in self.values.values()) or "all MT"

    def curves(self) -> Iterator[Row]:
        """The oracle knows only the rows that have a post-edit."""
        for scores, column in _SCORES.items():
            if self.rows[column].count():
                rows = self.rows.drop_nulls(column) if scores == "oracle" else self.rows
                yield from (self.values | {"scores": scores} | row for row in curve(rows, column))

    def extremes(self) -> list[Row]:
        return [
            self.values | {"workflow": name} | workflow(self.rows, pl.lit(name == EVERYTHING))
            for name in (EVERYTHING, NOTHING)
        ]


def summarize(
    table: pl.DataFrame, by: Sequence[str], target: float | None, acceptable_ter: float
) -> Result:
    rows, left_out = _judged(table)
    rows, keys = _with_groups(rows, by)
    rows, bases = with_outcomes(rows, keys, acceptable_ter)
    rows = rows.with_columns(faults(rows), _oracle=ORACLE)
    whole, groups = _Group({}, rows), _split(rows, keys)
    overall = list(whole.curves())
    advised = [group for group in groups or [whole] if group.rows["qe"].count()]
    advice = [group.values | recommend(group.rows, target) for group in advised]
    measured = accuracy.measure(rows)
    tables = [
        _curve_table("thresholds", "The gate at each threshold", overall, "predicted"),
        _curve_table("oracle", "The gate with perfect scores", overall, "oracle"),
        tabulate(
            "workflows",
            "Without a gate",
            [*columns_for(*keys, "workflow", "segments"), *_FIGURES],
            [row for group in (whole, *groups) for row in group.extremes()],
            note="The first two rows are for all groups together." if groups else "",
        ),
        tabulate(
            "recommendations",
            "Recommended thresholds, on held-out segments",
            [*columns_for(*keys), *_RECOMMENDATION],
            advice,
        ),
        tabulate(
            "groups",
            "The gate in each group",
            [*columns_for(*keys, "scores"), THRESHOLD, *_FIGURES],
            [row for group in groups for row in group.curves()],
            detail=True,
        ),
        replace(measured, rows=[row for row in measured.rows if row["segments"]], detail=True),
    ]
    findings = [_advice(*pair) for pair in zip(advised[:_MAX_DESCRIBED], advice, strict=False)]
    return Result(
        "Quality gate",
        findings=[*findings, *_about_scores(rows, tables[-1]), *bases, *left_out],
        tables=tables,
        charts=[chart for group in (whole, *groups[:_MAX_DESCRIBED]) for chart in _charts(group)],
        warnings=origin_warnings(table),
        method=_METHOD,
        signature={"quality": f"within {ALLOWED_LOSS}" if target is None else target},
    )


def _judged(table: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """The MT that was post-edited, or is there to be judged, and what was left out of it."""
    mt = table.filter(IS_MT)
    rows = mt.filter("_delivered")
    notes = []
    if undone := mt.height - rows.height:
        notes.append(
            f"Left out as locked, excluded or unfinished: {counted(undone, 'MT segment')}."
        )
    known = verdicts(rows, "qe_trained_on").eq_missing(1)
    if known.any():
        rows = rows.filter(~known)
        notes.append(f"Left out because the model was trained on them: {known.sum():,} segments.")
    if rows["qe"].count() + rows["ter"].count() == 0:
        raise InputError(
            " ".join(
                [
                    "These files hold no delivered MT with a score in `qe` or a post-edit.",
                    *notes,
                    "To gate a new job, give --threshold. If MT came as TM matches, use --mt-from.",
                ]
            )
        )
    return rows, notes


def _with_groups(rows: pl.DataFrame, by: Sequence[str]) -> tuple[pl.DataFrame, list[str]]:
    rows = rows.with_columns(own_column(rows, "use_case").str.to_lowercase())
    if by:
        rows, keys = with_keys(rows, by)
        for key in {"scores", "workflow", *(column.key for column in _RECOMMENDATION)} & {*keys}:
            raise UsageError(
                f"The gate has a column {key} of its own. Rename yours to group by it."
            )
        return rows, keys
    return rows, [key for key in (*accuracy.LANGUAGES, "use_case") if rows[key].n_unique() > 1]


def _split(rows: pl.DataFrame, keys: list[str]) -> list[_Group]:
    if not keys:
        return []
    if (count := rows.n_unique(keys)) > MAX_GROUPS:
        raise UsageError(f"That makes {count:,} groups; the limit is {MAX_GROUPS}. Change --by.")
    parts = rows.sort(keys, nulls_last=True, maintain_order=True).partition_by(keys)
    return [_Group(part.select(keys).row(0, named=True), part) for part in parts]


def _curve_table(name: str, title: str, curves: list[Row], scores: str) -> Table:
    """The terminal shows the oracle only where there is nothing else."""
    rows = [row for row in curves if row["scores"] == scores]
    detail = scores != curves[0]["scores"]
    return tabulate(name, title, [THRESHOLD, *_FIGURES], rows, detail=detail)


def _advice(group: _Group, row: Row) -> str:
    if "target" not in row:
        return (
            f"For {group.name}, no threshold can be recommended: that takes {MIN_JUDGED} segments "
            f"of known quality to choose on, and {MIN_JUDGED} more to judge on."
        )
    if "threshold" not in row:
        return (
            f"For {group.name}, post-edit everything: no threshold saves work and surely keeps "
            f"quality at {row['target']:.1f}%. More segments, better scores or a lower "
            "--quality may give one."
        )
    time = "" if row["time"] is None else f", in {row['time']:.1f}% of the time"
    said = (
        f"For {group.name}, use the threshold {row['threshold']:.2f}. On "
        f"{counted(row['segments'], 'held-out segment')}, it has {row['cost']:.1f}% post-edited"
        f"{time}, and {row['quality']:.1f}% end acceptable ({row['quality_low']:.1f} to "
        f"{row['quality_high']:.1f}) against a target of {row['target']:.1f}%."
    )
    if row["verdict"] == "raised":
        said += " A cheaper one was chosen first and failed on them, so check again on a new job."
    return said


def _about_scores(rows: pl.DataFrame, measured: Table) -> Iterator[str]:
    if rows["qe"].count() == 0:
        yield (
            "There are no scores in `qe`, so only the oracle is shown: the most that a gate could "
            "save. Train a model with `xliffeval qe train`, and pass it with --model."
        )
    elif unscored := rows["qe"].null_count():
        yield f"Post-edited at any threshold for lack of a score: {counted(unscored, 'segment')}."
    for row in measured.rows:
        if row["weak"] and row["pearson_low"] is not None:
            pair = accuracy.language_pair(row["source_lang"], row["target_lang"])
            yield (
                f"For {pair}, the scores follow the post-edits only weakly: Pearson "
                f"{row['pearson']:.2f} ({row['pearson_low']:.2f} to {row['pearson_high']:.2f})."
            )


def _charts(group: _Group) -> Iterator[Chart]:
    marks = [
        Mark("y", row["quality"], f"Quality, {row['workflow']}")
        for row in group.extremes()
        if row["quality"] is not None
    ]
    for scores, table in (("predicted", "thresholds"), ("oracle", "oracle")):
        yield Chart(
            f"Cost, time and quality with {scores} scores: {group.name}",
            "lines",
            "groups" if group.values else table,
            "threshold",
            ["cost", "time", "quality"],
            where=group.values and group.values | {"scores": scores},
            marks=marks,
            y_title="Percent",
        )
