"""The trade-off on past deliveries, overall and by language and use case, as a `Result`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from xliffeval.columns import LANGUAGES, Column, columns_for, interval_columns, refuse_figures
from xliffeval.errors import InputError, UsageError
from xliffeval.notices import Label, Notice
from xliffeval.result import Chart, Mark, Result, Row, Table, tabulate
from xliffeval.stats.figures import with_keys
from xliffeval.workflows.gate.faults import faults
from xliffeval.workflows.gate.options import GateOptions
from xliffeval.workflows.gate.outcomes import own_column, verdicts, with_outcomes
from xliffeval.workflows.gate.tradeoff import ALLOWED_LOSS, MIN_JUDGED, curve, recommend, workflow
from xliffeval.workflows.qe import accuracy
from xliffeval.workflows.qe.rows import IS_MT, ORACLE, TRAINED_ON, origin_warnings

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
_WORKFLOW = (Column("workflow", "Workflow", "label"), *columns_for("segments"), *_FIGURES)
_CURVE = (Column("scores", "Scores", "label"), THRESHOLD, *_FIGURES)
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
    def name(self) -> Notice:
        values = [Label(value or "none") for value in self.values.values()]
        return Notice("group", "{values:q}" if values else "all MT", values=values)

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


def summarize(table: pl.DataFrame, options: GateOptions) -> Result:
    rows, left_out = _delivered_mt(table)
    rows, keys = _with_groups(rows, options.by)
    rows, bases = with_outcomes(rows, keys, options.acceptable_ter)
    rows = rows.with_columns(faults(rows), _oracle=ORACLE)
    whole, groups = _Group({}, rows), _split(rows, keys)
    overall = list(whole.curves())
    scored = (group for group in groups or [whole] if group.rows["qe"].count())
    advice = [(group, recommend(group.rows, options.quality)) for group in scored]
    measured = accuracy.measure(rows)
    labels, in_groups = columns_for(*keys), [row for group in groups for row in group.curves()]
    extremes = [row for group in (whole, *groups) for row in group.extremes()]
    note = "The first two rows are for all groups together." if groups else ""
    tables = [
        tabulate(
            "recommendations",
            "Recommended thresholds, on held-out segments",
            [*labels, *_RECOMMENDATION],
            [group.values | row for group, row in advice],
        ),
        _curve_table("thresholds", "The gate at each threshold", overall, "predicted"),
        _curve_table("oracle", "The gate with perfect scores", overall, "oracle"),
        tabulate("workflows", "Without a gate", [*labels, *_WORKFLOW], extremes, note),
        tabulate("groups", "The gate in each group", [*labels, *_CURVE], in_groups, detail=True),
        replace(measured, rows=[row for row in measured.rows if row["segments"]], detail=True),
    ]
    answers = [_advice(*pair) for pair in advice[:_MAX_DESCRIBED]]
    # What puts the answers in doubt must not sink below those for a dozen groups.
    doubts = [*_about_scores(rows, tables[-1]), *bases]
    charted = [*groups[:_MAX_DESCRIBED], whole]
    return Result(
        "Quality gate",
        findings=[*answers[:2], *doubts[:2], *answers[2:], *doubts[2:], *left_out],
        tables=tables,
        charts=[_chart(group, scores, advice) for scores in _SCORES for group in charted],
        warnings=origin_warnings(table),
        method=_METHOD,
        columns=[TRAINED_ON],
        signature={"quality": options.quality or f"within {ALLOWED_LOSS}"},
    )


def _delivered_mt(table: pl.DataFrame) -> tuple[pl.DataFrame, list[Notice]]:
    """The MT that was post-edited, or is there to be judged, and what was left out of it."""
    mt = table.filter(IS_MT)
    rows = mt.filter("_delivered")
    notes = []
    if undone := mt.height - rows.height:
        said = "Left out as locked, excluded or unfinished: {n:#MT segment}."
        notes.append(Notice("left out", said, n=undone))
    known = verdicts(rows, "qe_trained_on").eq_missing(1)
    if known.any():
        rows = rows.filter(~known)
        said = "Left out because the model was trained on them: {n:#segment}."
        notes.append(Notice("left out", said, n=known.sum()))
    if rows["qe"].count() + rows["ter"].count() == 0:
        said = (
            "These files hold no delivered MT with a score in `qe` or a post-edit. To gate a new "
            "job, give --threshold. If MT came as TM matches, use --mt-from.\n{notes:lines}"
        )
        raise InputError(Notice("no scores", said, notes=notes))
    return rows, notes


def _with_groups(rows: pl.DataFrame, by: Sequence[str]) -> tuple[pl.DataFrame, list[str]]:
    rows = rows.with_columns(own_column(rows, "use_case").str.to_lowercase())
    if by:
        rows, keys = with_keys(rows, by)
        refuse_figures(keys, (column.key for column in (*_RECOMMENDATION, *_CURVE, *_WORKFLOW)))
        return rows, keys
    return rows, [key for key in (*LANGUAGES, "use_case") if rows[key].n_unique() > 1]


def _split(rows: pl.DataFrame, keys: list[str]) -> list[_Group]:
    if not keys:
        return []
    if (count := rows.n_unique(keys)) > MAX_GROUPS:
        said = "That makes {n:,} groups; the limit is {limit}. Change --by."
        raise UsageError(Notice("usage", said, n=count, limit=MAX_GROUPS))
    parts = rows.sort(keys, nulls_last=True, maintain_order=True).partition_by(keys)
    return [_Group(part.select(keys).row(0, named=True), part) for part in parts]


def _curve_table(name: str, title: str, curves: list[Row], scores: str) -> Table:
    """The terminal shows the oracle only where there is nothing else."""
    rows = [row for row in curves if row["scores"] == scores]
    detail = scores != curves[0]["scores"]
    return tabulate(name, title, [THRESHOLD, *_FIGURES], rows, detail=detail)


def _advice(group: _Group, row: Row) -> Notice:
    if "target" not in row:
        said = (
            "For {group}, no threshold can be recommended: that takes {least} segments of known "
            "quality to choose on, and {least} more to judge on."
        )
    elif "threshold" not in row:
        said = (
            "For {group}, post-edit everything: no threshold saves work and surely keeps quality "
            "at {target:.1f}%. More segments, better scores or a lower --quality may give one."
        )
    else:
        said = "For {group}, let MT that scores {threshold:.2f} or more skip post-editing. "
        if row["time"] is None:
            said += "That saves {saved:.0f}% of the segments, "
            row = row | {"saved": 100 - row["cost"]}
        else:
            said += "That saves about {saved:.0f}% of the time, "
            row = row | {"saved": 100 - row["time"]}
        said += (
            "and {quality:.1f}% of the segments still end up acceptable, against a target of "
            "{target:.1f}%."
        )
    if row["verdict"] == "raised":
        said += " A cheaper one was chosen first and proved too low, so check again on a new job."
    return Notice("threshold", said, group=group.name, least=MIN_JUDGED, **row)


def _about_scores(rows: pl.DataFrame, measured: Table) -> Iterator[Notice]:
    if rows["qe"].count() == 0:
        said = (
            "The MT has no quality scores, so this shows only the most that a gate could save, "
            "with perfect ones. Train a model on past deliveries, and pass it with --model."
        )
        yield Notice("no scores", said)
    elif unscored := rows["qe"].null_count():
        said = "Post-edited at any threshold for lack of a score: {n:#segment}."
        yield Notice("no scores", said, n=unscored)
    for row in measured.rows:
        if row["weak"] and row["pearson_low"] is not None:
            said = (
                f"For {{pair}}, the scores follow the post-edits only weakly ({accuracy.PEARSON})."
            )
            yield accuracy.notice(said, row)


def _chart(group: _Group, scores: str, advice: list[tuple[_Group, Row]]) -> Chart:
    marks = [
        Mark("y", row["quality"], f"Quality, {row['workflow']}")
        for row in group.extremes()
        if row["quality"] is not None
    ]
    for advised, row in advice:
        if advised is group and scores == "predicted" and "threshold" in row:
            marks.append(Mark("x", row["threshold"], f"Recommended: {row['threshold']:.2f}"))
    kind = "predicted" if scores == "predicted" else "perfect"
    return Chart(
        Notice("title", f"Cost, time and quality with {kind} scores: {{of}}", of=group.name),
        "lines",
        "groups" if group.values else "thresholds" if scores == "predicted" else "oracle",
        "threshold",
        ["cost", "time", "quality"],
        where=group.values and group.values | {"scores": scores},
        marks=marks,
        y_title="Percent",
    )
