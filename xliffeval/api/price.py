"""`xliffeval.price`: what is owed, and what the timings justify."""

from typing import Any

from xliffeval.analysis.pricing.payable import with_paid_originals, with_payable
from xliffeval.analysis.pricing.rates_file import read_rates
from xliffeval.analysis.pricing.statement import HASHED_TEXTS, statement
from xliffeval.analysis.pricing.tariffs import with_tariffs
from xliffeval.analysis.pricing.vendors import with_vendors
from xliffeval.files import PathLike
from xliffeval.intake.batch import collect
from xliffeval.result import Result
from xliffeval.settings import Inputs, Settings, listed


def price(
    inputs: Inputs = (),
    *,
    rates: PathLike,
    vendor: str | None = None,
    text: bool = True,
    **settings: Any,
) -> Result:
    agreed = read_rates(rates)
    batch = collect(inputs, Settings(**settings), text=text, keep=HASHED_TEXTS)
    table = with_vendors(
        with_payable(batch.table, False, False), agreed, listed(inputs), vendor, None, False
    )
    work = with_tariffs(
        with_paid_originals(table, batch.settings.repetitions), agreed, batch.settings, False
    )
    return batch.complete(statement(work, batch.settings, False))
