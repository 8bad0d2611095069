"""A bill as a result: its tables, what it says in words, and its signature."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

import polars as pl

from xliffeval.bands import LABELLED, LOCKED, OTHER_BANDS, UNTOUCHED, UNTRANSLATED
from xliffeval.notices import Label, Notice, Person, counted
from xliffeval.result import Chart, Result, Row
from xliffeval.settings import Settings
from xliffeval.workflows.price.bill import add_up, grouped
from xliffeval.workflows.price.hourly import hourly_table
from xliffeval.workflows.price.hours import ALWAYS_PAID_SECONDS, CAPPED, ESTIMATED, longest_pace
from xliffeval.workflows.price.money import ZERO, plain, spelled
from xliffeval.workflows.price.rates import Terms
from xliffeval.workflows.price.tariffs import EDITS_UNKNOWN, Work

_METHOD = [
    "A line is one vendor's work in one file and band: quantity × rate × percent, rounded half up "
    "to the currency's smallest unit. A total is the sum of its lines.",
    "Locked and untranslated segments pay nothing. Untouched drafts, which are pre-translations "
    "that nobody edited or confirmed, are held.",
    "The signature's two hashes cover the segments (inputs) and the terms applied (rates). "
    "Two people who get the same signature get the same amounts, wherever their files lie.",
]


def statement(work: Work, settings: Settings, quote: bool, share: float = 1) -> Result:
    tables, rows = add_up(work)
    tables.append(hourly_table(work, settings.baseline_wph, share))
    result = Result("Quote" if quote else "Bill", tables=tables, method=list(_METHOD), working=rows)
    totals = result["totals"]
    result.findings = [
        *_owed(totals, quote),
        *_not_paid(result),
        *_how_priced(work, result, settings, quote),
    ]
    if len(totals) == 1 and result["lines"] and (vendor := totals[0]["vendor"]):
        result.title = Notice("title", result.title + " for {vendor:q}", vendor=Person(vendor))
    if len({total["currency"] for total in totals}) == 1 < len(totals):
        result.charts = [Chart("Amount by vendor", "bars", "totals", "vendor", ["amount"])]
    result.warnings = list(dict.fromkeys([*_missed_pairs(work), *_unnamed_bands(work)]))
    result.signature = _signature(work)
    return result


def amounts(rows: Sequence[Row], key: str = "amount") -> str:
    """Their sum, for each currency."""
    sums: dict[str | None, Decimal] = defaultdict(Decimal)
    for row in rows:
        if row[key] or row["segments"]:
            sums[row["currency"]] += row[key] or ZERO
    return " and ".join(spelled(amount, currency) for currency, amount in sums.items())


def _volume(rows: Sequence[Row]) -> str:
    segments = counted(sum(row["segments"] or 0 for row in rows), "segment")
    words = [row["words"] for row in rows]
    return segments if None in words else f"{counted(sum(words), 'word')} in {segments}"


def _about(kind: str, template: str, lines: Sequence[Row], **values: Any) -> Iterator[Notice]:
    """Nothing if there are no such lines."""
    if lines:
        yield Notice(kind, template, volume=_volume(lines), amount=amounts(lines), **values)


def _owed(totals: Sequence[Row], quote: bool) -> Iterator[Notice]:
    paid = [total for total in totals if total["segments"]]
    if not paid:
        hint = "" if quote else " To price work not yet done, pass --quote."
        yield Notice("nothing owed", f"Nothing is to be paid.{hint}")
        return
    vendors = [Person(total["vendor"]) for total in paid if total["vendor"]]
    whom = {0: "", 1: " to {vendors:q}"}.get(len(vendors), " to {count:#vendor}")
    said = f"{{amount}} {'will be' if quote else 'is'} owed{whom}, for {{volume}}."
    yield from _about("owed", said, paid, vendors=vendors, count=len(vendors))
    whose = " of {vendor:q}" if len(paid) > 1 else ""
    said = f"The work{whose} comes to {{work}}, so the minimum charge of {{amount}} applies."
    for total in paid:
        if total["amount"] != total["work"]:
            work, vendor = amounts([total], "work"), Person(total["vendor"] or "")
            yield from _about("minimum", said, [total], work=work, vendor=vendor)


def _not_paid(result: Result) -> Iterator[Notice]:
    by_reason = grouped(result["unpaid"], "reason")
    if held := by_reason[UNTOUCHED]:
        worth = amounts([total for total in result["totals"] if total["held"]], "held")
        value = " Confirmed as they are, they would pay {amount}." if worth else ""
        said = (
            f"Held: {{volume}} of pre-translation that nobody edited or confirmed.{value} "
            "If they were checked, confirm them in the CAT tool, or agree on --pay-held."
        )
        yield Notice("held", said, volume=_volume(held), amount=worth)
    names = {LOCKED: "locked", UNTRANSLATED: "untranslated", LABELLED: "excluded by a label"}
    for reason, name in names.items():
        if rows := by_reason[reason]:
            yield Notice("unpaid", f"Not paid, as {name}: {{volume}}.", volume=_volume(rows))


def _how_priced(work: Work, result: Result, settings: Settings, quote: bool) -> Iterator[Notice]:
    steps, bands = grouped(result["lines"], "step"), grouped(result["lines"], "band")
    remedy = (
        "The files in --before do not show it either."
        if settings.before
        else "To find out, pass the files as they were sent out, with --before."
    )
    said = "The edits to the MT are unknown for {volume}, which pay the flat mt rate: {amount}. "
    yield from _about("edits unknown", said + remedy, steps[EDITS_UNKNOWN])
    if quote and any(found.terms.metric for found in work.used.values()):
        said = "MT is quoted at the flat mt rate. The bill will go by how much of it is edited."
        yield from _about("flat quote", said, bands["mt"])
    said = "The files do not say what was on offer for {volume} (band unknown): {amount}. "
    unknown = [line for line in bands["unknown"] if line["unit"] != "hour"]
    yield from _about("band unknown", said + remedy, unknown)
    yield from _about(
        "breaks cut",
        "Not paid, as breaks: {hours:,.2f} hours in {segments:#segment} left open. A segment pays "
        "up to {pace:g} seconds a word or {minutes} minutes, whichever is more; --outliers changes "
        "that.",
        steps[CAPPED],
        hours=work.rows["_cut"].sum(),
        segments=sum(line["segments"] for line in steps[CAPPED]),
        pace=longest_pace(settings.outliers),
        minutes=ALWAYS_PAID_SECONDS // 60,
    )
    yield from _about(
        "untimed",
        "No time was recorded for {volume}. They are paid at the pace of the timed work: "
        "{hours:,.2f} hours, {amount}.",
        steps[ESTIMATED],
        hours=sum(line["quantity"] for line in steps[ESTIMATED]),
    )


def _missed_pairs(work: Work) -> Iterator[Notice]:
    if pairs := sorted({found.pair for found in work.used.values() if found.terms.pair_missed}):
        said = (
            "A language pair in the rates resembles {pairs}, but has other codes and was not "
            "applied. If it should be, write it with the plain languages, as in en>de."
        )
        yield Notice("pair missed", said, pairs=list(map(Label, pairs)))


def _unnamed_bands(work: Work) -> Iterator[Notice]:
    """A better match that pays in full, while a worse one does not, was probably forgotten."""
    said = "The rates do not name the band {band}, so it pays 100%, although {worse} pays {pays}%."
    billed = set(work.rows.select(pl.col("_agreement", "band").filter("_paid")).unique().rows())
    for key, agreement in work.used.items():
        terms = agreement.terms
        matches = [band for band in terms.bands if band[0] not in OTHER_BANDS]
        for (better, full), (worse, percent) in pairwise(matches):
            if better in terms.unnamed and (key, better) in billed and percent < full:
                yield Notice("band unnamed", said, band=better, worse=worse, pays=plain(percent))


def _signature(work: Work) -> dict[str, Any]:
    """Leaves out the names of files and people, which differ between the two sides' machines."""
    facts = ["id", "source_lang", "target_lang", "_digest", "band", "step", "excluded"]
    figures = pl.col("words", "seconds", "_quantity", "_segments").cast(pl.Float64).fill_null(-1)
    spelled_row = pl.concat_str(
        *(pl.col(name).cast(pl.String).fill_null("") for name in facts if name in work.rows),
        (figures * 10**6).round().cast(pl.Int64),
        separator="\x1f",
    )
    # A sum of the rows' own hashes does not depend on their order.
    rows = sum(
        int.from_bytes(hashlib.sha256(row.encode()).digest())
        for batch in work.rows.iter_slices()
        for row in batch.select(spelled_row).to_series().to_list()
    )
    terms = {agreement.terms for agreement in work.used.values()}
    return {
        "bands": sorted({edge for own in terms for edge in own.edges}),
        "inputs": _digest(str(rows)),
        "rates": _digest("\n".join(sorted(set(map(_canonical, terms))))),
    }


def _canonical(terms: Terms) -> str:
    percents = [*terms.bands, *((step.name, step.percent) for step in terms.steps)]
    prices = [(terms.unit, terms.rate), ("minimum", terms.minimum), *percents]
    return " ".join([f"{terms.currency} {terms.metric}", *(f"{k}={plain(v)}" for k, v in prices)])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
