"""One rater's workbook."""

import io
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import polars as pl
from xlsxwriter import Workbook

from xliffeval.formats.tables.worksheet import check_fits
from xliffeval.report.xlsx.book import write_text
from xliffeval.workflows.review.sheets.tasks import Task

_WIDTHS = {"Item": 19, "Group": 10, "Source": 50, "Translation": 50, "Comments": 30}
_CHARACTERS_IN_A_LINE = 42
_WIDE = "[\u2e80-\ud7a3\uff01-\uff60]"
_LINE_HEIGHT = 15
_MAX_HEIGHT = 409


def workbook(rows: pl.DataFrame, task: Task) -> bytes:
    """`rows` has the columns to show. The same rows always give the same bytes."""
    check_fits(rows)
    headers, stream = [*rows.columns, *task.answers, "Comments"], io.BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        bold = book.add_format({"bold": True, "bottom": 1})
        guide = book.add_worksheet("Instructions")
        guide.set_column(0, 0, 110)
        _write(guide, 0, 0, "What to do on the sheet “Segments”", bold)
        for row, line in enumerate(task.instructions, 1):
            _write(guide, row, 0, line)
        sheet = book.add_worksheet("Segments")
        looks = _lay_out(book, sheet, headers, rows.height, task)
        for place, name in enumerate(headers):
            _write(sheet, 0, place, name, bold)
        for row, cells in enumerate(rows.iter_rows(), 1):
            for place, cell in enumerate(cells):
                _write(sheet, row, place, cell, looks[place])
        for row, height in enumerate(_heights(rows), 1):
            sheet.set_row(row, height)
        _add_drop_downs(book, sheet, headers, rows.height, task)
    return stream.getvalue()


def _write(sheet: Any, row: int, place: int, value: str | int | None, look: Any = None) -> None:
    if isinstance(value, int):
        sheet.write_number(row, place, value, look)
    elif value:
        write_text(sheet, row, place, value, look)


def _heights(rows: pl.DataFrame) -> pl.Series:
    """LibreOffice does not always fit a row to its text, and would hide the end of it."""
    texts = pl.col("^(Source|Translation)$")
    width = texts.str.len_chars() + texts.str.count_matches(_WIDE)
    lines = width // _CHARACTERS_IN_A_LINE + 1 + texts.str.count_matches("\n")
    height = pl.max_horizontal(lines).fill_null(1) * _LINE_HEIGHT + 4
    return rows.select(height.clip(upper_bound=_MAX_HEIGHT)).to_series()


def _lay_out(book: Any, sheet: Any, headers: Sequence[str], rows: int, task: Task) -> list[Any]:
    """Returns each column's format."""
    cell = {"valign": "top", "text_wrap": True}
    text = book.add_format({**cell, "num_format": "@"})
    number = book.add_format({**cell, "align": "center"})
    answer = book.add_format(
        {**cell, "bg_color": "#FFF9E5", "border": 1, "border_color": "#DDDDDD"}
    )
    looks = [answer if n in task.answers else number if n == "Group" else text for n in headers]
    for place, name in enumerate(headers):
        width = 28 if name.startswith("Category ") else _WIDTHS.get(name, max(12, len(name) + 4))
        sheet.set_column(place, place, width, looks[place])
    if "Group" in headers:
        shade = book.add_format({"bg_color": "#E8EEF6"})
        rule = {"type": "formula", "criteria": "=MOD($B2,2)=0", "format": shade}
        sheet.conditional_format(1, 0, rows, headers.index("Translation"), rule)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, rows, len(headers) - 1)
    sheet.set_landscape()
    sheet.repeat_rows(0)
    sheet.fit_to_pages(1, 0)
    return looks


def _add_drop_downs(book: Any, sheet: Any, headers: Sequence[str], rows: int, task: Task) -> None:
    """The choices stand on a sheet of their own: a list within the rule holds 255 characters."""
    lists = list(dict.fromkeys(map(tuple, task.answers.values())))
    hidden = book.add_worksheet("Choices")
    hidden.hide()
    for place, options in enumerate(lists):
        for row, option in enumerate(options):
            _write(hidden, row, place, option)
    for name, choices in task.answers.items():
        place, letter = headers.index(name), chr(ord("A") + lists.index(tuple(choices)))
        rule = {
            "validate": "list",
            "source": f"=Choices!${letter}$1:${letter}${len(choices)}",
            "error_message": "Choose a value from the list, or leave the cell empty.",
        }
        sheet.data_validation(1, place, rows, place, rule)
