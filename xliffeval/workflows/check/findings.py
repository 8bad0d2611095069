"""What `check` found, in plain words: the answer first, then what is riskiest."""

from collections.abc import Iterator, Sequence

import polars as pl

from xliffeval.checks import names
from xliffeval.checks.problems import is_fuzzy
from xliffeval.notices import Excerpt, File, Notice, Person
from xliffeval.result import Row

METHOD = [
    "Finished segments are checked as they were last confirmed. A segment counts once for each "
    "check that it fails, and rates are per 1,000 source words of the checked segments.",
    "A number may be written another way, such as in words or as a date. Names, titles, quotations "
    "and code may stay in the source language, and terms may be inflected.",
    "The checks compare forms. They do not read for meaning, and they change no bill.",
]
_FAULTS = {
    names.NUMBERS: "a changed, missing or added number",
    names.TAGS: "broken tags or placeholders",
    names.UNTRANSLATED: "text left in the source language",
    names.UNEDITED_FUZZY: "a fuzzy match that was confirmed without an edit",
    names.GLOSSARY: "a glossary term missing, or a forbidden one",
    names.INCONSISTENT: "another translation than the same source has elsewhere in the job",
}
_ENOUGH_TO_RANK = 3
"""Problems. One or two may happen to anybody."""


def findings(
    table: pl.DataFrame,
    rows: pl.DataFrame,
    problems: pl.DataFrame,
    vendors: list[Row],
    checks: Sequence[str],
) -> Iterator[Notice]:
    """`problems` has the gravest first."""
    if problems.is_empty():
        yield Notice("checked", "No problem was found in {n:#segment}.", n=rows.height)
    else:
        words, flagged = rows["words"].sum(), problems["row"].n_unique()
        said = f"{{n:,}} of {{all:#segment}} {'has' if flagged == 1 else 'have'} a problem"
        said += ", which makes {rate:.1f} problems per 1,000 words." if words else "."
        rate = 1000 * problems.height / (words or 1)
        yield Notice("checked", said, n=flagged, all=rows.height, rate=rate)
        gravest, *others = map(_fault, problems.partition_by("check"))
        yield gravest
        yield from _worst_vendor(vendors)
        yield from others
        if left := problems["in_suggestion"].sum():
            said = "In {n:,} of {all:#problem}, the fault was in the suggestion and was left there."
            yield Notice("left in", said, n=left, all=problems.height)
    yield from _not_checked(table, rows, checks)


def _fault(problems: pl.DataFrame) -> Notice:
    first = problems.row(0, named=True)
    said = f"{{n:#segment has/segments have}} {_FAULTS[first['check']]}"
    said += ": {file}" if problems.height == 1 else ". The first is in {file}"
    place = {"file": File(first["file"]), "id": Excerpt(first["id"])}
    said += ", segment {id}." if first["id"] else "."
    return Notice(first["check"], said, n=problems.height, **place)


def _worst_vendor(vendors: list[Row]) -> Iterator[Notice]:
    rated = [row for row in vendors if row["per_1000"] is not None]
    ranked = (row for row in rated if row["vendor"] and row["problems"] >= _ENOUGH_TO_RANK)
    worst = max(ranked, key=lambda row: row["per_1000"], default=None)
    others = [row for row in rated if row is not worst]
    if not (worst and others):
        return
    rest = 1000 * sum(row["problems"] for row in others) / sum(row["words"] for row in others)
    if worst["per_1000"] > rest:
        said = (
            "{vendor:q} has {rate:.1f} problems per 1,000 words, against {rest:.1f} for the rest."
        )
        yield Notice(
            "vendor", said, vendor=Person(worst["vendor"]), rate=worst["per_1000"], rest=rest
        )


def _not_checked(
    table: pl.DataFrame, rows: pl.DataFrame, checks: Sequence[str]
) -> Iterator[Notice]:
    lacking = rows.filter(is_fuzzy(), pl.col("suggestion").is_null()).height
    if lacking and names.UNEDITED_FUZZY in checks:
        said = (
            "The files do not keep what {n:#fuzzy match/fuzzy matches} offered, so an unedited one "
            "cannot be seen. Pass the files as they were sent out with --before."
        )
        yield Notice("no suggestions", said, n=lacking)
    if skipped := table.height - rows.height:
        said = "Not checked, as locked, excluded, unfinished or without text: {n:#segment}."
        yield Notice("left out", said, n=skipped)
    if names.GLOSSARY not in checks:
        yield Notice("no glossary", "Terms were not checked. For that, give --glossary.")
