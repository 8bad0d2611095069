"""A chart's rows as series of points, which the page and the workbook both draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import gcd
from typing import Any, NamedTuple

from xliffeval.columns import Column
from xliffeval.report.cells import is_numeric, show
from xliffeval.result import Chart, Result, Row, Table

# Okabe and Ito's colours first, which people with colour blindness can tell apart.
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#6a51a3", "#8c6d31", "#a6b727", "#882255", "#1b3a4b", "#8a949e"),
)
MAX_SERIES = len(PALETTE)
MAX_BARS = 60
_FIXED_COLOURS = {"mt": 0, "scratch": MAX_SERIES - 1}


class Point(NamedTuple):
    y: float
    low: float | None
    high: float | None
    size: float | None
    shown: str
    """The value in its column's format."""


@dataclass
class Series:
    name: str
    points: dict[Any, Point]
    """By their x."""
    colour: int = 0


@dataclass
class Plot:
    chart: Chart
    table: Table
    xs: list[Any]
    """Numbers in rising order, or else labels in the table's."""
    numeric: bool
    series: list[Series]
    cut: str
    """Says what did not fit, if anything."""

    @property
    def x(self) -> Column:
        return self.table.column(self.chart.x)

    @property
    def y(self) -> Column:
        return self.table.column(self.chart.y[0])

    @property
    def x_title(self) -> str:
        return self.chart.x_title or self.x.title

    @property
    def y_title(self) -> str:
        return self.chart.y_title or (self.y.title if len(self.chart.y) == 1 else "")

    @property
    def points(self) -> list[Point]:
        return [point for series in self.series for point in series.points.values()]

    @property
    def heights(self) -> list[float]:
        """What the axis of the values must reach."""
        found = [v for p in self.points for v in (p.y, p.low, p.high) if v is not None]
        found += [mark.value for mark in self.chart.marks if mark.axis == "y"]
        if self.chart.kind == "histogram":
            found += [sum(s.points[x].y for s in self.series if x in s.points) for x in self.xs]
        return [*found, 0] if self.chart.kind in ("bars", "histogram") else found

    @property
    def bin_width(self) -> float:
        """A histogram's table has no rows for its empty bins."""
        gaps: list[float] = [right - left for left, right in pairwise(self.xs)] or [1.0]
        return gcd(*map(int, gaps)) if all(gap.is_integer() for gap in gaps) else min(gaps)


def plots(result: Result) -> Iterator[Plot]:
    """The charts that have anything to show."""
    for chart in result.charts:
        plot = _plot(chart, result.table(chart.table))
        if plot.xs:
            yield plot


def _plot(chart: Chart, table: Table) -> Plot:
    x = table.column(chart.x)
    numeric = chart.kind == "histogram" or (chart.kind == "lines" and is_numeric(x))
    found: dict[str, Series] = {}
    bars: dict[Any, int] = {}
    for row in table.rows:
        if any(row[key] != value for key, value in chart.where.items()):
            continue
        if numeric and row[x.key] is None:
            continue
        for y in (table.column(key) for key in chart.y if row[key] is not None):
            names = [_label(row, table.column(chart.series))] if chart.series else []
            name = ", ".join([*names, y.title] if len(chart.y) > 1 or not names else names)
            points = found.setdefault(name, Series(name, {})).points
            at = float(row[x.key]) if numeric else _unused(_label(row, x), points)
            low, high, size = (_number(row, key) for key in (chart.low, chart.high, chart.size))
            points[at] = Point(float(row[y.key]), low, high, size, show(row[y.key], y))
            bars[at] = bars.get(at, 0) + 1

    xs = sorted(bars) if numeric else _fitting(bars)
    series = [
        Series(name, points)
        for name, whole in found.items()
        if (points := {at: whole.points[at] for at in xs if at in whole.points})
    ][:MAX_SERIES]
    _colour(series)
    drawn, total = sum(len(s.points) for s in series), sum(len(s.points) for s in found.values())
    cut = f"Shows the first {drawn:,} of {total:,} values; the rest are in “{table.title}”."
    return Plot(chart, table, xs, numeric, series, cut if drawn < total else "")


def _label(row: Row, column: Column) -> str:
    return "(none)" if row[column.key] is None else show(row[column.key], column)


def _number(row: Row, key: str) -> float | None:
    return None if row.get(key) is None else float(row[key])


def _unused(label: str, points: dict[Any, Point]) -> str:
    """Two rows under one label are both drawn."""
    return f"{label} ({len(points) + 1})" if label in points else label


def _fitting(bars: dict[Any, int]) -> list[Any]:
    labels, total = list[Any](), 0
    for label, count in bars.items():
        total += count
        if labels and total > MAX_BARS:
            break
        labels.append(label)
    return labels


def _colour(series: list[Series]) -> None:
    """MT and scratch work look the same in every chart."""
    words = [one.name.lower().partition(" ")[0] for one in series]
    fixed = {word: colour for word, colour in _FIXED_COLOURS.items() if words.count(word) == 1}
    free = (colour for colour in range(MAX_SERIES) if colour not in fixed.values())
    for one, word in zip(series, words, strict=True):
        one.colour = fixed[word] if word in fixed else next(free)
