"""The mark that a bill leaves of each segment that it pays.

A mark holds no text and no name, and confirms no guess at a sentence: it hashes the CAT tool's id
of the segment, and the source together with each of four others. Two are its neighbours in the
file. Two are its neighbours in the order of their hashes, which sorting a table does not change.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from xliffeval.result import Table
from xliffeval.workflows.price.columns import RECEIPT
from xliffeval.workflows.price.hashes import Hashes, mixed, of_numbers, of_texts

PREFIX = "xliffeval-paid-2:"
MARK = np.dtype(
    [
        ("document", "<u4"),
        ("identity", "<u8"),
        ("before", "<u4"),
        ("after", "<u4"),
        ("lower", "<u4"),
        ("higher", "<u4"),
        ("language", "<u2"),
        ("words", "<u2"),
        ("region", "<u2"),
        ("vendor", "u1"),
        ("job_name", "u1"),
        ("offer", "u1"),
        ("job", "<u2"),
    ]
)
"""0 stands for what is unknown. `job` is only a label's, which means separate work.

The layout is stored, and must not change.
"""
SPELLED = MARK.itemsize * 4 // 3
"""A mark's characters in Base64. There is no padding, so that marks can stand in a row."""
COPY = pl.struct("file", "document", "stage", "vendor").rank("dense")
"""Numbers each vendor's part of a document."""

_PER_CELL = 600
_REACH = 6
"""New rows come between neighbours. A row is lost only if this many do so on both sides."""
_OFFERS = {"scratch": 1, "mt": 2, "tm": 3}


def marks_of(table: pl.DataFrame, to_search: bool = False) -> pl.DataFrame:
    """One for each row, with the fields of `MARK`.

    `to_search` adds `lower_2`, `higher_2` and so on: what they were before rows were added.
    """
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
    neighbour, own = _neighbours_by_hash(table, source), numbered(source)
    salt = mixed(neighbour(-1), source)
    vendor, job = hashed(_lower("vendor")), mixed(salt, hashed(_lower("job")))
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
        "language": short(hashed(language), 16, language != ""),
        "region": short(hashed(region), 16, region != ""),
        "words": table["words"].fill_null(0).round().clip(0, 2**16 - 1),
        "vendor": mixed(salt, vendor),
        "job_name": job,
        "offer": table["origin"].replace_strict(_OFFERS, default=0, return_dtype=pl.UInt8),
        "job": short(job, 16, pl.col("_job_given")),
    }
    marks = {key: np.asarray(fields[key]).astype(MARK[key]) for key in fields}
    for key, side, keyed in (("lower", -1, own), ("higher", 1, mixed(own, stage))):
        for step in range(1, _REACH + 1) if to_search else [1]:
            hashes = mixed(keyed, neighbour(side * step))
            marks[key if step == 1 else f"{key}_{step}"] = hashes.astype(MARK[key])
    return pl.DataFrame(marks)


def _neighbours_by_hash(table: pl.DataFrame, sources: Hashes) -> Callable[[int], Hashes]:
    """Each row's source so many steps on, in a ring of its document's different sources."""
    parts = table.select(pl.struct("file", "document", "stage").rank("dense")).to_series()
    rows = pl.DataFrame({"part": parts, "source": sources})
    places = rows.select(pl.struct("part", "source").rank("dense").cast(pl.Int64) - 1)
    place, part = places.to_series().to_numpy(), parts.to_numpy()
    _, one_each = np.unique(place, return_index=True)
    ring, sizes = sources[one_each], np.bincount(part[one_each])
    start, size = (sizes.cumsum() - sizes)[part], sizes[part]
    return lambda steps: ring[start + (place - start + steps) % size]


def _lower(column: str) -> pl.Expr:
    return pl.col(column).fill_null("").str.to_lowercase()


def spelled(marks: pl.DataFrame) -> pl.Series:
    """A slice at a time, as each step makes a copy."""
    return pl.concat(map(_spelled, [*marks.iter_slices(50_000)] or [marks]), rechunk=True)


def _spelled(marks: pl.DataFrame) -> pl.Series:
    packed = np.empty(marks.height, MARK)
    for name in MARK.names or ():
        packed[name] = marks[name].to_numpy()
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
