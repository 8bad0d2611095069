"""`review errors`: counts, MQM scores with pass or fail, and agreement."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from xliffeval.columns import Column, columns_for, interval_columns
from xliffeval.errors import UsageError
from xliffeval.notices import counted, interval
from xliffeval.result import Chart, Result, Row, Table, tabulate
from xliffeval.workflows.review import agreement, intervals
from xliffeval.workflows.review.errors import penalties
from xliffeval.workflows.review.errors.penalties import ERRORS
from xliffeval.workflows.review.groups import breakdown_keys, listed_rows
from xliffeval.workflows.review.typology import UNRATED, Typology

_ANY, _NUMBER, _WORST = "any error", "number of errors", "worst severity"
_MOST_CATEGORIES = 20
_COUNT = Column("errors", "Errors", help="As marked by all raters together.")
_SHARE = Column("percent", "Share", "percent", 1, "Of all errors.")
_PENALTY = Column("penalty", "Penalty", digits=1, help="Points for severity. Lower is better.")
_CATEGORY = Column("category", "Category", "label")
_SCORES = [
    replace(_PENALTY, help="Summed over segments, each the mean of its raters.", detail=True),
    Column("penalty_per_segment", "Per segment", digits=2, help="Mean penalty. Lower is better."),
    *interval_columns(digits=2),
    Column("penalty_per_1000", "Per 1,000 words", digits=1, help="Penalty.", detail=True),
    Column("score", "MQM score", digits=2, help="100 less the penalty per 100 source words."),
    *(
        replace(c, title=f"Score {c.title.lower()}", detail=True)
        for c in interval_columns("score_", digits=2)
    ),
    Column("calibrated", "Calibrated", digits=1, help="With the allowed penalty at the pass mark."),
    Column(
        "passed", "Pass", "label", help="At or above the pass mark, with no error that fails it."
    ),
]


def summarize(
    table: pl.DataFrame, typology: Typology, by: Sequence[str] = (), words: float | None = None
) -> Result:
    if words is not None and not 0 < words < math.inf:
        raise UsageError("--words must be the number of source words reviewed, above 0.")
    extra = breakdown_keys(table, by)
    table = penalties.weighed(table, typology)
    # An output that stood for several engines in a sheet was marked only once.
    marked = table.filter((ERRORS > 0) & ~pl.col("_twin"))
    used = set(marked["severity"])
    severities = [
        Column(f"{name}_errors", name.capitalize(), detail=name not in used)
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
    judged = _judged(table.clear() if words else table, typology)
    agreed = agreement.agreement_tables(judged)
    signature = typology.signature()
    if "its_severity" in table:
        signature["its_severities"] = typology.its_severities
    return Result(
        "Errors",
        findings=[
            *_ranking(table, engines.rows),
            *_verdicts(groups, typology),
            *_overview(table, marked, kinds[0], words),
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
        charts=_charts(groups, [c.key for c in reversed(severities) if not c.detail]),
        method=[
            "A segment's penalty is the sum of its errors' points, averaged over the raters who "
            "read it. The MQM score is 100 × (1 − penalty / source words).",
            intervals.METHOD,
            agreement.METHOD,
        ],
        signature=signature,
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
    by_engine = tally(table.filter(ERRORS > 0).with_columns(top), "category", "engine")
    columns = [_CATEGORY, *counts, _SHARE, _PENALTY]
    return [
        tabulate("categories", "Errors by category", columns, categories),
        tabulate(
            "subcategories", "Errors by subcategory", columns, tally(marked, "category"), "", True
        ),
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
            [Column("severity", "Severity", "label"), _COUNT, _SHARE, _PENALTY],
            tally(marked, "severity"),
            detail=True,
        ),
    ]


def _judged(table: pl.DataFrame, typology: Typology) -> pl.DataFrame:
    """What each rater said of each output, as values that two raters can agree on."""
    shared = pl.col("rater").n_unique().over("_segment", "engine") > 1
    table = table.filter(~pl.col("_twin") & pl.col("rater").is_not_null()).filter(shared)
    order = sorted((name for name in typology.severities), key=typology.severities.__getitem__)
    steps = {name: step for step, name in enumerate(n for n in order if typology.severities[n])}
    level = pl.col("severity").replace_strict(steps, default=-1, return_dtype=pl.Int32) + 1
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


def _overview(
    table: pl.DataFrame, marked: pl.DataFrame, categories: Table, words: float | None
) -> Iterator[str]:
    raters = table["rater"].drop_nulls().n_unique()
    yield (
        f"{counted(int(marked['count'].sum()), 'error')} in "
        f"{counted(table['_segment'].n_unique(), 'segment')}"
        f"{', marked by ' + counted(raters, 'rater') if raters else ''}."
    ) + "".join(
        f" The most frequent kind is “{row['category']}” ({row['percent']:.0f}%)."
        for row in categories.rows[:1]
    )
    if unrated := int(marked.filter(pl.col("penalty").is_null())["count"].sum()):
        yield (
            f"With {counted(unrated, 'error')} of no severity, some scores are unknown. Fill in "
            "the severities, or give such errors points with --weights unrated=1."
        )
    if words:
        return
    if table["count"].min():
        yield (
            "Every listed segment has an error, and the scores are for those segments alone. If "
            "clean ones were left out, list them as “No error”, or give all the words reviewed "
            "with --words."
        )
    if table["words"].has_nulls():
        yield (
            "An MQM score needs every segment's source words. Add a source or words column, or "
            "give the total with --words."
        )


def _ranking(table: pl.DataFrame, engines: list[Row]) -> Iterator[str]:
    rows = [row for row in engines if row["engine"] and row["penalty_per_segment"] is not None]
    if len(rows) < 2:
        return
    best, second, *_ = rows
    penalty = f"{best['penalty_per_segment']:.2f} per segment{interval(best['low'], best['high'])}"
    if best["penalty_per_segment"] == second["penalty_per_segment"]:
        yield f"“{best['engine']}” and “{second['engine']}” tie for the lowest penalty, {penalty}."
        return
    both = table.filter(pl.col("engine").is_in([best["engine"], second["engine"]]))
    pairs = intervals.differences(penalties.outputs(both, []), [], "penalty")
    lead = intervals.lead(pairs, best["engine"], second["engine"], higher_is_better=False)
    yield f"“{best['engine']}” has the lowest penalty, {penalty}.{lead}"


def _verdicts(groups: pl.DataFrame, typology: Typology) -> Iterator[str]:
    known = groups.drop_nulls("passed")
    rule = f"at most {typology.limit:g} points per 1,000 words"
    rule += f" and no {' or '.join(typology.fail_on)} error" if typology.fail_on else ""
    if groups.height == known.height == 1:
        row = known.row(0, named=True)
        score = "unknown" if row["score"] is None else f"{row['score']:z.2f}"
        verdict = "passes" if row["passed"] else "fails"
        yield f"The MQM score is {score}, and the text {verdict}. A pass needs {rule}."
    elif known.height:
        passed = [f"“{name or 'unnamed'}”" for name in known.filter("passed")["engine"]]
        yield f"A pass needs {rule}. Passed: {', '.join(passed) or 'none'}."


def _charts(groups: pl.DataFrame, severities: list[str]) -> list[Chart]:
    charts = []
    if groups["engine"].count() > 1 and groups["penalty_per_segment"].count():
        charts.append(
            Chart(
                "Penalty per segment by engine",
                "intervals",
                "engines",
                "engine",
                ["penalty_per_segment"],
                low="low",
                high="high",
                y_title="Penalty per segment",
                note="Lower is better.",
            )
        )
    if severities:
        title = "Errors by category and severity"
        charts.append(Chart(title, "bars", "categories", "category", severities, y_title="Errors"))
    return charts
