"""The first sheet: what is covered, findings, what is where, warnings, method and signature."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from xlsxwriter.utility import quote_sheetname

from xliffeval.report.cells import in_currency, show_signature
from xliffeval.report.outline import filled_columns, notes, outline
from xliffeval.report.xlsx.book import ACCENT, SOFT, WASH, Book, number_format, write_text
from xliffeval.report.xlsx.segments import SegmentSheet
from xliffeval.report.xlsx.tables import letters
from xliffeval.result import Result, Table

_NAME_WIDTH, _TEXT_WIDTH = 28, 92
_LISTED_IN_BILLS, _MAX_LISTED = ("totals", "jobs"), 40
_LINE_HEIGHT, _MAX_HEIGHT = 15, 409
_LIVE = (
    "The tables hold live formulas: change a shaded cell, and the amounts follow. The findings, "
    "charts and segment rows keep the figures as they were written."
)


class _Page:
    """Writes down a sheet of two columns. Merged cells need to be told their height."""

    def __init__(self, book: Book, sheet: Any) -> None:
        self.book, self.sheet, self.row = book, sheet, 0

    def paragraph(self, text: str, **look: Any) -> None:
        style = self.book.style(text_wrap=True, **look)
        self.sheet.merge_range(self.row, 0, self.row, 1, "", style)
        write_text(self.sheet, self.row, 0, text, style)
        self._advance(len(text) / (_NAME_WIDTH + _TEXT_WIDTH), look.get("font_size", 11))

    def heading(self, title: str) -> None:
        self.row += 1
        self.paragraph(title, bold=True, font_size=13, font_color=ACCENT)

    def section(self, title: str, paragraphs: Sequence[str], **look: Any) -> None:
        if paragraphs:
            self.heading(title)
        for text in paragraphs:
            self.paragraph(text, **look)

    def entry(self, name: str, text: str, link: bool = False) -> None:
        if link:
            style = self.book.style(font_color=ACCENT, underline=1)
            self.sheet.write_url(self.row, 0, f"internal:{quote_sheetname(name)}!A1", style, name)
        else:
            write_text(self.sheet, self.row, 0, name, self.book.style(bold=True, text_wrap=True))
        write_text(self.sheet, self.row, 1, text, self.book.style(text_wrap=True))
        self._advance(max(len(text) / _TEXT_WIDTH, len(name) / _NAME_WIDTH), 11)

    def amount(self, name: str, formula: str, value: float, **look: Any) -> None:
        """It follows the tables, which a reader may change."""
        size = look.get("font_size", 11)
        title = self.book.style(text_wrap=True, bold=look.get("bold", False), font_size=size)
        write_text(self.sheet, self.row, 0, name, title)
        self.sheet.write_formula(self.row, 1, formula, self.book.style(align="left", **look), value)
        self._advance(len(name) / _NAME_WIDTH, size)

    def _advance(self, lines: float, size: int) -> None:
        height = max(1, math.ceil(lines * size / 11)) * _LINE_HEIGHT * size / 11 + 3
        self.sheet.set_row(self.row, min(height, _MAX_HEIGHT))
        self.row += 1


def fill_summary(
    book: Book, sheet: Any, result: Result, sheets: Mapping[str, Any], segments: SegmentSheet
) -> None:
    sheet.hide_gridlines(2)
    sheet.set_portrait()
    sheet.set_column(0, 0, _NAME_WIDTH)
    sheet.set_column(1, 1, _TEXT_WIDTH)
    parts = outline(result)
    tables = [table for table in parts.tables if table.name in sheets]
    page = _Page(book, sheet)
    page.paragraph(result.title, bold=True, font_size=18)
    for title, text in parts.facts.items():
        page.entry(title, text)
    if result.total and "totals" in sheets:
        _write_total(page, result.table("totals"), sheets["totals"].name)
    failed = "These figures are incomplete: some inputs could not be read"
    page.section(failed, result.failures, bold=True, font_color="#B3261E", bg_color="#FDF0EF")
    page.section("Findings", parts.findings[:1], bold=True, bg_color=WASH)
    for finding in parts.findings[1:]:
        page.paragraph(finding)
    for table in tables:
        if result.total and table.name in _LISTED_IN_BILLS and len(table.rows) <= _MAX_LISTED:
            _list_amounts(page, table, sheets[table.name].name)

    page.heading("Sheets")
    if any(column.formula for table in tables for column in table.columns):
        page.paragraph(_LIVE, italic=True)
    if book.workbook.get_worksheet_by_name("Chart data"):
        page.entry("Charts", "Drawn from the values on the sheet Chart data.", link=True)
    for table in tables:
        page.entry(sheets[table.name].name, " ".join([f"{table.title}.", *notes(table)]), link=True)
    if segments.note:
        page.entry("Segments", segments.note, link=segments.sheet is not None)

    page.section("Further findings", parts.further)
    page.section("Warnings", result.warnings)
    key = {(c.title, c.help): None for table in tables for c in filled_columns(table) if c.help}
    if key:
        page.heading("What the figures mean")
    for title, meaning in key:
        page.entry(title, meaning)
    page.section("Method", result.method)
    if result.signature:
        page.section("Signature", [show_signature(result.signature)], font_color=SOFT)


def _list_amounts(page: _Page, table: Table, sheet: str) -> None:
    """A bill's first sheet says who is owed what for which job."""
    keys = [key for key in ("job", "vendor") if len({row.get(key) for row in table.rows}) > 1]
    if not keys:
        return
    page.heading(table.title)
    cells = f"{quote_sheetname(sheet)}!{letters(table)['amount']}"
    for number, row in enumerate(table.rows, 2):
        name = ", ".join(row[key] for key in keys if row[key])
        spelling = _money_format(table, row["currency"], row["amount"])
        page.amount(name, f"{cells}{number}", float(row["amount"] or 0), num_format=spelling)


def _write_total(page: _Page, totals: Table, sheet: str) -> None:
    """One line for each currency."""
    amounts, currencies = (
        f"{quote_sheetname(sheet)}!{letter}2:{letter}{len(totals.rows) + 1}"
        for letter in map(letters(totals).get, ("amount", "currency"))
    )
    owed = [row for row in totals.rows if row["amount"]] or totals.rows[:1]
    for place, currency in enumerate(dict.fromkeys(row["currency"] for row in owed)):
        value = sum(row["amount"] or 0 for row in owed if row["currency"] == currency)
        formula = f'SUMPRODUCT(--({currencies}="{_quotable(currency)}"),{amounts})'
        look = {"num_format": _money_format(totals, currency, value), "bold": True, "font_size": 14}
        page.amount("and" if place else "Total", formula, float(value), **look)


def _money_format(table: Table, currency: str | None, amount: Any) -> str:
    column = in_currency({"currency": currency, "amount": amount}, table.column("amount"))
    return f'{number_format(column)}" {_quotable(currency)}"'


def _quotable(currency: str | None) -> str:
    """It stands between quotes in formulas and formats."""
    return (currency or "").replace('"', "")
