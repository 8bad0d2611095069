"""From deliveries, or a CAT tool's analysis, to one bill and each vendor's own."""

from dataclasses import replace

from xliffeval.errors import InputError
from xliffeval.intake.batch import Batch, collect
from xliffeval.notices import Notice
from xliffeval.options import path_list
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.price.options import PriceOptions
from xliffeval.workflows.price.payable import with_paid_originals, with_payable
from xliffeval.workflows.price.rates import Rates
from xliffeval.workflows.price.redeliveries import check_redeliveries
from xliffeval.workflows.price.separation import own_warnings, own_work, vendors_to_bill
from xliffeval.workflows.price.statement import statement
from xliffeval.workflows.price.tariffs import Work, with_tariffs
from xliffeval.workflows.price.tool_counts import add_our_count, paired, read_counts
from xliffeval.workflows.price.vendors import Vendors


def make_bill(options: PriceOptions, vendors: Vendors, share: float) -> Result:
    settings, analyses = Settings.of(options), path_list(options.analysis)
    warnings: list[Notice] = []
    counts = read_counts(analyses, settings, warnings) if analyses else None
    unfinished = options.quote or counts is not None
    batch = table = ours = None
    if options.has_work or counts is None:
        batch = _collect(options, vendors.rates, scored=not unfinished)
        warnings += batch.warnings
        table = with_payable(batch.table, unfinished, options.pay_held)
        table = vendors.assign(table, options.quote, warnings)
        check_redeliveries(table, warnings)
        table = with_paid_originals(table, settings.repetitions)
    if counts is not None:
        if table is not None:
            counts, table = paired(counts, table, warnings)
            ours = with_tariffs(table, vendors.rates, settings, unfinished)
        table = replace(vendors, source=None).assign(counts, True, [])
    assert table is not None
    work = with_tariffs(table, vendors.rates, settings, unfinished)

    def bill(work: Work, ours: Work | None, warnings: list[Notice]) -> Result:
        result = statement(work, settings, options.quote, share)
        if counts is not None:
            add_our_count(result, work, ours)
        result.warnings = [*warnings, *result.warnings]
        return result

    result = bill(work, ours, warnings)
    result.inputs = batch.inputs if batch else frozenset()
    for vendor in vendors_to_bill(work) if options.split_by else ():
        theirs = own_warnings(warnings, work.rows, vendor)
        result.bills[vendor] = bill(own_work(work, vendor), ours and own_work(ours, vendor), theirs)
    return result


def _collect(options: PriceOptions, rates: Rates, scored: bool) -> Batch:
    metrics = {part.metric for part in rates.parts if part.metric and scored}
    settings = Settings.of(options, pem="pem" in metrics)
    batch = collect(options.inputs, settings, scored=bool(metrics), text=options.text, billing=True)
    if batch.failures:
        said = "{failures:lines}\nNo bill was made, as it would leave out this work."
        raise InputError(Notice("partial bill", said, failures=batch.failures))
    return batch
