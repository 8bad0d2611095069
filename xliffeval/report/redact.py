"""Takes the client's text or the user's names out of a result. Only what is declared passes."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

import polars as pl

from xliffeval.columns import COLUMNS, Column
from xliffeval.metrics.scores import STATISTICS
from xliffeval.notices import Excerpt, File, Label, Notice, Person, Private, as_notice
from xliffeval.report.cells import is_numeric
from xliffeval.result import Result, Table

WITHHELD = "…"
_NAMES = ("person", "file", "name", "own")
_ID, _PAIR = COLUMNS["id"], COLUMNS["language_pair"]
_PERSON, _NAME = Column("person", "", "person"), Column("name", "", "name")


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
        self.harmless: set[str] = set()
        """Such as the rows' languages. By its shape alone, `bob` would be one."""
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
        known, name = self.aliases[_pool(column)], str(value)
        if re.fullmatch(column.harmless, name):
            return value
        if name not in known:
            noun = column.key if column.key in COLUMNS or column.kind == "own" else column.kind
            self.counts[noun] += 1
            known[name] = f"{noun.strip('_')}-{self.counts[noun]}"
        return known[name]

    def _numbered(self, column: Column, values: pl.Series) -> dict[str, str]:
        names = values.cast(pl.String).unique(maintain_order=True).drop_nulls()
        # An archive has too many ids to look at one by one.
        is_harmless = names.str.contains(f"^(?:{column.harmless})$")
        if column.key != "id":
            self.harmless.update(names.filter(is_harmless))
        return {name: self._cell(column, name) for name in names.filter(~is_harmless)}

    def _table(self, table: Table) -> Table:
        columns = [column for column in map(_as_shared, table.columns) if not self._drops(column)]
        rows = [{c.key: self._cell(c, row[c.key]) for c in columns} for row in table.rows]
        if self.anonymize and columns and _is_alphabetical(table, columns[0]):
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
            if key in declared and (is_figure or not is_numeric(declared[key])):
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
        """A name in a sentence gets the number that it has in the tables."""
        if isinstance(value, Excerpt):
            is_id = value in self.aliases["column id"] or re.fullmatch(_ID.harmless, value)
            return Excerpt(self._cell(_ID, value) if is_id else WITHHELD)
        if not self.anonymize:
            return value
        if isinstance(value, File):
            return File(self._cell(COLUMNS["file"], self._with_folder(value)))
        if isinstance(value, Person):
            lists = (c for c in self.columns if c.kind == "person" and self._lists(c, value))
            return Person(self._cell(next(lists, _PERSON), value))
        for column in self.columns:
            is_ours = column.kind == "name" and re.fullmatch(column.harmless, value)
            if is_ours or self._lists(column, value):
                return Label(self._cell(column, value))
        is_harmless = value in self.harmless or re.fullmatch(_PAIR.harmless, value)
        return value if is_harmless else Label(self._cell(_NAME, value))

    def _lists(self, column: Column, name: str) -> bool:
        return name in self.aliases[_pool(column)]

    def _with_folder(self, name: str) -> str:
        """Sentences may name a file without it."""
        if name in self.aliases["file"]:
            return name
        paths = [path for path in self.aliases["file"] if path.endswith(f"/{name}")]
        return paths[0] if len(paths) == 1 else name


def _is_alphabetical(table: Table, column: Column) -> bool:
    if column.kind not in ("person", "file"):
        return False
    names = [row[column.key] for row in table.rows if row[column.key] is not None]
    return all(isinstance(name, str) for name in names) and names == sorted(names)


def _as_shared(column: Column) -> Column:
    """A command may give a shared column another title, but it holds the same names."""
    shared = COLUMNS.get(column.key)
    if shared and column.kind == "label" and shared.kind in ("id", *_NAMES):
        return replace(column, kind=shared.kind, harmless=shared.harmless)
    return column


def _pool(column: Column) -> str:
    """Bills are numbered from vendor-1, whoever else the vendors are."""
    is_shared = column.kind in ("person", "file") and column.key != "vendor"
    return column.kind if is_shared else f"column {column.key}"
