"""Finds work that would be paid twice, as a corrected delivery often lies beside the first one."""

from collections.abc import Iterator

import polars as pl

from xliffeval.errors import InputError
from xliffeval.notices import File, Notice

_WORK = ["vendor", "document", "target_lang"]
_SAME_TEXT = 0.8
"""The share of sources that two copies have in common, even after splits and source edits."""


def check_redeliveries(table: pl.DataFrame, warnings: list[Notice]) -> None:
    """Refuses one person's work twice. One vendor's work twice may be a test of several people."""
    rows = table.select(*_WORK, "file", "translator", "_source", "_paid")
    rows = rows.drop_nulls(["document", "_source"])
    rows = rows.filter(pl.col("file").n_unique().over("document", "target_lang") > 1)
    if twice := next(_paid_again(rows, "translator"), None):
        said = "{first} and {again} are versions of one work, which would be paid twice. Pass one."
        raise InputError(Notice("paid twice", said, **twice))
    said = "{again} is {first} under other names, and both are paid to one vendor. Pass one."
    warnings += [Notice("paid twice", said, **twice) for twice in _paid_again(rows)]


def _paid_again(rows: pl.DataFrame, *same: str) -> Iterator[dict[str, File]]:
    """Copies of a document that share half of what is paid in one, unlike parts of a split job."""
    paid = rows.filter("_paid").unique([*_WORK, "file", "_source", *same]).sort("file")
    segment = [*_WORK, "_source", *same]
    pairs = (
        paid.with_columns(size=pl.len().over(*_WORK, "file"))
        .with_columns(pl.col("file", "size").first().over(segment).name.prefix("first_"))
        .filter(pl.col("file") != pl.col("first_file"))
        .group_by("first_file", "file", *_WORK)
        .agg(most=pl.len() * 2 >= pl.min_horizontal("size", "first_size").first())
        .filter("most")
        .select("first_file", "file", "document", "target_lang")
        .sort(pl.all())
    )
    if pairs.is_empty():
        return
    copies = rows.group_by("file", "document", "target_lang").agg("_source")
    sources = {tuple(copy): set(found) for *copy, found in copies.iter_rows()}
    for first, again, *document in pairs.iter_rows():
        # Every folder of a website has an index.html, and they share their menu.
        one, other = sources[first, *document], sources[again, *document]
        if len(one & other) >= _SAME_TEXT * max(len(one), len(other)):
            yield {"first": File(first), "again": File(again)}
