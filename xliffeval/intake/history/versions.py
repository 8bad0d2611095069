"""What History knows of each version of a document and of its rows. None of it is text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import polars as pl

from xliffeval.bands import DONE_BEFORE, is_exact_match
from xliffeval.intake.documents import Document
from xliffeval.intake.labels import is_excluded
from xliffeval.intake.vendors import Aliases
from xliffeval.text import untagged

MARKS = ("_document", "_content", "_wording", "_offer", "_text", "_final")
"""The hashes that stand for the texts, which may be gone by the time History runs."""
BATCH_ROWS = 3
"""So many rows with one stamp were stamped by a batch operation."""
_CONTENT = (
    *("document", "target_lang", "id", "source", "suggestion", "target", "translator", "seconds"),
    *("words", "status", "locked", "origin", "match", "modified", "_identity"),
)


def file_marks() -> dict[str, pl.Expr]:
    """Of what the file itself says, before labels and the copy that was sent out."""
    return {
        "_document": pl.struct("file", "document", "target_lang").hash(),
        "_content": pl.struct(pl.col(_CONTENT).hash()).hash(),
    }


def text_marks(table: pl.DataFrame) -> dict[str, pl.Expr]:
    """Tools respell tags and spaces, so only `_final` has them."""

    def loose(name: str) -> pl.Expr:
        text = untagged(name).str.replace_all(" ", "", literal=True)
        return pl.when(pl.col(name).is_not_null()).then(text.hash())

    final = pl.coalesce(name for name in ("reviewed_target", "target") if name in table)
    return {
        "_wording": loose("source"),
        "_offer": loose("suggestion"),
        "_text": loose("target"),
        "_final": final.hash(),
    }


class Row(NamedTuple):
    number: int
    """Its place in the table."""
    wording: int | None
    characters: int
    words: float
    identity: str | None
    origin: str | None
    match: int | None
    suggestion: int | None
    text: int | None
    final: int
    edited: bool | None
    exact: bool
    """An unedited 100% match, whose stamps may be its TM entry's."""
    finished: bool
    by_hand: bool | None
    approved: bool
    locked: bool
    created: int | None
    creator: str | None
    modified: int | None
    seconds: float | None
    person: str | None
    """Who translated it, as far as this version tells."""
    last_person: str | None
    vendor: str | None
    """From a label, folder or package, and so not from a login."""
    follows: bool
    """Somebody else had finished it before this version was sent out."""

    @property
    def owner(self) -> str | None:
        return self.vendor or self.person


class Progress(NamedTuple):
    """Orders versions where nothing better does. The name comes last, as it proves nothing."""

    own_words: float
    last_stamp: int
    editing: float
    file: str


@dataclass(eq=False)
class Version:
    """One document in one target language, as one file has it."""

    number: int
    part: int
    file: str
    tool: str
    """Identities and stamps can be compared within one format."""
    document: str | None
    language: str | None
    job: str | None
    """From a label."""
    role: str | None
    """From a label."""
    claim: str | None
    """Whose it is by a label, folder or package."""
    content: int
    sources: int
    """A hash of them all."""
    first_row: int
    size: int
    has_source: bool
    has_identities: bool
    has_work: bool
    """It has a finished row that is more than a 100% match."""
    is_timed: bool
    is_left_out: bool
    kept_text: float
    """The word-weighted sum of its fuzzy scores."""
    rows: list[Row] = field(default_factory=list)
    """Filled in only where it has to be compared."""

    @property
    def claimant(self) -> str:
        return (self.claim or "").lower()

    @cached_property
    def words(self) -> float:
        return sum(row.words for row in self.rows)

    @cached_property
    def own_work(self) -> set[int]:
        """The rows that a person finished, rather than pre-translation."""
        if self._is_pretranslated():
            return set()
        people = {row.last_person for row in self.rows if row.finished and not row.exact} - {None}

        def is_own(row: Row) -> bool:
            if not row.exact or row.seconds:
                return True
            return row.last_person in people if row.by_hand is None else row.by_hand

        return {row.number for row in self.rows if row.finished and is_own(row)}

    def _is_pretranslated(self) -> bool:
        """It is no vendor's, and all that it has was confirmed at once and unedited."""
        return (
            not self.claim
            and all(
                row.edited is False
                and not row.seconds
                and (not row.modified or row.modified in self.batch_stamps)
                for row in self.rows
                if row.finished and not row.exact
            )
            and self.has_work
        )

    @cached_property
    def batch_stamps(self) -> set[int | None]:
        least = min(BATCH_ROWS, len(self.rows))
        stamps = Counter(row.created for row in self.rows), Counter(r.modified for r in self.rows)
        return {stamp for each in stamps for stamp, rows in each.items() if rows >= least}

    @cached_property
    def progress(self) -> Progress:
        done = sum(row.words for row in self.rows if row.number in self.own_work)
        latest = max((row.modified or 0 for row in self.rows), default=0)
        return Progress(done, latest, -self.kept_text, self.file)


def numbered(table: pl.DataFrame) -> pl.Series:
    """Each row's version, counted from 0 in the table's order."""
    key = table.select("_part", "_document", "target_lang", "job").hash_rows()
    distinct = key.unique(maintain_order=True)
    return key.replace_strict(distinct, range(len(distinct)), return_dtype=pl.UInt32)


def versions_of(table: pl.DataFrame, documents: Sequence[Document]) -> list[Version]:
    """Needs `_version`. The documents are by `_part`."""
    tools = [each.role if each.role == "table" else each.format for each in documents]
    found = (
        table.lazy()
        .with_row_index("_row")
        .group_by("_version")
        .agg(
            pl.col("_part", "file", "document", "target_lang", "job", "_role").first(),
            claim=pl.coalesce("vendor", "_owner").drop_nulls().min(),
            content=pl.col("_content").sum(),
            sources=pl.col("_wording").sum(),
            first_row=pl.col("_row").first(),
            size=pl.len(),
            has_source=pl.col("_wording").count() > 0,
            has_identities=pl.col("_identity").count() > 0,
            has_work=is_worked_on().any(),
            is_timed=pl.col("seconds").count() > 0,
            is_left_out=is_excluded().all() if "exclude" in table else False,
            kept_text=(pl.col("fms") * pl.col("words")).sum() if "fms" in table else 0.0,
        )
        .sort("_version")
        .collect()
    )
    return [
        Version(number, part, file, tools[part], *rest)
        for number, part, file, *rest in found.iter_rows()
    ]


def is_finished() -> pl.Expr:
    return pl.col("status").ne_missing("untranslated") & ~pl.col("_untouched")


def is_edited() -> pl.Expr:
    return pl.coalesce(pl.col("_text") != pl.col("_offer"), ~pl.col("_as_offered"))


def is_worked_on() -> pl.Expr:
    """Finished, and more than a 100% match as the TM gave it."""
    return is_finished() & (~is_exact_match() | is_edited().fill_null(False))


def is_approved() -> pl.Expr:
    """A reviewer has approved or rejected it."""
    return pl.col("status").eq_missing("reviewed") | pl.col("_rejected").fill_null(False)


def last_person(table: pl.DataFrame) -> pl.Expr:
    return pl.coalesce(name for name in ("reviewer", "_modified_by", "translator") if name in table)


def fill_rows(
    table: pl.DataFrame, groups: Sequence[Sequence[Version]], aliases: Aliases
) -> Iterator[Sequence[Version]]:
    """Each group has its rows until the next is asked for."""
    if not groups:
        return
    numbers = [version.number for group in groups for version in group]

    def known(name: pl.Expr) -> pl.Expr:
        logins = table.select(name.unique().drop_nulls()).to_series()
        return name.replace_strict(
            logins, aliases.keys(logins), default=None, return_dtype=pl.String
        )

    rows = (
        table.lazy()
        .with_row_index("_row")
        .filter(pl.col("_version").is_in(numbers))
        .sort(pl.col("_version").replace_strict(numbers, range(len(numbers))), maintain_order=True)
        .select(
            "_row",
            "_wording",
            pl.col("_characters", "words").fill_null(0),
            "_identity",
            pl.when(pl.col("origin") != "unknown").then("origin"),
            "match",
            "_offer",
            "_text",
            "_final",
            edited=is_edited(),
            exact=~is_edited().fill_null(False) & is_exact_match(),
            finished=is_finished(),
            by_hand="_by_hand",
            approved=is_approved(),
            locked=pl.col("locked").fill_null(False),
            created=pl.col("_created").dt.epoch("s"),
            creator=known(pl.col("_created_by")),
            modified=pl.col("modified").dt.epoch("s"),
            seconds=pl.col("seconds").round(1),
            person=known(pl.col("translator")),
            last_person=known(last_person(table)),
            vendor=pl.col("vendor").str.to_lowercase(),
            follows=pl.col("_withheld").eq_missing(DONE_BEFORE)
            | pl.col("stage").eq_missing("revision"),
        )
        .collect()
        .iter_rows()
    )
    for group in groups:
        for version in group:
            version.rows = list(map(Row._make, islice(rows, version.size)))
        yield group
        for version in group:
            version.rows = []
            vars(version).pop("own_work", None)
