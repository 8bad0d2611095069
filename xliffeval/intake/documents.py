"""Reads one file, with all that is packed in it, into segment tables."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from xliffeval.errors import InputError, UsageError, WrongKindError, errors_about
from xliffeval.files import PathLike
from xliffeval.formats.interface import Format, Reading
from xliffeval.formats.lines import read_lines, to_text
from xliffeval.intake.normalize import normalize
from xliffeval.intake.packages import Member, Unpacking, reading
from xliffeval.intake.paths import Found
from xliffeval.notices import Notice, about
from xliffeval.segment import TEXTS, Schema, Segment, to_table
from xliffeval.settings import Settings

_BATCH = 2000
_EMPTY_PACKAGE = Notice("no segments", "the package holds no bilingual file.")


@dataclass
class Document:
    """One file or package member that was read."""

    name: str
    format: str
    role: str
    table: pl.DataFrame
    warnings: list[Notice] = field(default_factory=list)


@dataclass
class Contents:
    documents: list[Document] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    failures: list[Notice] = field(default_factory=list)
    passed_over: list[Notice] = field(default_factory=list)
    """Why each file that is not ours to read was left alone."""


def read_file(file: Found, settings: Settings) -> Contents:
    contents = Contents()
    unpacking = Unpacking(file.size, contents.warnings, contents.failures)
    try:
        with errors_about(file.name):
            stream = file.path.open("rb")
        with stream:
            for member in unpacking.members(file.name, stream):
                try:
                    contents.documents.append(_read_member(member, settings))
                except WrongKindError as error:
                    contents.passed_over.append(error.notice)
                except InputError as error:
                    contents.failures.append(error.notice)
    except WrongKindError as error:
        contents.passed_over.append(error.notice)
    except InputError as error:
        contents.documents.clear()
        contents.failures.append(error.notice)
    if contents.documents or contents.failures:
        contents.passed_over.clear()
    else:
        reasons = contents.passed_over[:1] or [about(file.name, _EMPTY_PACKAGE)]
        contents.passed_over = [] if file.explicit else reasons
        contents.failures = reasons if file.explicit else []
    return contents


def _read_member(member: Member, settings: Settings) -> Document:
    choices = Reading(settings.source_lang, settings.target_lang, settings.columns)
    with reading(member.name):
        table = _run_reader(member, choices)
        if table.is_empty():
            raise WrongKindError(" ".join(["it holds no segments.", *choices.warnings]))
        table = normalize(table, member.name, member.format.role, settings)
    if member.assignee:
        table = table.with_columns(_assignee=pl.lit(member.assignee))
    warnings = [about(member.name, warning) for warning in choices.warnings]
    return Document(member.name, member.format.name, member.format.role, table, warnings)


def _run_reader(member: Member, choices: Reading) -> pl.DataFrame:
    try:
        return _tabulate(member.format.read(member.stream, choices))
    except (InputError, UsageError, OSError):
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        # A plugin's fault, or damage that a reader did not foresee, must not end the batch.
        raise InputError(
            f"it could not be read as {member.format.title} ({type(error).__name__}: {error})."
        ) from error


def _tabulate(segments: Iterable[Segment] | pl.DataFrame) -> pl.DataFrame:
    if isinstance(segments, pl.DataFrame):
        return segments
    rest = iter(segments)
    batches = [to_table(batch) for batch in iter(lambda: list(islice(rest, _BATCH)), [])]
    return pl.concat(batches or [pl.DataFrame()], how="diagonal_relaxed", rechunk=True)


def read_aligned(settings: Settings) -> Document:
    """The line-aligned text files of --source, --suggestion and --target."""
    paths = {name: Path(path) for name in TEXTS if (path := getattr(settings, name))}
    lines = {}
    for name, path in paths.items():
        with errors_about(path), path.open("rb") as stream:
            lines[name] = read_lines(stream)
    lengths = {len(texts) for texts in lines.values()}
    if len(lengths) > 1 or lengths == {0}:
        sizes = ", ".join(f"{paths[name]} has {len(texts):,}" for name, texts in lines.items())
        raise InputError(f"Line-aligned files need the same number of lines, above 0: {sizes}.")
    name = list(paths.values())[-1].as_posix()
    table = pl.DataFrame(lines).with_row_index("id", offset=1).cast({"id": pl.String})
    with errors_about(name):
        return Document(name, "lines", "table", normalize(table, name, "table", settings))


def format_of(path: PathLike) -> Format:
    """The format of a file, or of the first member of a package."""
    with errors_about(path):
        stream, size = Path(path).open("rb"), Path(path).stat().st_size  # noqa: SIM115
    with stream:
        for member in Unpacking(size).members(str(path), stream):
            return member.format
    raise WrongKindError(about(path, _EMPTY_PACKAGE))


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
        table = _run_reader(Member(str(path), entry, stream), choices)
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
