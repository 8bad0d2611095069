"""What `compare` takes from sacrebleu itself: its tokenisers, and the signatures to cite."""

from collections.abc import Callable

from sacrebleu import BLEU, CHRF, TER

from xliffeval.intake.lineup import Lineup
from xliffeval.text import UNSPACED
from xliffeval.workflows.compare.options import BLEU_TOKENIZERS, CompareOptions


def bleu_tokenizer(options: CompareOptions) -> Callable[[str], str] | None:
    return (
        BLEU(tokenize=options.tokenize).tokenizer if options.tokenize in BLEU_TOKENIZERS else None
    )


def signatures(lineup: Lineup, options: CompareOptions, resampled: bool) -> dict[str, str]:
    """Only of the scores that equal sacrebleu's: it keeps a Chinese sentence as one word."""
    texts = [version.table["_text"] for version in (*lineup.references, *lineup.engines)]
    unspaced = any(column.str.contains(f"[{UNSPACED}]").any() for column in texts)
    tokenize = options.tokenize if options.tokenize in BLEU_TOKENIZERS else "13a"
    metrics = {
        "bleu": (BLEU(tokenize=tokenize), "BLEU", tokenize != "13a" or not unspaced),
        "chrf": (CHRF(), f"chrF{options.chrf_beta:g}", True),
        "ter": (TER(), "TER", options.tokenize != "words" and not unspaced),
    }
    cited = {}
    for key, (metric, name, is_equal) in metrics.items():
        # sacrebleu writes -1 as "var".
        metric.num_refs = -1 if any(c.has_nulls() for c in texts) else len(lineup.references)
        signature = metric.get_signature()
        if resampled:
            signature.info.update(bs=options.resamples, seed=options.seed)
        if is_equal:
            cited[f"sacrebleu_{key}"] = f"{name}|{signature}"
    return cited
