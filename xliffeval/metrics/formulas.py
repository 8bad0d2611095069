"""Scores from statistics that add up, so that segments, groups and resamples share one formula.

Each follows sacrebleu's order of operations, which makes the results equal to the last bit.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xliffeval.metrics.symbols import Floats

Statistics = Mapping[str, NDArray[Any]]

BLEU_ORDER = 4
CHRF_ORDER = 6


def _by_order(name: str, order: int) -> tuple[str, ...]:
    return tuple(f"_{name}_{n}" for n in range(1, order + 1))


BLEU_MATCHES = _by_order("bleu_matches", BLEU_ORDER)
BLEU_TOTALS = _by_order("bleu_totals", BLEU_ORDER)
CHRF_MATCHES = _by_order("chrf_matches", CHRF_ORDER)
CHRF_TOTALS = _by_order("chrf_totals", CHRF_ORDER)
CHRF_WANTED = _by_order("chrf_wanted", CHRF_ORDER)


def ratio(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    """0 where there is no whole."""
    result: Floats = np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole > 0)
    return result


def edit_rate(edits: NDArray[Any], words: NDArray[Any]) -> Floats:
    """Edits per 100 reference words. Any text against an empty reference is 100."""
    return 100 * np.where(words > 0, ratio(edits, words), edits > 0)


def f_score(precision: Floats, recall: Floats, beta: float = 1) -> Floats:
    factor = beta**2
    return 100 * ratio((1 + factor) * precision * recall, factor * precision + recall)


def bleu(statistics: Statistics, *, effective_order: bool = False) -> Floats:
    """With `effective_order`, as for one sentence, orders longer than the text do not count."""
    matches, totals = _lines(statistics, BLEU_MATCHES), _lines(statistics, BLEU_TOTALS)
    size, wanted = totals[0], statistics["_bleu_wanted"]
    brevity = _each(math.exp, np.minimum(1 - ratio(wanted, size), 0))

    smoothed = ratio(np.full(totals.shape, 100.0), 2.0 ** np.cumsum(matches == 0, axis=0) * totals)
    precisions = np.where(matches > 0, ratio(100.0 * matches, totals), smoothed)
    logs = _each(math.log, np.where(totals > 0, precisions, 1))
    # Python's own sum, which rounds differently from 3.12 on.
    log_sum = np.fromiter(map(sum, zip(*logs.tolist(), strict=True)), np.float64, len(size))
    orders = (totals > 0).sum(axis=0)
    scored = matches.any(axis=0) & (effective_order | (orders == BLEU_ORDER))
    return np.where(scored, brevity * _each(math.exp, ratio(log_sum, orders)), 0.0)


def chrf(statistics: Statistics, beta: float = 2) -> Floats:
    matches = _lines(statistics, CHRF_MATCHES)
    totals, wanted = _lines(statistics, CHRF_TOTALS), _lines(statistics, CHRF_WANTED)
    orders = ((totals > 0) & (wanted > 0)).sum(axis=0)
    precision = ratio(np.cumsum(ratio(matches, totals), axis=0)[-1], orders)
    recall = ratio(np.cumsum(ratio(matches, wanted), axis=0)[-1], orders)
    return f_score(precision, recall, beta)


def _lines(statistics: Statistics, names: tuple[str, ...]) -> Floats:
    return np.array([statistics[name] for name in names], np.float64)


def _each(function: Callable[[float], float], values: Floats) -> Floats:
    """numpy's own log and exp differ from Python's in the last bit."""
    results = np.fromiter(map(function, values.ravel().tolist()), np.float64, values.size)
    return results.reshape(values.shape)
