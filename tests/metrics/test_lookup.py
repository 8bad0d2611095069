import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from xliffeval.metrics.lookup import MAX_TIES, Closest, closest, closest_earlier


def brute_force(segment, entries, minimum, ties=MAX_TIES):
    ours = segment.split()
    rates = [
        (longer - Levenshtein.distance(ours, entry.split())) * 100 // longer
        for entry in entries
        for longer in [max(len(ours), len(entry.split()), 1)]
    ]
    best = max(rates, default=0)
    tied = [place for place, rate in enumerate(rates) if rate == best]
    return Closest(best, tied[:ties]) if ours and best >= minimum else None


texts = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=9).map(" ".join), max_size=50)


@given(texts, texts, st.integers(1, 100))
def test_equals_brute_force(segments, entries, minimum):
    found = list(closest(segments, entries, minimum))
    assert found == [brute_force(segment, entries, minimum) for segment in segments]


@given(texts, st.integers(1, 100))
def test_earlier_segments_only(segments, minimum):
    expected = [brute_force(text, segments[:row], minimum, 1) for row, text in enumerate(segments)]
    assert list(closest_earlier(segments, minimum)) == expected


@pytest.mark.parametrize("minimum", [20, 50, 75])
def test_equals_brute_force_with_common_and_rare_words(minimum):
    chance = random.Random(minimum)

    def words(count):
        return [f"w{int(chance.paretovariate(0.4)) % 3000}" for _ in range(count)]

    entries = [words(chance.randint(1, 25)) for _ in range(800)] + [words(600)]
    segments = [
        [word if chance.random() < 0.7 else words(1)[0] for word in entry][chance.randint(0, 2) :]
        for entry in entries[-80:]
    ]
    segments, entries = (list(map(" ".join, side)) for side in (segments, entries))
    found = list(closest(segments, entries, minimum))
    assert found == [brute_force(segment, entries, minimum) for segment in segments]
    assert sum(map(bool, found)) > 10


@pytest.mark.parametrize("numbers", [3, 40, 5000])
def test_equals_brute_force_on_a_parts_list(numbers):
    chance = random.Random(numbers)
    names = ["hex bolt {} of steel", "hex nut {} of steel", "pipe {} by {} long", "{} {}"]

    def parts(count):
        figures = ([chance.randrange(numbers) for _ in "ab"] for _ in range(count))
        return [chance.choice(names).format(*pair) for pair in figures]

    segments, entries = parts(60), parts(1200)
    assert list(closest(segments, entries, 50)) == [brute_force(s, entries, 50) for s in segments]
    earlier = list(closest_earlier(entries, 50))
    for row in range(0, len(entries), 17):
        assert earlier[row] == brute_force(entries[row], entries[:row], 50, 1)
