"""The faults that `check` finds, as counts beside the edit rates."""

from dataclasses import replace

import polars as pl

from xliffeval.checks.problems import count_problems
from xliffeval.columns import without_text
from xliffeval.intake.batch import Batch
from xliffeval.notices import Notice, Person
from xliffeval.options import Inputs
from xliffeval.stats.figures import rate_per
from xliffeval.stats.paces import MIN_WORDS


def with_problems(batch: Batch, glossaries: Inputs, text: bool) -> Batch:
    """Adds the column, for users and as `_problems` for the figures, and a finding."""
    problems = count_problems(batch.table, glossaries, batch.settings, batch.warnings)
    table = batch.table.with_columns(problems=problems, _problems=problems)
    return replace(
        batch,
        table=table if text else without_text(table).with_columns(table["_source"]),
        findings=[*batch.findings, _on_faults(table.filter("_delivered").drop_nulls("_problems"))],
    )


def _on_faults(rows: pl.DataFrame) -> Notice:
    if rows.is_empty():
        return Notice("faults", "Nothing was checked, as no finished segment has its texts.")
    if not (problems := rows["_problems"].sum()):
        return Notice(
            "no_faults", "The checks found no problem in {rows:#segment}.", rows=rows.height
        )
    said = "The checks found {problems:#problem}, {rate:.1f} per 1,000 words"
    rate = rate_per(1000, "_problems", "words")
    values = {"problems": problems, "rate": rows.select(rate).item() or 0}
    people = rows.drop_nulls("translator").group_by("translator")
    rates = people.agg(pl.sum("words"), rate=rate).filter(pl.col("words") >= MIN_WORDS)
    if rates["rate"].n_unique() > 1:
        who, _, most = rates.sort("rate", "translator").row(-1)
        said += ", and most in the work of {who:q} ({most:.1f})"
        values |= {"who": Person(who), "most": most}
    return Notice("faults", said + ". `xliffeval check` lists them.", **values)
