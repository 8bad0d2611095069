"""The sheet of segment rows."""

from itertools import chain
from typing import Any

import polars as pl

from xliffeval.columns import Column
from xliffeval.errors import OutputError
from xliffeval.formats.tables.worksheet import check_fits
from xliffeval.notices import counted
from xliffeval.report.cells import is_numeric
from xliffeval.report.changes import runs
from xliffeval.report.listing import SIDE_BY_SIDE, listing
from xliffeval.report.xlsx.book import Book, write_text
from xliffeval.result import Result

_REMOVED = {"font_strikeout": True, "font_color": "#B3261E"}
_ADDED = {"underline": 1, "font_color": "#0C7A33"}
_ESCAPED = r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]|_x[0-9A-Fa-f]{4}_"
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
            self.note += " In reviewed_target, what the reviser added to the post-edit is marked."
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
        self.places = {name: place for place, name in enumerate(self.table.columns)}
        for row, *texts in _edited(self.table, "suggestion", "target"):
            for name, pieces in zip(("suggestion", "target"), runs(*texts), strict=True):
                self._mark(book, name, pieces, row)
        for row, *texts in _edited(self.table, "target", "reviewed_target"):
            self._mark(book, "reviewed_target", runs(*texts)[1], row)

    def _write_column(self, place: int, values: pl.Series, style: Any) -> None:
        write = self.sheet.write_number if values.dtype.is_numeric() else self.sheet.write
        for row, value in enumerate(values.to_list(), 1):
            if isinstance(value, str):
                write_text(self.sheet, row, place, value, style)
            elif value is not None:
                write(row, place, value, style)

    def _mark(self, book: Book, name: str, pieces: list[str], row: int) -> None:
        font = _REMOVED if name == "suggestion" else _ADDED
        place, filled = self.places[name], [(n % 2, text) for n, text in enumerate(pieces) if text]
        if len(filled) > 1:
            marked = ([book.style(**font), text] if changed else [text] for changed, text in filled)
            self.sheet.write_rich_string(row, place, *chain.from_iterable(marked))
        elif filled and filled[0][0]:
            write_text(self.sheet, row, place, filled[0][1], book.style(text_wrap=True, **font))


def _edited(table: pl.DataFrame, before: str, after: str) -> list[tuple[int, str, str]]:
    """XlsxWriter would garble a rich text that holds what Excel escapes."""
    if before not in table or after not in table:
        return []
    if "fms" in table and after == "target":
        # A missing post-edit that was scored is a deleted suggestion.
        deleted = pl.when(pl.col("fms").is_not_null()).then(pl.lit(""))
        table = table.with_columns(pl.col(after).fill_null(deleted))
    plain = ~pl.any_horizontal(pl.col(before, after).str.contains(_ESCAPED))
    rows = table.select(before, after).with_row_index("row", 1)
    return rows.filter(pl.col(before) != pl.col(after), plain).rows()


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
