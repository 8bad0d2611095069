"""The sheet of segment rows."""

from itertools import chain
from typing import Any

import polars as pl

from xliffeval.columns import Column
from xliffeval.errors import OutputError
from xliffeval.formats.tables.worksheet import check_fits
from xliffeval.notices import counted
from xliffeval.report.cells import is_numeric
from xliffeval.report.listing import SIDE_BY_SIDE, listing
from xliffeval.report.xlsx.book import Book, write_text
from xliffeval.report.xlsx.marking import FONTS, marked_cells
from xliffeval.result import Result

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
        if "reviewed_target" in self.table:
            self.note += " What is struck out in target, the reviser removed."
        if "line" in self.table:
            self.note += " Filter the column line to see what one line of the bill pays for."
        self.sheet = book.add_sheet("Segments")
        # The table's own names, so that the workbook can be read back as an input.
        book.add_header(self.sheet, columns, self.table.columns, self.table.height)
        self.sheet.print_area(0, 0, self.table.height, min(len(columns), _PRINTED_COLUMNS) - 1)
        for place, column in enumerate(columns):
            width, style = _look(book, column, self.table[column.key])
            self.sheet.set_column(place, place, width, style, {"hidden": column.internal})
            self._write_column(place, self.table[column.key], style)
        for row, height in enumerate(self.table.with_columns(_=_height(self.table))["_"], 1):
            self.sheet.set_row(row, height)
        self._write_marks(book, result.spans)

    def _write_column(self, place: int, values: pl.Series, style: Any) -> None:
        write = self.sheet.write_number if values.dtype.is_numeric() else self.sheet.write
        for row, value in enumerate(values.to_list(), 1):
            if isinstance(value, str):
                write_text(self.sheet, row, place, value, style)
            elif value is not None:
                write(row, place, value, style)

    def _write_marks(self, book: Book, spans: tuple[str, str] | None) -> None:
        places = {name: place for place, name in enumerate(self.table.columns)}
        fonts = {mark: book.style(text_wrap=True, **font) for mark, font in FONTS.items()}
        for row, name, marked in marked_cells(self.table, spans):
            if len(marked) == 1:
                write_text(self.sheet, row + 1, places[name], marked[0][1], fonts[marked[0][0]])
                continue
            runs = ([fonts[mark], text] if mark else [text] for mark, text in marked)
            self.sheet.write_rich_string(row + 1, places[name], *chain.from_iterable(runs))


def _look(book: Book, column: Column, values: pl.Series) -> tuple[int, Any]:
    least = len(column.key) + 5
    if column.key in SIDE_BY_SIDE:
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
    texts = [pl.col(name) for name in SIDE_BY_SIDE if name in rows]
    lines = (
        (text.str.len_chars() + text.str.count_matches(_WIDE)) // (_TEXT_WIDTH - 2)
        + text.str.count_matches("\n")
        for text in texts
    )
    return ((pl.max_horizontal(0, *lines) + 1) * 15).clip(upper_bound=405)
