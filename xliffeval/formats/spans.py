"""Text with word-level marks, one segment a line: QRev's `word|type|label`, or <major> tags."""

import re
import unicodedata
from typing import BinaryIO, Literal, NamedTuple, TypeAlias

from xliffeval.errors import InputError
from xliffeval.formats.lines import read_lines
from xliffeval.text import UNSPACED

Criterion: TypeAlias = Literal["adequacy", "comprehensibility"]

NONE, MINOR, MAJOR = range(3)
OMISSION = "XXX"

_GRADES = {"none": NONE, "minor": MINOR, "major": MAJOR}
_OMISSIONS = {OMISSION: "A", "XXX-C": "C", "XXX-AC": "AC"}
_COMBINED = {
    "none": (NONE, NONE),
    **{f"a-{name}": (grade, NONE) for name, grade in _GRADES.items()},
    **{f"c-{name}": (NONE, grade) for name, grade in _GRADES.items()},
    **{f"a+c-{name}": (grade, grade) for name, grade in _GRADES.items()},
    **{f"a-{a}+c-{c}": (_GRADES[a], _GRADES[c]) for a in _GRADES for c in _GRADES},
    **{f"c-{c}+a-{a}": (_GRADES[a], _GRADES[c]) for a in _GRADES for c in _GRADES},
}
_TOKEN = re.compile(r"\S*\|[^\s|]+\|[^\s|]+")
_TAG = re.compile(r"<(/?)\s*(major|minor)(?:[\s:]([^<>]*+))?>", re.IGNORECASE)
_WORD = re.compile(rf"\b{OMISSION}\b|[{UNSPACED}]|[^\s{UNSPACED}]+")


class Word(NamedTuple):
    text: str
    adequacy: int = NONE
    comprehensibility: int = NONE
    type: str = ""
    """The kind of error, such as ambiguity."""
    omission: str = ""
    """For a mark that stands for missing text, who saw it missing: A, C or AC."""


Line: TypeAlias = list[Word]


def read_marks(stream: BinaryIO, criterion: Criterion | None, warnings: list[str]) -> list[Line]:
    """One pass for `criterion`, or with None a file whose labels cover both.

    QRev's inserted error names come back as words with a type and no text.
    """
    lines = [unicodedata.normalize("NFC", line) for line in read_lines(stream, warnings)]
    tokens = _are_tokens(lines)
    if not tokens and criterion is None:
        raise InputError(
            "it is not in QRev's word|type|label form. For text marked with <major> and <minor>, "
            "pass the two passes with --comprehensibility and --adequacy."
        )
    marked = []
    for number, line in enumerate(lines, 1):
        try:
            if criterion and not tokens:
                marked.append(_tagged(line, criterion))
            else:
                marked.append([_token(token, criterion) for token in line.split()])
        except ValueError as error:
            raise InputError(f"line {number}: {error}") from error
    if not any(marked):
        raise InputError("the file is empty. Save it again.")
    return marked


def read_unmarked(stream: BinaryIO) -> list[str]:
    """The lines of a source text, which QRev also writes as tokens."""
    lines = read_lines(stream, [])
    if not _are_tokens(lines):
        return lines
    return [" ".join(token.rsplit("|", 2)[0] for token in line.split()) for line in lines]


def _are_tokens(lines: list[str]) -> bool:
    words = [word for line in lines[:50] for word in line.split() if len(word) < 200]
    return 2 * sum(bool(_TOKEN.fullmatch(word)) for word in words) > len(words)


def _graded(text: str, grade: int, kind: str, criterion: Criterion) -> Word:
    if criterion == "adequacy":
        return Word(text, grade, NONE, kind, "A" if text == OMISSION else "")
    return Word(text, NONE, grade, kind, "C" if text == OMISSION else "")


def _token(token: str, criterion: Criterion | None) -> Word:
    if token.count("|") < 2:
        raise ValueError("a word lacks its |type|label. Write it as word|None|None.")
    text, kind, written = token.rsplit("|", 2)
    label, kind = written.lower(), "" if kind.lower() == "none" else kind
    if kind.lower() == "issuetype":
        text, kind = "", text
    if criterion and label in _GRADES:
        return _graded(text, _GRADES[label], kind, criterion)
    if not criterion and label in _COMBINED:
        return Word(text, *_COMBINED[label], kind, _OMISSIONS.get(text, ""))
    if label in _GRADES:
        advice = "The file is one pass: name it after --comprehensibility or --adequacy."
    elif label in _COMBINED:
        advice = "The file holds both passes: name it on its own, without an option."
    else:
        advice = "Use None, Minor or Major in one pass, and the likes of A-Major+C-Minor for both."
    raise ValueError(f"the label “{written[:30]}” does not fit here. {advice}")


def _tagged(line: str, criterion: Criterion) -> Line:
    """A word that is marked in part takes the worst grade of its characters."""
    text, end = "", 0
    marks: list[tuple[int, str]] = []
    opened: list[tuple[int, str]] = []
    for tag in (*_TAG.finditer(line), None):
        run = line[end : tag.start() if tag else None]
        text += run
        marks += [max(opened, default=(NONE, ""))] * len(run)
        if tag:
            end, grade = tag.end(), _GRADES[tag[2].lower()]
            if not tag[1]:
                opened.append((grade, (tag[3] or "").strip().removeprefix("type=").strip("\"'“”")))
            elif not opened or opened.pop()[0] != grade:
                raise ValueError(f"</{tag[2]}> closes nothing. Add its opening tag, or delete it.")
    if opened:
        raise ValueError("a <major> or <minor> is never closed. Close it on the same line.")
    words: Line = []
    for found in _WORD.finditer(text):
        word, (start, end) = found[0], found.span()
        # The full stop after an XXX belongs to the word before it.
        if text.endswith(OMISSION, 0, start) and len(words) > 1 and not any(map(str.isalnum, word)):
            words[-2] = words[-2]._replace(text=words[-2].text + word)
        else:
            words.append(_graded(word, *max(marks[start:end]), criterion))
    return words
