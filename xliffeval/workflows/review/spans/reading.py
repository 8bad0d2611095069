"""Reads marked texts, and lays a comprehensibility pass over its adequacy pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, zip_longest
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from xliffeval.errors import InputError, UsageError, errors_about
from xliffeval.formats.spans import NONE, Criterion, Line, Word, read_marks, read_unmarked
from xliffeval.intake.paths import Found, find
from xliffeval.notices import File, Notice, about, together
from xliffeval.workflows.review.options import SpansOptions

_MAX_CHARACTERS = 20_000
_LEAST_SIMILARITY = 0.7


@dataclass
class MarkedText:
    name: str
    lines: list[Line]
    sources: Sequence[str] = ()

    @cached_property
    def letters(self) -> list[str]:
        return list(map(_letters, self.lines))


def read_spans(
    options: SpansOptions, warnings: list[Notice]
) -> tuple[list[MarkedText], frozenset[Path]]:
    """The passes pair up in the order given. One source serves all texts, or each has its own."""
    failures: list[Notice] = []
    given = (options.inputs, options.comprehensibility, options.adequacy, options.source)
    both, first, second, sources = (find(paths, failures) for paths in given)
    if failures:
        raise InputError(together(failures))
    if len(first) != len(second) or not (both or first):
        said = "Name a file in QRev's format, or an --adequacy file for each --comprehensibility."
        raise UsageError(Notice("usage", said))
    if len(sources) not in (0, 1, len(both) + len(first)):
        raise UsageError(Notice("usage", "Give one --source for all the texts, or one for each."))
    texts = [_read(file, None, warnings) for file in both]
    for one, other in zip(first, second, strict=True):
        understood = _read(one, "comprehensibility", warnings)
        texts.append(_merged(understood, _read(other, "adequacy", warnings), warnings))
    for text, file in zip(texts, cycle(sources)):
        with errors_about(file.name), file.path.open("rb") as stream:
            text.sources = read_unmarked(stream)
        _refuse_unequal(file.name, [line.strip() for line in text.sources], text)
    return texts, frozenset(file.path for file in (*both, *first, *second, *sources))


def _read(file: Found, criterion: Criterion | None, warnings: list[Notice]) -> MarkedText:
    found: list[str] = []
    with errors_about(file.name), file.path.open("rb") as stream:
        lines = read_marks(stream, criterion, found)
    warnings += [about(file.name, warning) for warning in found]
    return MarkedText(file.name, lines)


def _refuse_unequal(name: str, lines: list[str], other: MarkedText) -> None:
    """Empty lines at the end do not count."""
    others = other.letters
    if any(lines[len(others) :]) or any(others[len(lines) :]):
        said = (
            "{file} has {n:#line} and {other} has {m:,}. They must hold the same segments, one to "
            "a line."
        )
        files = {"file": File(name), "other": File(other.name)}
        raise InputError(Notice("other segments", said, n=len(lines), m=len(others), **files))


def _merged(understood: MarkedText, compared: MarkedText, warnings: list[Notice]) -> MarkedText:
    files = {"first": File(understood.name), "second": File(compared.name)}
    _refuse_unequal(understood.name, understood.letters, compared)
    lines = enumerate(zip(understood.letters, compared.letters, strict=False), 1)
    changed = {number: (one, other) for number, (one, other) in lines if one != other}
    for number, (one, other) in changed.items():
        too_long = max(len(one), len(other)) > _MAX_CHARACTERS
        if too_long or Levenshtein.normalized_similarity(one, other) < _LEAST_SIMILARITY:
            said = (
                "line {n} is not the same text in {first} and {second}. Both passes must mark "
                "one translation, and add nothing to it but marks and XXX."
            )
            raise InputError(Notice("other text", said, n=number, **files))
    if changed:
        said = (
            "{first} and {second} differ slightly in {n:#line}, first in line {line}. Their words "
            "were matched up by spelling."
        )
        warnings.append(Notice("passes differ", said, n=len(changed), line=min(changed), **files))
    pairs = zip_longest(understood.lines, compared.lines, fillvalue=Line())
    return MarkedText(compared.name, [_overlay(*pair) for pair in pairs])


def _letters(line: Line) -> str:
    """The text without spaces or omission marks: marking splits words in different places."""
    return "".join([word.text for word in line if not word.omission])


def _overlay(understood: Line, compared: Line) -> Line:
    """The adequacy pass's words, each with the worst mark that the other pass gave any of it."""
    if [word.text for word in understood] == [word.text for word in compared]:
        return [
            Word(a.text, a.adequacy, c.comprehensibility, a.type or c.type, a.omission + c.omission)
            for c, a in zip(understood, compared, strict=True)
        ]
    one, other = _letters(understood), _letters(compared)
    places = [0] * len(one) + [len(other)]
    lost: set[int] = set()
    for step in Levenshtein.opcodes(one, other):
        lost.update(range(step.src_start, step.src_end) if step.tag == "delete" else ())
        for n in range(step.src_end - step.src_start):
            places[step.src_start + n] = min(step.dest_start + n, step.dest_end)
    marks = [(NONE, "")] * (len(other) + 1)
    gaps: dict[int, Line] = {}
    at = 0
    for word in understood:
        if word.omission:
            gaps.setdefault(places[at], []).append(word)
            continue
        size = len(word.text)
        for place in (places[n] for n in range(at, at + size) if n not in lost):
            marks[place] = max(marks[place], (word.comprehensibility, word.type))
        at += size
    line, at = [], 0
    for word in compared:
        if word.omission and gaps.get(at):
            seen = gaps[at].pop()
            word = word._replace(omission="AC", comprehensibility=seen.comprehensibility)
        elif word.text and not word.omission:
            size = len(word.text)
            line += [gap for place in range(at, at + size) for gap in gaps.pop(place, ())]
            grade, kind = max(marks[at : at + size])
            word = word._replace(comprehensibility=grade, type=word.type or kind)
            at += size
        line.append(word)
    return line + [gap for rest in gaps.values() for gap in rest]
