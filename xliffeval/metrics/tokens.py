"""Texts as tokens, with one character standing for each token.

The texts are split at whitespace once. Every other tokenisation looks no further than one word, so
it is applied to each distinct word rather than to the running text.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, filterfalse
from unicodedata import category

import numpy as np

from xliffeval.metrics.symbols import Integers, offsets, pick, ranges, spell
from xliffeval.text import UNSPACED

_UNSPACED = re.compile(f"([{UNSPACED}])")
_SKIPPED = "<skipped>"
_ENTITIES = {"&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}
_SYMBOL = re.compile(r"([!-&(-+/:-@\[-`{-~])")
_STOP_AFTER_NON_DIGIT = re.compile(r"([^0-9])([.,])")
_STOP_BEFORE_NON_DIGIT = re.compile(r"([.,])([^0-9])")
_DASH_AFTER_DIGIT = re.compile(r"-(?<=[0-9]-)")


@dataclass(frozen=True)
class Tokens:
    """A batch of tokenised texts."""

    vocabulary: dict[str, int]  # numbered in order
    numbers: Integers  # every text's tokens, end to end
    sizes: Integers

    @classmethod
    def of(cls, texts: Iterable[Sequence[str]], known: Mapping[str, int] = {}) -> "Tokens":
        vocabulary = defaultdict(count(len(known)).__next__, known)
        number = vocabulary.__getitem__
        numbers: list[int] = []
        sizes = []
        for tokens in texts:
            numbers += map(number, tokens)
            sizes.append(len(tokens))
        return cls(
            vocabulary, np.fromiter(numbers, np.intp, len(numbers)), np.array(sizes, np.intp)
        )

    def spelled(self) -> list[str]:
        return spell(self.numbers, self.sizes)

    def lower(self) -> "Tokens":
        cased = list(filterfalse(str.islower, self.vocabulary))
        return self._replace(cased, map(str.lower, cased))

    def bare(self) -> "Tokens":
        """Rossi and Carré's words: in lower case, broken at punctuation other than a number's."""
        return self.split(self.punctuated(), _break_at_punctuation).lower()

    def punctuated(self) -> list[str]:
        return list(filterfalse(str.isalnum, self.vocabulary))

    def split(self, tokens: list[str], space_out: Callable[[str], str]) -> "Tokens":
        """Splits these tokens further. `space_out` gets one of them a line, and adds spaces."""
        before = " " + " \n ".join(tokens) + " "
        after = space_out(before)
        return self if after == before else self._replace(tokens, after.split("\n"))

    def _replace(self, tokens: list[str], texts: Iterable[str]) -> "Tokens":
        """Puts the words of a text in the place of each of these tokens."""
        parts = Tokens.of(map(str.split, texts), self.vocabulary)
        size = len(self.vocabulary)
        replaced = np.fromiter(map(self.vocabulary.__getitem__, tokens), np.intp, len(tokens))
        starts, counts = np.arange(size), np.ones(size, np.intp)
        table = np.concatenate([starts, parts.numbers])
        starts[replaced], counts[replaced] = size + offsets(parts.sizes)[:-1], parts.sizes
        if (parts.sizes == 1).all():
            return Tokens(parts.vocabulary, table[starts].take(self.numbers), self.sizes)
        counts = counts.take(self.numbers)
        numbers = table.take(ranges(starts.take(self.numbers), counts))
        return Tokens(parts.vocabulary, numbers, np.diff(offsets(counts)[offsets(self.sizes)]))


class Tokenized:
    """Columns of texts, as each metric reads them. A text that recurs is tokenised once."""

    def __init__(self, columns: Sequence[Sequence[str]]) -> None:
        distinct = Tokens.of(columns)
        self._texts = list(distinct.vocabulary)
        self._columns = np.split(distinct.numbers, offsets(distinct.sizes)[1:-1])

    def words(self) -> list[list[str]]:
        return self._by_column(self._words.spelled())

    def lower(self) -> list[list[str]]:
        """Words in lower case, for TER."""
        return self._by_column(self._words.lower().spelled())

    def bare(self) -> list[list[str]]:
        return self._by_column(self._words.bare().spelled())

    def bleu(self) -> list[list[str]]:
        """The tokens of mteval-v13a, which are sacrebleu's default."""
        if any("\n" in text and "-\n" in text.replace(_SKIPPED, "") for text in self._texts):
            # The one rule that reaches across words: a hyphen at a line break joins them.
            runs = words([t.rstrip().replace(_SKIPPED, "").replace("-\n", "") for t in self._texts])
            tokens = runs.split(runs.punctuated(), _space_punctuation)
        else:
            tokens = self._words.split(
                self._words.punctuated(),
                lambda text: _space_punctuation(text.replace(_SKIPPED, "")),
            )
        return self._by_column(tokens.spelled())

    def letters(self) -> list[list[str]]:
        """Characters other than whitespace, for chrF."""
        # The space is the only printable whitespace, and replacing is much faster than splitting.
        return self._by_column(
            [t.replace(" ", "") if t.isprintable() else "".join(t.split()) for t in self._texts]
        )

    @cached_property
    def _words(self) -> Tokens:
        return words(self._texts)

    def _by_column(self, texts: list[str]) -> list[list[str]]:
        return [pick(texts, rows) for rows in self._columns]


def words(texts: Sequence[str]) -> Tokens:
    """Runs between whitespace, and single characters of Chinese, Japanese and Thai."""
    runs = Tokens.of(map(str.split, texts))
    return runs.split(list(filterfalse(str.isascii, runs.vocabulary)), space_unspaced)


def space_unspaced(text: str) -> str:
    return " ".join(_UNSPACED.split(text))


def trim(text: str) -> str:
    """Without the punctuation around its words."""
    marks = f"[{re.escape(_punctuation(text))}]"
    return re.sub(rf"(?<!\S){marks}+|(?<!{marks}){marks}++(?!\S)", "", text)


def _break_at_punctuation(text: str) -> str:
    return re.sub(f"[{re.escape(_punctuation(text))}](?!(?<=[0-9][.,])[0-9])", " ", text)


def _punctuation(text: str) -> str:
    return "".join(sorted(mark for mark in {*text, "."} if category(mark).startswith("P")))


def _space_punctuation(text: str) -> str:
    for entity, character in _ENTITIES.items():
        text = text.replace(entity, character)
    text = " ".join(_SYMBOL.split(text))
    text = _STOP_AFTER_NON_DIGIT.sub(lambda match: f"{match[1]} {match[2]} ", text)
    text = _STOP_BEFORE_NON_DIGIT.sub(lambda match: f" {match[1]} {match[2]}", text)
    return _DASH_AFTER_DIGIT.sub(" - ", text)
