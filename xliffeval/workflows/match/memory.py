"""Reads translation memories, and picks the entries of a job's language pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import polars as pl

from xliffeval.bands import unfinished
from xliffeval.columns import LANGUAGES, SCHEMA
from xliffeval.errors import InputError
from xliffeval.formats.revisions import final_text
from xliffeval.intake.documents import Document
from xliffeval.intake.memories import Pair, labels_of, of_pair, pairs_of, read_by_pair
from xliffeval.intake.paths import Found
from xliffeval.notices import File, Notice

_ENTRY = {name: SCHEMA[name] for name in (*LANGUAGES, "source", "target", "tags")}
_ENTRY["tm"] = pl.String()


@dataclass
class Memories:
    entries: dict[Pair, pl.DataFrame]
    """For each of the job's pairs. Of equal matches the first is taken, so the TM that was named
    first comes first, and in it the newest translation."""
    warnings: list[Notice]

    @property
    def size(self) -> int:
        return sum(table.height for table in self.entries.values())


def read_memories(files: Sequence[Found], pairs: Sequence[Pair]) -> Memories:
    """A TM that cannot be read is an error: without it, every figure would be too low."""
    warnings: list[Notice] = []
    parts: dict[Pair, list[pl.DataFrame]] = {pair: [pl.DataFrame(schema=_ENTRY)] for pair in pairs}
    for file in files:
        tables = read_by_pair(file, pairs, _entries, warnings)
        for pair in pairs:
            parts[pair].append(of_pair(tables[pair], pair, file))
        held, name = tables[pairs[0]], File(file.name)
        used = sum(parts[pair][-1].height for pair in pairs)
        if not used and (held.height or file.explicit):
            said, holds = "{file} holds {pairs}. It went unused.", labels_of(pairs_of(held))
            warnings.append(Notice("unused tm", said, file=name, pairs=holds or "no translations"))
        elif used < held.height:
            said = "{file}: {n:#entry/entries} of another language pair went unused."
            warnings.append(Notice("unused tm", said, file=name, n=held.height - used))
    memories = Memories({pair: pl.concat(tables) for pair, tables in parts.items()}, warnings)
    if lacking := [pair for pair, table in memories.entries.items() if files and table.is_empty()]:
        said = "No TM has an entry for {pairs}."
        warnings.append(Notice("no tm", said, pairs=labels_of(lacking)))
    if files and not memories.size:
        said = "{last} Pass the job's own TM, or leave out --tm.\n{why:lines}"
        raise InputError(Notice("no tm", said, last=warnings.pop(), why=warnings[-5:]))
    return memories


def _entries(documents: list[Document]) -> pl.DataFrame:
    """Pre-translation that nobody confirmed is no translation."""
    tables = (
        final_text(document.table)
        .filter(unfinished().is_null(), pl.col("_rejected").ne_missing(True))
        .drop_nulls(["source", "target"])
        .reverse()
        .sort("modified", descending=True, nulls_last=True, maintain_order=True)
        .with_columns(tm=pl.lit(PurePosixPath(document.name).name))
        .select(*_ENTRY)
        for document in documents
    )
    return pl.concat([pl.DataFrame(schema=_ENTRY), *tables])
