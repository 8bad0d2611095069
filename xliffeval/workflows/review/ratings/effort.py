"""Finds the post-edit of each rated output, for its edit rates and time."""

from pathlib import PurePosixPath

import polars as pl

from xliffeval.errors import InputError
from xliffeval.intake.batch import Batch
from xliffeval.notices import Notice
from xliffeval.workflows.review.judgements import Judgements
from xliffeval.workflows.review.ratings.reading import EDIT_RATES, EFFORT


def add_effort(judgements: Judgements, edits: Batch) -> None:
    """Where several people post-edited one output, it gets their mean."""
    judgements.warnings += edits.warnings
    judgements.failures += edits.failures
    judgements.inputs |= edits.inputs
    ratings = judgements.table
    stems = {name: PurePosixPath(name).stem for name in edits.table["file"].unique()}
    engines = ratings["engine"].drop_nulls().unique().str.to_lowercase()
    is_rated = pl.col("engine").str.to_lowercase().is_in(engines.implode())
    # Unless told otherwise, a file is one engine's output and is named after it.
    engine = pl.when(is_rated).then("engine").otherwise(pl.col("file").replace(stems))
    rows = edits.table.filter("_delivered").with_columns(engine=engine)
    keys = ["id"]
    if ratings["engine"].n_unique() > 1 or rows.select(is_rated.any()).item():
        keys.append("engine")
    if ratings["document"].count() and rows["document"].count():
        keys.append("document")
    if not (_tell_apart(rows, keys, "document") and _tell_apart(ratings, keys, "_segment")):
        said = (
            "Several segments have the same id, so the ratings cannot be matched with --edits. "
            "Give both a document column."
        )
        raise InputError(Notice("same ids", said))
    lowered = {f"_on_{name}": pl.col(name).str.to_lowercase() for name in keys}
    rows = rows.with_columns(**lowered)
    effort = rows.group_by(*lowered).agg(
        pl.mean(*EDIT_RATES), seconds=pl.mean("_seconds"), _words=pl.mean("words"), _found=True
    )
    joined = (
        ratings.drop(EFFORT, strict=False)
        .with_columns(**lowered)
        .join(effort, on=list(lowered), how="left", maintain_order="left")
    )
    outputs = joined.unique(["_segment", "engine"])
    missing = outputs["_found"].null_count()
    if missing == outputs.height:
        said = (
            "No rated output is in --edits. They are matched by {keys}, and a file without an "
            "engine column by its name."
        )
        raise InputError(Notice("unmatched", said, keys=" and ".join(keys)))
    if missing:
        said = (
            "{n:,} of {all:#rated output} are not in --edits, and are left out of the correlations."
        )
        judgements.warnings.append(Notice("unmatched", said, n=missing, all=outputs.height))
    judgements.table = joined.with_columns(words=pl.coalesce("_words", "words")).drop(
        *lowered, "_found", "_words"
    )


def _tell_apart(table: pl.DataFrame, keys: list[str], name: str) -> bool:
    return table.n_unique([*{*keys, name}]) == table.n_unique(keys)
