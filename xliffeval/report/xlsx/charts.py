"""The result's charts as Excel's own, on one sheet, with their values on another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from xlsxwriter.utility import xl_range_abs

from xliffeval.columns import Column
from xliffeval.report.plots import Plot, Series
from xliffeval.report.scale import Scale
from xliffeval.report.xlsx.book import INK, SOFT, Book, number_format, write_text
from xliffeval.result import Mark

_WIDTH, _HEIGHT = 630, 350
_COLUMNS_EACH, _ROWS_EACH = 10, 18
_MAX_BINS = 500
_FONT = {"size": 9, "bold": False, "color": SOFT}
_GRID = {"visible": True, "line": {"color": "#DDE3E8"}}
_TYPES = {
    "bars": {"type": "column"},
    "histogram": {"type": "column", "subtype": "stacked"},
    "intervals": {"type": "line"},
    "lines": {"type": "line"},
    "scatter": {"type": "scatter", "subtype": "straight"},
}


class _Data:
    """Charts want each series in a run of cells, which a table's filtered rows are not."""

    def __init__(self, book: Book) -> None:
        self.book, self.place = book, 0
        self.sheet = book.add_sheet("Chart data", one_page_wide=False)
        self.sheet.freeze_panes(2, 0)

    def add(self, title: str, values: Sequence[Any]) -> str:
        """Writes a column, and returns the range of its values."""
        self.sheet.set_column(self.place, self.place, 14)
        write_text(self.sheet, 1, self.place, title, self.book.style(bold=True, bottom=1))
        for row, value in enumerate(values, 2):
            if isinstance(value, str):
                write_text(self.sheet, row, self.place, value, self.book.style())
            elif value is not None:
                self.sheet.write_number(row, self.place, value)
        cells = xl_range_abs(2, self.place, len(values) + 1, self.place)
        self.place += 1
        return f"='{self.sheet.name}'!{cells}"

    def heading(self, text: str) -> list[Any]:
        """Writes above the next column, and returns that cell."""
        write_text(self.sheet, 0, self.place, text, self.book.style(bold=True))
        return [self.sheet.name, 0, self.place]

    def series(self, title: str, values: Sequence[Any]) -> dict[str, Any]:
        """Names go by their cells: XlsxWriter would take one that looks like a formula for one."""
        name = [self.sheet.name, 1, self.place]
        return {"name": name, "values": self.add(title, values)}


def fill_charts(book: Book, sheet: Any, found: Sequence[Plot]) -> None:
    sheet.hide_gridlines(2)
    sheet.set_h_pagebreaks([row * _ROWS_EACH for row in range(2, (len(found) + 1) // 2, 2)])
    data = _Data(book)
    for number, plot in enumerate(found):
        place = {"x_offset": 6, "y_offset": 6, "description": plot.title}
        chart = _chart(book, data, plot)
        sheet.insert_chart(number // 2 * _ROWS_EACH, number % 2 * _COLUMNS_EACH, chart, place)
        data.place += 1


def _chart(book: Book, data: _Data, plot: Plot) -> Any:
    scatter = plot.chart.kind == "lines" and plot.numeric
    chart = book.workbook.add_chart(_TYPES["scatter" if scatter else plot.chart.kind])
    title = data.heading(f"{plot.title}. {plot.cut}" if plot.cut else plot.title)
    xs = _all_bins(plot) if plot.chart.kind == "histogram" else plot.xs
    categories = data.add(plot.x_title, xs)
    for series in plot.series:
        values = [series.points[x].y if x in series.points else None for x in xs]
        look = _look(plot, series.colour, dots=len(xs) <= 60)
        if plot.chart.kind in ("bars", "intervals") and len(plot.series) == 1:
            look["points"] = [
                {"fill": {"color": plot.colour(series, series.points[x])}} for x in xs
            ]
        cells = data.series(series.name, values) | _error_bars(data, xs, series)
        chart.add_series({"categories": categories, **cells, **look})
    marks = plot.chart.marks if scatter else ()
    for mark in marks:
        chart.add_series(_mark(data, plot, mark))

    chart.set_title({"name": title, "name_font": {"size": 12, "color": INK}})
    _set_axes(chart, plot, scatter)
    named = len(plot.series) > 1 or plot.chart.series or marks
    chart.set_legend({"position": "bottom", "font": _FONT} if named else {"none": True})
    chart.show_blanks_as("span" if plot.chart.kind == "lines" else "gap")
    chart.set_size({"width": _WIDTH, "height": _HEIGHT})
    chart.set_chartarea({"border": {"color": "#DDE3E8"}})
    return chart


def _set_axes(chart: Any, plot: Plot, scatter: bool) -> None:
    """With their ends given: LibreOffice's own would cut the intervals short."""
    look = {"name_font": _FONT, "num_font": _FONT, "label_position": "low"}
    x = {**look, "name": _literal(plot.x_title), "line": {"color": SOFT}}
    if scatter:
        marks = [mark.value for mark in plot.chart.marks if mark.axis == "x"]
        x |= {"crossing": "min", **_ends(Scale([*plot.xs, *marks], plot.x, 7), plot.x)}
    chart.set_x_axis(x)
    y = {**look, "name": _literal(plot.y_title), "line": {"none": True}, "major_gridlines": _GRID}
    chart.set_y_axis(y | _ends(Scale(plot.heights, plot.y), plot.y))


def _ends(scale: Scale, column: Column) -> dict[str, Any]:
    spelling = number_format(replace(column, digits=scale.digits))
    return {"min": scale.low, "max": scale.high, "major_unit": scale.step, "num_format": spelling}


def _literal(title: str) -> str:
    """XlsxWriter takes a title such as `Sheet!A1` for a reference, but not after a space."""
    return title.replace("!", "! ")


def _all_bins(plot: Plot) -> list[float]:
    """With the empty ones too, as Excel spaces columns evenly."""
    first, width = plot.xs[0], plot.bin_width
    known = {round((x - first) / width): x for x in plot.xs}
    if max(known) > _MAX_BINS:
        return plot.xs
    return [known.get(number, first + number * width) for number in range(max(known) + 1)]


def _look(plot: Plot, colour: str, dots: bool) -> dict[str, Any]:
    if plot.chart.kind in ("bars", "histogram"):
        return {"fill": {"color": colour}, "gap": 10 if plot.chart.kind == "histogram" else 60}
    marker = {"type": "circle", "size": 7, "fill": {"color": colour}, "border": {"color": colour}}
    line = {"color": colour, "width": 1.5} if plot.chart.kind == "lines" else {"none": True}
    return {"marker": marker if dots else {"type": "none"}, "line": line}


def _error_bars(data: _Data, xs: list[Any], series: Series) -> dict[str, Any]:
    ends = {
        x: (point.y - point.low, point.high - point.y)
        for x, point in series.points.items()
        if point.low is not None and point.high is not None
    }
    if not ends:
        return {}
    below, above = zip(*(ends.get(x, (None, None)) for x in xs), strict=True)
    ranges = {"minus_values": data.add("Below", below), "plus_values": data.add("Above", above)}
    cached = {"minus_data": [v or 0 for v in below], "plus_data": [v or 0 for v in above]}
    return {"y_error_bars": {"type": "custom", **ranges, **cached, "line": {"color": INK}}}


def _mark(data: _Data, plot: Plot, mark: Mark) -> dict[str, Any]:
    heights = [0, *(point.y for point in plot.points)]
    xs, ys = [plot.xs[0], plot.xs[-1]], [mark.value] * 2
    if mark.axis == "x":
        xs, ys = ys, [min(heights), max(heights)]
    line = {"color": "#B84A00" if mark.axis == "x" else SOFT, "width": 1, "dash_type": "dash"}
    categories = data.add(plot.x_title, xs)
    return {"categories": categories, **data.series(mark.label or "mark", ys), "line": line}
