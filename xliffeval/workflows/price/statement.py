"""A bill as a result: its tables, what it says in words, and its signature."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

import polars as pl

from xliffeval.bands import LABELLED, LOCKED, OTHER_BANDS, UNTOUCHED, UNTRANSLATED
from xliffeval.notices import counted
from xliffeval.result import Chart, Result, Row
from xliffeval.settings import Settings
from xliffeval.workflows.price.bill import bill_tables, with_amounts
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
    result = Result("Quote" if quote else "Bill", tables=bill_tables(work), method=list(_METHOD))
    result.tables.append(hourly_table(work, settings.baseline_wph, share))
    result.findings = [
        *_owed(result["totals"], quote),
        *_not_paid(result),
        *_how_priced(work, result, settings, quote),
    ]
    if len(result["totals"]) == 1 and result["lines"]:
        result.title += "".join(f" for “{t['vendor']}”" for t in result["totals"] if t["vendor"])
    if len({total["currency"] for total in result["totals"]}) == 1 < len(result["totals"]):
        result.charts = [Chart("Amount by vendor", "bars", "totals", "vendor", ["amount"])]
    result.warnings = list(dict.fromkeys([*_missed_pairs(work), *_unnamed_bands(work)]))
    result.signature = _signature(work)
    result.working = with_amounts(work)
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


def _owed(totals: Sequence[Row], quote: bool) -> Iterator[str]:
    paid = [total for total in totals if total["segments"]]
    if not paid:
        yield "Nothing is to be paid." + " To price work not yet done, pass --quote." * (not quote)
        return
    whom = f"“{paid[0]['vendor']}”" if len(paid) == 1 else counted(len(paid), "vendor")
    whom = f" to {whom}" if paid[0]["vendor"] else ""
    yield f"{amounts(paid)} {'will be' if quote else 'is'} owed{whom}, for {_volume(paid)}."
    for total in paid:
        if total["amount"] != total["work"]:
            whose = f" of “{total['vendor']}”" if len(paid) > 1 else ""
            yield (
                f"The work{whose} comes to {amounts([total], 'work')}, so the minimum charge of "
                f"{amounts([total])} applies."
            )


def _not_paid(result: Result) -> Iterator[str]:
    by_reason = defaultdict(list)
    for row in result["unpaid"]:
        by_reason[row["reason"]].append(row)
    if held := by_reason[UNTOUCHED]:
        worth = [total for total in result["totals"] if total["held"]]
        value = f" Confirmed as they are, they would pay {amounts(worth, 'held')}." if worth else ""
        yield (
            f"Held: {_volume(held)} of pre-translation that nobody edited or confirmed.{value} "
            "If they were checked, confirm them in the CAT tool, or agree on --pay-held."
        )
    names = {LOCKED: "locked", UNTRANSLATED: "untranslated", LABELLED: "excluded by a label"}
    for reason, name in names.items():
        if by_reason[reason]:
            yield f"Not paid, as {name}: {_volume(by_reason[reason])}."


def _how_priced(work: Work, result: Result, settings: Settings, quote: bool) -> Iterator[str]:
    def lines(key: str, value: str) -> list[Row]:
        return [line for line in result["lines"] if line[key] == value]

    remedy = (
        "The files in --before do not show it either."
        if settings.before
        else "To find out, pass the files as they were sent out, with --before."
    )
    if found := lines("step", EDITS_UNKNOWN):
        yield (
            f"The edits to the MT are unknown for {_volume(found)}, which pay the flat mt rate: "
            f"{amounts(found)}. {remedy}"
        )
    if quote and lines("band", "mt") and any(found.terms.metric for found in work.used.values()):
        yield "MT is quoted at the flat mt rate. The bill will go by how much of it is edited."
    if found := [line for line in lines("band", "unknown") if line["unit"] != "hour"]:
        yield (
            f"The files do not say what was on offer for {_volume(found)} (band unknown): "
            f"{amounts(found)}. {remedy}"
        )
    if found := lines("step", CAPPED):
        yield (
            f"Not paid, as breaks: {work.rows['_cut'].sum():,.2f} hours in "
            f"{counted(sum(line['segments'] for line in found), 'segment')} left open. A segment "
            f"pays up to {longest_pace(settings.outliers):g} seconds a word or "
            f"{ALWAYS_PAID_SECONDS // 60} minutes, whichever is more; --outliers changes that."
        )
    if found := lines("step", ESTIMATED):
        yield (
            f"No time was recorded for {_volume(found)}. They are paid at the pace of the timed "
            f"work: {sum(line['quantity'] for line in found):,.2f} hours, {amounts(found)}."
        )


def _missed_pairs(work: Work) -> Iterator[str]:
    if pairs := sorted({found.pair for found in work.used.values() if found.terms.pair_missed}):
        yield (
            f"A language pair in the rates resembles {', '.join(pairs)}, but has other codes and "
            "was not applied. If it should be, write it with the plain languages, as in en>de."
        )


def _unnamed_bands(work: Work) -> Iterator[str]:
    """A better match that pays in full, while a worse one does not, was probably forgotten."""
    billed = set(work.rows.select(pl.col("_agreement", "band").filter("_paid")).unique().rows())
    for key, agreement in work.used.items():
        terms = agreement.terms
        matches = [band for band in terms.bands if band[0] not in OTHER_BANDS]
        for (better, full), (worse, percent) in pairwise(matches):
            if better in terms.unnamed and (key, better) in billed and percent < full:
                yield (
                    f"The rates do not name the band {better}, so it pays 100%, although {worse} "
                    f"pays {plain(percent)}%."
                )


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
