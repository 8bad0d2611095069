"""Decides which rows are paid, and which of them are repetitions."""

import polars as pl

from xliffeval.errors import InputError
from xliffeval.intake.bands import LABELLED, LOCKED, UNTOUCHED, UNTRANSLATED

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


def refuse_paying_twice(table: pl.DataFrame) -> None:
    """A corrected delivery often lies beside the first one."""
    same = ["vendor", "document", "target_lang"]
    twins = (
        table.lazy()
        .filter("_paid", pl.col("document").is_not_null(), pl.col("_source").is_not_null())
        .group_by("file", *same)
        .agg(
            text=pl.struct("id", "_source").hash().sum(),
            people=pl.col("translator").drop_nulls().unique().hash().sum(),
        )
        .group_by(*same, "text", "people")
        .agg(pl.col("file").sort())
        .filter(pl.col("file").list.len() > 1)
        .collect()
    )
    if twins.height:
        one, other, *_ = min(twins["file"].to_list())
        raise InputError(
            f"{one} and {other} are two versions of the same work, which would be paid twice. "
            "Pass only the final one or, if both are owed, bill them separately."
        )
