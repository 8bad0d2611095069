"""Keeps everybody else out of one vendor's bill."""

from collections.abc import Sequence

import polars as pl

from xliffeval.columns import SCHEMA
from xliffeval.errors import InputError
from xliffeval.notices import File, Notice
from xliffeval.workflows.price.tariffs import Work


def vendors_to_bill(work: Work) -> list[str]:
    vendors = work.rows["vendor"].drop_nulls().unique().sort().to_list()
    if not vendors:
        said = (
            "The files name no vendor to split by. Pass --vendor-from folder if each vendor has a "
            "folder, or --labels with a vendor column."
        )
        raise InputError(Notice("no vendor", said))
    return vendors


def own_work(work: Work, vendor: str) -> Work:
    rows = work.rows.filter(pl.col("vendor") == vendor)
    # The name on an unpaid row is somebody else's, and so is a column that is empty here.
    rows = rows.with_columns(translator=pl.when("_paid").then("translator"))
    ours = {*SCHEMA, "band", "step", "excluded"}
    foreign = [c.name for c in rows if c.name not in ours and c.name[0] != "_" and not c.count()]
    return Work(rows.drop(foreign), work.agreements)


def own_warnings(warnings: Sequence[Notice], rows: pl.DataFrame, vendor: str) -> list[Notice]:
    """Those about nothing but files that are the vendor's alone."""
    alone = rows.group_by("file").agg(own=pl.col("vendor").eq_missing(vendor).all()).filter("own")
    own = set(alone["file"])
    return [said for said in warnings if (files := said.concerns(File)) and own.issuperset(files)]
