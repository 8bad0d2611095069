"""Decides who is paid for the rows that no label, folder or package gave a vendor."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from xliffeval.bands import DOUBTS
from xliffeval.errors import InputError
from xliffeval.intake.vendors import Aliases, on_disk
from xliffeval.notices import File, Notice, Person
from xliffeval.settings import Settings
from xliffeval.workflows.price.payable import NO_REVISER, REJECTED
from xliffeval.workflows.price.rates import REVISION

_IS_REVISION = pl.col("stage").eq_missing(REVISION)


def with_translators_as_vendors(
    table: pl.DataFrame, settings: Settings, quote: bool
) -> pl.DataFrame:
    """Needs `_paid`. `_by_name` marks the rows whose vendor goes by their translator."""
    by_name = pl.col("vendor").is_null() & pl.col("translator").is_not_null()
    # In work not yet done the name is the pre-translator's, as it is in unpaid rows.
    by_name &= settings.vendor_from == "translator" or not (settings.vendor_from or quote)
    is_done = pl.col("_paid") | pl.col("excluded").is_in([*DOUBTS, REJECTED])
    table = table.with_columns(_by_name=by_name).with_columns(
        vendor=pl.when("_by_name", is_done).then("translator").otherwise("vendor")
    )
    return table.with_columns(Aliases(settings.aliases).unified(table["vendor"]))


def with_every_vendor(table: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Rows without a name go with their file, or to the only vendor. Paid rows get no guess."""
    vendors = table["vendor"].drop_nulls().unique().sort().to_list()
    if vendors:
        nobodys = _IS_REVISION & pl.col("_paid") & pl.col("vendor").is_null()
        table = table.with_columns(
            excluded=pl.when(nobodys).then(pl.lit(NO_REVISER)).otherwise("excluded"),
            _paid=pl.col("_paid") & ~nobodys,
        )
    _refuse_unnamed(table, vendors, settings)
    aliases, spelled = Aliases(settings.aliases), {name.casefold(): name for name in vendors}
    behind = {
        name: spelled.get((aliases.vendor_named(name) or name).casefold())
        for name in table["translator"].filter(table["_by_name"]).unique()
    }
    translator = pl.col("translator").replace_strict(behind, default=None, return_dtype=pl.String)
    named = pl.col("vendor").drop_nulls()
    only_one = pl.when(named.n_unique() == 1).then(named.first())
    # A reviser without a name is anybody but the translator.
    likely = pl.when(~_IS_REVISION).then(pl.coalesce(only_one.over("file"), translator, only_one))
    return table.with_columns(vendor=pl.coalesce("vendor", likely)).drop("_by_name")


def _refuse_unnamed(table: pl.DataFrame, vendors: list[str], settings: Settings) -> None:
    table, source = table.select("file", "vendor", "_paid"), settings.vendor_from
    unnamed = table.filter("_paid", pl.col("vendor").is_null())
    if len(vendors) == 1 and unnamed.height:
        # A sole vendor takes the unnamed rows, but not those in a folder that may be another's.
        base = Path(settings.base or "")
        folders = {file: on_disk(file, base).parent for file in table["file"].unique()}
        theirs = {folders[file] for file in table.drop_nulls("vendor")["file"].unique()}
        apart = [file for file, folder in folders.items() if folder not in theirs]
        unnamed = unnamed.filter(pl.col("file").is_in(apart))
    if unnamed.is_empty() or not (vendors or source):
        return
    others = ", while others belong to {vendors:q}" if vendors else ""
    remedy = {
        None: "--vendor-from folder if each vendor has a folder",
        "folder": "the folder that holds the vendors' folders, with every file inside one",
    }.get(source, f"files that name their {source}")
    said = (
        f"{{files}}: no vendor is known for {{rows:#segment}} to be paid{others}. Pass "
        f"--vendor NAME if all is one vendor's, {remedy}, or --labels with a vendor column."
    )
    files, people = list(map(File, unnamed["file"].unique().sort())), list(map(Person, vendors))
    raise InputError(Notice("unnamed", said, files=files, rows=unnamed.height, vendors=people))


def doubts_about_vendors(table: pl.DataFrame, settings: Settings) -> Iterator[Notice]:
    by_name = pl.col("_by_name") & pl.col("_paid") & pl.col("document").is_not_null()
    named = table.select(pl.col("file", "vendor").filter(by_name & ~_IS_REVISION)).unique()
    if shared := named.filter(pl.col("vendor").n_unique().over("file") > 1)["file"].n_unique():
        said = (
            "The pay for {files:#file} is split among the names in it. If some are a reviewer's or "
            "a TM author's, pass --vendor or --vendor-from folder."
        )
        yield Notice("split pay", said, files=shared)
    vendors = table["vendor"].drop_nulls().unique().sort()
    if settings.aliases and (rest := [v for v in vendors if v not in settings.aliases]):
        said = (
            "The rates do not list {vendors:q}, so the general rates apply. If that is another "
            "name or a login of a listed vendor, add it to their aliases."
        )
        yield Notice("vendor unlisted", said, vendors=list(map(Person, rest)))
