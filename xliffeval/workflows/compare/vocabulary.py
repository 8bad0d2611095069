"""An engine's choice of words: how varied it is, and what the references put in its place."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Levenshtein

from xliffeval.metrics import tokens
from xliffeval.metrics.symbols import run_starts, spell
from xliffeval.result import Row
from xliffeval.text import UNSPACED

_BLOCK = 1000
_LONGEST_PHRASE = 6
_CONSIDERED = 200
_TOO_RARE = sys.maxunicode  # stands for all further words of a vocabulary of over a million
_term = re.compile(rf"\S{{4}}|[{UNSPACED}\uac00-\ud7a3]{{2}}")
_tag = re.compile("[\ue000-\uf8ff]")
_space_in_unspaced = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")


class Vocabulary:
    """The words of one engine's output and of the references nearest to it, without tags."""

    def __init__(self, outputs: Sequence[str], references: Sequence[str]) -> None:
        self.size = len(outputs)
        words = tokens.words([*outputs, *references])
        self.words = words.rewrite(lambda text: tokens.trim(_tag.sub(" ", text)))

    def variety(self) -> Row:
        """The type-token ratio, and its mean over consecutive blocks of 1,000 tokens."""
        words = self.words.bare()
        numbers = words.numbers[: words.sizes[: self.size].sum()]
        blocks = np.sort(numbers[: len(numbers) // _BLOCK * _BLOCK].reshape(-1, _BLOCK))
        in_blocks = sum(np.count_nonzero(run_starts(block)) for block in blocks)
        types = int(np.count_nonzero(np.bincount(numbers)))
        return {
            "tokens": len(numbers),
            "types": types,
            "ttr": 100 * types / len(numbers) if len(numbers) else None,
            "sttr": 100 * in_blocks / blocks.size if blocks.size else None,
        }

    def corrections(self) -> Iterator[Row]:
        """Replacements made more than once, the most frequent first."""
        by_use = np.argsort(-np.bincount(self.words.numbers))
        ranks = np.minimum(np.argsort(by_use), _TOO_RARE)
        texts = spell(ranks[self.words.numbers], self.words.sizes)
        outputs, references = texts[: self.size], texts[self.size :]
        words = self.words.vocabulary

        def shown(phrase: str) -> str:
            return _space_in_unspaced.sub("", " ".join(words[by_use[ord(word)]] for word in phrase))

        made = Counter(
            change
            for output, reference in zip(outputs, references, strict=True)
            for change in _replacements(output, reference)
        )
        frequent = [
            (old, new, count)
            for (old, new), count in made.most_common(_CONSIDERED)
            if count > 1 and chr(_TOO_RARE) not in old + new
        ]
        everything = chr(_TOO_RARE).join(outputs)
        for old, new, count in frequent:
            within = (n for o, w, n in frequent if len(o) > len(old) and old in o and new in w)
            if count not in within and shown(old).casefold() != shown(new).casefold():
                yield {
                    "output": shown(old),
                    "correction": shown(new),
                    "count": count,
                    "share": 100 * count / max(everything.count(old), count),
                }


def terms_among(corrections: Sequence[Row]) -> list[Row]:
    """Those made most times that the engine wrote the words, leaving out articles and such."""
    steady = [row for row in corrections if row["share"] > 50 and _term.search(row["correction"])]

    def adds_context(row: Row, core: Row) -> bool:
        texts = ((f" {core[key]} ", f" {row[key]} ") for key in ("output", "correction"))
        return core is not row and all(part in whole for part, whole in texts)

    return [row for row in steady if not any(adds_context(row, core) for core in steady)]


def _replacements(output: str, reference: str) -> Iterator[tuple[str, str]]:
    """Each stretch between unchanged words, and its words one by one where they pair off."""
    steps = Levenshtein.opcodes(output, reference).as_list()
    for unchanged, group in groupby(steps, lambda step: step[0] == "equal"):
        if unchanged:
            continue
        run = list(group)
        old, new = output[run[0][1] : run[-1][2]], reference[run[0][3] : run[-1][4]]
        if 0 < len(old) <= _LONGEST_PHRASE and 0 < len(new) <= _LONGEST_PHRASE:
            yield old, new
            if len(old) == len(new) > 1:
                yield from zip(old, new, strict=True)
