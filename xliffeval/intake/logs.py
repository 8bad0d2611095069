"""Merges time logs (Qualitivity, OmegaT) into the deliveries that they describe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import polars as pl

from xliffeval.errors import InputError
from xliffeval.formats.registry import registry
from xliffeval.intake.counterparts import Copy, Counterparts, align, copies, nearest
from xliffeval.intake.documents import Document, format_of
from xliffeval.intake.pairing import offered, take_offers
from xliffeval.intake.paths import Found
from xliffeval.intake.saved_memories import log_of, with_saved_text
from xliffeval.result import counted
from xliffeval.text import untagged


@cache
def _log_suffixes() -> set[str]:
    return {s for entry in registry().formats if entry.role == "log" for s in entry.extensions}


def is_log(file: Found) -> bool:
    try:
        return file.path.suffix.lower() in _log_suffixes() and format_of(file.path).role == "log"
    except InputError:
        return False


class Logs:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = {
            copy: document for document in documents for copy in copies(document.table)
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
        offers = {}
        for delivered in copies(table):
            log = self._log_of(delivered, document)
            if log is None:
                continue
            logged = offered(log, ("suggestion",))
            times = log.table.select("seconds", "translator", "origin").rows()
            rows = self.merged.setdefault(log, set())
            for ours, theirs in align(delivered, log):
                if len(ours) == len(theirs) == 1:
                    row, entry = delivered.table["_row"][ours[0]], theirs[0]
                    time, person, origin = times[entry]
                    seconds[row], people[row] = seconds[row] or time, people[row] or person
                    if logged[entry].text or origin != "unknown":
                        offers[row] = logged[entry]
                    rows.add(entry)
        table = take_offers(table, offers, as_sent=False).with_columns(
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

    def _log_of(self, delivered: Copy, document: Document) -> Copy | None:
        """Of several translators' logs of one document, the one that ends in the delivered text."""
        targets = set(_targets(delivered))
        agreement = {
            log: sum(target in targets for target in _targets(log)) / log.table.height
            for log in self.counterparts.of(delivered, all_named=True)
        }
        most = max(agreement.values(), default=0)
        best = nearest([log for log, share in agreement.items() if share == most], delivered)
        if len(best) > 1 and not all(
            log.table["seconds"].equals(best[0].table["seconds"]) for log in best
        ):
            names = " and ".join(self.documents[log].name for log in best[:2])
            raise InputError(f"{names} could both be its log. Put each beside its own delivery.")
        return best[0] if best else None

    def rest(self, warnings: list[str]) -> list[Document]:
        """The logs of documents that were not delivered with them stand as rows of their own."""
        alone = []
        for log, document in self.documents.items():
            if log not in self.merged:
                alone.append(replace(document, table=log.table.drop("_row")))
            elif lost := log.table.height - len(self.merged[log]):
                warnings.append(
                    f"{document.name}: {counted(lost, 'logged segment')} match no delivered source "
                    "text, so their times are left out."
                )
        return alone


def _targets(copy: Copy) -> list[str]:
    return (
        copy.table.select(untagged("target").str.strip_chars().drop_nulls()).to_series().to_list()
    )
