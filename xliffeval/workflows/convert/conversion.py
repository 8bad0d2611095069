"""Writes the segment table in other formats, and accounts for every row that it does not write."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from xliffeval.columns import Column, public
from xliffeval.errors import OutputError, UsageError
from xliffeval.files import part_paths, replacing
from xliffeval.formats.interface import Format
from xliffeval.formats.lines import LINE_BREAK, LINES, write_lines
from xliffeval.formats.registry import format_named, registry, writer_for
from xliffeval.formats.revisions import REVIEWED, final_text
from xliffeval.formats.tables.cells import with_native_code
from xliffeval.notices import File, Label, Notice
from xliffeval.result import Result, Row, tabulate
from xliffeval.segment import TEXTS
from xliffeval.workflows.convert.selection import (
    LEFT_OUT,
    column_names,
    duplicates,
    leave_out,
    unfinished,
    without_tags,
)

MAX_PARTS = 5000

_ESSENTIAL = ("source_lang", "target_lang", "source", "target", "tags")


@dataclass(frozen=True)
class Destination:
    path: Path
    format: Format | None
    """None for line-aligned text."""

    @property
    def role(self) -> str:
        return self.format.role if self.format else LINES


def destination(path: str, to: str | None) -> Destination:
    suffix = Path(path).suffix.lower()
    if not Path(path).name or path.endswith(("/", "\\")) or Path(path).is_dir():
        said = "{path} is a folder. Name a file, such as segments.xlsx."
        raise UsageError(Notice("usage", said, path=File(path)))
    if (to or "").lower() == LINES or (not to and suffix == ".txt"):
        return Destination(Path(path), None)
    entry = format_named(to.lower()) if to else writer_for(suffix)
    if entry is None or entry.write is None:
        writers = {e.name: e.extensions[0] for e in registry().formats if e.write} | {LINES: ".txt"}
        said = (
            "{name} is no format that can be written. End the name in "
            f"{', '.join(sorted(set(writers.values())))}, or give --to {'|'.join(sorted(writers))}."
        )
        raise UsageError(Notice("usage", said, name=Label(to) if to else File(path)))
    return Destination(Path(path), entry)


@dataclass
class Conversion:
    """The user's choices, and the account of what was done."""

    select: Sequence[str] = ()
    split_by: Sequence[str] = ()
    dedupe: bool = False
    include_unfinished: bool = False
    keep_tags: bool = True
    inputs: Collection[Path] = ()
    findings: list[Notice] = field(default_factory=list)
    files: list[Row] = field(default_factory=list)
    left_out: list[Row] = field(default_factory=list)

    def run(self, table: pl.DataFrame, destinations: Sequence[Destination]) -> Result:
        self.select = column_names(self.select, table, "--columns")
        self.split_by = column_names(self.split_by, table, "--split-by")
        for to in destinations:
            self._convert(table, to)
        file, segments = Column("file", "File", "file"), Column("segments", "Segments")
        files = [file, Column("format", "Format", "label"), segments]
        reasons = [file, Column("reason", "Reason", "label"), segments]
        return Result(
            "Conversion",
            list(dict.fromkeys(self.findings)),
            [
                tabulate("files", "Written", files, self.files),
                tabulate("left_out", "Left out", reasons, self.left_out, detail=True),
            ],
        )

    def _convert(self, table: pl.DataFrame, to: Destination) -> None:
        notes: list[Notice] = []
        table = self._with_final_text(table, to, notes)
        if not self.keep_tags:
            table = without_tags(table)
        if to.role == "memory" and not self.include_unfinished:
            table = leave_out(table, unfinished())
        if self.dedupe:
            table = leave_out(table, duplicates(table, self.split_by))
        reasons = Counter(table[LEFT_OUT].drop_nulls())
        account = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
        if reasons.keys() & {"untranslated", "untouched draft"}:
            account += " (--include-unfinished keeps untranslated rows and untouched drafts)"
        rows = table.filter(pl.col(LEFT_OUT).is_null())
        if rows.is_empty():
            said = f"{{file}} was not written: no segment is left. Left out: {account}."
            raise UsageError(Notice("nothing-left", said, file=File(to.path)))
        before = len(self.files)
        for path, part in self._parts(rows, to.path):
            self._write(self._shaped(part, to), path, to, notes)
        written = self.files[before:]
        where = "{file}" if len(written) == 1 else "{files:#file}"
        said = ("Wrote {kept:,} of " if reasons else "Wrote ") + f"{{rows:#segment}} to {where}."
        counts = {"kept": rows.height, "rows": table.height, "files": len(written)}
        self.findings.append(Notice("written", said, file=File(written[0]["file"]), **counts))
        if reasons:
            self.findings.append(Notice("left-out", f"Left out: {account}."))
        self.findings += notes
        self.left_out += (
            {"file": to.path.as_posix(), "reason": reason, "segments": count}
            for reason, count in reasons.items()
        )

    def _with_final_text(
        self, table: pl.DataFrame, to: Destination, notes: list[Notice]
    ) -> pl.DataFrame:
        """Analyses score the translator's version, but a converted file is wanted for the final."""
        if REVIEWED[0] not in table or not (changed := table[REVIEWED[0]].count()):
            return table
        both = to.role == "table" and (not self.select or REVIEWED[0] in self.select)
        said = "The target is the final text."
        if both:
            said = f"The translator's text is in target, and the final text in {REVIEWED[0]}."
        notes.append(Notice("reviewed", "A reviewer changed {n:#segment}. " + said, n=changed))
        if both:
            return table
        touched = pl.col(REVIEWED[0]).is_not_null()
        return final_text(table.with_columns(pl.col("_untouched") & ~touched))

    def _parts(self, rows: pl.DataFrame, path: Path) -> Iterator[tuple[Path, pl.DataFrame]]:
        if not self.split_by:
            yield path, rows
            return
        if (count := rows.n_unique(self.split_by)) > MAX_PARTS:
            said = "--split-by would make {n:,} files, past the limit of {most:,}. Split by a "
            said += "column with fewer values."
            raise UsageError(Notice("usage", said, n=count, most=MAX_PARTS))
        parts = rows.partition_by(self.split_by, maintain_order=True, as_dict=True)
        names = ("-".join(map(_part_name, self.split_by, values)) for values in parts)
        yield from zip(part_paths(path, names), parts.values(), strict=True)

    def _shaped(self, rows: pl.DataFrame, to: Destination) -> pl.DataFrame:
        if to.role == LINES:
            texts = [name for name in TEXTS if name in self.select or rows[name].count()]
            texts = [name for name in texts if name in (self.select or TEXTS)]
            if not texts:
                said = "There is no source, suggestion or target to write as lines."
                raise UsageError(Notice("usage", said))
            return with_native_code(rows).select(texts)
        if not self.select:
            # `band` stays, because it tells a later analysis which rows were repetitions.
            return public(rows).drop("excluded")
        if to.role != "table":
            return rows.select(*dict.fromkeys([*_ESSENTIAL, *self.select]))
        return (rows if "tags" in self.select else with_native_code(rows)).select(self.select)

    def _write(self, rows: pl.DataFrame, path: Path, to: Destination, notes: list[Notice]) -> None:
        if to.format is None or to.format.write is None:
            if rows.select(pl.any_horizontal(pl.all().str.contains(LINE_BREAK)).any()).item():
                said = "Line breaks inside segments became spaces, to keep lines aligned."
                notes.append(Notice("line-breaks", said))
            stem = path.stem if path.suffix.lower() == ".txt" else path.name
            for column in rows:
                file = path.with_name(f"{stem}.{column.name}.txt")
                with replacing(file, self.inputs) as stream:
                    write_lines(column, stream)
                self._record(file, LINES, rows)
            return
        with replacing(path, self.inputs) as stream:
            try:
                to.format.write(rows, stream)
            except OutputError as error:
                said, cause = "{file} was not written. {cause}", error.notice
                raise OutputError(Notice(cause.kind, said, file=File(path), cause=cause)) from error
        self._record(path, to.format.name, rows)

    def _record(self, path: Path, format: str, rows: pl.DataFrame) -> None:
        self.files.append({"file": path.as_posix(), "format": format, "segments": rows.height})


def _part_name(column: str, value: object) -> str:
    name = "none" if value is None else str(value)
    return re.split(r"[/\\]", name)[-1] if column in ("file", "document") else name
