"""Makes what any reader returned into the one segment table, with the same meaning throughout."""

import re
from collections.abc import Sequence

import polars as pl

from xliffeval.columns import SCHEMA
from xliffeval.errors import WrongKindError
from xliffeval.languages import language_tag, same_language
from xliffeval.notices import Notice
from xliffeval.segment import FACTS, ORIGINS, TEXTS
from xliffeval.settings import Settings
from xliffeval.text import count_characters, count_words, untagged

DOCUMENT = ("file", "document", "target_lang")
"""The columns that together name one translation of one document."""

NAMES = ("document", "id", "translator", "vendor", "engine", "domain")
TIMES = ("seconds", "review_seconds")


def normalize(table: pl.DataFrame, name: str, role: str, settings: Settings) -> pl.DataFrame:
    is_table = role == "table"
    if is_table and "band" in table and "origin" not in table:
        table = _origins_from_bands(table, settings.edges)
    # A table of times alone, or one saved without its text, says nothing about targets.
    has_targets = not is_table or ("target" in table and table["target"].count() > 0)
    given = _origin_is_given(table) if is_table else pl.lit(False)
    kinds = {**SCHEMA, **FACTS}
    extras = [column for column in table.columns if column not in kinds]
    table = table.with_columns(
        pl.lit(None, kind).alias(column) for column, kind in kinds.items() if column not in table
    ).select(*SCHEMA, *extras, *FACTS)
    table = _choose_languages(table, settings)
    if "band" in table:
        # Saved without its text, a repetition cannot be found again.
        found = pl.col("source").is_null() & (pl.col("band").cast(pl.String) == "repetition")
        table = table.with_columns(origin=pl.when(found).then("band").otherwise("origin"))
    origin, status = pl.col("origin"), pl.col("status")
    offered = pl.col("suggestion").is_not_null()
    recorded = offered if is_table else offered | origin.is_in(["mt", "tm"])
    empty = pl.col("target").is_null() & ~status.is_in(["confirmed", "reviewed"]).fill_null(False)
    table = (
        table.lazy()
        .with_columns(
            *(pl.when(pl.col(text).str.contains(r"\S")).then(pl.col(text)) for text in TEXTS),
            *(pl.col(column).str.strip_chars().replace("", None) for column in NAMES),
            *(pl.when(pl.col(s) > 0).then(pl.col(s)) for s in TIMES),
            file=pl.col("file").fill_null(name),
            _given=given,
        )
        .with_columns(
            origin=pl.when(origin.is_not_null())
            .then(origin)
            .when(pl.col("match") > 0)
            .then(pl.lit("tm"))
            .when(~offered & recorded.any().over(DOCUMENT))
            .then(pl.lit("scratch"))
            .otherwise(pl.lit("unknown")),
            status=pl.when(empty & has_targets).then(pl.lit("untranslated")).otherwise(status),
        )
        .collect(engine="in-memory")
    )
    table = with_counts(table)
    # An empty source in a CAT file has no words. In a table it may just have been left out.
    return table if is_table else table.with_columns(pl.col("words", "_characters").fill_null(0))


def with_counts(table: pl.DataFrame) -> pl.DataFrame:
    """Fills `words` from the source, and counts its characters without spaces."""
    source = table.select(untagged("source")).to_series()
    stored = pl.col("_characters") if "_characters" in table else None
    return table.with_columns(
        words=pl.coalesce("words", count_words(source, table["source_lang"])),
        _characters=pl.coalesce(count_characters(source), stored),
    )


def _origins_from_bands(table: pl.DataFrame, edges: Sequence[int]) -> pl.DataFrame:
    """A range of rates stands for its lowest, unless it spans several of our bands."""
    bands = table["band"].cast(pl.String).str.to_lowercase().str.replace_all(r"[\s%]", "")
    origins: dict[str, str] = {origin: origin for origin in ORIGINS}
    matches = {}
    for name in bands.unique().drop_nulls():
        if rates := re.fullmatch("([0-9]{1,3})(?:[-–]([0-9]{1,3}))?", name):
            low, high = int(rates[1]), int(rates[2] or rates[1])
            if 0 < low <= high <= 102 and not any(low < edge <= high for edge in edges):
                origins[name], matches[name] = "tm", low
    lowest = bands.replace_strict(matches, default=None, return_dtype=SCHEMA["match"])
    return table.with_columns(
        origin=bands.replace_strict(origins, default=None, return_dtype=pl.String),
        match=pl.coalesce("match" if "match" in table else None, lowest),
    ).drop("band")


def _origin_is_given(table: pl.DataFrame) -> pl.Expr:
    """A table's origins stand as given, except where we wrote them and found a repetition."""
    if "_given" in table:
        return pl.col("_given")
    if "origin" not in table:
        return pl.lit(False)
    given = (pl.col("origin") != "unknown").fill_null(False)
    if "band" in table:
        given &= pl.col("band").cast(pl.String).ne_missing("repetition")
    return given


def _choose_languages(table: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    for column in ("source_lang", "target_lang"):
        wanted = getattr(settings, column) and language_tag(getattr(settings, column))
        codes = {code: language_tag(code) or None for code in table[column].unique().drop_nulls()}
        if any(code != tag for code, tag in codes.items()):
            table = table.with_columns(pl.col(column).replace(codes))
        if wanted:
            kept = [wanted, *(tag for tag in codes.values() if tag and same_language(tag, wanted))]
            table = table.with_columns(pl.col(column).fill_null(wanted))
            table = table.filter(pl.col(column).is_in(kept))
            if table.is_empty():
                held = ", ".join(sorted(filter(None, codes.values())))
                said = "its {side} is {held}, not {wanted}."
                side = column.removesuffix("_lang")
                raise WrongKindError(
                    Notice("other language", said, side=side, held=held, wanted=wanted)
                )
    return table
