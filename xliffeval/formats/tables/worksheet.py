"""Writing a table to an Excel worksheet."""

from datetime import datetime
from typing import BinaryIO

import polars as pl

from xliffeval.errors import OutputError
from xliffeval.formats.tables.cells import flat
from xliffeval.notices import Excerpt, Label, Notice
from xliffeval.segment import TEXTS

MAX_ROWS = 1_048_575
MAX_CHARACTERS = 32_767
_DAY_ZERO = datetime(1899, 12, 30)


def write_workbook(table: pl.DataFrame, stream: BinaryIO) -> None:
    from rustpy_xlsxwriter import Format, write_worksheet

    table = pl.DataFrame(flat(column) for column in table)
    # The writer leaves these types' cells empty.
    table = table.cast({pl.Decimal: pl.Float64, pl.Time: pl.String})
    check_fits(table)
    widths = {name: max(10.0, len(name) + 4) for name in table.columns}
    formats = {}
    for name, kind in table.schema.items():
        if name in TEXTS:
            widths[name], formats[name] = 50, Format().set_text_wrap().set_align("top")
        elif kind == pl.Datetime:
            widths[name], formats[name] = 19, Format().set_num_format("yyyy-mm-dd hh:mm:ss")
    # It also drops the fractions of a second.
    days = (pl.col(pl.Datetime) - _DAY_ZERO).dt.total_milliseconds() / 864e5
    try:
        write_worksheet(
            table.with_columns(days),
            stream,
            "Segments",
            freeze_row=1,
            autofilter=True,
            bold_headers=True,
            column_widths=widths,
            column_formats=formats,
        )
    except RuntimeError as error:
        said = "{cause} Free some space in the temporary folder, or write CSV."
        raise OutputError(Notice("not written", said, cause=Excerpt(error))) from error


def check_fits(table: pl.DataFrame) -> None:
    """Refuse what Excel would cut short."""
    advice = " Write CSV or Parquet instead."
    if table.height > MAX_ROWS:
        said = "A worksheet holds {most:,} rows, not {rows:,}." + advice
        raise OutputError(Notice("too-large", said, most=MAX_ROWS, rows=table.height))
    for column in table:
        if column.dtype == pl.String and (column.str.len_bytes() > MAX_CHARACTERS).any():
            # Excel counts UTF-16 units.
            size = column.str.len_chars() + column.str.count_matches("[\U00010000-\U0010ffff]")
            if (row := (size > MAX_CHARACTERS).index_of(True)) is not None:
                said = "Row {row}, column {name}, has {size:,} characters, and an Excel cell holds "
                values = {"row": row + 1, "name": Label(column.name), "size": size[row]}
                raise OutputError(Notice("too-large", said + "32,767." + advice, **values))
