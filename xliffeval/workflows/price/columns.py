"""The columns of a bill, with the formulas that keep it live in a spreadsheet.

Tables refer to each other by row numbers: SUMIF would take names for patterns, numbers or dates.
"""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from xliffeval.columns import COLUMNS, Column, columns_for
from xliffeval.result import Row
from xliffeval.workflows.price.money import charge_formula

MINIMUM_CHARGE = "minimum charge"

CURRENCY = Column("currency", "Currency", "label")
_PAIR = Column("language_pair", "Languages", "label")
_STEP = Column("step", "Step", "label", help="The edit score, or how the time was found.")
_UNIT = Column("unit", "Unit", "label")
_QUANTITY = Column("quantity", "Quantity", help="Source words, characters without spaces or hours.")
_RATE = Column("rate", "Rate", "money", help="The full price of one unit.")
_PERCENT = Column("percent", "Pays", "percent", help="The share of the full rate that is paid.")
_AMOUNT = Column("amount", "Amount", "money")
_HELD = Column("held", "Held", "money", help="What untouched drafts will pay once confirmed.")
_MINIMUM = Column("minimum", "Minimum", "money", detail=True)
_BILL_NO, _RATE_NO, _BAND_NO = (
    Column(f"{name}_no", f"{name.capitalize()} no.", help=f"Its row in {table}.", detail=True)
    for name, table in (("bill", "the totals"), ("rate", "the rates"), ("band", "the bands"))
)
_DECIMALS = "SUMIF({totals.bill_no},{bill_no},{totals.decimals})"
_RATE_FOUND = replace(_RATE, formula="SUMIF({rates.rate_no},{rate_no},{rates.rate})")
_KIND_OF_WORK = [*columns_for("vendor"), _PAIR, *columns_for("band"), _STEP]

RATES = [*columns_for("vendor"), _PAIR, _UNIT, _RATE, CURRENCY, _RATE_NO]
BANDS = [
    *_KIND_OF_WORK,
    replace(COLUMNS["segments"], detail=True),
    replace(_QUANTITY, formula="SUMIF({lines.band_no},{band_no},{lines.quantity})"),
    _UNIT,
    _RATE_FOUND,
    _PERCENT,
    replace(_AMOUNT, formula="SUMIF({lines.band_no},{band_no},{lines.amount})"),
    Column("held_quantity", "Held quantity", detail=True),
    replace(_HELD, formula=charge_formula("{held_quantity}", _DECIMALS)),
    _BILL_NO,
    _RATE_NO,
    _BAND_NO,
]
LINES = [
    *columns_for("file"),
    *_KIND_OF_WORK,
    *columns_for("segments", "words"),
    _QUANTITY,
    _UNIT,
    _RATE_FOUND,
    replace(_PERCENT, formula="SUMIF({bands.band_no},{band_no},{bands.percent})"),
    replace(
        _AMOUNT,
        formula=f'IF({{band}}="{MINIMUM_CHARGE}",'
        "MAX(0,SUMIF({totals.bill_no},{bill_no},{totals.minimum})"
        "-SUMIF({lines.bill_no},{bill_no},{lines.work})),{work})",
    ),
    CURRENCY,
    Column(
        "work",
        "Work",
        "money",
        help="Quantity × rate × percent, rounded half up.",
        formula=charge_formula("{quantity}", _DECIMALS),
        detail=True,
    ),
    _BILL_NO,
    _RATE_NO,
    _BAND_NO,
]
TOTALS = [
    *columns_for("vendor", "segments", "words"),
    Column(
        "work",
        "Work",
        "money",
        help="The amount before any minimum charge.",
        formula="ROUND(SUMIF({lines.bill_no},{bill_no},{lines.work}),{decimals})",
        detail=True,
    ),
    _MINIMUM,
    replace(_AMOUNT, formula="IF({segments}>0,MAX({work},{minimum}),0)"),
    CURRENCY,
    replace(_HELD, formula="ROUND(SUMIF({bands.bill_no},{bill_no},{bands.held}),{decimals})"),
    Column("decimals", "Decimals", help="Of the currency.", detail=True),
    _BILL_NO,
]
UNPAID = [
    *columns_for("vendor", "file"),
    Column("reason", "Reason", "label"),
    *columns_for("segments", "words"),
]


def fitted(columns: Sequence[Column], rows: Sequence[Row], decimals: int) -> list[Column]:
    """Shows every decimal that an amount depends on, and no column of held zeros."""

    def fit(column: Column) -> Column:
        values = {row[column.key] for row in rows if isinstance(row.get(column.key), Decimal)}
        needed = [-value.normalize().as_tuple().exponent for value in values]
        digits = max([decimals if column.kind == "money" else 0, *needed])
        hidden = column.key == "held" and not any(values)
        return replace(column, digits=digits, detail=column.detail or hidden)

    return [fit(column) for column in columns]
