"""Reads marked texts, and lays a comprehensibility pass over its adequacy pass."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from xliffeval.errors import InputError, UsageError, errors_about
from xliffeval.formats.spans import NONE, Criterion, Line, Word, read_marks, read_unmarked
from xliffeval.intake.paths import Found, find
from xliffeval.notices import File, Notice, about, together
from xliffeval.options import Inputs
from xliffeval.workflows.review.judgements import Judgements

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
        raise InputError(together(notes.failures))
    if len(first) != len(second) or not (both or first):
        said = "Name a file in QRev's format, or an --adequacy file for each --comprehensibility."
        raise UsageError(Notice("usage", said))
    if len(sources) not in (0, 1, len(both) + len(first)):
        raise UsageError(Notice("usage", "Give one --source for all the texts, or one for each."))
    notes.inputs |= {file.path for file in (*both, *first, *second, *sources)}
    texts = [MarkedText(file.name, _read(file, None, notes)) for file in both]
    texts += [_merged(*pair, notes) for pair in zip(first, second, strict=True)]
    for place, file in enumerate(sources * len(texts) if len(sources) == 1 else sources):
        with errors_about(file.name), file.path.open("rb") as stream:
            lines = read_unmarked(stream, [])
        text = texts[place]
        _refuse_unequal(
            file.name, [line.strip() for line in lines], text.name, _spelling(text.lines)
        )
        texts[place] = texts[place]._replace(sources=lines)
    return texts


def _read(file: Found, criterion: Criterion | None, notes: Judgements) -> list[Line]:
    warnings: list[str] = []
    with errors_about(file.name), file.path.open("rb") as stream:
        lines = read_marks(stream, criterion, warnings)
    notes.warnings += [about(file.name, warning) for warning in warnings]
    return lines


def _refuse_unequal(name: str, lines: list[str], other: str, others: list[str]) -> None:
    """Empty lines at the end do not count."""
    if any(lines[len(others) :]) or any(others[len(lines) :]):
        said = (
            "{file} has {n:#line} and {other} has {m:,}. They must hold the same segments, one to "
            "a line."
        )
        raise InputError(
            Notice(
                "other segments",
                said,
                file=File(name),
                n=len(lines),
                other=File(other),
                m=len(others),
            )
        )


def _spelling(lines: list[Line]) -> list[str]:
    return [letters(line) for line in lines]


def _merged(first: Found, second: Found, notes: Judgements) -> MarkedText:
    understood, compared = (
        _read(first, "comprehensibility", notes),
        _read(second, "adequacy", notes),
    )
    ones, others = _spelling(understood), _spelling(compared)
    _refuse_unequal(first.name, ones, second.name, others)
    changed = []
    for number, (one, other) in enumerate(zip(ones, others, strict=False), 1):
        if one != other:
            if max(len(one), len(other)) > MAX_CHARACTERS or (
                Levenshtein.normalized_similarity(one, other) < _LEAST_SIMILARITY
            ):
                said = (
                    "line {n} is not the same text in {first} and {second}. Both passes must mark "
                    "one translation, and add nothing to it but marks and XXX."
                )
                raise InputError(
                    Notice(
                        "other text",
                        said,
                        n=number,
                        first=File(first.name),
                        second=File(second.name),
                    )
                )
            changed.append(number)
    if changed:
        said = (
            "{one} and {other} differ slightly in {n:#line}, first in line {line}. Their words "
            "were matched up by spelling."
        )
        names = {"one": File(first.name), "other": File(second.name)}
        notes.warnings.append(
            Notice("passes differ", said, n=len(changed), line=changed[0], **names)
        )
    pairs = zip_longest(understood, compared, fillvalue=Line())
    return MarkedText(second.name, [_overlay(*pair) for pair in pairs])


def letters(line: Line) -> str:
    """The text without spaces or omission marks: marking splits words in different places."""
    return "".join([word.text for word in line if not word.omission])


def _overlay(understood: Line, compared: Line) -> Line:
    """The adequacy pass's words, each with the worst mark that the other pass gave any of it."""
    if [word.text for word in understood] == [word.text for word in compared]:
        return [
            Word(a.text, a.adequacy, c.comprehensibility, a.type or c.type, a.omission + c.omission)
            for c, a in zip(understood, compared, strict=True)
        ]
    one, other = letters(understood), letters(compared)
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
