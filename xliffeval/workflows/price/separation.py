"""Keeps everybody else out of one vendor's bill."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from xliffeval.columns import COLUMNS, SCHEMA
from xliffeval.formats.revisions import REVIEWED
from xliffeval.intake.vendors import on_disk
from xliffeval.notices import File, Notice, Person
from xliffeval.result import Row
from xliffeval.workflows.price.bill import grouped
from xliffeval.workflows.price.paths import folder_of_files, short_files, short_notices, short_rows
from xliffeval.workflows.price.tariffs import Work

_OTHER_PEOPLE = {c.key for c in COLUMNS.values() if c.kind == "person"} - {"translator", "vendor"}
_ALWAYS = {*SCHEMA, "band", "step", "excluded", "receipt"}


@dataclass(frozen=True)
class BillData:
    """All that one bill is made from."""

    work: Work
    files: list[Row] = field(default_factory=list)
    history: list[Notice] = field(default_factory=list)
    """What History holds and leaves out."""
    warnings: list[Notice] = field(default_factory=list)
    our_count: Work | None = None
    """The files beside an analysis."""


def shortened(data: BillData, folder: str) -> BillData:
    """With this folder taken off the front of every file's name."""
    work, ours = data.work, data.our_count
    return BillData(
        replace(work, rows=short_rows(work.rows, folder)),
        short_files(data.files, folder),
        short_notices(data.history, folder),
        short_notices(data.warnings, folder),
        ours and replace(ours, rows=short_rows(ours.rows, folder)),
    )


def by_vendor(whole: BillData, base: Path) -> Iterator[tuple[str, BillData]]:
    files_of, listed = _own_files(whole), grouped(whole.files, "file")
    parts = whole.work.rows.drop_nulls("vendor").partition_by("vendor", as_dict=True)
    for (vendor,), rows in sorted(parts.items()):
        files, ours = files_of[vendor], whole.our_count
        folder = folder_of_files({*files, *rows["file"].unique()}, base)
        jobs = _own_job_names(rows, folder, base)
        rows = rows.with_columns(pl.col("job").replace(jobs))
        own_files = [
            row | {"vendor": vendor, "job": jobs.get(row["job"], row["job"])}
            for file in sorted(files)
            for row in listed[file]
        ]
        for row in own_files:
            if row["replaced_by"] not in files:
                row["replaced_by"] = None
        data = BillData(
            _own_work(whole.work, rows),
            own_files,
            _own_notices(whole.history, files),
            _own_notices(whole.warnings, files),
            ours and _own_work(ours, ours.rows.filter(vendor=vendor)),
        )
        yield vendor, shortened(data, folder)


def _own_files(whole: BillData) -> dict[str | None, set[str]]:
    """Those that are one vendor's alone, by that vendor."""
    owners = defaultdict(set)
    for file, vendor in whole.work.rows.select("file", "vendor").unique().rows():
        owners[file].add(vendor)
    for row in whole.files:
        # A file of which nothing counts is known by its folder or label only.
        if row["file"] not in owners:
            owners[row["file"]] = {row["vendor"]}
    files_of = defaultdict(set)
    for file, (vendor, *others) in owners.items():
        if not others:
            files_of[vendor].add(file)
    return files_of


def _own_job_names(rows: pl.DataFrame, folder: str, base: Path) -> dict[str, str]:
    """A job of several packages is named after one of them, which may be another vendor's."""
    if "_job_given" not in rows:
        return {}
    jobs = rows.filter(~pl.col("_job_given").any().over("job")).drop_nulls("job")
    return {
        job: on_disk(files[0], base).as_posix().removeprefix(folder)
        for job, files in jobs.group_by("job").agg(pl.col("file").unique().sort()).rows()
        if not any(job.rpartition("/")[2] in (base / file).absolute().as_posix() for file in files)
    }


def _own_work(whole: Work, rows: pl.DataFrame) -> Work:
    # The name on an unpaid row is somebody else's, and so is a column that is empty here.
    rows = rows.with_columns(translator=pl.when("_paid").then("translator"))
    if "_revised" in rows:
        own_text = pl.col("_revised").ne_missing(True)
        rows = rows.with_columns(pl.when(own_text).then(name) for name in REVIEWED if name in rows)
    foreign = [c.name for c in rows if c.name not in _ALWAYS and c.name[0] != "_" and not c.count()]
    return Work(rows.drop({*foreign, *_OTHER_PEOPLE}, strict=False), whole.agreements)


def _own_notices(notices: Sequence[Notice], files: set[str]) -> list[Notice]:
    """Those about nothing but the vendor's own files. A list of files is cut down to theirs."""

    def is_own(said: Notice) -> bool:
        named = said.concerns(File)
        return bool(named) and files.issuperset(named) and not said.concerns(Person)

    found = []
    for said in notices:
        listed = said.values.get("files")
        if isinstance(listed, list) and all(isinstance(item, Notice) for item in listed):
            values = {**said.values, "files": list(filter(is_own, listed))}
            found.append(Notice(said.kind, said.template, **values))
        else:
            found.append(said)
    return list(filter(is_own, found))
