"""Turns the markers in a returned target into the segment's own tags, and checks them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeAlias, TypeVar

from xliffeval.formats.changes import Model
from xliffeval.formats.review.markers import FORMATTING, Marked, Marker, Runs, number_of
from xliffeval.text import Tag

Legend: TypeAlias = dict[tuple[str, int], str | Marker]
"""What each marker of a table's row stands for, by its spelling and its turn among its like."""
Run = TypeVar("Run", str | Tag, str | Marker)


def own_legend(source: Marked, target: Marked) -> Legend:
    return {(run.label, 0): run for run in (*source, *target) if isinstance(run, Marker)}


def tool_legend(source: Runs, target: Runs, original: tuple[Marked, Marked]) -> Legend | None:
    """A CAT tool numbers tags its own way, so they go by their place. None: another source."""
    legend = _aligned(source, original[0])
    if legend is None:
        return None
    tags = [run for run in target if isinstance(run, Tag)]
    markers: Marked = [run for run in original[1] if isinstance(run, Marker)]
    own = _aligned(target, original[1]) or _aligned(tags, markers) or {}
    agrees = all(_meant(legend.get(key, run)) == _meant(run) for key, run in own.items())
    return legend | own if agrees else legend


def _aligned(text: Runs, original: Marked) -> Legend | None:
    given = [atom for atom in _atoms(text) if not _is_formatting(atom)]
    held = [atom for atom in _atoms(original) if not _is_formatting(_meant(atom))]
    if len(given) != len(held):
        return None
    legend: Legend = {}
    turns: Counter[str] = Counter()
    for atom, other in zip(given, held, strict=True):
        if isinstance(atom, Tag):
            # memoQ shows some characters as tags.
            meant = _meant(other)
            if atom.kind != (meant.kind if isinstance(meant, Tag) else "empty"):
                return None
            legend[atom.code, turns[atom.code]] = other
            turns[atom.code] += 1
        elif atom != _meant(other):
            return None
    return legend


def resolved(text: Runs, legend: Legend, literal: str = "") -> Marked | None:
    """None if a marker is unknown or doubled. One that `literal` holds as text is text."""
    runs: Marked = []
    turns: Counter[str] = Counter()
    for run in text:
        if isinstance(run, str):
            runs.append(run)
        elif not run.code:
            runs.append(Marker("", run, Model("target", 0)))
        elif meant := legend.get((run.code, turns[run.code])):
            runs.append(meant)
            turns[run.code] += 1
        elif run.code in literal and (run.code, 0) not in legend:
            runs.append(run.code)
        else:
            return None
    return runs


def is_sound(new: Marked, source: Marked, target: Marked, free_formatting: bool) -> bool:
    """It keeps the old target's tags, or has just the source's, and its pairs are in order."""

    def labels(text: Marked) -> list[str]:
        markers = (run for run in text if isinstance(run, Marker))
        return [m.label for m in markers if not (free_formatting and _is_formatting(m.run))]

    now, of_source, before = labels(new), labels(source), labels(target or source)
    if now in (before, of_source):
        return True
    if not set(before) <= set(now) and set(now) != set(of_source):
        return False
    paired = _pairs(before) | _pairs(of_source)
    halves = [label for label in now if number_of(label) in paired]
    may_overlap = not (_is_nested(before, paired) and _is_nested(of_source, paired))
    in_order = len(halves) == 2 * len(_pairs(halves)) and len(set(now)) == len(now)
    return in_order and (may_overlap or _is_nested(now, paired))


def _pairs(labels: Sequence[str]) -> set[str]:
    """The numbers that are opened, and later closed."""
    opened, closed = set(), set()
    for label in labels:
        if label.endswith(">"):
            opened.add(number_of(label))
        elif number_of(label) in opened:
            closed.add(number_of(label))
    return closed


def _is_nested(labels: Sequence[str], paired: set[str]) -> bool:
    waiting: list[str] = []
    for label in labels:
        if (number := number_of(label)) not in paired:
            continue
        if label.endswith(">"):
            waiting.append(number)
        elif waiting and waiting.pop() != number:
            return False
    return True


def appearance(text: Marked) -> list[tuple[str | Tag, frozenset[str]]]:
    """Equal for texts that differ only in where, among other tags, their formatting starts."""
    atoms: list[tuple[str | Tag, frozenset[str]]] = []
    active: frozenset[str] = frozenset()
    for atom in map(_meant, _atoms(text)):
        if isinstance(atom, Tag) and _is_formatting(atom):
            active = active | {atom.name} if atom.kind == "open" else active - {atom.name}
        else:
            atoms.append((atom, active if isinstance(atom, str) else frozenset()))
    return atoms


def text_of(text: Marked) -> list[str | Tag]:
    """As a reader would give it."""
    runs: list[str | Tag] = []
    for run in map(_meant, text):
        if isinstance(run, str) and runs and isinstance(runs[-1], str):
            runs[-1] += run
        elif run:
            runs.append(run)
    return runs


def _atoms(text: Sequence[Run]) -> Iterator[Run]:
    for run in text:
        yield from run if isinstance(run, str) else [run]


def _meant(run: str | Marker) -> str | Tag:
    return run.run if isinstance(run, Marker) else run


def _is_formatting(run: str | Tag) -> bool:
    return isinstance(run, Tag) and run.kind != "empty" and not run.code and run.name in FORMATTING
