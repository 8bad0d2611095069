"""The statistics of candidates against one reference or several, by sacrebleu's rules."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xliffeval.metrics import counts, formulas, fuzzy, ter
from xliffeval.metrics.counts import choose
from xliffeval.metrics.numbering import number_words
from xliffeval.metrics.scores import Texts, batches, pooled
from xliffeval.metrics.symbols import Integers, distances, lengths
from xliffeval.metrics.tokens import Tokenized, Tokens

Columns: TypeAlias = dict[str, NDArray[Any]]


def measure_against(
    candidates: Texts,
    references: Sequence[Texts],
    present: NDArray[np.bool_],
    *,
    chrf_beta: float = 2,
    bare_words: bool = False,
    bleu_tokenizer: Callable[[str], str] | None = None,
) -> tuple[Columns, Integers]:
    """Each candidate's statistics, all of which add up, and which reference needs the fewest edits.

    Where `present` (by reference and row) is false, the text must repeat one of the row's others.
    With `bare_words`, TER, WER, precision and recall leave out case and punctuation.
    """
    columns = [candidates.words, *(reference.words for reference in references)]
    parts = [
        _statistics(
            [c[rows] for c in columns], present[:, rows], chrf_beta, bare_words, bleu_tokenizer
        )
        for rows in batches(columns)
    ]
    statistics = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    scores = [fuzzy.fms(candidates.characters, reference.characters) for reference in references]
    nearest = statistics.pop("nearest")
    return statistics | {"fms": np.max(scores, axis=0)}, nearest


def scores_of(
    sums: formulas.Statistics, chrf_beta: float = 2, *, effective_order: bool = False
) -> Columns:
    """TER, WER, BLEU, chrF, precision, recall and F, from statistics or their sums."""
    precision = formulas.ratio(sums["_right_words"], sums["_candidate_words"])
    recall = formulas.ratio(sums["_right_words"], sums["_wanted_words"])
    return {
        **pooled(sums, effective_order=effective_order, chrf_beta=chrf_beta),
        "precision": 100 * precision,
        "recall": 100 * recall,
        "f": formulas.f_score(precision, recall),
    }


def _statistics(
    columns: list[Sequence[str]],
    present: NDArray[np.bool_],
    chrf_beta: float,
    bare_words: bool,
    bleu_tokenizer: Callable[[str], str] | None,
) -> Columns:
    texts = Tokenized(columns)
    ours, *theirs = lower = texts.bare() if bare_words else texts.lower()
    cased, letters = lower if bare_words else texts.words(), texts.letters()
    split = _split_by(bleu_tokenizer, columns) if bleu_tokenizer else texts.bleu()
    sizes = np.array([lengths(reference) for reference in theirs])

    operations = np.array([ter.operations(ours, reference) for reference in theirs])
    edits = operations.sum(axis=1)
    nearest = np.where(present, edits, np.inf).argmin(axis=0)
    chrf = [counts.chrf(letters[0], reference) for reference in letters[1:]]
    words = [counts.words(ours, reference) for reference in theirs]
    overlap = [
        formulas.ratio(w["_right_words"], w["_candidate_words"] + w["_wanted_words"]) for w in words
    ]
    return {
        "nearest": nearest,
        **dict(zip(ter.Operations._fields, choose(operations, nearest).T, strict=True)),
        "_ter_edits": choose(edits, nearest),
        "_wer_edits": np.min([distances(cased[0], reference) for reference in cased[1:]], axis=0),
        "_reference_words": (sizes * present).sum(axis=0) / present.sum(axis=0),
        **counts.bleu(split[0], split[1:]),
        **_best(chrf, [formulas.chrf(each, chrf_beta) for each in chrf], present),
        **_best(words, overlap, present),
    }


def _split_by(tokenizer: Callable[[str], str], columns: list[Sequence[str]]) -> list[list[str]]:
    texts = list({text for column in columns for text in column})
    lines = "".join(" ".join(tokenizer(text.rstrip()).split()) + "\n" for text in texts)
    spelled = dict(zip(texts, Tokens(*number_words(lines)).spelled(), strict=True))
    return [[spelled[text] for text in column] for column in columns]


def _best(
    by_reference: list[Columns], scores: Sequence[NDArray[Any]], present: NDArray[np.bool_]
) -> Columns:
    """Each row's statistics for the reference that scores highest, the first on a tie."""
    chosen = np.where(present, scores, -1).argmax(axis=0)
    return {
        name: choose(np.array([each[name] for each in by_reference]), chosen)
        for name in by_reference[0]
    }
