"""The data of the segment browser: one JSON block a column, which the page parses when needed."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from xliffeval.bands import TIME_ONLY
from xliffeval.columns import COLUMNS, Column, decimals_of
from xliffeval.formats.revisions import REVIEWED
from xliffeval.report import colours
from xliffeval.report.cells import is_numeric, show
from xliffeval.report.changes import TOKEN
from xliffeval.report.listing import CHARGE, SIDE_BY_SIDE, listing
from xliffeval.result import Result
from xliffeval.spoken import coverage

MAX_SEGMENTS = 250_000
MAX_TEXT_BYTES = 200 * 2**20

_FILTERS = ("band", "translator", "vendor", "engine", "job", "file", "excluded", "checks")
_MANY_CHOICES = (*_FILTERS, "document", "status")
_MAX_CHOICES = 2_000
_OWN_FILTER_CHOICES = 12
_HEADLINE = ("match", "qe", "words", "seconds", "estimated_seconds", "fms", "ter")
_PRICED_HEADLINE = ("match", "fms")
_HEADLINE_LENGTH = 7


class Browser(NamedTuple):
    total: int
    held: int
    texts: list[Column]
    columns: list[Column]
    blocks: Iterator[str]
    """The layout, then each column."""


def segment_browser(result: Result) -> Browser | None:
    if result.working is None or result.working.is_empty():
        return None
    table, columns = listing(replace(result, working=_with_revisions_in_place(result.working)))
    if table.is_empty():
        return None
    total, table = table.height, table.head(MAX_SEGMENTS)
    if texts := [column for column in columns if column.key in SIDE_BY_SIDE]:
        size = pl.sum_horizontal(pl.col(c.key).str.len_bytes().cast(pl.Int64) for c in texts)
        table = table.filter(size.cum_sum() <= MAX_TEXT_BYTES)
    shown = [column for column in columns if not column.internal]
    return Browser(total, table.height, texts, shown, _blocks(table, columns, result))


def _with_revisions_in_place(table: pl.DataFrame) -> pl.DataFrame:
    """A revision's row is scored like any other, so its suggestion is the translator's text."""
    if not {"stage", "suggestion", "target"} <= set(table.columns):
        return table
    revised = pl.when(pl.col("stage") == "revision")
    moves = {"suggestion": None, "target": "suggestion", REVIEWED[0]: "target"}
    moves |= {REVIEWED[1]: "tags"} if "tags" in table else {}
    return table.with_columns(
        revised.then(old).otherwise(new if new in table else None).alias(new)
        for new, old in moves.items()
    )


def _blocks(table: pl.DataFrame, columns: list[Column], result: Result) -> Iterator[str]:
    headline = _headline(columns)
    layout = [_layout(c, table[c.key]) | {"headline": c.key in headline} for c in columns]
    currencies = table.get_column("currency", default=pl.Series()).cast(pl.String).unique()
    yield _json(
        {
            "centless": sorted(code for code in currencies if not decimals_of(code)),
            "count": table.height,
            "token": TOKEN,
            "columns": layout,
            "timeOnly": TIME_ONLY,
            "noun": "segment" if _has_a_row_a_segment(result) else "row",
            "spans": result.spans,
        }
    )
    for column in columns:
        yield _json(_cells(column, table[column.key]))


def _has_a_row_a_segment(result: Result) -> bool:
    """With one for each engine or rating, the rows hold more words than the result covers."""
    covered = result.facts.get("Words")
    return result.working is None or covered in (None, coverage(result.working).get("Words"))


def _headline(columns: list[Column]) -> list[str]:
    """What stands above a row's texts: the main figures, then the command's own columns."""
    keys = [column.key for column in columns if not column.internal and not column.detail]
    if "amount" in keys and "rate" in keys:
        return [key for key in keys if key in _PRICED_HEADLINE]
    main = [key for key in keys if key in _HEADLINE]
    shared = {*COLUMNS, "exclude"} - {"rater"}
    own = [key for key in keys if key not in shared]
    return [*main, *own[: max(0, _HEADLINE_LENGTH - len(main))]]


def _layout(column: Column, values: pl.Series) -> dict[str, Any]:
    limit = _MAX_CHOICES if column.key in _MANY_CHOICES else _OWN_FILTER_CHOICES
    is_label = not is_numeric(column) and column.kind != "text" and column.key != "id"
    return {
        "key": column.key,
        "title": column.title,
        "kind": column.kind,
        "digits": column.digits,
        "help": column.help,
        "numeric": is_numeric(column),
        "internal": column.internal,
        "filter": is_label and not column.internal and 1 < values.n_unique() <= limit,
        "main": column.key in _FILTERS,
    }


def _cells(column: Column, values: pl.Series) -> dict[str, Any]:
    """Labels repeat, so each is written once and the rows hold its number."""
    if values.dtype.is_integer() or column.key in SIDE_BY_SIDE:
        return {"cells": values.to_list()}
    if is_numeric(column):
        # A selection's totals are sums of these.
        digits = 6 if column.key in (*CHARGE, "words") else column.digits + 2
        return {"cells": values.cast(pl.Float64).round(digits).to_list()}
    if values.dtype == pl.Boolean:
        values = values.replace_strict({True: "yes", False: "no"}, return_dtype=pl.String)
    elif values.dtype == pl.Datetime:
        values = values.dt.to_string("%Y-%m-%d %H:%M:%S")
    values = values.cast(pl.String)
    labels = values.drop_nulls().unique().sort().to_list()
    block = {"labels": labels, "cells": (values.rank("dense") - 1).to_list()}
    if column.key in ("band", "origin", "excluded"):
        block["spoken"] = [show(label, column) for label in labels]
    if column.key == "band":
        block["colours"] = [colours.fixed(label) or colours.PLAIN for label in labels]
    return block


def _json(value: Any) -> str:
    """Without any `<`, no text can end the script element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
