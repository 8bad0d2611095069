"""Keeps the paths of the sender's disk out of a bill."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path

import polars as pl

from xliffeval.intake.vendors import on_disk
from xliffeval.notices import File, Notice, Private
from xliffeval.result import Row

_ROOTED = r"^([A-Za-z]:|\.\.)?[/\\]"
_FOLDERS = r"^.*[/\\]"


def folder_of_inputs(inputs: Sequence[str]) -> str:
    """Inputs from outside the current folder are named from the folder that they share."""
    return _shared_folder([Path(name).as_posix() for name in inputs if re.match(_ROOTED, name)])


def folder_of_files(files: Iterable[str], base: Path) -> str:
    """Names start inside the folder that holds them all. A package keeps its name."""
    return _shared_folder([on_disk(file, base).as_posix() for file in files])


def short_rows(rows: pl.DataFrame, folder: str) -> pl.DataFrame:
    """CAT files record where their documents and TMs lay, too."""
    recorded = pl.col(name for name in ("document", "tm") if rows.schema.get(name) == pl.String)
    return rows.with_columns(
        pl.col("file").str.strip_prefix(folder),
        pl.when(recorded.str.contains(_ROOTED))
        .then(recorded.str.replace(_FOLDERS, ""))
        .otherwise(recorded),
    )


def short_files(rows: Iterable[Row], folder: str) -> list[Row]:
    """Of the table `files`."""
    keys = ("file", "replaced_by")
    return [row | {key: row[key].removeprefix(folder) for key in keys if row[key]} for row in rows]


def short_notices(notices: Iterable[Notice], folder: str) -> list[Notice]:
    def short(name: Private) -> Private:
        return File(name.removeprefix(folder)) if isinstance(name, File) else name

    return [notice.with_private(short) for notice in notices]


def _shared_folder(paths: Sequence[str]) -> str:
    """With its closing slash."""
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda n: len(set(n)) == 1, levels))
