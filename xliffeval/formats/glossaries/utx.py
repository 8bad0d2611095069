"""UTX: tab-separated terms, whose last comment line before them names the columns."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from xliffeval.errors import InputError
from xliffeval.formats.glossaries.concepts import Concept, Term, rows, status_of
from xliffeval.formats.interface import Reading
from xliffeval.formats.lines import to_text
from xliffeval.formats.pairs import UNKNOWN
from xliffeval.notices import Notice
from xliffeval.segment import Segment

_PAIR = re.compile(r"\b(?:src:)?([a-z]{2,3}(?:[-_]\w+)*) ?/ ?(?:tgt:)?([a-z]{2,3}(?:[-_]\w+)*)\b")
_TERM = re.compile(r"(?:src|tgt|term):(?!pos$)([a-z]{2,3}(?:[-_]\w+)*)")


def read_utx(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    first, *lines = re.split(r"\r\n?|\n", to_text(stream.read(), reading.warnings))
    pair = _PAIR.search(first)
    names: list[str] = []
    terms: dict[str, str] = {}
    concepts: dict[object, Concept] = {}
    unknown: set[str] = set()
    for number, line in enumerate(lines, 2):
        cells = [" ".join(cell.split()) for cell in line.removeprefix("#").split("\t")]
        if line.startswith("#") and not terms:
            names = [cell.lower() for cell in cells]
            terms = _term_columns(names, pair)
        if line.startswith("#") or not any(cells):
            continue
        if not terms or len(cells) < 2:
            said = "line {line} has no tab, or no line above names the columns. Export it again."
            raise InputError(Notice("damaged", said, line=number))
        row = dict(zip(names, cells, strict=False))
        concept = Concept([], row.get("comment") or None)
        concept = concepts.setdefault(row.get("concept id") or number, concept)
        concept.terms.extend(
            term for term in _terms(row, terms, unknown) if term not in concept.terms
        )
    return rows(list(concepts.values()), next(iter(terms.values()), None), unknown, reading)


def _term_columns(names: list[str], pair: re.Match[str] | None) -> dict[str, str]:
    """With their languages, which are in the first line before UTX 1.20."""
    plain = {"src": pair[1] if pair else UNKNOWN, "tgt": pair[2] if pair else UNKNOWN}
    found = {n: term[1] if (term := _TERM.fullmatch(n)) else plain.get(n) for n in names}
    return {name: language for name, language in found.items() if language}


def _terms(row: dict[str, str], columns: dict[str, str], unknown: set[str]) -> Iterator[Term]:
    for place, (name, language) in enumerate(columns.items()):
        # A status for the whole line is about its translation.
        of_line = row.get("term status") if place > 0 else None
        status = row.get(f"term status:{language.lower()}") or of_line
        spelled = re.sub("(?i)^approved$", "preferred", status or "")
        if row.get(name):
            yield Term(language, row[name], status_of([("status", spelled)], unknown))
