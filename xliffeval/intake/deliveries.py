"""Decides which of the files that were read are deliveries, and counts each delivery once."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

import polars as pl

from xliffeval.intake.documents import Document
from xliffeval.intake.job import Outcome
from xliffeval.result import Row


def is_delivery(document: Document, outcome: Outcome) -> bool:
    """Whether a document counts whatever else is in the batch, as one that the user named does."""
    if outcome.file.named and document.name == outcome.file.name:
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
    return any(evidence) or (table["origin"] != "unknown").any()


def _other_files(document: Document) -> set[str]:
    return {_base(name) for name in document.table["file"].unique()} - {_base(document.name)}


def _base(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name


def count_once(table: pl.DataFrame, warnings: list[str]) -> pl.Series | None:
    """The rows to keep, unless it is all of them.

    Copies of a delivery go, and so do earlier states whose finished work is all in a later one.
    """
    done = pl.col("status").ne_missing("untranslated") & ~pl.col("_untouched")
    documents = (
        table.lazy()
        .group_by("_job", "_document", maintain_order=True)
        .agg(
            pl.col("file", "_owner").first(),
            text=pl.col("_place").sum(),
            content=pl.col("_work").sum(),
            people=pl.col("translator").drop_nulls().unique().hash().sum(),
            done=done.sum(),
            rows=pl.len(),
        )
        .filter(pl.col("text").is_duplicated())
        .collect()
    )
    if documents.is_empty():
        return None
    versions = defaultdict(list)
    for document in documents.sort(pl.col("_owner").is_null(), maintain_order=True).to_dicts():
        versions[document["text"]].append(document)
    partial = documents.filter(pl.col("done") < pl.col("done").max().over("text"))["text"]
    work = {
        (job, key): set(rows)
        for job, key, rows in table.lazy()
        .filter(
            done
            & pl.col("_job").is_in(
                documents.filter(pl.col("text").is_in(partial.implode()))["_job"].implode()
            )
        )
        .group_by("_job", "_document")
        .agg("_work")
        .collect()
        .iter_rows()
    }
    dropped, notes = [], dict[str, None]()
    for group in versions.values():
        fullest = max(group, key=lambda document: document["done"])
        seen: dict[tuple[int, str | None], Row] = {}
        by_people: dict[int, str] = {}
        for document in group:
            key, file = (document["_job"], document["_document"]), document["file"]
            twin = seen.get((document["content"], document["_owner"]))
            # What one table lists twice, it means twice.
            if twin and twin["_job"] != document["_job"]:
                notes[f"{file} is the same delivery as {twin['file']}, and counts once."] = None
            elif (
                document["done"] < fullest["done"]
                and document["_owner"] in (None, fullest["_owner"])
                and work.get(key, set()) <= work[fullest["_job"], fullest["_document"]]
            ):
                notes[f"{file} is an earlier state of {fullest['file']}, and is left out."] = None
            else:
                seen[document["content"], document["_owner"]] = document
                seen.setdefault((document["content"], None), document)
                other = by_people.setdefault(document["people"], file)
                if other != file and document["people"]:
                    notes[
                        f"{file} and {other} are two versions of one document by the same people. "
                        "Both count; if one replaces the other, pass only that one."
                    ] = None
                continue
            dropped.append(key)
    warnings += notes
    if not dropped:
        return None
    keys = pl.DataFrame(dropped, table.select("_job", "_document").schema, orient="row")
    return ~table.select("_job", "_document").hash_rows().is_in(keys.hash_rows().implode())
