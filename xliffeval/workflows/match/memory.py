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
from xliffeval.notices import counted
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
    warnings: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(table.height for table in self.entries.values())


def find_all(paths: Inputs, option: str, settings: Settings) -> list[Found]:
    failures: list[str] = []
    files = find(paths, failures, settings.base)
    if failures or (path_list(paths) and not files):
        raise InputError("\n".join(failures) or f"{option} names a folder with no file in it.")
    return files


def pairs_of(table: pl.DataFrame) -> list[Pair]:
    return table.select(LANGUAGES).unique(maintain_order=True).rows()


def in_pair(pair: Pair) -> pl.Expr:
    return pl.col("source_lang").eq_missing(pair[0]) & pl.col("target_lang").eq_missing(pair[1])


def read_memories(files: Sequence[Found], pairs: Sequence[Pair]) -> Memories:
    """A TM that cannot be read is an error: without it, every figure would be too low."""
    memories = Memories()
    parts: dict[Pair, list[pl.DataFrame]] = {pair: [pl.DataFrame(schema=_ENTRY)] for pair in pairs}
    unused = []
    for file in files:
        tables = _read(file, pairs, memories.warnings)
        for pair in pairs:
            parts[pair].append(_of_pair(tables[pair], pair))
        held = tables[pairs[0]]
        used = sum(parts[pair][-1].height for pair in pairs)
        if not used and (held.height or file.explicit):
            unused.append(f"{file.name} holds {_listed(pairs_of(held)) or 'no translations'}.")
        elif used < held.height:
            memories.warnings.append(
                f"{file.name}: {counted(held.height - used, 'entry', 'entries')} of another "
                "language pair went unused."
            )
    memories.entries = {pair: pl.concat(tables) for pair, tables in parts.items()}
    if files and not memories.size:
        raise InputError(
            " ".join([f"No TM has an entry for {_listed(pairs)}.", *unused[:5]])
            + " Pass the job's own TM, or leave out --tm."
        )
    memories.warnings += (f"{reason} It went unused." for reason in unused)
    memories.warnings += (
        f"No TM has an entry for {_listed([pair])}."
        for pair, table in memories.entries.items()
        if files and table.is_empty()
    )
    return memories


def _read(file: Found, pairs: Sequence[Pair], warnings: list[str]) -> dict[Pair, pl.DataFrame]:
    """Read once, unless it is multilingual and so has to be asked for each pair."""
    whole = read_file(file, Settings())
    if not whole.failures:
        return dict.fromkeys(pairs, _entries(whole, warnings))
    chosen = {
        pair: read_file(file, Settings(source_lang=pair[0], target_lang=pair[1])) for pair in pairs
    }
    if all(contents.failures for contents in chosen.values()):
        raise InputError("\n".join(chosen[pairs[0]].failures))
    return {pair: _entries(contents, warnings) for pair, contents in chosen.items()}


def _entries(contents: Contents, warnings: list[str]) -> pl.DataFrame:
    warnings += contents.warnings
    tables = [pl.DataFrame(schema=_ENTRY)]
    for document in contents.documents:
        warnings += document.warnings
        # Pre-translation that nobody confirmed is no translation.
        raw = is_untouched()
        tables.append(
            final_text(document.table)
            .filter(pl.col("status").ne_missing("untranslated") & ~raw.fill_null(False))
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
            raise UsageError(
                f"The job does not say its languages, and {table['tm'][0]} holds "
                f"{_listed(pairs_of(table))}. Give --source-lang and --target-lang."
            )
    return table.filter(forward | backward).with_columns(
        source=pl.when(backward).then("target").otherwise("source"),
        target=pl.when(backward).then("source").otherwise("target"),
    )


def _listed(pairs: Iterable[Pair]) -> str:
    return ", ".join(pair_label(*pair) for pair in list(pairs)[:10])
