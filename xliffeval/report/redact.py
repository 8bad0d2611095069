"""Takes the client's text or people's names out of every part of a result."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import polars as pl

from xliffeval.columns import COLUMNS, Kind, public
from xliffeval.result import Result, Table

_OUR_LABELS = ("band", "origin", "status", "excluded", "source_lang", "target_lang")
_PERSON_HEADER = re.compile(
    r"name|user|login|mail|author|review(er|ed.?by)|revis[eo]r|editor|linguist|assignee|manager"
    r"|translator|vendor|rater|annotator|person|(^|[\W_])(who|by)$",
    re.IGNORECASE,
)
_PATH = re.compile(r"\w\.[a-z][a-z0-9]{1,8}\b|\w[/\\]\w", re.IGNORECASE)
_QUOTED = re.compile("“([^“”]*)”")
_NAMING_SETTINGS = ("labels", "before", "mt_from")
_WITHHELD = "A file could not be read or was read with a warning. Its name is withheld here."


def redact(result: Result, *, no_text: bool = False, anonymize: bool = False) -> Result:
    if no_text:
        result = _without_text(result)
    return _Aliases(result).apply(result) if anonymize else result


def _kind(column: str) -> Kind | None:
    """Of a segment column. None for one of the user's own, which may hold anything."""
    if column in COLUMNS:
        return COLUMNS[column].kind
    if column in _OUR_LABELS:
        return "label"
    return "person" if _PERSON_HEADER.search(column) else None


def _without_text(result: Result) -> Result:
    tables = []
    for table in result.tables:
        columns = [column for column in table.columns if column.kind != "text"]
        rows = [{column.key: row[column.key] for column in columns} for row in table.rows]
        tables.append(replace(table, columns=columns, rows=rows))
    keys = {table.name: {"", *(column.key for column in table.columns)} for table in tables}
    charts = [c for c in result.charts if {c.x, c.series, *c.y, *c.where} <= keys[c.table]]
    segments = result.working
    if segments is not None:
        # Hashes of the text go too: they would confirm a guess at it.
        segments = segments.drop("_source", "_scored", strict=False)
        segments = segments.drop(
            name
            for name, dtype in public(segments).schema.items()
            if name not in COLUMNS.keys() | _OUR_LABELS or _kind(name) == "text"
            if dtype == pl.String or dtype.is_nested() or _kind(name) == "text"
        )
    # A message about a bad cell quotes it, and in a row that slipped that is the client's text.
    failures = [re.sub("(?s)“.*”", "“…”", failure) for failure in result.failures]
    return replace(result, tables=tables, charts=charts, working=segments, failures=failures)


class _Aliases:
    """People get numbers. So do files, documents and TMs, whose names often hold people's."""

    def __init__(self, result: Result) -> None:
        self.people: dict[str, str] = {}
        self.files: dict[str, str] = {}
        self.counts: dict[str, int] = {}
        self.rewritten: dict[str, str] = {}
        segments = pl.DataFrame() if result.working is None else result.working
        for column in segments.select(pl.col(pl.String)):
            if _kind(column.name) in ("person", "file"):
                self._add(column.name, _kind(column.name), column.unique(maintain_order=True))
        for table in result.tables:
            for c in table.columns:
                self._add(
                    c.key, self._table_kind(c.key, c.kind), (row[c.key] for row in table.rows)
                )
        self.aliases = self.files | self.people
        aliases = (*self.files.values(), *self.people.values())
        self.numbered = {alias: place for place, alias in enumerate(aliases)}
        # Formulas find rows by their numbers.
        self.may_sort = not any(c.formula for table in result.tables for c in table.columns)
        self.any_case = {name.lower(): alias for name, alias in self.aliases.items()}
        # A short name may be a word too, and a number a figure: these count only inside quotes.
        self.plain = {n.lower(): n for n in self.aliases if len(n) > 2 and any(map(str.isalpha, n))}

    @staticmethod
    def _table_kind(key: str, kind: Kind) -> Kind | None:
        return _kind(key) if kind == "label" else kind

    def _add(self, key: str, kind: Kind | None, values: Iterable[Any]) -> None:
        if kind not in ("person", "file"):
            return
        known = self.people if kind == "person" else self.files
        noun = key if key in COLUMNS else kind
        for value in values:
            if isinstance(value, str) and value and value not in known:
                self.counts[noun] = self.counts.get(noun, 0) + 1
                known[value] = f"{noun}-{self.counts[noun]}"

    def prose(self, text: str) -> str:
        def alias(found: re.Match[str]) -> str:
            return self.aliases.get(found[0]) or self.any_case.get(found[0].lower(), "…")

        if text not in self.rewritten:
            lower = text.lower()
            names = [name for key, name in self.plain.items() if key in lower]
            quoted = (name for name in _QUOTED.findall(text) if name.lower() in self.any_case)
            spellings = [f"(?<=“){re.escape(name)}(?=”)" for name in quoted] + [
                rf"(?<![^\W_]){re.escape(name)}(?![^\W_])"
                for name in sorted(names, key=len, reverse=True)
            ]
            pattern = "|".join(spellings) or "(?!)"
            self.rewritten[text] = re.sub(pattern, alias, text, flags=re.IGNORECASE)
        return self.rewritten[text]

    def cell(self, value: Any, key: str, kind: Kind | None) -> Any:
        if not isinstance(value, str) or kind == "text" or key in _OUR_LABELS:
            return value
        known = self.files if kind == "file" else self.people if kind in ("person", None) else {}
        return known.get(value) or self.prose(value)

    def warning(self, text: str) -> str:
        """It may name a file that gave no rows, and so has no alias."""
        if _PATH.search(text := self.prose(text)):
            return _WITHHELD
        return _QUOTED.sub(lambda found: found[0] if found[1] in self.numbered else "“…”", text)

    def failure(self, text: str) -> str:
        is_known = self.prose(text).partition(": ")[0] in self.numbered
        return self.warning(text) if is_known else _WITHHELD

    def table(self, table: Table) -> Table:
        kinds = {c.key: self._table_kind(c.key, c.kind) for c in table.columns}
        rows = [{k: self.cell(v, k, kinds.get(k)) for k, v in row.items()} for row in table.rows]
        first = next(iter(kinds), "")
        if self.may_sort and kinds.get(first) in ("person", "file"):
            # Left in the order of their names, people could be told by their places.
            rows.sort(key=lambda row: self.numbered.get(row[first], len(self.numbered)))
        return replace(
            table,
            title=self.prose(table.title),
            note=self.prose(table.note),
            columns=[replace(c, title=self.people.get(c.title, c.title)) for c in table.columns],
            rows=rows,
        )

    def segments(self, table: pl.DataFrame) -> pl.DataFrame:
        # Comments are signed by, and addressed to, people whom no column lists.
        table = table.drop("comments", strict=False)
        changed = []
        for column in table.select(pl.col(pl.String)):
            if (kind := _kind(column.name)) == "text":
                continue
            values = column.unique().drop_nulls()
            # An archive has too many ids to look for names in each, one by one.
            named = values.str.to_lowercase().str.contains_any([*self.plain, "“"])
            values = values.filter(named | values.is_in(list(self.aliases)))
            numbered = [self.cell(value, column.name, kind) for value in values]
            changed.append(column.replace(values, pl.Series(numbered, dtype=pl.String)))
        return table.with_columns(changed)

    def setting(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.setting(key): self.setting(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.setting(item) for item in value]
        if not isinstance(value, str):
            return value
        return self.people.get(value) or ("withheld" if _PATH.search(value) else self.prose(value))

    def apply(self, result: Result) -> Result:
        return replace(
            result,
            title=self.prose(result.title),
            findings=[self.prose(text) for text in result.findings],
            method=[self.prose(text) for text in result.method],
            warnings=list(dict.fromkeys(map(self.warning, result.warnings))),
            failures=[self.failure(text) for text in result.failures],
            tables=[self.table(table) for table in result.tables],
            charts=[
                replace(
                    chart,
                    title=self.prose(chart.title),
                    note=self.prose(chart.note),
                    where={k: self.cell(v, k, _kind(k)) for k, v in chart.where.items()},
                )
                for chart in result.charts
            ],
            signature={
                name: ["withheld"] if name in _NAMING_SETTINGS else self.setting(value)
                for name, value in result.signature.items()
            },
            working=None if result.working is None else self.segments(result.working),
        )
