"""The data of the segment browser: one JSON block a column, which the page parses when needed."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl

from xliffeval.columns import SCHEMA, SCORES, Column
from xliffeval.formats.revisions import REVIEWED
from xliffeval.report.cells import is_numeric
from xliffeval.report.changes import TOKEN
from xliffeval.report.listing import listing
from xliffeval.result import Result
from xliffeval.segment import TEXTS

MAX_SEGMENTS = 250_000
MAX_TEXT_BYTES = 200 * 2**20

_FILTERS = ("band", "translator", "vendor", "engine", "file", "document", "status", "excluded")
_MAX_CHOICES = 2_000
_OWN_FILTER_CHOICES = 12
_HEADLINE = ("match", "qe", "words", "seconds", "fms", "ter")
_HEADLINE_LENGTH = 7


class Browser(NamedTuple):
    total: int
    held: int
    texts: list[Column]
    columns: list[Column]
    blocks: Iterator[str]
    """The layout, then each column."""


def segment_browser(result: Result) -> Browser | None:
    table, columns = listing(result)
    if table.is_empty():
        return None
    total, table = table.height, table.head(MAX_SEGMENTS)
    if texts := [column for column in columns if column.key in TEXTS]:
        size = pl.sum_horizontal(pl.col(c.key).str.len_bytes().cast(pl.Int64) for c in texts)
        table = table.filter(size.cum_sum() <= MAX_TEXT_BYTES)
    return Browser(total, table.height, texts, columns, _blocks(table, columns))


def _blocks(table: pl.DataFrame, columns: list[Column]) -> Iterator[str]:
    headline = _headline(columns)
    layout = [_layout(c, table[c.key]) | {"headline": c.key in headline} for c in columns]
    yield _json({"count": table.height, "token": TOKEN, "columns": layout})
    for column in columns:
        yield _json(_cells(column, table[column.key]))


def _headline(columns: list[Column]) -> list[str]:
    """What stands above a row's texts: the main figures, then the command's own columns."""
    main = [c.key for c in columns if c.key in _HEADLINE or c.kind == "money"]
    shared = {*SCHEMA, *SCORES, *_FILTERS, *main, "tm", "exclude", *REVIEWED}
    own = [c.key for c in columns if c.key not in shared]
    return [*main, *own[: max(0, _HEADLINE_LENGTH - len(main))]]


def _layout(column: Column, values: pl.Series) -> dict[str, Any]:
    limit = _MAX_CHOICES if column.key in _FILTERS else _OWN_FILTER_CHOICES
    is_label = not is_numeric(column) and column.kind != "text" and column.key != "id"
    return {
        "key": column.key,
        "title": column.title,
        "kind": column.kind,
        "digits": column.digits,
        "help": column.help,
        "numeric": is_numeric(column),
        "filter": is_label and 1 < values.n_unique() <= limit,
        "main": column.key in _FILTERS,
    }


def _cells(column: Column, values: pl.Series) -> dict[str, Any]:
    """Labels repeat, so each is written once and the rows hold its number."""
    if values.dtype.is_integer():
        return {"cells": values.to_list()}
    if is_numeric(column):
        return {"cells": values.cast(pl.Float64).round(column.digits + 2).to_list()}
    if column.key in TEXTS:
        return {"cells": values.to_list()}
    if values.dtype == pl.Boolean:
        values = values.replace_strict({True: "yes", False: "no"}, return_dtype=pl.String)
    elif values.dtype == pl.Datetime:
        values = values.dt.to_string("%Y-%m-%d %H:%M:%S")
    values = values.cast(pl.String)
    labels = values.drop_nulls().unique().sort()
    return {"labels": labels.to_list(), "cells": (values.rank("dense") - 1).to_list()}


def _json(value: Any) -> str:
    """Without any `<`, no text can end the script element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
