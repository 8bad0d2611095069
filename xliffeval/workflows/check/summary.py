"""The result of `check`: the problems, and their rates by vendor and by check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from xliffeval.checks.names import CHECKS
from xliffeval.columns import Column, columns_for, refuse_figures
from xliffeval.formats.revisions import final_text
from xliffeval.result import Chart, Result, Table, tabulate
from xliffeval.spoken import coverage
from xliffeval.stats.figures import known_sum, natural, with_keys
from xliffeval.workflows.check.findings import METHOD, findings

_CHECK = Column("check", "Check", "label")
_LEFT = "The suggestion had the same fault, and it was left there."
_RATES = (
    Column("problems", "Problems", help="A segment counts once for each check that it fails."),
    Column("per_1000", "Per 1,000 words", digits=1, help="Problems. Lower is better."),
    Column("in_suggestion", "Left from suggestion", help=_LEFT),
)
_BY_CHECK = [Column(name.replace(" ", "_"), name.capitalize()) for name in CHECKS]
_GROUP = (*columns_for("segments", "words"), *_RATES, *_BY_CHECK)
_DETAIL = Column("detail", "What is wrong", "text")
_PROBLEMS = (
    *columns_for("file", "id"),
    _CHECK,
    _DETAIL,
    Column("in_suggestion", "In suggestion", "label", help=_LEFT),
    *(
        replace(c, detail=True)
        for c in columns_for("document", "vendor", "stage", "source", "target")
    ),
)
_OF_SEGMENTS = (
    Column("checks", "Failed checks", "label"),
    replace(_DETAIL, key="problem_details"),
)


def summarize(
    table: pl.DataFrame,
    rows: pl.DataFrame,
    problems: pl.DataFrame,
    checks: Sequence[str],
    by: Sequence[str],
) -> Result:
    """`rows` are those of `table` that were checked, with their place in it as `_row`."""
    facts = coverage(rows)
    # As in a bill, a translator whose vendor is not named is their own.
    rows, keys = with_keys(rows.with_columns(vendor=pl.coalesce("vendor", "translator")), by)
    refuse_figures(keys, (column.key for column in _GROUP))
    # Revising is other work than translating, with other rates.
    who = ["vendor", "stage"] if (rows["stage"] == "revision").any() else ["vendor"]
    keys = [key for key in keys if key not in who]
    places = rows.select("_row", "file", "document", "id", "vendor", "stage")[problems["row"]]
    texts = final_text(rows[problems["row"]]).select("source", "target")
    problems = problems.hstack(places).hstack(texts)
    counts = _counts(rows.select("_row", "words", *who, *keys), problems, checks)
    gravest_first = problems.sort(pl.col("check").cast(pl.Enum(CHECKS)), maintain_order=True)
    vendors = _rates("vendors", "By vendor", counts, who, checks)
    tables = [vendors, _by_check(problems, checks, float(rows["words"].sum()))]
    if keys:
        title = f"By vendor and {' and '.join(keys).replace('_', ' ')}"
        tables.insert(1, _rates("groups", title, counts, [*who, *keys], checks))
    listed = gravest_first.select(column.key for column in _PROBLEMS).to_dicts()
    # Where a table has no ids, only the source says which row is meant.
    no_ids = problems["id"].has_nulls()
    columns = [replace(c, detail=False) if c.key == "source" and no_ids else c for c in _PROBLEMS]
    listing = Table("problems", "Problems", columns, listed, link=("file", "id"))
    by_segment = problems.group_by("_row").agg(
        checks=pl.col("check").str.join(", "), problem_details=pl.col("detail").str.join("; ")
    )
    table = table.drop((column.key for column in _OF_SEGMENTS), strict=False).with_row_index("_row")
    translators = [row for row in vendors.rows if row.get("stage") != "revision"]
    return Result(
        "Checks",
        list(findings(table, rows, gravest_first, translators, checks)),
        [*tables, listing],
        list(_charts(rows, who, keys)) if problems.height else [],
        method=METHOD,
        working=table.join(by_segment, on="_row", how="left", maintain_order="left").drop("_row"),
        columns=_OF_SEGMENTS,
        facts=facts,
    )


def _counts(rows: pl.DataFrame, problems: pl.DataFrame, checks: Sequence[str]) -> pl.DataFrame:
    """Each checked row with its problems, in all and by check."""
    counts = problems.group_by("_row").agg(
        known_sum(pl.col("in_suggestion")),
        *((pl.col("check") == name).sum().alias(name.replace(" ", "_")) for name in checks),
        problems=pl.len(),
    )
    return rows.join(counts, on="_row", how="left")


def _rates(
    name: str, title: str, counts: pl.DataFrame, keys: Sequence[str], checks: Sequence[str]
) -> Table:
    """A check that was not run has no count."""
    sums = ("words", "problems", *(check.replace(" ", "_") for check in checks))
    left = known_sum(pl.col("in_suggestion"))
    left = pl.when(pl.sum("problems") > 0).then(left).otherwise(0)
    groups = (
        counts.group_by(keys)
        .agg(pl.col(sums).sum(), left, segments=pl.len())
        .with_columns(per_1000=1000 * pl.col("problems") / pl.col("words"))
        .sort(natural(*keys), nulls_last=True)
    )
    return tabulate(name, title, [*columns_for(*keys), *_GROUP], groups)


def _by_check(problems: pl.DataFrame, checks: Sequence[str], words: float) -> Table:
    rows = []
    for name in checks:
        left = problems.filter(check=name)["in_suggestion"]
        rate = 1000 * len(left) / words if words else None
        known = left.sum() if left.count() or left.is_empty() else None
        rows.append(
            {"check": name, "problems": len(left), "per_1000": rate, "in_suggestion": known}
        )
    return tabulate("checks", "By check", [_CHECK, *_RATES], rows, detail=True)


def _charts(rows: pl.DataFrame, who: Sequence[str], keys: Sequence[str]) -> Iterator[Chart]:
    title, stage = "Problems per 1,000 words", "stage" if "stage" in who else ""
    if keys == ["month"]:
        chart = Chart(f"{title}, by month", "lines", "groups", "month", ["per_1000"], "vendor")
        yield replace(chart, where={stage: "translation"} if stage else {})
    if rows["vendor"].n_unique() > 1:
        yield Chart(f"{title}, by vendor", "bars", "vendors", "vendor", ["per_1000"], stage)
    yield Chart("Problems by check", "bars", "checks", "check", ["problems", "in_suggestion"])
