"""Writing a table to an Excel worksheet."""

from typing import BinaryIO

import polars as pl

from xliffeval.errors import OutputError
from xliffeval.formats.tables.cells import flat
from xliffeval.notices import Label, Notice
from xliffeval.segment import TEXTS

MAX_ROWS = 1_048_575
MAX_CHARACTERS = 32_767


def write_workbook(table: pl.DataFrame, stream: BinaryIO) -> None:
    from rustpy_xlsxwriter import Format, write_worksheet

    table = pl.DataFrame(flat(column) for column in table)
    table = table.cast({pl.Decimal: pl.Float64})
    check_fits(table)
    wrapped = Format().set_text_wrap().set_align("top")
    widths = {name: 50.0 if name in TEXTS else max(10, len(name) + 4) for name in table.columns}
    write_worksheet(
        table,
        stream,
        "Segments",
        freeze_row=1,
        autofilter=True,
        bold_headers=True,
        datetime_format="yyyy-mm-dd hh:mm:ss",
        column_widths=widths | {name: 19 for name in widths if table.schema[name] == pl.Datetime},
        column_formats={name: wrapped for name in TEXTS if name in table},
    )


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
