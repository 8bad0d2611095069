"""`review errors`: counts, MQM scores with pass or fail, and agreement."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from xliffeval.columns import Column, columns_for, interval_columns
from xliffeval.notices import Label, Notice, interval
from xliffeval.result import Chart, Result, Row, Table, tabulate
from xliffeval.workflows.review import agreement, intervals
from xliffeval.workflows.review.errors import penalties
from xliffeval.workflows.review.errors.penalties import ERRORS
from xliffeval.workflows.review.groups import breakdown_keys, listed_rows
from xliffeval.workflows.review.judgements import TRANSLATION
from xliffeval.workflows.review.typology import UNRATED, Typology, preset_categories

_ANY, _NUMBER, _WORST = "any error", "number of errors", "worst severity"
_MOST_CATEGORIES = 20
_COUNT = Column("errors", "Errors", help="As marked by all raters together.")
_SHARE = Column("percent", "Share", "percent", 1, "Of all errors.")
_PENALTY = Column("penalty", "Penalty", digits=1, help="Points for severity. Lower is better.")
_CATEGORY = Column("category", "Category", "name", harmless=preset_categories())
_SEVERITY = Column(
    "severity", "Severity", "name", harmless="(?i:neutral|minor|major|critical|unrated)"
)
_SCORES = [
    replace(_PENALTY, help="Summed over segments, each the mean of its raters.", detail=True),
    Column("penalty_per_segment", "Per segment", digits=2, help="Mean penalty. Lower is better."),
    *interval_columns(digits=2),
    Column("penalty_per_1000", "Per 1,000 words", digits=1, help="Penalty.", detail=True),
    Column("score", "MQM score", digits=2, help="100 less the penalty per 100 source words."),
    *intervals.bounds("score_", "Score"),
    Column("calibrated", "Calibrated", digits=1, help="With the allowed penalty at the pass mark."),
    Column(
        "passed", "Pass", "label", help="At or above the pass mark, with no error that fails it."
    ),
]


def summarize(
    table: pl.DataFrame, typology: Typology, by: Sequence[str] = (), words: float | None = None
) -> Result:
    extra = breakdown_keys(table, by)
    table = penalties.with_penalties(table, typology)
    # An output that stood for several engines in a sheet was marked only once.
    marked = table.filter((ERRORS > 0) & ~pl.col("_twin"))
    used = set(marked["severity"])
    severities = [
        Column(
            Notice("key", "{name}_errors", name=Label(name)),
            Label(name.capitalize()),
            detail=name not in used,
        )
        for name in dict.fromkeys([*typology.severities, *({UNRATED} & used)])
    ]
    counts = [_COUNT, *severities]
    scored = [*columns_for("segments", "words"), *counts, *_SCORES]

    def breakdown(name: str, *keys: str) -> Table:
        known = table.drop_nulls(keys[0]).filter(~pl.col("_twin") | ("engine" in keys))
        figures = penalties.counts if words else penalties.scores
        rows = figures(known, keys, typology).sort(keys)
        title = f"Errors by {keys[0].replace('_', ' ')}"
        detail = name == "documents" and rows.height > 12
        # It is the translation that passes or fails, not its rater.
        columns = [c for c in scored if "engine" in keys or c.key not in ("calibrated", "passed")]
        return tabulate(name, title, [*columns_for(*keys), *columns], rows, detail=detail)

    if words:
        groups = penalties.scores_of_log(table, words, typology)
    else:
        groups = penalties.scores(table, ["engine"], typology)
    groups = groups.sort("penalty_per_segment", "penalty", "errors", "engine", nulls_last=True)
    engines = tabulate("engines", "Errors by engine", [*columns_for("engine"), *scored], groups)
    kinds = _kinds(table, marked, typology, counts)
    agreed = agreement.agreement_tables(_for_agreement(table.clear() if words else table, typology))
    signature = typology.signature()
    if "its_severity" in table:
        signature["its_severities"] = {Label(k): n for k, n in typology.its_severities.items()}
    return Result(
        "Errors",
        findings=[
            *_ranking(table, engines.rows),
            *_verdicts(groups, typology),
            *_gaps(table, marked, words),
            *_overview(table, marked, kinds[0]),
            *([] if words else agreement.describe(agreed[0], [_ANY, _WORST])),
        ],
        tables=[
            engines,
            *kinds,
            breakdown("documents", "document", "engine"),
            *(breakdown(name, key, "engine") for name, key in extra),
            breakdown("raters", "rater"),
            *agreed,
        ],
        charts=list(_charts(groups, [c.key for c in reversed(severities) if not c.detail])),
        method=[
            "A segment's penalty is the sum of its errors' points, averaged over the raters who "
            "read it. The MQM score is 100 × (1 − penalty / source words).",
            intervals.METHOD,
            agreement.METHOD,
        ],
        signature=signature,
        columns=[TRANSLATION, _CATEGORY, _SEVERITY, Column("count", "Errors"), _PENALTY],
        spans=("<v>", "</v>"),
        working=listed_rows(table, ["category", "severity", "count", "penalty"]),
    )


def _kinds(
    table: pl.DataFrame, marked: pl.DataFrame, typology: Typology, counts: list[Column]
) -> list[Table]:
    def tally(rows: pl.DataFrame, *keys: str) -> pl.DataFrame:
        groups = penalties.counts(rows, keys, typology).sort(keys)
        share = 100 * pl.col("errors") / pl.sum("errors")
        return groups.with_columns(percent=share).sort(-share, maintain_order=True)

    top = pl.col("_top").alias("category")
    categories = tally(marked.with_columns(top), "category")
    subcategories = tally(marked, "category")
    by_engine = tally(table.filter(ERRORS > 0).with_columns(top), "category", "engine")
    columns = [_CATEGORY, *counts, _SHARE, _PENALTY]
    return [
        tabulate("categories", "Errors by category", columns, categories),
        tabulate("subcategories", "Errors by subcategory", columns, subcategories, detail=True),
        tabulate(
            "engine_categories",
            "Errors by category and engine",
            [_CATEGORY, *columns_for("engine"), *counts, _PENALTY],
            by_engine,
            detail=True,
        ),
        tabulate(
            "severities",
            "Errors by severity",
            [_SEVERITY, _COUNT, _SHARE, _PENALTY],
            tally(marked, "severity"),
            detail=True,
        ),
    ]


def _for_agreement(table: pl.DataFrame, typology: Typology) -> pl.DataFrame:
    """What each rater said of each output, as values that two raters can agree on."""
    shared = pl.col("rater").n_unique().over("_segment", "engine") > 1
    table = table.filter(~pl.col("_twin") & pl.col("rater").is_not_null()).filter(shared)
    costly = {name: points for name, points in typology.severities.items() if points}
    steps = {name: step for step, name in enumerate(sorted(costly, key=costly.__getitem__), 1)}
    level = pl.col("severity").replace_strict(steps, default=0, return_dtype=pl.Int32)
    common = table.group_by("_top").agg(ERRORS.sum()).drop_nulls().sort(-ERRORS, "_top")
    aspects = {
        _ANY: ERRORS.sum() > 0,
        _NUMBER: ERRORS.sum(),
        _WORST: pl.when(~(pl.col("severity") == UNRATED).any()).then(
            level.filter(ERRORS > 0).max().fill_null(0)
        ),
        **{
            f"any {name} error": (pl.col("_top").filter(ERRORS > 0) == name).any()
            for name in common["_top"][:_MOST_CATEGORIES]
        },
    }
    return (
        table.group_by("rater", unit=pl.struct("_segment", "engine").hash(), maintain_order=True)
        .agg(value.cast(pl.Float64).alias(name) for name, value in aspects.items())
        .unpivot(index=["rater", "unit"], variable_name="criterion")
        .with_columns(grade="value")
    )


def _overview(table: pl.DataFrame, marked: pl.DataFrame, categories: Table) -> Iterator[Notice]:
    raters, segments = table["rater"].drop_nulls().n_unique(), table["_segment"].n_unique()
    said = "{n:#error} in {segments:#segment}" + (", marked by {raters:#rater}." if raters else ".")
    yield Notice("errors", said, n=marked["count"].sum(), segments=segments, raters=raters)
    if categories.rows:
        said, top = "The most frequent kind is {kind:q} ({percent:.0f}%).", categories.rows[0]
        yield Notice("category", said, kind=Label(top["category"]), percent=top["percent"])


def _gaps(table: pl.DataFrame, marked: pl.DataFrame, words: float | None) -> Iterator[Notice]:
    if unrated := int(marked.filter(pl.col("penalty").is_null())["count"].sum()):
        said = (
            "With {n:#error} of no severity, some scores are unknown. Fill in the severities, or "
            "give such errors points with --weights unrated=1."
        )
        yield Notice("unrated", said, n=unrated)
    if not words and table["count"].min():
        yield Notice(
            "no clean segments",
            "Every listed segment has an error, and the scores are for those segments alone. If "
            "clean ones were left out, list them as “No error”, or give all the words reviewed "
            "with --words.",
        )
    if not words and table["words"].has_nulls():
        said = "An MQM score needs the source words. Add a source or words column, or give --words."
        yield Notice("no words", said)


def _ranking(table: pl.DataFrame, engines: list[Row]) -> Iterator[Notice]:
    rows = [row for row in engines if row["engine"] and row["penalty_per_segment"] is not None]
    if len(rows) < 2:
        return
    best, second = (Label(row["engine"]) for row in rows[:2])
    mean, span = rows[0]["penalty_per_segment"], interval(rows[0]["low"], rows[0]["high"])
    both = table.filter(pl.col("engine").is_in([best, second]))
    pairs = intervals.differences(penalties.outputs(both), [], "penalty")
    lead = intervals.lead(pairs, best, second, higher_is_better=False)
    said = "{best:q} has the lowest penalty, {mean:.2f} per segment{span}. {lead}"
    if mean == rows[1]["penalty_per_segment"]:
        said = "{best:q} and {second:q} tie for the lowest penalty, {mean:.2f} per segment{span}."
    yield Notice("best", said, best=best, second=second, mean=mean, span=span, lead=lead)


def _verdicts(groups: pl.DataFrame, typology: Typology) -> Iterator[Notice]:
    known = groups.drop_nulls("passed")
    rule = "A pass needs at most {limit:g} points per 1,000 words"
    rule += " and no {fatal} error." if typology.fail_on else "."
    terms = {"limit": typology.limit, "fatal": list(map(Label, typology.fail_on))}
    if groups.height == known.height == 1:
        score, verdict = known["score"][0], "passes" if known["passed"][0] else "fails"
        said = "The MQM score is unknown" if score is None else "The MQM score is {score:z.2f}"
        yield Notice("verdict", f"{said}, and the text {verdict}. {rule}", score=score, **terms)
    elif known.height:
        passed = [Label(name or "unnamed") for name in known.filter("passed")["engine"]]
        said = rule + (" Passed: {passed:q}." if passed else " Passed: none.")
        yield Notice("verdict", said, passed=passed, **terms)


def _charts(groups: pl.DataFrame, severities: list[str]) -> Iterator[Chart]:
    if groups["engine"].count() > 1 and groups["penalty_per_segment"].count():
        yield intervals.chart("Penalty per segment", "penalty_per_segment", higher_is_better=False)
    if severities:
        title = "Errors by category and severity"
        yield Chart(title, "bars", "categories", "category", severities, y_title="Errors")
