"""What every analysis returns, and every renderer draws."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, TypeAlias

import polars as pl

from xliffeval.columns import Column, public
from xliffeval.notices import Notice, Private

Row: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Table:
    name: str
    """Its key in JSON."""
    title: str
    columns: Sequence[Column]
    rows: list[Row]
    """Each has every column's key. None is unknown."""
    note: str = ""
    detail: bool = False
    """Left out of the terminal's summary."""
    link: Sequence[str] = ()
    """A row leads to the segments that have its values in these columns."""
    compared: tuple[str, str] | None = None
    """Two columns of text, before and after, whose differences are marked."""
    internal: bool = False
    """For programs: every file holds it, and people are not shown it."""

    def column(self, key: str) -> Column:
        return next(column for column in self.columns if column.key == key)


@dataclass(frozen=True)
class Mark:
    """A reference line across a chart, at a value of its `x` or `y` columns."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""


@dataclass(frozen=True)
class Chart:
    """A drawing of some of a table's columns."""

    title: str
    kind: Literal["bars", "intervals", "lines", "histogram"]
    """`bars` and `intervals` have categories for `x`, `histogram` numbers, `lines` either."""
    table: str
    x: str
    y: Sequence[str]
    series: str = ""
    """A column that splits the rows into one line or colour each."""
    low: str = ""
    high: str = ""
    size: str = ""
    """A column that says how much data is behind each point."""
    where: Mapping[str, Any] = field(default_factory=dict)
    marks: Sequence[Mark] = ()
    x_title: str = ""
    y_title: str = ""
    note: str = ""


@dataclass
class Result:
    """A plain string holds our own words only. What names or quotes anything is a `Notice`."""

    title: str
    findings: list[Notice] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    failures: list[Notice] = field(default_factory=list)
    """The inputs that could not be read, each with its cause."""
    method: list[str] = field(default_factory=list)
    signature: dict[str, Any] = field(default_factory=dict)
    """The version, and every setting that changes a number."""
    working: pl.DataFrame | None = field(default=None, repr=False)
    """The segment rows with their working columns, which saved scores keep."""
    inputs: frozenset[Path] = frozenset()
    """The files that were read, which no output may replace."""
    bills: dict[str, "Result"] = field(default_factory=dict)
    """With `split_by="vendor"`, each vendor's own bill, which holds nothing of the others."""
    whole: "Result | None" = field(default=None, repr=False, compare=False)
    """Of a vendor's own bill: the run's result, by which its names are numbered."""
    columns: Sequence[Column] = ()
    """Those that the command adds to the segment rows."""
    facts: dict[str, str] = field(default_factory=dict)
    """What it covers, by title. By default, reports take that from the segment rows."""
    total: str = ""
    """Of a bill."""
    spans: tuple[str, str] | None = None
    """What opens and closes a marked passage in the segments' texts, such as WMT's `<v>`."""

    @property
    def segments(self) -> pl.DataFrame | None:
        return None if self.working is None else public(self.working)

    def table(self, name: str) -> Table:
        return {table.name: table for table in self.tables}[name]

    def __getitem__(self, name: str) -> list[Row]:
        return self.table(name).rows

    def with_words(self, change: Callable[[str], str]) -> "Result":
        """With all its prose changed, and the notices and names in its cells and signature."""
        changed: Result = _with_words(replace(self, bills={}, whole=None), change)
        return changed

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "findings": self.findings,
            **{table.name: table.rows for table in self.tables},
            "warnings": [*self.failures, *self.warnings],
            "failures": self.failures,
            "signature": self.signature,
        }


def tabulate(
    name: str,
    title: str,
    columns: Sequence[Column],
    rows: pl.DataFrame | Sequence[Mapping[str, Any]],
    note: str = "",
    detail: bool = False,
    link: Sequence[str] = (),
) -> Table:
    """A table of just these columns, with None for whatever is absent or not a number."""
    records = rows.to_dicts() if isinstance(rows, pl.DataFrame) else rows
    cells = [{column.key: _known(row.get(column.key)) for column in columns} for row in records]
    return Table(name, title, columns, cells, note, detail, link)


def _known(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if abs(value) < float("inf") else None
    return value


def _with_words(value: Any, change: Callable[[str], str], is_prose: bool = True) -> Any:
    if isinstance(value, str):
        return change(value) if is_prose or isinstance(value, Notice | Private) else value
    if isinstance(value, list | tuple):
        return [_with_words(item, change, is_prose) for item in value]
    if isinstance(value, dict):
        return dict(_with_words(item, change, is_prose=False) for item in value.items())
    if isinstance(value, Result | Table | Column | Chart | Mark):
        parts = {f.name: _with_words(getattr(value, f.name), change) for f in fields(value)}
        return replace(value, **parts)
    return value
