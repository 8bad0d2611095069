"""Scores each suggestion against its post-edit."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from xliffeval.columns import SCORES
from xliffeval.errors import InputError
from xliffeval.intake import spelling
from xliffeval.metrics.fuzzy import fms
from xliffeval.metrics.scores import STATISTICS, measure
from xliffeval.metrics.symbols import distances
from xliffeval.segment import Schema
from xliffeval.settings import Settings
from xliffeval.version import __version__

Mapper: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

MAX_CHARACTERS = 20_000
_BATCH = 6000


class Scoring:
    """One table's way to its scores: the pairs that need measuring, and where their results go."""

    def __init__(self, table: pl.DataFrame, settings: Settings) -> None:
        self.table, self.kinds = table, _kinds(settings)
        texts = table.select("suggestion", "target", "tags")
        # Saved scores are good for as long as their texts, settings and version are the same.
        method = pl.lit(f"{__version__} {settings.tags}")
        self.receipt = texts.with_columns(method=method).hash_rows()
        wanted = (
            table["suggestion"].is_not_null()
            & ~table["locked"].fill_null(False)
            & table["status"].ne_missing("untranslated")
        )
        if table["target"].count() == 0:
            wanted &= table["status"].is_not_null()
        textless = texts["suggestion"].count() + texts["target"].count() == 0
        self.kept = pl.repeat(textless, table.height, eager=True)
        if {*self.kinds, "_scored"} <= set(table.columns):
            unchanged = table["_scored"].eq_missing(self.receipt)
            self.kept |= unchanged & table["fms"].is_not_null() & wanted
        if settings.only_fms:
            # It only tells of MT among the matches, so a text too long for it stops nothing.
            wanted &= table["origin"].eq_missing("tm") & ~_is_too_long(texts)
        self.rows = (wanted & ~self.kept).arg_true()
        self.pairs = texts[self.rows].with_columns(pl.col("target").fill_null(""))
        _refuse_long(self.pairs, table["id"][self.rows])

    def with_scores(self, measured: pl.DataFrame) -> pl.DataFrame:
        table = self.table
        position = pl.repeat(None, table.height, dtype=pl.UInt32, eager=True)
        fresh = measured[position.scatter(self.rows, pl.int_range(len(self.rows), eager=True))]
        if self.kept.any():
            fresh = fresh.with_columns(
                table[name].cast(kind, strict=False).zip_with(self.kept, fresh[name])
                for name, kind in self.kinds.items()
                if name in table
            )
        stale = [name for name in table.columns if name in SCORES or name in self.kinds]
        return table.drop(stale).hstack(fresh).with_columns(_scored=self.receipt)


def score(table: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Adds the scores, and the statistics from which those of groups are made."""
    return score_together([Scoring(table, settings)], settings)[0]


def score_together(
    tables: Sequence[Scoring], settings: Settings, mapper: Mapper = map
) -> list[pl.DataFrame]:
    """In batches of the size at which the metrics are fastest, whatever the tables' sizes."""
    if not tables:
        return []
    kinds = _kinds(settings)
    work = partial(_score_batch, keep_tags=settings.tags == "count", kinds=kinds)
    pairs = pl.concat(table.pairs for table in tables)
    even_size = math.ceil(pairs.height / max(round(pairs.height / _BATCH), 1))
    batches = mapper(work, pairs.iter_slices(even_size or 1))
    measured = pl.concat([pl.DataFrame(schema=kinds), *batches], rechunk=True)
    starts = accumulate((table.pairs.height for table in tables), initial=0)
    return [
        table.with_scores(measured.slice(start, table.pairs.height))
        for table, start in zip(tables, starts, strict=False)
    ]


def _kinds(settings: Settings) -> dict[str, pl.DataType]:
    if settings.only_fms:
        return {"fms": SCORES["fms"]}
    return {
        **{name: kind for name, kind in SCORES.items() if name != "pem" or settings.pem},
        # MAX_CHARACTERS bounds every count, and an archive holds millions of them.
        **dict.fromkeys(STATISTICS, pl.UInt16()),
        "_tags_only": pl.Boolean(),
    }


def _is_too_long(pairs: pl.DataFrame) -> pl.Series:
    lengths = pairs.select(pl.max_horizontal(pl.col("suggestion", "target").str.len_chars(), 0))
    return lengths.to_series() > MAX_CHARACTERS


def _refuse_long(pairs: pl.DataFrame, ids: pl.Series) -> None:
    if (too_long := _is_too_long(pairs)).any():
        raise InputError(
            f"segment {ids.filter(too_long)[0] or 'without an id'} has over {MAX_CHARACTERS:,} "
            "characters, too many to score. Split it into sentences or paragraphs."
        )


def _score_batch(pairs: pl.DataFrame, keep_tags: bool, kinds: Schema) -> pl.DataFrame:
    old, new = spelling.spell([pairs["suggestion"], pairs["target"]], pairs["tags"], keep_tags)
    if list(kinds) == ["fms"]:
        return pl.DataFrame({"fms": fms(old.texts.characters, new.texts.characters)}, kinds)
    scores = measure(old.texts, new.texts, pem="pem" in kinds)
    tagged = pairs["tags"].is_not_null().to_numpy()
    tag_edits, tags_only = np.zeros((2, pairs.height), np.int64)
    tags_only[tagged] = (scores["edit_distance"][tagged] > 0) & (old.bare == new.bare).to_numpy()
    # A tag that moved to another word, and nothing else, is an edit too.
    tag_edits[tagged] = np.maximum(distances(old.tags, new.tags), tags_only[tagged])
    columns: dict[str, Any] = {**scores, "tag_edits": tag_edits, "_tags_only": tags_only}
    return pl.DataFrame([pl.Series(name, columns[name]).cast(kind) for name, kind in kinds.items()])
