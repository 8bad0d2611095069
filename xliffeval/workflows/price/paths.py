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


class Shortening:
    """Takes the same folders off the front of every file's name."""

    def __init__(self, folders: Iterable[str]) -> None:
        longest_first = sorted({*folders} - {""}, key=len, reverse=True)
        self._front = "^(" + "|".join(re.escape(folder) for folder in longest_first) + ")"

    @classmethod
    def of_inputs(cls, inputs: Sequence[str]) -> "Shortening":
        """Inputs from outside the current folder are named from the folder that they share."""
        outside = [Path(name).as_posix() for name in inputs if re.match(_ROOTED, name)]
        return cls([_shared_folder(outside)])

    @classmethod
    def of_files(cls, files: Iterable[str], base: Path) -> "Shortening":
        """Names start inside the folder that holds them all. A package keeps its name."""
        return cls([_shared_folder([on_disk(file, base).as_posix() for file in files])])

    def name(self, file: str) -> str:
        return re.sub(self._front, "", file)

    def table(self, rows: pl.DataFrame) -> pl.DataFrame:
        """CAT files record where their documents and TMs lay, too."""
        files = rows["file"].unique()
        short = pl.Series([self.name(file) for file in files], dtype=pl.String)
        recorded = pl.col(name for name in ("document", "tm") if rows.schema.get(name) == pl.String)
        return rows.with_columns(
            pl.col("file").replace(files, short),
            pl.when(recorded.str.contains(_ROOTED))
            .then(recorded.str.replace(_FOLDERS, ""))
            .otherwise(recorded),
        )

    def files(self, rows: Iterable[Row]) -> list[Row]:
        """Of the table `files`."""
        keys = ("file", "replaced_by")
        return [row | {key: self.name(row[key]) for key in keys if row[key]} for row in rows]

    def notices(self, notices: Iterable[Notice]) -> list[Notice]:
        def short(name: Private) -> Private:
            return File(self.name(name)) if isinstance(name, File) else name

        return [notice.with_private(short) for notice in notices]


def _shared_folder(paths: Sequence[str]) -> str:
    """With its closing slash."""
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda n: len(set(n)) == 1, levels))
