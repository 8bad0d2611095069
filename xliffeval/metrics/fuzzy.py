"""The character scores of CAT tools: Okapi's fuzzy match and Post-Edit Compare's percentage."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from operator import ne

import numpy as np
from rapidfuzz.distance import DamerauLevenshtein

from xliffeval.metrics import ngrams
from xliffeval.metrics.symbols import (
    Floats,
    Integers,
    chunks,
    code_units,
    distances,
    interleave,
    lengths,
    offsets,
    pick,
)

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_WHITESPACE_RUN = re.compile(r"\s{2,}")

# Folded text has no capital letters, so they are free to stand for other things.
_END = ord("A")
_IRREGULAR = ord("B")
_UNIT_BITS = 16


def fms(suggestions: Sequence[str], targets: Sequence[str]) -> Integers:
    """Okapi's 3-gram Dice score, except that identical texts get 100 and others at most 99."""
    result = np.full(len(targets), 100)
    rows = np.flatnonzero(np.fromiter(map(ne, suggestions, targets), np.bool_, len(targets)))
    texts = interleave([pick(suggestions, rows), pick(targets, rows)])
    for chunk in chunks(lengths(texts).reshape(-1, 2).sum(axis=1) + 8, ngrams.CHUNK):
        grams, sizes = _trigrams(texts[2 * chunk.start : 2 * chunk.stop])
        total, shared = ngrams.overlap(grams, sizes.reshape(-1, 2), 3 * _UNIT_BITS)
        # Okapi works in 32-bit floats, where a true 52.5 can fall short and round down.
        dice = (2 * shared).astype(np.float32) / total.astype(np.float32) * np.float32(100)
        result[rows[chunk]] = np.minimum(np.floor(dice.astype(np.float64) + 0.5), 99)
    return result


def pem(suggestions: Sequence[str], targets: Sequence[str]) -> Floats:
    """Post-Edit Compare's percentage: 100 means unchanged."""
    before, after = (
        [
            _WHITESPACE_RUN.sub(lambda run: run[0].replace(" ", "\xa0"), _as_utf16(text))
            for text in texts
        ]
        for texts in (suggestions, targets)
    )
    sizes = lengths(before)
    longer = np.maximum(np.maximum(sizes, lengths(after)), 1)
    kept = longer - distances(before, after, DamerauLevenshtein.distance)
    return np.where(sizes > 0, np.rint(10_000 * kept / longer) / 100, 0.0)


def _trigrams(texts: list[str]) -> tuple[Integers, Integers]:
    """Every three UTF-16 units of each text and its last two, folded, and how many each has."""
    sizes = lengths(texts) + 1
    units = code_units("\0".join(texts) + "\0")
    if len(units) > sizes.sum():
        sizes = lengths([_as_utf16(text) for text in texts]) + 1
    ends = offsets(sizes)[1:] - 1
    folded = _folding().take(units)
    folded[ends] = _END
    grams = ngrams.pack(folded, 3, _UNIT_BITS)

    lone = ends[sizes == 2] - 1
    grams[lone] = grams[lone] >> _UNIT_BITS << _UNIT_BITS | _END
    _fold_irregular(grams, units, np.flatnonzero(folded == _IRREGULAR), ends)

    # The last two places of a text start no gram: they repeat its last one, which a set ignores.
    last = ends - np.minimum(sizes - 1, 2)
    grams[ends] = grams[np.maximum(ends - 1, last)] = grams[last]
    grams[ends[sizes == 1]] = _END << 2 * _UNIT_BITS
    return grams, sizes


def _fold_irregular(grams: Integers, units: Integers, places: Integers, ends: Integers) -> None:
    """Okapi folds after cutting, so a gram with ß or half an emoji has to be folded on its own."""
    starts = np.unique(np.maximum(places[:, None] - np.arange(3), 0))
    stops = np.minimum(starts + 3, ends[np.searchsorted(ends, starts)])
    data = units.tobytes()
    cuts = zip((2 * starts).tolist(), (2 * stops).tolist(), strict=True)
    long: dict[str, int] = {}
    grams[starts] = [
        gram
        if isinstance(gram := _folded_gram(data[start:stop]), int)
        else _IRREGULAR << 2 * _UNIT_BITS | long.setdefault(gram, len(long))
        for start, stop in cuts
    ]


@lru_cache(maxsize=2**14)
def _folded_gram(units: bytes) -> int | str:
    """Packed, unless folding made it too long for that."""
    gram = _as_utf16(units.decode("utf-16-le", "surrogatepass").casefold())
    if len(gram) > 3:
        return gram
    first, second, third = map(ord, gram.ljust(3, chr(_END)))
    return (first << _UNIT_BITS | second) << _UNIT_BITS | third


@cache
def _folding() -> Integers:
    """Each UTF-16 unit's case folding, where that is one unit whatever its neighbours."""
    table = np.arange(1 << _UNIT_BITS)
    table[0xD800:0xE000] = _IRREGULAR
    for block in range(0, len(table), 256):
        text = str(np.arange(block, block + 256, dtype="<u4").data, "utf-32-le", "replace")
        if text != text.casefold():
            folded = map(str.casefold, text)
            table[block : block + 256] = [ord(f) if len(f) == 1 else _IRREGULAR for f in folded]
    return table


def _as_utf16(text: str) -> str:
    """The text with one character per UTF-16 unit."""
    return _ASTRAL.sub(lambda match: "".join(map(chr, code_units(match[0]))), text)
