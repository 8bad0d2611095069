"""The row above a bill's segments, which adds up those that a filter shows."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from xlsxwriter.utility import xl_col_to_name

from xliffeval.columns import Column
from xliffeval.report.xlsx.book import WASH, Book, write_text

SUMS = {"words": None, "quantity": "unit", "amount": "currency", "rounding": "currency"}
"""Each with the column that says what it is counted in."""
_MIXED = "mixed"
_COUNT, _LEAST, _SUM = 103, 105, 109  # SUBTOTAL's functions, of the rows that are shown


def write_subtotals(book: Book, sheet: Any, table: pl.DataFrame, columns: Sequence[Column]) -> None:
    """Different currencies or units have no sum. The titles are in row 2."""
    places = {name: place for place, name in enumerate(table.columns)}
    letters = {name: xl_col_to_name(place) for name, place in places.items()}
    cells = {name: f"{letter}3:{letter}{table.height + 2}" for name, letter in letters.items()}
    label = book.style(bold=True, bg_color=WASH)
    sheet.set_row(0, None, label)
    full = max(table.columns, key=lambda name: table[name].count())
    count = f'"Segments shown: "&SUBTOTAL({_COUNT},{cells[full]})'
    sheet.write_formula(0, 0, count, label, f"Segments shown: {table[full].count()}")

    billed = table.filter(pl.col("line").is_not_null())
    for name, unit in SUMS.items():
        if name not in table:
            continue
        formula = f"SUBTOTAL({_SUM},{cells[name]})"
        value: float | str = float(table[name].sum())
        if unit and unit in table and billed[unit].n_unique() > 1:
            shared = _shared(cells[unit], cells["line"])
            sheet.write_formula(0, places[unit], shared, label, _MIXED)
            formula, value = f'IF({letters[unit]}1="{_MIXED}","{_MIXED}",{formula})', _MIXED
        elif unit and unit in table:
            write_text(sheet, 0, places[unit], billed[unit][0] or "", label)
        style = book.cell_style(columns[places[name]], bold=True, bg_color=WASH)
        sheet.write_formula(0, places[name], formula, style, value)


def _shared(units: str, lines: str) -> str:
    """A formula for the one unit of the billed rows that are shown."""
    top = lines.partition(":")[0]
    first = f"INDEX({units},MATCH(SUBTOTAL({_LEAST},{lines}),{lines},0))"
    is_shown = f"SUBTOTAL({_COUNT},OFFSET({top},ROW({lines})-ROW({top}),0))"
    return f'IFERROR(IF(SUMPRODUCT({is_shown}*({units}<>{first}))=0,{first},"{_MIXED}"),"")'
