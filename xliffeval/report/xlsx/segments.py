"""The sheet of segment rows.

XlsxWriter makes the sheet with its header, and the rows are then put into the finished file as XML
built column by column. Cell by cell, with rich text, 100,000 rows take minutes.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
from xlsxwriter.utility import xl_col_to_name

from xliffeval.errors import OutputError
from xliffeval.formats.tables.worksheet import check_fits
from xliffeval.report.cells import is_numeric
from xliffeval.report.listing import listing
from xliffeval.report.xlsx.book import Book
from xliffeval.report.xlsx.marking import CHANGE, KEEP, marked
from xliffeval.result import Column, Result, counted
from xliffeval.segment import TEXTS

_CHUNK = 5_000
_DAY_ZERO = datetime(1899, 12, 30)
_RTL = r"[\p{Arabic}\p{Hebrew}\p{Thaana}\p{Syriac}]"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(32), 0xFFFE, 0xFFFF) if chr(code) not in "\t\n"
}
_TEXT = '<t xml:space="preserve">'
_FONT = '<sz val="11"/><rFont val="Calibri"/>'
_PLAIN_RUN = f"<r><rPr>{_FONT}</rPr>{_TEXT}"
_CHANGED_RUNS = {
    "suggestion": f'<r><rPr><strike/><color rgb="FFB3261E"/>{_FONT}</rPr>{_TEXT}',
    "target": f'<r><rPr><u/><color rgb="FF0C7A33"/>{_FONT}</rPr>{_TEXT}',
}


class SegmentSheet:
    def __init__(self, book: Book, result: Result) -> None:
        self.table, columns = listing(result)
        self.sheet: Any = None
        self.note = ""
        if self.table.is_empty():
            return
        try:
            check_fits(self.table)
        except OutputError as error:
            self.note = f"Not included, though every figure counts them. {error}"
            return
        self.note = f"All {counted(self.table.height, 'segment')}."
        if "suggestion" in self.table and "target" in self.table:
            self.note += " Removed words are red and struck out, added ones green and underlined."
        self.sheet = book.add_sheet("Segments")
        # The table's own names, so that the workbook can be read back as an input.
        book.add_header(self.sheet, columns, self.table.columns, self.table.height)
        for place, column in enumerate(columns):
            self.sheet.set_column(place, place, *_look(book, column, self.table[column.key]))

    def complete(self, draft: BytesIO, stream: BinaryIO) -> None:
        """Copies the workbook to the stream, with the rows in place."""
        if self.sheet is None:
            stream.write(draft.getbuffer())
            return
        ours = f"xl/worksheets/sheet{self.sheet.index + 1}.xml"
        with ZipFile(draft) as old, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=2) as new:
            for name in old.namelist():
                parts = self._xml(old.read(name).decode()) if name == ours else ()
                large = name == ours and self.table.estimated_size() > 2**27
                with new.open(name, "w", force_zip64=large) as member:
                    for part in parts or [old.read(name)]:
                        member.write(part)

    def _xml(self, empty: str) -> Iterator[bytes]:
        head, end, tail = empty.partition("</sheetData>")
        corner = f"{xl_col_to_name(self.table.width - 1)}{self.table.height + 1}"
        yield re.sub('<dimension ref="[^"]*"', f'<dimension ref="A1:{corner}"', head).encode()
        spans = re.findall(r'<col min="(\d+)" max="(\d+)"[^>]* style="(\d+)"', head)
        styles = [style for low, high, style in spans for _ in range(int(low), int(high) + 1)]
        for start in range(0, self.table.height, _CHUNK):
            yield _rows(_with_marks(self.table.slice(start, _CHUNK)), start + 2, styles).encode()
        yield (end + tail).encode()


def _look(book: Book, column: Column, values: pl.Series) -> tuple[int, Any]:
    least = len(column.key) + 5
    if column.key in TEXTS:
        if values.str.contains(_RTL).sum() * 2 > values.count():
            return 50, book.style(text_wrap=True, reading_order=2, align="right")
        return 50, book.cell_style(column)
    if values.dtype == pl.Datetime:
        return max(least, 19), book.style(num_format="yyyy-mm-dd hh:mm:ss")
    if is_numeric(column):
        return max(least, 11), book.cell_style(column)
    longest = int(values.cast(pl.String).str.len_chars().top_k(1)[0])
    return max(least, min(longest + 2, 28)), book.style(align="left")


def _with_marks(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds the marked texts of the edited rows, as `_suggestion` and `_target`."""
    if "suggestion" not in rows or "target" not in rows:
        return rows
    has_mark = pl.any_horizontal(pl.col(_CHANGED_RUNS).str.contains_any([CHANGE, KEEP]))
    edited = (pl.col("suggestion") != pl.col("target")) & ~has_mark
    pairs = [
        marked(before, after) if differs else (None, None)
        for before, after, differs in rows.select(*_CHANGED_RUNS, _=edited).iter_rows()
    ]
    schema = {"_suggestion": pl.String, "_target": pl.String}
    return rows.hstack(pl.DataFrame(pairs, schema, orient="row"))


def _rows(rows: pl.DataFrame, first: int, styles: list[str]) -> str:
    number = (pl.int_range(pl.len()) + first).cast(pl.String)
    cells = [
        _joined(
            f'<c s="{style}" r="{xl_col_to_name(place)}', number, '"', _cell(rows, name), "</c>"
        )
        for place, (name, style) in enumerate(zip(rows.columns, styles, strict=False))
    ]
    row = _joined('<row r="', number, '">', pl.concat_str(cells, ignore_nulls=True), "</row>")
    return str(rows.select(row.str.join()).item())


def _cell(rows: pl.DataFrame, name: str) -> pl.Expr:
    """A cell from its type attribute on. Null for an empty one."""
    value, kind = pl.nth(rows.get_column_index(name)), rows[name].dtype
    if kind == pl.Boolean:
        return _joined(' t="b"><v>', value.cast(pl.Int8), "</v>")
    if kind == pl.Datetime:
        return _joined("><v>", (value - _DAY_ZERO).dt.total_milliseconds() / 864e5, "</v>")
    if kind.is_numeric():
        return _joined("><v>", value, "</v>")
    text = _joined(_TEXT, _escaped(value.cast(pl.String)), "</t>")
    if f"_{name}" in rows:
        switches = {CHANGE: f"</t></r>{_CHANGED_RUNS[name]}", KEEP: f"</t></r>{_PLAIN_RUN}"}
        runs = _joined(_PLAIN_RUN, _escaped(pl.col(f"_{name}")), "</t></r>")
        runs = runs.str.replace_many(switches)
        text = runs.str.replace_all(f"{_PLAIN_RUN}</t></r>", "", literal=True).fill_null(text)
    return _joined(' t="inlineStr"><is>', text, "</is>")


def _escaped(text: pl.Expr) -> pl.Expr:
    """Excel spells control characters as _x0001_, so a text that looks like that is escaped too."""
    return text.str.replace_all("_(x[0-9A-Fa-f]{4})", "_x005F_${1}").str.replace_many(_ESCAPES)


def _joined(*parts: str | pl.Expr) -> pl.Expr:
    return pl.concat_str(pl.lit(part) if isinstance(part, str) else part for part in parts)
