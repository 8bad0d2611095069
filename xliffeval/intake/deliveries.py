"""Decides which of the files that were read are deliveries."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import polars as pl

from xliffeval.intake.documents import Document
from xliffeval.intake.job import Outcome


def is_delivery(document: Document, outcome: Outcome) -> bool:
    """Whether a document counts whatever else is in the batch, as one that the user named does."""
    if outcome.file.explicit and document.name == outcome.file.name:
        return True
    if document.role == "table":
        return _shows_work(document.table) and not _other_files(document)
    return document.role != "memory"


def drop_side_files(outcomes: Sequence[Outcome]) -> list[str]:
    """Leaves out the TMs, glossaries and our own exports that lie beside deliveries.

    Returns their names. A document whose rows were already taken stays.
    """
    documents = [document for outcome in outcomes for document in outcome.contents.documents]
    names = {_base(document.name) for document in documents}
    any_cat_file = any(document.role == "delivery" for document in documents)

    def is_side_file(document: Document) -> bool:
        if document.role == "memory":
            return any_cat_file
        is_glossary = any_cat_file and not _shows_work(document.table)
        return is_glossary or not names.isdisjoint(_other_files(document))

    dropped = []
    for outcome in outcomes:
        kept = []
        for document in outcome.contents.documents:
            sure = document.table.is_empty() or is_delivery(document, outcome)
            if sure or not is_side_file(document):
                kept.append(document)
            else:
                dropped.append(document.name)
        outcome.contents.documents = kept
    return dropped


def _shows_work(table: pl.DataFrame) -> bool:
    evidence = (table[name].count() for name in ("seconds", "suggestion", "fms") if name in table)
    # Labels have origins too, but no words.
    return any(evidence) or ((table["origin"] != "unknown") & table["words"].is_not_null()).any()


def _other_files(document: Document) -> set[str]:
    return {_base(name) for name in document.table["file"].unique()} - {_base(document.name)}


def _base(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name
