"""Texts as tokens, with one character standing for each token.

The texts are split at whitespace once. Every other tokenisation looks no further than one word, so
it is applied to each distinct word rather than to the running text.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from xliffeval.metrics.symbols import Integers, lengths, offsets, ranges, spell
from xliffeval.text import UNSPACED

_UNSPACED = re.compile(f"([{UNSPACED}])")
_ENTITIES = {"&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}
_SYMBOL = re.compile(r"([!-&(-+/:-@\[-`{-~])")
_STOP_AFTER_NON_DIGIT = re.compile(r"([^0-9])([.,])")
_STOP_BEFORE_NON_DIGIT = re.compile(r"([.,])([^0-9])")
_DASH_AFTER_DIGIT = re.compile(r"-(?<=[0-9]-)")


@dataclass(frozen=True)
class Tokens:
    """A batch of tokenised texts."""

    vocabulary: list[str]
    numbers: Integers  # every text's tokens, end to end, as places in the vocabulary
    sizes: Integers

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]]) -> "Tokens":
        sizes = lengths(texts)
        return cls(*_number(chain.from_iterable(texts), int(sizes.sum())), sizes)

    def spelled(self) -> list[str]:
        return spell(self.numbers, self.sizes)

    def lower(self) -> "Tokens":
        vocabulary, numbers = _number(map(str.lower, self.vocabulary), len(self.vocabulary))
        return Tokens(vocabulary, numbers.take(self.numbers), self.sizes)

    def split(self, space_out: Callable[[str], str]) -> "Tokens":
        """Splits tokens further. `space_out` gets one token a line and adds spaces."""
        before = " " + " \n ".join(self.vocabulary) + " "
        after = space_out(before)
        if after == before:
            return self
        parts = Tokens.of([line.split() for line in after.split("\n")])
        counts = parts.sizes.take(self.numbers)
        places = ranges(offsets(parts.sizes).take(self.numbers), counts)
        sizes = np.diff(offsets(counts).take(offsets(self.sizes)))
        return Tokens(parts.vocabulary, parts.numbers.take(places), sizes)


def words(texts: Sequence[str]) -> Tokens:
    """Runs between whitespace, and single characters of Chinese, Japanese and Thai."""
    return Tokens.of([text.split() for text in texts]).split(space_unspaced)


def space_unspaced(text: str) -> str:
    return " ".join(_UNSPACED.split(text))


def bleu_tokens(texts: Sequence[str], their_words: Tokens) -> Tokens:
    """The tokens of mteval-v13a, which are sacrebleu's default."""
    if any("\n" in text for text in texts):
        # The one rule that reaches across words: a hyphen at a line break joins them.
        texts = [text.rstrip().replace("<skipped>", "").replace("-\n", "") for text in texts]
        return words(texts).split(_space_punctuation)
    return their_words.split(lambda text: _space_punctuation(text.replace("<skipped>", "")))


def _space_punctuation(text: str) -> str:
    for entity, character in _ENTITIES.items():
        text = text.replace(entity, character)
    text = " ".join(_SYMBOL.split(text))
    text = _STOP_AFTER_NON_DIGIT.sub(lambda match: f"{match[1]} {match[2]} ", text)
    text = _STOP_BEFORE_NON_DIGIT.sub(lambda match: f" {match[1]} {match[2]}", text)
    return _DASH_AFTER_DIGIT.sub(" - ", text)


def _number(tokens: Iterable[str], size: int) -> tuple[list[str], Integers]:
    places: defaultdict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, tokens), np.intp, size)
    return list(places), numbers
