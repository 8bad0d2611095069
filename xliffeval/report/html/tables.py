"""Which of a result's tables, columns and explanations the page shows."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from xliffeval.columns import Column
from xliffeval.report.cells import is_numeric
from xliffeval.report.outline import filled_columns, notes
from xliffeval.result import Row, Table

MAX_ROWS = 5_000
_MAX_OPEN_ROWS = 300
_SHORT = 24


class Section(NamedTuple):
    table: Table
    columns: list[Column]
    rows: list[Row]
    folded: bool
    key: list[Column]
    """The columns to explain under it."""
    notes: list[str]
    linked: bool

    @property
    def is_priced(self) -> bool:
        return any(column.key == "amount" and not column.detail for column in self.columns)

    def classes(self, row: Row, column: Column, shown: str) -> str:
        value = row[column.key]
        applies = {
            "number": is_numeric(column),
            "long": not is_numeric(column) and (column.kind == "text" or len(shown) > _SHORT),
            "extra": column.detail,
            "amount": column.key == "amount",
            # A phone's cards leave these out.
            "none": value is None or column.key == "currency" or (column.key == "held" and not value),
        }
        return " ".join(name for name, does in applies.items() if does)

    def link(self, row: Row) -> str:
        """What the row's segments have in common, for the browser. A minimum charge has none."""
        if not row.get("segments", True):
            return ""
        return json.dumps({key: row[key] for key in self.table.link}, default=str)


def sections(tables: Sequence[Table], segment_keys: Collection[str]) -> list[Section]:
    """The open tables first. Each figure is explained where a reader first meets it."""
    found, explained = [], {""}
    for table in sorted(tables, key=_folded):
        columns = filled_columns(table)
        key = [column for column in columns if column.help not in explained]
        if not _folded(table):
            explained.update(column.help for column in key if not column.detail)
        shared = {column.key for column in table.columns}.intersection(segment_keys)
        linked = bool(table.link) and shared.issuperset(table.link)
        if columns:
            rows = table.rows[:MAX_ROWS]
            found.append(Section(table, columns, rows, _folded(table), key, notes(table), linked))
    return found


def _folded(table: Table) -> bool:
    return table.detail or len(table.rows) > _MAX_OPEN_ROWS
