"""Which of a result's tables, columns and explanations the page shows."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from xliffeval.columns import Column
from xliffeval.report.cells import is_numeric
from xliffeval.report.changes import runs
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
    links: list[str]
    """For each row, what its segments have in common. Empty where it has none."""

    @property
    def is_priced(self) -> bool:
        return any(column.key == "amount" and not column.detail for column in self.columns)

    def marked(self, row: Row) -> dict[str, list[str]]:
        """The compared texts in pieces, of which every second is missing from the other text."""
        keys = self.table.compared or ()
        if not keys or any(row.get(key) is None for key in keys):
            return {}
        return dict(zip(keys, runs(row[keys[0]], row[keys[1]]), strict=True))

    def classes(self, row: Row, column: Column, shown: str) -> str:
        value = row[column.key]
        applies = {
            "number": is_numeric(column),
            "long": not is_numeric(column) and (column.kind == "text" or len(shown) > _SHORT),
            "extra": column.detail,
            "amount": column.key == "amount",
            # A phone's cards leave these out.
            "none": value is None
            or column.key == "currency"
            or (column.key == "held" and not value),
        }
        return " ".join(name for name, does in applies.items() if does)


def sections(tables: Sequence[Table], segments: pl.DataFrame | None) -> list[Section]:
    """The open tables first. Each figure is explained where a reader first meets it."""
    found, explained = [], {""}
    for table in sorted(tables, key=_folded):
        columns = filled_columns(table)
        key = [column for column in columns if column.help not in explained]
        if not _folded(table):
            explained.update(column.help for column in key if not column.detail)
        if columns:
            rows = table.rows[:MAX_ROWS]
            links = _links(table.link, rows, segments)
            found.append(Section(table, columns, rows, _folded(table), key, notes(table), links))
    return found


def _folded(table: Table) -> bool:
    return table.detail or len(table.rows) > _MAX_OPEN_ROWS


def _links(keys: Sequence[str], rows: Sequence[Row], segments: pl.DataFrame | None) -> list[str]:
    """Some rows have no segments, such as a minimum charge or a file that was replaced."""
    if not keys or segments is None or not set(keys) <= {*segments.columns} & {*rows[0]}:
        return []
    wanted = [{key: row[key] for key in keys} for row in rows]
    listed = pl.DataFrame(wanted, segments.select(keys).schema)
    present = set(listed.join(segments.select(keys), keys, "semi", nulls_equal=True).rows())
    return [json.dumps(each) if tuple(each.values()) in present else "" for each in wanted]
