"""Texts as hashed words and letter sequences, so that a model holds numbers and no vocabulary.

Stored models depend on every constant here. Changing one needs a new back-end version.
"""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from xliffeval.metrics.symbols import Floats, code_points, lengths, run_starts
from xliffeval.text import UNSPACED

BITS = 18
BUCKETS = 2**BITS

_MIX = np.uint64(0x9E3779B97F4A7C15)
_WORD = re.compile(rf"[^\W{UNSPACED}][^\s{UNSPACED}!-/:-@\[-`{{-~\u2010-\u206f\u3001\u3002«»]*|\S")


class Grams(NamedTuple):
    """The n-grams of many texts, end to end."""

    hashes: NDArray[np.uint64]
    rows: NDArray[np.intp]
    """The text that each is in."""
    texts: int

    def runs(self, length: int) -> "Grams":
        """The sequences of this many items that lie within one text."""
        end = max(len(self.hashes) - length + 1, 0)
        hashes = np.full(end, length, np.uint64)
        for offset in range(length):
            hashes = (hashes + self.hashes[offset : end + offset]) * _MIX
        within = self.rows[:end] == self.rows[length - 1 :]
        return Grams(hashes[within], self.rows[:end][within], self.texts)

    @property
    def buckets(self) -> NDArray[np.intp]:
        return ((self.hashes * _MIX) >> np.uint64(64 - BITS)).astype(np.intp)

    def sum(self, values: NDArray[np.generic] | None = None) -> Floats:
        """Each text's total of a value for each n-gram, or just how many it has."""
        return np.bincount(self.rows, values, self.texts).astype(np.float64)

    def mean(self, values: NDArray[np.generic]) -> Floats:
        return self.sum(values) / np.maximum(self.sum(), 1)


def split(texts: Sequence[str]) -> list[list[str]]:
    return [_WORD.findall(text) for text in texts]


def words(texts: Sequence[Sequence[str]]) -> Grams:
    hashes = [_hash(word) for text in texts for word in text]
    return _grams(np.array(hashes, np.uint64), texts)


def letters(texts: Sequence[str]) -> Grams:
    texts = [f" {text.lower()} " for text in texts]
    return _grams(code_points("".join(texts)).astype(np.uint64), texts)


def bag(kinds: Sequence[Grams]) -> csr_array:
    """A row for each text, with a 1 in each bucket that it has an n-gram in."""
    cells = np.concatenate([grams.rows * BUCKETS + grams.buckets for grams in kinds])
    cells.sort()
    cells = cells[run_starts(cells)]
    starts = np.searchsorted(cells, np.arange(kinds[0].texts + 1) * BUCKETS)
    columns = (cells % BUCKETS).astype(np.int32)
    content = np.ones(len(cells), np.float32), columns, starts.astype(np.int32)
    return csr_array(content, shape=(kinds[0].texts, BUCKETS))


@lru_cache(maxsize=2**17)
def _hash(word: str) -> int:
    return zlib.crc32(word.lower().encode())


def _grams(hashes: NDArray[np.uint64], texts: Sequence[Sequence[str]]) -> Grams:
    rows = np.repeat(np.arange(len(texts)), lengths(texts))
    return Grams(hashes, rows, len(texts))
