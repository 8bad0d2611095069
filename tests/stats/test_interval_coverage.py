import pytest

from benchmarks.coverage import rates


@pytest.mark.parametrize("translators", [1, 3, 8])
@pytest.mark.parametrize("rows", [30, 60])
def test_the_interval_covers_the_truth_and_seldom_invents_a_gain(translators, rows):
    covered, invented = rates(translators, rows, runs=500)
    assert 90 <= covered <= 99
    assert invented <= 5
