"""Counts each delivery once, however often it was sent and however it was packed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import polars as pl

from xliffeval.notices import File, Notice

_KEY = ("_job", "_document")
_DONE = pl.col("status").ne_missing("untranslated") & ~pl.col("_untouched")
_Work: TypeAlias = dict[tuple[int, int], set[int]]


class _Version(NamedTuple):
    """One file's version of a document. `text`, `content` and `people` are hashes."""

    job: int
    document: int
    file: str
    owner: str | None
    text: int
    content: int
    people: int
    done: int
    has_source: bool

    @property
    def key(self) -> tuple[int, int]:
        return self.job, self.document


def count_once(table: pl.DataFrame, warnings: list[Notice]) -> pl.Series | None:
    """The rows to keep, unless it is all of them.

    Copies of a delivery go, and so do earlier states whose finished work is all in a later one.
    """
    documents = _in_several_versions(table)
    work = _finished_work(table, documents)
    notes, dropped = [], []
    for versions in documents:
        reasons = dict(_copies(versions))
        rest = [version for version in versions if version not in reasons]
        reasons.update(_earlier_states(rest, work))
        dropped += [version.key for version in reasons]
        notes += [*reasons.values(), *_by_the_same_people([v for v in rest if v not in reasons])]
    warnings += dict.fromkeys(notes)
    if not dropped:
        return None
    keys = pl.DataFrame(dropped, table.select(_KEY).schema, orient="row")
    return ~table.select(_KEY).hash_rows().is_in(keys.hash_rows().implode())


def _in_several_versions(table: pl.DataFrame) -> list[list[_Version]]:
    """The versions of each such document, those that a vendor or label claims first."""
    has_source = pl.col("_source").count() > 0
    only_counts = ~has_source & (pl.col("seconds").count() == 0) & (pl.col("words").count() > 0)
    # Word counts can agree by chance, so they show a copy only under the same name.
    name = pl.col("file").str.extract(r"([^/\\]*)$").hash()
    versions = (
        table.lazy()
        .group_by(_KEY, maintain_order=True)
        .agg(
            pl.col("file", "_owner").first(),
            text=pl.col("_place").sum(),
            content=pl.col("_work").sum(),
            people=pl.col("translator").drop_nulls().unique().hash().sum(),
            done=_DONE.sum(),
            has_source=has_source,
            only_counts=only_counts,
        )
        .with_columns(text=pl.when("only_counts").then(name ^ pl.col("text")).otherwise("text"))
        .filter(pl.col("text").is_duplicated())
        .sort(pl.col("_owner").is_null(), maintain_order=True)
        .drop("only_counts")
        .collect()
    )
    documents = defaultdict(list)
    for version in map(_Version._make, versions.iter_rows()):
        documents[version.text].append(version)
    return list(documents.values())


def _finished_work(table: pl.DataFrame, documents: Sequence[Sequence[_Version]]) -> _Work:
    """The hashes of the finished rows, for documents whose versions differ in their number."""
    uneven = (versions for versions in documents if len({v.done for v in versions}) > 1)
    jobs = {version.job for versions in uneven for version in versions if version.has_source}
    if not jobs:
        return {}
    rows = table.lazy().filter(_DONE, pl.col("_job").is_in(jobs)).group_by(_KEY).agg("_work")
    return {(job, document): set(work) for job, document, work in rows.collect().iter_rows()}


def _copies(versions: Sequence[_Version]) -> Iterator[tuple[_Version, Notice]]:
    seen: dict[tuple[int, str | None], _Version] = {}
    for version in versions:
        twin = seen.get((version.content, version.owner))
        # What one table lists twice, it means twice.
        if twin and twin.job != version.job:
            yield (
                version,
                _said(
                    "copy",
                    "{file} is the same delivery as {other}, and counts once.",
                    version,
                    twin.file,
                ),
            )
        else:
            seen[version.content, version.owner] = version
            seen.setdefault((version.content, None), version)


def _earlier_states(versions: Sequence[_Version], work: _Work) -> Iterator[tuple[_Version, Notice]]:
    fullest_first = sorted((v for v in versions if v.has_source), key=lambda v: -v.done)
    for version in fullest_first:
        for later in fullest_first:
            if later.done <= version.done:
                break
            if (
                version.owner in (None, later.owner)
                and work.get(version.key, set()) <= work[later.key]
            ):
                yield (
                    version,
                    _said(
                        "replaced",
                        "{file} is an earlier state of {other}, and is left out.",
                        version,
                        later.file,
                    ),
                )
                break


def _by_the_same_people(versions: Sequence[_Version]) -> Iterator[Notice]:
    first_by: dict[int, str] = {}
    for version in versions:
        other = first_by.setdefault(version.people, version.file)
        if other != version.file and version.people and version.has_source:
            said = (
                "{file} and {other} are two versions of one document by the same people. "
                "Both count; if one replaces the other, pass only that one."
            )
            yield _said("versions", said, version, other)


def _said(kind: str, template: str, version: _Version, other: str) -> Notice:
    return Notice(kind, template, file=File(version.file), other=File(other))
