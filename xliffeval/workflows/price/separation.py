"""Keeps everybody else out of one vendor's bill."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from xliffeval.columns import SCHEMA
from xliffeval.notices import File, Notice, Person
from xliffeval.result import Row
from xliffeval.workflows.price.paths import Shortening
from xliffeval.workflows.price.tariffs import Work

_ALWAYS = {*SCHEMA, "job", "stage", "band", "step", "excluded", "receipt"}


@dataclass(frozen=True)
class Papers:
    """All that one bill is made from."""

    work: Work
    files: list[Row] = field(default_factory=list)
    history: list[Notice] = field(default_factory=list)
    """What History holds and leaves out."""
    warnings: list[Notice] = field(default_factory=list)
    our_count: Work | None = None
    """The files beside an analysis."""

    def shortened(self, names: Shortening) -> "Papers":
        def short(work: Work) -> Work:
            return replace(work, rows=names.table(work.rows))

        return Papers(
            short(self.work),
            names.files(self.files),
            names.notices(self.history),
            names.notices(self.warnings),
            self.our_count and short(self.our_count),
        )


def by_vendor(whole: Papers, base: Path) -> Iterator[tuple[str, Papers]]:
    rows = whole.work.rows
    owners = defaultdict(set)
    for file, vendor in rows.select("file", "vendor").unique().rows():
        owners[file].add(vendor)
    for row in whole.files:
        # A file that counts in no row is its folder's vendor's, or else its successor's.
        if row["file"] not in owners:
            owners[row["file"]] = (
                {row["vendor"]} if row["vendor"] else owners.get(row["replaced_by"], set())
            )
    files_of = defaultdict(set)
    for file, vendors in owners.items():
        if len(vendors) == 1:
            files_of[next(iter(vendors))].add(file)

    for (vendor,), own in sorted(
        rows.drop_nulls("vendor").partition_by("vendor", as_dict=True).items()
    ):
        files, ours = files_of[vendor], whole.our_count
        papers = Papers(
            _own_work(whole.work, own),
            [_own_file(row, vendor, files) for row in whole.files if row["file"] in files],
            _own_notices(whole.history, files),
            _own_notices(whole.warnings, files),
            ours and _own_work(ours, ours.rows.filter(vendor=vendor)),
        )
        yield vendor, papers.shortened(Shortening.of_files({*files, *own["file"].unique()}, base))


def _own_work(whole: Work, rows: pl.DataFrame) -> Work:
    # The name on an unpaid row is somebody else's, and so is a column that is empty here.
    others = [name for name in ("reviewer", "_translated_by", "_translated_for") if name in rows]
    others += [name for name in ("_created_by", "_modified_by", "_assignee") if name in rows]
    foreign = [c.name for c in rows if c.name not in _ALWAYS and c.name[0] != "_" and not c.count()]
    rows = rows.with_columns(translator=pl.when("_paid").then("translator"))
    return Work(rows.drop({*foreign, *others}), whole.agreements)


def _own_file(row: Row, vendor: str, files: set[str]) -> Row:
    return row | {"vendor": vendor} | ({} if row["replaced_by"] in files else {"replaced_by": None})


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
