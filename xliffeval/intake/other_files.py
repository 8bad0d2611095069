"""Reads the files that hold no segments: labels, ratings, rates and settings."""

import tomllib
from pathlib import Path
from typing import Any

import polars as pl

from xliffeval.errors import InputError, WrongKindError, errors_about
from xliffeval.files import PathLike
from xliffeval.formats.interface import Format, Reading
from xliffeval.formats.lines import to_text
from xliffeval.intake.documents import EMPTY_PACKAGE, run_reader
from xliffeval.intake.packages import Member, Unpacking, reading
from xliffeval.notices import Notice, about
from xliffeval.segment import Schema


def format_of(path: PathLike) -> Format:
    """The format of a file, or of the first member of a package."""
    with errors_about(path):
        stream, size = Path(path).open("rb"), Path(path).stat().st_size  # noqa: SIM115
    with stream:
        for member in Unpacking(size).members(str(path), stream):
            return member.format
    raise WrongKindError(about(path, EMPTY_PACKAGE))


def read_table(
    path: PathLike,
    schema: Schema,
    columns: dict[str, str] | None = None,
    warnings: list[Notice] | None = None,
) -> pl.DataFrame:
    """A table of something other than segments, such as labels or ratings."""
    entry = format_of(path)
    choices = Reading(columns=columns or {}, schema=schema)
    with reading(str(path)), Path(path).open("rb") as stream:
        if entry.role != "table":
            raise WrongKindError(f"it is {entry.title}, but a table such as CSV or XLSX is needed.")
        table = run_reader(Member(str(path), entry, stream), choices)
    assert isinstance(table, pl.DataFrame)
    if warnings is not None:
        warnings += [about(path, warning) for warning in choices.warnings]
    return table


def read_toml(path: PathLike, parse_float: Any = float) -> dict[str, Any]:
    """A settings, rates or typology file."""
    with errors_about(path):
        text = to_text(Path(path).read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
        try:
            return tomllib.loads(text, parse_float=parse_float)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            hint = " Put a Windows path in 'single quotes'." if "\\" in text else ""
            raise InputError(f"it is not valid TOML: {error}.{hint}") from error
