"""The columns of a bill, with the formulas that keep it live in a spreadsheet.

Tables refer to each other by row numbers: SUMIF would take names for patterns, numbers or dates.
"""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from xliffeval.columns import COLUMNS, Column, columns_for
from xliffeval.result import Row
from xliffeval.workflows.price.money import charge_formula

MINIMUM_CHARGE, JOB_MINIMUM = "minimum charge", "minimum for the job"

CURRENCY = Column("currency", "Currency", "label")
AMOUNT = Column("amount", "Amount", "money")
JOB = Column("job", "Job", "file")
RECEIPT = Column("receipt", "Receipt", "label", internal=True)
_PAIR = replace(COLUMNS["language_pair"], title="Languages")
_STEP = Column("step", "Step", "label", help="The edit score, or how the time was found.")
_UNIT = Column("unit", "Unit", "label")
_QUANTITY = Column("quantity", "Quantity", help="Source words, characters without spaces or hours.")
_RATE = Column("rate", "Rate", "money", help="The full price of one unit.")
_PERCENT = Column("percent", "Pays", "percent", help="The share of the full rate that is paid.")
_HELD = Column("held", "Held", "money", help="What the work that is held will pay once settled.")
_MINIMUM = Column("minimum", "Minimum", "money")
_WORK = Column("work", "Work", "money", help="The amount before any minimum.", detail=True)
_LINE = Column("line", "Line")
_BILL_NO, _JOB_NO, _RATE_NO, _BAND_NO = (
    Column(f"{name}_no", f"{name.capitalize()} no.", internal=True)
    for name in ("bill", "job", "rate", "band")
)
_RATE_FOUND = replace(_RATE, formula="SUMIF({rates.rate_no},{rate_no},{rates.rate})")
_KIND_OF_WORK = [_PAIR, *columns_for("band"), _STEP]

_DECIMALS = "SUMIF({totals.bill_no},{bill_no},{totals.decimals})"
_JOB_WORK = "SUMIF({lines.job_no},{job_no},{lines.work})"
_OF_JOBS = "SUMIF({jobs.bill_no},{bill_no},{jobs.charged})"
_TO_MINIMUM = f"MAX(0,SUMIF({{totals.bill_no}},{{bill_no}},{{totals.minimum}})-{_OF_JOBS})"
_TO_JOB_MINIMUM = f"MAX(0,SUMIF({{jobs.job_no}},{{job_no}},{{jobs.minimum}})-{_JOB_WORK})"

TOTALS = [
    *columns_for("vendor"),
    Column("period", "Period", "label", help="From the first to the last date in the work paid."),
    Column("jobs", "Jobs"),
    Column("date", "Date", "label", help="When the bill was made.", detail=True),
    replace(
        AMOUNT, formula=f"IF({{segments}}>0,MAX(ROUND({_OF_JOBS},{{decimals}}),{{minimum}}),0)"
    ),
    CURRENCY,
    replace(_HELD, formula="ROUND(SUMIF({bands.bill_no},{bill_no},{bands.held}),{decimals})"),
    replace(COLUMNS["segments"], detail=True),
    *columns_for("words"),
    replace(_WORK, formula="ROUND(SUMIF({lines.bill_no},{bill_no},{lines.work}),{decimals})"),
    replace(_MINIMUM, detail=True),
    Column("decimals", "Decimals", internal=True),
    _BILL_NO,
]
JOBS = [
    *columns_for("vendor"),
    JOB,
    replace(_PAIR, key="languages", harmless=f"{_PAIR.harmless}(, {_PAIR.harmless})*", detail=True),
    Column("first", "From", "label", help="The first date in the vendor's work on the job."),
    Column("last", "To", "label", help="The last date in it."),
    replace(COLUMNS["segments"], detail=True),
    *columns_for("words"),
    replace(_WORK, formula=f"ROUND({_JOB_WORK},{_DECIMALS})"),
    replace(_MINIMUM, detail=True),
    replace(
        AMOUNT,
        help="With any minimum. The minimum for a whole bill is made up on its last job.",
        formula=f"ROUND({{charged}}+{{is_last}}*{_TO_MINIMUM},{_DECIMALS})",
    ),
    CURRENCY,
    Column("paid_before", "Words paid before", help="They are on a bill in --paid."),
    Column(
        "charged",
        "Charged",
        "money",
        formula="IF({segments}>0,MAX({work},{minimum}),0)",
        internal=True,
    ),
    Column("is_last", "Last", internal=True),
    _BILL_NO,
    _JOB_NO,
]
RATES = [*columns_for("vendor"), _PAIR, _UNIT, _RATE, CURRENCY, _RATE_NO]
BANDS = [
    *columns_for("vendor"),
    *_KIND_OF_WORK,
    replace(COLUMNS["segments"], detail=True),
    replace(_QUANTITY, formula="SUMIF({lines.band_no},{band_no},{lines.quantity})"),
    _UNIT,
    _RATE_FOUND,
    _PERCENT,
    replace(AMOUNT, formula="SUMIF({lines.band_no},{band_no},{lines.amount})"),
    CURRENCY,
    Column("held_quantity", "Held quantity", detail=True),
    replace(_HELD, formula=charge_formula("{held_quantity}", _DECIMALS)),
    _BILL_NO,
    _RATE_NO,
    _BAND_NO,
]
LINES = [
    _LINE,
    *columns_for("vendor"),
    JOB,
    *columns_for("file"),
    *_KIND_OF_WORK,
    *columns_for("segments", "words"),
    _QUANTITY,
    _UNIT,
    _RATE_FOUND,
    replace(_PERCENT, formula="SUMIF({bands.band_no},{band_no},{bands.percent})"),
    replace(
        AMOUNT,
        help="Quantity × rate × percent, rounded half up.",
        formula=f'IF({{band}}="{MINIMUM_CHARGE}",{_TO_MINIMUM},'
        f'IF({{band}}="{JOB_MINIMUM}",{_TO_JOB_MINIMUM},{{work}}))',
    ),
    CURRENCY,
    replace(_WORK, formula=charge_formula("{quantity}", _DECIMALS), internal=True),
    _BILL_NO,
    _JOB_NO,
    _RATE_NO,
    _BAND_NO,
]
UNPAID = [
    *columns_for("vendor"),
    JOB,
    *columns_for("file"),
    Column("reason", "Reason", "label"),
    Column("excluded", "Reason's key", "label", internal=True),
    *columns_for("segments", "words"),
]
SEGMENTS = [
    _LINE,
    _STEP,
    replace(_QUANTITY, digits=2, help="Source words, characters without spaces or seconds."),
    _UNIT,
    replace(_RATE, help="The full price of a word, a character or an hour."),
    _PERCENT,
    replace(
        AMOUNT,
        help="The line is rounded once, and its cents are shared among its segments by quantity. "
        "So two equal segments can differ by a cent.",
    ),
    Column(
        "rounding",
        "Rounding",
        "money",
        help="What the amount differs by from the segment's own price, so that its line adds up.",
    ),
    CURRENCY,
    RECEIPT,
]

_OF_NO_INTEREST = ("held", "paid_before", "job", "period", "first", "last")


def fitted(columns: Sequence[Column], rows: Sequence[Row], decimals: int) -> list[Column]:
    """Shows every decimal that an amount depends on, and no column that would be empty."""

    def fit(column: Column) -> Column:
        values = {row.get(column.key) for row in rows}
        figures = [value.normalize() for value in values if isinstance(value, Decimal)]
        needed = [-int(figure.as_tuple().exponent) for figure in figures]
        digits = max([decimals if column.kind == "money" else column.digits, *needed])
        # A band that was agreed as a price may be a third of the rate.
        digits = min(digits, 4) if column.kind == "percent" else digits
        hidden = column.key in _OF_NO_INTEREST and not any(values)
        return replace(column, digits=digits, detail=column.detail or hidden)

    return [fit(column) for column in columns]
