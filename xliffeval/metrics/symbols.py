"""Batches of strings as one flat array, and back.

Every score works on strings of symbols. To a character metric a symbol is a character. For a word
metric, tokens.py respells each text with one character per word. Either way rapidfuzz can compare
the strings and numpy can count in them, with no Python loop over words or characters.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]


def lengths(texts: Sequence[Sequence[str]]) -> Integers:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def code_points(text: str) -> Integers:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<i4")


def code_units(text: str) -> Integers:
    """The text as Java and .NET see it, in UTF-16."""
    return np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")


def spell(symbols: Integers, sizes: Integers) -> list[str]:
    """Cuts a flat array of symbols into strings of the given sizes."""
    text = str(symbols.astype("<u4").data, "utf-32-le", "surrogatepass")
    return [text[start:end] for start, end in pairwise(offsets(sizes).tolist())]


def offsets(sizes: Integers | NDArray[np.bool_]) -> Integers:
    """Where each piece starts in a flat array, and where the last one ends."""
    result = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=result[1:])
    return result


def ranges(starts: Integers, sizes: Integers) -> Integers:
    """range(start, start + size) of each start and size, end to end."""
    edges = offsets(sizes)
    return np.repeat(starts - edges[:-1], sizes) + np.arange(edges[-1])


def run_starts(values: Integers) -> NDArray[np.bool_]:
    """True at the first of each run of equal values."""
    result = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=result[1:])
    return result


def pick(texts: Sequence[str], rows: Integers) -> list[str]:
    return [texts[row] for row in rows.tolist()]


def interleave(sides: Sequence[Sequence[str]]) -> list[str]:
    """Each row's texts, one row after another."""
    texts = [""] * sum(map(len, sides))
    for place, side in enumerate(sides):
        texts[place :: len(sides)] = side
    return texts


def chunks(sizes: Integers, budget: int) -> Iterator[slice]:
    """Consecutive rows whose sizes add up to about `budget`."""
    starts = np.flatnonzero(run_starts(offsets(sizes)[:-1] // budget))
    return (slice(*edges) for edges in pairwise([*starts.tolist(), len(sizes)]))


def renumber(symbols: Integers, sizes: Integers) -> Integers:
    """Numbers the distinct symbols of each row from 0, so that they need few bits."""
    bits = len(symbols).bit_length()
    rows = np.repeat(np.arange(len(sizes)), sizes)
    keys = (rows * (int(symbols.max(initial=0)) + 1) + symbols) << bits | np.arange(len(symbols))
    keys.sort()
    ranks = np.cumsum(run_starts(keys >> bits))
    result = np.empty_like(keys)
    result[keys & (1 << bits) - 1] = ranks - ranks[offsets(sizes)[rows]]
    return result


def distances(
    first: Sequence[str], second: Sequence[str], scorer: Any = Levenshtein.distance
) -> Integers:
    """A rapidfuzz measure of each pair."""
    result: Integers = cpdist(first, second, scorer=scorer, dtype=np.int64)
    return result
