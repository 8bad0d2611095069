"""Whose a file is by its label, folder or package, and who is behind a login."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import polars as pl

from xliffeval.errors import InputError
from xliffeval.notices import Notice, Person
from xliffeval.options import Inputs, path_list
from xliffeval.settings import Settings


class Aliases:
    """Each vendor's other names, which may have wildcards. Letter case is ignored."""

    def __init__(self, vendors: Mapping[str, Sequence[str]] | None = None) -> None:
        self._names = [
            (vendor, _key(alias))
            for vendor, aliases in (vendors or {}).items()
            for alias in (vendor, *aliases)
        ]

    def vendor_named(self, name: str, wildcards: bool = True) -> str | None:
        key = _key(name)
        found = [vendor for vendor, alias in self._names if alias == key]
        if wildcards and not found:
            found = [v for v, alias in self._names if fnmatchcase(key, alias.replace("[", "[[]"))]
        if len(set(found)) > 1:
            said = (
                "{name:q} fits the aliases of both {one:q} and {other:q}. "
                "Make one of them more exact."
            )
            name, one, other = map(Person, (name, found[0], found[-1]))
            raise InputError(Notice("ambiguous-alias", said, name=name, one=one, other=other))
        return found[0] if found else None

    def keys(self, names: Iterable[str]) -> list[str]:
        """Equal for the names of one vendor."""
        return [(self.vendor_named(name) or name).lower() for name in names]

    def unified(self, names: pl.Series, wildcards: bool = True) -> pl.Series:
        """One spelling for each vendor, whatever alias or letter case the files have."""
        spellings: dict[str, str] = {}
        known = {
            n: self.vendor_named(n, wildcards) or n for n in names.drop_nulls().unique().sort()
        }
        spelled = {name: spellings.setdefault(v.casefold(), v) for name, v in known.items()}
        return names if all(k == v for k, v in spelled.items()) else names.replace(spelled)


def _key(name: str) -> str:
    """Windows drops the dots at the end of a folder's name."""
    return name.casefold().rstrip(". ")


def place_vendors(
    table: pl.DataFrame, inputs: Inputs, settings: Settings, aliases: Aliases
) -> pl.DataFrame:
    """Fills `vendor` from all but the names in the file, which History has to weigh first."""
    if name := (settings.vendor or "").strip():
        return table.with_columns(vendor=pl.lit(aliases.vendor_named(name) or name))
    found: list[pl.Expr] = [pl.col("vendor")]
    base = Path(settings.base or "")
    if settings.vendor_from == "folder" or (settings.vendor_from is None and settings.aliases):
        given = [Path(root).absolute() for root in path_list(inputs) if Path(root).is_dir()]
        roots = {root: len(given) == 1 or _holds_vendors(root, aliases) for root in given}

        @cache
        def vendor_of(place: str) -> str | None:
            folders = folders_around(place, base)
            if settings.vendor_from:
                return _top_folder(base / "/".join([*folders, ""]), roots)
            return _listed_folder(folders, aliases)

        vendors = {file: vendor_of(file[: file.rfind("/") + 1]) for file in table["file"].unique()}
        found.append(pl.col("file").replace_strict(vendors, return_dtype=pl.String))
    if settings.vendor_from in (None, "assignee") and "_assignee" in table:
        found.append(pl.col("_assignee"))
    return table.with_columns(aliases.unified(table.select(pl.coalesce(found)).to_series()))


def folders_around(file: str, base: Path) -> list[str]:
    """Those on disk, outermost first: a package's own do not count."""
    names = file.split("/")[:-1]
    for depth, name in enumerate(names):
        if "." in name.strip(".") and (base / "/".join(names[: depth + 1])).is_file():
            return names[:depth]
    return names


def on_disk(file: str, base: Path) -> Path:
    """The package, for a file inside one."""
    return Path("/".join(file.split("/")[: len(folders_around(file, base)) + 1]))


def _listed_folder(folders: Sequence[str], aliases: Aliases) -> str | None:
    """The nearest that the rates know as a vendor."""
    return next(filter(None, map(aliases.vendor_named, filter(None, reversed(folders)))), None)


def _holds_vendors(folder: Path, aliases: Aliases) -> bool:
    """As a month's folder does, beside which a latecomer's may be given."""
    inside = (each.name for each in folder.iterdir() if each.is_dir())
    return not aliases.vendor_named(folder.name) and any(map(aliases.vendor_named, inside))


def _top_folder(folder: Path, roots: Mapping[Path, bool]) -> str | None:
    """The given folder around it or, where that holds the vendors' folders, one of those."""
    path = folder.absolute()
    for root, holds_vendors in roots.items():
        if path.is_relative_to(root):
            inside = path.relative_to(root).parts
            return next(iter(inside), None) if holds_vendors else root.resolve().name
    return path.name or None


def with_people(table: pl.DataFrame, aliases: Aliases) -> pl.DataFrame:
    """One name for one person's logins, and two for one login on two vendors' computers."""
    logins, placed = table["translator"], table["vendor"]
    listed = {login: aliases.vendor_named(login) for login in logins.drop_nulls().unique()}
    vendors = table.select(
        pl.coalesce(placed, logins.replace_strict(listed, default=None, return_dtype=pl.String))
    ).to_series()
    names = [n for n in ("translator", "_created_by", "_modified_by", "reviewer") if n in table]
    # A wildcard stands for an agency's many people.
    people = aliases.unified(pl.concat(table[name] for name in names), wildcards=False)
    table = table.with_columns(
        vendors.alias("vendor"),
        *(people.slice(n * table.height, table.height).alias(c) for n, c in enumerate(names)),
    )
    if not placed.count():
        return table
    own = table.select("translator", "vendor").drop_nulls().unique()
    shared = own.filter(pl.col("translator").is_duplicated())["translator"].implode()
    is_ambiguous = pl.col("vendor").is_not_null()
    return table.with_columns(
        pl.when(pl.col(name).is_in(shared) & is_ambiguous)
        .then(pl.format("{} ({})", name, "vendor"))
        .otherwise(name)
        .alias(name)
        for name in names
    ).with_columns(translator=pl.coalesce("translator", "vendor"))
