"""Joins a log that lists a whole project with the memory in which its tool saves translations.

OmegaT saves no bilingual file. Its memory holds each source once, in alphabetical order, and keeps
those that have left the project. So the rows are the log's, and the memory gives their final text.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypeAlias

import polars as pl
from rapidfuzz.distance import Levenshtein

from xliffeval.formats.registry import format_named
from xliffeval.formats.revisions import REVIEWED, final_text, keep_translators_version
from xliffeval.intake.documents import Document
from xliffeval.intake.normalize import normalize
from xliffeval.segment import Segment, from_table, to_table
from xliffeval.settings import Settings
from xliffeval.text import plain, untagged

_SURE_AGREEMENT = 0.9
_Entries: TypeAlias = dict[tuple[object, ...], list[Segment]]


def log_of(memory: Document, logs: Sequence[Document]) -> Document | None:
    """The log beside it or, for files that were moved or renamed, one that ends in its text."""
    path, agreement = PurePosixPath(memory.name), []
    held = _translations(memory.table)
    for log in logs:
        if (entry := format_named(log.format)) and entry.memory:
            if PurePosixPath(log.name).with_name(entry.memory) == path:
                return log
            logged = _translations(final_text(log.table))
            agreement.append((len(logged & held) / max(len(logged), 1), log))
    share, best = max(agreement, key=lambda pair: pair[0], default=(0, None))
    return best if share >= _SURE_AGREEMENT else None


def _translations(table: pl.DataFrame) -> set[tuple[str, ...]]:
    return set(table.select(untagged("source"), untagged("target").alias("t")).drop_nulls().rows())


def with_saved_text(log: Document, memory: Document) -> Document:
    """The log's rows as a delivery. Search and replace, for one, changes text without a visit."""
    entries: _Entries = defaultdict(list)
    for entry in from_table(memory.table.drop_nulls("target")):
        entries[tuple(entry.source or ())].append(entry)
    table = to_table(list(_completed(log.table, entries)))
    table = normalize(table, memory.name, "delivery", Settings())
    return replace(log, name=memory.name, role="delivery", table=table)


def _completed(log: pl.DataFrame, entries: _Entries) -> Iterator[Segment]:
    for row in from_table(log.drop("file", "_given", "_characters")):
        # An entry that names a document is an alternative translation for one place in it.
        found = [e for e in entries[tuple(row.source or ())] if e.document in (None, row.document)]
        found.sort(key=lambda entry: entry.document is not None)
        if found and row.target:
            found.sort(
                key=lambda entry: Levenshtein.distance(plain(entry.target), plain(row.target))
            )
        if found:
            saved, row.status = found[0], None
            row.extra = {k: v for k, v in (row.extra or {}).items() if k not in REVIEWED}
            row.comments, row.modified = saved.comments, saved.modified or row.modified
            if row.target and saved.translator not in (None, row.translator):
                keep_translators_version(row, row.target, saved.target, saved.translator)
            else:
                row.target, row.translator = saved.target, row.translator or saved.translator
        yield row
