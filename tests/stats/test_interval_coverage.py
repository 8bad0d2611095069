import pytest

from benchmarks.coverage import past_jobs, rates


@pytest.mark.parametrize("translators", [1, 3, 8])
@pytest.mark.parametrize("rows", [30, 60])
def test_the_interval_covers_the_truth_and_seldom_invents_a_gain(translators, rows):
    covered, invented = rates(translators, rows, runs=500)
    assert 90 <= covered <= 99
    assert invented <= 5


@pytest.mark.parametrize(
    ("translators", "documents", "shared"),
    [(1, 5, False), (1, 15, False), (3, 5, False), (3, 5, True), (8, 1, False)],
)
def test_the_interval_over_documents_covers_the_truth(translators, documents, shared):
    assert 90 <= past_jobs(translators, documents, shared, runs=400) <= 99
