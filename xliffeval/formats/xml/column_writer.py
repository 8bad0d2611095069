"""Spells a table's rows as XML column by column, which is several times faster than row by row."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import BinaryIO, TypeAlias

import polars as pl

from xliffeval.columns import SCHEMA
from xliffeval.formats.xml.markup_writer import (
    ATTRIBUTE_ESCAPES,
    FORBIDDEN,
    SYMBOLS,
    TEXT_ESCAPES,
    Speller,
)
from xliffeval.text import decode

Part: TypeAlias = str | pl.Expr | pl.Series
"""A string is markup as it stands."""

_ROWS = 10_000
_TOKENS = re.compile(rf"(\{{\{{|\}}\}}|\{{[0-9]{{1,9}}\}}|[{FORBIDDEN}])")


def with_all_columns(table: pl.DataFrame) -> pl.DataFrame:
    missing = (pl.lit(None, kind).alias(n) for n, kind in SCHEMA.items() if n not in table)
    return table.with_columns(missing).head(table.height)


def batches(table: pl.DataFrame) -> Iterator[pl.DataFrame]:
    return with_all_columns(table).iter_slices(_ROWS)


def write_rows(rows: pl.DataFrame, stream: BinaryIO, markup: pl.Expr) -> None:
    stream.write(rows.select(markup.str.join().cast(pl.Binary)).item())


def joined(*parts: Part) -> pl.Expr:
    """Those that are not null."""
    return pl.concat_str(map(_expression, parts), ignore_nulls=True)


def whole(*parts: Part) -> pl.Expr:
    """Null if any part is, as for an element without its content."""
    return pl.concat_str(map(_expression, parts))


def _expression(part: Part) -> pl.Expr:
    return part if isinstance(part, pl.Expr) else pl.lit(part)


def escaped(value: pl.Expr) -> pl.Expr:
    return value.cast(pl.String).str.replace_many(TEXT_ESCAPES | SYMBOLS)


def attribute_list(values: Mapping[str, pl.Expr]) -> pl.Expr:
    """Those that are not null, each after a space."""
    escapes = ATTRIBUTE_ESCAPES | SYMBOLS
    spelled = (
        whole(f' {name}="', value.cast(pl.String).str.replace_many(escapes), '"')
        for name, value in values.items()
    )
    return joined("", *spelled)


def mapped(rows: pl.DataFrame, function: Callable[..., str | None], *names: str) -> pl.Expr:
    """A function of columns that have few distinct values, called once for each."""
    columns = (rows[name].to_list() for name in names)
    return pl.lit(pl.Series(list(map(lru_cache(None)(function), *columns)), dtype=pl.String))


def spelled(
    rows: pl.DataFrame, names: Sequence[str], kind: Callable[[], Speller]
) -> list[pl.Series]:
    """These texts with their inline elements, and then what the speller keeps beside them."""
    texts = rows.select(pl.col(name).str.replace_many(TEXT_ESCAPES) for name in names)
    columns = [*texts, pl.Series("data", dtype=pl.String).clear(rows.height)]
    forbidden = texts.select(pl.any_horizontal(pl.all().str.contains(f"[{FORBIDDEN}]"))).to_series()
    places = (rows["tags"].is_not_null() | forbidden).arg_true()
    if places.is_empty():
        return columns
    split, found = _TOKENS.split, []
    for tags, *row in zip(
        *(c.gather(places).to_list() for c in (rows["tags"], *texts)), strict=True
    ):
        parts = [split(text or "") for text in row]
        elements, data = _elements(kind, tags, *[tuple(runs[1::2]) for runs in parts])
        for runs, own in zip(parts, elements, strict=True):
            runs[1::2] = own
        found.append((*["".join(runs) or None for runs in parts], data))
    return [
        column.clone().scatter(places, pl.Series(values, dtype=pl.String))
        for column, values in zip(columns, zip(*found, strict=True), strict=True)
    ]


@lru_cache(maxsize=4096)
def _elements(
    kind: Callable[[], Speller], tags: str | None, *texts: tuple[str, ...]
) -> tuple[list[list[str]], str]:
    """What takes the place of each token. Rows repeat a few patterns of tags."""
    speller = kind()
    runs = ([decode(token, tags)[0] for token in tokens] for tokens in texts)
    return [speller.pieces(text) for text in runs], speller.data()
