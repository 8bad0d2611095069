"""Decides who is paid for each row."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from xliffeval.analysis.pricing.rates import Rates
from xliffeval.errors import InputError
from xliffeval.result import counted

SOURCES = ("folder", "assignee", "translator")


def with_vendors(
    table: pl.DataFrame,
    rates: Rates,
    inputs: Sequence[str],
    vendor: str | None,
    source: str | None,
    quote: bool,
) -> pl.DataFrame:
    """Fills `vendor`, from `source` alone if one is chosen. Needs the `_paid` column."""
    if vendor:
        return table.with_columns(vendor=pl.lit(rates.vendor_named(vendor) or vendor))
    files = table["file"].unique().to_list()
    roots = [Path(path) for path in inputs if Path(path).is_dir()]
    folders = {
        file: _top_folder(file, roots) if source == "folder" else _vendor_folder(file, rates)
        for file in files
    }
    found = {
        "folder": pl.col("file").replace_strict(folders, return_dtype=pl.String),
        "assignee": pl.col("_assignee") if "_assignee" in table else pl.lit(None, pl.String),
        # In work not yet done, and in rows that pay nothing, the name is the pre-translator's.
        "translator": pl.when(pl.col("_paid") & (source is not None or not quote)).then(
            "translator"
        ),
    }
    chosen = [found[source]] if source else found.values()
    table = table.with_columns(vendor=pl.coalesce("vendor", *chosen))
    spellings: dict[str, str] = {}
    names = {
        name: rates.vendor_named(name) or spellings.setdefault(name.casefold(), name)
        for name in table["vendor"].drop_nulls().unique().sort()
    }
    table = table.with_columns(pl.col("vendor").replace(names))
    vendors = sorted(set(names.values()))
    if not vendors:
        return table
    _refuse_unnamed(table, vendors)
    named = pl.col("vendor").drop_nulls()
    only_one = pl.when(named.n_unique() == 1).then(named.first())
    return table.with_columns(vendor=pl.coalesce("vendor", only_one.over("file"), only_one))


def _refuse_unnamed(table: pl.DataFrame, vendors: Sequence[str]) -> None:
    unnamed = table.filter("_paid", pl.col("vendor").is_null())
    if len(vendors) == 1:
        # A sole vendor takes the unnamed rows, but not those in a folder that may be another's.
        theirs = {_on_disk(file).parent for file in table.drop_nulls("vendor")["file"].unique()}
        apart = [file for file in unnamed["file"].unique() if _on_disk(file).parent not in theirs]
        unnamed = unnamed.filter(pl.col("file").is_in(apart))
    if unnamed.height:
        files = unnamed["file"].unique(maintain_order=True)
        more = f" and {counted(len(files) - 3, 'more file')}" if len(files) > 3 else ""
        raise InputError(
            f"{', '.join(files[:3])}{more}: {counted(unnamed.height, 'segment')} to be paid "
            f"{'has' if unnamed.height == 1 else 'have'} no vendor, while others belong to "
            f"{', '.join(f'“{name}”' for name in vendors[:3])}{', …' * (len(vendors) > 3)}. "
            "Pass --vendor NAME if all is one vendor's work, --vendor-from folder if each vendor "
            "has a folder, or --labels with a vendor column."
        )


def _on_disk(file: str) -> Path:
    """The package, for a file inside one."""
    path = Path(file)
    return next((parent for parent in path.parents if parent.is_file()), path)


def _vendor_folder(file: str, rates: Rates) -> str | None:
    """The nearest folder around the file that the rates know as a vendor."""
    names = (rates.vendor_named(folder.name) for folder in _on_disk(file).parents if folder.name)
    return next(filter(None, names), None)


def _top_folder(file: str, roots: Sequence[Path]) -> str | None:
    """Given one folder, its subfolder that holds the file. Given several, the one that does."""
    path = _on_disk(file)
    for root in roots:
        if root in path.parents:
            inside = path.relative_to(root).parts[:-1]
            return root.resolve().name if len(roots) > 1 else next(iter(inside), None)
    return path.absolute().parent.name or None
