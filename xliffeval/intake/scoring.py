"""Scores each suggestion against its post-edit."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeAlias

import polars as pl
from rapidfuzz.distance import Levenshtein

from xliffeval.errors import InputError
from xliffeval.intake import spelling
from xliffeval.metrics.scores import STATISTICS, measure
from xliffeval.segment import SCORES
from xliffeval.settings import Settings
from xliffeval.version import __version__

Mapper: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

MAX_CHARACTERS = 20_000
_BATCH = 4000


def score(table: pl.DataFrame, settings: Settings, mapper: Mapper = map) -> pl.DataFrame:
    """Adds the scores, and the statistics from which those of groups are made."""
    kinds = {
        **{name: kind for name, kind in SCORES.items() if name != "pem" or settings.pem},
        **dict.fromkeys(STATISTICS, pl.Int32()),
        "_tags_only": pl.Boolean(),
    }
    texts = table.select("suggestion", "target", "tags")
    # Saved scores are good for as long as their texts, settings and version are the same.
    receipt = texts.with_columns(method=pl.lit(f"{__version__} {settings.tags}")).hash_rows()
    wanted = table.select(
        pl.col("suggestion").is_not_null()
        & ~pl.col("locked").fill_null(False)
        & pl.col("status").ne_missing("untranslated")
    ).to_series()
    if table["target"].count() == 0:
        wanted &= table["status"].is_not_null()
    textless = texts["suggestion"].count() + texts["target"].count() == 0
    kept = pl.repeat(textless, table.height, eager=True)
    if {*kinds, "_scored"} <= set(table.columns):
        kept |= table["_scored"].eq_missing(receipt) & table["fms"].is_not_null() & wanted
    rows = (wanted & ~kept).arg_true()
    pairs = texts[rows].with_columns(pl.col("target").fill_null(""))
    _refuse_long(pairs, table["id"][rows])
    work = partial(_score_batch, keep_tags=settings.tags == "count", pem=settings.pem)
    batches = mapper(work, pairs.iter_slices(_BATCH))
    fresh = pl.concat(
        [pl.DataFrame(schema=kinds), *(batch.select(*kinds).cast(kinds) for batch in batches)]
    )
    position = pl.repeat(None, table.height, dtype=pl.UInt32, eager=True)
    fresh = fresh.select(pl.all().gather(position.scatter(rows, range(len(rows)))))
    stored = [name for name in kinds if name in table and kept.any()]
    fresh = fresh.with_columns(
        table[name].cast(kinds[name]).zip_with(kept, fresh[name]) for name in stored
    )
    stale = [name for name in table.columns if name in SCORES or name in kinds]
    return table.drop(stale).hstack(fresh).with_columns(_scored=receipt)


def _refuse_long(pairs: pl.DataFrame, ids: pl.Series) -> None:
    lengths = pairs.select(pl.max_horizontal(pl.col("suggestion", "target").str.len_chars()))
    too_long = lengths.to_series() > MAX_CHARACTERS
    if too_long.any():
        raise InputError(
            f"segment {ids.filter(too_long)[0] or 'without an id'} has over {MAX_CHARACTERS:,} "
            "characters, too many to score. Split it into sentences or paragraphs."
        )


def _score_batch(pairs: pl.DataFrame, keep_tags: bool, pem: bool) -> pl.DataFrame:
    old, new = spelling.spell([pairs["suggestion"], pairs["target"]], pairs["tags"], keep_tags)
    tag_edits, tags_only = [0] * pairs.height, [False] * pairs.height
    for n, row in enumerate(pairs["tags"].is_not_null().arg_true().to_list()):
        edited = old.texts.characters[row] != new.texts.characters[row]
        tags_only[row] = edited and old.bare[n] == new.bare[n]
        # A tag that moved to another word, and nothing else, is an edit too.
        tag_edits[row] = Levenshtein.distance(old.tags[n], new.tags[n]) or int(tags_only[row])
    scores = measure(old.texts, new.texts, pem=pem)
    return pl.DataFrame({**scores, "tag_edits": tag_edits, "_tags_only": tags_only})
