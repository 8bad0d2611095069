"""Every score of a suggestion against its post-edit, by segment and by group."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xliffeval.metrics import counts, formulas, fuzzy, ter
from xliffeval.metrics.symbols import Integers, chunks, distances, lengths
from xliffeval.metrics.tokens import Tokenized

# Keeps a batch's vocabulary within the number of characters there are to spell it with.
BATCH_CHARACTERS = 2_000_000

# Once glibc has freed a block this large it keeps freed memory for reuse. Until then every batch
# gets its arrays afresh from the system, which makes scoring a tenth slower.
np.empty(16 << 20, np.uint8)

STATISTICS: tuple[str, ...] = (
    "_ter_edits",
    "_wer_edits",
    "_reference_words",
    "_bleu_wanted",
    *formulas.BLEU_MATCHES,
    *formulas.BLEU_TOTALS,
    *formulas.CHRF_MATCHES,
    *formulas.CHRF_TOTALS,
    *formulas.CHRF_WANTED,
)


class Texts(NamedTuple):
    """The same NFC texts, spelled twice. Without inline tags the two are equal."""

    characters: Sequence[str]  # each tag is one private-use character
    words: Sequence[str]  # that character has a space on each side


def measure(suggestions: Texts, targets: Texts, *, pem: bool = False) -> dict[str, NDArray[Any]]:
    """Each pair's scores and STATISTICS. The target is the reference."""
    parts = [
        _statistics(suggestions.words[rows], targets.words[rows])
        for rows in batches([suggestions.words, targets.words])
    ]
    statistics = {
        name: np.concatenate([part[name] for part in parts], dtype=np.int32) for name in STATISTICS
    }
    return {
        "fms": fuzzy.fms(suggestions.characters, targets.characters),
        "edit_distance": distances(suggestions.characters, targets.characters),
        **({"pem": fuzzy.pem(suggestions.characters, targets.characters)} if pem else {}),
        **pooled(statistics, effective_order=True),
        **statistics,
    }


def pooled(
    sums: formulas.Statistics, *, effective_order: bool = False, chrf_beta: float = 2
) -> dict[str, NDArray[Any]]:
    """TER, WER, BLEU and chrF of groups, from their summed STATISTICS."""
    return {
        "ter": formulas.edit_rate(sums["_ter_edits"], sums["_reference_words"]),
        "wer": formulas.edit_rate(sums["_wer_edits"], sums["_reference_words"]),
        "bleu": formulas.bleu(sums, effective_order=effective_order),
        "chrf": formulas.chrf(sums, chrf_beta),
    }


def batches(columns: Sequence[Sequence[str]]) -> list[slice]:
    """The rows to tokenise together. There is always a batch, if only an empty one."""
    sizes = np.sum([lengths(column) for column in columns], axis=0)
    return list(chunks(sizes, BATCH_CHARACTERS)) or [slice(0)]


def _statistics(suggestions: Sequence[str], targets: Sequence[str]) -> dict[str, Integers]:
    texts = Tokenized([suggestions, targets])
    cased, lower, split, letters = texts.words(), texts.lower(), texts.bleu(), texts.letters()
    return {
        "_ter_edits": ter.edits(*lower),
        "_wer_edits": distances(*cased),
        "_reference_words": lengths(cased[1]),
        **counts.bleu(split[0], split[1:]),
        **counts.chrf(*letters),
    }
