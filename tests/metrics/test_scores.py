import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xliffeval.metrics import scores
from xliffeval.metrics.scores import STATISTICS, Texts, measure


def scored(pairs):
    suggestions, targets = [a for a, _ in pairs], [b for _, b in pairs]
    return measure(Texts(suggestions, suggestions), Texts(targets, targets), pem=True)


def score(name, suggestion, target):
    return scored([(suggestion, target)])[name][0]


def test_fms_agrees_with_okapi(shared):
    lines = (shared / "reference" / "okapi-fms.jsonl").read_text("utf-8").strip().split("\n")
    rows = [json.loads(line) for line in lines]
    expected = [100 if r["suggestion"] == r["target"] else min(r["okapi"], 99) for r in rows]
    assert len(rows) == 192
    assert scored([(r["suggestion"], r["target"]) for r in rows])["fms"].tolist() == expected


@pytest.mark.parametrize(
    ("suggestion", "target", "expected"),
    [
        ("bc", "abc", 67),
        ("ab", "abc", 0),
        ("OK", "OK.", 0),
        ("Straße", "Strasse", 55),
        ("Open the valve.", "open the valve.", 99),
        ("1000", "1000000", 99),
        ("", "", 100),
        ("", "Text", 0),
    ],
)
def test_fms(suggestion, target, expected):
    assert score("fms", suggestion, target) == expected


def plain_fms(first, second):
    def grams(text):
        data = text.encode("utf-16-le")
        cuts = [data[at : at + 6] for at in range(0, len(data) - 4, 2)] + [data[-4:]]
        return {cut.decode("utf-16-le", "surrogatepass").casefold() for cut in cuts if cut}

    if first == second:
        return 100
    a, b = grams(first), grams(second)
    dice = np.float32(2 * len(a & b)) / np.float32(len(a) + len(b)) * np.float32(100)
    return min(math.floor(Fraction(float(dice)) + Fraction(1, 2)), 99)


folding = st.text("aABsSßẞﬃfiİ\u0307 \0😀𐐀𐐨", max_size=7)


@given(st.lists(st.tuples(folding, folding) | st.tuples(st.text(), st.text()), min_size=20))
def test_fms_is_dice_over_folded_trigram_sets(pairs):
    assert scored(pairs)["fms"].tolist() == [plain_fms(*pair) for pair in pairs]


@pytest.mark.parametrize(
    ("name", "suggestion", "target", "expected"),
    [
        ("wer", "b c a d", "a b c d", 50),
        ("ter", "b c a d", "a b c d", 25),
        ("wer", "Open it", "open it", 50),
        ("ter", "Open it", "open it", 0),
        ("wer", "a b c", "", 100),
        ("wer", "", "", 0),
        ("ter", "これは本だ", "それは本だ", 20),
        ("wer", "これは本だ", "それは本だ", 20),
        ("edit_distance", "kitten", "sitting", 3),
        ("edit_distance", "😀", "", 1),
        ("pem", "same", "same", 100),
        ("pem", "ca", "abc", 33.33),  # a swap, then an insertion between its halves
        ("pem", "a😀", "a😁", 66.67),  # UTF-16 units
        ("pem", "a b", "a  b", 50),  # a run of spaces is no-break spaces
        ("pem", "a" * 32, "a" * 29, 90.62),  # 90.625, half to even
        ("pem", "", "new", 0),
    ],
)
def test_worked_examples(name, suggestion, target, expected):
    assert score(name, suggestion, target) == expected


def test_a_tag_is_one_character_and_one_word():
    result = measure(
        Texts(["Press Start now"], ["Press Start now"]),
        Texts(["Press \ue000Start now"], ["Press  \ue000 Start now"]),
    )
    assert (result["edit_distance"][0], result["ter"][0], result["wer"][0]) == (1, 25, 25)


def test_an_empty_batch_has_every_column():
    result = scored([])
    assert set(result) == {"fms", "ter", "wer", "edit_distance", "pem", "bleu", "chrf", *STATISTICS}
    assert {len(values) for values in result.values()} == {0}
    assert {result[name].dtype.name for name in STATISTICS} == {"int32"}


sentences = st.lists(st.sampled_from(["a", "b", "C", "c.", "日本"]), max_size=12).map(" ".join)


@given(st.lists(st.tuples(sentences, sentences), max_size=6))
def test_scores_do_not_depend_on_the_batch(pairs):
    together = scored(pairs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scores, "BATCH_CHARACTERS", 1)
        apart = scored(pairs)
    assert all(together[name].tolist() == apart[name].tolist() for name in together)
