"""Merges time logs (Qualitivity, OmegaT) into the deliveries that they describe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import polars as pl

from xliffeval.errors import InputError
from xliffeval.formats.registry import registry
from xliffeval.intake.counterparts import Copy, Counterparts, align, copies, nearest
from xliffeval.intake.documents import Document
from xliffeval.intake.offers import OFFERED, Offer, offered, take_offers, with_offers
from xliffeval.intake.other_files import format_of
from xliffeval.intake.paths import Found
from xliffeval.intake.saved_memories import log_of, with_saved_text
from xliffeval.notices import Notice, about
from xliffeval.text import untagged


@cache
def _log_suffixes() -> set[str]:
    return {s for entry in registry().formats if entry.role == "log" for s in entry.extensions}


def is_log(file: Found) -> bool:
    try:
        return file.path.suffix.lower() in _log_suffixes() and format_of(file.path).role == "log"
    except InputError:
        return False


class _Entry(NamedTuple):
    """What a log says about one delivered row."""

    row: int
    seconds: float | None
    translator: str | None
    offer: Offer | None
    is_final: bool
    """It ends in the delivered text."""


class Logs:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = {
            copy: document
            for document in documents
            for copy in copies(with_offers(document.table, ["suggestion"]))
        }
        self.logs = documents
        self.counterparts = Counterparts(self.documents)
        self.merged: dict[Copy, set[int]] = {}

    def merge(self, document: Document) -> Document:
        """Gives the document's rows their logged times and suggestions."""
        if not self.documents or document.role == "table":
            return document
        if document.role == "memory":
            return self._merge_memory(document)
        table = document.table
        seconds, people = table["seconds"].to_list(), table["translator"].to_list()
        offers: list[Offer | None] = [None] * table.height
        for delivered in copies(table):
            for place, entry in self._entries_for(delivered).items():
                row = delivered.table["_row"][place]
                seconds[row] = seconds[row] or entry.seconds
                people[row] = people[row] or entry.translator
                offers[row] = entry.offer
        table = take_offers(table, offers).with_columns(
            seconds=pl.Series(seconds, dtype=pl.Float64),
            translator=pl.Series(people, dtype=pl.String),
        )
        return replace(document, table=table)

    def _merge_memory(self, memory: Document) -> Document:
        """The memory that a log's tool saves its work in is the delivery. Others stay memories."""
        log = log_of(memory, self.logs)
        own = [copy for copy, document in self.documents.items() if document is log]
        if log is None or any(copy in self.merged for copy in own):
            return memory
        self.merged.update((copy, set(range(copy.table.height))) for copy in own)
        return with_saved_text(log, memory)

    def _entries_for(self, delivered: Copy) -> dict[int, _Entry]:
        """By row, from the log that most often ends in the delivered text, and its other parts."""
        logs = {log: _entries(delivered, log) for log in self.counterparts.of(delivered)}
        if not logs:
            return {}
        fit = {
            log: (sum(e.is_final for e in found.values()), len(found))
            for log, found in logs.items()
        }
        best = nearest([log for log in logs if fit[log] == max(fit.values())], delivered)
        taken = dict(logs[best[0]])
        for log in sorted(logs, key=lambda log: log is not best[0]):
            if log is best[0] or _take_in(taken, logs[log]):
                self.merged.setdefault(log, set()).update(entry.row for entry in logs[log].values())
            elif log in best:
                names = " and ".join(self.documents[copy].name for copy in (best[0], log))
                raise InputError(
                    f"{names} could both be its log. Put each beside its own delivery."
                )
        return taken

    def rest(self, warnings: list[Notice]) -> list[Document]:
        """The logs of documents that were not delivered with them stand as rows of their own."""
        alone = []
        for log, document in self.documents.items():
            if log not in self.merged:
                alone.append(replace(document, table=log.table.drop("_row", "_bare", *OFFERED)))
            elif lost := log.table.height - len(self.merged[log]):
                said = (
                    "{rows:#logged segment} match no delivered source, so their time is left out."
                )
                warnings.append(about(document.name, Notice("unmatched log", said, rows=lost)))
        return alone


def _entries(delivered: Copy, log: Copy) -> dict[int, _Entry]:
    """By delivered row. A time cannot be shared out, so split and joined rows get none."""
    offers, finals, targets = offered(log), _targets(log), _targets(delivered)
    facts = log.table.select("seconds", "translator", "origin").rows()
    entries = {}
    for ours, theirs in align(delivered, log):
        if len(ours) == len(theirs) == 1:
            place, row = ours[0], theirs[0]
            seconds, translator, origin = facts[row]
            offer = offers[row] if offers[row].text or origin != "unknown" else None
            is_final = finals[row] is not None and finals[row] == targets[place]
            entries[place] = _Entry(row, seconds, translator, offer, is_final)
    return entries


def _take_in(taken: dict[int, _Entry], other: dict[int, _Entry]) -> bool:
    """Adds another log, if it is an overlapping export or another sitting of the same work.

    Somebody else's log of the same document has the same rows, with other times.
    """
    shared = other.keys() & taken.keys()
    new = other.keys() - shared
    same_times = sum(other[place].seconds == taken[place].seconds for place in shared)
    is_overlap = 2 * same_times > len(shared)
    finals = sum(other[place].is_final for place in new)
    is_sitting = len(new) > len(shared) and 2 * finals > len(new)
    if not (is_overlap or is_sitting):
        return False
    for place in shared:
        # Of two visits, the one that did not end in the delivered text came first.
        first, last = sorted((taken[place], other[place]), key=lambda entry: entry.is_final)
        times = [entry.seconds for entry in (first, last) if entry.seconds]
        seconds = (max(times) if is_overlap else sum(times)) if times else None
        taken[place] = first._replace(seconds=seconds, is_final=last.is_final)
    taken.update((place, other[place]) for place in new)
    return True


def _targets(copy: Copy) -> list[str | None]:
    return copy.table.select(untagged("target").str.strip_chars()).to_series().to_list()
