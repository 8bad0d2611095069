"""What an offer means for the job in hand, in money and in hours."""

from dataclasses import dataclass
from decimal import Decimal

import polars as pl

from xliffeval.bands import UNTOUCHED, UNTRANSLATED
from xliffeval.columns import Column, decimals_of
from xliffeval.intake.vendors import Aliases
from xliffeval.notices import Notice
from xliffeval.result import Row, Table, tabulate
from xliffeval.settings import Settings
from xliffeval.stats.paces import DOCUMENT
from xliffeval.workflows.price.money import FULL, ZERO, charge, spelled
from xliffeval.workflows.price.payable import AGREEMENT
from xliffeval.workflows.price.rates import Rates
from xliffeval.workflows.price.tariffs import quantity_of

HOURS = [
    Column("hours_scratch", "Hours from scratch", digits=1, estimate="estimated"),
    Column(
        "hours_needed",
        "Hours to break even",
        digits=1,
        help="Any longer, and an hour pays less than it does from scratch.",
        estimate="estimated",
    ),
]
_EXAMPLE_SPEEDS = (250, 400, 600, 800)


@dataclass(frozen=True)
class Job:
    """The words that the discount is taken off."""

    words: float
    what: str
    """Which words they are, to follow their number."""
    full: Decimal | None = None
    """What they pay at the full rate."""
    currency: str | None = None

    def cells(self, offer: float) -> Row:
        cost = None
        if self.full is not None:
            cost = charge(Decimal(1), self.full, Decimal(str(offer)), decimals_of(self.currency))
        return {"words": self.words, "full": self.full, "cost": cost, "currency": self.currency}


def offered_job(
    table: pl.DataFrame | None, words: float | None, rates: Rates, settings: Settings
) -> Job | None:
    """The documents that are mostly still to do or, if there are none, all that were given."""
    if words:
        rows = pl.DataFrame({"words": [float(words)], "_characters": [None]})
        rows = rows.with_columns(pl.lit(None).alias(key) for key in AGREEMENT)
        if settings.vendor:
            vendor = Aliases(rates.vendor_aliases).vendor_named(settings.vendor)
            rows = rows.with_columns(vendor=pl.lit(vendor))
        return _priced(rows, "words", rates, settings)
    if table is None:
        return None
    is_open = pl.col("excluded").is_in([UNTOUCHED, UNTRANSLATED]).fill_null(False)
    rows = table.filter(is_open | pl.col("_delivered"))
    to_do = (pl.col("words") * is_open).sum() * 2 > pl.col("words").sum()
    if (new := rows.filter(to_do.over("file", DOCUMENT))).is_empty():
        return _priced(rows.filter(band="mt"), "words of MT in these files", rates, settings)
    if (mt := new.filter(band="mt")).height:
        return _priced(mt, "words of MT in the job", rates, settings)
    # The client has not put the MT in yet, or the file does not say what is MT.
    unmatched = new.filter(pl.col("band").is_in(["scratch", "unknown"]))
    return _priced(unmatched, "words of the job that have no TM match", rates, settings)


def _priced(rows: pl.DataFrame, what: str, rates: Rates, settings: Settings) -> Job | None:
    if not (words := float(rows["words"].sum())):
        return None
    if not rates.is_priced:
        return Job(words, what)
    full, currencies = ZERO, set()
    for (vendor, source, target), own in rows.group_by(AGREEMENT):
        terms = rates.terms(vendor, source, target, settings.edges)
        quantity = own.select(quantity_of(own, terms)).to_series()
        if terms.unit == "hour" or quantity.has_nulls():
            return Job(words, what)
        full += charge(Decimal(quantity.sum()), terms.rate, FULL, decimals_of(terms.currency))
        currencies.add(terms.currency)
    return Job(words, what, full, *currencies) if len(currencies) == 1 else Job(words, what)


def hours(job: Job, wph_scratch: float, left: float) -> Row:
    """`left` is the share of the time from scratch that the offer still pays for."""
    from_scratch = job.words / wph_scratch
    return {"hours_scratch": from_scratch, "hours_needed": from_scratch * left}


def example_hours(job: Job, left: float) -> Table:
    """For those whose speed from scratch is not known."""
    rows = [{"wph_scratch": wph, **hours(job, wph, left)} for wph in _EXAMPLE_SPEEDS]
    columns = [Column("wph_scratch", "If your words/h from scratch are"), *HOURS]
    return tabulate("hours", "How long the job may take", columns, rows)


def on_cost(job: Job, row: Row) -> Notice:
    said = "On the {words:,.0f} {what}, {offer:g}% off "
    values = {"words": job.words, "what": job.what, "offer": row["offer"]}
    if job.full is None:
        said += "is the pay for {unpaid:,.0f} words. Give your full rate with --per-word, to see "
        said += "it in money."
        return Notice("cost", said, unpaid=job.words * row["offer"] / 100, **values)
    said += "costs you {cost}: you get {paid} instead of {full}."
    amounts = {"cost": row["cost"], "paid": job.full - row["cost"], "full": job.full}
    spelt = {name: spelled(amount, job.currency) for name, amount in amounts.items()}
    return Notice("cost", said, **values, **spelt)


def on_hours(job: Job, row: Row, left: float) -> Notice:
    if row.get("hours_needed") is not None:
        said = "To earn as much an hour as from scratch, you must finish those words in {times}"
        said += ", by your estimated speed." if row["estimated"] else "."
        return Notice("hours", said, times=_instead(row), **row)
    said = (
        "To earn as much an hour, you must finish in {left:.0%} of the time that you need from "
        "scratch: {times}, if you do {wph} words an hour. Give your own speed with --baseline-wph."
    )
    wph = _EXAMPLE_SPEEDS[1]
    return Notice("hours", said, left=left, wph=wph, times=_instead(hours(job, wph, left)))


def _instead(row: Row) -> str:
    needed, from_scratch = row["hours_needed"], row["hours_scratch"]
    if from_scratch < 2:
        return f"{needed * 60:.0f} minutes instead of {from_scratch * 60:.0f}"
    return f"{needed:,.1f} hours instead of {from_scratch:,.1f}"
