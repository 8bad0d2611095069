"""Finds and numbers the words of a text in numpy, with no Python object for any of them."""

from typing import NamedTuple

import numpy as np

from xliffeval.metrics.symbols import Integers, offsets, ranges

_PIECE = 8  # bytes compared at a time
# By a piece's length: what fills the rest of it. No byte of UTF-8 is 0xFF.
_FILLERS = np.array([-1 << 8 * size if size < _PIECE else 0 for size in range(_PIECE + 1)])
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Numbered(NamedTuple):
    words: str  # the distinct words, one a line
    numbers: Integers  # every word of the text, as its line in `words`
    sizes: Integers  # how many words each line of the text has


def number_words(text: str) -> Numbered:
    """Only spaces and line feeds part words here, and every line ends in a line feed."""
    data = f" {text}{' ' * _PIECE}".encode(errors="surrogatepass")
    octets = np.frombuffer(data, np.uint8)
    gaps = np.flatnonzero((octets == ord(" ")) | (octets == ord("\n")))
    sizes = np.diff(gaps) - 1
    line_ends = np.flatnonzero(octets.take(gaps) == ord("\n"))
    filled = np.flatnonzero(sizes)
    starts, sizes = gaps.take(filled) + 1, sizes.take(filled)

    # Words are told apart by their first piece, and the longer ones then by each further piece.
    pieces = np.ndarray(len(data) - _PIECE + 1, "<i8", data, strides=1)
    twins = _twins(pieces[starts] | _FILLERS.take(sizes, mode="clip"))
    done = _PIECE
    longer = np.flatnonzero(sizes >= done)
    while len(longer):
        left = sizes[longer] - done
        piece = pieces[starts[longer] + done] | _FILLERS.take(left, mode="clip")
        twins[longer] = longer[_twins(piece, twins[longer])]
        longer = longer[left >= _PIECE]
        done += _PIECE

    distinct = np.flatnonzero(twins == np.arange(len(twins)))
    numbers = np.empty(len(twins), np.intp)
    numbers[distinct] = np.arange(len(distinct))
    sizes = sizes[distinct] + 1
    words = octets.take(ranges(starts[distinct], sizes))
    words[offsets(sizes)[1:] - 1] = ord("\n")
    return Numbered(
        str(words.data, "utf-8", "surrogatepass"),
        numbers.take(twins),
        np.diff(np.searchsorted(filled, line_ends), prepend=0),
    )


def _twins(*columns: Integers) -> Integers:
    """For each row, one that is equal to it in every column, and the same one for all such rows.

    Rows meet in a hash table. Those that find a different row in their slot try again, so a
    collision costs time but never changes the result.
    """
    rows = np.arange(len(columns[0]))
    bits = len(rows).bit_length()
    table = np.empty(1 << bits, np.intp)
    result = np.empty_like(rows)
    mixed = np.zeros(len(rows), np.uint64)
    waiting = columns
    while len(rows):
        for column in waiting:
            mixed ^= mixed >> 29
            mixed += column.view(np.uint64)
            mixed *= _MIXER
        slots = (mixed >> 64 - bits).view(np.int64)
        table[slots] = rows
        result[rows] = found = table.take(slots)
        differ = [own != column.take(found) for own, column in zip(waiting, columns, strict=True)]
        again = np.flatnonzero(differ[0] | differ[-1])
        rows, mixed, waiting = rows[again], mixed[again], tuple(own[again] for own in waiting)
    return result
