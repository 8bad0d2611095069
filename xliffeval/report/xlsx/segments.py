"""The sheet of segment rows."""

from io import BytesIO
from typing import Any, BinaryIO

import polars as pl

from xliffeval.columns import Column
from xliffeval.errors import OutputError
from xliffeval.formats.tables.worksheet import check_fits, insert_rows
from xliffeval.notices import counted
from xliffeval.report.cells import is_numeric
from xliffeval.report.listing import listing
from xliffeval.report.xlsx.book import Book
from xliffeval.report.xlsx.marking import marked_runs
from xliffeval.result import Result
from xliffeval.segment import TEXTS

_PRINTED_COLUMNS = 12
_TEXT_WIDTH = 50
_WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
_RTL = r"[\p{Arabic}\p{Hebrew}\p{Thaana}\p{Syriac}]"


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
        self.sheet.print_area(0, 0, self.table.height, min(len(columns), _PRINTED_COLUMNS) - 1)
        for place, column in enumerate(columns):
            self.sheet.set_column(place, place, *_look(book, column, self.table[column.key]))

    def complete(self, draft: BytesIO, stream: BinaryIO) -> None:
        """Copies the workbook to the stream, with the rows in place."""
        if self.sheet is None:
            stream.write(draft.getvalue())
        else:
            height = _height(self.table)
            insert_rows(draft, stream, self.sheet.index, self.table, marked_runs, height)


def _look(book: Book, column: Column, values: pl.Series) -> tuple[int, Any]:
    least = len(column.key) + 5
    if column.key in TEXTS:
        if values.str.contains(_RTL).sum() * 2 > values.count():
            return _TEXT_WIDTH, book.style(text_wrap=True, reading_order=2, align="right")
        return _TEXT_WIDTH, book.cell_style(column)
    if values.dtype == pl.Datetime:
        return max(least, 19), book.style(num_format="yyyy-mm-dd hh:mm:ss")
    if is_numeric(column):
        return max(least, 11), book.cell_style(column)
    longest = int(values.cast(pl.String).str.len_chars().top_k(1)[0])
    return max(least, min(longest + 2, 36)), book.style(align="left")


def _height(rows: pl.DataFrame) -> pl.Expr:
    """Enough for the wrapped texts. Left to itself, LibreOffice shows their first lines only."""
    texts = [pl.col(name) for name in TEXTS if name in rows]
    lines = (
        (text.str.len_chars() + text.str.count_matches(_WIDE)) // (_TEXT_WIDTH - 2)
        + text.str.count_matches("\n")
        for text in texts
    )
    return ((pl.max_horizontal(0, *lines) + 1) * 15).clip(upper_bound=405)
