"""TER, BLEU and chrF equal sacrebleu's to the last bit, by segment and pooled."""

import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF, TER

from xliffeval.metrics.scores import STATISTICS, Texts, measure, pooled
from xliffeval.text import UNSPACED


def assert_equal_to_sacrebleu(pairs):
    suggestions, targets = (list(side) for side in zip(*pairs, strict=True))
    ours = measure(Texts(suggestions, suggestions), Texts(targets, targets))
    groups = pooled({name: np.array([ours[name].sum()]) for name in STATISTICS})
    spaced = [[re.sub(f"([{UNSPACED}])", r" \1 ", text) for text in pair] for pair in pairs]
    for name, sentence, corpus, texts in [
        ("ter", TER(), TER(), spaced),
        ("bleu", BLEU(effective_order=True), BLEU(force=True), spaced),
        ("chrf", CHRF(), CHRF(), pairs),
    ]:
        # The two steps of corpus_score, taken apart so that the slow one runs once.
        statistics = corpus._extract_corpus_statistics(
            [text for text, _ in texts], [[text for _, text in texts]]
        )
        theirs = [sentence._aggregate_and_compute([row]).score for row in statistics]
        wrong = [row for row in zip(ours[name], theirs, pairs, strict=True) if row[0] != row[1]]
        assert not wrong, name
        assert groups[name][0] == corpus._aggregate_and_compute(statistics).score, name


def edited(rng, words, vocabulary, edits):
    words = list(words)
    for _ in range(edits):
        start = rng.randrange(len(words) + 1)
        end = start + rng.choice([1, 1, 1, 2, 3, 12])
        block, words[start:end] = words[start:end], []
        place = rng.randrange(len(words) + 1)
        if rng.random() < 0.4:
            words[place:place] = block
        else:
            words[start:start] = rng.choices(vocabulary, k=rng.randrange(len(block) + 2))
    return words


def random_pairs(seed, count, size, vocabulary_size, edits):
    rng = random.Random(seed)
    vocabulary = [f"w{number}" for number in range(vocabulary_size)]
    for _ in range(count):
        words = rng.choices(vocabulary, k=rng.randint(size // 2, size))
        yield " ".join(edited(rng, words, vocabulary, rng.randint(0, edits))), " ".join(words)


@pytest.mark.parametrize("part", ["train", "test20"])
@pytest.mark.parametrize("languages", ["en-de", "et-en", "ro-en"])
def test_mlqe_pe(shared, languages, part):
    folder = shared / "datasets" / "mlqe-pe" / languages
    sides = [(folder / f"{part}.{side}").read_text("utf-8").splitlines() for side in ("mt", "pe")]
    assert len(sides[0]) == {"train": 7000, "test20": 1000}[part]
    assert_equal_to_sacrebleu(list(zip(*sides, strict=True)))


@pytest.mark.parametrize(
    ("count", "size", "vocabulary_size", "edits"),
    [(300, 12, 3, 4), (100, 30, 20, 6), (4, 40, 2, 12), (6, 200, 500, 6), (2, 120, 30, 40)],
    ids=["short", "sentences", "too-many-shifts", "long", "long-and-rewritten"],
)
def test_random_edits(count, size, vocabulary_size, edits):
    assert_equal_to_sacrebleu(list(random_pairs(1, count, size, vocabulary_size, edits)))


def test_paths_that_leave_the_beam():
    rng = random.Random(2)
    pairs = []
    for size, gap in [(1, 120), (2, 60), (5, 24), (20, 23), (20, 30), (30, 26), (40, 55), (0, 40)]:
        words, other = [f"w{n}" for n in range(size)], [f"x{n}" for n in range(gap)]
        moved = edited(rng, words, words, 2) if words else []
        for first, second in [(moved, other + words), (moved + other, other[::-2] + words)]:
            pairs += [(" ".join(first), " ".join(second)), (" ".join(second), " ".join(first))]
    assert_equal_to_sacrebleu(pairs)


def test_more_distinct_characters_than_fit_a_key():
    rng = random.Random(3)
    characters = [chr(0xAC00 + number) for number in range(3000)]
    pairs = [
        ("".join(edited(rng, characters[:size], characters, 30)), "".join(characters[:size]))
        for size in [3000, 900, *[20] * 40]
    ]
    assert_equal_to_sacrebleu(pairs)


PIECES = [*"aAbß1 2.,-  \n\t\xa0\0'(&;Σİ日本のก😀", "&amp;", "&lt;", "quot;", "<skipped>", "-\n"]
awkward = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(st.lists(st.tuples(awkward, awkward, awkward, awkward), min_size=1, max_size=8))
def test_punctuation_whitespace_and_scripts(rows):
    assert_equal_to_sacrebleu([(a + b + d, a + c + d) for a, b, c, d in rows])


@given(st.lists(st.tuples(st.text(), st.text()), min_size=1, max_size=5))
def test_any_text(pairs):
    assert_equal_to_sacrebleu(pairs)
