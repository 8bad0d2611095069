"""Finds the other copy of a delivered document, and of each of its rows. Never guesses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import PurePosixPath
from typing import TypeAlias

import polars as pl

from xliffeval.intake.normalize import DOCUMENT
from xliffeval.languages import same_language
from xliffeval.text import bare

_MAX_PARTS = 12


class Copy:
    """One document in one target language, as one file has it."""

    def __init__(self, table: pl.DataFrame) -> None:
        self.table, self._packed = table, b""
        self.path = _parts(table["file"][0])
        self.language: str | None = table["target_lang"][0]
        self.first_identity: str | None = table["_identity"][0]
        document = _parts(table["document"][0] or "")[-1]
        self.names = {document or self.path[-1]} - {""}
        # A log names the bilingual file, where the file names the original document.
        if ".sdlxliff" in document:
            self.names.add(PurePosixPath(document).stem)

    def pack(self) -> None:
        """Compresses the rows until they are needed. What finds the copy stays at hand."""
        # The oldest layout has only these rows' text, where views would share a bundle's.
        packed = self.table.write_ipc(
            None, compression="zstd", compat_level=pl.CompatLevel.oldest()
        )
        self._packed = packed.getvalue()
        self.forget()

    def forget(self) -> None:
        """Frees what can be made again. The lists take far more memory than the table does."""
        for name in ("sources", "identities", "distinct"):
            vars(self).pop(name, None)
        if self._packed:
            vars(self).pop("table", None)

    @cached_property
    def table(self) -> pl.DataFrame:
        return pl.read_ipc(self._packed)

    @cached_property
    def sources(self) -> list[str]:
        """Without tags and whitespace, which tools respell and splitting drops."""
        return self.table["_bare"].to_list()

    @cached_property
    def identities(self) -> list[str | None]:
        return self.table["_identity"].to_list()

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.sources)


Fits: TypeAlias = Callable[[Copy], bool]


def _parts(path: str) -> list[str]:
    return path.replace("\\", "/").casefold().split("/")


def copies(table: pl.DataFrame, columns: Sequence[str] = ()) -> list[Copy]:
    """Each with a `_row` column that says where its rows stand in the table.

    `columns` are the others to keep, if not all.
    """
    table = table.with_row_index("_row").with_columns(_bare=bare("source").fill_null(""))
    table = table.select("_row", "_bare", *columns) if columns else table
    return [Copy(rows) for rows in table.partition_by(DOCUMENT)]


class Counterparts:
    def __init__(self, candidates: Iterable[Copy]) -> None:
        self.all = list(candidates)
        self.by_name: dict[str, list[Copy]] = defaultdict(list)
        for copy in self.all:
            for name in copy.names:
                self.by_name[name].append(copy)

    @cached_property
    def by_source(self) -> dict[str, list[Copy]]:
        index = defaultdict(list)
        for copy in self.all:
            for source in copy.distinct:
                index[source].append(copy)
        return index

    def of(self, delivered: Copy, fits: Fits | None = None) -> list[Copy]:
        """The copies with its name that share most of its text, or else renamed ones that do.

        They are among those that `fits` lets through. Without it, all with its name are taken.
        """
        return _best(self._named(delivered, fits), fits) or _best(self._renamed(delivered), fits)

    def _named(self, delivered: Copy, fits: Fits | None) -> dict[Copy, int]:
        named = (copy for name in sorted(delivered.names) for copy in self.by_name.get(name, ()))
        whole, shared = "".join(delivered.sources), {}
        for copy in dict.fromkeys(named):
            if same_language(copy.language, delivered.language):
                # A short document may have had all its segments split or joined.
                rows = len(delivered.distinct & copy.distinct) or "".join(copy.sources) == whole
                shared[copy] = rows if fits else min(rows, 1)
        return shared

    def _renamed(self, delivered: Copy) -> dict[Copy, int]:
        sources = delivered.distinct
        shared = Counter(copy for source in sources for copy in self.by_source.get(source, ()))
        return {
            copy: rows
            for copy, rows in shared.items()
            if 2 * rows >= min(len(sources), len(copy.distinct)) and 5 * rows >= len(sources)
            if same_language(copy.language, delivered.language)
        }


def _best(shared: dict[Copy, int], fits: Fits | None) -> list[Copy]:
    for _, equals in groupby(sorted(shared, key=lambda copy: -shared[copy]), shared.get):
        if found := [copy for copy in equals if shared[copy] and (not fits or fits(copy))]:
            return found
    return []


def nearest(candidates: Sequence[Copy], delivered: Copy) -> list[Copy]:
    """Those whose file and folder names have most in common with the delivery's."""
    names = {PurePosixPath(part).stem for part in delivered.path}
    common = [len(names & {PurePosixPath(part).stem for part in copy.path}) for copy in candidates]
    most = max(common, default=0)
    return [copy for copy, count in zip(candidates, common, strict=True) if count == most]


def align(delivered: Copy, other: Copy) -> Iterator[tuple[range, range]]:
    """Runs of rows with the same source text: one to one, joined or split."""
    if delivered.sources == other.sources:
        yield from ((range(row, row + 1), range(row, row + 1)) for row in range(len(other.sources)))
        return
    keys, other_keys = (copy.table["id", "_bare"].rows() for copy in (delivered, other))
    places, uses = {key: row for row, key in enumerate(other_keys)}, Counter(other_keys)
    pairs = {row: places[key] for row, key in enumerate(keys) if uses[key] == 1}
    # Where ids were renumbered, a source pairs in order if both sides have it equally often.
    ours, theirs = _free_rows(delivered, pairs.keys()), _free_rows(other, pairs.values())
    for source, rows in ours.items():
        if len(theirs.get(source, ())) == len(rows):
            pairs.update(zip(rows, theirs[source], strict=True))
    yield from ((range(row, row + 1), range(to, to + 1)) for row, to in pairs.items())
    ours_taken, theirs_taken = set(pairs), set(pairs.values())
    yield from _joins(delivered, ours_taken, other, theirs_taken)
    yield from ((parts, one) for one, parts in _joins(other, theirs_taken, delivered, ours_taken))


def _free_rows(copy: Copy, taken: Iterable[int]) -> dict[str, list[int]]:
    taken = set(taken)
    rows = defaultdict(list)
    for row, source in enumerate(copy.sources):
        if row not in taken:
            rows[source].append(row)
    return rows


def _joins(
    whole: Copy, whole_taken: set[int], parted: Copy, parted_taken: set[int]
) -> Iterator[tuple[range, range]]:
    """The rows of `whole` that are several consecutive rows of `parted`."""
    wanted = _free_rows(whole, whole_taken)
    runs = defaultdict(list)
    for start, text in enumerate(parted.sources):
        for end in range(start + 1, min(start + _MAX_PARTS, len(parted.sources))):
            if not wanted or start in parted_taken or end in parted_taken or not text:
                break
            text += parted.sources[end]
            if parted.sources[end] and text in wanted:
                runs[text].append(range(start, end + 1))
    for text, found in runs.items():
        if len(found) == len(wanted[text]):
            for row, parts in zip(wanted[text], found, strict=True):
                if parted_taken.isdisjoint(parts):
                    whole_taken.add(row)
                    parted_taken.update(parts)
                    yield range(row, row + 1), parts
