"""Reads error annotations: tables, filled sheets, and XLIFF with ITS quality issues."""

import re
from pathlib import Path

import polars as pl

from xliffeval.errors import InputError, WrongKindError, errors_about
from xliffeval.formats.its import read_issues
from xliffeval.intake.other_files import format_of
from xliffeval.languages import pair_labels
from xliffeval.notices import Excerpt, File, Notice, about
from xliffeval.options import Inputs
from xliffeval.segment import Schema, to_table, with_missing
from xliffeval.text import count_words, untagged
from xliffeval.workflows.review.judgements import COMMON, Judgements, place_of, with_ids
from xliffeval.workflows.review.key import Key

NO_ERROR = "No error"
ERRORS_IN_A_ROW = 5
SCHEMA: Schema = {
    **COMMON,
    **dict.fromkeys(("category", "subcategory", "severity"), pl.String()),
    "count": pl.Int64(),
}

_KIND = ("category", "severity")
_NUMBERED = {f"{name}_{number}": pl.String() for name in _KIND for number in range(1, 21)}
_CLEAN = r"(?i)^(no[\s_-]*errors?|none|ok|n/a|-|–)$"
_ATTENTION_TEST = "hotw-test"
"""In WMT's files: whether the rater found an error that was planted, not one of the engine's."""
_LEVELS = r"\s*(?:->|[/>→])\s*"
_IS_FILLED = pl.any_horizontal(pl.col(_KIND).is_not_null())


def read_errors(inputs: Inputs, judgements: Judgements, keys: Inputs) -> None:
    """Leaves a row for each error in `judgements.table`. A clean output has `count` 0."""
    key = Key(keys, judgements)
    unmarked: list[str] = []

    def read(path: str) -> pl.DataFrame:
        if format_of(path).role == "table":
            table = judgements.read(path, {**SCHEMA, **_NUMBERED})
            with errors_about(path):
                return _from_table(key.unblind(table))
        table = _from_xliff(path, judgements.warnings)
        if not table["count"].sum():
            unmarked.append(path)
        return table

    judgements.gather(inputs, read)
    if set(judgements.table["file"]) <= set(unmarked):
        said = "{file}: it holds no ITS quality issues, so it may be unreviewed."
        raise InputError(Notice("unmarked", said, file=File(unmarked[0])))
    said = "{file} marks no issue, and counts as clean."
    judgements.warnings += [Notice("unmarked", said, file=File(path)) for path in unmarked]
    judgements.refuse_overlap()
    key.report_gaps(judgements.table)
    _refuse_mixed_sources(judgements.table)


def _from_table(table: pl.DataFrame) -> pl.DataFrame:
    numbered = [name for name in _NUMBERED if name in table]
    if not numbered and not any(name in table for name in _KIND):
        said = "no column is called category or severity. Name it with --column category=HEADER."
        raise WrongKindError(Notice("no errors", said))
    if numbered:
        table = _one_to_a_row(table, numbered)
    table = with_missing(table, SCHEMA)
    if "_twin" in table:
        # In a blind sheet every row is handed out empty, so an empty one says nothing.
        table = table.filter(_IS_FILLED).drop("criteria", "scale")
    table = table.filter(pl.col("severity").str.to_lowercase().ne_missing(_ATTENTION_TEST))
    clean = pl.col("category").str.contains(_CLEAN).fill_null(True)
    mild = pl.col("severity").str.contains(f"{_CLEAN}|^neutral$").fill_null(True)
    if (both := table.filter(pl.col("category").str.contains(_CLEAN) & ~mild)).height:
        row = both.row(0, named=True)
        marks = {name: Excerpt(row[name]) for name in _KIND}
        said = (
            "{place} is marked both {category:q} and {severity:q}. Choose the error's category, or "
            "empty its severity."
        )
        raise InputError(Notice("marked twice", said, place=place_of(row), **marks))
    is_denied = pl.col("severity").str.contains(r"(?i)^no[\s_-]*err").fill_null(False)
    error = ~(clean & mild) & ~is_denied
    path_of = pl.concat_str("category", "subcategory", separator="/", ignore_nulls=True)
    category = path_of.str.replace_all(_LEVELS, "/").replace("", "Uncategorised")
    if (table["count"] < 0).any():
        raise InputError("the column count has a negative number. Correct it.")
    return (
        with_ids(table)
        .with_columns(
            category=pl.when(error).then(category),
            severity=pl.when(error & ~pl.col("severity").str.contains(_CLEAN)).then("severity"),
            count=pl.when(error).then(pl.col("count").fill_null(1)).otherwise(0),
        )
        .drop("subcategory")
    )


def _one_to_a_row(table: pl.DataFrame, numbered: list[str]) -> pl.DataFrame:
    """From `category_1`, `severity_1`, `category_2` and so on."""
    suffixes = dict.fromkeys(["", *(re.sub(r"^[a-z]+", "", name) for name in numbered)])
    rest = table.drop(*numbered, *_KIND, strict=False).with_row_index("_row")
    parts = (
        rest.with_columns(
            pl.lit(table.get_column(name + suffix, default=None), pl.String).alias(name)
            for name in _KIND
        )
        for suffix in suffixes
    )
    rows = pl.concat(parts).sort("_row", maintain_order=True)
    stand_in = ~_IS_FILLED.any().over("_row") & pl.col("_row").is_first_distinct()
    return rows.filter(_IS_FILLED | stand_in).drop("_row")


def _from_xliff(path: str, warnings: list[Notice]) -> pl.DataFrame:
    found: list[str] = []
    with errors_about(path), Path(path).open("rb") as stream:
        table = to_table(list(read_issues(stream, found)))
    warnings += [about(path, warning) for warning in found]
    kinds = pl.Schema({"rater": pl.String, "category": pl.String, "its_severity": pl.Float64})
    table = with_missing(table, kinds).cast(kinds).with_columns(untagged("source"))
    return table.select(
        *("domain", "document", "id", "engine", "source", "comments", *kinds),
        language_pair=pl.when(
            pl.col("source_lang").is_not_null(), pl.col("target_lang").is_not_null()
        ).then(pair_labels()),
        suggestion=untagged("target"),
        words=pl.coalesce("words", count_words(table["source"], table["source_lang"])),
        severity=pl.lit(None, pl.String),
        count=pl.col("category").is_not_null().cast(pl.Int64),
    )


def _refuse_mixed_sources(table: pl.DataFrame) -> None:
    """Each segment's words count once, so two segments under one id would lose some."""
    letters = pl.col("source").str.replace_all(r"[^\pL\pN]", "").drop_nulls()
    segments = table.group_by("_segment", "engine", maintain_order=True).agg(
        pl.col("file", "id").last(), sources=letters.n_unique()
    )
    if (mixed := segments.filter(pl.col("sources") > 1)).height:
        file, id, sources = mixed.select("file", "id", "sources").row(0)
        said = (
            "{file}: segment {id} has {n} different sources. Give the whole source on each row, "
            "and add a document column if ids start again."
        )
        raise InputError(Notice("mixed sources", said, file=File(file), id=Excerpt(id), n=sources))
