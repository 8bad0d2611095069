"""A chart's rows as series of points, which the page and the workbook both draw."""

from dataclasses import dataclass
from itertools import pairwise
from math import gcd
from typing import Any, NamedTuple

from xliffeval.columns import Column
from xliffeval.report import colours
from xliffeval.report.cells import is_estimate, is_numeric, reliable, show, show_cell
from xliffeval.result import Chart, Result, Row, Table

MAX_SERIES = len(colours.NAMES)
MAX_BARS = 60
_FIXED_KEYS = ("band", "origin", "severity")


class Point(NamedTuple):
    y: float
    low: float | None
    high: float | None
    size: float | None
    shown: str
    """The value in its column's format."""
    colour: str | None
    """That of its band or severity, if it has one."""
    estimated: bool


@dataclass
class Series:
    name: str
    points: dict[Any, Point]
    """By their x."""
    colour: str = colours.PLAIN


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
    def title(self) -> str:
        says_so = "estimate" in self.chart.title.lower()
        is_due = not says_so and any(point.estimated for point in self.points)
        return f"{self.chart.title} (estimated)" if is_due else self.chart.title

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

    def colour(self, series: Series, point: Point) -> str:
        """A single series has a colour for each band."""
        is_single = len(self.series) == 1 and not self.chart.series
        return point.colour if is_single and point.colour else series.colour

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


def plots(result: Result) -> list[Plot]:
    """The charts that have anything to show."""
    found = [_plot(chart, result.table(chart.table)) for chart in result.charts]
    for key in {plot.chart.series for plot in found}:
        _colour([plot for plot in found if plot.chart.series == key])
    return [plot for plot in found if plot.xs]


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
        for y in (table.column(key) for key in chart.y if _number(row, table, key) is not None):
            names = [_label(row, table.column(chart.series))] if chart.series else []
            name = ", ".join([*names, y.title] if len(chart.y) > 1 or not names else names)
            points = found.setdefault(name, Series(name, {})).points
            at = float(row[x.key]) if numeric else _unused(_label(row, x), points)
            points[at] = _point(chart, table, row, y)
            bars[at] = bars.get(at, 0) + 1

    xs = sorted(bars) if numeric else _fitting(bars)
    series = [
        Series(name, points)
        for name, whole in found.items()
        if (points := {at: whole.points[at] for at in xs if at in whole.points})
    ][:MAX_SERIES]
    drawn, total = sum(len(s.points) for s in series), sum(len(s.points) for s in found.values())
    cut = f"Shows the first {drawn:,} of {total:,} values; the rest are in “{table.title}”."
    return Plot(chart, table, xs, numeric, series, cut if drawn < total else "")


def _label(row: Row, column: Column) -> str:
    return "(none)" if row[column.key] is None else show(row[column.key], column)


def _number(row: Row, table: Table, key: str) -> float | None:
    value = reliable(row, table.column(key)) if key else None
    return None if value is None else float(value)


def _point(chart: Chart, table: Table, row: Row, y: Column) -> Point:
    low, high, size = (_number(row, table, key) for key in (chart.low, chart.high, chart.size))
    if chart.series:
        band = row[chart.series] if chart.series in _FIXED_KEYS else None
    elif len(chart.y) > 1:
        # Such as `mt_wph` beside `scratch_wph`.
        band = next(filter(colours.fixed, [*y.key.split("_"), *y.title.lower().split()]), None)
    else:
        band = row[chart.x] if chart.x in _FIXED_KEYS and chart.kind != "lines" else None
    colour = colours.fixed(str(band))
    return Point(float(row[y.key]), low, high, size, show_cell(row, y), colour, is_estimate(row, y))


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


def _colour(found: list[Plot]) -> None:
    """Of charts whose series are of one column, so that a name has one colour in them all."""
    named = [plot for plot in found if plot.chart.series or len(plot.series) > 1]
    shared = colours.of_names(series.name for plot in named for series in plot.series)
    for plot in named:
        names = [series.name for series in plot.series]
        bands = [next(iter(series.points.values())).colour for series in plot.series]
        is_clear = len({shared[name] for name in names}) == len(names)
        own = shared if is_clear and plot.chart.series else colours.of_names(names)
        for series, band in zip(plot.series, bands, strict=True):
            series.colour = band if band and bands.count(band) == 1 else own[series.name]
