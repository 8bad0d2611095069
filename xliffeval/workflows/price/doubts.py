"""Where the bands themselves may be wrong, says so with the bill's amount both ways."""

from collections.abc import Iterator

import polars as pl

from xliffeval.notices import File, Notice
from xliffeval.stats.disguised_mt import on_suspect_bands, suspect_bands
from xliffeval.workflows.price.bill import Bill
from xliffeval.workflows.price.findings import amounts
from xliffeval.workflows.price.tariffs import Pricing, with_tariffs


def contradicted_before(bill: Bill, pricing: Pricing) -> Iterator[Notice]:
    rows = bill.work.rows
    if "_own_origin" not in rows:
        return
    own, sent = pl.col("_own_origin"), pl.col("_sent_origin")
    compared = pl.col("_paid") & pl.col("_origin").eq_missing(sent) & ~pl.col("_given")
    differs = (compared & own.is_in(["mt", "tm"]) & (own != sent)).fill_null(False)
    doubted = differs & (differs.sum() > compared.sum() / 2).over("file")
    files = rows.select(pl.col("file").filter(doubted)).to_series()
    if files.is_empty():
        return
    as_delivered = rows.with_columns(
        _origin=pl.when(doubted).then(own).otherwise("_origin"),
        _match=pl.when(doubted).then("_own_match").otherwise("_match"),
    )
    if both := _both_amounts(bill, as_delivered, pricing):
        said = (
            "The bill comes to {billed} by the files in --before, but to {other} by the "
            "deliveries' own origins, which differ for {rows:#segment}: most of {files}. Check "
            "that --before has the files as they went out, after pre-translation."
        )
        names = list(map(File, files.unique(maintain_order=True)))
        yield Notice("before contradicted", said, rows=len(files), files=names, **both)


def disguised_mt(bill: Bill, pricing: Pricing) -> Iterator[Notice]:
    rows = bill.work.rows
    if "fms" not in rows or pricing.unfinished:
        return
    for_bands = rows.select(
        "band", "words", "fms", _delivered=pl.col("_paid") & pl.col("_delivered")
    )
    edges = sorted({edge for own in bill.work.used.values() for edge in own.terms.edges})
    if not edges or not (bands := suspect_bands(for_bands, edges)):
        return
    suspect = pl.col("band").is_in(list(bands))
    as_mt = rows.with_columns(_origin=pl.when(suspect).then(pl.lit("mt")).otherwise("_origin"))
    if both := _both_amounts(bill, as_mt, pricing):
        said = "{suspicion} The bill would then come to {other}, not {billed}."
        yield Notice("disguised_mt", said, suspicion=on_suspect_bands(bands), **both)


def _both_amounts(bill: Bill, changed: pl.DataFrame, pricing: Pricing) -> dict[str, str] | None:
    """None where nobody's pay depends on it."""
    other = Bill(with_tariffs(changed, pricing)).totals
    if [total["amount"] for total in other] == [total["amount"] for total in bill.totals]:
        return None
    return {"billed": amounts(bill.totals), "other": amounts(other)}
