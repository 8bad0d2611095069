"""Writes the segment table in other formats, and accounts for every row that it does not write."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import polars as pl

from xliffeval.columns import Column, public
from xliffeval.errors import OutputError, UsageError
from xliffeval.files import part_paths, replacing
from xliffeval.formats.lines import LINE_BREAK, LINES, write_lines
from xliffeval.formats.review.keys import base_name
from xliffeval.formats.revisions import REVIEWED, final_text
from xliffeval.formats.tables.cells import with_native_code
from xliffeval.formats.tables.terms import REJECTED
from xliffeval.formats.tmx import native
from xliffeval.formats.tmx import writer as tmx
from xliffeval.notices import File, Notice
from xliffeval.options import name_list, path_list
from xliffeval.result import Result, Row, tabulate
from xliffeval.segment import TEXTS
from xliffeval.workflows.convert.destinations import REVIEW, Destination
from xliffeval.workflows.convert.names import without_paths
from xliffeval.workflows.convert.options import ConvertOptions
from xliffeval.workflows.convert.selection import (
    LEFT_OUT,
    UNFINISHED,
    column_names,
    duplicates,
    from_another_source,
    kept_rows,
    leave_out,
    revised,
    unclean,
    unfit_for_a_memory,
    without_tags,
)

MAX_PARTS = 5000

_ESSENTIAL = ("source_lang", "target_lang", "source", "target", "tags")
_FILE, _SEGMENTS = Column("file", "File", "file"), Column("segments", "Segments")
_WRITTEN = [_FILE, Column("format", "Format", "label"), _SEGMENTS]
_REASONS = [_FILE, Column("reason", "Reason", "label"), _SEGMENTS]


class Conversion:
    """To one destination. Takes tables whose LEFT_OUT says which rows the filters leave out."""

    def __init__(self, to: Destination, options: ConvertOptions, inputs: Collection[Path]) -> None:
        self.to, self.options, self.inputs = to, options, inputs
        self.select: Sequence[str] = ()
        self.split_by: Sequence[str] = ()
        self.rows = 0
        self.reasons: Counter[str] = Counter()
        self.seen: set[int] = set()
        """For --dedupe."""
        self.notes: list[Notice] = []
        self.files: list[Row] = []

    @property
    def kept(self) -> int:
        return self.rows - self.reasons.total()

    def write(self, table: pl.DataFrame) -> None:
        self.select = column_names(name_list(self.options.select), table, "--columns")
        self.split_by = column_names(name_list(self.options.split_by), table, "--split-by")
        [rows] = self._chosen([table])
        for path, part in self._parts(rows):
            if self.to.format is None or self.to.format.write is None:
                self._write_lines(part, path)
                continue
            shaped = self._shaped(part)
            with self._writing(path) as stream:
                self.to.format.write(shaped, stream)
            self._record(path, part.height)

    def write_batches(self, tables: Iterable[pl.DataFrame]) -> None:
        """To one TMX."""
        with self._writing(self.to.path) as stream:
            tmx.write_batches(map(self._shaped, self._chosen(tables)), stream)
        self._record(self.to.path, self.kept)

    def findings(self) -> Iterator[Notice]:
        what = "{kept:,} of {rows:#segment}" if self.reasons else "{rows:#segment}"
        where = "{file}" if len(self.files) == 1 else "{files:#file}"
        said, first = f"Wrote {what} to {where}.", File(self.files[0]["file"])
        counts = {"kept": self.kept, "rows": self.rows, "files": len(self.files)}
        yield Notice("written", said, file=first, **counts)
        if self.reasons:
            yield Notice("left-out", self._left_out())
        yield from self.notes

    def _left_out(self) -> str:
        said = ", ".join(f"{count:,} {reason}" for reason, count in self.reasons.items())
        if self.to.role == "memory" and self.reasons.keys() & UNFINISHED:
            said += " (--include-unfinished keeps unfinished and rejected rows)"
        return f"Left out: {said}."

    def _record(self, path: Path, rows: int) -> None:
        name = self.to.format.name if self.to.format else LINES
        self.files.append({"file": path.as_posix(), "format": name, "segments": rows})

    def _chosen(self, tables: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """The rows to write, as they are to be written."""
        for table in tables:
            table = self._marked(self._as_written(table))
            self.rows += table.height
            self.reasons.update(table[LEFT_OUT].drop_nulls())
            yield kept_rows(table)
        if not self.kept:
            said = "{file} was not written: no segment is left. " + self._left_out()
            raise UsageError(Notice("nothing-left", said, file=File(self.to.path)))

    def _as_written(self, table: pl.DataFrame) -> pl.DataFrame:
        options = self.options
        table = self._with_final_text(table)
        # `merge` finds a reviewer's rows by their names as they were read.
        if self.to.role != REVIEW:
            table = without_paths(table, path_list(options.inputs))
        changed = table.get_column("_mislabelled", default=pl.repeat(False, len(table), eager=True))
        if options.tags == "ignore":
            table, changed = without_tags(table), table["tags"].is_not_null() | changed
        if self.to.is_tmx:
            is_labelled = bool(options.labels or options.mt_from or options.before)
            table = tmx.amended(table, is_labelled, pl.lit(changed))
        return table

    def _shows(self, column: str) -> bool:
        """Only a table has a place for every column, and --columns may leave it out."""
        return self.to.role == "table" and (not self.select or column in self.select)

    def _marked(self, table: pl.DataFrame) -> pl.DataFrame:
        options, role = self.options, self.to.role
        if role != REVIEW and not self._shows("stage"):
            table = leave_out(table, revised(table))
        if role in ("table", LINES) and not self._shows("source_lang"):
            table = leave_out(table, from_another_source(table, self.split_by))
        wants_unfinished = options.include_unfinished or "untranslated" in options.status
        if (role == "memory" or options.clean) and not wants_unfinished:
            table = leave_out(table, unfit_for_a_memory())
        if options.clean:
            table = unclean(table)
        if options.dedupe:
            table = leave_out(table, duplicates(table, self.split_by, self.seen))
        return table

    def _with_final_text(self, table: pl.DataFrame) -> pl.DataFrame:
        """Analyses score the translator's version, but a converted file is wanted for the final."""
        if REVIEWED[0] not in table or not (changed := table[REVIEWED[0]].count()):
            return table
        both = self._shows(REVIEWED[0])
        said = "A reviewer changed {n:#segment}. "
        if both:
            said += f"The translator's text is in target, and the final text in {REVIEWED[0]}."
        else:
            said += "The target is the final text."
        self.notes.append(Notice("reviewed", said, n=changed))
        return table if both else final_text(table)

    def _parts(self, rows: pl.DataFrame) -> Iterator[tuple[Path, pl.DataFrame]]:
        if not self.split_by:
            yield self.to.path, rows
            return
        if (count := rows.n_unique(self.split_by)) > MAX_PARTS:
            said = (
                "--split-by would make {n:,} files, past the limit of {most:,}. Split by a column "
                "with fewer values."
            )
            raise UsageError(Notice("usage", said, n=count, most=MAX_PARTS))
        parts = rows.partition_by(self.split_by, maintain_order=True, as_dict=True)
        names = ("-".join(map(_part_name, self.split_by, values)) for values in parts)
        yield from zip(part_paths(self.to.path, names), parts.values(), strict=True)

    def _shaped(self, rows: pl.DataFrame) -> pl.DataFrame:
        if self.select and self.to.role != "table":
            return rows.select(*dict.fromkeys([*_ESSENTIAL, *self.select]))
        if self.select:
            return (rows if "tags" in self.select else with_native_code(rows)).select(self.select)
        # `band` stays, because it tells a later analysis which rows were repetitions.
        shaped = public(rows).drop("excluded", strict=False)
        if self.to.role == "table" and rows["_withheld"].count():
            # Or a bill made from the table would pay what the files' history rules out.
            shaped = shaped.with_columns(excluded=rows["_withheld"])
        if "_rejected" in rows and rows["_rejected"].any():
            shaped = shaped.with_columns(rows["_rejected"].alias(REJECTED))
        if self.to.is_tmx:
            kept = (*native.COLUMNS, "_created", "_created_by", "_stamps")
            shaped = shaped.hstack([rows[name] for name in kept if name in rows])
        return shaped

    def _write_lines(self, rows: pl.DataFrame, path: Path) -> None:
        wanted = self.select or [name for name in TEXTS if rows[name].count()]
        texts = [name for name in TEXTS if name in wanted]
        if not texts:
            said = "There is no source, suggestion or target to write as lines."
            raise UsageError(Notice("usage", said))
        rows = with_native_code(rows).select(texts)
        if rows.select(pl.any_horizontal(pl.all().str.contains(LINE_BREAK)).any()).item():
            said = "Line breaks inside segments became spaces, to keep lines aligned."
            self.notes.append(Notice("line-breaks", said))
        stem = path.stem if path.suffix.lower() == ".txt" else path.name
        for column in rows:
            file = path.with_name(f"{stem}.{column.name}.txt")
            with self._writing(file) as stream:
                write_lines(column, stream)
            self._record(file, rows.height)

    @contextmanager
    def _writing(self, path: Path) -> Iterator[BinaryIO]:
        with replacing(path, self.inputs) as stream:
            try:
                yield stream
            except OutputError as error:
                said, cause = "{file} was not written. {cause}", error.notice
                raise OutputError(Notice(cause.kind, said, file=File(path), cause=cause)) from error


def summarize(conversions: Sequence[Conversion]) -> Result:
    files = [row for each in conversions for row in each.files]
    left_out = [
        {"file": each.to.path.as_posix(), "reason": reason, "segments": count}
        for each in conversions
        for reason, count in each.reasons.items()
    ]
    tables = [
        tabulate("files", "Written", _WRITTEN, files),
        tabulate("left_out", "Left out", _REASONS, left_out, detail=True),
    ]
    findings = dict.fromkeys(said for each in conversions for said in each.findings())
    return Result("Conversion", list(findings), tables)


def _part_name(column: str, value: object) -> str:
    name = "none" if value is None else str(value)
    return base_name(name) if column in ("file", "document") else name
