"""The result's charts as Excel's own, on one sheet, with their values on another."""

from collections.abc import Sequence
from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from xliffeval.report.plots import PALETTE, Plot, Series, plots
from xliffeval.report.xlsx.book import INK, SOFT, Book, write_text
from xliffeval.result import Mark, Result

_WIDTH, _HEIGHT = 630, 350
_COLUMNS_EACH, _ROWS_EACH = 10, 18
_GRID = {"visible": True, "line": {"color": "#DDE3E8"}}


class _Data:
    """Charts want each series in a run of cells, which a table's filtered rows are not."""

    def __init__(self, book: Book) -> None:
        self.book, self.sheet, self.place = book, book.add_sheet("Chart data"), 0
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
        ends = (xl_rowcol_to_cell(row, self.place, True, True) for row in (2, len(values) + 1))
        self.place += 1
        return f"='{self.sheet.name}'!{':'.join(ends)}"

    def heading(self, text: str) -> list[Any]:
        """Writes above the next column, and returns that cell."""
        write_text(self.sheet, 0, self.place, text, self.book.style(bold=True))
        return [self.sheet.name, 0, self.place]

    def series(self, title: str, values: Sequence[Any]) -> dict[str, Any]:
        """Names go by their cells: XlsxWriter would take one that looks like a formula for one."""
        name = [self.sheet.name, 1, self.place]
        return {"name": name, "values": self.add(title, values)}


def add_charts(book: Book, result: Result) -> None:
    if not (found := list(plots(result))):
        return
    sheet = book.add_sheet("Charts")
    sheet.hide_gridlines(2)
    sheet.set_h_pagebreaks([row * _ROWS_EACH for row in range(2, (len(found) + 1) // 2, 2)])
    data = _Data(book)
    for number, plot in enumerate(found):
        place = {"x_offset": 6, "y_offset": 6, "description": plot.chart.title}
        chart = _chart(book, data, plot)
        sheet.insert_chart(number // 2 * _ROWS_EACH, number % 2 * _COLUMNS_EACH, chart, place)
        data.place += 1


def _chart(book: Book, data: _Data, plot: Plot) -> Any:
    scatter = plot.chart.kind == "lines" and plot.numeric
    kinds = {
        "bars": {"type": "column"},
        "histogram": {"type": "column", "subtype": "stacked"},
        "intervals": {"type": "line"},
        "lines": {"type": "scatter", "subtype": "straight"} if scatter else {"type": "line"},
    }
    chart = book.workbook.add_chart(kinds[plot.chart.kind])
    title = data.heading(f"{plot.chart.title}. {plot.cut}" if plot.cut else plot.chart.title)
    xs = _all_bins(plot.xs) if plot.chart.kind == "histogram" else plot.xs
    categories = data.add(plot.x_title, xs)
    for series in plot.series:
        values = [series.points[x].y if x in series.points else None for x in xs]
        look = _look(plot, PALETTE[series.colour], dots=len(xs) <= 60)
        cells = data.series(series.name, values) | _error_bars(data, xs, series)
        chart.add_series({"categories": categories, **cells, **look})
    marks = plot.chart.marks if scatter else ()
    for mark in marks:
        chart.add_series(_mark(data, plot, mark))

    font = {"size": 9, "bold": False, "color": SOFT}
    axis = {"name_font": font, "num_font": font, "label_position": "low", "crossing": "min"}
    percent = '"%"' if plot.y.kind == "percent" else ""
    chart.set_title({"name": title, "name_font": {"size": 12, "color": INK}})
    chart.set_x_axis(
        {**axis, "name": _literal(plot.x_title), "line": {"color": SOFT}}
        | ({} if scatter else {"crossing": None})
    )
    chart.set_y_axis(
        {**axis, "name": _literal(plot.y_title), "crossing": None, "line": {"none": True}}
        | {"major_gridlines": _GRID, "num_format": f"General{percent}"}
        | ({"min": 0} if "column" in kinds[plot.chart.kind].values() and _positive(plot) else {})
    )
    named = len(plot.series) > 1 or plot.chart.series or marks
    chart.set_legend({"position": "bottom", "font": font} if named else {"none": True})
    chart.show_blanks_as("span" if plot.chart.kind == "lines" else "gap")
    chart.set_size({"width": _WIDTH, "height": _HEIGHT})
    chart.set_chartarea({"border": {"color": "#DDE3E8"}})
    return chart


def _literal(title: str) -> str:
    """XlsxWriter takes a title such as `Sheet!A1` for a reference, but not after a space."""
    return title.replace("!", "! ")


def _positive(plot: Plot) -> bool:
    return all(min(point.y, point.low or 0) >= 0 for point in plot.points)


def _all_bins(xs: list[float]) -> list[float]:
    """With the empty ones too, as Excel spaces columns evenly."""
    width = min((right - left for left, right in zip(xs, xs[1:], strict=False)), default=1)
    known = {round((x - xs[0]) / width): x for x in xs}
    return (
        [known.get(n, xs[0] + n * width) for n in range(max(known) + 1)] if max(known) < 500 else xs
    )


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
