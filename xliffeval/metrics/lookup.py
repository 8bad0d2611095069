"""Finds each segment's closest entries in a memory, by word edit distance.

The rate is floor(100 × (1 − edits / words of the longer text)). Two texts are at least as many
edits apart as the longer has words that the other lacks, and counting shared words for a whole
memory at once is far cheaper than aligning it. So only entries that share enough are aligned, and
the result is still that of trying them all.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from xliffeval.errors import InputError
from xliffeval.metrics.symbols import Integers, offsets, pick, ranges, run_starts, spell
from xliffeval.metrics.tokens import words

_MASK_BITS = 64
_FIRST_TRY = 32
MAX_TIES = 200


class Closest(NamedTuple):
    rate: int
    entries: list[int]
    """The first MAX_TIES that reach the rate, in order."""


def closest(
    segments: Sequence[str], entries: Sequence[str], minimum: int
) -> Iterator[Closest | None]:
    """For each segment, the best entries if they reach `minimum`, which is 1 or more."""
    index = _Index(segments, entries)
    return (index.search(row, minimum) for row in range(len(segments)))


def closest_earlier(segments: Sequence[str], minimum: int) -> Iterator[Closest | None]:
    """For each segment, the best of those before it."""
    index = _Index(segments, segments)
    return (index.search(row, minimum, before=row) for row in range(len(segments)))


class _Index:
    """The entries from short to long, with the words that they share with any segment.

    A word's second occurrence in a text is a feature of its own, so that shared features count
    shared words. The commonest features are bits of a mask, and the rest have lists of entries.
    """

    def __init__(self, segments: Sequence[str], entries: Sequence[str]) -> None:
        tokens = words([*segments, *entries])
        count, end = len(segments), int(tokens.sizes[: len(segments)].sum())
        # Words that no segment has are all alike: they never match.
        wanted = np.unique(tokens.numbers[:end])
        if len(wanted) >= sys.maxunicode:
            raise InputError("The job has over a million different words. Match it in parts.")
        renumbered = np.zeros(len(tokens.vocabulary), np.int64)
        renumbered[wanted] = np.arange(1, len(wanted) + 1)
        symbols = renumbered[tokens.numbers]

        self.order = np.argsort(tokens.sizes[count:], kind="stable")
        self.sizes = tokens.sizes[count:][self.order]
        ours, our_sizes = symbols[:end], tokens.sizes[:count]
        theirs = symbols[ranges(offsets(tokens.sizes)[count:][self.order], self.sizes)]
        self.segments, self.entries = spell(ours, our_sizes), spell(theirs, self.sizes)

        our_rows, our_features = _features(ours, our_sizes)
        rows, features = _features(theirs, self.sizes)
        by_feature = np.argsort(features)
        self.postings, features = rows[by_feature], features[by_feature]
        known, our_features = np.unique(our_features, return_inverse=True)
        starts, ends = (np.searchsorted(features, known, side) for side in ("left", "right"))

        self.masks = np.zeros(len(entries), np.uint64)
        self.segment_masks = np.zeros(count, np.uint64)
        for bit, feature in enumerate(np.argsort(starts - ends)[:_MASK_BITS]):
            self.masks[self.postings[starts[feature] : ends[feature]]] |= np.uint64(1 << bit)
            self.segment_masks[our_rows[our_features == feature]] |= np.uint64(1 << bit)
            ends[feature] = starts[feature]
        spans = list(map(slice, starts[our_features].tolist(), ends[our_features].tolist()))
        self.spans = [spans[start:stop] for start, stop in pairwise(offsets(our_sizes).tolist())]

    def search(self, row: int, minimum: int, before: int | None = None) -> Closest | None:
        size = len(self.segments[row])
        if not size:
            return None
        least = -(-size * minimum // 100)
        low, high = np.searchsorted(self.sizes, [least, size * 100 // minimum + 1]).tolist()
        shared = np.zeros(len(self.sizes), np.min_scalar_type(size))
        shared[low:high] = np.bitwise_count(self.masks[low:high] & self.segment_masks[row])
        for span in self.spans[row]:
            shared[self.postings[span]] += 1
        found = low + np.flatnonzero(shared[low:high] >= least)
        if before is not None:
            found = found[self.order[found] < before]
        ceilings = shared[found].astype(np.int64) * 100 // np.maximum(self.sizes[found], size)
        if len(found) > _FIRST_TRY:
            # The most promising entry sets a rate that few others could reach.
            minimum = max(minimum, int(self._rates(row, found[[ceilings.argmax()]])[0]))
        found = found[ceilings >= minimum]
        if not len(found):
            return None
        rates = self._rates(row, found)
        best = int(rates.max())
        if best < minimum:
            return None
        return Closest(best, np.sort(self.order[found[rates == best]])[:MAX_TIES].tolist())

    def _rates(self, row: int, found: Integers) -> Integers:
        text = self.segments[row]
        edits = cdist(
            [text], pick(self.entries, found), scorer=Levenshtein.distance, dtype=np.int64
        )
        longer = np.maximum(self.sizes[found], len(text))
        rates: Integers = (longer - edits[0]) * 100 // longer
        return rates


def _features(symbols: Integers, sizes: Integers) -> tuple[Integers, Integers]:
    """The row of each word that can match, and a number for that word and its turn in the row."""
    bits = sys.maxunicode.bit_length()
    keys = np.sort((np.repeat(np.arange(len(sizes)), sizes) << bits | symbols)[symbols > 0])
    places = np.arange(len(keys))
    turns = places - np.maximum.accumulate(places * run_starts(keys))
    return keys >> bits, turns << bits | keys & (1 << bits) - 1
