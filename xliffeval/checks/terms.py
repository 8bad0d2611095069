"""Glossary terms that are missing from a translation, and forbidden ones that are in it.

An alarm needs certainty on both sides. So a term is only found where a word is that term with at
most an ending, but it counts as used wherever the stems of its words occur.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
import polars as pl
from Stemmer import Stemmer

from xliffeval.checks.suspects import FAULTS, Check
from xliffeval.intake.memories import Pair, in_pair
from xliffeval.languages import primary
from xliffeval.metrics import tokens
from xliffeval.metrics.scores import batches
from xliffeval.metrics.symbols import Integers, spell
from xliffeval.text import UNSPACED, composed, untagged

ENTRIES = pl.Schema({"source": pl.String, "target": pl.String, "forbidden": pl.Boolean})
"""A forbidden target without a source is forbidden everywhere."""
Glossary: TypeAlias = dict[Pair, pl.DataFrame]
"""ENTRIES for each of the job's language pairs, with the best translations first."""

_JOINER, _PUNCTUATION = "[-‐‑'’/]", r"[\p{P}\p{S}]"
_ACRONYM = r"^[^\p{Ll}]*\p{Lu}{2}[^\p{Ll}]*$"
_TERM_IN_ROW = ("row", "term")
_NO_TERM, _FIRST_SYMBOL = ord("."), 0x10000
_LONGEST_ENDING = 3


def check_of(glossary: Glossary, rows: pl.DataFrame) -> Check:
    """A check for any translations of these rows. Their sources are searched only once."""
    entries = {pair: each.with_row_index("entry") for pair, each in glossary.items()}
    sources = rows.with_columns(untagged("source"))
    due = {
        pair: _occurrences(sources.filter(in_pair(pair)), own, "source", pair[0])
        for pair, own in entries.items()
        if own.height
    }

    def faults(rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.with_columns(untagged("target"))
        found = [pl.DataFrame(schema=FAULTS)]
        for pair, terms in due.items():
            found += _faults(rows.filter(in_pair(pair)), terms, entries[pair], pair[1])
        return pl.concat(found)

    return faults


def _faults(
    rows: pl.DataFrame, due: pl.DataFrame, entries: pl.DataFrame, language: str | None
) -> list[pl.DataFrame]:
    """`due` are the entries whose source each row holds."""
    places = rows.select("row").with_row_index("place")
    due = due.join(places, "row").join(entries, "entry").sort("row", "entry")
    # Entries with the same source are alternatives, whichever concept they belong to.
    allowed = due.filter(~pl.col("forbidden")).drop_nulls("target")
    # Most terms stand just as the glossary has them, which is quick to see.
    as_given = _holds(rows["target"], "target")
    unused = allowed.join(allowed.filter(as_given), _TERM_IN_ROW, "anti", maintain_order="left")
    inflected = unused.filter(_are_used(unused, rows["target"], entries))
    unused = unused.join(inflected, _TERM_IN_ROW, "anti", maintain_order="left")
    unused = unused.unique(_TERM_IN_ROW, keep="first", maintain_order=True)
    missing = unused.select(
        "row", detail=pl.format("“{}” is not translated as “{}”", "source", "target")
    )

    banned = entries.filter("forbidden")
    everywhere = banned.filter(pl.col("source").is_null())
    if everywhere.is_empty():
        rows = rows.join(due.filter("forbidden"), on="row", how="semi")
    # The allowed terms are looked for too, since one may contain a forbidden word.
    used = _occurrences(rows, entries, "target", language)
    on = ["row", "entry"]
    wrong = pl.concat(
        [used.join(due.filter("forbidden"), on, "semi"), used.join(everywhere, "entry", "semi")]
    ).join(used.join(allowed, on, "semi"), _TERM_IN_ROW, "anti")
    forbidden = wrong.join(entries, "entry").sort(on)
    return [missing, forbidden.select("row", detail=pl.format("“{}” is forbidden", "target"))]


def _occurrences(
    rows: pl.DataFrame, entries: pl.DataFrame, side: str, language: str | None
) -> pl.DataFrame:
    """Each `row` with the `entry` of each term in its `side`. Of overlapping terms, the longest.

    Each word of a term becomes one character, and so do its forms in the texts. One search for all
    terms at once then finds them, and entries with the same words have the same `term`.
    """
    texts, terms = rows[side], entries[side]
    term_words = tokens.words(_spaced(terms))
    known = {word: _FIRST_SYMBOL + n for n, word in enumerate(term_words.vocabulary)}
    spelled = spell(term_words.numbers + _FIRST_SYMBOL, term_words.sizes)
    table = pl.DataFrame({"term": spelled, "written": terms}).with_row_index("entry")
    patterns = pl.Series(sorted(set(spelled) - {""}, key=len, reverse=True), dtype=pl.String)
    symbols_of, parts, every = _symbols(known, language), [], _spaced(texts)
    for batch in batches([every]):
        words = tokens.words(every[batch])
        parts += spell(symbols_of(words.vocabulary)[words.numbers], words.sizes)
    hits = pl.Series("term", parts, pl.String).str.extract_many(patterns.implode(), leftmost=True)
    found = hits.to_frame().with_row_index("place").explode("term").unique().join(table, on="term")
    # The term "IT" is not the word "it".
    acronyms = found.filter(pl.col("written").str.contains(_ACRONYM))
    lookalikes = acronyms.filter(~_holds(texts, "written"))
    found = found.join(lookalikes, ["place", "entry"], "anti")
    return found.select("entry", "term", row=rows["row"].gather(found["place"]))


def _holds(texts: pl.Series, column: str) -> pl.Expr:
    """Whether the text at a row's `place` has its cell, letter for letter."""
    return pl.lit(texts).gather("place").str.contains(pl.col(column), literal=True)


def _spaced(texts: pl.Series) -> list[str]:
    """In lower case, with punctuation as words of its own: a term does not run across a comma."""
    texts = texts.fill_null("").str.to_lowercase().str.replace_all(_JOINER, " ")
    return composed(texts.str.replace_all(_PUNCTUATION, " $0 "))


def _symbols(known: dict[str, int], language: str | None) -> Callable[[list[str]], Integers]:
    """Gives each word the symbol of the term's word that it is a form of."""
    inflected = sorted((word for word in known if len(word) > 2), key=len, reverse=True)
    stemmer = _stemmer(primary(language or "en"))
    forms = {} if stemmer else {_plural(word): known[word] for word in inflected}
    forms |= known
    bases = dict(zip(stemmer.stemWords(inflected), inflected, strict=True)) if stemmer else {}

    def symbols_of(words: list[str]) -> Integers:
        for word, stem in zip(words, stemmer.stemWords(words), strict=True) if stemmer else ():
            if stem in bases and -1 <= len(word) - len(bases[stem]) <= _LONGEST_ENDING:
                forms.setdefault(word, known[bases[stem]])
        return np.fromiter(map(forms.get, words, repeat(_NO_TERM)), np.int64, len(words))

    return symbols_of


def _stemmer(language: str) -> Any:
    """Snowball's, if it has one. In English it would take "pumping" for "pump"."""
    with suppress(KeyError):
        return None if language == "en" else Stemmer(language.replace("nb", "no"), 0)
    return None


def _plural(word: str) -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    return re.sub(r"(?<![aeiou])y$", "ie", word) + "s"


def _are_used(due: pl.DataFrame, texts: pl.Series, entries: pl.DataFrame) -> pl.Series:
    """Whether the text at each row's `place` has all the words of its entry's target."""
    word, size = pl.col("word"), pl.col("word").str.len_chars().cast(pl.Int32)
    is_exact = word.str.contains(rf"[\d{UNSPACED}]")
    cut = pl.when(is_exact | (size < 4)).then(0).when(size == 4).then(1).when(size < 9).then(2)
    words = (
        entries.select("entry", word=_folded(entries["target"]).str.extract_all(r"\S+"))
        .explode("word")
        # Articles and prepositions inside a term change with the sentence.
        .filter((size > 2) | is_exact | (size == size.max().over("entry")))
        .select(
            "entry",
            start=" " + word.str.head(size - cut.otherwise(3)),
            inside=pl.when(is_exact | (size < 5)).then(word).otherwise(word.str.head(-1)),
        )
    )
    has = [pl.col("text").str.contains(pl.col(name), literal=True) for name in ("start", "inside")]
    rows = due.select("entry", text=_folded(texts[due["place"]])).with_row_index()
    lacking = rows.join(words, "entry").filter(~(has[0] | has[1]))
    return ~pl.int_range(due.height, dtype=pl.UInt32, eager=True).is_in(lacking["index"].implode())


def _folded(texts: pl.Series) -> pl.Series:
    """In lower case, without accents, which come and go with inflection, or punctuation."""
    bare = texts.str.to_lowercase().str.normalize("NFD").str.replace_all(r"[\u0300-\u036f]", "")
    return " " + bare.str.replace_all(r"[^\w ]", " ")
