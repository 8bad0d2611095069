"""Every engine's statistics by segment, and the scores of any grouping of the segments."""

from itertools import chain

import numpy as np

from xliffeval.intake.lineup import Lineup
from xliffeval.metrics.references import Columns, measure_against, scores_of
from xliffeval.metrics.scores import Texts
from xliffeval.metrics.symbols import Floats, Integers
from xliffeval.metrics.ter import Operations
from xliffeval.workflows.compare.options import CompareOptions
from xliffeval.workflows.compare.sacre import bleu_tokenizer


def merit(metric: str, scores: Floats) -> Floats:
    """Higher is better."""
    return -scores if metric == "ter" else scores


class Scored:
    """Arrays here have a line per engine, and a column per segment or group."""

    def __init__(self, lineup: Lineup, options: CompareOptions) -> None:
        self.options = options
        self.names = [engine.name for engine in lineup.engines]
        self.size = lineup.batch.table.height
        present = np.array([r.table["_text"].is_not_null().to_numpy() for r in lineup.references])
        stand_ins = np.where(present, np.arange(len(present))[:, None], present.argmax(axis=0))

        # Engines alternate within a batch, so that it tokenises each reference once for all.
        def alternated(versions: list[Texts]) -> Texts:
            spellings = zip(*versions, strict=True)
            return Texts(*(list(chain(*zip(*texts, strict=True))) for texts in spellings))

        statistics, nearest = measure_against(
            alternated([engine.texts for engine in lineup.engines]),
            [alternated([chosen_texts(lineup, row)] * len(self.names)) for row in stand_ins],
            present.repeat(len(self.names), axis=1),
            chrf_beta=options.chrf_beta,
            bare_words=options.tokenize == "words",
            bleu_tokenizer=bleu_tokenizer(options),
        )
        shape = self.size, len(self.names)
        self.nearest: Integers = nearest.reshape(shape).T
        self.statistics = {name: values.reshape(shape).T for name, values in statistics.items()}
        self.fms = self.statistics.pop("fms")
        words = lineup.batch.table["words"]
        # Without a source, the reference's words have to do.
        self.weights = (
            self.statistics["_reference_words"][0] if words.null_count() else words.to_numpy()
        )
        self.by_segment = self.scores(self.statistics, effective_order=True) | {"fms": self.fms}

    def scores(self, sums: Columns, *, effective_order: bool = False) -> Columns:
        flat = {name: values.ravel() for name, values in sums.items()}
        scores = scores_of(flat, self.options.chrf_beta, effective_order=effective_order)
        return {
            **{name: values.reshape(len(self.names), -1) for name, values in scores.items()},
            **{name: sums[name].astype(np.int64) for name in Operations._fields},
        }

    def pooled(self, groups: Integers) -> Columns:
        """Scores by group. `groups` numbers each segment's, from 0."""

        def sums(values: Floats) -> Floats:
            return np.array([np.bincount(groups, line) for line in values])

        weights = np.where(np.bincount(groups, self.weights)[groups] > 0, self.weights, 1)
        return {
            **self.scores({name: sums(values) for name, values in self.statistics.items()}),
            "fms": sums(self.fms * weights) / np.bincount(groups, weights),
            "segments": np.tile(np.bincount(groups), (len(self.names), 1)),
        }


def chosen_texts(lineup: Lineup, chosen: Integers) -> Texts:
    """For each segment, the text of the reference chosen for it."""
    spellings = zip(*(reference.texts for reference in lineup.references), strict=True)
    places = list(enumerate(chosen.tolist()))
    return Texts(*([texts[which][row] for row, which in places] for texts in spellings))
