"""Which rows and columns a conversion writes, and how it spells their tags."""

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from xliffeval.bands import UNTOUCHED, UNTRANSLATED, unfinished
from xliffeval.columns import find_columns, header_key
from xliffeval.errors import UsageError
from xliffeval.formats.revisions import REVIEWED, final_text
from xliffeval.formats.tables.cells import with_native_code
from xliffeval.formats.tables.terms import REJECTED
from xliffeval.formats.tmx import native
from xliffeval.notices import Label, Notice, Person
from xliffeval.segment import TEXTS
from xliffeval.text import bare, untagged
from xliffeval.workflows.convert.options import ConvertOptions

LEFT_OUT = "_left_out"
"""Null, or the first reason why the row is not written."""

UNFINISHED = {UNTRANSLATED, UNTOUCHED, REJECTED}

_NOTHING = pl.lit(None, pl.String)
_COLUMNS = {"language": "target_lang"}
_FILTERS = ("origin", "status", "translator", "language")


def filtered(
    tables: Iterable[pl.DataFrame], options: ConvertOptions, warnings: list[Notice]
) -> Iterator[pl.DataFrame]:
    """With LEFT_OUT, which marks the rows that a filter leaves out."""
    filters = {name: values for name in _FILTERS if (values := getattr(options, name))}
    held: dict[str, dict[str, None]] = {name: {} for name in filters}
    for table in tables:
        table = native.with_headers(table).with_columns(_NOTHING.alias(LEFT_OUT))
        for name, values in filters.items():
            column = table[_COLUMNS.get(name, name)]
            cells = column.drop_nulls().unique(maintain_order=True).to_list()
            held[name] |= dict.fromkeys(cells)
            wanted = [cell for cell in cells if any(_matches(name, cell, v) for v in values)]
            unknown = pl.when(column.is_null()).then(pl.lit(f"with no {name}"))
            reason = unknown.when(~column.is_in(wanted)).then(pl.lit(f"by --{name}"))
            table = leave_out(table, reason)
        yield table
    for name, values in filters.items():
        warnings += _unmatched(name, values, list(held[name]))


def _unmatched(name: str, values: Sequence[str], held: Sequence[str]) -> list[Notice]:
    """A value that no row has is likely a typing slip."""
    unmatched = [value for value in values if not any(_matches(name, c, value) for c in held)]
    said = f"No segment matches --{name} "
    if len(unmatched) == len(values):
        there = Label(", ".join(f"“{cell}”" for cell in held[:20]) or "none")
        said += "{values}. There is: {there}."
        raise UsageError(Notice("usage", said, values=Label(",".join(values)), there=there))
    kind = Person if name == "translator" else Label
    return [Notice("filter", said + "{value:q}.", value=kind(value)) for value in unmatched]


def _matches(name: str, cell: str, value: str) -> bool:
    if name == "language":
        return f"{cell}-".lower().startswith(f"{value}-".lower().replace("_", "-"))
    return cell.casefold() == value.casefold()


def leave_out(table: pl.DataFrame, reason: pl.Expr) -> pl.DataFrame:
    return table.with_columns(pl.coalesce(LEFT_OUT, reason))


def kept_rows(table: pl.DataFrame) -> pl.DataFrame:
    """Filtering copies the texts, so it is spared where no row is left out."""
    return table.filter(pl.col(LEFT_OUT).is_null()) if table[LEFT_OUT].count() else table


def revised(table: pl.DataFrame) -> pl.Expr:
    """Translations whose final text is in a reviser's row, unless the filters took those."""
    if "_revised" not in table:
        return _NOTHING
    has_revisions = ((pl.col("stage") == "revision") & pl.col(LEFT_OUT).is_null()).any()
    return pl.when("_revised", has_revisions).then(pl.lit("revised in another file"))


def unfit_for_a_memory() -> pl.Expr:
    empty = pl.col("source").is_null() | pl.col("target").is_null()
    rejected = pl.when("_rejected").then(pl.lit(REJECTED))
    return pl.coalesce(pl.when(empty).then(pl.lit(UNTRANSLATED)), unfinished(), rejected)


def from_another_source(table: pl.DataFrame, within: Sequence[str]) -> pl.Expr:
    """In a multilingual TM, a unit that lacks the source language pairs two of the others."""
    if table["source_lang"].n_unique() < 2:
        return _NOTHING
    language = pl.col("source_lang").str.extract("^([^-]+)")
    group = dict.fromkeys(["file", "document", LEFT_OUT, *within])
    usual = language.mode().min().over(*group)
    return pl.when(language != usual).then(pl.lit("from another source language"))


def unclean(table: pl.DataFrame) -> pl.DataFrame:
    """Marks what would teach a TM or an engine nothing, or something wrong."""
    from xliffeval.checks.problems import first_problem

    final = final_text(table)
    lettered = [untagged(name).str.contains(r"\pL") for name in ("source", "target")]
    reason = (
        pl.when(~pl.all_horizontal(lettered))
        .then(pl.lit("without letters"))
        .when(bare("source") == bare("target"))
        .then(pl.lit("same as the source"))
    )
    table = leave_out(table, pl.lit(final.select(reason).to_series()))
    return leave_out(table, pl.format("failing the {} check", first_problem(final)))


def duplicates(table: pl.DataFrame, within: Sequence[str], seen: set[int]) -> pl.Expr:
    """Rows whose languages, source and target, tags included, are those of an earlier row.

    `seen` has the hashes of earlier tables' rows, and gets this one's.
    """
    texts = [name for name in ("source", "target", REVIEWED[0]) if name in table]
    names = dict.fromkeys([LEFT_OUT, "source_lang", "target_lang", *texts, *within])
    # Tags are numbered row by row, so equal numbers do not mean equal tags.
    keys = with_native_code(table).select(*names).hash_rows()
    hashes = keys.to_list()
    in_earlier_table = pl.Series([key in seen for key in hashes], dtype=pl.Boolean)
    repeated = ~keys.is_first_distinct() | in_earlier_table
    seen.update(hashes)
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
    table = table.with_columns(
        *(untagged(name).replace("", None).alias(name) for name in TEXTS), tags=_NOTHING
    )
    if set(REVIEWED) <= set(table.columns):
        reviewed = table.select(REVIEWED[0], tags=REVIEWED[1]).select(untagged(REVIEWED[0]))
        table = table.with_columns(reviewed.to_series(), _NOTHING.alias(REVIEWED[1]))
    return table
