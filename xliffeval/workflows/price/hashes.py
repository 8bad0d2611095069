"""Hashes of whole columns. Unlike polars' own, they are the same on every machine, for ever."""

from hashlib import blake2b
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

Hashes: TypeAlias = NDArray[np.uint64]


def of_numbers(values: pl.Series) -> Hashes:
    """Whole numbers stand for themselves. What is unknown is 0."""
    return values.fill_null(0).to_numpy().astype(np.uint64)


def of_texts(texts: pl.Series) -> Hashes:
    texts = texts.cast(pl.String)
    known = texts.drop_nulls().unique()
    digests = [blake2b(text, digest_size=8).digest() for text in known.cast(pl.Binary).to_list()]
    hashes = pl.Series(np.frombuffer(b"".join(digests), "<u8"))
    return of_numbers(texts.replace_strict(known, hashes, default=0, return_dtype=pl.UInt64))


def mixed(one: Hashes, other: Hashes) -> Hashes:
    """SplitMix64's last step, over both."""
    state: Hashes = one * np.uint64(0x9E3779B97F4A7C15) + other
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return state ^ (state >> np.uint64(31))
