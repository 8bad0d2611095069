"""Text that was left in the source language. Names, titles, quotations and code may stay."""

import re
from collections.abc import Iterator
from functools import partial

import polars as pl
from rapidfuzz.distance import LCSseq

from xliffeval.checks.suspects import examine
from xliffeval.checks.tags import words_and_tags
from xliffeval.languages import primary
from xliffeval.text import UNSPACED, untagged

PASSAGE = 6
"""Source words in a row that make a passage. Four must be in lower case, as few in a name are."""
_LOWER_CASE = 4
_TITLE = 5
"""Words with capitals that are too many for a name."""
_SMALL = rf"[\p{{Ll}}\p{{Lo}}\p{{M}}--[{UNSPACED}]]"
_PROBE = rf"{_SMALL}{{2,}} {_SMALL}{{2,}}|[{UNSPACED}]{{6}}"
"""Two words without capitals. A translation that shares none with its source holds no passage."""

_ASCII_RUN = re.compile(r"`[^`]*`|[!-~]+")
_CODE = re.compile(r"^`|[a-z][A-Z]|\w[._/\\@=]\w|[(][)]|--")
_QUOTATION = re.compile(r"[\"“„«»「『][^\"“”„«»「」『』]{0,60}[\"”“»«」』]")
"""One as short as a title or a message on a screen."""
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W\d_{UNSPACED}][^\s\d\0-&(-@\[-`{{-~{UNSPACED}]*")


def faults(rows: pl.DataFrame) -> pl.DataFrame:
    source, target = pl.col("source"), pl.col("target")
    shared = (
        rows.select("row", "target", probe=source.str.extract_all(_PROBE))
        .explode("probe")
        .filter(target.str.contains(pl.col("probe"), literal=True))
    )
    # Comparing all letters is slow, and a copy starts with the source's first long word.
    start, own = (text.str.extract(r"(\p{L}{3,})").str.to_lowercase() for text in (source, target))
    alike = rows.filter((start == own).fill_null(True))
    is_copy = pl.col("row").is_in(alike.filter(has_no_translation())["row"].implode())
    translated = _translated_words(rows.filter(is_copy), rows.filter(~is_copy))
    suspects = rows.filter(pl.col("row").is_in(shared["row"].implode()) | is_copy)
    return examine(suspects, partial(_faults, translated=translated))


def has_no_translation() -> pl.Expr:
    """The target has the source's letters and no others, or none at all."""
    source, target = (
        untagged(name).str.normalize("NFC").str.to_lowercase().str.replace_all(r"\P{L}+", "")
        for name in ("source", "target")
    )
    return (source != "") & ((target == source) | (target == ""))


def _translated_words(copies: pl.DataFrame, others: pl.DataFrame) -> set[str]:
    """Of the words in short copies, those that the job shows to be no names.

    Elsewhere they stand in lower case, and no translation keeps them.
    """
    short = copies["source"].filter(copies["source"].str.count_matches(r"\p{L}+") <= 2 * _TITLE)
    copied = short.str.to_lowercase().str.extract_all(r"\p{L}{4,}")
    if (words := " " + copied.explode().drop_nulls().unique()).is_empty():
        return set()
    common, kept = (
        {*texts.str.extract_many(words.implode(), overlapping=True).explode().drop_nulls().unique()}
        for texts in (others["source"], " " + others["target"].str.to_lowercase())
    )
    return {word.strip() for word in common - kept}


def _faults(
    source: str,
    target: str,
    tags: str | None,
    source_lang: str | None,
    target_lang: str | None,
    translated: set[str],
) -> Iterator[str]:
    source, target = (_without_code(words_and_tags(text, tags)[0]) for text in (source, target))
    words, given = _WORD.findall(source), _WORD.findall(target)
    if not given and sum(map(_is_common, words)) > 1:
        yield "the translation has no words"
    elif source_lang and target_lang and primary(source_lang) == primary(target_lang):
        return
    elif _letters(words) == _letters(given):
        common = sum(_is_common(word) or word.lower() in translated for word in words)
        # A list of names, or an entry in a bibliography, has commas and few common words.
        is_title = len(words) >= _TITLE and "," not in source
        is_word = len(words) == 1 and words[0].lower() in translated
        if is_title or is_word or (len(words) > 1 and 4 * common >= len(words)):
            yield "the translation is a copy of the source"
    else:
        given = _WORD.findall(_QUOTATION.sub(" quoted ", target))
        for block in LCSseq.editops(words, given).as_matching_blocks():
            passage = words[block.a : block.a + block.size]
            if block.size >= PASSAGE and sum(map(_is_common, passage)) >= _LOWER_CASE:
                yield f"“{' '.join(passage[:PASSAGE])}…” is left in the source language"


def _without_code(text: str) -> str:
    return _ASCII_RUN.sub(lambda run: " " if _CODE.search(run[0]) else run[0], text)


def _is_common(word: str) -> bool:
    """Not a name, as far as its spelling tells."""
    return word == word.lower() and (len(word) > 2 or not word.isascii())


def _letters(words: list[str]) -> str:
    return "".join(filter(str.isalpha, "".join(words).casefold()))
