"""Reads glossaries, from term bases and from tables, for a job's language pairs."""

import re
from collections.abc import Sequence

import polars as pl

from xliffeval.checks.locales import language_names
from xliffeval.checks.terms import ENTRIES, Glossary
from xliffeval.columns import header_key
from xliffeval.errors import InputError, WrongKindError, errors_about
from xliffeval.formats.glossaries.concepts import status_of
from xliffeval.formats.tables.terms import NO, YES
from xliffeval.intake.documents import Document, format_of, read_table
from xliffeval.intake.memories import (
    LANGUAGES,
    Pair,
    find_all,
    labels_of,
    of_pair,
    pairs_of,
    read_by_pair,
)
from xliffeval.intake.paths import Found
from xliffeval.languages import language_tag
from xliffeval.notices import Excerpt, File, Notice, about
from xliffeval.options import Inputs
from xliffeval.settings import Settings
from xliffeval.text import untagged

_TERMS = pl.Schema(
    dict.fromkeys((*LANGUAGES, "source", "target", "source_status", "target_status"), pl.String)
)
_HEADERS = {
    "source": ("source", "source term", "source text", "term"),
    "target": ("target", "target term", "target text", "translation", "preferred"),
}
_FORBIDDEN = r"forbidden|deprecated|prohibited|banned|blocked|avoid|do ?not ?use|don't|verboten"
_ALTERNATIVES = r"[^;|\n]+"
_NO_TERMS = Notice(
    "no terms",
    "no columns hold the terms. Head them source and target, or with the job's language codes. If "
    "the job does not say its languages, give --source-lang and --target-lang.",
)


def read_glossary(paths: Inputs, job: pl.DataFrame, settings: Settings) -> Glossary | None:
    """None without paths. One that is of no use to the job is an error, not a clean result."""
    if not (files := find_all(paths, "--glossary", settings)):
        return None
    pairs, warnings = pairs_of(job), list[Notice]()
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
    return Glossary(entries, warnings, frozenset(file.path for file in files))


def _entries(terms: pl.DataFrame) -> pl.DataFrame:
    source, target = (pl.col(name).str.strip_chars().replace("", None) for name in _HEADERS)
    return (
        terms.select(source, target, forbidden=pl.col("target_status").eq_missing("deprecated"))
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
    with errors_about(file.name):
        if all(each is None for each in tables.values()):
            raise InputError(_NO_TERMS)
    if unknown:
        said = "Terms with a status that is not known here count as allowed: {values:q}."
        cause = Notice("term-status", said, values=[*map(Excerpt, sorted(unknown))])
        warnings.append(about(file.name, cause))
    return {p: pl.DataFrame(schema=_TERMS) if t is None else t for p, t in tables.items()}


def _terms_in(table: pl.DataFrame, pair: Pair, unknown: set[str]) -> pl.DataFrame | None:
    headers = {header_key(name): name for name in reversed(table.columns)}

    def column(*names: str) -> str | None:
        return next((headers[key] for key in map(header_key, names) if key in headers), None)

    source, target = (
        column(*language_names(code), *names)
        for code, names in zip(pair, _HEADERS.values(), strict=True)
    )
    if not (source and target) or source == target:
        return None
    table = table.with_columns(_source=source, _target=target, _status=None, _source_status=None)
    banned = []
    for name in (name for name in table.columns if name not in (source, target)):
        cells = table[name].cast(pl.String).str.strip_chars().str.to_lowercase()
        if re.search(_FORBIDDEN, name.lower()):
            if cells.drop_nulls().is_in([*YES, *NO]).all():
                status = pl.when(cells.is_in(YES)).then(pl.lit("deprecated"))
                table = table.with_columns(_status=pl.coalesce(status, "_status"))
            else:
                banned.append(name)
        elif not name.startswith("_"):
            statuses = {v: status_of([(name, v)], unknown) for v in cells.unique().drop_nulls()}
            own = "_source_status" if header_key(name).startswith("source") else "_status"
            found = cells.replace_strict(statuses, default=None, return_dtype=pl.String)
            table = table.with_columns(pl.coalesce(own, found))
    forbidden = (table.with_columns(_target=name, _status=pl.lit("deprecated")) for name in banned)
    return pl.concat(_listed(part) for part in (table, *forbidden))


def _listed(table: pl.DataFrame) -> pl.DataFrame:
    """One row for each pair of alternatives."""
    languages = (
        table[name].map_elements(language_tag, pl.String) if name in table else pl.lit(None)
        for name in LANGUAGES
    )
    terms = pl.col("_source", "_target").str.extract_all(_ALTERNATIVES)
    rows = table.select(
        *(cells.alias(name) for cells, name in zip(languages, LANGUAGES, strict=True)),
        terms,
        "_source_status",
        "_status",
    )
    rows.columns = list(_TERMS)
    return rows.explode("source").explode("target").cast(_TERMS)
