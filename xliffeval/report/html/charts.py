"""Where the parts of a chart go.

Places are percentages of the drawing's width or height, so a chart fits any screen or page while
its text keeps its size.
"""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from xliffeval.report.cells import show
from xliffeval.report.outline import ESTIMATED
from xliffeval.report.plots import Plot, Point, Series
from xliffeval.report.scale import Scale

_MAX_DOTS = 60
_MAX_LABELS = 6
_FRAME_HEIGHT, _USUAL_HEIGHT, _MAX_SPAN = 140, 330, 4


class Shape(NamedTuple):
    """A bar from `start` to `end`, or a dot at `end`, with `across` its place on the other axis."""

    colour: str
    start: float
    end: float
    across: float = 0
    size: float = 0
    interval: tuple[float, float] | None = None
    label: str = ""
    title: str = ""


@dataclass
class Drawing:
    plot: Plot
    values: Scale
    marks: list[tuple[float, str]]
    """On the axis of the values."""
    rows: dict[str, list[Shape]] = field(default_factory=dict)
    """Bars or intervals, by category. Lines and histograms have the fields below instead."""
    shapes: list[Shape] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)
    x_ticks: list[tuple[float, str]] = field(default_factory=list)
    x_marks: list[tuple[float, str]] = field(default_factory=list)

    @property
    def pitch(self) -> int:
        """Pixels from one bar or interval to the next."""
        if self.plot.chart.kind != "bars":
            return 28
        return 22 if len(self.plot.series) == 1 and len(self.rows) <= 16 else 14

    @property
    def span(self) -> int:
        """How many usual charts fit beside this one."""
        height = sum(len(shapes) * self.pitch + 6 for shapes in self.rows.values())
        return min(max(1, round((height + _FRAME_HEIGHT) / _USUAL_HEIGHT)), _MAX_SPAN)

    def clear_corner(self, height: float) -> tuple[bool, bool]:
        """Where a line's label covers the fewest points: (on the right, above)."""

        def covered(corner: tuple[bool, bool]) -> int:
            right, above = corner
            near = (s for s in self.shapes if (s.across > 60 if right else s.across < 40))
            return sum(1 < (s.end - height) * (1 if above else -1) < 15 for s in near)

        sides = (True,) if height < 10 else (False, True)
        if self.x_marks and height > 85:
            # Their labels stand along the top.
            sides = (False,)
        return min(((right, above) for right in (True, False) for above in sides), key=covered)

    @property
    def caption(self) -> list[tuple[str, str]]:
        """Each line's term, if it explains one, and its words."""
        plot, chart = self.plot, self.plot.chart
        columns = [plot.x] if plot.numeric and not chart.note else []
        columns += map(plot.table.column, chart.y)
        notes = [chart.note] if chart.note else []
        if chart.size and chart.kind == "lines" and self.shapes:
            notes.append(f"Larger dots have more {plot.table.column(chart.size).title.lower()}.")
        if any(point.estimated for point in plot.points):
            notes.append(ESTIMATED)
        if chart.low and any(point.low is None for point in plot.points):
            notes.append("A figure without an interval rests on too little data to rely on.")
        helps = dict.fromkeys(c.help for c in columns if c.help not in chart.note)
        terms = [(", ".join(c.title for c in columns if c.help == help), help) for help in helps]
        return [("", " ".join(notes)), *terms] if notes else terms


def drawing(plot: Plot) -> Drawing:
    marks = [mark for mark in plot.chart.marks if mark.axis == "y"]
    sideways = plot.chart.kind in ("bars", "intervals")
    scale = Scale(plot.heights, plot.y, 4 if sideways else 5)
    drawn = Drawing(plot, scale, [(scale(mark.value), mark.label) for mark in marks])
    if sideways:
        _add_rows(drawn)
    elif plot.chart.kind == "histogram":
        _add_bins(drawn)
    else:
        _add_lines(drawn)
    return drawn


def _shape(drawn: Drawing, series: Series, x: Any, point: Point) -> Shape:
    plot, scale = drawn.plot, drawn.values
    where = f"{plot.x_title} {x:g}" if plot.numeric else x
    title, interval = f"{where}, {series.name}: {point.shown}", None
    if point.low is not None and point.high is not None:
        interval = scale(point.low), scale(point.high)
        title += f" ({show(point.low, plot.y)} to {show(point.high, plot.y)})"
    if point.size is not None:
        size = plot.table.column(plot.chart.size)
        title += f", {size.title}: {show(point.size, size)}"
    colour = plot.colour(series, point)
    return Shape(colour, scale(0), scale(point.y), 0, 0, interval, point.shown, title)


def _add_rows(drawn: Drawing) -> None:
    for x in drawn.plot.xs:
        shapes = [_shape(drawn, s, x, s.points[x]) for s in drawn.plot.series if x in s.points]
        if shapes:
            drawn.rows[x] = shapes


def _add_bins(drawn: Drawing) -> None:
    plot = drawn.plot
    width = plot.bin_width
    places = _x_places(drawn, plot.xs[0] - width / 2, plot.xs[-1] + width / 2)
    for x, place in places.items():
        total, size = 0.0, width / (plot.xs[-1] - plot.xs[0] + width) * 88
        for series in (series for series in plot.series if x in series.points):
            start, total = drawn.values(total), total + series.points[x].y
            shape = _shape(drawn, series, x, series.points[x])
            drawn.shapes.append(
                shape._replace(start=start, end=drawn.values(total), across=place, size=size)
            )


def _add_lines(drawn: Drawing) -> None:
    plot = drawn.plot
    if plot.numeric:
        ends = [*plot.xs, *(mark.value for mark in plot.chart.marks if mark.axis == "x")]
        margin = (max(ends) - min(ends)) * 0.03 or 1
        places = _x_places(drawn, min(ends) - margin, max(ends) + margin)
    else:
        places = {x: round((n + 0.5) / len(plot.xs) * 100, 2) for n, x in enumerate(plot.xs)}
        every = math.ceil(len(places) / _MAX_LABELS)
        drawn.x_ticks = [(place, str(x)) for x, place in places.items()][::every]
    largest = max(point.size or 0 for point in plot.points)
    for series in plot.series:
        corners = (f"{places[x]},{100 - drawn.values(p.y):.2f}" for x, p in series.points.items())
        drawn.lines.append((series.colour, " ".join(corners)))
        if len(series.points) > _MAX_DOTS:
            continue
        for x, point in series.points.items():
            radius = 2 + 6 * math.sqrt((point.size or 0) / largest) if largest else 3
            shape = _shape(drawn, series, x, point)
            drawn.shapes.append(shape._replace(across=places[x], size=round(radius, 1)))


def _x_places(drawn: Drawing, low: float, high: float) -> dict[float, float]:
    """Fills in the ticks and marks of a numeric x axis, which ends where its data does."""
    plot, rounded = drawn.plot, Scale([low, high], drawn.plot.x, 7)

    def place(value: float) -> float:
        return round((value - low) / (high - low) * 100, 2)

    span = rounded.high - rounded.low
    ticks = [(place(rounded.low + at / 100 * span), label) for at, label in rounded.ticks]
    marks = [(place(mark.value), mark.label) for mark in plot.chart.marks if mark.axis == "x"]
    drawn.x_ticks = [(at, label) for at, label in ticks if 0 <= at <= 100]
    drawn.x_marks = [(at, label) for at, label in marks if 0 <= at <= 100]
    return {x: place(x) for x in plot.xs}
