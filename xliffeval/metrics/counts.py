"""The statistics of BLEU, chrF, precision and recall for each segment."""

from collections.abc import Sequence

import numpy as np

from xliffeval.metrics import formulas, ngrams
from xliffeval.metrics.formulas import BLEU_ORDER, CHRF_ORDER
from xliffeval.metrics.symbols import Integers, lengths


def bleu(hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, Integers]:
    """From spelled tokens. The nearest reference length counts, the shorter on a tie."""
    sizes = lengths(hypotheses)
    wanted = np.sort([lengths(reference) for reference in references], axis=0)
    matches = ngrams.matches(hypotheses, references, BLEU_ORDER)
    return {
        "_bleu_wanted": choose(wanted, np.abs(wanted - sizes).argmin(axis=0)),
        **dict(zip(formulas.BLEU_MATCHES, matches, strict=True)),
        **dict(zip(formulas.BLEU_TOTALS, ngrams.totals(sizes, BLEU_ORDER), strict=True)),
    }


def chrf(hypotheses: Sequence[str], reference: Sequence[str]) -> dict[str, Integers]:
    """From texts without their whitespace."""
    matches = ngrams.matches(hypotheses, [reference], CHRF_ORDER)
    wanted = ngrams.totals(lengths(reference), CHRF_ORDER)
    totals = ngrams.totals(lengths(hypotheses), CHRF_ORDER) * (wanted > 0)
    return {
        **dict(zip(formulas.CHRF_MATCHES, matches, strict=True)),
        **dict(zip(formulas.CHRF_TOTALS, totals, strict=True)),
        **dict(zip(formulas.CHRF_WANTED, wanted, strict=True)),
    }


def words(hypotheses: Sequence[str], reference: Sequence[str]) -> dict[str, Integers]:
    """For precision and recall, from spelled words."""
    return {
        "_right_words": ngrams.matches(hypotheses, [reference], 1)[0],
        "_candidate_words": lengths(hypotheses),
        "_wanted_words": lengths(reference),
    }


def choose(by_reference: Integers, chosen: Integers) -> Integers:
    """Each segment's value for the reference chosen for it."""
    return by_reference[chosen, ..., np.arange(len(chosen))]
