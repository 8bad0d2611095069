"""The figures in a row of a rates sheet: amounts with a currency, and bands however they are given.

What could be read two ways is refused, as either reading would give a plausible bill.
"""

import re
from decimal import Decimal
from typing import NamedTuple

from xliffeval.workflows.price.money import FULL, plain, rounded
from xliffeval.workflows.price.rates_file import number, refuse_two_ways, slip

SCRATCH = "bands.scratch"
PAID, DISCOUNT, UNCLEAR = "paid", "discount", "unclear"
SIGN = r"(?:\b[A-Z]{1,2})?\$|[€£¥￥円₩₹]|\bzł|\bKč|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])"

_AMOUNT = re.compile(rf"({SIGN})?\s*(\d[\d.,]*|[.,]\d+)\s*({SIGN})?")
_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}\b)")
_CODES = {"€": "EUR", "£": "GBP", "円": "JPY", "₩": "KRW", "₹": "INR", "zł": "PLN", "Kč": "CZK"}
_CODES |= {
    "US$": "USD",
    "CA$": "CAD",
    "C$": "CAD",
    "AU$": "AUD",
    "A$": "AUD",
    "R$": "BRL",
    "￥": "¥",
}
_SHARED = {"$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL", "¥": "JPY CNY"}
_CENTS = Decimal("0.25")
"""Figures below a rate this low are prices: as fractions, all would be discounts of over 75%."""
_PLACES = 10
"""A price is kept as a percent of the rate, so exactly that no cent depends on it."""


class Cell(NamedTuple):
    text: str
    place: str
    """As messages name it."""
    sign: str = ""
    """The currency that its text, its format or its header shows."""
    meaning: str = ""
    """Whether the header calls a percent `PAID` or a `DISCOUNT`, or a title leaves it `UNCLEAR`."""


def is_band(key: str) -> bool:
    return key.startswith(("bands.", "mt_by_"))


def is_amount(key: str) -> bool:
    return key.startswith(("rate", "per_", "minimum"))


def currency_of(sign: str) -> str:
    """A sign that several currencies share stays a sign."""
    return _CODES.get(sign, sign)


def fits(sign: str, currency: str) -> bool:
    return currency.upper() in (sign.upper(), *_SHARED.get(sign, "").split())


def without_sign(cell: Cell) -> Cell:
    if not (found := _AMOUNT.fullmatch(_THOUSANDS.sub("", cell.text))):
        return cell
    return cell._replace(text=found[2], sign=currency_of(found[1] or found[3] or cell.sign))


def check_amount(cell: Cell) -> None:
    refuse_two_ways(cell.text, cell.place)
    if cell.text.endswith("%"):
        raise slip(cell.place, "is {value}, a percent. Write an amount, such as 0.10.", cell.text)


def is_full_price(scratch: Cell) -> bool:
    """In a price list with no rate, new words have it. In a grid they have 100, or 0 off."""
    cell = without_sign(scratch)
    if cell.sign or cell.text.endswith("%"):
        return not cell.text.endswith("%")
    return number(cell.text, cell.place) not in (0, FULL)


def percents_paid(row: dict[str, Cell]) -> dict[str, Cell]:
    """The row's bands as percents of its rate, from those, from discounts or from prices."""
    bands = {key: cell for key, cell in row.items() if is_band(key)}
    figures = {key: number(cell.text, cell.place) for key, cell in bands.items()}
    full = row.get("per_word") or row.get("per_character")
    rate = number(full.text, full.place) if full else None
    bare = {
        key: figures[key]
        for key, cell in bands.items()
        if figures[key] and not (cell.text.endswith("%") or cell.sign or cell.meaning == DISCOUNT)
    }
    are_prices = bool(rate and bare and _are_prices(bare, rate, figures.get(SCRATCH), bands))
    found = {}
    for key, cell in bands.items():
        figure = figures[key]
        if (cell.sign and not cell.text.endswith("%")) or (are_prices and key in bare):
            if not rate:
                raise slip(cell.place, "is a price, so its row needs a rate by word or character.")
            check_amount(cell)
            cell = cell._replace(text=plain(rounded(figure * FULL / rate, _PLACES)))
        elif _is_discount(cell, figures.get(SCRATCH), figure):
            if 0 < figure < 1 or figure > FULL:
                said = "is {value}. Write the percent that is taken off, such as 30."
                raise slip(cell.place, said, cell.text)
            cell = cell._replace(text=plain(FULL - figure))
        found[key] = cell
    return found


def _are_prices(
    bare: dict[str, Decimal], rate: Decimal, scratch: Decimal | None, bands: dict[str, Cell]
) -> bool:
    if scratch == FULL != rate or max(bare.values()) > rate:
        return False
    if rate < _CENTS or scratch == rate != FULL:
        return True
    cell = bands[next(iter(bare))]
    said = "is {value}, which could be a price or a percent. Write it with % or with its currency."
    raise slip(cell.place, said, cell.text)


def _is_discount(cell: Cell, scratch: Decimal | None, figure: Decimal) -> bool:
    """Agencies head both kinds of grid "Discounts". What new words get tells them apart."""
    if cell.meaning in (PAID, DISCOUNT):
        return cell.meaning == DISCOUNT
    if cell.meaning == UNCLEAR and scratch in (0, FULL):
        return scratch == 0
    if cell.meaning == UNCLEAR or scratch == 0:
        said = (
            "is {value}, which could be the percent that is paid or the percent taken off. End "
            "each band's header in “paid” or in “discount”."
        )
        raise slip(cell.place, said, figure)
    return False
