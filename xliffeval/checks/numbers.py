"""Numbers that were changed, lost or added. One that is only written another way is no fault."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

import polars as pl

from xliffeval.checks import locales
from xliffeval.checks.numerals import Numeral, numerals
from xliffeval.checks.suspects import examine
from xliffeval.checks.tags import words_and_tags

_DIGITS = r"[-−–]?[\d¼-¾⅐-⅞]+(?:[.,]\d+)*"
_MAYBE_THOUSANDS = r"\d[.,]\d{3}(\D|$)"
_DAY_AND_MONTH = re.compile(r"(?<![\d.])([0-3]?[0-9])(?:\. ?|/)(0?[1-9]|1[0-2])(?![.,/]?\d)")
_SPACED_DIGITS = re.compile(r"\d[\s'’]\d")
_ROUNDING = 0.05
"""How far a converted measure may be from the exact one."""
_MOST_NUMBERS = 200
"""In a text with more, which is a table of figures, they have to agree as they stand."""


_Differences: TypeAlias = tuple[list[Numeral], list[Numeral]]
"""The numbers that only the source has, and those that only the target has."""


class _Side(NamedTuple):
    text: str
    language: str | None
    numerals: list[Numeral]


def faults(rows: pl.DataFrame) -> pl.DataFrame:
    source, target = (
        pl.col(name).str.replace_all(",", ".", literal=True).str.extract_all(_DIGITS)
        for name in ("source", "target")
    )
    is_ambiguous = pl.col("source").str.contains(_MAYBE_THOUSANDS)
    rows = rows.filter((source != target) | is_ambiguous)
    return examine(rows.filter((source.list.sort() != target.list.sort()) | is_ambiguous), _faults)


def _faults(
    source: str, target: str, tags: str | None, source_lang: str | None, target_lang: str | None
) -> Iterator[str]:
    source, target = (words_and_tags(text, tags)[0] for text in (source, target))

    def unexplained(source: str, target: str, spaces_group: bool = True) -> _Differences:
        sides = (source, source_lang), (target, target_lang)
        return _unexplained(*(_Side(*side, [*numerals(*side, spaces_group)]) for side in sides))

    if not any(differences := unexplained(source, target)):
        return
    # "5 100" may be two numbers, and "31.12." a day and a month.
    days = _days_only(source, target, target_lang), _days_only(target, source, source_lang)
    if days != (source, target) and not any(unexplained(*days)):
        return
    if _SPACED_DIGITS.search(source + target) and not any(unexplained(source, target, False)):
        return
    for lost, added in zip_longest(*differences):
        if not (lost and added):
            yield f"{lost.written} is missing" if lost else f"{added.written} is added"
        elif lost.written == added.written:
            yield f"{lost.written} is another number in the target language"
        else:
            yield f"{lost.written} became {added.written}"


def _days_only(text: str, other: str, language: str | None) -> str:
    """Without the months of its short dates, where the other text has their names."""
    return _DAY_AND_MONTH.sub(
        lambda date: date[1] if locales.names_month(other, int(date[2]), language) else date[0],
        text,
    )


def _unexplained(source: _Side, target: _Side) -> _Differences:
    spare: dict[str, list[Numeral]] = {}
    for numeral in sorted(target.numerals, key=lambda numeral: numeral.is_month):
        spare.setdefault(numeral.value, []).append(numeral)
    ours = sorted(source.numerals, key=lambda numeral: numeral.is_month)
    lost = [n for n in ours if not (spare.get(n.value) and spare[n.value].pop(0))]
    added = [numeral for same in spare.values() for numeral in same]
    if len(source.numerals) + len(target.numerals) > 2 * _MOST_NUMBERS:
        return lost, added
    lost, added = (
        [n for n in lost if not _is_explained(n, source, target, added)],
        [n for n in added if not _is_explained(n, target, source, lost)],
    )
    # Many languages count what English only gives an article: "a day", "1日".
    return lost, [numeral for numeral in added if lost or numeral.value != "1"]


def _is_explained(numeral: Numeral, own: _Side, other: _Side, left: Sequence[Numeral]) -> bool:
    """`left` are the other side's numbers that have no equal."""
    if any(numeral.readings & each.readings for each in left):
        return True
    if _is_repeat(numeral, own, other):
        return True
    # A conversion may stand beside the original measure.
    if any(_converts(numeral, n) or _converts(n, numeral) for n in other.numerals):
        return True
    if numeral.is_month and locales.names_month(other.text, int(numeral.value), other.language):
        return True
    wholes = (int(reading) for reading in numeral.readings if re.fullmatch(r"\d{1,13}", reading))
    return any(locales.spells(other.text, whole, other.language) for whole in wholes)


def _is_repeat(numeral: Numeral, own: _Side, other: _Side) -> bool:
    """`Annex 1 … Annex 1` may become `Annex 1 … it`, but not `Annex 1 … Annex`."""
    ours, theirs = (
        [n.follows for n in s.numerals if n.value == numeral.value] for s in (own, other)
    )
    if len(theirs) < len(set(ours)):
        return False
    labels = re.findall(r"\w+", other.text.casefold()).count(theirs[0])
    return labels <= sum(n.follows == theirs[0] for n in other.numerals)


def _converts(measure: Numeral, other: Numeral) -> bool:
    if not (measure.metric and re.fullmatch(r"-?\d{1,13}(\.\d+)?", other.value)):
        return False
    return any(math.isclose(float(other.value), each, rel_tol=_ROUNDING) for each in measure.metric)
