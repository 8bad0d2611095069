"""The word alignment inside TER: Levenshtein within a beam, with sacrebleu's tie-breaking.

All pairs of a batch advance through their tables together, one hypothesis word at a time. A cell
holds `cost - column | way in`, so that one running minimum along the row both prices the skipping
of reference words and remembers where the best path entered the row.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xliffeval.metrics.symbols import (
    Integers,
    chunks,
    code_points,
    distances,
    lengths,
    offsets,
    pick,
)

_BEAM = 25
_MANY_PAIRS = 250
_CELLS = 6_000_000  # table cells filled at a time


class Alignment(NamedTuple):
    """The best path of each pair. Arrays by word hold all hypotheses end to end."""

    distances: Integers
    passed: Integers  # by word: how many reference words come before it
    extra: NDArray[np.bool_]  # by word: it stands opposite no reference word


def beam_distances(
    hypotheses: Sequence[str], references: Sequence[str], unrestricted: Integers | None = None
) -> Integers:
    """Distances alone. Most need no table, because their best path cannot leave the beam."""
    result = distances(hypotheses, references) if unrestricted is None else unrestricted.copy()
    if len(rows := np.flatnonzero(_may_stray(lengths(hypotheses), lengths(references), result))):
        result[rows] = align(pick(hypotheses, rows), pick(references, rows), result[rows]).distances
    return result


def _may_stray(heights: Integers, widths: Integers, costs: Integers) -> NDArray[np.bool_]:
    """Whether a path of that cost can reach the edge of the beam."""
    gap, reach = np.abs(heights - widths), _BEAM - 3
    return np.where(widths < _BEAM, False, (gap > reach) | (costs + gap > 2 * reach))


def align(hypotheses: Sequence[str], references: Sequence[str], known: Integers) -> Alignment:
    """`known` is each pair's distance, with the beam or without."""
    heights, widths = lengths(hypotheses), lengths(references)
    straying = _may_stray(heights, widths, known)
    words, wanted = code_points("".join(hypotheses)), code_points("".join(references) + "\0")
    word_starts, wanted_starts = offsets(heights), offsets(widths)
    result = Alignment(widths.copy(), np.empty(len(words), np.intp), np.empty(len(words), np.bool_))

    for pairs in _alike(heights, widths):
        rows = np.arange(heights[pairs[0]])[:, None]
        places, real = word_starts[pairs] + rows, rows < heights[pairs]
        columns = wanted_starts[pairs] + np.arange(-1, widths[pairs].max())[:, None]
        result.distances[pairs], passed, extra = _best_paths(
            words.take(places, mode="clip"),
            wanted.take(columns, mode="clip"),
            heights[pairs],
            widths[pairs],
            straying[pairs],
        )
        places = places[real]
        result.passed[places], result.extra[places] = passed[real], extra[real]
    return result


def _alike(heights: Integers, widths: Integers) -> Iterator[Integers]:
    """Groups of pairs whose beams cover much the same cells, each in falling order of height."""
    pairs = np.argsort(-heights, kind="stable")[: np.count_nonzero(heights)]
    heights, widths = heights[pairs], widths[pairs]
    # Few pairs gain less from narrower tables than a second group costs.
    smallest = 32 if len(pairs) > _MANY_PAIRS else 64
    scale = 2 ** np.ceil(np.log2(np.maximum(np.maximum(heights, widths), smallest)))
    drift = np.rint(np.arctan2(widths - heights, widths + heights) * scale / (2 * _BEAM))
    kinds = 4 * scale + drift * (scale > 4 * _BEAM)
    for kind in np.unique(kinds):
        group = np.flatnonzero(kinds == kind)
        cells = heights[group] * np.minimum(widths[group] + 1, 3 * _BEAM) + widths[group]
        yield from (pairs[group[chunk]] for chunk in chunks(cells, _CELLS))


def _beams(heights: Integers, widths: Integers) -> tuple[Integers, Integers]:
    """The first column in each row's beam and the first past it, by row and pair."""
    slope = widths / heights
    beam = np.where(slope / 2 > _BEAM, np.ceil(slope / 2 + _BEAM), _BEAM).astype(np.int32)
    diagonal = (np.arange(1, heights[0] + 1)[:, None] * slope).astype(np.int32)
    return np.maximum(diagonal - beam, 0), diagonal + beam


def _best_paths(
    words: Integers,
    wanted: Integers,
    heights: Integers,
    widths: Integers,
    straying: NDArray[np.bool_],
) -> tuple[Integers, Integers, Integers]:
    """Fills the tables of pairs in falling order of height, and walks back through them."""
    width = len(wanted)
    bits = width.bit_length() + 1
    integer = np.int32 if (len(words) + width) << bits < 1 << 29 else np.int64
    one, unreachable = integer(1 << bits), integer(np.iinfo(integer).max // 2 + 1)
    step_down, cost_bits = one + 1, -one
    columns: NDArray[Any] = np.arange(width, dtype=integer)[:, None]
    # On equal cost a later way in wins, and at one column the diagonal beats the step down.
    ways_in = 2 * (width - 1 - columns)

    live = np.arange(len(words))[:, None] < heights
    counts = live.sum(axis=1).tolist()
    lows, highs = _beams(heights, widths)
    starts = lows.min(axis=1, where=live, initial=width).tolist()
    stops = np.minimum(highs, widths + 1).max(axis=1, where=live, initial=0).tolist()
    live &= straying
    cut_left = (lows.max(axis=1, where=live, initial=0) > starts).tolist()
    cut_right = (highs.min(axis=1, where=live & (highs <= widths), initial=width) < stops).tolist()

    costs = np.zeros((width + 1, len(heights)), integer)  # line 0 is left of the table
    costs[0] = unreachable
    table = []
    for row, (count, start, stop) in enumerate(zip(counts, starts, stops, strict=True)):
        cells = costs[start:stop, :count] - (wanted[start:stop, :count] == words[row, :count]) * one
        np.minimum(cells, costs[start + 1 : stop + 1, :count] + step_down, out=cells)
        cells += ways_in[start:stop]
        if cut_left[row]:
            np.putmask(cells, columns[start:stop] < lows[row, :count], unreachable)
        _running_minimum(cells)
        if cut_right[row]:
            np.putmask(cells, columns[start:stop] >= highs[row, :count], unreachable)
        np.bitwise_and(cells, cost_bits, out=costs[start + 1 : stop + 1, :count])
        costs[start, :count] = unreachable
        if row == 0 or stop < stops[row - 1]:
            costs[stop + 1 :, :count] = unreachable
        table.append(cells)

    pairs = np.arange(len(heights))
    ways = np.arange(one)
    column_above = (width - 2) - (ways >> 1) + (ways & 1)
    taken = np.zeros(words.shape, np.intp)
    column = widths.copy()
    for row in reversed(range(len(words))):
        count = counts[row]
        cells = table[row][column[:count] - starts[row], pairs[:count]]
        column[:count] = column_above[np.bitwise_and(cells, len(ways) - 1, out=taken[row, :count])]
    return (costs[widths + 1, pairs] >> bits) + widths, column_above[taken], taken & 1


def _running_minimum(cells: Integers) -> None:
    # numpy's accumulate takes one cell at a time. Over many pairs, doubling steps are faster.
    if cells.size < 1500:
        np.minimum.accumulate(cells, axis=0, out=cells)
        return
    step = 1
    while step < len(cells):
        cells[step:] = np.minimum(cells[step:], cells[:-step])
        step *= 2
