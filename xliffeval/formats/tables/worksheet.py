"""Writing a table to an Excel worksheet.

XlsxWriter makes the sheet with its header, and the rows then go into the finished file as XML built
column by column. Cell by cell, 100,000 rows take five times as long.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import BinaryIO, TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

from xliffeval.errors import OutputError
from xliffeval.formats.tables.cells import flat
from xliffeval.notices import Label, Notice
from xliffeval.segment import TEXTS

MAX_ROWS = 1_048_575
MAX_CHARACTERS = 32_767

RichText: TypeAlias = Callable[[pl.DataFrame], Mapping[str, pl.Series]]
"""For some rows: by column, the `<r>` runs that take the place of its text, or null."""

_CHUNK = 5_000
_DAY_ZERO = datetime(1899, 12, 30)
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(32), 0xFFFE, 0xFFFF) if chr(code) not in "\t\n"
}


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


def insert_rows(
    draft: BinaryIO,
    stream: BinaryIO,
    index: int,
    table: pl.DataFrame,
    rich: RichText | None = None,
    height: pl.Expr | None = None,
) -> None:
    """Copies a workbook, with the table under the header of its sheet `index`. Text stays text.

    Every column of that sheet needs a format, which its cells take. `height` is in points.
    """
    ours = f"xl/worksheets/sheet{index + 1}.xml"
    with ZipFile(draft) as old, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=2) as new:
        for name in old.namelist():
            if name != ours:
                new.writestr(name, old.read(name))
                continue
            with new.open(name, "w", force_zip64=table.estimated_size() > 2**27) as member:
                for part in _sheet(old.read(name).decode(), table, rich, height):
                    member.write(part.encode())


def _sheet(
    empty: str, table: pl.DataFrame, rich: RichText | None, height: pl.Expr | None
) -> Iterator[str]:
    from xlsxwriter.utility import xl_col_to_name

    letters = [xl_col_to_name(place) for place in range(table.width)]
    head, end, tail = empty.partition("</sheetData>")
    span = f'<dimension ref="A1:{letters[-1]}{table.height + 1}"'
    yield re.sub('<dimension ref="[^"]*"', span, head)
    spans = re.findall(r'<col min="(\d+)" max="(\d+)"[^>]* style="(\d+)"', head)
    styles = [style for low, high, style in spans for _ in range(int(low), int(high) + 1)]
    for start in range(0, table.height, _CHUNK):
        rows = table.slice(start, _CHUNK)
        runs = rich(rows) if rich else {}
        number = (pl.int_range(pl.len()) + start + 2).cast(pl.String)
        cells = [
            joined(
                f'<c s="{styles[place]}" r="{letters[place]}',
                number,
                _cell(pl.nth(place), kind, runs.get(name)),
            )
            for place, (name, kind) in enumerate(rows.schema.items())
        ]
        tall: list[str | pl.Expr] = [] if height is None else ['" ht="', height]
        content = pl.concat_str(cells, ignore_nulls=True)
        row = joined('<row r="', number, *tall, '">', content, "</row>")
        yield rows.select(row.str.join()).item()
    yield end + tail


def _cell(value: pl.Expr, kind: pl.DataType, runs: pl.Series | None) -> pl.Expr:
    """A cell from the end of its address on. Null for an empty one."""
    if kind == pl.Boolean:
        return joined('" t="b"><v>', value.cast(pl.Int8), "</v></c>")
    if kind == pl.Datetime:
        return joined('"><v>', (value - _DAY_ZERO).dt.total_milliseconds() / 864e5, "</v></c>")
    if kind.is_numeric():
        known = pl.when(value.is_finite()).then(value) if kind.is_float() else value
        return joined('"><v>', known, "</v></c>")
    text = joined('<t xml:space="preserve">', escaped(value.cast(pl.String)), "</t>")
    content = text if runs is None else pl.coalesce(runs, text)
    return joined('" t="inlineStr"><is>', content, "</is></c>")


def escaped(text: pl.Expr) -> pl.Expr:
    """Excel spells control characters as _x0001_, so a text that looks like that is escaped too."""
    return text.str.replace_all("_(x[0-9A-Fa-f]{4})", "_x005F_${1}").str.replace_many(_ESCAPES)


def joined(*parts: str | pl.Expr) -> pl.Expr:
    return pl.concat_str(pl.lit(part) if isinstance(part, str) else part for part in parts)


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
