"""Decides who is paid for each row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from xliffeval.errors import InputError
from xliffeval.notices import File, Notice, Person
from xliffeval.workflows.price.rates import Rates

SOURCES = ("folder", "assignee", "translator")


@dataclass
class Vendors:
    rates: Rates
    name: str | None = None
    """The vendor of everything."""
    source: str | None = None
    """The only one of SOURCES to go by, where a row has no vendor yet."""
    inputs: Sequence[str] = ()
    base: Path = Path()
    """What the names of files are relative to."""

    def assign(self, table: pl.DataFrame, quote: bool, warnings: list[Notice]) -> pl.DataFrame:
        """Fills `vendor`, and refuses paid rows that could be anybody's. Needs `_paid`."""
        if self.name:
            return table.with_columns(vendor=pl.lit(self._known(self.name)))
        table = table.with_columns(vendor=pl.coalesce("vendor", *self._placed(table)))
        by_name = pl.col("vendor").is_null() & pl.col("translator").is_not_null()
        # In work not yet done the name is the pre-translator's, as it is in unpaid rows.
        by_name &= self.source == "translator" or not (self.source or quote)
        table = table.with_columns(_by_name=by_name).with_columns(
            vendor=pl.when("_by_name", "_paid").then("translator").otherwise("vendor")
        )
        table = self.unify(table)
        vendors = table["vendor"].drop_nulls().unique().sort().to_list()
        self._refuse_unnamed(table, vendors)
        warnings += self._doubts(table, vendors)
        spelled = {name.casefold(): name for name in vendors}
        worked_on = {
            name: spelled.get(self._known(name).casefold())
            for name in table["translator"].filter(table["_by_name"]).unique()
        }
        translator = pl.col("translator").replace_strict(
            worked_on, default=None, return_dtype=pl.String
        )
        named = pl.col("vendor").drop_nulls()
        only_one = pl.when(named.n_unique() == 1).then(named.first())
        vendor = pl.coalesce("vendor", only_one.over("file"), translator, only_one)
        return table.with_columns(vendor=vendor).drop("_by_name")

    def unify(self, table: pl.DataFrame) -> pl.DataFrame:
        """One name for each vendor, whatever alias or letter case the files have."""
        spellings: dict[str, str] = {}
        names = {
            name: spellings.setdefault(self._known(name).casefold(), self._known(name))
            for name in table["vendor"].drop_nulls().unique().sort()
        }
        return table.with_columns(pl.col("vendor").replace(names))

    def _known(self, name: str) -> str:
        return self.rates.vendor_named(name) or name

    def _placed(self, table: pl.DataFrame) -> list[pl.Expr]:
        found = []
        if self.source in (None, "folder"):
            folder = self._top_folder if self.source else self._vendor_folder
            folders = {file: folder(file) for file in table["file"].unique()}
            found.append(pl.col("file").replace_strict(folders, return_dtype=pl.String))
        if self.source in (None, "assignee") and "_assignee" in table:
            found.append(pl.col("_assignee"))
        return found

    def _on_disk(self, file: str) -> Path:
        """The package, for a file inside one."""
        path = Path(file)
        return next((parent for parent in path.parents if (self.base / parent).is_file()), path)

    def _vendor_folder(self, file: str) -> str | None:
        """The nearest folder around the file that the rates know as a vendor."""
        folders = (folder.name for folder in self._on_disk(file).parents if folder.name)
        return next(filter(None, map(self.rates.vendor_named, folders)), None)

    def _top_folder(self, file: str) -> str | None:
        """Given one folder, its subfolder that holds the file. Given several, the one that does."""
        path = (self.base / self._on_disk(file)).absolute()
        roots = [Path(root).absolute() for root in self.inputs if Path(root).is_dir()]
        for root in roots:
            if root in path.parents:
                inside = path.relative_to(root).parts[:-1]
                return root.resolve().name if len(roots) > 1 else next(iter(inside), None)
        return path.parent.name or None

    def _refuse_unnamed(self, table: pl.DataFrame, vendors: Sequence[str]) -> None:
        table = table.select("file", "vendor", "_paid")
        unnamed = table.filter("_paid", pl.col("vendor").is_null())
        if len(vendors) == 1 and unnamed.height:
            # A sole vendor takes the unnamed rows, but not those in a folder that may be another's.
            folders = {file: self._on_disk(file).parent for file in table["file"].unique()}
            theirs = {folders[file] for file in table.drop_nulls("vendor")["file"].unique()}
            apart = [file for file, folder in folders.items() if folder not in theirs]
            unnamed = unnamed.filter(pl.col("file").is_in(apart))
        if unnamed.is_empty() or not (vendors or self.source):
            return
        others = ", while others belong to {vendors:q}" if vendors else ""
        remedy = {
            None: "--vendor-from folder if each vendor has a folder",
            "folder": "the folder that holds the vendors' folders, with every file inside one",
        }.get(self.source, f"files that name their {self.source}")
        said = (
            f"{{files}}: no vendor is known for {{rows:#segment}} to be paid{others}. Pass "
            f"--vendor NAME if all is one vendor's, {remedy}, or --labels with a vendor column."
        )
        files, people = list(map(File, unnamed["file"].unique().sort())), list(map(Person, vendors))
        raise InputError(Notice("unnamed", said, files=files, rows=unnamed.height, vendors=people))

    def _doubts(self, table: pl.DataFrame, vendors: Sequence[str]) -> Iterator[Notice]:
        by_name = pl.col("_by_name") & pl.col("_paid") & pl.col("document").is_not_null()
        named = table.select(pl.col("file", "vendor").filter(by_name)).unique()
        if shared := named.filter(pl.col("vendor").n_unique().over("file") > 1)["file"].n_unique():
            said = (
                "The pay for {files:#file} is split among the names in it. If some are a "
                "reviewer's or a TM author's, pass --vendor or --vendor-from folder."
            )
            yield Notice("split pay", said, files=shared)
        if self.rates.vendors and (rest := [v for v in vendors if v not in self.rates.vendors]):
            said = (
                "The rates file does not list {vendors:q}, so the general rates apply. If that is "
                "a listed vendor's login, add it to their aliases."
            )
            yield Notice("vendor unlisted", said, vendors=list(map(Person, rest)))
