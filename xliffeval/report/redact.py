"""Takes the client's text or the user's names out of a result. Only what is declared passes."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

import polars as pl

from xliffeval.columns import COLUMNS, Column
from xliffeval.metrics.scores import STATISTICS
from xliffeval.notices import Excerpt, File, Notice, Person, Private, as_notice
from xliffeval.result import Result, Table

WITHHELD = "…"
_NAMES = ("person", "file", "name", "own")
_UNLISTED: dict[type, Column] = {File: COLUMNS["file"], Person: Column("person", "", "person")}


def redact(result: Result, *, no_text: bool = False, anonymize: bool = False) -> Result:
    """Vendors' own bills get the same numbers as the whole."""
    if not (no_text or anonymize):
        return result
    redaction = _Redaction(no_text, anonymize)
    redaction.learn(result.whole or result)
    return redaction.apply(result)


class _Redaction:
    def __init__(self, no_text: bool, anonymize: bool) -> None:
        self.no_text, self.anonymize = no_text, anonymize
        self.aliases: dict[str, dict[str, str]] = defaultdict(dict)
        """By pool: a translator who also revises has one alias in both columns."""
        self.counts = Counter[str]()
        self.columns: list[Column] = []

    def learn(self, result: Result) -> None:
        """Names are numbered in the order of the segments, so two commands agree on them."""
        for column in filter(self._numbers, self._segment_columns(result)):
            assert result.working is not None
            self._numbered(column, result.working[column.key])
        self.columns = [column for table in result.tables for column in table.columns]
        self.columns += self._segment_columns(result)
        for table in result.tables:
            self._table(table)

    def apply(self, result: Result) -> Result:
        tables = list(map(self._table, result.tables))
        kept = {table.name: {c.key: c for c in table.columns} for table in tables}
        charts = [
            replace(c, where={k: self._cell(kept[c.table][k], v) for k, v in c.where.items()})
            for c in result.charts
            if {c.x, c.series, *c.y, *c.where} <= {"", *kept[c.table]}
        ]
        shown = replace(
            result,
            findings=list(map(as_notice, result.findings)),
            warnings=list(map(as_notice, result.warnings)),
            failures=list(map(as_notice, result.failures)),
            tables=tables,
            charts=charts,
            working=self._segments(result),
        ).with_words(self._words)
        vendor = COLUMNS["vendor"]
        shown.bills = {self._cell(vendor, v): self.apply(b) for v, b in result.bills.items()}
        shown.warnings = list(dict.fromkeys(shown.warnings))
        return shown

    def _drops(self, column: Column) -> bool:
        return column.kind == "text" and (self.no_text or column.signed)

    def _numbers(self, column: Column) -> bool:
        return column.kind == "id" or (self.anonymize and column.kind in _NAMES)

    def _cell(self, column: Column, value: Any) -> Any:
        if value in (None, "") or isinstance(value, bool) or not self._numbers(column):
            return value
        if re.fullmatch(column.harmless, str(value)):
            return value
        known = self.aliases[_pool(column)]
        if str(value) not in known:
            noun = column.key if column.key in COLUMNS or column.kind == "own" else column.kind
            self.counts[noun] += 1
            known[str(value)] = f"{noun.strip('_')}-{self.counts[noun]}"
        return known[str(value)]

    def _numbered(self, column: Column, values: pl.Series) -> dict[str, str]:
        names = values.cast(pl.String).unique(maintain_order=True).drop_nulls()
        # An archive has too many ids to look at one by one.
        names = names.filter(~names.str.contains(f"^(?:{column.harmless})$"))
        return {name: self._cell(column, name) for name in names}

    def _table(self, table: Table) -> Table:
        columns = [column for column in table.columns if not self._drops(column)]
        rows = [{c.key: self._cell(c, row[c.key]) for c in columns} for row in table.rows]
        if self.anonymize and columns and columns[0].kind in ("person", "file"):
            # Left in the order of their names, people could be told by their places.
            first = columns[0].key
            rows.sort(key=lambda row: (row[first] is None, len(row[first] or ""), row[first] or ""))
        return replace(table, columns=columns, rows=rows)

    def _segment_columns(self, result: Result) -> list[Column]:
        """Those that may pass in some form. A user's own column may have any name of ours."""
        schema = {} if result.working is None else result.working.schema
        in_tables = {c.key: c for table in result.tables for c in table.columns}
        declared = COLUMNS | {column.key: column for column in result.columns}
        found = []
        for key, dtype in schema.items():
            column, is_figure = in_tables.get(key), dtype.is_numeric() or dtype == pl.Boolean
            if key in declared:
                found.append(declared[key])
            elif column and (is_figure or column.kind in ("text", "id", *_NAMES)):
                found.append(column)
            elif is_figure and (key in STATISTICS or not (self.anonymize or key.startswith("_"))):
                found.append(Column(key, key))
        return [column for column in found if not self._drops(column)]

    def _segments(self, result: Result) -> pl.DataFrame | None:
        if (table := result.working) is None:
            return None
        columns = self._segment_columns(result)
        return table.select(column.key for column in columns).with_columns(
            table[column.key].cast(pl.String).replace(aliases)
            for column in filter(self._numbers, columns)
            if (aliases := self._numbered(column, table[column.key]))
        )

    def _words(self, text: str) -> str:
        if isinstance(text, Notice):
            return text.with_private(self._private)
        return self._private(text) if isinstance(text, Private) else text

    def _private(self, value: Private) -> Private:
        """A name gets the number that it has in the tables."""
        if isinstance(value, Excerpt):
            known = (c for c in self.columns if c.kind == "id")
        elif self.anonymize:
            kinds = [_UNLISTED[type(value)].kind] if type(value) in _UNLISTED else ["id", *_NAMES]
            known = (c for c in self.columns if c.kind in kinds)
        else:
            return value
        for column in known:
            if value in self.aliases[_pool(column)] or re.fullmatch(column.harmless, value):
                return type(value)(self._cell(column, value))
        if isinstance(value, File):
            # Sentences may name a file without its folder.
            paths = [path for path in self.aliases["file"] if path.endswith(f"/{value}")]
            if len(paths) == 1:
                return File(self.aliases["file"][paths[0]])
        if unlisted := _UNLISTED.get(type(value)):
            return type(value)(self._cell(unlisted, value))
        return type(value)(WITHHELD)


def _pool(column: Column) -> str:
    """Bills are numbered from vendor-1, whoever else the vendors are."""
    is_shared = column.kind in ("person", "file") and column.key != "vendor"
    return column.kind if is_shared else f"column {column.key}"
