"""`xliffeval.compare`: MT engines side by side."""

from collections.abc import Sequence
from typing import Any

from xliffeval.errors import UsageError
from xliffeval.intake.lineup import line_up
from xliffeval.result import Result
from xliffeval.settings import Inputs, Settings, name_list, path_list
from xliffeval.workflows.compare.scoring import Method
from xliffeval.workflows.compare.summary import summarize

_TIMING_AND_BANDS = ("outliers", "bands", "repetitions")


def compare(
    candidates: Inputs,
    *,
    reference: Inputs,
    by: str | Sequence[str] = (),
    tokenize: str = Method.tokenize,
    chrf_beta: float = Method.chrf_beta,
    rank_by: str = Method.rank_by,
    resamples: int = Method.resamples,
    seed: int = Method.seed,
    **settings: Any,
) -> Result:
    """Scores each engine's output against one reference or several, and tests it against the best.

    Each candidate and reference is a text file with a segment a line, or anything `read` takes.
    """
    method = Method(tokenize, chrf_beta, rank_by, resamples, seed)
    if not (references := path_list(reference)):
        raise UsageError("Name a human translation or post-edit with --reference.")
    lineup = line_up(path_list(candidates), references, Settings(**settings))
    result = lineup.batch.complete(summarize(lineup, method, name_list(by)))
    result.signature = {k: v for k, v in result.signature.items() if k not in _TIMING_AND_BANDS}
    return result
