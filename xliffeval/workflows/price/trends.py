"""Each vendor's cost, editing, revision and faults, by month or by any other column."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

import polars as pl

from xliffeval.columns import COLUMNS, Column, columns_for, refuse_figures
from xliffeval.intake.history.revisions import revised_rows
from xliffeval.notices import Label, Notice
from xliffeval.result import Chart, Result, Row, tabulate
from xliffeval.segment import with_missing
from xliffeval.stats.figures import known_sum, natural, rate_per, with_keys
from xliffeval.workflows.price.columns import AMOUNT, CURRENCY, SEGMENTS
from xliffeval.workflows.price.money import rounded
from xliffeval.workflows.price.rates import REVISION

PROBLEMS = Column(
    "problems",
    "Problems",
    help="Faults in numbers, tags, terms and the like. They change no amount.",
)

_COST = Column("cost_per_word", "Per word", "money", 4, "The amount for each word paid.")
_EDITING = replace(COLUMNS["ter"], title="MT's TER")
_REVISION = Column(
    "revision_rate",
    "Revision rate",
    digits=1,
    help="The words that revisers changed in every 100 of the vendor's that they read.",
)
_PROBLEM_RATE = Column("problems_per_1000", "Per 1,000 words", digits=1, help="Lower is better.")
_NOTE = "Of the segments paid, before any minimum. A segment's month is that of its last change."


def with_groups(table: pl.DataFrame, by: Sequence[str]) -> tuple[pl.DataFrame, list[str]]:
    """The columns of `--by`. A segment without a date has the month of its file's last change."""
    last = pl.col("modified").max().over("file")
    dated, keys = with_keys(table.with_columns(pl.col("modified").fill_null(last)), by)
    figures = [*SEGMENTS, _COST, _EDITING, _REVISION, PROBLEMS, _PROBLEM_RATE]
    refuse_figures(keys, ["segments", "words", *(column.key for column in figures)])
    return dated.with_columns(table["modified"]), keys


def with_revisers_changes(table: pl.DataFrame) -> pl.DataFrame:
    """Gives each translation the words that revisers `_read` in it, and their `_changes`."""
    table = table.with_row_index("_row")
    revised = revised_rows(table.with_columns(id="_row"))
    same = ["_family", "_source", "target_lang"]
    revised = table.select("_row", "stage", *same)[revised["id"]].with_columns(
        _changes=revised["edits"].cast(pl.Int64), _read=revised["reference_words"].cast(pl.Int64)
    )
    if "_revised" in table:
        # A revision in another file is a row of its own, which the translator's bill lacks.
        translations = table.filter("_revised").select(*same, _of="_row").unique(same, keep="first")
        revised = revised.join(translations, same, "left", nulls_equal=True).with_columns(
            _row=pl.when(pl.col("stage") == REVISION).then("_of").otherwise("_row")
        )
    sums = revised.drop_nulls("_changes").group_by("_row").agg(pl.col("_changes", "_read").sum())
    table = table.drop("_changes", "_read", strict=False)
    return table.join(sums, "_row", "left", maintain_order="left").drop("_row")


def add_trends(result: Result, rows: pl.DataFrame, keys: Sequence[str], decimals: int) -> None:
    """`rows` have their amounts and the columns `keys`. With no keys, there is a row a vendor."""
    keys = [key for key in keys if key != "vendor"]
    records = _figures(rows, keys)
    shown = [
        *columns_for("vendor", *keys, "segments", "words"),
        *([replace(AMOUNT, digits=decimals), CURRENCY, _COST, _EDITING, _REVISION] if keys else []),
        PROBLEMS,
        _PROBLEM_RATE,
    ]
    if not keys:
        result.tables.insert(2, tabulate("problems", "Problems", shown, records))
        return
    names = [key if key in COLUMNS else Label(key) for key in keys]
    title = Notice("title", "By vendor and {names}", names=names)
    result.tables.insert(2, tabulate("trends", title, shown, records, _NOTE))
    if keys != ["month"] or len({row["month"] for row in records} - {None}) < 2:
        return
    titles = {_EDITING: "MT's TER", _REVISION: "Revision rate", _PROBLEM_RATE: "Problem rate"}
    if len({row["currency"] for row in records}) == 1:
        titles = {_COST: "Cost per word", **titles}
    result.charts += [
        Chart(f"{name} by month", "lines", "trends", "month", [column.key], "vendor")
        for column, name in titles.items()
        if any(row[column.key] is not None for row in records)
    ]


def _figures(rows: pl.DataFrame, keys: Sequence[str]) -> list[Row]:
    # A vendor's own bill lacks the columns that are empty in it.
    wanted = ("problems", "_changes", "_read", "_ter_edits", "_reference_words", *keys)
    rows = with_missing(rows, dict.fromkeys(wanted, pl.Int64()))
    records = (
        rows.lazy()
        .drop_nulls("line")
        .with_columns(_edits=pl.when(pl.col("band") == "mt").then("_ter_edits"))
        .group_by("vendor", *keys)
        .agg(
            pl.col("amount").sum(),
            pl.col("currency").first(),
            segments=pl.len(),
            words=known_sum(pl.col("words")).round(2),
            ter=rate_per(100, "_edits", "_reference_words"),
            revision_rate=rate_per(100, "_changes", "_read"),
            problems=known_sum(pl.col("problems")),
            problems_per_1000=rate_per(1000, "problems", "words"),
        )
        .sort("vendor", *natural(*keys), nulls_last=True)
        .collect()
        .to_dicts()
    )
    for row in records:
        words = Decimal(str(row["words"] or 0))
        row["cost_per_word"] = rounded(row["amount"] / words, 4) if words else None
    return records
