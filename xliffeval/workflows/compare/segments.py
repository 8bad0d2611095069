"""A comparison's segment rows, and those on which the engines differ most."""

import numpy as np
import polars as pl

from xliffeval.columns import SCHEMA, SCORES, public
from xliffeval.intake.lineup import Lineup
from xliffeval.workflows.compare.scoring import Scored

_MOST_DIFFERENT = 20
_SHARED = ("document", "id", "source_lang", "target_lang", "words", "domain")


def segment_rows(lineup: Lineup, scored: Scored, ranking: list[int]) -> pl.DataFrame:
    """One row per segment and engine. Its `target` is the reference that needs the fewest edits."""
    table, rows = public(lineup.batch.table), np.arange(scored.size)
    ours = {*SCHEMA, *SCORES, *scored.by_segment, "band", "excluded", "exclude"}
    described = table.select(*_SHARED, *(name for name in table.columns if name not in ours))
    references = pl.concat(reference.table["_text"] for reference in lineup.references)
    tables = []
    for number in ranking:
        engine = lineup.engines[number]
        nearest = references[scored.nearest[number] * scored.size + rows].alias("target")
        texts = engine.table.select("source", pl.col("_text").alias("suggestion"), nearest, "tags")
        scores = pl.DataFrame({name: values[number] for name, values in scored.by_segment.items()})
        labels = engine.table.select("file", engine=pl.lit(engine.name), origin=pl.lit("mt"))
        tables.append(labels.hstack(described).hstack(texts).hstack(scores))
    by_segment = np.argsort(np.tile(rows, len(ranking)), kind="stable")
    return pl.concat(tables)[by_segment]


def most_different(rows: pl.DataFrame, scored: Scored) -> pl.DataFrame:
    """Longer segments come first on a tie: any one-word segment can have the full spread."""
    spread, engines = np.ptp(scored.by_segment[scored.options.rank_by], axis=0), len(scored.names)
    order = np.lexsort((-scored.weights, -spread))[: min(np.count_nonzero(spread), _MOST_DIFFERENT)]
    places = order[:, None] * engines + np.arange(engines)
    return rows[places.ravel()].with_columns(spread=spread[order].repeat(engines))
