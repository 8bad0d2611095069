import math
from dataclasses import replace

from xliffeval.stats.evidence import data_needed
from xliffeval.stats.gains import Gain

ALONE = Gain("mt", (), [math.exp(0.1)], 0.01, 50, 50, True, True, True, False)


def test_one_translator_needs_the_data_that_shows_the_gain_four_times_in_five():
    # ((1.96 + 0.84) × 0.1 / 0.1)² = 7.85 times the 100 segments. Without the power term, 3.84.
    assert data_needed(ALONE).startswith("About 690 more timed segments")


def test_several_translators_need_the_sample_size_of_a_t_test():
    # An effect of one SD takes 10 people at 80% power (Cohen 1988), and 7 at 50%.
    several = replace(ALONE, ratios=[1.0, 1.2, 1.4])
    assert data_needed(several).startswith("About 10 translators")
