"""The mark that a bill leaves of each segment that it pays, and knowing that work again by it.

A mark holds no text and no name, and confirms no guess at a sentence: it hashes the CAT tool's id
of the segment, and the source together with the source before it and with the one after it.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable
from hashlib import blake2b
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xliffeval.result import Table
from xliffeval.workflows.price.columns import RECEIPT

PREFIX = "xliffeval-paid-1:"
MARK = np.dtype(
    [
        *(("document", "<u4"), ("identity", "<u8"), ("before", "<u4"), ("after", "<u4")),
        *(("vendor", "u1"), ("offer", "u1"), ("job", "<u2")),
    ]
)
"""0 stands for an unknown identity, offer or job. The layout is stored, and must not change."""
SPELLED = MARK.itemsize * 4 // 3
"""A mark's characters in Base64. There is no padding, so that marks can stand in a row."""
COPY = pl.struct("file", "document", "stage", "vendor").rank("dense")
"""Numbers each vendor's part of a document."""

Hashes: TypeAlias = NDArray[np.uint64]

_PER_CELL = 900
_OFFERS = {"scratch": 1, "mt": 2, "tm": 3}
_SHARED_TEXT = 0.8
_MAX_CANDIDATES = 50
"""A menu's text may be in every document, and is no reason to compare them all."""


def marks_of(table: pl.DataFrame) -> pl.DataFrame:
    """One for each row, with the fields of `MARK`."""
    kind = _hashed(table.select(pl.format("{} {}", "stage", _lower("target_lang"))).to_series())
    source = _mixed(kind, _numbers(table["_source_digest"]))
    documents = table.select(copy=COPY)

    def numbered(hashes: Hashes) -> Hashes:
        """Tells apart the rows of one document that are otherwise alike."""
        earlier = pl.int_range(pl.len()).over("copy", "h")
        return _mixed(
            hashes, _numbers(documents.with_columns(h=hashes).select(earlier).to_series())
        )

    before = _mixed(source, _numbers(table["_source_before"]))
    after = _mixed(_mixed(source, kind), _numbers(table["_source_after"]))
    identity = numbered(_mixed(kind, _hashed(table["_identity"])))
    vendor = _hashed(table.select(_lower("vendor")).to_series())
    job = (
        _mixed(before, _hashed(table.select(_lower("job")).to_series())) % np.uint64(2**16 - 1) + 1
    )
    # The same delivery gives the same number in whatever format its bill is saved.
    content = pl.Series(_mixed(vendor, _numbers(table["_digest"])) >> np.uint64(32))
    return documents.select(
        document=(pl.lit(content).sum().over("copy") % 2**32).cast(pl.UInt32),
        identity=pl.Series(np.where(table["_identity"].is_null(), 0, identity)),
        before=pl.Series(numbered(before).astype(np.uint32)),
        after=pl.Series(numbered(after).astype(np.uint32)),
        vendor=pl.Series(_mixed(before, vendor).astype(np.uint8)),
        offer=table["origin"].replace_strict(_OFFERS, default=0, return_dtype=pl.UInt8),
        job=pl.Series(np.where(table["_job_given"].fill_null(False), job, 0).astype(np.uint16)),
    )


def _lower(column: str) -> pl.Expr:
    return pl.col(column).fill_null("").str.to_lowercase()


def _numbers(values: pl.Series) -> Hashes:
    return values.fill_null(0).cast(pl.UInt64).to_numpy()


def _hashed(texts: pl.Series) -> Hashes:
    """Unlike polars' hashes, these are the same on every machine."""
    known = texts.drop_nulls().unique()
    digests = b"".join(blake2b(str(text).encode(), digest_size=8).digest() for text in known)
    hashes = pl.Series(np.frombuffer(digests, "<u8"))
    return _numbers(texts.replace_strict(known, hashes, default=0, return_dtype=pl.UInt64))


def _mixed(one: Hashes, other: Hashes) -> Hashes:
    """SplitMix64's last step, over both."""
    state = one * np.uint64(0x9E3779B97F4A7C15) + other
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return state ^ (state >> np.uint64(31))


def spelled(marks: pl.DataFrame) -> pl.Series:
    packed = np.empty(marks.height, MARK)
    for column in marks:
        packed[column.name] = column.to_numpy()
    texts = np.frombuffer(urlsafe_b64encode(packed.tobytes()), f"S{SPELLED}")
    return PREFIX + pl.Series(RECEIPT.key, texts, pl.Binary).cast(pl.String)


def unspelled(texts: Iterable[str]) -> pl.DataFrame:
    """Each mark once, though a bill holds it twice and is saved in several formats."""
    packed = np.frombuffer(urlsafe_b64decode("".join(texts)), MARK)
    marks = pl.DataFrame({name: packed[name].copy() for name in MARK.names or ()})
    return marks.unique(maintain_order=True)


def receipt_table(receipts: pl.Series) -> Table:
    """For the formats that hold no segments. It has a row even if nothing was paid."""
    marks = receipts.drop_nulls().str.strip_prefix(PREFIX)
    cells = [marks.slice(at, _PER_CELL).str.join().item() for at in range(0, len(marks), _PER_CELL)]
    rows = [{RECEIPT.key: PREFIX + cell} for cell in cells or [""]]
    return Table("receipt", "Receipt", [RECEIPT], rows, detail=True, internal=True)


def recognized(marks: pl.DataFrame, copies: pl.Series, earlier: pl.DataFrame) -> pl.DataFrame:
    """The `row` of each mark that is among the earlier ones, `by_identity` and `same_vendor`.

    `copies` numbers the documents that the marks are in. An earlier mark covers one row only, so
    that of a test's parallel versions no more count as paid than were.
    """
    ours = marks.with_columns(copy=copies).with_row_index("row")
    ours = ours.with_columns(size=pl.len().over("copy"))
    earlier = earlier.with_row_index("mark").with_columns(size=pl.len().over("document"))
    earlier = earlier.select(pl.all().name.prefix("old_"))
    alike = (
        _alike(ours, earlier)
        .join(ours, "row")
        .join(earlier, "old_mark")
        .with_columns(by_identity=(pl.col("identity") != 0) & _agrees("identity"))
    )
    # The vendor and the job are hashed with the source before.
    comparable, pair = _agrees("before"), ("copy", "old_document")
    is_version = pl.col("by_identity").any() | (
        (pl.len() >= _SHARED_TEXT * pl.min_horizontal("size", "old_size").first())
        & ~_mostly_differs("offer", pl.lit(True))
    )
    same_vendor = _agrees("vendor").filter(comparable).mean().fill_null(1) > 0.5
    alike = (
        alike.filter((is_version & ~_mostly_differs("job", comparable)).over(pair))
        .with_columns(same_vendor=same_vendor.over(pair), shared=pl.len().over(pair))
        .sort(
            _agrees("document"),
            "same_vendor",
            "shared",
            -pl.col("row").cast(pl.Int64),
            descending=True,
        )
    )
    rows, used, chosen = set(), set(), []
    for place, (row, mark) in enumerate(alike.select("row", "old_mark").iter_rows()):
        if row not in rows and mark not in used:
            rows.add(row)
            used.add(mark)
            chosen.append(place)
    return alike.select("row", "by_identity", "same_vendor")[chosen]


def _agrees(field: str) -> pl.Expr:
    return pl.col(field) == pl.col(f"old_{field}")


def _mostly_differs(field: str, comparable: pl.Expr) -> pl.Expr:
    known = comparable & (pl.col(field) != 0) & (pl.col(f"old_{field}") != 0)
    return _agrees(field).filter(known).mean().fill_null(1) < 0.5


def _alike(ours: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """Pairs of `row` and `old_mark`. Text counts only where one of the two has no identity."""
    known, was_known = pl.col("identity") != 0, pl.col("old_identity") != 0
    searches = [("identity", ours.filter(known), earlier)]
    for field in ("before", "after"):
        searches.append((field, ours.filter(~known), earlier))
        searches.append((field, ours.filter(known), earlier.filter(~was_known)))
    found = []
    for field, rows, marks in searches:
        keys = marks.select("old_mark", "old_document", pl.col(f"old_{field}").alias(field))
        rows = rows.select("row", "copy", field)
        few = keys.filter(pl.int_range(pl.len()).over(field) < _MAX_CANDIDATES)
        candidates = rows.join(few, field).group_by("copy", "old_document").len()
        best = candidates.sort("len", "old_document", descending=True).group_by("copy")
        best_few = best.head(_MAX_CANDIDATES)
        pairs = rows.join(best_few, "copy").join(keys, ["old_document", field])
        found.append(pairs.select("row", "old_mark"))
    return pl.concat(found).unique()
