"""Glossary terms that are missing from a translation, and forbidden ones that are in it.

An alarm needs certainty on both sides. So a term is only found where a word is that term with at
most an ending, but it counts as used wherever the stems of its words occur.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from Stemmer import Stemmer

from xliffeval.checks.suspects import FAULTS
from xliffeval.intake.memories import Pair, in_pair
from xliffeval.languages import primary
from xliffeval.metrics import tokens
from xliffeval.metrics.scores import batches
from xliffeval.metrics.symbols import spell
from xliffeval.notices import Notice
from xliffeval.text import UNSPACED, untagged

ENTRIES = pl.Schema({"source": pl.String, "target": pl.String, "forbidden": pl.Boolean})
"""A forbidden target without a source is forbidden everywhere."""

_JOINERS = "-‐‑'’/"
_PUNCTUATION = re.compile(
    r"([!-/:-@\[-`{-~¡«»¿\u2010-\u206f\u3001-\u3004\u3008-\u301f\uff01-\uff0f])"
)
_PLURAL = re.compile(r"(?:ies|y|(?<=[sxzh])es?|(?<![su])s)$")
_NO_TERM, _FIRST_SYMBOL = ord("."), 0x10000
_LONGEST_ENDING = 3


@dataclass
class Glossary:
    entries: dict[Pair, pl.DataFrame]
    """ENTRIES for each of the job's language pairs, with the best translations first."""
    warnings: list[Notice]
    inputs: frozenset[Path]

    def faults(self, rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.with_columns(untagged("source"), untagged("target"))
        found = [pl.DataFrame(schema=FAULTS)]
        for pair, entries in self.entries.items():
            if entries.height and (own := rows.filter(in_pair(pair))).height:
                found += _faults(own, entries, pair)
        return pl.concat(found)


def _faults(rows: pl.DataFrame, entries: pl.DataFrame, pair: Pair) -> list[pl.DataFrame]:
    entries = entries.with_row_index("entry")
    # Entries with the same source are alternatives, whichever concept they belong to.
    due = _occurrences(rows["source"], entries["source"], pair[0]).join(entries, on="entry")
    due = due.with_columns(row=rows["row"].gather(due["place"])).sort("row", "entry")
    allowed = due.filter(~pl.col("forbidden")).drop_nulls("target")
    folded = _folded(rows["target"])
    unused = (
        allowed.with_columns(used=_are_used(allowed, folded, entries))
        .filter(~pl.col("used").any().over("row", "term"))
        .unique(["row", "term"], keep="first", maintain_order=True)
    )
    missing = unused.select("row", detail=pl.format("“{}” should be “{}”", "source", "target"))

    banned = entries.filter("forbidden")
    everywhere = banned.filter(pl.col("source").is_null())
    if everywhere.is_empty():
        rows = rows.join(due.filter("forbidden"), on="row", how="semi")
    # The allowed terms are looked for too, since one may contain a forbidden word.
    used = _occurrences(rows["target"], entries["target"], pair[1])
    used = used.with_columns(row=rows["row"].gather(used["place"]))
    on = ["row", "entry"]
    wrong = pl.concat(
        [used.join(due.filter("forbidden"), on, "semi"), used.join(everywhere, "entry", "semi")]
    ).join(used.join(allowed, on, "semi"), ["row", "term"], "anti")
    forbidden = wrong.join(entries, "entry").sort(on)
    return [missing, forbidden.select("row", detail=pl.format("“{}” is forbidden", "target"))]


def _occurrences(texts: pl.Series, terms: pl.Series, language: str | None) -> pl.DataFrame:
    """The `place` of each text and `entry` of each term in it. Of overlapping terms, the longest.

    Each word of a term becomes one character, and so do its forms in the texts. One search for all
    terms at once then finds them, and entries with the same words have the same `term`.
    """
    term_words = _words(terms.fill_null("").to_list())
    known = {word: _FIRST_SYMBOL + n for n, word in enumerate(term_words.vocabulary)}
    spelled = spell(term_words.numbers + _FIRST_SYMBOL, term_words.sizes)
    table = pl.DataFrame({"term": spelled, "written": terms}).with_row_index("entry")
    patterns = sorted(set(spelled) - {""}, key=len, reverse=True)
    parts, every = [], texts.to_list()
    for rows in batches([every]):
        words = _words(every[rows])
        symbols = np.array(_symbols(words.vocabulary, known, language), np.int64)
        parts += spell(symbols[words.numbers], words.sizes)
    hits = pl.Series("term", parts, pl.String).str.extract_many(patterns, leftmost=True)
    found = hits.to_frame().with_row_index("place").explode("term").unique().join(table, on="term")
    # The term "IT" is not the word "it".
    is_acronym = pl.col("written").str.contains(r"^[^\p{Ll}]*\p{Lu}{2}[^\p{Ll}]*$")
    as_written = pl.lit(texts).gather("place").str.contains(pl.col("written"), literal=True)
    return found.filter(~is_acronym | as_written).drop("written")


def _words(texts: Sequence[str]) -> tokens.Tokens:
    def spaced(lines: str) -> str:
        lines = unicodedata.normalize("NFC", lines).lower()
        return " ".join(_PUNCTUATION.split(re.sub(f"[{_JOINERS}]", " ", lines)))

    return tokens.words(texts).rewrite(spaced)


def _symbols(words: list[str], known: dict[str, int], language: str | None) -> list[int]:
    """For each word, the symbol of the term's word that it is a form of."""
    stems = _stemmer(primary(language or "en"))
    longer = sorted((word for word in known if len(word) > 2), key=len, reverse=True)
    bases = dict(zip(stems(longer), longer, strict=True))
    symbols = []
    for word, stem in zip(words, stems(words), strict=True):
        base = word if word in known else bases.get(stem, "")
        is_form = base and -1 <= len(word) - len(base) <= _LONGEST_ENDING
        symbols.append(known[base] if is_form else _NO_TERM)
    return symbols


def _stemmer(language: str) -> Callable[[list[str]], list[str]]:
    """Snowball's. In English it would take "pumping" for "pump", so there only plurals count."""
    if language != "en":
        with suppress(KeyError):
            stems: Callable[[list[str]], list[str]] = Stemmer(
                language.replace("nb", "no")
            ).stemWords
            return stems
    return lambda words: [_PLURAL.sub("", word) for word in words]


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
    text = pl.lit(texts).gather("place")
    has = [text.str.contains(pl.col(name), literal=True) for name in ("start", "inside")]
    lacking = (
        due.select("place", "entry")
        .with_row_index()
        .join(words, "entry")
        .filter(~(has[0] | has[1]))
    )
    return ~pl.int_range(due.height, dtype=pl.UInt32, eager=True).is_in(lacking["index"].implode())


def _folded(texts: pl.Series) -> pl.Series:
    """In lower case, without accents, which come and go with inflection, or punctuation."""
    bare = texts.str.to_lowercase().str.normalize("NFD").str.replace_all(r"[\u0300-\u036f]", "")
    return " " + bare.str.replace_all(r"[^\w ]", " ")
