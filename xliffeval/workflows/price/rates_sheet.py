"""Reads rates as agencies keep them in a spreadsheet: a row for each vendor and language pair.

The rows become the mapping that a TOML file gives, so both go through the same checks.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from xliffeval.errors import InputError, WrongKindError
from xliffeval.formats.lines import to_text
from xliffeval.formats.tables.workbook import sheets
from xliffeval.notices import Label, Notice
from xliffeval.workflows.price.rates import ANY, UNITS, Rates
from xliffeval.workflows.price.rates_file import parse_rates, slip
from xliffeval.workflows.price.sheet_figures import (
    DISCOUNT,
    SCRATCH,
    SIGN,
    Cell,
    check_amount,
    currency_of,
    fits,
    is_amount,
    is_band,
    is_full_price,
    percents_paid,
    without_sign,
)
from xliffeval.workflows.price.sheet_headers import (
    Grid,
    check_remark,
    column_keys,
    header_row,
    heads_grid,
    names_rate,
    plain_words,
    said_by,
)

_EVERY = re.compile(r"\*|\(?(all|any|default|general)( \w+)?\)?", re.IGNORECASE)
_SUM = re.compile(r"(grand )?(total|sum|average):?", re.IGNORECASE)
_OF_VENDOR = ("currency", "aliases")


@dataclass
class _Agreed:
    """The mapping so far, and the cell that each of its keys came from."""

    content: dict[str, Any] = field(default_factory=dict)
    cells: dict[str, Cell] = field(default_factory=dict)
    rows: dict[tuple[str, ...], Cell] = field(default_factory=dict)
    """Those of the current sheet."""
    vendors: dict[str, str] = field(default_factory=dict)
    signed: list[tuple[list[str], Cell]] = field(default_factory=list)
    """The cells that show a currency, with their vendor."""

    def add_row(self, row: dict[str, Cell]) -> None:
        first = next(iter(row.values()))
        vendor = self._vendor(row.pop("vendor", None), first)
        pair = _pair(row)
        section = [*vendor, *(["pairs", pair.text] if pair else [])]
        if (earlier := self.rows.setdefault(tuple(section), first)) is not first:
            said = "is in a second row for the vendor and languages of {other}. Keep one row."
            raise slip(first.place, said, other=earlier.place)
        self._table(section)
        self.cells.setdefault(".".join(section), pair or first)
        row |= {key: without_sign(row[key]) for key in row if is_amount(key) or is_band(key)}
        self.signed += [(vendor, cell) for cell in row.values() if cell.sign]
        if currency := row.get("currency"):
            row["currency"] = currency._replace(text=currency_of(currency.text))
        _name_unit(row)
        for key, cell in (row | percents_paid(row)).items():
            if is_amount(key):
                check_amount(cell)
            self._set([*(vendor if key in _OF_VENDOR else section), *key.split(".")], cell)

    def _vendor(self, cell: Cell | None, first: Cell) -> list[str]:
        if cell is None and any(section[:1] == ("vendors",) for section in self.rows):
            said = f"is in a row with no vendor. Repeat the name, or write {ANY} for everybody."
            raise slip(first.place, said)
        if cell is None or _EVERY.fullmatch(cell.text):
            return []
        section = ["vendors", self.vendors.setdefault(cell.text.casefold(), cell.text)]
        self.cells.setdefault(".".join(section), cell)
        return section

    def _table(self, keys: Sequence[str]) -> dict[str, Any]:
        table = self.content
        for key in keys:
            table = table.setdefault(key, {})
        return table

    def _set(self, keys: Sequence[str], cell: Cell) -> None:
        table, key = self._table(keys[:-1]), keys[-1]
        self.cells.setdefault(".".join(keys[:-1]), cell)
        earlier = self.cells.setdefault(".".join(keys), cell)
        if key == "aliases":
            names = filter(None, map(str.strip, re.split(r"[;,\n]", cell.text)))
            table[key] = list(dict.fromkeys([*table.get(key, ()), *names]))
        elif earlier.text.casefold() != cell.text.casefold():
            said = "is {value}, unlike {other}. Keep one."
            if key == "currency":
                said += " For a second currency, give the vendor a second name."
            raise slip(cell.place, said, cell.text, earlier.place)
        else:
            table[key] = cell.text

    def _settle_currencies(self) -> None:
        """A sign gives the currency where no cell names one, and must agree where one does."""
        for vendor, cell in sorted(self.signed, key=lambda signed: len(signed[0])):
            own, general = self._table(vendor).get("currency"), self.content.get("currency")
            if own and not fits(cell.sign, own):
                said = "is in {value}, unlike {other}. Change one of them."
                other = self.cells[".".join([*vendor, "currency"])]
                raise slip(cell.place, said, cell.sign, other.place)
            if not own:
                code = general if general and fits(cell.sign, general) else cell.sign
                self._set([*vendor, "currency"], cell._replace(text=code))

    def rates(self) -> Rates:
        self._settle_currencies()
        try:
            return parse_rates(self.content)
        except InputError as error:
            places = {key: Label(cell.place) for key, cell in self.cells.items()}
            raise InputError(error.notice.with_private(lambda key: places.get(key, key))) from error


def read_sheet(data: bytes, is_workbook: bool) -> Rates:
    grids = _worksheets(data) if is_workbook else {"": _delimited(data)}
    found = {name: at for name, grid in grids.items() if (at := header_row(grid)) is not None}
    if not found:
        said = (
            "it holds no rates. A row must name the columns, such as Vendor, Source, Target, Rate "
            "and MT. --write-rates rates.xlsx gives a sheet to fill in."
        )
        raise WrongKindError(Notice("no rates", said))
    # The bands may have a sheet of their own.
    for name, grid in grids.items():
        if name not in found and (at := header_row(grid, heads_grid)) is not None:
            found[name] = at
    agreed = _Agreed()
    for name, at in found.items():
        agreed.rows.clear()
        titles = " ".join([name, *(text for row in grids[name][:at] for text in row)])
        sheet = f" of {name}" if len(found) > 1 else ""
        for row in _rows(grids[name], at, sheet, DISCOUNT in titles.casefold()):
            agreed.add_row(row)
    return agreed.rates()


def _worksheets(data: bytes) -> dict[str, Grid]:
    """Only a cell's format tells 70% from a price of 0.70, and fastexcel does not give formats."""
    from openpyxl import load_workbook

    sizes = {name: cells.shape for name, cells in sheets(io.BytesIO(data), [])}
    book = load_workbook(io.BytesIO(data), data_only=True)
    grids: dict[str, Grid] = {}
    for name, (height, width) in sizes.items():
        sheet = book[name]
        rows = sheet.iter_rows(1, height, 1, width + sheet.min_column)
        grids[name] = grid = [list(map(_as_shown, row)) for row in rows]
        for merged in sheet.merged_cells.ranges:
            for row in grid[merged.min_row : merged.max_row]:
                column = slice(merged.min_col - 1, merged.min_col)
                row[column] = grid[merged.min_row - 1][column]
    return grids


def _as_shown(cell: Any) -> str:
    if isinstance(cell.value, bool) or not isinstance(cell.value, int | float):
        return "" if cell.value is None else str(cell.value)
    figure = Decimal(f"{cell.value:.12g}")
    if "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
        return f"{(figure * 100).normalize():f}%"
    # A fourth decimal keeps 1.125 from looking like a thousand.
    text = f"{figure:.4f}" if figure.as_tuple().exponent == -3 and figure > 1 else f"{figure:f}"
    shown = re.sub(r"\[\$([^]-]*)[^]]*\]|\[[^]]*\]|[_*].|\\", r"\1", cell.number_format)
    sign = re.search(SIGN, shown)
    return f"{text} {sign[0]}" if sign else text


def _delimited(data: bytes) -> Grid:
    text = to_text(data)
    try:
        grids = [
            list(csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True))
            for mark in ",;\t|"
        ]
    except csv.Error as error:
        raise InputError(f"{error}.") from error
    return next((grid for grid in grids if header_row(grid) is not None), [])


def _rows(grid: Grid, at: int, sheet: str, titled_discounts: bool) -> Iterator[dict[str, Cell]]:
    """The filled cells of each row, by key."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    def cells(row: int) -> dict[int, Cell]:
        texts = enumerate(text.strip() for text in grid[row])
        return {
            column: Cell(text, f"cell {xl_rowcol_to_cell(row, column)}{sheet}")
            for column, text in texts
            if text not in ("", "-", "–")
        }

    header = cells(at)
    keys = column_keys(header)
    has_rate = names_rate(keys.values())
    said = {column: said_by(cell.text, titled_discounts) for column, cell in header.items()}
    widths = {row: sum(map(bool, map(str.strip, grid[row]))) for row in range(at, len(grid))}
    # What stands alone under the table is a note.
    end = max(row for row, width in widths.items() if width > 1)
    for filled in map(cells, range(at + 1, end + 1)):
        texts = [cell.text for cell in filled.values()]
        if texts == [cell.text for cell in header.values()] or _SUM.fullmatch("".join(texts[:1])):
            continue
        for column in filled.keys() - keys.keys():
            check_remark(filled[column], header.get(column))
        row = {keys[c]: cell._replace(**said[c]) for c, cell in filled.items() if c in keys}
        if not has_rate and SCRATCH in row and is_full_price(row[SCRATCH]):
            row["rate"] = row[SCRATCH]
        if row:
            yield row


def _pair(row: dict[str, Cell]) -> Cell | None:
    """Takes the languages out of the row."""
    from xliffeval.workflows.price.sheet_languages import language_code, pair_names

    source, target, pair = (row.pop(key, None) for key in ("source", "target", "pair"))
    names = [cell.text if cell else ANY for cell in (source, target)]
    if pair and not _EVERY.fullmatch(pair.text):
        names = pair_names(pair.text)
    codes = [ANY if _EVERY.fullmatch(name) else language_code(name) for name in names]
    if set(codes) == {ANY}:
        return None
    places = [cell.place for cell in (source, target, pair) if cell]
    return Cell(">".join(codes).lower(), " with ".join(places))


def _name_unit(row: dict[str, Cell]) -> None:
    """Turns a rate and its unit into the key that a TOML file has."""
    rate, unit = row.pop("rate", None), row.pop("unit", None)
    if rate:
        named = re.sub(r"^(per |source )+|s$", "", plain_words(unit.text)) if unit else "word"
        if unit and named not in UNITS:
            raise slip(unit.place, f"is {{value:q}}. Write {', '.join(UNITS)}.", unit.text)
        if (other := row.setdefault(f"per_{named}", rate)) is not rate:
            raise slip(rate.place, "and {other} both give the rate. Keep one.", other=other.place)
