"""An offer, fair discounts or both, with each translator's hourly pay."""

from dataclasses import replace
from decimal import Decimal

import polars as pl

from xliffeval.intake.batch import Batch
from xliffeval.notices import Notice
from xliffeval.result import Result, Table
from xliffeval.settings import Settings
from xliffeval.workflows.price.fair import fair_discounts
from xliffeval.workflows.price.hourly import hourly_table
from xliffeval.workflows.price.money import FULL
from xliffeval.workflows.price.offer import weigh_offer
from xliffeval.workflows.price.payable import with_payable
from xliffeval.workflows.price.rates import Rates
from xliffeval.workflows.price.tariffs import with_tariffs


def advise(
    batch: Batch | None,
    settings: Settings,
    rates: Rates,
    share: float,
    fair: bool,
    offer: Decimal | None,
) -> Result:
    table = batch.table if batch else None
    hourly = None if table is None else _hourly(table, settings, rates, share, offer)
    parts = []
    if offer is not None:
        earned = hourly.rows if hourly else []
        parts.append(weigh_offer(float(offer), share, table, settings.baseline_wph, earned))
    if fair and table is not None:
        parts.append(fair_discounts(table, settings, share, rates))
    result = Result(
        parts[0].title,
        list(dict.fromkeys(finding for part in parts for finding in part.findings)),
        [*(found for part in parts for found in part.tables), *filter(None, [hourly])],
        [chart for part in parts for chart in part.charts],
        method=[text for part in parts for text in part.method],
        signature={"bands": settings.edges},
    )
    if offer is not None:
        result.signature["offer"] = float(offer)
    if batch is None:
        return result
    if not batch.table["seconds"].count():
        result.findings += [Notice("timing_help", said) for said in batch.timing_help]
    return batch.complete(result)


def _hourly(
    table: pl.DataFrame, settings: Settings, agreed: Rates, share: float, offer: Decimal | None
) -> Table | None:
    """For each translator, under the offer if there is one."""
    rates = agreed if offer is None else agreed.with_flat_mt(FULL - offer)
    priced = any(part.rate for part in rates.parts)
    if not priced and offer is None:
        return None
    rates = rates if priced else replace(rates, unit="word", rate=FULL)
    rows = table.drop_nulls("_seconds").drop("_sent_origin", strict=False)
    if not (agreed.matches or agreed.bands):
        rows = rows.filter(pl.col("band").is_in(["mt", "scratch"]))
    only_one = pl.when(pl.col("translator").drop_nulls().n_unique() == 1).then(
        pl.col("translator").drop_nulls().first()
    )
    who = pl.coalesce("vendor", "translator", only_one)
    rows = with_payable(rows, False, False).with_columns(vendor=who)
    work = with_tariffs(rows, rates, settings, quote=False)
    hourly = hourly_table(work, settings.baseline_wph, share, priced)
    return replace(hourly, detail=offer is None)
