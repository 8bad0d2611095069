import numpy as np
import polars as pl
import pytest

from xliffeval.stats.gains import gains
from xliffeval.stats.power import SEGMENT_SPREAD, TRANSLATOR_SPREAD, detectable_gain

TRIALS = 600


def share_established(words, translators, gain):
    """Of simulated tests, as `analyze` judges them."""
    chance = np.random.default_rng(1)
    shape = (TRIALS, translators, 2, len(words))
    sigma = np.log1p(SEGMENT_SPREAD**2) ** 0.5
    spread = TRANSLATOR_SPREAD if translators > 1 else 0
    ratios = (1 + gain / 100) * chance.lognormal(-(spread**2) / 2, spread, (*shape[:2], 1))
    seconds = 4 * words * chance.lognormal(0, sigma, shape)
    seconds[:, :, 1] /= ratios
    trial, translator, is_mt, segment = np.indices(shape).reshape(4, -1)
    table = pl.DataFrame(
        {
            "trial": trial,
            "translator": translator.astype(str),
            "mt": is_mt,
            "_seconds": seconds.ravel(),
        }
    ).with_columns(
        band=pl.when(mt=1).then(pl.lit("mt")).otherwise(pl.lit("scratch")),
        words=words[segment],
        document=pl.lit("manual"),
        file=pl.lit("manual"),
    )
    return np.mean([gain.established for gain in gains(table, ["trial"])])


@pytest.mark.parametrize(("translators", "segments"), [(1, 40), (1, 130), (3, 130), (8, 50)])
def test_the_detectable_gain_shows_in_four_tests_of_five(translators, segments):
    words = np.random.default_rng(2).integers(3, 30, segments).astype(float)
    gain = detectable_gain(list(words), list(words), translators)
    assert share_established(words, translators, gain) == pytest.approx(0.8, abs=0.06)


def test_too_small_a_test_detects_nothing():
    assert detectable_gain([10] * 5, [10] * 5, 2) is None
    assert detectable_gain([10], [10], 1) is None
