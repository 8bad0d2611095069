"""Decides which rows are paid, and which of them are repetitions."""

import polars as pl

from xliffeval.bands import DOUBTS, UNTOUCHED, UNTRANSLATED, is_exact_match
from xliffeval.workflows.price.rates import REVISION, Rates

REJECTED = "rejected in review"
HELD = (UNTOUCHED, REJECTED, *DOUBTS)
PAID_BEFORE = "already paid"
NO_REVISION_RATE, NO_REVISER = "revision without a rate", "revision by nobody named"
IS_HELD = pl.col("excluded").is_in(HELD).fill_null(False)
AGREEMENT = ["vendor", "source_lang", "target_lang"]
"""What the terms depend on."""


def with_payable(table: pl.DataFrame, quote: bool = False, pay_held: bool = False) -> pl.DataFrame:
    """Adds `_paid`, and the `_origin` and `_match` to bill by. `excluded` says why not paid."""
    is_revision = pl.col("band").eq_missing(REVISION)
    # Revision is not among what was delivered, and is paid whatever the reviser decided.
    is_done = pl.col("_delivered") | (is_revision & pl.col("excluded").is_null())
    rejected = pl.col("_rejected") & pl.col("_delivered") if "_rejected" in table else False
    reason = pl.when(rejected).then(pl.lit(REJECTED)).when(~is_done).then("excluded")
    released = [UNTOUCHED, REJECTED] if quote or pay_held else []
    paid = reason.is_in([*released, *([UNTRANSLATED] if quote else [])]).fill_null(True)
    origin, match = pl.col("origin"), pl.col("match")
    if "_sent_origin" in table:
        as_sent = (pl.col("_sent_origin") != "unknown") & ~pl.col("_given")
        origin = pl.when(as_sent).then("_sent_origin").otherwise(origin)
        match = pl.when(as_sent).then("_sent_match").otherwise(match)
    if quote:
        empty = (origin == "unknown") & (pl.col("status") == "untranslated")
        origin = pl.when(empty).then(pl.lit("scratch")).otherwise(origin)
    return table.with_columns(
        excluded=pl.when(~paid).then(reason),
        _paid=paid,
        _origin=pl.when(is_revision).then(pl.lit(REVISION)).otherwise(origin),
        _match=match,
        _segments=pl.lit(1, pl.Int64),
    )


def with_paid_originals(table: pl.DataFrame, scope: str) -> pl.DataFrame:
    """Nothing is a repetition of work that went unpaid, or of another vendor's job."""
    if not table["_repeated"].any():
        return table
    place = pl.struct(
        "target_lang", "stage", *(("job", "vendor") if scope == "job" else ["_scope"])
    )
    # The CAT tool's own key also joins sources that differ in a number.
    keys = [
        pl.when(pl.col(name).is_not_null()).then(pl.col(name).hash() ^ place.hash(1))
        for name in ("_repeats", "_source")
    ]
    paid, repeated, best = pl.col("_paid"), pl.col("_repeated"), pl.lit(0)
    if scope == "job":
        # As in `classify`: a 100% match may be the other document's own translation.
        paid &= ~is_exact_match()
        offer = ["match", pl.col("origin") == "mt", *(["fms"] if "fms" in table else [])]
        best = pl.struct(offer).rank("dense")
    has_original = [key.is_not_null() & (paid & ~repeated).any().over(key) for key in keys]
    due = paid & repeated & ~pl.any_horizontal(has_original)
    rows = table.select("_place", key=pl.coalesce(keys), due=due, best=best).with_row_index()
    firsts = rows.filter("due").sort("best", "_place", descending=[True, False])
    firsts = firsts.unique("key", keep="first")
    promoted = pl.lit(rows["index"].is_in(firsts["index"].implode()))
    overtaken = IS_HELD & pl.lit(rows["key"].is_in(firsts["key"].implode()).fill_null(False))
    in_its_file = ~pl.struct("file", "document", "_source").is_first_distinct()
    return table.with_columns(
        # A doubted version is held at what it would pay as work of its own.
        _repeated=pl.when(pl.col("excluded").is_in(DOUBTS))
        .then(repeated & in_its_file)
        .otherwise((repeated & ~promoted) | overtaken)
    )


def with_agreed_revision(table: pl.DataFrame, rates: Rates) -> pl.DataFrame:
    """Revision is paid only at a rate that names it."""
    due = (pl.col("_origin") == REVISION) & (pl.col("_paid") | IS_HELD)
    revisers = table.select(pl.col(AGREEMENT).filter(due)).unique()
    if revisers.is_empty():
        return table
    agreed = pl.Series([rates.pays_revision(*reviser) for reviser in revisers.rows()])
    unpaid = due & ~pl.col("_agreed")
    revisers = revisers.with_columns(_agreed=agreed)
    return (
        table.join(revisers, AGREEMENT, "left", nulls_equal=True, maintain_order="left")
        .with_columns(
            excluded=pl.when(unpaid).then(pl.lit(NO_REVISION_RATE)).otherwise("excluded"),
            _paid=pl.col("_paid") & ~unpaid,
        )
        .drop("_agreed")
    )
