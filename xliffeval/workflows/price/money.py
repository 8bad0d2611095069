"""Exact amounts, rounded as a spreadsheet rounds them."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext

from xliffeval.columns import decimals_of

ZERO, FULL = Decimal(0), Decimal(100)
TWO_WAYS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
"""Where a comma is the decimal mark, 1.500 is a thousand and a half, and 1,500 one and a half."""

# A spreadsheet holds 1.005 as 1.00499…, so its formula rounds that noise away first. So do we,
# to agree with it on every amount.
_NOISE = 8


def rounded(value: Decimal, decimals: int) -> Decimal:
    with localcontext(prec=60):
        return value.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)


def charge(quantity: Decimal, rate: Decimal, percent: Decimal, decimals: int) -> Decimal:
    return rounded(rounded(quantity * rate * percent / FULL, _NOISE), decimals)


def charge_formula(quantity: str, decimals: str) -> str:
    """`charge` for a spreadsheet row that has a rate and a percent."""
    return f"ROUND(ROUND({quantity}*{{rate}}*{{percent}}/100,{_NOISE}),{decimals})"


def plain(value: Decimal) -> str:
    """One spelling for 0.1, 0.10 and 1e-1."""
    return f"{value.normalize():f}"


def one_way(figure: str) -> str:
    """A figure with a decimal point, such that nobody takes that for the mark of thousands."""
    if not TWO_WAYS.fullmatch(figure):
        return figure
    return plain(Decimal(figure)) if figure.endswith("0") else f"{figure}0"


def both_ways(figure: str) -> str:
    """What to write for either reading of one of `TWO_WAYS`."""
    return f"{figure[:-4]}{figure[-3:]} or {one_way(figure.replace(',', '.'))}"


def spelled(amount: Decimal, currency: str | None) -> str:
    return f"{rounded(amount, decimals_of(currency)):,} {currency or ''}".rstrip()
