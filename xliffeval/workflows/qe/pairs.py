"""Table rows as back-ends see them."""

from hashlib import blake2b

import numpy as np
import polars as pl

from xliffeval.text import untagged
from xliffeval.workflows.qe.interface import Backend, Pairs, Parts, Progress, Scores
from xliffeval.workflows.qe.rows import MT_TEXT


def with_texts(table: pl.DataFrame) -> pl.DataFrame:
    """Adds `_qe_source`, `_qe_mt` and `_qe_target`: tag-free and in NFC, or null without words."""
    columns = {"_qe_source": "source", "_qe_mt": "_qe_mt", "_qe_target": "target"}
    return table.with_columns(_qe_mt=MT_TEXT).with_columns(
        untagged(column).str.normalize("NFC").str.strip_chars().replace("", None).alias(name)
        for name, column in columns.items()
    )


HAS_PAIR = pl.col("_qe_source").is_not_null() & pl.col("_qe_mt").is_not_null()


def pairs_of(rows: pl.DataFrame) -> Pairs:
    return Pairs(rows["_qe_source"].to_list(), rows["_qe_mt"].to_list())


def fingerprints(pairs: Pairs) -> list[int]:
    """The same on every machine and in every release, unlike the table's own hashes."""
    return [
        int.from_bytes(blake2b(f"{source}\0{translation}".encode(), digest_size=8).digest())
        for source, translation in zip(*pairs, strict=True)
    ]


def estimate(backend: Backend, parts: Parts, pairs: Pairs, progress: Progress) -> Scores:
    """From 0 to 1, or NaN, whatever the back-end returns."""
    scores = np.asarray(backend.predict(parts, pairs, progress), np.float64)
    if scores.shape != (len(pairs.sources),):
        raise ValueError(f"it gave {scores.size} scores for {len(pairs.sources)} segments")
    return np.where(np.isfinite(scores), scores.clip(0, 1), np.nan)
