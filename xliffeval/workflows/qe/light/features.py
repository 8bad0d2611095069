"""The figures that hint at how much editing an MT sentence needs.

Some show in the pair itself. The others compare it with the `Statistics` of past post-edits.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import lsqr

from xliffeval.metrics.symbols import Floats
from xliffeval.workflows.qe.interface import Examples, Pairs
from xliffeval.workflows.qe.light.hashing import BUCKETS, Grams, bag, letters, split, words

Statistics: TypeAlias = dict[str, NDArray[Any]]
Rows: TypeAlias = NDArray[np.bool_]

_RIDGE = 3
_PRIOR_SIGHTINGS = 3
_STEM_LETTERS = 5
_LEXICON_WORDS = 100
"""Of each text. Every source word is paired with every target word."""
_MIN_DICE = 0.1
_FULL_SUPPORT = 0.5
_FAMILIAR = 4
_CHARACTER_CLASSES = (r"\p{Lu}", r"\d", r"[^\w\s]", r"[^\x00-\x7f]")


class Features:
    """A batch of pairs, tokenised once."""

    def __init__(self, pairs: Pairs) -> None:
        sources, self.mt_words = split(pairs.sources), split(pairs.translations)
        source, self.mt = words(sources), words(self.mt_words)
        spelled = letters(pairs.sources)
        self.bags = bag([spelled.runs(n) for n in (2, 3, 4)]), bag([self.mt, self.mt.runs(2)])
        self.grams = [self.mt.runs(n) for n in (1, 2, 3)]
        self.grams += [source.runs(1), source.runs(2), spelled.runs(4)]
        self.stems = _stems(sources), _stems(self.mt_words)
        self.surface = [
            *_likeness(source, self.mt, 1),
            *_likeness(spelled, letters(pairs.translations), 3),
            *_character_classes(pairs),
        ]

    def values(self, statistics: Statistics) -> Floats:
        """A row of figures for each pair."""
        rates = statistics["edit_rates"][self.mt.buckets]
        columns = [
            *self.surface,
            self._tf_idf(statistics["idf"]) @ statistics["ridge"] + statistics["means"][0],
            self.mt.mean(rates),
            self.mt.mean((rates - statistics["means"][1]) ** 2),
        ]
        for grams, counts in zip(self.grams, statistics["counts"], strict=True):
            seen = counts[grams.buckets]
            columns += [grams.mean(seen == 0), grams.mean(np.log1p(seen))]
        lexicon = csr_array(
            (statistics["dice"], tuple(statistics["links"])), shape=(BUCKETS, BUCKETS)
        )
        source, mt = self.stems
        columns += _support(mt, source @ lexicon, statistics["familiar"][1])
        columns += _support(source, mt @ lexicon.T, statistics["familiar"][0])
        return np.column_stack(columns)

    def _tf_idf(self, idf: NDArray[np.float32]) -> csr_array:
        """The two bags side by side, each of unit length."""
        halves = []
        for half, weights in zip(self.bags, idf, strict=True):
            lengths = np.sqrt(half @ weights**2).clip(min=1)
            values = weights[half.indices] / lengths.repeat(np.diff(half.indptr))
            halves.append(csr_array((values, half.indices, half.indptr), shape=half.shape))
        return hstack(halves, format="csr")


class TrainingFeatures(Features):
    """Pairs with their post-edits."""

    def __init__(self, examples: Examples) -> None:
        super().__init__(examples.pairs)
        post_edits = split(examples.post_edits)
        self.quality = examples.quality
        self.target_stems = _stems(post_edits)
        # MT is compared with what people wrote, and a source with earlier sources.
        target = words(post_edits)
        self.written = [*(target.runs(n) for n in (1, 2, 3)), *self.grams[3:]]
        self.edited = np.concatenate(list(map(_edited, self.mt_words, post_edits)))

    def statistics(self, rows: Rows) -> Statistics:
        """What the model keeps of these rows."""
        sightings = np.stack([rows @ half for half in self.bags])
        idf = (np.log((1 + rows.sum()) / (1 + sightings)) + 1).astype(np.float32)
        quality = self.quality[rows]
        used = np.flatnonzero(sightings)
        ridge = np.zeros(2 * BUCKETS, np.float32)
        design = self._tf_idf(idf)[rows][:, used]
        errors = (quality - quality.mean()).astype(np.float32)
        ridge[used] = lsqr(design, errors, damp=_RIDGE**0.5, atol=1e-3, btol=1e-3)[0]

        chosen = rows[self.mt.rows]
        buckets, edited = self.mt.buckets[chosen], self.edited[chosen]
        usual = edited.mean()
        edits = np.bincount(buckets, edited, BUCKETS) + _PRIOR_SIGHTINGS * usual
        rates = edits / (np.bincount(buckets, None, BUCKETS) + _PRIOR_SIGHTINGS)
        counts = [np.bincount(g.buckets[rows[g.rows]], None, BUCKETS) for g in self.written]
        return {
            "idf": idf,
            "ridge": ridge,
            "means": np.array([quality.mean(), usual]),
            "edit_rates": rates.astype(np.float32),
            "counts": np.array(counts, np.float32),
            **_lexicon(self.stems[0][rows], self.target_stems[rows]),
        }


def _stems(texts: Sequence[Sequence[str]]) -> csr_array:
    return bag([words([[w[:_STEM_LETTERS] for w in text[:_LEXICON_WORDS]] for text in texts])])


def _edited(mt: Sequence[str], post_edit: Sequence[str]) -> Floats:
    """1 for each word of the MT that the post-edit does not keep."""
    edited = np.ones(len(mt))
    numbers: dict[str, int] = {}
    old, new = ([numbers.setdefault(w.lower(), len(numbers)) for w in t] for t in (mt, post_edit))
    for block in LCSseq.editops(old, new).as_matching_blocks():
        edited[block.a : block.a + block.size] = 0
    return edited


def _lexicon(sources: csr_array, targets: csr_array) -> Statistics:
    """The stems that translate each other, by Dice's measure of occurring in the same segments."""
    together = (sources.T @ targets).tocoo()
    totals = np.stack([sources.sum(0), targets.sum(0)])
    dice = 2 * together.data / (totals[0][together.row] + totals[1][together.col] + 1)
    kept = (together.data > 1) & (dice > _MIN_DICE)
    return {
        "links": np.array([together.row[kept], together.col[kept]], np.int32),
        "dice": dice[kept],
        "familiar": totals >= _FAMILIAR,
    }


def _support(stems: csr_array, expected: csr_array, familiar: Rows) -> list[Floats]:
    """The share of a text that the other side accounts for, and the familiar share left over."""
    support = (expected * stems).minimum(_FULL_SUPPORT) / _FULL_SUPPORT
    sizes = stems.sum(1).clip(min=1)
    return [support.sum(1) / sizes, ((stems - support) @ familiar) / sizes]


def _likeness(source: Grams, mt: Grams, run: int) -> Iterator[Floats]:
    """Lengths, how much each side repeats itself, and how much of it the other side has too."""
    lengths = source.sum() + 1, mt.sum() + 1
    bags = bag([source.runs(run)]), bag([mt.runs(run)])
    shared = (bags[0] * bags[1]).sum(1)
    yield np.log(lengths[1] / lengths[0])
    yield bag([mt.runs(2 * run)]).sum(1) / lengths[1]
    for length, distinct in zip(lengths, bags, strict=True):
        yield np.log(length)
        yield distinct.sum(1) / length
        yield shared / distinct.sum(1).clip(min=1)


def _character_classes(pairs: Pairs) -> Iterator[Floats]:
    """Capitals, digits, punctuation and non-ASCII letters: their shares, and how far apart."""
    sides = [pl.Series(texts, dtype=pl.String) for texts in pairs]
    for pattern in _CHARACTER_CLASSES:
        counts = [side.str.count_matches(pattern).to_numpy().astype(float) for side in sides]
        yield abs(counts[0] - counts[1]) / (counts[0] + counts[1] + 1)
        for side, count in zip(sides, counts, strict=True):
            yield count / (side.str.len_chars().to_numpy() + 1)
