"""Decides which rows are paid, and which of them are repetitions."""

import polars as pl

from xliffeval.bands import LABELLED, LOCKED, UNTOUCHED, UNTRANSLATED

UNPAID = (UNTOUCHED, UNTRANSLATED, LOCKED, LABELLED)
IS_HELD = pl.col("excluded").eq_missing(UNTOUCHED)


def with_payable(table: pl.DataFrame, quote: bool, pay_held: bool) -> pl.DataFrame:
    """Adds `_paid`, and the `_origin` and `_match` to bill by. `excluded` says why not paid."""
    released = [UNTOUCHED, UNTRANSLATED] if quote else [UNTOUCHED] if pay_held else []
    unpaid = pl.col("excluded").is_in([reason for reason in UNPAID if reason not in released])
    origin, match = pl.col("origin"), pl.col("match")
    if "_sent_origin" in table:
        as_sent = (pl.col("_sent_origin") != "unknown") & ~pl.col("_given")
        origin = pl.when(as_sent).then("_sent_origin").otherwise(origin)
        match = pl.when(as_sent).then("_sent_match").otherwise(match)
    if quote:
        empty = (origin == "unknown") & (pl.col("status") == "untranslated")
        origin = pl.when(empty).then(pl.lit("scratch")).otherwise(origin)
    return table.with_columns(
        excluded=pl.when(unpaid).then("excluded"),
        _paid=~unpaid.fill_null(False),
        _origin=origin,
        _match=match,
        _segments=pl.lit(1, pl.Int64),
    )


def with_paid_originals(table: pl.DataFrame, scope: str) -> pl.DataFrame:
    """Nothing is a repetition of work that went unpaid, or of another vendor's files."""
    if not table["_repeated"].any():
        return table
    same = ["_source", "target_lang", "vendor" if scope == "job" else "file"]
    first_paid = pl.col("_paid") & pl.struct(*same, "_paid").is_first_distinct()
    promoted = first_paid & pl.col("_repeated")
    return table.with_columns(
        _repeated=(pl.col("_repeated") & ~promoted) | (IS_HELD & promoted.any().over(same))
    )
