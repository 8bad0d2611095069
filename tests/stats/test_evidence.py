import math
from dataclasses import replace

from xliffeval.stats.evidence import data_needed
from xliffeval.stats.gains import Gain, Speeds

ALONE = Gain(
    band="mt",
    speeds=[Speeds("ana", math.exp(0.1), 1)],
    segments=50,
    scratch_segments=50,
    over="segments",
    variance=0.01,
    degrees=49,
)


def test_one_translator_needs_the_data_that_shows_the_gain_four_times_in_five():
    # ((1.96 + 0.84) × 0.1 / 0.1)² = 7.85 times the 100 segments. Without the power term, 3.84.
    assert data_needed(ALONE).startswith("About 690 more timed segments")


def test_past_jobs_need_more_documents():
    past = replace(ALONE, over="documents", documents=5, scratch_documents=5, degrees=4)
    assert data_needed(past).startswith("About 70 more timed documents")


def test_several_translators_need_the_sample_size_of_a_t_test():
    # An effect of one SD takes 10 people at 80% power, and 7 at 50%.
    speeds = [Speeds("ana", ratio, 1) for ratio in (1.0, 1.2, 1.4)]
    several = replace(ALONE, speeds=speeds, over="translators", degrees=2)
    assert data_needed(several).startswith("About 10 translators")
