"""Which stretches of the segments' texts a workbook marks, and how."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import TypeAlias

import polars as pl

from xliffeval.report.changes import runs
from xliffeval.report.listing import SIDE_BY_SIDE

PLAIN, REMOVED, ADDED, SPAN = 0, 1, 2, 4
FONTS: dict[int, dict[str, object]] = {
    REMOVED: {"font_strikeout": True, "font_color": "#B3261E"},
    ADDED: {"underline": 1, "font_color": "#0C7A33"},
    # The translator added it, and the reviser removed it.
    ADDED | REMOVED: {"underline": 1, "font_strikeout": True, "font_color": "#B3261E"},
    SPAN: {"bold": True, "font_color": "#B84A00"},
}
# XlsxWriter garbles a rich text that holds what Excel escapes.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}_")

Marked: TypeAlias = list[tuple[int, str]]
"""A text in stretches, each with its mark."""


def marked_cells(
    table: pl.DataFrame, spans: tuple[str, str] | None = None
) -> Iterator[tuple[int, str, Marked]]:
    """The row, the column and the stretches of each cell that has a mark."""
    names = [name for name in SIDE_BY_SIDE if name in table]
    for number, row in enumerate(table.select(names).iter_rows(named=True)):
        for name, marked in (_spans(row, spans) if spans else _changes(row)).items():
            if any(mark for mark, _ in marked) and not _ESCAPED.search(row[name]):
                yield number, name, marked


def _changes(row: dict[str, str | None]) -> dict[str, Marked]:
    suggestion, target, revision = map(row.get, SIDE_BY_SIDE[1:])
    found = {}
    if suggestion is not None and target is not None and suggestion != target:
        removed, added = runs(suggestion, target)
        found = {"suggestion": _marked(removed, REMOVED), "target": _marked(added, ADDED)}
    if target and revision is not None and target != revision:
        removed, added = runs(target, revision)
        edits = found.get("target", [(PLAIN, target)])
        found["target"] = _overlaid(edits, _marked(removed, REMOVED))
        found["reviewed_target"] = _marked(added, ADDED)
    return found


def _spans(row: dict[str, str | None], spans: tuple[str, str]) -> dict[str, Marked]:
    split = re.compile("|".join(map(re.escape, spans))).split
    return {name: _marked(split(text), SPAN) for name in SIDE_BY_SIDE if (text := row.get(name))}


def _marked(pieces: list[str], mark: int) -> Marked:
    """Every second piece has the mark."""
    return [(mark if place % 2 else PLAIN, text) for place, text in enumerate(pieces) if text]


def _overlaid(one: Marked, other: Marked) -> Marked:
    """One text with the marks of both."""
    letters = ([(mark, c) for mark, text in each for c in text] for each in (one, other))
    both = ((a | b, letter) for (a, letter), (b, _) in zip(*letters, strict=True))
    return [(mark, "".join(c for _, c in run)) for mark, run in groupby(both, lambda p: p[0])]
