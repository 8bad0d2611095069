"""What a bill says in words: what is owed, what is not paid and why, and how work was priced."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import Any

import polars as pl

from xliffeval.bands import DONE_BEFORE, DOUBTS, LABELLED, OTHER_BANDS, UNTOUCHED
from xliffeval.notices import File, Label, Notice, Person, counted
from xliffeval.result import Row
from xliffeval.settings import Settings
from xliffeval.workflows.price.bill import Bill, grouped
from xliffeval.workflows.price.earlier_bills import PAY_AGAIN
from xliffeval.workflows.price.hours import ALWAYS_PAID_SECONDS, CAPPED, ESTIMATED, longest_pace
from xliffeval.workflows.price.money import ZERO, plain, spelled
from xliffeval.workflows.price.payable import (
    HELD,
    NO_REVISER,
    NO_REVISION_RATE,
    PAID_BEFORE,
    REJECTED,
)
from xliffeval.workflows.price.tariffs import EDITS_UNKNOWN, Work

_OLD_AFTER = timedelta(days=31)
_TOLD_ELSEWHERE = (*HELD, DONE_BEFORE, PAID_BEFORE, NO_REVISER, NO_REVISION_RATE)


def amounts(rows: Sequence[Row], key: str = "amount") -> str:
    """Their sum, for each currency."""
    sums: dict[str | None, Decimal] = defaultdict(Decimal)
    for row in rows:
        if row[key] or row["segments"]:
            sums[row["currency"]] += row[key] or ZERO
    each = [spelled(amount, currency) for currency, amount in sums.items()]
    return " and ".join(filter(None, [", ".join(each[:-1]), *each[-1:]]))


def volume(rows: Sequence[Row]) -> str:
    segments = counted(sum(row["segments"] or 0 for row in rows), "segment")
    words = [row["words"] for row in rows]
    return segments if None in words else f"{counted(sum(words), 'word')} in {segments}"


def _named(rows: Sequence[Row], key: str) -> list[File | Person]:
    kind = Person if key == "vendor" else File
    return [kind(name) for name in dict.fromkeys(row[key] for row in rows) if name]


def _about(kind: str, template: str, lines: Sequence[Row], **values: Any) -> Iterator[Notice]:
    """Nothing if there are no such lines."""
    if lines:
        yield Notice(kind, template, volume=volume(lines), amount=amounts(lines), **values)


def owed(bill: Bill, quote: bool, is_settled: bool) -> Notice:
    """With `is_settled`, some work is here that is not paid again."""
    paid = [total for total in bill.totals if total["segments"]]
    if not paid:
        hint = "" if quote or is_settled else " To price work not yet done, pass --quote."
        return Notice("nothing owed", f"Nothing is to be paid.{hint}")
    vendors = _named(paid, "vendor")
    said = "{amount} will be owed" if quote else "{amount} is owed"
    if vendors:
        said += " to {vendors:q}" if len(vendors) == 1 else " to {count:#vendor}"
    figures = {"amount": amounts(paid), "volume": volume(paid), "count": len(vendors)}
    return Notice("owed", said + ", for {volume}.", vendors=vendors, **figures)


def minimums(bill: Bill) -> Iterator[Notice]:
    if small := [job for job in bill.jobs if job["charged"] > job["work"]]:
        names = _named(small, "job")
        said = (
            "The minimum for a job applies to {count:#job}" + (" ({jobs})" if names else "")
        ) + ": {amount} in place of {work}."
        values = {"amount": amounts(small, "charged"), "work": amounts(small, "work")}
        yield Notice("job minimum", said, count=len(small), jobs=names, **values)
    whose = " of {vendors:q}" if len(bill.totals) > 1 else ""
    said = f"The work{whose} comes to {{work}}, so the minimum charge of {{amount}} applies."
    raised = {job["vendor"] for job in bill.jobs if job["amount"] > job["charged"]}
    for vendor, own in grouped(bill.totals, "vendor").items():
        if vendor in raised:
            work = amounts(own, "work")
            yield from _about("minimum", said, own, vendors=_named(own, "vendor"), work=work)


def held_in_doubt(history: Sequence[Notice], bill: Bill) -> Iterator[Notice]:
    """History knows why it holds some words, and the bill what they would pay."""
    doubted = (line for line in bill.held if line["excluded"] in DOUBTS)
    held, told = grouped(doubted, "file", "excluded"), set()
    for said in history:
        if said.kind != "held":
            continue
        told.add(key := (said.values["file"], said.values["reason"]))
        if lines := held.get(key):
            yield Notice("held", "Held: {amount}. {cause}", amount=amounts(lines), cause=said)
        else:
            yield said
    # A vendor's own bill does not name the other vendor's file.
    for (file, reason), lines in held.items():
        if (file, reason) not in told:
            template = f"Held: {{amount}}, for {{volume}} of {{file}} ({reason})."
            yield from _about("held", template, lines, file=File(file))


def held_unfinished(bill: Bill) -> Iterator[Notice]:
    rows, lines = grouped(bill.unpaid, "reason"), grouped(bill.held, "excluded")
    agreed = (each.terms for each in bill.work.used.values())
    has_minimum = any(terms.minimum or terms.minimum_per_job for terms in agreed)
    apart = ", before any minimum charge" if has_minimum else ""
    for reason, what, step in (
        (REJECTED, "that a reviewer rejected", "Have them corrected and confirmed"),
        (
            UNTOUCHED,
            "of pre-translation that nobody edited or confirmed",
            "If they were checked, confirm them in the CAT tool",
        ),
    ):
        if held := rows[reason]:
            worth = amounts(lines[reason])
            value = f" Confirmed as they are, they would pay {{amount}}{apart}." if worth else ""
            said = f"Held: {{volume}} {what}, in {{files}}.{value} {step}, "
            said += "or agree to pay them as they are (--pay-held)."
            files = _named(held, "file")
            yield Notice("held drafts", said, volume=volume(held), amount=worth, files=files)


def unpaid_revision(unpaid: Sequence[Row]) -> Iterator[Notice]:
    by_reason = grouped(unpaid, "reason")
    if rows := by_reason[NO_REVISION_RATE]:
        vendors = _named(rows, "vendor")
        said = (
            "Not paid, as the rates name no rate for revision: {volume} revised"
            + (" by {vendors:q}" if vendors else "")
            + " in {files}. To pay it, set revision among the bands, as a percent of the rate."
        )
        files = _named(rows, "file")
        yield Notice("no revision rate", said, volume=volume(rows), vendors=vendors, files=files)
    if rows := by_reason[NO_REVISER]:
        said = (
            "Not paid, as the files do not name the reviser: {volume} revised in {files}. Give "
            "the file its vendor with --labels, or pass --vendor-from folder."
        )
        yield Notice("no reviser", said, volume=volume(rows), files=_named(rows, "file"))


def paid_before(work: Work) -> Iterator[Notice]:
    if "_by_text" not in work.rows:
        return
    rows = (
        work.rows.lazy()
        .filter(pl.col("excluded") == PAID_BEFORE)
        .group_by("file", "_by_text", "_other_vendor", maintain_order=True)
        .agg(segments=pl.len(), words=pl.col("words").sum())
        .collect()
        .to_dicts()
    )
    new = f"If it is new work, give the file the label {PAY_AGAIN} = true in --labels."
    for kind, found, said in (
        ("already paid", rows, "Already paid, on the bills in --paid: {volume}, in {files}."),
        (
            "paid to another",
            [row for row in rows if row["_other_vendor"]],
            "An earlier bill paid {volume} of {files} to a vendor of another name. If this is "
            f"its revision, pass the earlier delivery too. {new}",
        ),
        (
            "paid by its text",
            [row for row in rows if row["_by_text"] and not row["_other_vendor"]],
            f"Only its text shows that an earlier bill paid {{volume}} of {{files}}. {new}",
        ),
    ):
        if found:
            yield Notice(kind, said, volume=volume(found), files=_named(found, "file"))


def old_jobs(bill: Bill) -> Iterator[Notice]:
    """For a bill that knows no earlier ones."""
    dated = [job for job in bill.jobs if job["segments"] and job["last"] and job["job"]]
    newest = max((date.fromisoformat(job["last"]) for job in dated), default=date.min)
    old = [job for job in dated if newest - date.fromisoformat(job["last"]) > _OLD_AFTER]
    said = (
        "Work on {jobs} ended over a month before the newest job's, and pays {amount}. If earlier "
        "bills may hold it, pass them with --paid."
    )
    yield from _about("old jobs", said, old, jobs=_named(old, "job"))


def not_paid(unpaid: Sequence[Row]) -> Iterator[Notice]:
    """The reasons that have no finding of their own."""
    for reason, rows in sorted(grouped(unpaid, "reason").items()):
        if reason not in _TOLD_ELSEWHERE:
            name = "excluded by a label" if reason == LABELLED else reason
            yield Notice("unpaid", f"Not paid, as {name}: {{volume}}.", volume=volume(rows))


def how_priced(bill: Bill, settings: Settings, quote: bool) -> Iterator[Notice]:
    work, lines = bill.work, [line for line in bill.lines if "file" in line]
    steps, bands = grouped(lines, "step"), grouped(lines, "band")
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


def missed_pairs(work: Work) -> Iterator[Notice]:
    if pairs := sorted({found.pair for found in work.used.values() if found.terms.pair_missed}):
        said = (
            "A language pair in the rates resembles {pairs}, but has other codes and was not "
            "applied. If it should be, write it with the plain languages, as in en>de."
        )
        yield Notice("pair missed", said, pairs=list(map(Label, pairs)))


def unnamed_bands(work: Work) -> Iterator[Notice]:
    """A better match that pays in full, while a worse one does not, was probably forgotten."""
    said = "The rates do not name the band {band}, so it pays 100%, although {worse} pays {pays}%."
    billed = set(work.rows.select(pl.col("_agreement", "band").filter("_paid")).unique().rows())
    for key, agreement in work.used.items():
        terms = agreement.terms
        matches = [band for band in terms.bands if band[0] not in OTHER_BANDS]
        for (better, full), (worse, percent) in pairwise(matches):
            if better in terms.unnamed and (key, better) in billed and percent < full:
                yield Notice("band unnamed", said, band=better, worse=worse, pays=plain(percent))
