"""Which rows and columns a conversion writes, and how it spells their tags."""

from collections.abc import Mapping, Sequence

import polars as pl

from xliffeval.bands import UNTOUCHED, UNTRANSLATED
from xliffeval.columns import find_columns, header_key
from xliffeval.errors import UsageError
from xliffeval.formats.revisions import REVIEWED
from xliffeval.formats.tables.cells import with_native_code
from xliffeval.notices import Label, Notice, Person
from xliffeval.segment import TEXTS
from xliffeval.text import untagged

LEFT_OUT = "_left_out"
"""Null, or the first reason why the row is not written."""

_COLUMNS = {"language": "target_lang"}
FILTERS = ("origin", "status", "translator", "language")


def apply_filters(
    table: pl.DataFrame, filters: Mapping[str, Sequence[str]], warnings: list[Notice]
) -> pl.DataFrame:
    """Marks the rows that a filter leaves out. A value that no row has is likely a typing slip."""
    table = table.with_columns(pl.lit(None, pl.String).alias(LEFT_OUT))
    for name, values in filters.items():
        if not values:
            continue
        column = table[_COLUMNS.get(name, name)]
        held = column.drop_nulls().unique(maintain_order=True).to_list()
        found = {value: [cell for cell in held if _matches(name, cell, value)] for value in values}
        wanted = [cell for cells in found.values() for cell in cells]
        said = f"No segment matches --{name} "
        if not wanted:
            there = Label(", ".join(f"“{cell}”" for cell in held[:20]) or "none")
            said += "{values}. There is: {there}."
            raise UsageError(Notice("usage", said, values=Label(",".join(values)), there=there))
        kind = Person if name == "translator" else Label
        warnings += (Notice("filter", said + "{v:q}.", v=kind(v)) for v in values if not found[v])
        reason = pl.when(column.is_null()).then(pl.lit(f"with no {name}"))
        table = leave_out(table, reason.when(~column.is_in(wanted)).then(pl.lit(f"by --{name}")))
    return table


def _matches(name: str, cell: str, value: str) -> bool:
    if name == "language":
        return f"{cell}-".lower().startswith(f"{value}-".lower().replace("_", "-"))
    return cell.casefold() == value.casefold()


def leave_out(table: pl.DataFrame, reason: pl.Expr) -> pl.DataFrame:
    return table.with_columns(pl.coalesce(LEFT_OUT, reason))


def unfinished() -> pl.Expr:
    """What would pollute a translation memory."""
    empty = pl.col("source").is_null() | pl.col("target").is_null()
    return (
        pl.when(empty | (pl.col("status") == "untranslated"))
        .then(pl.lit(UNTRANSLATED))
        .when("_untouched")
        .then(pl.lit(UNTOUCHED))
    )


def duplicates(table: pl.DataFrame, within: Sequence[str]) -> pl.Expr:
    """Rows whose languages, source and target, tags included, are those of an earlier row."""
    texts = [name for name in ("source", "target", REVIEWED[0]) if name in table]
    # Tags are numbered row by row, so equal numbers do not mean equal tags.
    keys = with_native_code(table).select(
        *dict.fromkeys([LEFT_OUT, "source_lang", "target_lang", *texts, *within])
    )
    repeated = ~keys.to_struct().is_first_distinct()
    has_text = pl.any_horizontal(pl.col(texts).is_not_null())
    return pl.when(has_text & repeated).then(pl.lit("duplicate"))


def column_names(wanted: Sequence[str], table: pl.DataFrame, option: str) -> list[str]:
    """The table's spelling of the columns that the user typed."""
    own = {header_key(name) for name in table.columns}
    typed = (
        name if header_key(name) in own else _COLUMNS.get(name.lower(), name) for name in wanted
    )
    return find_columns(typed, table.columns, option)


def without_tags(table: pl.DataFrame) -> pl.DataFrame:
    none = pl.lit(None, pl.String)
    table = table.with_columns(
        *(untagged(name).replace("", None).alias(name) for name in TEXTS), tags=none
    )
    if set(REVIEWED) <= set(table.columns):
        reviewed = table.select(REVIEWED[0], tags=REVIEWED[1]).select(untagged(REVIEWED[0]))
        table = table.with_columns(reviewed.to_series(), none.alias(REVIEWED[1]))
    return table
