"""Texts as tokens, with one character standing for each token.

The texts are split at whitespace once. Every other tokenisation looks no further than one word, so
it is applied to each distinct word rather than to the running text.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from unicodedata import category

import numpy as np

from xliffeval.metrics.numbering import number_words
from xliffeval.metrics.symbols import Integers, offsets, ranges, spell
from xliffeval.text import UNSPACED

# What str.split takes for whitespace, apart from the space and the line feed.
_OTHER_SPACES = [
    space for space in map(chr, range(0x3001)) if space.isspace() and space not in " \n"
]
_UNSPACED = re.compile(f"([{UNSPACED}])")

_SKIPPED = "<skipped>"
_ENTITIES = {"&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}
_STOPS_BEFORE_DIGIT = re.compile(r"[.,](?<![.,]{2})[.,]*+(?=[0-9])")
_OWN_TOKEN = re.compile(r"([!-&(-/:-@\[-`{-~](?<![.,](?=[0-9]))(?<![^0-9]-)(?<!^-))")


@dataclass(frozen=True)
class Tokens:
    """A batch of tokenised texts."""

    lines: str  # the distinct tokens, one a line
    numbers: Integers  # every text's tokens, end to end, as their lines
    sizes: Integers

    @cached_property
    def vocabulary(self) -> list[str]:
        return self.lines.split("\n")[:-1]

    def spelled(self) -> list[str]:
        return spell(self.numbers, self.sizes)

    def bare(self) -> "Tokens":
        """Rossi and Carré's words: in lower case, broken at punctuation other than a number's."""
        return self.rewrite(lambda lines: _break_at_punctuation(lines).lower())

    def rewrite(self, change: Callable[[str], str]) -> "Tokens":
        """`change` gets one token a line. It may respell them, empty them or add spaces."""
        changed = change(self.lines)
        if changed == self.lines:
            return self
        parts = Tokens(*number_words(changed))
        if (parts.sizes == 1).all():
            return Tokens(parts.lines, parts.numbers.take(self.numbers), self.sizes)
        counts = parts.sizes.take(self.numbers)
        numbers = parts.numbers.take(ranges(offsets(parts.sizes).take(self.numbers), counts))
        return Tokens(parts.lines, numbers, np.diff(offsets(counts)[offsets(self.sizes)]))


class Tokenized:
    """Columns of texts, as each metric reads them. A text that recurs is tokenised once."""

    def __init__(self, columns: Sequence[Sequence[str]]) -> None:
        self._texts = list(dict.fromkeys(chain.from_iterable(columns)))
        place = dict(zip(self._texts, count(), strict=False)).__getitem__
        self._columns = [list(map(place, column)) for column in columns]
        self._lines = _as_lines(self._texts)

    def words(self) -> list[list[str]]:
        return self._by_column(self._words.spelled())

    def lower(self) -> list[list[str]]:
        """Words in lower case, for TER."""
        return self._by_column(self._words.rewrite(str.lower).spelled())

    def bare(self) -> list[list[str]]:
        return self._by_column(self._words.bare().spelled())

    def bleu(self) -> list[list[str]]:
        """The tokens of mteval-v13a, which are sacrebleu's default."""
        runs = self._words.rewrite(lambda lines: lines.replace(_SKIPPED, ""))
        if any("-\n" in text.replace(_SKIPPED, "") for text in self._texts if "\n" in text):
            # The one rule that reaches across words: a hyphen at a line break joins them.
            runs = words([t.rstrip().replace(_SKIPPED, "").replace("-\n", "") for t in self._texts])
        return self._by_column(runs.rewrite(_space_punctuation).spelled())

    def letters(self) -> list[list[str]]:
        """Characters other than whitespace, for chrF."""
        octets = np.frombuffer(self._lines.encode(errors="surrogatepass"), np.uint8)
        kept = octets.compress(octets != ord(" "))
        return self._by_column(str(kept.data, "utf-8", "surrogatepass").split("\n"))

    @cached_property
    def _words(self) -> Tokens:
        return _words_of(self._lines)

    def _by_column(self, texts: list[str]) -> list[list[str]]:
        return [list(map(texts.__getitem__, rows)) for rows in self._columns]


def words(texts: Sequence[str]) -> Tokens:
    """Runs between whitespace, and single characters of the scripts that have no spaces."""
    return _words_of(_as_lines(texts))


def space_unspaced(text: str) -> str:
    return " ".join(_UNSPACED.split(text))


def trim(text: str) -> str:
    """Without the punctuation around its words."""
    marks = f"[{re.escape(_punctuation(text))}]"
    return re.sub(rf"(?<!\S){marks}+|(?<!{marks}){marks}++(?!\S)", "", text)


def _as_lines(texts: Sequence[str]) -> str:
    """One text a line, with plain spaces for its whitespace."""
    lines = "\n".join([text.replace("\n", " ") for text in texts] + [""])
    for space in _OTHER_SPACES:
        if space in lines:
            lines = lines.replace(space, " ")
    return lines


def _words_of(lines: str) -> Tokens:
    return Tokens(*number_words(lines)).rewrite(space_unspaced)


def _break_at_punctuation(text: str) -> str:
    return re.sub(f"[{re.escape(_punctuation(text))}](?!(?<=[0-9][.,])[0-9])", " ", text)


def _punctuation(text: str) -> str:
    return "".join(sorted(mark for mark in {*text, "."} if category(mark).startswith("P")))


def _space_punctuation(text: str) -> str:
    for entity, character in _ENTITIES.items() if "&" in text else ():
        text = text.replace(entity, character)
    return " ".join(_OWN_TOKEN.split(_STOPS_BEFORE_DIGIT.sub(_space_stops, text)))


def _space_stops(run: re.Match[str]) -> str:
    """mteval takes stops and commas two by two, so every other run stays on the digit after it."""
    after_digit = "0" <= run.string[run.start() - 1] <= "9"
    if after_digit and len(run[0]) == 1:
        return run[0]
    return f" {run[0]}" if (len(run[0]) + after_digit) % 2 == 0 else f" {run[0]} "
