"""Kappa, alpha and the intervals, against published examples, other code and simulation."""

from itertools import permutations

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from xliffeval.workflows.review.agreement import alphas, pair_kappas
from xliffeval.workflows.review.intervals import ratios
from xliffeval.workflows.review.ratings.correlation import correlations

N = None
# Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": 4 observers, 12 units.
KRIPPENDORFF = [
    [1, 2, 3, 3, 2, 1, 4, 1, 2, N, N, N],
    [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, N, 3],
    [N, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, N],
    [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, N],
]


def judged(matrix):
    rows = [
        ("c", unit, f"r{rater}", float(value), float(value))
        for rater, values in enumerate(matrix)
        for unit, value in enumerate(values)
        if value is not None
    ]
    return pl.DataFrame(rows, ["criterion", "unit", "rater", "value", "grade"], orient="row")


def test_alpha_gives_krippendorffs_worked_example():
    (row,) = alphas(judged(KRIPPENDORFF), ["criterion"]).to_dicts()
    found = [row["alpha_nominal"], row["alpha_ordinal"], row["alpha"]]
    assert found == pytest.approx([0.743, 0.815, 0.849], abs=5e-4)
    assert row["items"] == 11


@settings(max_examples=30)
@given(st.lists(st.tuples(*[st.none() | st.integers(0, 4)] * 3), min_size=2, max_size=12))
def test_alpha_equals_its_definition(units):
    pairable = [known for unit in units if len(known := [v for v in unit if v is not None]) > 1]
    values = [value for unit in pairable for value in unit]
    assume(len(set(values)) > 1)

    def ordinal(a, b):
        between = sum(min(a, b) <= value <= max(a, b) for value in values)
        return (between - (values.count(a) + values.count(b)) / 2) ** 2

    distances = {
        "alpha": lambda a, b: (a - b) ** 2,
        "alpha_ordinal": ordinal,
        "alpha_nominal": lambda a, b: a != b,
    }
    (row,) = alphas(judged(zip(*units, strict=True)), ["criterion"]).to_dicts()
    for name, distance in distances.items():
        observed, expected = (
            sum(
                distance(*pair) / (len(unit) - 1)
                for unit in group
                for pair in permutations(unit, 2)
            )
            for group in (pairable, [values])
        )
        assert row[name] == pytest.approx(1 - observed / expected, abs=1e-9)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5)), min_size=2, max_size=30))
def test_kappas_equal_scikit_learns(pairs):
    one, other = zip(*pairs, strict=True)
    assume(len({*one, *other}) > 1)
    (row,) = pair_kappas(judged([one, other]), ["criterion"]).to_dicts()
    for name, weights in (
        ("kappa", N),
        ("kappa_linear", "linear"),
        ("kappa_quadratic", "quadratic"),
    ):
        expected = cohen_kappa_score(one, other, labels=[1, 2, 3, 4, 5], weights=weights)
        assert row[name] == pytest.approx(expected, abs=1e-9)
    assert row["exact"] == pytest.approx(100 * np.mean(np.equal(one, other)))


def test_agreement_is_unknown_when_nobody_varies():
    rows = judged([[3, 3, 3], [3, 3, 3]])
    assert pair_kappas(rows, ["criterion"])["kappa"].to_list() == [None]
    assert alphas(rows, ["criterion"])["alpha"].to_list() == [None]


def test_interval_of_a_balanced_mean_is_the_t_interval_of_the_segment_means():
    scores = np.random.default_rng(1).integers(1, 5, (12, 3))
    rows = pl.DataFrame({"_segment": np.repeat(range(12), 3), "score": scores.ravel()})
    (row,) = ratios(rows, [], pl.col("score"), pl.lit(1), "mean").to_dicts()
    expected = stats.ttest_1samp(scores.mean(axis=1), 0).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(expected)


def test_intervals_cover_the_truth_although_ratings_of_a_segment_go_together():
    random, trials, segments, raters = np.random.default_rng(2), 1000, 30, 6
    difficulty = np.repeat(random.normal(size=trials * segments), raters)
    rows = pl.DataFrame(
        {
            "trial": np.repeat(range(trials), segments * raters),
            "_segment": np.repeat(range(trials * segments), raters),
            "score": difficulty + random.normal(scale=0.5, size=len(difficulty)),
        }
    ).filter(random.random(len(difficulty)) < 0.7)
    found = ratios(rows, ["trial"], pl.col("score"), pl.lit(1), "mean")
    assert 0.93 < ((found["low"] < 0) & (found["high"] > 0)).mean() < 0.97


def test_correlations_equal_scipys_and_their_intervals_cover_the_truth():
    random, trials, segments, engines, r = np.random.default_rng(3), 500, 40, 3, 0.6

    def draw(size):
        return random.multivariate_normal([0, 0], [[1, r], [r, 1]], size)

    points = np.repeat(draw(trials * segments), engines, axis=0) + draw(trials * segments * engines)
    rows = pl.DataFrame(
        {
            "criterion": np.repeat([f"{trial:03}" for trial in range(trials)], segments * engines),
            "_segment": np.repeat(range(trials * segments), engines),
            "engine": np.tile(range(engines), trials * segments),
            "score": points[:, 0].round(1),
            "fms": points[:, 1],
        }
    )
    found = correlations(rows).rows
    first = rows.head(segments * engines).select("score", "fms")
    assert found[0]["pearson"] == pytest.approx(stats.pearsonr(*first).statistic)
    assert found[0]["spearman"] == pytest.approx(stats.spearmanr(*first).statistic)
    truth = 6 / np.pi * np.arcsin(r / 2)
    assert 0.92 < np.mean([row["low"] < truth < row["high"] for row in found]) < 0.99
