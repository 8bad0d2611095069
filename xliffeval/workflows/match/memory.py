"""Reads translation memories, and picks the entries of a job's language pair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TypeAlias

import polars as pl

from xliffeval.bands import is_untouched
from xliffeval.columns import SCHEMA
from xliffeval.errors import InputError, UsageError
from xliffeval.formats.revisions import final_text
from xliffeval.intake.documents import Contents, read_file
from xliffeval.intake.paths import Found, find
from xliffeval.languages import pair_label, same_language
from xliffeval.notices import File, Label, Notice, together
from xliffeval.options import Inputs, path_list
from xliffeval.settings import Settings

Pair: TypeAlias = tuple[str | None, str | None]

LANGUAGES = ("source_lang", "target_lang")
_ENTRY = {name: SCHEMA[name] for name in (*LANGUAGES, "source", "target", "tags")}
_ENTRY["tm"] = pl.String()


@dataclass
class Memories:
    entries: dict[Pair, pl.DataFrame] = field(default_factory=dict)
    """For each of the job's pairs. Of equal matches the first is taken, so the TM that was named
    first comes first, and in it the newest translation."""
    warnings: list[Notice] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(table.height for table in self.entries.values())


def find_all(paths: Inputs, option: str, settings: Settings) -> list[Found]:
    failures: list[Notice] = []
    files = find(paths, failures, settings.base)
    if path_list(paths) and not (files or failures):
        failures.append(Notice("usage", f"{option} names a folder with no file in it."))
    if failures:
        raise InputError(together(failures))
    return files


def pairs_of(table: pl.DataFrame) -> list[Pair]:
    return table.select(LANGUAGES).unique(maintain_order=True).rows()


def in_pair(pair: Pair) -> pl.Expr:
    return pl.col("source_lang").eq_missing(pair[0]) & pl.col("target_lang").eq_missing(pair[1])


def read_memories(files: Sequence[Found], pairs: Sequence[Pair]) -> Memories:
    """A TM that cannot be read is an error: without it, every figure would be too low."""
    warnings: list[Notice] = []
    parts: dict[Pair, list[pl.DataFrame]] = {pair: [pl.DataFrame(schema=_ENTRY)] for pair in pairs}
    for file in files:
        tables = _read(file, pairs, warnings)
        for pair in pairs:
            parts[pair].append(_of_pair(tables[pair], pair))
        held, name = tables[pairs[0]], File(file.name)
        used = sum(parts[pair][-1].height for pair in pairs)
        if not used and (held.height or file.explicit):
            said, holds = "{file} holds {pairs}. It went unused.", _listed(pairs_of(held))
            warnings.append(Notice("unused tm", said, file=name, pairs=holds or "no translations"))
        elif used < held.height:
            said = "{file}: {n:#entry/entries} of another language pair went unused."
            warnings.append(Notice("unused tm", said, file=name, n=held.height - used))
    memories = Memories({pair: pl.concat(tables) for pair, tables in parts.items()}, warnings)
    if lacking := [pair for pair, table in memories.entries.items() if files and table.is_empty()]:
        warnings.append(Notice("no tm", "No TM has an entry for {pairs}.", pairs=_listed(lacking)))
    if files and not memories.size:
        said = "{last} Pass the job's own TM, or leave out --tm.\n{why:lines}"
        raise InputError(Notice("no tm", said, last=warnings.pop(), why=warnings[-5:]))
    return memories


def _read(file: Found, pairs: Sequence[Pair], warnings: list[Notice]) -> dict[Pair, pl.DataFrame]:
    """Read once, unless it is multilingual and so has to be asked for each pair."""
    whole = read_file(file, Settings())
    if not whole.failures:
        return dict.fromkeys(pairs, _entries(whole, warnings))
    chosen = {
        pair: read_file(file, Settings(source_lang=pair[0], target_lang=pair[1])) for pair in pairs
    }
    if all(contents.failures for contents in chosen.values()):
        raise InputError(together(chosen[pairs[0]].failures))
    return {pair: _entries(contents, warnings) for pair, contents in chosen.items()}


def _entries(contents: Contents, warnings: list[Notice]) -> pl.DataFrame:
    warnings += contents.warnings
    tables = [pl.DataFrame(schema=_ENTRY)]
    for document in contents.documents:
        warnings += document.warnings
        # Pre-translation that nobody confirmed is no translation.
        tables.append(
            final_text(document.table)
            .filter(pl.col("status").ne_missing("untranslated") & ~is_untouched().fill_null(False))
            .drop_nulls(["source", "target"])
            .reverse()
            .sort("modified", descending=True, nulls_last=True, maintain_order=True)
            .with_columns(tm=pl.lit(PurePosixPath(document.name).name))
            .select(*_ENTRY)
        )
    return pl.concat(tables)


def _of_pair(table: pl.DataFrame, pair: Pair) -> pl.DataFrame:
    """With the entries of the opposite direction turned round."""
    forward, backward, used = pl.lit(False), pl.lit(False), []
    for held in pairs_of(table):
        if all(map(same_language, held, pair)):
            forward |= in_pair(held)
            used.append(held)
        elif all(map(same_language, held[::-1], pair)):
            backward |= in_pair(held)
            used.append(held[::-1])
    for side, wanted in enumerate(pair):
        if not wanted and len({code.split("-")[0] for p in used if (code := p[side])}) > 1:
            said = (
                "The job does not say its languages, and {tm} holds {pairs}. Give --source-lang "
                "and --target-lang."
            )
            tm = File(table["tm"][0])
            raise UsageError(Notice("usage", said, tm=tm, pairs=_listed(pairs_of(table))))
    return table.filter(forward | backward).with_columns(
        source=pl.when(backward).then("target").otherwise("source"),
        target=pl.when(backward).then("source").otherwise("target"),
    )


def _listed(pairs: Iterable[Pair]) -> list[Label]:
    return [Label(pair_label(*pair)) for pair in pairs]
