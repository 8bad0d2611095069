"""A bill as a result: its heading, tables, findings, segments and signature."""

from collections.abc import Iterator, Sequence
from datetime import date

from xliffeval.intake.history.files import files_table
from xliffeval.notices import File, Notice, Person
from xliffeval.result import Chart, Result
from xliffeval.workflows.price import columns, doubts, findings
from xliffeval.workflows.price.bill import Bill, period
from xliffeval.workflows.price.hourly import hourly_table
from xliffeval.workflows.price.money import ZERO, spelled
from xliffeval.workflows.price.options import PriceOptions
from xliffeval.workflows.price.receipts import receipt_table
from xliffeval.workflows.price.separation import BillData
from xliffeval.workflows.price.shares import with_amounts
from xliffeval.workflows.price.signature import signature
from xliffeval.workflows.price.tariffs import Pricing
from xliffeval.workflows.price.tool_counts import add_our_count
from xliffeval.workflows.price.trends import PROBLEMS, add_trends

_METHOD = [
    "A line is one vendor's work in one file and band: quantity × rate × percent, rounded half up "
    "to the currency's smallest unit. A job's amount is the sum of its lines, and a total that of "
    "its jobs.",
    "A line's cents are shared among its segments by quantity, so a segment can get a cent more or "
    "less than its own price: its rounding. A minimum belongs to no segment.",
    "Locked and untranslated segments pay nothing. Rejected ones are held, and so are untouched "
    "drafts: pre-translations that nobody edited or confirmed.",
    "The signature's two hashes cover the segments (inputs) and the terms that each was paid "
    "under (rates). Two people who get the same signature get the same amounts.",
]


def statement(data: BillData, pricing: Pricing, options: PriceOptions, share: float) -> Result:
    work, bill = data.work, Bill(data.work)
    totals, rows = bill.totals, with_amounts(bill)
    doubts_of_rates = dict.fromkeys([*findings.missed_pairs(work), *findings.unnamed_bands(work)])
    vendors = _vendors(bill, data)
    prices = [{key: band.get(key) for key in ("rate", "percent")} for band in bill.bands.values()]
    result = Result(
        "Quote" if options.quote else "Bill",
        list(_findings(bill, pricing, options, data.history)),
        [*bill.tables(data.files), hourly_table(work, pricing.settings.baseline_wph, share)],
        warnings=[*data.warnings, *doubts_of_rates],
        method=list(_METHOD),
        signature=signature(work),
        working=rows,
        columns=columns.fitted([*columns.SEGMENTS, PROBLEMS], prices, bill.decimals),
        facts=_facts(bill, vendors),
        total=findings.amounts(totals) or spelled(ZERO, totals[0].get("currency")),
    )
    if data.files:
        result.tables.append(files_table(data.files))
    if options.analysis:
        add_our_count(result, work, data.our_count)
    if options.counts_problems:
        add_trends(result, rows, options.by, bill.decimals)
    if columns.RECEIPT.key in rows:
        result.tables.append(receipt_table(rows[columns.RECEIPT.key]))
    if len(totals) == len(vendors) == 1:
        result.title = Notice("title", result.title + " for {vendor:q}", vendor=vendors[0])
    if len({total.get("currency") for total in totals}) == 1 < len(totals):
        result.charts = [Chart("Amount by vendor", "bars", "totals", "vendor", ["amount"])]
    return result


def _findings(
    bill: Bill, pricing: Pricing, options: PriceOptions, history: Sequence[Notice]
) -> Iterator[Notice]:
    """Those that put money at risk come first."""
    unpaid, paid_before = bill.unpaid, list(findings.paid_before(bill.work))
    yield from doubts.contradicted_before(bill, pricing)
    yield findings.owed(bill, options.quote, bool(paid_before or history))
    yield from findings.held_in_doubt(history, bill)
    yield from doubts.disguised_mt(bill, pricing)
    yield from (said for said in history if said.kind != "held")
    yield from findings.unpaid_revision(unpaid)
    yield from paid_before
    if not (options.paid or options.quote or options.by):
        yield from findings.old_jobs(bill)
    yield from findings.held_unfinished(bill)
    yield from findings.minimums(bill)
    yield from findings.not_paid(unpaid)
    yield from findings.how_priced(bill, pricing.settings, options.quote)


def _vendors(bill: Bill, data: BillData) -> list[Person]:
    """Where nobody is paid, the work may yet be that of anybody who sent a file."""
    is_paid = any(total["segments"] for total in bill.totals)
    rows = [*bill.totals, *([] if is_paid else data.files)]
    return list(dict.fromkeys(Person(row["vendor"]) for row in rows if row["vendor"]))


def _facts(bill: Bill, vendors: Sequence[Person]) -> dict[str, str]:
    paid = [job for job in bill.jobs if job["segments"]]
    jobs = list(dict.fromkeys(File(job["job"]) for job in paid if job["job"]))
    facts = {
        "Vendor" if len(vendors) == 1 else "Vendors": Notice("covers", "{all}", all=vendors),
        "Period": period(paid) or "",
        "Job" if len(jobs) == 1 else "Jobs": Notice("covers", "{all}", all=jobs),
        "Date": date.today().isoformat(),
    }
    return {title: fact for title, fact in facts.items() if fact}
