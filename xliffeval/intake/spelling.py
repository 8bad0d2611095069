"""The table's texts as the metrics want them: in NFC, with each tag as one character."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import polars as pl

from xliffeval.errors import InputError
from xliffeval.metrics.scores import Texts
from xliffeval.notices import Notice
from xliffeval.text import composed, load_tags, strip_tags

_PRIVATE_USE = range(0xE000, 0xF900)
_PRIVATE_CHARACTER = "[\ue000-\uf8ff]"


class Spelled(NamedTuple):
    texts: Texts
    tags: list[str]
    """Of the rows that have `tags` only: their tags alone, and their text without them."""
    bare: pl.Series


def spell(versions: Sequence[pl.Series], tags: pl.Series, keep_tags: bool) -> list[Spelled]:
    """Versions of the same segments, without nulls, that share one `tags` column."""
    rows, cells = tags.is_not_null().arg_true().to_list(), tags.drop_nulls()
    numbers = sorted({number for cell in cells.unique() for number in load_tags(cell)})
    texts = [composed(version) for version in versions]
    with_tags = [pl.Series([side[row] for row in rows], dtype=pl.String) for side in texts]
    # Icon fonts put private-use characters into real text.
    taken = {c for side in with_tags for c in side.str.extract_all(_PRIVATE_CHARACTER).explode()}
    marks = list(
        islice((chr(code) for code in _PRIVATE_USE if chr(code) not in taken), len(numbers))
    )
    if len(marks) < len(numbers):
        said = "a segment has over {tags:,} different tags, too many to score."
        raise InputError(Notice("too large", said, tags=len(marks)))
    tokens = ["{{", "}}", *(f"{{{number}}}" for number in numbers)]

    def replaced(side: pl.Series, form: str) -> pl.Series:
        return side.str.replace_many(tokens, ["{", "}", *map(form.format, marks)], leftmost=True)

    spelled = []
    for characters, side in zip(texts, with_tags, strict=True):
        bare = strip_tags(side, cells)
        close, spaced = (
            (replaced(side, "{}"), replaced(side, " {} ")) if keep_tags else (bare, bare)
        )
        words = characters.copy()
        for row, by_character, by_word in zip(rows, close.to_list(), spaced.to_list(), strict=True):
            characters[row], words[row] = by_character, by_word
        alone = close.str.extract_many(pl.Series([marks], dtype=pl.List(pl.String))).list.join("")
        spelled.append(Spelled(Texts(characters, words), alone.to_list(), bare))
    return spelled
