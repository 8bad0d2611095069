"""Translation edit rate: the edits that sacrebleu counts, for many pairs at once.

TER moves the block of words that lowers the edit distance most, until no move helps. Here all pairs
take each such round together, and a pair leaves as soon as its count is certain.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xliffeval.metrics import ngrams
from xliffeval.metrics.alignment import align, beam_distances
from xliffeval.metrics.shifts import Shifts, possible_shifts
from xliffeval.metrics.symbols import Integers, distances, lengths, pick, run_starts

_MOST_SHIFTS_TRIED = 1000


class Operations(NamedTuple):
    """What an editor does to turn each hypothesis into its reference."""

    insertions: Integers
    deletions: Integers
    substitutions: Integers
    shifts: Integers


def edits(hypotheses: Sequence[str], references: Sequence[str]) -> Integers:
    # With one edit left to save, a shift would cost as much as it gains.
    _, shifts, remaining = _shift(hypotheses, references, slack=1)
    return shifts + remaining


def operations(hypotheses: Sequence[str], references: Sequence[str]) -> Operations:
    shifted, shifts, remaining = _shift(hypotheses, references, slack=0)
    sizes = lengths(shifted)
    pairs = np.repeat(np.arange(len(sizes)), sizes)
    deletions = np.bincount(
        pairs[align(shifted, references, remaining).extra], minlength=len(sizes)
    )
    insertions = lengths(references) - sizes + deletions
    return Operations(insertions, deletions, remaining - insertions - deletions, shifts)


def _shift(
    hypotheses: Sequence[str], references: Sequence[str], slack: int
) -> tuple[list[str], Integers, Integers]:
    """The hypotheses after their shifts, the number of shifts, and the distance that remains."""
    shifted = list(hypotheses)
    remaining = beam_distances(shifted, references)
    shifts, tried = np.zeros((2, len(shifted)), np.int64)

    # No order of the words can do better than to match every word that both sides have.
    sizes = lengths(shifted), lengths(references)
    enough = np.abs(sizes[0] - sizes[1]) + slack
    rows = np.flatnonzero(remaining > enough)
    shared = ngrams.matches(pick(shifted, rows), [pick(references, rows)], 1)[0]
    enough[rows] = np.maximum(*sizes)[rows] - shared + slack

    while len(rows := rows[remaining[rows] > enough[rows]]):
        current, wanted = pick(shifted, rows), pick(references, rows)
        alignment = align(current, wanted, remaining[rows])
        options, counts = possible_shifts(
            current, wanted, alignment, _MOST_SHIFTS_TRIED - tried[rows]
        )
        tried[rows] += counts
        pairs, texts, left = _best(options, current, wanted, remaining[rows])
        rows = rows[pairs]
        remaining[rows] = left
        shifts[rows] += 1
        for row, text in zip(rows.tolist(), texts, strict=True):
            shifted[row] = text
    return shifted, shifts, remaining


def _best(
    options: Shifts, hypotheses: list[str], references: list[str], remaining: Integers
) -> tuple[Integers, list[str], Integers]:
    """The pairs that a shift helps, each with its best shift made and its new distance."""
    texts, wanted = options.apply(hypotheses), pick(references, options.pairs)
    left = distances(texts, wanted)

    def leaders() -> Integers:
        helpful = np.flatnonzero(left < remaining[options.pairs])
        ranked = helpful[np.lexsort((left[helpful], options.pairs[helpful]))]
        return ranked[run_starts(options.pairs[ranked])]

    # The beam can only raise a distance, so a leader that it leaves alone has won.
    best = leaders()
    checked = beam_distances(pick(texts, best), pick(wanted, best), left[best])
    if len(unsure := options.pairs[best[checked > left[best]]]):
        helpful = np.flatnonzero(np.isin(options.pairs, unsure) & (left < remaining[options.pairs]))
        left[helpful] = beam_distances(pick(texts, helpful), pick(wanted, helpful), left[helpful])
        best = leaders()
    return options.pairs[best], pick(texts, best), left[best]
