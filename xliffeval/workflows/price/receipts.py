"""The mark that a bill leaves of each segment that it pays, and knowing that work again by it.

A mark holds no text and no name, and confirms no guess at a sentence: it hashes the CAT tool's id
of the segment, and the source together with the source before it and with the one after it.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from xliffeval.result import Table
from xliffeval.workflows.price.columns import RECEIPT
from xliffeval.workflows.price.hashes import Hashes, mixed, of_numbers, of_texts

PREFIX = "xliffeval-paid-1:"
MARK = np.dtype(
    [
        *(("document", "<u4"), ("identity", "<u8"), ("before", "<u4"), ("after", "<u4")),
        *(
            ("language", "<u4"),
            ("region", "<u2"),
            ("vendor", "u1"),
            ("offer", "u1"),
            ("job", "<u2"),
        ),
    ]
)
"""0 stands for what is unknown. The layout is stored, and must not change."""
SPELLED = MARK.itemsize * 4 // 3
"""A mark's characters in Base64. There is no padding, so that marks can stand in a row."""
COPY = pl.struct("file", "document", "stage", "vendor").rank("dense")
"""Numbers each vendor's part of a document."""

_PER_CELL = 750
_OFFERS = {"scratch": 1, "mt": 2, "tm": 3}
_SHARED_TEXT = 0.8
_MAX_CANDIDATES = 50
"""A menu's text may be in every document, and is no reason to compare them all."""


def marks_of(table: pl.DataFrame) -> pl.DataFrame:
    """One for each row, with the fields of `MARK`."""
    copies = table.select(copy=COPY)

    def hashed(texts: pl.Expr) -> Hashes:
        return of_texts(table.select(texts).to_series())

    def numbered(hashes: Hashes) -> Hashes:
        """Tells apart the rows of one document that are otherwise alike."""
        earlier = copies.with_columns(h=hashes).select(pl.int_range(pl.len()).over("copy", "h"))
        return mixed(hashes, of_numbers(earlier.to_series()))

    def short(hashes: Hashes, bits: int, known: pl.Expr) -> Hashes:
        is_known = table.select(known.fill_null(False)).to_series().to_numpy()
        return np.where(is_known, hashes % np.uint64(2**bits - 1) + np.uint64(1), np.uint64(0))

    # A table of counts has nothing but names and figures to be known by.
    name = pl.coalesce("document", "file").str.replace(r".*[/\\]", "")
    counts = pl.concat_str(name, "id", "words", separator=" ", ignore_nulls=True)
    stage = hashed(pl.col("stage"))
    source = mixed(stage, of_numbers(table["_source_digest"]))
    source ^= hashed(pl.when(pl.col("_source").is_null()).then(counts))
    before = mixed(source, of_numbers(table["_source_before"]))
    after = mixed(mixed(source, stage), of_numbers(table["_source_after"]))
    identity = numbered(mixed(stage, of_texts(table["_identity"])))
    vendor = hashed(_lower("vendor"))
    language, region = (_lower("target_lang").str.splitn("-", 2).struct[part] for part in (0, 1))
    # The same delivery gives the same number in whatever format its bill is saved.
    content = mixed(mixed(vendor, source), of_numbers(table["_digest"])) >> np.uint64(32)
    fields = {
        "document": copies.with_columns(h=content)
        .select(pl.col("h").sum().over("copy"))
        .to_series(),
        "identity": short(identity, 64, pl.col("_identity").is_not_null()),
        "before": numbered(before),
        "after": numbered(after),
        "language": short(hashed(language), 32, language != ""),
        "region": short(hashed(region), 16, region != ""),
        "vendor": mixed(before, vendor),
        "offer": table["origin"].replace_strict(_OFFERS, default=0, return_dtype=pl.UInt8),
        "job": short(mixed(before, hashed(_lower("job"))), 16, pl.col("_job_given")),
    }
    return pl.DataFrame({key: np.asarray(fields[key]).astype(MARK[key]) for key in fields})


def _lower(column: str) -> pl.Expr:
    return pl.col(column).fill_null("").str.to_lowercase()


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
        pl.concat(_alike_by_language(ours, earlier))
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


def _alike_by_language(ours: pl.DataFrame, earlier: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Trados gives a document the same ids in every language. A table may name none."""
    yield pl.DataFrame(schema=dict.fromkeys(("row", "old_mark"), pl.UInt32))
    for (language, region), rows in ours.group_by("language", "region"):
        known = {"old_language": language, "old_region": region}
        fits = (pl.col(key).is_in([value, 0]) for key, value in known.items() if value)
        yield _alike(rows, earlier.filter(True, *fits))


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
