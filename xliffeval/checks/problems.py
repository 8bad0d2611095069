"""Runs the checks over a segment table.

A check takes rows of `row`, `source`, `target`, `tags` and the two languages, and returns the `row`
and `detail` of each fault. It picks its suspects with table operations, and only looks closely at
those.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from xliffeval.checks import consistency, numbers, tags, terms, untranslated
from xliffeval.checks.glossary import read_glossary
from xliffeval.checks.names import (
    CHECKS,
    GLOSSARY,
    INCONSISTENT,
    NUMBERS,
    OF_THE_TEXT,
    TAGS,
    UNEDITED_FUZZY,
    UNTRANSLATED,
)
from xliffeval.checks.suspects import Check
from xliffeval.formats.revisions import final_text
from xliffeval.notices import Notice
from xliffeval.options import Inputs
from xliffeval.settings import Settings

FORMATTING_MATCH = 99
"""Tools give this rate to an exact match with other formatting, which often needs no edit."""

_TEXT = ("row", "source", "target", "tags", "source_lang", "target_lang")
_PROBLEMS = pl.Schema(
    {"row": pl.UInt32, "check": pl.String, "detail": pl.String, "in_suggestion": pl.Boolean}
)


def find_problems(
    table: pl.DataFrame, checks: Sequence[str] = CHECKS, glossary: terms.Glossary | None = None
) -> pl.DataFrame:
    """One row for each segment and check that it fails: `row`, `check`, `detail`, `in_suggestion`.

    `row` is the segment's place in `table`. Where a file keeps a reviewer's changes, their text is
    checked. `in_suggestion` is null where there was no suggestion.
    """
    rows = final_text(table).with_row_index("row").drop_nulls(["source", "target"])
    rows = rows.with_columns(pl.col("source", "suggestion", "target").cast(pl.String))
    of_texts: dict[str, Check] = {
        NUMBERS: numbers.faults,
        TAGS: tags.faults,
        UNTRANSLATED: untranslated.faults,
    }
    if glossary and GLOSSARY in checks:
        of_texts[GLOSSARY] = terms.check_of(glossary, rows.select(_TEXT))
    found = [pl.DataFrame(schema=_PROBLEMS)]
    for name in (name for name in CHECKS if name in checks):
        if name in of_texts:
            faults = _with_suggestions(rows, of_texts[name])
        elif name == UNEDITED_FUZZY:
            faults = _unedited_fuzzies(rows)
        elif name == INCONSISTENT:
            faults = consistency.faults(rows)
        else:
            continue
        found.append(faults.with_columns(check=pl.lit(name)).select(*_PROBLEMS))
    return pl.concat(found).sort("row", maintain_order=True)


def count_problems(
    table: pl.DataFrame, glossaries: Inputs, settings: Settings, warnings: list[Notice]
) -> pl.Series:
    """How many checks each row fails. Null for one that is unfinished, or without its texts."""
    rows = checked_rows(table)
    glossary = read_glossary(glossaries, rows, settings, warnings)
    failed = find_problems(rows, glossary=glossary)["row"].to_numpy()
    counts = pl.Series("problems", np.bincount(failed, minlength=rows.height), pl.Int32)
    return counts.clear(table.height).scatter(rows["_row"], counts)


def first_problem(table: pl.DataFrame) -> pl.Series:
    """The gravest of OF_THE_TEXT that each row fails, or null."""
    first = find_problems(table, OF_THE_TEXT).unique("row", keep="first")
    return first["check"].clear(table.height).scatter(first["row"], first["check"])


def checked_rows(table: pl.DataFrame) -> pl.DataFrame:
    """The finished rows that have their texts, each with its place in `table` as `_row`.

    Where another vendor revised a row, each of the two answers for their own text.
    """
    finished = pl.col("_delivered") | (
        (pl.col("stage") == "revision") & pl.col("excluded").is_null()
    )
    rows = table.with_row_index("_row").filter(finished).drop_nulls(["source", "target"])
    if "_revised" in rows and "reviewed_target" in rows:
        own = pl.when(pl.col("_revised").ne_missing(True)).then("reviewed_target")
        return rows.with_columns(own)
    return rows


def is_fuzzy() -> pl.Expr:
    return (pl.col("origin") == "tm") & pl.col("match").is_between(1, FORMATTING_MATCH - 1)


def _with_suggestions(rows: pl.DataFrame, check: Check) -> pl.DataFrame:
    """A fault was left there if the suggestion has the very same one."""
    faults = check(rows.select(_TEXT))
    offered = rows.join(faults, on="row", how="semi").drop_nulls("suggestion")
    edited = offered.filter(pl.col("suggestion") != pl.col("target"))
    earlier = check(edited.with_columns(target="suggestion").select(_TEXT))
    was_left = pl.struct("row", "detail").is_in(earlier.to_struct().implode())
    was_left |= ~pl.col("row").is_in(edited["row"].implode())
    had_suggestion = pl.col("row").is_in(offered["row"].implode())
    return (
        faults.with_columns(in_suggestion=pl.when(had_suggestion).then(was_left))
        .group_by("row", maintain_order=True)
        .agg(pl.col("detail").unique(maintain_order=True).str.join("; "), pl.max("in_suggestion"))
    )


def _unedited_fuzzies(rows: pl.DataFrame) -> pl.DataFrame:
    """The TM's entry is for another source, so its translation can hardly be right as it stands."""
    return rows.filter(
        is_fuzzy(),
        pl.col("suggestion").str.strip_chars() == pl.col("target").str.strip_chars(),
    ).select("row", detail=pl.format("{}% match", "match"), in_suggestion=True)
