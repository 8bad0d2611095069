"""One job per delivery: read, pair, label and score one file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b

import polars as pl

from xliffeval.bands import UNTOUCHED, is_untouched
from xliffeval.columns import COLUMNS, SCHEMA, SCORES, header_key
from xliffeval.errors import InputError, errors_about
from xliffeval.intake.documents import Contents, Document, read_file
from xliffeval.intake.labels import Labels, mark_mt
from xliffeval.intake.logs import Logs
from xliffeval.intake.pairing import SentOut
from xliffeval.intake.paths import Found
from xliffeval.intake.scoring import Mapper, Scoring, score_together
from xliffeval.settings import Settings
from xliffeval.text import composed


@dataclass
class Outcome:
    """What a job sends back."""

    file: Found
    contents: Contents
    labels_used: set[int] = field(default_factory=set)
    marked_mt: int = 0


@dataclass
class Job:
    """All that is the same for every file of a batch."""

    settings: Settings
    labels: Labels
    scored: bool
    text: bool
    keep: frozenset[str]
    """Columns of the user's own to keep even without text, as header keys."""
    digests: bool = False
    """Add `_digest`, which stands for the texts in a bill's signature."""
    sent_out: SentOut | None = None
    logs: Logs | None = None

    def __call__(self, files: Sequence[Found], mapper: Mapper = map) -> list[Outcome]:
        """Small files come several at a time, because scoring them together is faster."""
        return self.finish([Outcome(file, self._read(file)) for file in files], mapper)

    def _read(self, file: Found) -> Contents:
        contents = read_file(file, self.settings)
        packed = Logs([document for document in contents.documents if document.role == "log"])
        contents.documents = [
            packed.merge(document) for document in contents.documents if document.role != "log"
        ]
        contents.documents += packed.rest(contents.warnings)
        return contents

    def finish(self, outcomes: list[Outcome], mapper: Mapper = map) -> list[Outcome]:
        """All that comes after reading."""
        scorings = []
        for outcome in outcomes:
            contents = outcome.contents
            documents, contents.documents = contents.documents, []
            for document in documents:
                try:
                    with errors_about(document.name):
                        complete = self._complete(document, outcome)
                        scorings += [Scoring(complete.table, self.settings)] if self.scored else []
                    contents.documents.append(complete)
                except InputError as error:
                    contents.failures.append(error.notice)
        scored = iter(score_together(scorings, self.settings, mapper))
        for document in (d for outcome in outcomes for d in outcome.contents.documents):
            table = next(scored) if self.scored else document.table
            document.table = table if self.text else table[[*filter(self._is_kept, table.columns)]]
        return outcomes

    def _complete(self, document: Document, outcome: Outcome) -> Document:
        if self.logs:
            document = self.logs.merge(document)
        if self.sent_out:
            document = self.sent_out.pair(document)
        table, marked = mark_mt(_fingerprint(document.table), self.settings.mt_from)
        outcome.marked_mt += marked
        table = self.labels.apply(table, outcome.labels_used)
        if self.digests:
            table = table.with_columns(_digest=_digests(table))
        return replace(document, table=_summarize_text(table, document.role))

    def _is_kept(self, column: str) -> bool:
        if header_key(column) in self.keep or column.startswith("_") or column == "exclude":
            return True
        is_text = column in COLUMNS and COLUMNS[column].kind == "text"
        return (column in SCHEMA or column in SCORES) and not is_text


def _fingerprint(table: pl.DataFrame) -> pl.DataFrame:
    """What the file itself says, before labels, for spotting the same delivery twice."""
    place = ("document", "target_lang", "id", "source")
    work = (*place, "target", "translator", "seconds", "words", "status", "origin", "match")
    return table.with_columns(
        _document=table.select("file", "document", "target_lang").hash_rows(),
        _place=table.select(place).hash_rows(),
        _work=table.select(*work, "suggestion").hash_rows(),
        _owner="vendor",
    )


def _digests(table: pl.DataFrame) -> pl.Series:
    """Unlike polars' hashes, these are the same on every machine."""
    texts = table["source"].fill_null("") + "\x1f" + table["target"].fill_null("")
    digests = (blake2b(text.encode(), digest_size=8).digest() for text in texts.to_list())
    return pl.Series([int.from_bytes(digest) for digest in digests], dtype=pl.UInt64)


def _summarize_text(table: pl.DataFrame, role: str) -> pl.DataFrame:
    """What the later steps need to know of the text, so that it need not be kept."""
    key = pl.Series(composed(table["source"])).str.strip_chars().hash()
    if role == "table":
        # A table may list the same sentences once for each translator.
        key ^= table["translator"].hash(1)
    # Rows that were saved without their text still say which of them were untouched.
    saved = pl.col("excluded").cast(pl.String) == UNTOUCHED if "excluded" in table else None
    return table.with_columns(
        _source=pl.when(pl.col("source").is_not_null())
        .then(key)
        .otherwise("_source" if "_source" in table else None),
        _untouched=pl.coalesce(is_untouched(), saved, False),
        match=pl.when(pl.col("origin").is_in(["tm", "repetition", "unknown"])).then("match"),
    ).drop("band", "excluded", strict=False)
