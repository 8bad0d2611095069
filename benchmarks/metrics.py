"""Times each score beside its peers, in CPU time, and checks that the results agree.

    python -m benchmarks.metrics MLQE_PE_FOLDER

The folder holds MLQE-PE's `*.mt` and `*.pe` files (github.com/sheffieldnlp/mlqe-pe).
"""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import fastchrf
import jiwer
import numpy as np
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp
from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

from benchmarks.material import as_chinese, mlqe_pe
from xliffeval.metrics import counts, formulas, fuzzy, scores, ter, tokens
from xliffeval.metrics.symbols import distances, lengths

Pairs = list[tuple[str, str]]
Scorer = Callable[[list[str], list[str]], Any]
BATCH = 5000


def our_ter(suggestions: list[str], targets: list[str]) -> Any:
    first, second = tokens.Tokenized([suggestions, targets]).lower()
    return formulas.edit_rate(ter.edits(first, second), lengths(second))


def our_wer(suggestions: list[str], targets: list[str]) -> Any:
    first, second = tokens.Tokenized([suggestions, targets]).words()
    return formulas.edit_rate(distances(first, second), lengths(second))


def our_bleu(suggestions: list[str], targets: list[str]) -> Any:
    first, second = tokens.Tokenized([suggestions, targets]).bleu()
    return formulas.bleu(counts.bleu(first, [second]), effective_order=True)


def our_chrf(suggestions: list[str], targets: list[str]) -> Any:
    return formulas.chrf(counts.chrf(*tokens.Tokenized([suggestions, targets]).letters()))


def our_all(suggestions: list[str], targets: list[str]) -> Any:
    texts = scores.Texts(suggestions, suggestions), scores.Texts(targets, targets)
    return scores.measure(*texts)["ter"]


def sacrebleu(metric: Any) -> Scorer:
    def score(suggestions: list[str], targets: list[str]) -> list[float]:
        pairs = zip(suggestions, targets, strict=True)
        return [metric.sentence_score(text, [target]).score for text, target in pairs]

    return score


def fast_chrf(suggestions: list[str], targets: list[str]) -> Any:
    return fastchrf.pairwise_chrf([[text] for text in suggestions], [[text] for text in targets])


def plain_dice(suggestions: list[str], targets: list[str]) -> list[float]:
    def grams(text: str) -> set[str]:
        return {text[at : at + 3].casefold() for at in range(max(len(text) - 1, 1))}

    pairs = zip(map(grams, suggestions), map(grams, targets), strict=True)
    return [200 * len(a & b) / (len(a) + len(b)) for a, b in pairs]


# Score, our function, the peer's name and function, and whether the peer needs spaced words.
RACES: list[tuple[str, Scorer, str, Scorer, bool]] = [
    ("TER", our_ter, "sacrebleu", sacrebleu(TER()), True),
    ("BLEU", our_bleu, "sacrebleu", sacrebleu(BLEU(effective_order=True)), True),
    ("chrF", our_chrf, "sacrebleu", sacrebleu(CHRF()), False),
    ("FMS", fuzzy.fms, "plain Python", plain_dice, False),
    ("chrF", our_chrf, "fastchrf", fast_chrf, False),
    ("WER", our_wer, "jiwer", lambda ours, targets: [jiwer.wer(targets, ours)], True),
]


def workloads(folder: Path) -> Iterator[tuple[str, Pairs]]:
    pairs = [(mt, post_edit) for _, mt, post_edit in mlqe_pe(folder)]
    yield "all pairs", pairs
    by_edits = np.argsort(our_wer(*map(list, zip(*pairs, strict=True))), kind="stable")
    yield "lightest half", [pairs[row] for row in np.sort(by_edits[: len(pairs) // 2])[:BATCH]]
    yield "heaviest fifth", [pairs[row] for row in np.sort(by_edits[-len(pairs) // 5 :])]
    joined = (zip(*pairs[start : start + 10], strict=True) for start in range(0, 1000, 10))
    yield "ten joined", [(" ".join(first), " ".join(second)) for first, second in joined]
    yield "as Chinese", [(as_chinese(first), as_chinese(second)) for first, second in pairs[:2000]]


def timed(scorer: Scorer, pairs: Pairs, runs: int) -> tuple[float, Any]:
    """Microseconds a pair at best, and the scores."""
    batches = [
        [list(side) for side in zip(*pairs[start : start + BATCH], strict=True)]
        for start in range(0, len(pairs), BATCH)
    ]
    times = []
    for _ in range(runs):
        for tokenizer in (Tokenizer13a, TokenizerRegexp, TercomTokenizer):
            tokenizer.__call__.cache_clear()
        start = time.process_time()
        results = [scorer(*batch) for batch in batches]
        times.append(time.process_time() - start)
    return min(times) / len(pairs) * 1e6, np.concatenate([np.ravel(part) for part in results])


def main(folder: Path) -> None:
    print("| Pairs | Score | Ours, µs | Peer | Peer, µs | Ratio |\n|---|---|---|---|---|---|")
    for name, pairs in workloads(folder):
        spaced = [(tokens.space_unspaced(a), tokens.space_unspaced(b)) for a, b in pairs]
        peer_times = []
        for score, ours, peer_name, peer, needs_spaces in RACES:
            our_time, our_scores = timed(ours, pairs, 3)
            runs = 1 if peer_name == "sacrebleu" else 3
            peer_time, peer_scores = timed(peer, spaced if needs_spaces else pairs, runs)
            if peer_name == "sacrebleu" and not np.array_equal(our_scores, peer_scores):
                sys.exit(f"{score} differs from sacrebleu's on {name}")
            report(name, score, our_time, peer_name, peer_time)
            peer_times.append(peer_time)
        report(name, "all", timed(our_all, pairs, 3)[0], "the first four", sum(peer_times[:4]))


def report(pairs: str, score: str, ours: float, peer: str, theirs: float) -> None:
    row = f"| {pairs} | {score} | {ours:,.1f} | {peer} | {theirs:,.0f} | {theirs / ours:.1f} |"
    print(row, flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
