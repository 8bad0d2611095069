"""A sheet for each table, with live formulas where its columns declare them."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import islice
from string import Formatter
from typing import Any

from xlsxwriter.utility import quote_sheetname, xl_col_to_name

from xliffeval.columns import Column
from xliffeval.errors import OutputError
from xliffeval.formats.tables.worksheet import MAX_ROWS
from xliffeval.report.cells import ABOUT, in_currency, is_estimate, is_numeric, reliable, show
from xliffeval.report.xlsx.book import ACCENT, Book, number_format, write_text
from xliffeval.result import Table

INPUT_COLOUR = "#FFF8E1"
_MEASURED_ROWS = 200
_MAX_WIDTH = 60
_MAX_LINKS = 65_530  # Excel's limit for a sheet


def add_tables(
    book: Book, tables: Sequence[Table], links: Callable[[Table], dict[int, str]]
) -> dict[str, Any]:
    """Returns the sheets by table name. An empty table gets one only if a formula reads it."""
    read = {field for table in tables for field in _fields(table)}
    tables = [t for t in tables if t.rows or any(name == t.name for name, _ in read)]
    sheets = {table.name: book.add_sheet(_sheet_name(table)) for table in tables}
    ranges = {
        f"{table.name}.{key}": f"{quote_sheetname(sheets[table.name].name)}!"
        f"${letter}$2:${letter}${max(len(table.rows), 1) + 1}"
        for table in tables
        for key, letter in letters(table).items()
    }
    for table in tables:
        if len(table.rows) > MAX_ROWS:
            raise OutputError(
                f"“{table.title}” has more rows than a worksheet. Write JSON instead."
            )
        sheet = sheets[table.name]
        book.add_header(sheet, table.columns, [c.title for c in table.columns], len(table.rows))
        for place, column in enumerate(table.columns):
            is_input = (table.name, column.key) in read and _is_agreed(column)
            sheet.set_column(place, place, _width(table, column), None, {"hidden": column.internal})
            _write_column(book, sheet, table, place, _formula(table, column, ranges), is_input)
        _add_links(book, sheet, table, links(table))
        if table.internal:
            sheet.hide()
    return sheets


def _add_links(book: Book, sheet: Any, table: Table, links: dict[int, str]) -> None:
    """On the cell that names a row most closely: a line's number, a job's name."""
    shown = [column for column in map(table.column, table.link) if not column.internal]
    if not shown:
        return
    column = shown[-1]
    place = table.columns.index(column)
    style = book.cell_style(column, font_color=ACCENT, underline=1)
    tip = f"Go to its first segment. Filter by {' and '.join(table.link)} there to see them all."
    for number, link in islice(links.items(), _MAX_LINKS):
        if (value := table.rows[number][column.key]) is not None:
            sheet.write_url(number + 1, place, link, tip=tip)
            _write_value(sheet, number + 1, place, value, column, style)


def _style(book: Book, column: Column, is_input: bool) -> Any:
    """A rate that a reader types in must not be shown rounded."""
    look = {"bg_color": INPUT_COLOUR} if is_input else {}
    if column.kind == "money" and column.digits and (is_input or column.formula):
        look["num_format"] = number_format(column) + "####"
    elif is_input:
        look["num_format"] = 'General"%"' if column.kind == "percent" else "General"
    return book.cell_style(column, **look)


def _estimate_format(column: Column) -> str:
    return f'"{ABOUT}"{number_format(column)};"{ABOUT}"-{number_format(column)}'


def _is_agreed(column: Column) -> bool:
    """A price or a share that people set, as against a count or a computed amount."""
    return column.kind in ("money", "percent") and not column.formula


def _sheet_name(table: Table) -> str:
    """The names Segments and Summary belong to the sheets that every report has."""
    name = table.name.capitalize()
    return f"{name} table" if table.name in ("segments", "summary") else name


def letters(table: Table) -> dict[str, str]:
    return {column.key: xl_col_to_name(place) for place, column in enumerate(table.columns)}


def _fields(table: Table) -> list[tuple[str, str]]:
    """The table and key of each column that this table's formulas read."""
    parts = (part for column in table.columns for part in Formatter().parse(column.formula))
    split = (field.rpartition(".") for _, field, _, _ in parts if field)
    return [(name or table.name, key) for name, _, key in split]


def _formula(table: Table, column: Column, ranges: dict[str, str]) -> str:
    """With a NUL where the row number goes."""
    cells = {key: f"{letter}\0" for key, letter in letters(table).items()} | ranges
    parts = Formatter().parse(column.formula)
    return "".join(text + (cells[field] if field else "") for text, field, _, _ in parts)


def _write_column(
    book: Book, sheet: Any, table: Table, place: int, formula: str, is_input: bool
) -> None:
    column = table.columns[place]
    usual = _style(book, column, is_input)
    estimated = book.cell_style(column, num_format=_estimate_format(column))
    for row, cells in enumerate(table.rows, 1):
        if (value := reliable(cells, column)) is None:
            continue
        own = in_currency(cells, column)
        # A rate keeps its decimals, as a reader may type another.
        style = usual if own is column or is_input else _style(book, own, is_input)
        style = estimated if is_estimate(cells, column) else style
        if formula:
            cached = float(value) if _is_number(value) else show(value, column)
            sheet.write_formula(row, place, formula.replace("\0", str(row + 1)), style, cached)
        else:
            _write_value(sheet, row, place, value, column, style)


def _write_value(sheet: Any, row: int, place: int, value: Any, column: Column, style: Any) -> None:
    if _is_number(value):
        sheet.write_number(row, place, float(value), style)
    else:
        write_text(sheet, row, place, show(value, column), style)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _width(table: Table, column: Column) -> int:
    rows = table.rows if is_numeric(column) else table.rows[:_MEASURED_ROWS]
    widest = max((len(show(row[column.key], column)) for row in rows), default=0)
    # The filter's button takes room beside the title.
    return min(max(widest + 3, len(column.title) + 5, 10), _MAX_WIDTH)
