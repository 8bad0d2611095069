"""The moves that TER considers, by the rules of Tercom as sacrebleu has them.

A block of hypothesis words may move if the reference has the same block nearby, and both places
hold an error. It may land next to any word that is aligned with the reference's block.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xliffeval.metrics.alignment import Alignment
from xliffeval.metrics.symbols import (
    Integers,
    code_points,
    lengths,
    offsets,
    pick,
    ranges,
    run_starts,
)

_LONGEST_BLOCK = 10
_FARTHEST = 50


class Shifts(NamedTuple):
    """Each swaps two neighbouring stretches of a pair's hypothesis: start:middle and middle:end."""

    pairs: Integers
    starts: Integers
    middles: Integers
    ends: Integers

    def apply(self, hypotheses: Sequence[str]) -> list[str]:
        cuts = self.starts.tolist(), self.middles.tolist(), self.ends.tolist()
        return [
            f"{text[:start]}{text[middle:end]}{text[start:middle]}{text[end:]}"
            for text, start, middle, end in zip(pick(hypotheses, self.pairs), *cuts, strict=True)
        ]


class _Side(NamedTuple):
    """Texts end to end, each after a marker that matches nothing."""

    words: Integers
    pairs: Integers  # by place
    firsts: Integers  # by pair: the place of its first word
    sizes: Integers
    wrong: NDArray[np.bool_]  # by place

    @classmethod
    def of(cls, texts: Sequence[str], marker: int) -> "_Side":
        sizes = lengths(texts)
        edges = offsets(sizes + 1)
        words = code_points("\0" + "\0".join(texts) + "\0").copy()
        words[edges] = marker
        pairs = np.repeat(np.arange(len(texts)), sizes + 1)
        return cls(words, pairs, edges[:-1] + 1, sizes, words >= 0)


def possible_shifts(
    hypotheses: Sequence[str], references: Sequence[str], alignment: Alignment, allowance: Integers
) -> tuple[Shifts, Integers]:
    """Each pair's shifts in the order that settles ties, and how many sacrebleu would try.

    A pair that would use up its allowance gets none: sacrebleu discards that round.
    """
    ours, theirs = _Side.of(hypotheses, -1), _Side.of(references, -2)
    landing = _mark_errors(ours, theirs, alignment)
    source, match, size = _blocks(ours, theirs)
    pair = ours.pairs[source]
    start = source - ours.firsts[pair]

    errors = offsets(theirs.wrong)
    opposite = landing[match] - 1
    useful = errors[match + size] > errors[match]
    useful &= (opposite < start) | (opposite >= start + size)

    # Neighbouring words can offer the same landing place, which counts once.
    new = offsets(run_starts(landing))
    tries = (1 + new[match + size] - new[match]) * useful
    tried = np.bincount(pair, tries, len(hypotheses)).astype(np.int64)
    blocks = np.flatnonzero(useful & (tried < allowance)[pair])
    target = landing[ranges(match[blocks] - 1, size[blocks] + 1)]
    blocks = np.repeat(blocks, size[blocks] + 1)

    # Longer blocks come first, then earlier ones, then earlier targets.
    room = int(ours.sizes.max()) + 1
    shape = len(hypotheses), _LONGEST_BLOCK, room, room
    rank = pair[blocks], _LONGEST_BLOCK - size[blocks], start[blocks], target
    keys = np.sort(np.ravel_multi_index(rank, shape))
    pair, shortfall, start, target = np.unravel_index(keys[run_starts(keys)], shape)
    size = _LONGEST_BLOCK - shortfall

    back, end = target < start, start + size
    # A target inside the block, or right after it, counts from the block's end.
    forward = np.where(target > end, target, target + size)
    shifts = Shifts(
        pair, np.minimum(start, target), np.where(back, start, end), np.where(back, end, forward)
    )
    return shifts, tried


def _mark_errors(ours: _Side, theirs: _Side, alignment: Alignment) -> Integers:
    """Clears `wrong` where words agree. Returns the hypothesis place after each reference word."""
    _, passed, extra = alignment
    places = np.flatnonzero(ours.wrong)
    opposite = np.repeat(theirs.firsts, ours.sizes) + passed
    right = np.flatnonzero(~extra & (ours.words[places] == theirs.words[opposite]))
    ours.wrong[places[right]] = theirs.wrong[opposite[right]] = False

    # The sum starts again at each marker, where words left over after the reference pile up.
    steps = np.bincount(opposite, minlength=len(theirs.words))
    steps[theirs.firsts + theirs.sizes] -= ours.sizes
    return np.cumsum(steps)


def _blocks(ours: _Side, theirs: _Side) -> tuple[Integers, Integers, Integers]:
    """Blocks with an error that the reference has nearby: both their places, and their size."""
    room = len(theirs.words)
    index = np.sort(theirs.words * np.int64(room) + np.arange(room))
    source = np.flatnonzero(ours.wrong)
    pair = ours.pairs[source]
    first = theirs.firsts[pair]
    level = source - ours.firsts[pair] + first
    word = ours.words[source] * np.int64(room)
    low = np.searchsorted(index, word + np.maximum(level - _FARTHEST, first))
    last = np.minimum(level + _FARTHEST, first + theirs.sizes[pair] - 1)
    found = np.maximum(np.searchsorted(index, word + last, side="right") - low, 0)
    source, match = np.repeat(source, found), index[ranges(low, found)] % room

    # Each block grows from its first error: leftwards over right words only, rightwards over any.
    before = _run(np.where(ours.wrong, -1, ours.words), theirs.words, source, match, -1)
    after = _run(ours.words, theirs.words, source, match, 1)
    shapes = (before + 1) * (after + 1)
    seed = np.repeat(np.arange(len(source)), shapes)
    left, right = np.divmod(ranges(np.zeros_like(shapes), shapes), after[seed] + 1)
    fits = np.flatnonzero(left + right < _LONGEST_BLOCK)
    seed, left = seed[fits], left[fits]
    return source[seed] - left, match[seed] - left, left + right[fits] + 1


def _run(ours: Integers, theirs: Integers, source: Integers, match: Integers, way: int) -> Integers:
    """For how many more words both sides agree, going one way from each source and match."""
    result = np.zeros(len(source), np.int64)
    going = np.arange(len(source))
    for step in range(1, _LONGEST_BLOCK):
        going = going[ours[source[going] + way * step] == theirs[match[going] + way * step]]
        if not len(going):
            break
        result[going] = step
    return result
