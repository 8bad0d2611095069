"""Keeps everybody else out of one vendor's bill."""

from collections.abc import Sequence

import polars as pl

from xliffeval.columns import SCHEMA
from xliffeval.errors import InputError
from xliffeval.workflows.price.tariffs import Work


def vendors_to_bill(work: Work) -> list[str]:
    vendors = work.rows["vendor"].drop_nulls().unique().sort().to_list()
    if not vendors:
        raise InputError(
            "The files name no vendor to split by. Pass --vendor-from folder if each vendor has a "
            "folder, or --labels with a vendor column."
        )
    return vendors


def own_work(work: Work, vendor: str) -> Work:
    rows = work.rows.filter(pl.col("vendor") == vendor)
    # The name on an unpaid row is somebody else's, and so is a column that is empty here.
    rows = rows.with_columns(translator=pl.when("_paid").then("translator"))
    ours = {*SCHEMA, "band", "step", "excluded"}
    foreign = [c.name for c in rows if c.name not in ours and c.name[0] != "_" and not c.count()]
    return Work(rows.drop(foreign), work.agreements)


def own_warnings(warnings: Sequence[str], rows: pl.DataFrame, vendor: str) -> list[str]:
    """Those about a file that is the vendor's alone. Any other may name another's files."""
    alone = rows.group_by("file").agg(own=pl.col("vendor").eq_missing(vendor).all()).filter("own")
    starts = tuple(f"{file}: " for file in alone["file"])
    return [warning for warning in warnings if warning.startswith(starts)]
