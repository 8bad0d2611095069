import random
from itertools import product

from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from xliffeval.metrics import tokens


def assert_spells(spelled, expected):
    """One character for each token, and never the same one for two tokens."""
    assert [len(text) for text in spelled] == [len(text) for text in expected]
    pairs = {p for a, b in zip(spelled, expected, strict=True) for p in zip(a, b, strict=True)}
    assert len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})


@given(st.lists(st.text()))
def test_words_are_those_of_split(texts):
    words = tokens.words(texts)
    expected = [tokens.space_unspaced(text).split() for text in texts]
    assert_spells(words.spelled(), expected)
    assert [words.vocabulary[n] for n in words.numbers] == [w for text in expected for w in text]


def test_long_words_that_differ_only_late():
    rng = random.Random(0)
    words = ["a" * size + end for size in range(40) for end in ("", "b", "\0", "ä", "\ud800")]
    texts = [" ".join(rng.choices(words, k=20)) for _ in range(200)]
    assert_spells(tokens.words(texts).spelled(), [text.split() for text in texts])


def test_every_short_mix_of_stops_digits_and_dashes():
    texts = ["".join(signs) for size in range(7) for signs in product("a1.,-", repeat=size)]
    (spelled,) = tokens.Tokenized([texts]).bleu()
    tokenize = Tokenizer13a()
    assert_spells(spelled, [tokenize(text).split() for text in texts])
