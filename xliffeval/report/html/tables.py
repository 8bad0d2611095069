"""Which of a result's tables, columns and explanations the page shows."""

from typing import NamedTuple

from xliffeval.columns import Column
from xliffeval.result import Result, Row, Table

MAX_ROWS = 5_000
_MAX_OPEN_ROWS = 300


class Section(NamedTuple):
    table: Table
    columns: list[Column]
    rows: list[Row]
    folded: bool
    key: list[Column]
    """The columns to explain under it."""


def sections(result: Result) -> list[Section]:
    """The open tables first. Each figure is explained where a reader first meets it."""
    found, explained = [], {""}
    for table in sorted(result.tables, key=_folded):
        columns = [c for c in table.columns if any(row[c.key] is not None for row in table.rows)]
        key = [column for column in columns if column.help not in explained]
        if not _folded(table):
            explained.update(column.help for column in key if not column.detail)
        if columns:
            found.append(Section(table, columns, table.rows[:MAX_ROWS], _folded(table), key))
    return found


def _folded(table: Table) -> bool:
    return table.detail or len(table.rows) > _MAX_OPEN_ROWS
