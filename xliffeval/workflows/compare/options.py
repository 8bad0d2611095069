"""The options of `compare`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xliffeval.files import PathLike
from xliffeval.options import Inputs, Option
from xliffeval.settings import By, LabelOptions, TagOptions

RANKED = ("chrf", "bleu", "ter")
"""The scores that can rank the engines, and that get intervals and tests."""
BLEU_TOKENIZERS = ("intl", "zh", "char")


@dataclass
class CompareOptions(LabelOptions, TagOptions):
    """MT engines side by side, against references.

    CANDIDATE is one engine's output: a text file with a segment a line, or a CAT file, package,
    table or folder. Labels are keyed by the first reference's file, and its id or line.
    """

    candidates: Annotated[Inputs, Option("Each engine's output.", "CANDIDATE", argument=True)]
    _: KW_ONLY
    reference: Annotated[
        Inputs,
        Option(
            "A human translation or post-edit of the same segments. Repeatable.",
            signed=False,
            flags=["-r", "--reference"],
        ),
    ]
    source: Annotated[
        PathLike | None, Option("The source text of a line-aligned reference.", signed=False)
    ] = None
    by: By = ()
    rank_by: Annotated[
        str, Option("The score that decides which engine is best.", choices=RANKED)
    ] = "chrf"
    tokenize: Annotated[
        str,
        Option(
            "How texts are split into words. spaces is sacrebleu's default; intl, zh and char are "
            "its other ways for BLEU; words drops case and punctuation from TER, WER and F.",
            choices=("spaces", "words", *BLEU_TOKENIZERS),
        ),
    ] = "spaces"
    chrf_beta: Annotated[
        float,
        Option("How many times as much recall counts as precision in chrF.", least=0.01, most=100),
    ] = 2
    resamples: Annotated[
        int, Option("The bootstrap's number of resamples.", least=100, most=100_000)
    ] = 1000
    seed: Annotated[int, Option("The bootstrap's random seed.", least=0)] = 12345
