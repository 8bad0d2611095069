"""What every report for people opens with, and what it says under a table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import polars.selectors as cs

from xliffeval.columns import Column
from xliffeval.report.cells import ABOUT, is_estimate, reliable
from xliffeval.result import Result, Table
from xliffeval.spoken import coverage

MAX_FINDINGS = 4
_BILLED = ("file", "source_lang", "target_lang")
ESTIMATED = f"{ABOUT} marks an estimate from timestamps: the editing time was not recorded."


class Outline(NamedTuple):
    facts: dict[str, str]
    findings: Sequence[str]
    further: Sequence[str]
    """The findings that go below the tables."""
    tables: list[Table]


def outline(result: Result) -> Outline:
    facts = covered(result)
    tables = [table for table in result.tables if not table.internal]
    if result.total and "Vendor" in facts:
        tables[1:] = map(_without_repeats, tables[1:])
    return Outline(facts, result.findings[:MAX_FINDINGS], result.findings[MAX_FINDINGS:], tables)


def covered(result: Result) -> dict[str, str]:
    if result.working is None:
        return result.facts
    if result.total:
        # A bill names its own people and dates, and its first finding has the words paid.
        return result.facts | coverage(
            result.working.select(cs.by_name(_BILLED, require_all=False))
        )
    return result.facts or coverage(result.working)


def _without_repeats(table: Table) -> Table:
    """One vendor's bill has the name and the currency at the top, so its rows need not."""
    same = [key for key in ("vendor", "currency") if len({r.get(key) for r in table.rows}) == 1]
    columns = [replace(c, detail=True) if c.key in same else c for c in table.columns]
    return replace(table, columns=columns)


def filled_columns(table: Table) -> list[Column]:
    """Those that have anything to show a reader."""
    return [
        column
        for column in table.columns
        if not column.internal and any(reliable(row, column) is not None for row in table.rows)
    ]


def notes(table: Table) -> list[str]:
    found = [table.note] if table.note else []
    if any(is_estimate(row, c) for c in table.columns if c.estimate for row in table.rows):
        found.append(ESTIMATED)
    withheld = [
        column.title
        for column in table.columns
        if column.unless and any(reliable(r, column) is not r[column.key] for r in table.rows)
    ]
    if withheld:
        titles = " and ".join(withheld)
        found.append(f"A figure without {titles} rests on too little data to rely on.")
    return found
