"""Decides which rows are paid, and which of them are repetitions."""

import polars as pl

from xliffeval.bands import DOUBTS, UNTOUCHED, UNTRANSLATED
from xliffeval.workflows.price.rates import REVISION, Rates

HELD = (UNTOUCHED, *DOUBTS)
PAID_BEFORE = "already paid"
NO_REVISION_RATE, NO_REVISER = "revision without a rate", "revision by nobody named"
IS_HELD = pl.col("excluded").is_in(HELD).fill_null(False)
AGREEMENT = ["vendor", "source_lang", "target_lang"]
"""What the terms depend on."""


def with_payable(table: pl.DataFrame, quote: bool, pay_held: bool) -> pl.DataFrame:
    """Adds `_paid`, and the `_origin` and `_match` to bill by. `excluded` says why not paid."""
    released = [UNTOUCHED, UNTRANSLATED] if quote else [UNTOUCHED] if pay_held else []
    # Revision is neither delivered nor excluded.
    paid = pl.col("_delivered") | pl.col("excluded").is_in(released).fill_null(True)
    origin, match = pl.col("origin"), pl.col("match")
    if "_sent_origin" in table:
        as_sent = (pl.col("_sent_origin") != "unknown") & ~pl.col("_given")
        origin = pl.when(as_sent).then("_sent_origin").otherwise(origin)
        match = pl.when(as_sent).then("_sent_match").otherwise(match)
    if quote:
        empty = (origin == "unknown") & (pl.col("status") == "untranslated")
        origin = pl.when(empty).then(pl.lit("scratch")).otherwise(origin)
    is_revision = pl.col("band").eq_missing(REVISION)
    return table.with_columns(
        excluded=pl.when(~paid).then("excluded"),
        _paid=paid,
        _origin=pl.when(is_revision).then(pl.lit(REVISION)).otherwise(origin),
        _match=match,
        _segments=pl.lit(1, pl.Int64),
    )


def with_paid_originals(table: pl.DataFrame, scope: str) -> pl.DataFrame:
    """Nothing is a repetition of work that went unpaid, or of another vendor's files."""
    if not table["_repeated"].any():
        return table
    place = ["target_lang", "stage", *(("job", "vendor") if scope == "job" else ("_scope",))]
    # The CAT tool's own key also joins sources that differ in a number.
    keys = [name for name in ("_repeats", "_source") if table[name].count()]
    same = [pl.coalesce(pl.col(key).cast(pl.String) for key in keys), *place]
    is_original = pl.col("_paid") & ~pl.col("_repeated")
    has_original = pl.any_horizontal(
        pl.col(key).is_not_null() & is_original.any().over(key, *place) for key in keys
    )
    due = pl.col("_paid") & ~has_original
    table = table.with_columns(_due=due).with_columns(
        _promoted=pl.col("_due") & (pl.col("_due").cum_sum().over(same) == 1)
    )
    promoted = pl.col("_promoted") & pl.col("_repeated")
    repeated = (pl.col("_repeated") & ~promoted) | (IS_HELD & promoted.any().over(same))
    # A doubted version is held at what it would pay as work of its own.
    in_its_file = ~pl.struct("file", "document", "_source").is_first_distinct()
    is_doubted = pl.col("excluded").is_in(DOUBTS)
    repeated = pl.when(is_doubted).then(pl.col("_repeated") & in_its_file).otherwise(repeated)
    return table.with_columns(_repeated=repeated).drop("_due", "_promoted")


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
