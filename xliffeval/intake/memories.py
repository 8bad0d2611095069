"""Reads TMs and glossaries for a job's language pairs, in whichever direction they were made."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

import polars as pl

from xliffeval.columns import LANGUAGES
from xliffeval.errors import InputError, UsageError
from xliffeval.intake.documents import Contents, Document, read_file
from xliffeval.intake.paths import Found, find
from xliffeval.languages import pair_label, primary, same_language
from xliffeval.notices import File, Label, Notice, together
from xliffeval.options import Inputs, path_list
from xliffeval.settings import Settings

Pair: TypeAlias = tuple[str | None, str | None]

_OPPOSITES = (("source", "target"), ("source_status", "target_status"))


def find_all(paths: Inputs, option: str, settings: Settings) -> list[Found]:
    """One that is not there is an error: without it, every figure would be too low."""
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


def labels_of(pairs: Iterable[Pair]) -> list[Label]:
    return [Label(pair_label(*pair)) for pair in pairs]


def read_by_pair(
    file: Found,
    pairs: Sequence[Pair],
    entries: Callable[[list[Document]], pl.DataFrame],
    warnings: list[Notice],
) -> dict[Pair, pl.DataFrame]:
    """Read once, unless it is multilingual and so has to be asked for each pair."""

    def tabulated(contents: Contents) -> pl.DataFrame:
        warnings.extend(contents.warnings)
        warnings.extend(warning for each in contents.documents for warning in each.warnings)
        return entries(contents.documents)

    whole = read_file(file, Settings())
    if not whole.failures:
        return dict.fromkeys(pairs, tabulated(whole))
    chosen = {
        pair: read_file(file, Settings(source_lang=pair[0], target_lang=pair[1])) for pair in pairs
    }
    if all(contents.failures for contents in chosen.values()):
        raise InputError(together(chosen[pairs[0]].failures))
    return {pair: tabulated(contents) for pair, contents in chosen.items()}


def of_pair(table: pl.DataFrame, pair: Pair, file: Found) -> pl.DataFrame:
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
        if not wanted and len({primary(code) for each in used if (code := each[side])}) > 1:
            said = (
                "The job does not say its languages, and {file} holds {pairs}. Give --source-lang "
                "and --target-lang."
            )
            listed = labels_of(pairs_of(table))
            raise UsageError(Notice("usage", said, file=File(file.name), pairs=listed))
    return table.filter(forward | backward).with_columns(
        pl.when(backward).then(other).otherwise(own).alias(own)
        for names in _OPPOSITES
        for own, other in (names, names[::-1])
        if own in table
    )
