"""Finds each segment's closest entries in a memory, by word edit distance.

The rate is floor(100 × (1 − edits / words of the longer text)). Two texts are at least as many
edits apart as the longer has words that the other lacks, and counting shared words for a whole
memory at once is far cheaper than aligning it. So only entries that share enough are aligned, and
the result is still that of trying them all.

In a parts list, thousands of entries differ only by a rare word, such as a number. A segment
without that word is equally far from them all. So only the first few are indexed, and the others
are tried only by the segments that have one of their rare words.
"""

import itertools
import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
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
    """The first that reach the rate, in order."""


def closest(
    segments: Sequence[str], entries: Sequence[str], minimum: int
) -> Iterator[Closest | None]:
    """For each segment, up to MAX_TIES best entries if they reach `minimum`, which is 1 or more."""
    index = _Index(segments, entries, MAX_TIES)
    return (index.search(row, minimum) for row in range(len(segments)))


def closest_earlier(segments: Sequence[str], minimum: int) -> Iterator[Closest | None]:
    """For each segment, the first best of those before it."""
    index = _Index(segments, segments, 1)
    return (index.search(row, minimum, before=row) for row in range(len(segments)))


class _Index:
    """The entries from short to long, with the words that they share with any segment.

    A word's second occurrence in a text is a feature of its own, so that shared features count
    shared words. The commonest features are bits of a mask, and the rest have lists of entries.
    """

    def __init__(self, segments: Sequence[str], entries: Sequence[str], ties: int) -> None:
        self.ties = ties
        tokens = words([*segments, *entries])
        count, end = len(segments), int(tokens.sizes[: len(segments)].sum())
        # Words that no segment has are all alike: they never match.
        wanted = np.unique(tokens.numbers[:end])
        if len(wanted) >= sys.maxunicode:
            raise InputError("The job has over a million different words. Match it in parts.")
        renumbered = np.zeros(len(tokens.vocabulary), np.int64)
        renumbered[wanted] = np.arange(1, len(wanted) + 1)
        symbols = renumbered[tokens.numbers]

        ours, our_sizes, sizes = symbols[:end], tokens.sizes[:count], tokens.sizes[count:]
        self.segments, self.entries = spell(ours, our_sizes), spell(symbols[end:], sizes)
        self.entry_sizes = sizes
        indexed, self.lookalikes = _set_lookalikes_aside(symbols[end:], sizes, ties)
        self.order = indexed[np.argsort(sizes[indexed], kind="stable")]
        self.sizes = sizes[self.order]
        theirs = symbols[ranges(offsets(tokens.sizes)[count:][self.order], self.sizes)]

        our_rows, our_features = _features(ours, our_sizes)
        rows, features = _features(theirs, self.sizes)
        by_feature = np.argsort(features)
        self.postings, features = rows[by_feature], features[by_feature]
        known, our_features = np.unique(our_features, return_inverse=True)
        starts, ends = (np.searchsorted(features, known, side) for side in ("left", "right"))

        self.masks = np.zeros(len(indexed), np.uint64)
        self.segment_masks = np.zeros(count, np.uint64)
        for bit, feature in enumerate(np.argsort(starts - ends)[:_MASK_BITS]):
            self.masks[self.postings[starts[feature] : ends[feature]]] |= np.uint64(1 << bit)
            self.segment_masks[our_rows[our_features == feature]] |= np.uint64(1 << bit)
            ends[feature] = starts[feature]
        spans = list(map(slice, starts[our_features].tolist(), ends[our_features].tolist()))
        self.spans = [
            spans[start:stop] for start, stop in itertools.pairwise(offsets(our_sizes).tolist())
        ]

    def search(self, row: int, minimum: int, before: int | None = None) -> Closest | None:
        text = self.segments[row]
        if not text:
            return None
        found = self._candidates(row, minimum, before)
        if aside := [self.lookalikes[word] for word in {*text} if word in self.lookalikes]:
            others = np.unique(np.concatenate(aside))
            found = np.append(found, others if before is None else others[others < before])
        if not len(found):
            return None
        rates = self._rates(row, found)
        best = int(rates.max())
        if best < minimum:
            return None
        return Closest(best, np.sort(found[rates == best])[: self.ties].tolist())

    def _candidates(self, row: int, minimum: int, before: int | None) -> Integers:
        """The indexed entries that share enough words to be the best."""
        size = len(self.segments[row])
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
            minimum = max(minimum, int(self._rates(row, self.order[found[[ceilings.argmax()]]])[0]))
        entries: Integers = self.order[found[ceilings >= minimum]]
        return entries

    def _rates(self, row: int, found: Integers) -> Integers:
        text = self.segments[row]
        edits = cdist(
            [text], pick(self.entries, found), scorer=Levenshtein.distance, dtype=np.int64
        )
        longer = np.maximum(self.entry_sizes[found], len(text))
        rates: Integers = (longer - edits[0]) * 100 // longer
        return rates


def _set_lookalikes_aside(
    symbols: Integers, sizes: Integers, ties: int
) -> tuple[Integers, dict[str, Integers]]:
    """The entries to index, and by each rare word the other entries that have it."""
    uses = np.bincount(symbols, minlength=1)
    is_rare = (uses <= max(MAX_TIES, 2 * math.isqrt(len(sizes))))[symbols] & (symbols > 0)
    seen: defaultdict[str, Iterator[int]] = defaultdict(itertools.count)
    turns = [next(seen[pattern]) for pattern in spell(np.where(is_rare, 0, symbols), sizes)]
    is_aside = np.array(turns, np.int64) >= ties
    entries = np.repeat(np.arange(len(sizes)), sizes)
    places = np.flatnonzero(is_rare & is_aside[entries])
    places = places[np.argsort(symbols[places])]
    starts = np.flatnonzero(run_starts(symbols[places]))
    words, holders = map(chr, symbols[places[starts]]), np.split(entries[places], starts[1:])
    return np.flatnonzero(~is_aside), dict(zip(words, holders, strict=False))


def _features(symbols: Integers, sizes: Integers) -> tuple[Integers, Integers]:
    """The row of each word that can match, and a number for that word and its turn in the row."""
    bits = sys.maxunicode.bit_length()
    keys = np.sort((np.repeat(np.arange(len(sizes)), sizes) << bits | symbols)[symbols > 0])
    places = np.arange(len(keys))
    turns = places - np.maximum.accumulate(places * run_starts(keys))
    return keys >> bits, turns << bits | keys & (1 << bits) - 1
