"""Reads marked texts, and lays a comprehensibility pass over its adequacy pass."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from xliffeval.errors import InputError, UsageError, naming
from xliffeval.formats.spans import NONE, Criterion, Line, read_marks, read_unmarked
from xliffeval.intake.paths import Found, find
from xliffeval.intake.review.judgements import Judgements
from xliffeval.result import counted
from xliffeval.settings import Inputs

MAX_CHARACTERS = 20_000
_LEAST_SIMILARITY = 0.7


class MarkedText(NamedTuple):
    name: str
    lines: list[Line]
    sources: Sequence[str] = ()


def read_spans(
    inputs: Inputs, comprehensibility: Inputs, adequacy: Inputs, source: Inputs, notes: Judgements
) -> list[MarkedText]:
    """The passes pair up in the order given. One source serves all texts, or each has its own."""
    both, first, second, sources = (
        find(paths, notes.failures) for paths in (inputs, comprehensibility, adequacy, source)
    )
    if notes.failures:
        raise InputError("\n".join(notes.failures))
    if len(first) != len(second) or not (both or first):
        raise UsageError(
            "Name a file in QRev's format, or as many --comprehensibility files as --adequacy files."
        )
    if len(sources) not in (0, 1, len(both) + len(first)):
        raise UsageError("Give one --source for all the texts, or one for each.")
    notes.inputs |= {file.path for file in (*both, *first, *second, *sources)}
    texts = [MarkedText(file.name, _read(file, None, notes)) for file in both]
    texts += [_merged(*pair, notes) for pair in zip(first, second, strict=True)]
    for place, file in enumerate(sources * len(texts) if len(sources) == 1 else sources):
        with naming(file.name), file.path.open("rb") as stream:
            lines = read_unmarked(stream, [])
        while lines and len(lines) > len(texts[place].lines) and not lines[-1].strip():
            lines.pop()
        _refuse_unequal(file.name, len(lines), texts[place].name, len(texts[place].lines))
        texts[place] = texts[place]._replace(sources=lines)
    return texts


def _read(file: Found, criterion: Criterion | None, notes: Judgements) -> list[Line]:
    warnings: list[str] = []
    with naming(file.name), file.path.open("rb") as stream:
        lines = read_marks(stream, criterion, warnings)
    notes.warnings += [f"{file.name}: {warning}" for warning in warnings]
    while not lines[-1]:
        lines.pop()
    return lines


def _refuse_unequal(name: str, lines: int, other: str, others: int) -> None:
    if lines != others:
        raise InputError(
            f"{name} has {counted(lines, 'line')} and {other} has {others:,}. They must hold the "
            "same segments, one to a line."
        )


def _merged(first: Found, second: Found, notes: Judgements) -> MarkedText:
    understood, compared = (
        _read(first, "comprehensibility", notes),
        _read(second, "adequacy", notes),
    )
    _refuse_unequal(first.name, len(understood), second.name, len(compared))
    lines, changed = [], []
    for number, pair in enumerate(zip(understood, compared, strict=True), 1):
        one, other = map(letters, pair)
        if one != other:
            if max(len(one), len(other)) > MAX_CHARACTERS or (
                Levenshtein.normalized_similarity(one, other) < _LEAST_SIMILARITY
            ):
                raise InputError(
                    f"line {number} is not the same text in {first.name} and {second.name}. Both "
                    "passes must mark one translation, and add nothing to it but marks and XXX."
                )
            changed.append(number)
        lines.append(_overlay(*pair))
    if changed:
        notes.warnings.append(
            f"{first.name} and {second.name} differ slightly in {counted(len(changed), 'line')}, "
            f"first in line {changed[0]}. Their words were matched up by spelling."
        )
    return MarkedText(second.name, lines)


def letters(line: Line) -> str:
    """The text without spaces or omission marks: marking splits words in different places."""
    return "".join(_spelled(word.text) for word in line if not word.omission)


def _spelled(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _overlay(understood: Line, compared: Line) -> Line:
    """The adequacy pass's words, each with the worst mark that the other pass gave any of it."""
    one, other = letters(understood), letters(compared)
    places = [0] * len(one) + [len(other)]
    for _, start, end, there, there_end in Levenshtein.opcodes(one, other):
        places[start:end] = [min(there + n, max(there_end - 1, there)) for n in range(end - start)]
    marks = [(NONE, "")] * (len(other) + 1)
    gaps: dict[int, Line] = {}
    at = 0
    for word in understood:
        if word.omission:
            gaps.setdefault(places[at], []).append(word)
            continue
        size = len(_spelled(word.text))
        for place in places[at : at + size]:
            marks[place] = max(marks[place], (word.comprehensibility, word.type))
        at += size
    line, at = [], 0
    for word in compared:
        if word.omission and gaps.get(at):
            seen = gaps[at].pop()
            word = word._replace(omission="AC", comprehensibility=seen.comprehensibility)
        elif word.text and not word.omission:
            size = len(_spelled(word.text))
            line += [gap for place in range(at, at + size) for gap in gaps.pop(place, ())]
            grade, kind = max(marks[at : at + size])
            word = word._replace(comprehensibility=grade, type=word.type or kind)
            at += size
        line.append(word)
    return line + [gap for rest in gaps.values() for gap in rest]
