"""Writing a table to an Excel worksheet."""

from collections.abc import Callable
from typing import Any, BinaryIO

import polars as pl

from xliffeval.errors import OutputError
from xliffeval.formats.tables.cells import flat
from xliffeval.segment import TEXTS

MAX_ROWS = 1_048_575
MAX_CHARACTERS = 32_767


def write_workbook(table: pl.DataFrame, stream: BinaryIO) -> None:
    from xlsxwriter import Workbook

    check_fits(table)
    with Workbook(stream, {"in_memory": True}) as workbook:
        add_sheet(workbook, table)


def add_sheet(workbook: Any, table: pl.DataFrame, name: str = "Segments") -> Any:
    """Adds the table to an XlsxWriter workbook, row by row. Text stays text."""
    table = pl.DataFrame(flat(column) for column in table)
    check_fits(table)
    sheet = workbook.add_worksheet(name)
    bold = workbook.add_format({"bold": True, "bottom": 1})
    moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    prose = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})

    def write_text(row: int, place: int, text: str, *style: Any) -> None:
        # XlsxWriter copies a string of this shape into the file as markup.
        if text.startswith("<r>") and text.endswith("</r>"):
            sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:], *style)
        else:
            sheet.write_string(row, place, text, *style)

    columns = []
    writers: list[Callable[[int, int, Any], None]] = []
    for place, column in enumerate(table):
        if column.name in TEXTS:
            sheet.set_column(place, place, 50, prose)
        else:
            width = 19 if column.dtype == pl.Datetime else max(10, len(column.name) + 4)
            sheet.set_column(place, place, width, moment if column.dtype == pl.Datetime else None)
        write_text(0, place, column.name, bold)
        if column.dtype.is_numeric():
            column = column.cast(pl.Float64)
            column = column.set(~column.is_finite().fill_null(True), None)
            writers.append(sheet.write_number)
        elif column.dtype == pl.Boolean:
            writers.append(sheet.write_boolean)
        elif column.dtype == pl.Datetime:
            writers.append(lambda row, at, value: sheet.write_datetime(row, at, value, moment))
        else:
            column = column.cast(pl.String)
            writers.append(write_text)
        columns.append(column)
    for row, cells in enumerate(pl.DataFrame(columns).iter_rows(), 1):
        for place, cell in enumerate(cells):
            if cell is not None:
                writers[place](row, place, cell)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, table.height, max(table.width - 1, 0))
    return sheet


def check_fits(table: pl.DataFrame) -> None:
    """Refuse what Excel would cut short."""
    advice = "Write CSV or Parquet instead."
    if table.height > MAX_ROWS:
        raise OutputError(f"A worksheet holds {MAX_ROWS:,} rows, not {table.height:,}. {advice}")
    for column in table:
        if column.dtype == pl.String and (column.str.len_bytes() > MAX_CHARACTERS).any():
            # Excel counts UTF-16 units.
            size = column.str.len_chars() + column.str.count_matches("[\U00010000-\U0010ffff]")
            for row in (size > MAX_CHARACTERS).arg_true()[:1]:
                raise OutputError(
                    f"Row {row + 1}, column {column.name}, has {size[row]:,} characters, and an "
                    f"Excel cell holds {MAX_CHARACTERS:,}. {advice}"
                )
