"""An offer, fair discounts or both, with each translator's hourly pay."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

import polars as pl

from xliffeval.errors import UsageError
from xliffeval.intake.batch import Batch, collect
from xliffeval.intake.times import chosen_seconds, with_times
from xliffeval.notices import Notice
from xliffeval.options import name_list
from xliffeval.result import Result, Table
from xliffeval.settings import Settings
from xliffeval.stats import sources
from xliffeval.stats.disguised_mt import on_suspect_bands, suspect_bands
from xliffeval.stats.figures import with_keys
from xliffeval.stats.paces import IS_MT_OR_SCRATCH, has_estimates, of_one_kind
from xliffeval.workflows.price.fair import fair_discounts, write_fair_rates
from xliffeval.workflows.price.hourly import hourly_table, on_earnings, on_past_pay
from xliffeval.workflows.price.money import FULL
from xliffeval.workflows.price.offer import (
    of_rows,
    of_totals,
    untold_as_scratch,
    weigh_offer,
)
from xliffeval.workflows.price.offer_cost import offered_job
from xliffeval.workflows.price.options import PriceOptions
from xliffeval.workflows.price.payable import with_payable
from xliffeval.workflows.price.rates import Rates, band_edges
from xliffeval.workflows.price.rates_file import number, slip
from xliffeval.workflows.price.tariffs import Pricing, with_tariffs


def advise(options: PriceOptions, rates: Rates, share: float) -> Result:
    settings = Settings.of(
        options,
        bands=band_edges([rates], options.edges),
        pem=options.fair and any(part.metric == "pem" for part in rates.parts),
        aliases=rates.vendor_aliases,
    )
    offer = None if options.offer is None else number(options.offer, "--offer")
    if offer and not 1 <= offer < 100:
        said = "is {value}. Give the percent taken off the rate, such as 30."
        raise slip("--offer", said, options.offer)
    if scratch_wph := options.stopwatch("scratch"):
        if settings.baseline_wph:
            raise UsageError(Notice("usage", "Pass either --baseline-wph or --scratch-minutes."))
        settings = replace(settings, baseline_wph=scratch_wph)
    signature = {"bands": settings.edges} | ({} if offer is None else {"offer": float(offer)})
    if offer is not None and not (options.has_work or options.fair):
        if options.by:
            raise UsageError(Notice("usage", "--by groups past jobs. Pass their folder too."))
        if options.rest_from_scratch:
            said = "--rest-from-scratch is about past jobs. Pass their folder too."
            raise UsageError(Notice("usage", said))
        return replace(_offer(options, None, settings, rates, share, offer), signature=signature)
    batch = collect(options.inputs, settings, text=options.text, keep=name_list(options.by))
    table = untold_as_scratch(batch.table) if options.rest_from_scratch else batch.table
    batch = replace(batch, table=with_times(table, settings))
    parts = []
    if offer is not None:
        parts.append(_offer(options, batch.table, settings, rates, share, offer))
    if options.fair:
        parts.append(fair_discounts(of_one_kind(batch.table), settings, share, rates))
        if offer is None and rates.is_priced:
            hourly = _hourly(batch.table, settings, rates, share)
            parts[-1].tables.append(replace(hourly, detail=True))
    result = Result(
        parts[0].title,
        list(dict.fromkeys(finding for part in parts for finding in part.findings)),
        [found for part in parts for found in part.tables],
        [chart for part in parts for chart in part.charts],
        method=[text for part in parts for text in part.method],
        signature=signature,
    )
    if options.fair or not options.stopwatch("mt"):
        _add_sources(result, batch, settings)
    result = batch.complete(result)
    if options.write_rates:
        write_fair_rates(options.write_rates, result, rates, settings)
    return result


def _add_sources(result: Result, batch: Batch, settings: Settings) -> None:
    table = batch.table
    if suspect := suspect_bands(table, settings.edges):
        result.findings.insert(1, on_suspect_bands(suspect))
    for said in sources.on_sources(table, of_one_kind(table), settings):
        is_urgent = said.kind in sources.OF_THE_ANSWER
        result.findings.insert(1 if is_urgent else len(result.findings), said)
    if has_estimates(table):
        result.method.append(sources.METHOD)
    elif table["_delivered"].any() and not table.select(chosen_seconds().count()).item():
        result.findings += [Notice("timing_help", said) for said in batch.timing_help]


def _offer(
    options: PriceOptions,
    table: pl.DataFrame | None,
    settings: Settings,
    rates: Rates,
    share: float,
    offer: Decimal,
) -> Result:
    job = offered_job(table, options.job_words, rates, settings)
    if (wph := options.stopwatch("mt")) or table is None:
        return weigh_offer(float(offer), share, of_totals(wph, settings.baseline_wph), job, [])
    hourly = _hourly(table, settings, rates, share, offer)
    known = of_rows(of_one_kind(table), settings.baseline_wph)
    result = weigh_offer(float(offer), share, known, job, list(on_earnings(hourly.rows)))
    result.tables.append(replace(hourly, title="Pay per hour under the offer"))
    table, keys = with_keys(table, name_list(options.by) or _engines(table))
    keys = [key for key in keys if key not in ("vendor", "band")]
    past = _hourly(table, settings, rates, share, keys=keys)
    if len(keys) == 1:
        result.findings += on_past_pay(past.rows, keys[0])
    result.tables.append(replace(past, name="past", title="Pay per hour at your rates"))
    return result


def _engines(table: pl.DataFrame) -> list[str]:
    """Unless another column is asked for, past jobs go by engine if there are several."""
    engines = table.drop_nulls("_seconds").filter(band="mt")["engine"]
    return ["engine"] if engines.drop_nulls().n_unique() > 1 else []


def _hourly(
    table: pl.DataFrame,
    settings: Settings,
    rates: Rates,
    share: float,
    offer: Decimal | None = None,
    keys: Sequence[str] = (),
) -> Table:
    """For each translator, at these rates or with the `offer` off all MT."""
    rows = table.drop_nulls("_seconds").drop("_sent_origin", strict=False)
    if not (rates.matches or rates.bands):
        rows = rows.filter(IS_MT_OR_SCRATCH)
    if offer is not None:
        rates = rates.with_flat_mt(FULL - offer)
    if not (priced := rates.is_priced):
        rates = replace(rates, unit="word", rate=FULL)
    people = pl.col("translator").drop_nulls()
    only_one = pl.when(people.n_unique() == 1).then(people.first())
    # Work at an hourly rate is left out of the table, but cannot be priced without `seconds`.
    rows = rows.with_columns(
        vendor=pl.coalesce("vendor", "translator", only_one), seconds="_seconds"
    )
    work = with_tariffs(with_payable(rows), Pricing(rates, settings))
    return hourly_table(work, settings.baseline_wph, share, priced, keys)
