"""Reads one file, with all that is packed in it, into segment tables."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import accumulate, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from xliffeval.errors import InputError, UsageError, WrongKindError, errors_about
from xliffeval.formats.interface import Reading
from xliffeval.formats.lines import read_lines
from xliffeval.formats.registry import registry
from xliffeval.intake.normalize import normalize
from xliffeval.intake.packages import Member, Unpacking, reading
from xliffeval.intake.paths import Found
from xliffeval.intake.side_files import is_saved_work
from xliffeval.notices import Notice, about, as_notice
from xliffeval.segment import TEXTS, Segment, to_table
from xliffeval.settings import Settings

_BATCH = 2000
_SMALL_MEMORY = 4 * 2**20
_NO_ROWS = pl.DataFrame()
_NO_SEGMENTS = "it holds no segments."
EMPTY_PACKAGE = Notice("no segments", "the package holds no bilingual file.")


@dataclass
class Document:
    """One file or package member that was read."""

    file: Found
    name: str
    format: str
    role: str
    table: pl.DataFrame
    """Emptied once its rows are in the batch's table. The fields after `warnings` outlast it."""
    warnings: list[Notice] = field(default_factory=list)
    is_reference: bool = False
    assignee: str | None = None
    """Whom its package was sent to."""
    segments: int = 0
    words: float | None = None
    languages: str | None = None
    shows_work: bool = True
    """False for a table that might as well be a glossary."""
    exported: frozenset[str] = frozenset()
    """The names of the files that a table says its rows came from."""

    @property
    def is_explicit(self) -> bool:
        """The user named this very file."""
        return self.file.explicit and self.name == self.file.name


@dataclass
class Contents:
    file: Found
    documents: list[Document] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    failures: list[Notice] = field(default_factory=list)
    passed_over: list[Notice] = field(default_factory=list)
    """Why each file that is not ours to read was left alone."""
    memories: list[str] = field(default_factory=list)
    """The TMs that were left unread."""

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        try:
            yield
        except WrongKindError as error:
            self.passed_over.append(error.notice)
        except InputError as error:
            self.failures.append(error.notice)


class _Waiting(NamedTuple):
    """A small CAT document. Making a table costs as much as reading a few hundred segments."""

    contents: Contents
    document: Document
    segments: list[Segment]
    so_far: int
    """The segments of all that wait, up to this one."""


def read_file(file: Found, settings: Settings) -> Contents:
    return read_files([file], settings)[0]


def read_files(files: Sequence[Found], settings: Settings) -> list[Contents]:
    found, waiting = [Contents(file) for file in files], list[_Waiting]()
    for contents in found:
        try:
            _read_members(contents, settings, waiting)
        except WrongKindError as error:
            contents.passed_over.append(error.notice)
        except InputError as error:
            contents.documents.clear()
            contents.failures.append(error.notice)
        if waiting and waiting[-1].so_far >= _BATCH:
            _tabulate_together(waiting, settings)
    _tabulate_together(waiting, settings)
    for contents in found:
        contents.documents = [each for each in contents.documents if not each.table.is_empty()]
        if contents.documents or contents.failures or contents.memories:
            contents.passed_over.clear()
        else:
            reasons = contents.passed_over[:1] or [about(contents.file.name, EMPTY_PACKAGE)]
            contents.passed_over = [] if contents.file.explicit else reasons
            contents.failures = reasons if contents.file.explicit else []
    return found


def _read_members(contents: Contents, settings: Settings, waiting: list[_Waiting]) -> None:
    file = contents.file
    unpacking = Unpacking(file.size, contents.warnings, contents.failures)
    with errors_about(file.name):
        stream = file.path.open("rb")
    with stream:
        for member in unpacking.members(file.name, stream):
            if not (settings.skims_memories and _is_side_memory(member, file)):
                with contents.noting_faults(), reading(member.name):
                    _read_member(member, contents, settings, waiting)
            elif file.size > _SMALL_MEMORY or not _is_read(member, contents, settings):
                contents.memories.append(member.name)


def _is_side_memory(member: Member, file: Found) -> bool:
    is_named = file.explicit and member.name == file.name
    saved = tuple(entry.memory for entry in registry().formats if entry.memory)
    is_work = is_saved_work(member.name) or member.name.endswith(saved)
    return member.format.role == "memory" and not (is_named or is_work)


def _is_read(member: Member, contents: Contents, settings: Settings) -> bool:
    try:
        with reading(member.name):
            _read_member(member, contents, settings, [])
    except InputError:
        return False
    return True


def _read_member(
    member: Member, contents: Contents, settings: Settings, waiting: list[_Waiting]
) -> None:
    name, role, file = member.name, member.format.role, contents.file
    choices = reading_of(settings)
    rows = run_reader(member, choices, keep_few=role == "delivery")
    if not len(rows):
        said = "it holds no segments. {causes:sentences}" if choices.warnings else _NO_SEGMENTS
        raise WrongKindError(
            Notice("no segments", said, causes=[*map(as_notice, choices.warnings)])
        )
    document = Document(file, name, member.format.name, role, _NO_ROWS)
    document.warnings = [about(name, warning) for warning in choices.warnings]
    document.is_reference = file.is_reference or member.reference
    document.assignee = member.assignee
    if isinstance(rows, list):
        so_far = len(rows) + (waiting[-1].so_far if waiting else 0)
        waiting.append(_Waiting(contents, document, rows, so_far))
    else:
        document.table = normalize(rows, name, role, settings)
    contents.documents.append(document)


def reading_of(settings: Settings) -> Reading:
    languages = settings.source_lang, settings.target_lang
    return Reading(
        *languages, settings.columns, origin_codes=settings.origin_codes, whole=settings.whole
    )


def _tabulate_together(waiting: list[_Waiting], settings: Settings) -> None:
    """Empties the list."""
    for _, same in groupby(waiting, key=lambda each: each.document.format):
        alike = list(same)
        names = pl.Series("file", [each.document.name for each in alike for _ in each.segments])
        tables: dict[Any, pl.DataFrame] = {}
        if len(alike) == names.n_unique() > 1:
            table = to_table([segment for each in alike for segment in each.segments])
            # A file that is in another language, or that a table names, is left for the next loop.
            with suppress(InputError):
                if "file" not in table:
                    tables = _by_file(
                        normalize(table.with_columns(names), "", "delivery", settings)
                    )
        for contents, document, segments, _ in alike:
            with contents.noting_faults(), errors_about(document.name):
                document.table = (
                    tables[document.name]
                    if document.name in tables
                    else normalize(to_table(segments), document.name, "delivery", settings)
                )
    waiting.clear()


def _by_file(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
    runs = table["file"].rle().struct.unnest().rows()
    starts = accumulate((rows for rows, _ in runs), initial=0)
    return {name: table.slice(at, rows) for (rows, name), at in zip(runs, starts, strict=False)}


def run_reader(
    member: Member, choices: Reading, keep_few: bool = False
) -> pl.DataFrame | list[Segment]:
    try:
        return _tabulate(member.format.read(member.stream, choices), keep_few)
    except (InputError, UsageError, OSError):
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        # A plugin's fault, or damage that a reader did not foresee, must not end the batch.
        raise InputError(
            f"it could not be read as {member.format.title} ({type(error).__name__}: {error})."
        ) from error


def _tabulate(
    segments: Iterable[Segment] | pl.DataFrame, keep_few: bool
) -> pl.DataFrame | list[Segment]:
    if isinstance(segments, pl.DataFrame):
        return segments
    rest, tables = iter(segments), list[pl.DataFrame]()
    while batch := list(islice(rest, _BATCH)):
        if keep_few and not tables and len(batch) < _BATCH:
            return batch
        tables.append(to_table(batch))
    return pl.concat(tables or [_NO_ROWS], how="diagonal_relaxed", rechunk=True)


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
        table = normalize(table, name, "table", settings)
    return Document(Found(name, Path(name).resolve(), True, 0), name, "lines", "table", table)
