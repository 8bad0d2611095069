"""Spells a table's rows as XML column by column, which is several times faster than row by row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import BinaryIO, TypeAlias

import polars as pl

from xliffeval.formats.xml.markup_writer import (
    ATTRIBUTE_ESCAPES,
    FORBIDDEN,
    SYMBOLS,
    TEXT_ESCAPES,
    Speller,
)
from xliffeval.segment import with_missing
from xliffeval.text import decode

Part: TypeAlias = str | pl.Expr | pl.Series
"""A string is markup as it stands."""

_ROWS = 5000
_TOKEN = rf"\{{\{{|\}}\}}|\{{[0-9]{{1,9}}\}}|[{FORBIDDEN}]"
_GAP, _END = " ", "\0"
"""No token holds the first, and no markup the second."""


def batches(table: pl.DataFrame) -> Iterator[pl.DataFrame]:
    return with_missing(table).iter_slices(_ROWS)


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


def spelled(rows: pl.DataFrame, names: Sequence[str], kind: type[Speller]) -> list[pl.Series]:
    """These texts with their inline elements, and then what the speller keeps beside them."""
    texts = rows.select(pl.col(name).str.replace_many(kind.escapes) for name in names)
    columns = [*texts, pl.Series("data", dtype=pl.String).clear(rows.height)]
    forbidden = texts.select(pl.any_horizontal(pl.all().str.contains(f"[{FORBIDDEN}]"))).to_series()
    places = (rows["tags"].is_not_null() | forbidden).arg_true()
    if places.is_empty():
        return columns
    texts = texts[places]
    # Rows repeat a few patterns of tags, and each is worked out once.
    tokens = texts.select(
        rows["tags"].gather(places), pl.all().str.extract_all(_TOKEN).list.join(_GAP)
    )
    patterns = tokens.unique()
    elements = pl.DataFrame(
        [_elements(kind(), *pattern) for pattern in patterns.iter_rows()],
        {f"_{column.name}": pl.String for column in columns},
        orient="row",
    )
    own = tokens.join(
        patterns.hstack(elements), tokens.columns, nulls_equal=True, maintain_order="left"
    )
    found = [*(_interleaved(text, own[f"_{text.name}"]) for text in texts), own["_data"]]
    return [c.clone().scatter(places, values) for c, values in zip(columns, found, strict=True)]


def _elements(speller: Speller, tags: str | None, *texts: str | None) -> list[str]:
    """For each text's tokens, the markup that takes their places. Last, the speller's data."""
    runs = (
        [decode(token, tags)[0] for token in text.split(_GAP)] if text else [] for text in texts
    )
    return [*[_END.join([*speller.pieces(text), ""]) for text in runs], speller.data()]


def _interleaved(texts: pl.Series, elements: pl.Series) -> pl.Series:
    """With the elements in the places of the tokens."""
    between = texts.fill_null("").str.replace_all(_TOKEN, _END).str.split(_END)
    pieces = pl.DataFrame({"text": between, "element": elements.str.split(_END)}).with_row_index()
    whole_texts = (
        pieces.explode("text", "element")
        .group_by("index", maintain_order=True)
        .agg(pl.concat_str("text", "element").str.join())
    )
    return whole_texts["text"].zip_with(texts.is_not_null(), texts)
