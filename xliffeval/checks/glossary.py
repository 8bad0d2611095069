"""Reads glossaries, from term bases and from tables, for a job's language pairs."""

import re
from collections.abc import Sequence

import polars as pl

from xliffeval.checks.locales import language_names
from xliffeval.checks.terms import ENTRIES, Glossary
from xliffeval.columns import LANGUAGES, header_key
from xliffeval.errors import InputError, WrongKindError
from xliffeval.formats.glossaries.concepts import status_of
from xliffeval.formats.tables.terms import NO, YES
from xliffeval.intake.documents import Document
from xliffeval.intake.memories import Pair, find_all, labels_of, of_pair, pairs_of, read_by_pair
from xliffeval.intake.other_files import format_of, read_table
from xliffeval.intake.paths import Found
from xliffeval.notices import Excerpt, File, Notice, about
from xliffeval.options import Inputs
from xliffeval.segment import with_missing
from xliffeval.settings import Settings
from xliffeval.text import untagged

_TERMS = pl.Schema(
    dict.fromkeys((*LANGUAGES, "source", "target", "source_status", "target_status"), pl.String)
)
_HEADERS = {
    "source": ("source", "source term", "source text", "term"),
    "target": ("target", "target term", "target text", "translation", "preferred"),
}
_DEPRECATED = "deprecated"
_FORBIDDEN = r"forbidden|deprecated|prohibited|banned|blocked|avoid|do ?not ?use|don't|verboten"
_ALTERNATIVES = r"[^;|\n]+"
_NO_TERMS = Notice(
    "no terms",
    "no columns hold the terms. Head them source and target, or with the job's language codes. If "
    "the job does not say its languages, give --source-lang and --target-lang.",
)


def read_glossary(
    paths: Inputs, job: pl.DataFrame, settings: Settings, warnings: list[Notice]
) -> Glossary:
    """Empty without paths. One that is of no use to the job is an error, not a clean result."""
    if not (files := find_all(paths, "--glossary", settings)):
        return {}
    pairs = pairs_of(job)
    parts: dict[Pair, list[pl.DataFrame]] = {pair: [] for pair in pairs}
    for file in files:
        if format_of(file.path).role == "table":
            tables = _from_table(file, pairs, warnings)
        else:
            tables = read_by_pair(file, pairs, _from_term_base, warnings)
        for pair, table in tables.items():
            parts[pair].append(_entries(of_pair(table, pair, file)))
        if not any(parts[pair][-1].height for pair in pairs):
            said = "{file} has no terms for {pairs}."
            warnings.append(Notice("no terms", said, file=File(file.name), pairs=labels_of(pairs)))
    entries = {pair: pl.concat(tables) for pair, tables in parts.items()}
    lacking = [pair for pair, table in entries.items() if table.is_empty()]
    if len(lacking) == len(pairs):
        said = "{cause} Pass the job's own glossary, or leave out --glossary."
        raise InputError(Notice("no terms", said, cause=warnings[-1]))
    if lacking:
        said = "No glossary has terms for {pairs}, so those were not checked."
        warnings.append(Notice("no terms", said, pairs=labels_of(lacking)))
    return entries


def _entries(terms: pl.DataFrame) -> pl.DataFrame:
    source, target = (pl.col(name).str.strip_chars().replace("", None) for name in _HEADERS)
    return (
        terms.select(source, target, forbidden=pl.col("target_status").eq_missing(_DEPRECATED))
        .filter(
            pl.col("target").is_not_null(), pl.col("source").is_not_null() | pl.col("forbidden")
        )
        .unique(maintain_order=True)
        .cast(ENTRIES)
    )


def _from_term_base(documents: list[Document]) -> pl.DataFrame:
    tables = (each.table.with_columns(map(untagged, _HEADERS)) for each in documents)
    return pl.concat([pl.DataFrame(schema=_TERMS), *tables], how="diagonal_relaxed").select(*_TERMS)


def _from_table(
    file: Found, pairs: Sequence[Pair], warnings: list[Notice]
) -> dict[Pair, pl.DataFrame]:
    """Its columns are source and target, or one for each language."""
    languages = (name for pair in pairs for code in pair for name in language_names(code))
    known = (*_HEADERS["source"], *_HEADERS["target"], *LANGUAGES, *languages)
    schema = dict.fromkeys({header_key(name): name for name in known}.values(), pl.String())
    try:
        table = read_table(file.path, schema, None, warnings)
    except WrongKindError as error:
        if error.notice.kind != "no-column":
            raise
        raise InputError(about(file.name, _NO_TERMS)) from error
    unknown: set[str] = set()
    tables = {pair: _terms_in(table.cast(pl.String), pair, unknown) for pair in pairs}
    if not any(each.width for each in tables.values()):
        raise InputError(about(file.name, _NO_TERMS))
    if unknown:
        said = "Terms with a status that is not known here count as allowed: {values:q}."
        cause = Notice("term-status", said, values=[*map(Excerpt, sorted(unknown))])
        warnings.append(about(file.name, cause))
    return {pair: each if each.width else _TERMS.to_frame() for pair, each in tables.items()}


def _terms_in(table: pl.DataFrame, pair: Pair, unknown: set[str]) -> pl.DataFrame:
    """One row for each pair of alternatives. Empty without a column for each of the languages."""
    source, target = (
        _column(table, *language_names(code), *names)
        for code, names in zip(pair, _HEADERS.values(), strict=True)
    )
    if not (source and target) or source == target:
        return pl.DataFrame()
    statuses: dict[str, list[pl.Series]] = {"source_status": [], "target_status": []}
    banned = []
    for name in _remarks(table.drop(source), target):
        cells = table[name].str.strip_chars().str.to_lowercase()
        if not re.search(_FORBIDDEN, name.lower()):
            values = cells.unique().drop_nulls()
            bans = [value for value in values if status_of([(name, value)], unknown) == _DEPRECATED]
        elif cells.drop_nulls().is_in([*YES, *NO]).all():
            bans = YES
        else:
            banned.append(name)
            continue
        side = "source_status" if header_key(name).startswith("source") else "target_status"
        statuses[side].append(cells.is_in(bans))
    terms = with_missing(table, _TERMS).select(
        *LANGUAGES,
        *(
            pl.when(pl.any_horizontal(False, *found)).then(pl.lit(_DEPRECATED)).alias(side)
            for side, found in statuses.items()
        ),
        source=source,
        target=target,
    )
    parts = (terms.with_columns(target=table[n], target_status=pl.lit(_DEPRECATED)) for n in banned)
    listed = pl.concat([terms, *parts]).with_columns(
        pl.col(*_HEADERS).str.extract_all(_ALTERNATIVES)
    )
    return listed.explode("source").explode("target").select(*_TERMS).cast(_TERMS)


def _column(table: pl.DataFrame, *names: str) -> str | None:
    headers = {header_key(name): name for name in reversed(table.columns)}
    return next((headers[key] for key in map(header_key, names) if key in headers), None)


def _remarks(table: pl.DataFrame, target: str) -> list[str]:
    """The other columns. Of those that each language has, the ones after the target."""
    place = table.columns.index(target)
    names = table.columns[place + 1 :] + table.columns[:place]
    return list({re.sub(r"^other_|_\d+$", "", name): name for name in reversed(names)}.values())
