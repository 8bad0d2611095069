"""The n-gram counter behind BLEU, chrF and the fuzzy score.

Each n-gram of a batch becomes one integer, `row | symbols | side`, where the side says which of the
row's texts it came from. One sort then brings equal n-grams together, for every lower order too.
Nothing is hashed, so nothing collides.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from xliffeval.metrics.symbols import (
    Integers,
    chunks,
    code_points,
    distances,
    interleave,
    lengths,
    offsets,
    renumber,
    run_starts,
)

CHUNK = 64_000  # symbols sorted at a time: their keys stay in the processor's cache
_KEY_BITS = 63


def pack(symbols: Integers, order: int, bits: int) -> Integers:
    """The n-gram that starts at each position, as one integer."""
    grams = symbols.copy()
    for step in range(1, order):
        grams <<= bits
        grams[:-step] |= symbols[step:]
    return grams


def totals(sizes: Integers, order: int) -> Integers:
    """How many n-grams texts of these sizes hold: one line per order, from 1."""
    return np.array([np.maximum(sizes - lost, 0) for lost in range(order)])


def matches(hypotheses: Sequence[str], references: Sequence[Sequence[str]], order: int) -> Integers:
    """How many of each hypothesis's n-grams its references hold: one line per order, from 1.

    An n-gram counts at most as often as it occurs in any one reference.
    """
    sides = [hypotheses, *references]
    sizes = np.array([lengths(side) for side in sides])
    result = totals(sizes[0], order)

    # N-grams inside a beginning or an end that all sides share are sure to match.
    head = np.min([distances(hypotheses, side, Prefix.similarity) for side in references], axis=0)
    tail = np.min([distances(hypotheses, side, Postfix.similarity) for side in references], axis=0)
    rows = np.flatnonzero(head < sizes[0])
    tail = np.minimum(tail, sizes.min(axis=0) - head)
    starts = np.maximum(head[rows] - (order - 1), 0)
    ends = sizes[:, rows] - np.maximum(tail[rows] - (order - 1), 0)
    cuts = rows.tolist(), starts.tolist()
    middles = [
        [side[row][start:end] for row, start, end in zip(*cuts, stops, strict=True)]
        for side, stops in zip(sides, ends.tolist(), strict=True)
    ]
    texts = interleave(middles)
    sizes = (ends - starts + 1).T
    for chunk in chunks(sizes.sum(axis=1), CHUNK):
        text = "\0".join(texts[chunk.start * len(sides) : chunk.stop * len(sides)]) + "\0"
        symbols = _few_bits(code_points(text), sizes[chunk].sum(axis=1), order)
        result[:, rows[chunk]] -= _unmatched(symbols, sizes[chunk], order)
    return result


def overlap(grams: Integers, sizes: Integers, bits: int) -> tuple[Integers, Integers]:
    """Per pair of texts, with their n-grams taken as sets: the sum of both sizes, and the shared.

    `sizes` has a line per pair, with the number of packed `grams` that each of its texts has.
    """
    keys = _sorted_keys(grams, sizes, bits)
    keys = keys[run_starts(keys)] >> 1
    edges = np.searchsorted(keys, np.arange(len(sizes) + 1) << bits)
    return np.diff(edges), np.add.reduceat(~run_starts(keys), edges[:-1], dtype=np.int32)


def _sorted_keys(grams: Integers, sizes: Integers, bits: int) -> Integers:
    rows, sides = sizes.shape
    side_bits = (sides - 1).bit_length()
    labels = np.arange(rows, dtype=grams.dtype)[:, None] << bits + side_bits | np.arange(sides)
    grams <<= side_bits
    grams |= np.repeat(labels, sizes.ravel())
    grams.sort()
    return grams


def _few_bits(symbols: Integers, sizes: Integers, order: int) -> Integers:
    """Numbers the symbols densely: all rows together if that is enough, else row by row."""
    present = np.zeros(int(symbols.max()) + 1, np.bool_)
    symbols = symbols.astype(np.intp)
    present[symbols] = True
    alphabet = np.flatnonzero(present)
    if len(alphabet).bit_length() * order + len(sizes).bit_length() >= _KEY_BITS:
        return renumber(symbols, sizes)
    numbers = np.empty(len(present), np.int64)
    numbers[alphabet] = np.arange(len(alphabet))
    return numbers.take(symbols)


def _unmatched(symbols: Integers, sizes: Integers, order: int) -> Integers:
    """How many n-grams of each row's first text the others lack. Texts end in a spare place."""
    rows, sides = sizes.shape
    edges = offsets(sizes.ravel())
    side_bits = (sides - 1).bit_length()
    bits = (int(symbols.max()) + sides).bit_length()
    if (rows - 1).bit_length() + bits * order + side_bits <= _KEY_BITS:
        symbols = symbols + sides
    elif rows > 1:
        cut = edges[rows // 2 * sides]
        halves = (symbols[:cut], sizes[: rows // 2]), (symbols[cut:], sizes[rows // 2 :])
        return np.hstack([_unmatched(*half, order) for half in halves])
    else:
        symbols = symbols.astype(object) + sides

    # Each side ends in a symbol of its own, so n-grams that run past an end match nothing.
    symbols[edges[1:] - 1] = np.tile(np.arange(sides), rows)
    keys = _sorted_keys(pack(symbols, order, bits), sizes, bits * order)
    side = keys & (1 << side_bits) - 1
    # One line per reference: how much more often the hypothesis has an n-gram.
    surplus = (side == 0).view(np.int8) - (side == np.arange(1, sides)[:, None])
    running = surplus.cumsum(axis=1, dtype=np.int32)
    keys >>= side_bits

    result = np.empty((order, rows), np.int64)
    for n in range(order, 0, -1):
        lasts = np.flatnonzero(np.append(keys[1:] != keys[:-1], True))
        running = running.take(lasts, axis=1)
        surplus = running.copy()
        surplus[:, 1:] -= running[:, :-1]
        # What cancels out at this order cancels at the lower ones too.
        kept = np.flatnonzero(surplus.any(axis=0))
        keys, running = keys.take(lasts.take(kept)), running.take(kept, axis=1)
        surplus = surplus.take(kept, axis=1)
        row_starts = np.searchsorted(keys, np.arange(rows, dtype=keys.dtype) << bits * n)
        result[n - 1] = np.add.reduceat(np.maximum(surplus.min(axis=0), 0), row_starts)
        keys >>= bits
    return result - np.minimum(sizes[:, 0], np.arange(1, order + 1)[:, None])
