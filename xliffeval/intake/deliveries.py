"""Decides which of the files that were read are deliveries, and counts each delivery once."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

import polars as pl

from xliffeval.intake.documents import Document
from xliffeval.intake.job import Outcome
from xliffeval.result import Row


def drop_side_files(outcomes: Sequence[Outcome]) -> list[str]:
    """Leaves out the TMs, glossaries and our own exports that lie beside deliveries.

    Returns their names. A file that the user named is always kept.
    """
    documents = [document for outcome in outcomes for document in outcome.contents.documents]
    names = {_base(document.name) for document in documents}
    any_delivery = any(document.role == "delivery" for document in documents)

    def is_side_file(document: Document) -> bool:
        if document.role != "table":
            return document.role == "memory" and any_delivery
        table = document.table
        exported = names & {_base(name) for name in table["file"].unique()} - {_base(document.name)}
        no_work = table["seconds"].count() == 0 and (table["origin"] == "unknown").all()
        edited = any(table[name].count() for name in ("suggestion", "fms") if name in table)
        return bool(exported) or (any_delivery and no_work and not edited)

    dropped = []
    for outcome in outcomes:
        kept = []
        for document in outcome.contents.documents:
            named = outcome.file.named and document.name == outcome.file.name
            if not named and is_side_file(document):
                dropped.append(document.name)
            else:
                kept.append(document)
        outcome.contents.documents = kept
    return dropped


def _base(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name


def count_once(table: pl.DataFrame, warnings: list[str]) -> pl.DataFrame:
    """Drops copies of a delivery, and earlier states whose finished work is all in a later one."""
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
        return table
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
        return table
    keys = pl.DataFrame(dropped, table.select("_job", "_document").schema, orient="row")
    return table.join(keys, on=keys.columns, how="anti", maintain_order="left")
