"""Makes what any reader returned into the one segment table, with the same meaning throughout."""

import re
from collections.abc import Sequence
from functools import cache

import polars as pl

from xliffeval.bands import is_untouched
from xliffeval.columns import LANGUAGES, SCHEMA
from xliffeval.errors import WrongKindError
from xliffeval.languages import language_tag, same_language
from xliffeval.notices import Notice
from xliffeval.segment import DONE, FACTS, ORIGINS, TEXTS, with_missing
from xliffeval.settings import Settings
from xliffeval.text import UNSPACED, counts, strip_tags

DOCUMENT = ("file", "document", "target_lang")
"""The columns that together name one translation of one document."""

NAMES = ("document", "id", "translator", "vendor", "engine", "domain")
TIMES = ("seconds", "review_seconds")

_SENTENCE = 5
"""In words. Shorter texts, such as names, often stay as they are."""
_TIDY = [
    *(pl.when(pl.col(text).str.contains(r"\S")).then(pl.col(text)) for text in TEXTS),
    *(pl.col(column).str.strip_chars().replace("", None) for column in NAMES),
    *(pl.when(pl.col(s) > 0).then(pl.col(s)) for s in TIMES),
]
_NONE_IF_EMPTY = pl.col("words", "_characters").fill_null(0)


def normalize(table: pl.DataFrame, name: str, role: str, settings: Settings) -> pl.DataFrame:
    is_table = role == "table"
    if is_table and "band" in table and "origin" not in table:
        table = _origins_from_bands(table, settings.edges)
    # A table of times alone, or one saved without its text, says nothing about targets.
    has_targets = not is_table or ("target" in table and table["target"].count() > 0)
    given = _origin_is_given(table) if is_table else pl.lit(False)
    file = pl.lit(name)
    if "_sheet" in table:
        # Each sheet of a workbook is a file of its own, as a package's members are.
        file = pl.concat_str(file, "_sheet", separator="/", ignore_nulls=True)
    kinds = {**SCHEMA, **FACTS}
    extras = [column for column in table.columns if column not in kinds]
    table = with_missing(table, kinds)[[*SCHEMA, *extras, *FACTS]]
    table = _choose_languages(table, settings)
    if "band" in table:
        # Saved without its text, a repetition cannot be found again.
        found = pl.col("source").is_null() & (pl.col("band").cast(pl.String) == "repetition")
        table = table.with_columns(origin=pl.when(found).then("band").otherwise("origin"))
    table = table.with_columns(*_TIDY, pl.col("file").fill_null(file), _given=given)
    table = with_counts(table.drop("_sheet", strict=False))
    table = table.with_columns(_origin(is_table), **(_honest_status(role) if has_targets else {}))
    # An empty source in a CAT file has no words. In a table it may just have been left out.
    return table if is_table else table.with_columns(_NONE_IF_EMPTY)


def with_counts(table: pl.DataFrame) -> pl.DataFrame:
    """Fills `words` from the source, and counts its characters without spaces."""
    counted = counts(strip_tags(table["source"], table["tags"]), table["source_lang"])
    words = pl.lit(counted["words"])
    # A count of the user's own stands. Ours comes back from a saved table, perhaps rounded.
    ours = pl.col("words").is_null() | ((pl.col("words") - words).abs() < 0.01)
    found = {
        "_characters": pl.lit(counted["characters"]),
        "_character_words": pl.when(ours).then(counted["character_words"]),
    }
    return table.with_columns(
        pl.coalesce("words", words),
        **{name: pl.coalesce(new, name) if name in table else new for name, new in found.items()},
    )


@cache
def _origin(is_table: bool) -> pl.Expr:
    origin, offered = pl.col("origin"), pl.col("suggestion").is_not_null()
    stale = (is_untouched() & origin.eq_missing("unknown")).fill_null(False)
    recorded = offered & ~stale if is_table else (offered & ~stale) | origin.is_in(["mt", "tm"])
    return (
        pl.when(origin.is_not_null())
        .then(origin)
        .when(pl.col("match") > 0)
        .then(pl.lit("tm"))
        .when(~offered & recorded.any().over(DOCUMENT))
        .then(pl.lit("scratch"))
        .otherwise(pl.lit("unknown"))
    )


@cache
def _honest_status(role: str) -> dict[str, pl.Expr]:
    """No translation is no work, whatever its status. Nor is a copy that nobody confirmed."""
    status, target, words = pl.col("status"), pl.col("target"), pl.col("words")
    done = status.is_in(DONE).fill_null(False)
    # A zero-width space is how translators get an empty row past their tool's checks.
    unseen = pl.col("tags").is_not_null() & target.str.contains(r"^([\s\p{Cf}]|\{[0-9]+\})*$")
    unseen |= target.str.contains(r"^[\s\p{Cf}]*$")
    wordless = (pl.col("source").is_null() if role != "table" else False) | (words == 0)
    empty = (target.is_null() & ~(done & wordless).fill_null(False)) | (unseen & (words > 0))
    copied = target.str.strip_chars() == pl.col("source").str.strip_chars()
    copied &= pl.col("suggestion").is_null()
    # With no status, a copy may be a choice or a gap. A whole sentence is held, and so are names
    # in a document that is mostly copies, unless the job is known to stay in one language.
    source_lang, target_lang = (pl.col(f"{s}_lang").str.head(2) for s in ("source", "target"))
    unmarked = copied & status.is_null() & pl.col("seconds").is_null()
    unmarked &= (source_lang != target_lang).fill_null(True)
    text = pl.when(unmarked).then(target)
    # Numbers stay as they are in any translation.
    lettered = text.str.count_matches(rf"[{UNSPACED}]|[^\s{UNSPACED}]*\p{{L}}[^\s{UNSPACED}]*")
    unmarked = lettered.fill_null(0) > 0
    sentence = ((words >= _SENTENCE) & (lettered >= _SENTENCE)).fill_null(False)
    doubtful = sentence | unmarked & (sentence.any() & (unmarked.mean() > 0.5)).over(DOCUMENT)
    doubtful &= role in ("delivery", "table")
    return {
        "status": pl.when(empty | (copied & (status == "draft")))
        .then(pl.lit("untranslated"))
        .when(doubtful)
        .then(pl.lit("draft"))
        .otherwise(status),
        "suggestion": pl.when(doubtful).then(target).otherwise("suggestion"),
        "_emptied": empty & (done | pl.col("_by_hand")),
    }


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
    for column in LANGUAGES:
        wanted = getattr(settings, column) and language_tag(getattr(settings, column))
        codes = {
            code: language_tag(code) or None for code in table[column].unique() if code is not None
        }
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
