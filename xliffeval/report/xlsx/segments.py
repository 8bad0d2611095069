"""The sheet of segment rows."""

from collections import defaultdict
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

import polars as pl
from xlsxwriter.utility import xl_rowcol_to_cell

from xliffeval.columns import Column
from xliffeval.errors import OutputError
from xliffeval.formats.tables.worksheet import check_fits
from xliffeval.notices import counted
from xliffeval.report.cells import is_numeric
from xliffeval.report.listing import SIDE_BY_SIDE, listing
from xliffeval.report.xlsx.book import Book, write_text
from xliffeval.report.xlsx.marking import FONTS, Marked, marked_cells
from xliffeval.report.xlsx.subtotals import SUMS, write_subtotals
from xliffeval.result import Result, Table

MAX_MARKED_ROWS = 20_000
"""Marking a row takes longer than writing all its cells."""
_PRINTED_COLUMNS = 12
_TEXT_WIDTH, _SUM_WIDTH = 50, 17
_WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
_RTL = r"[\p{Arabic}\p{Hebrew}\p{Thaana}\p{Syriac}]"


class SegmentSheet:
    def __init__(self, result: Result) -> None:
        self.table, self.columns = listing(result)
        self.spans = result.spans
        self.sheet: Any = None
        self.note = ""
        self.is_bill = bool(result.total) and "line" in self.table
        self.first_row = 2 if self.is_bill else 1
        try:
            check_fits(self.table)
        except OutputError as error:
            self.note = f"Not included, though every figure counts them. {error}"
            self.table = pl.DataFrame()

    def links(self, table: Table) -> dict[int, str]:
        """By the table's row, the address of its first segment."""
        keys = [key for key in table.link if key in self.table]
        if not keys:
            return {}
        firsts = self.table.select(keys).with_row_index("_row", self.first_row)
        firsts = firsts.unique(keys, keep="first")
        rows = dict(zip(firsts.select(keys).iter_rows(), firsts["_row"], strict=True))
        place = self.table.columns.index(keys[-1])
        wanted = (tuple(cells[key] for key in keys) for cells in table.rows)
        return {
            number: f"internal:Segments!{xl_rowcol_to_cell(rows[values], place)}"
            for number, values in enumerate(wanted)
            if values in rows
        }

    def add_to(self, book: Book) -> None:
        if self.table.is_empty():
            return
        self.sheet = book.add_sheet("Segments")
        header, height = self.first_row - 1, self.table.height
        # The table's own names, so that the workbook can be read back as an input.
        book.add_header(self.sheet, self.columns, self.table.columns, height, header)
        self.sheet.print_area(0, 0, header + height, min(self.table.width, _PRINTED_COLUMNS) - 1)
        marked, unmarked_from = self._write_marks(book)
        for place, column in enumerate(self.columns):
            width, style = _look(book, column, self.table[column.key])
            if self.is_bill and column.key in SUMS:
                width = max(width, _SUM_WIDTH)
            self.sheet.set_column(place, place, width, style, {"hidden": column.internal})
            plain = self.table[column.key].clone()
            if column.key in marked:
                plain.scatter(marked[column.key], None)
            self._write_column(place, plain, style)
        heights = self.table.with_columns(_=_height(self.table))["_"]
        for row, points in enumerate(heights.to_list(), self.first_row):
            self.sheet.set_row(row, points)
        if self.is_bill:
            write_subtotals(book, self.sheet, self.table, self.columns)
        self.note = self._describe(unmarked_from)

    def _describe(self, unmarked_from: int | None) -> str:
        note = f"All {counted(self.table.height, 'segment')}."
        if "suggestion" in self.table and "target" in self.table:
            note += " Removed words are red and struck out, added ones green and underlined."
        if "reviewed_target" in self.table:
            note += " What is struck out in target, the reviser removed."
        if unmarked_from is not None:
            note += f" {_unmarked(unmarked_from)}"
        if self.is_bill:
            note += (
                " A line's number on the sheet Lines leads to its first segment. Filter the column"
                " line to see them all: the top row adds up what is shown, without minimum charges."
            )
        return note

    def _write_column(self, place: int, values: pl.Series, style: Any) -> None:
        """The writer is chosen once: choosing it for each cell takes as long as the writing."""
        write = self.sheet.write
        if values.dtype.is_numeric():
            write = self.sheet.write_number
        elif values.dtype == pl.Boolean:
            write = self.sheet.write_boolean
        elif values.dtype == pl.Datetime:
            write = self.sheet.write_datetime
        elif values.dtype == pl.String:
            write = self.sheet.write_string
        if values.dtype.is_decimal():
            values = values.cast(pl.Float64)
        for row, value in enumerate(values.to_list(), self.first_row):
            if value is not None:
                write(row, place, value, style)

    def _write_marks(self, book: Book) -> tuple[dict[str, list[int]], int | None]:
        """Returns the segments written, by column, and the first row past the limit, if any."""
        written: dict[str, list[int]] = defaultdict(list)
        places = {name: place for place, name in enumerate(self.table.columns)}
        fonts = {mark: book.style(text_wrap=True, **font) for mark, font in FONTS.items()}
        by_row = groupby(marked_cells(self.table, self.spans), itemgetter(0))
        for done, (number, cells) in enumerate(by_row):
            row = number + self.first_row
            if done == MAX_MARKED_ROWS:
                place = places[next(cells)[1]]
                self.sheet.write_comment(row, place, _unmarked(row), {"visible": True})
                return written, row
            for _, name, marked in cells:
                self._write_marked(row, places[name], marked, fonts)
                written[name].append(number)
        return written, None

    def _write_marked(self, row: int, place: int, marked: Marked, fonts: dict[int, Any]) -> None:
        if len(marked) == 1:
            write_text(self.sheet, row, place, marked[0][1], fonts[marked[0][0]])
        else:
            runs = ([fonts[mark], text] if mark else [text] for mark, text in marked)
            self.sheet.write_rich_string(row, place, *chain.from_iterable(runs))


def _unmarked(row: int) -> str:
    return (
        f"Only the first {MAX_MARKED_ROWS:,} changed segments are marked: from row {row + 1:,} on, "
        "none is. The HTML report has no such limit."
    )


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
    # A cell without a style is quicker to write, and text stands on the left anyway.
    style = None if values.dtype == pl.String else book.style(align="left")
    return max(least, min(longest + 2, 36)), style


def _height(rows: pl.DataFrame) -> pl.Expr:
    """Enough for the wrapped texts. Left to itself, LibreOffice shows their first lines only."""
    texts = [pl.col(name) for name in SIDE_BY_SIDE if name in rows]
    lines = (
        (text.str.len_chars() + text.str.count_matches(_WIDE)) // (_TEXT_WIDTH - 2)
        + text.str.count_matches("\n")
        for text in texts
    )
    return ((pl.max_horizontal(0, *lines) + 1) * 15).clip(upper_bound=405)
