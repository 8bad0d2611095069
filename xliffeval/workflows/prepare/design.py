"""Decides which segments are in the test, and who does which with MT and from scratch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from xliffeval.columns import LANGUAGES
from xliffeval.errors import InputError
from xliffeval.intake.normalize import DOCUMENT
from xliffeval.metrics.symbols import Floats, Integers
from xliffeval.notices import Notice
from xliffeval.segment import DONE
from xliffeval.text import bare, decode
from xliffeval.workflows.match.leverage import (
    insert_matches,
    is_open,
    with_internal_rates,
    with_tm_matches,
)
from xliffeval.workflows.match.memory import Memories
from xliffeval.workflows.prepare.engines import OFFERED, Outputs, Runs

CLOSED, TRANSLATED, DRAFTED = "locked or excluded", "already worked on", "typed draft"
REPETITION, INTERNAL, NO_WORDS, NO_MT = "repetition", "internal fuzzy", "no words", "no MT output"
UNCHANGED = (CLOSED, TRANSLATED, DRAFTED)
"""Segments left out for these reasons stay as they are. The others are emptied and locked."""

NO_MATCH_BELOW = 75
"""As in Parra Escartín and Arcedillo's experiment."""

_DRAWS = 50


@dataclass
class Design:
    table: pl.DataFrame
    """The job. Each row has a `_dropped` reason, a TM `match` and `suggestion`, or an `_arm`."""
    outputs: Outputs
    translators: Sequence[str]

    @property
    def conditions(self) -> list[str | None]:
        """The engines, and None for scratch."""
        return [*self.outputs, None]

    def rows_of(self, translator: str) -> pl.DataFrame:
        """The job with this translator's `origin` and `engine`. Each next one's arms move on."""
        count = len(self.conditions)
        turn = (pl.col("_arm") + self.translators.index(translator)) % count
        engine = turn.replace_strict(range(count), self.conditions, return_dtype=pl.String)
        origin = (
            pl.when(pl.col("match").is_not_null())
            .then(pl.lit("tm"))
            .when(engine.is_not_null())
            .then(pl.lit("mt"))
            .when(turn.is_not_null())
            .then(pl.lit("scratch"))
        )
        return self.table.with_columns(engine=engine, origin=origin, translator=pl.lit(translator))

    def texts_of(self, rows: pl.DataFrame) -> list[Runs]:
        """What each of a translator's rows is pre-translated with."""
        return [
            self.outputs[engine][row] if engine else decode(suggestion, tags)
            for row, engine, suggestion, tags in rows.select(
                "_row", "engine", "suggestion", "tags"
            ).iter_rows()
        ]


def select(
    job: pl.DataFrame, memories: Memories, outputs: Outputs, minimum: int, patched: pl.Expr
) -> pl.DataFrame:
    """Gives each row its TM match, or the reason why it is `_dropped`. The rest are no-matches."""
    target, wanted = pl.col("target"), is_open(job)
    finished = pl.col("status").is_in(DONE).fill_null(target != pl.col("source"))
    # A patched file keeps its old editing times, which would be added to the test's.
    timed = pl.any_horizontal(pl.col("seconds", "review_seconds").is_not_null())
    worked_on = patched & ((finished & target.is_not_null()) | timed)

    job = with_tm_matches(job, wanted, memories, minimum)
    job = with_internal_rates(job, wanted, minimum, across_files=True)
    # The CAT tool's own match stands, unless the TMs hold a better one.
    least = pl.max_horizontal("tm_match", minimum)
    own = (pl.col("origin") == "tm") & (pl.col("match") >= least) & OFFERED.is_not_null()
    own = own.fill_null(False)
    job = job.with_columns(
        match=pl.when(own).then("match").otherwise("tm_match"),
        suggestion=pl.when(own).then(OFFERED),
        _ours=pl.col("tm_match").is_not_null() & ~own,
        _as_it_is=(own & (target == OFFERED)).fill_null(False),
        _worked_on=worked_on.fill_null(False),
        _drafted=(patched & _is_typed_draft()).fill_null(False),
        _offered=pl.any_horizontal(pl.col("suggestion", "target", "match").is_not_null()),
    )
    job = insert_matches(job, pl.col("_ours"))
    has_mt = pl.Series([all(texts) for texts in zip(*outputs.values(), strict=True)])
    text = pl.struct(*LANGUAGES, pl.when(wanted).then(bare("source")))
    reasons = {
        CLOSED: ~wanted,
        TRANSLATED: pl.col("_worked_on"),
        DRAFTED: pl.col("_drafted"),
        NO_WORDS: pl.col("words") == 0,
        REPETITION: ~text.is_first_distinct(),
        INTERNAL: pl.col("_internal") > pl.col("match").fill_null(0),
        NO_MT: pl.col("match").is_null() & ~pl.lit(has_mt),
    }
    job = job.with_columns(
        _dropped=pl.coalesce(pl.when(test).then(pl.lit(why)) for why, test in reasons.items())
    )
    kept = pl.col("_dropped").is_null()
    return job.with_columns(pl.when(kept).then(pl.col(name)) for name in ("match", "suggestion"))


def _is_typed_draft() -> pl.Expr:
    """Only what a machine or a TM filled in can be had again, and so may be replaced."""
    target, suggestion, by_hand = pl.col("target"), pl.col("suggestion"), pl.col("_by_hand")
    filled_in = pl.col("origin").is_in(["mt", "tm", "repetition"]) & ~by_hand.fill_null(False)
    # A text that nothing in the file explains is held as its own suggestion, but may be typed.
    is_unexplained = (pl.col("origin") == "unknown") & by_hand.is_null()
    is_typed = (target != suggestion).fill_null(~filled_in) | is_unexplained
    return (pl.col("status") == "draft") & (target != pl.col("source")) & is_typed


def split(job: pl.DataFrame, arms: int, seed: int) -> pl.DataFrame:
    """Gives each no-match an `_arm`, at random within its document."""
    job = job.with_row_index("_row")
    rows = job.filter(pl.col("_dropped").is_null() & pl.col("match").is_null())
    if rows.height < arms:
        reasons = job["_dropped"].fill_null("TM match").value_counts(sort=True).rows()
        said = (
            "The job has {rows} no-match segments to split, and needs {arms} at least. Its "
            "segments: {kinds}. A test needs new text, in the file as it is before anybody "
            "translates it."
        )
        kinds = ", ".join(f"{count:,} {reason}" for reason, count in reasons)
        raise InputError(Notice("few-rows", said, rows=rows.height, arms=arms, kinds=kinds))
    chance, totals = np.random.default_rng(seed), np.zeros(arms)
    column = pl.repeat(None, job.height, dtype=pl.Int64, eager=True)
    for document in rows.select("_row", "words", *DOCUMENT).partition_by(DOCUMENT):
        words = document["words"].to_numpy()
        drawn = _draw(words, totals, chance)
        totals += np.bincount(drawn, words, arms)
        column.scatter(document["_row"], drawn)
    return job.with_columns(_arm=column)


def _draw(words: Floats, totals: Floats, chance: np.random.Generator) -> Integers:
    """Segments of like length form blocks, each with one for every arm in random order.

    Of several such draws, the one is kept that evens out the words best: first the document's, and
    then the job's so far (`totals`).
    """
    arms = len(totals)
    order = np.lexsort((chance.random(len(words)), -words))
    blocks = chance.random((_DRAWS, -(-len(words) // arms), arms)).argsort()
    draws = blocks.reshape(_DRAWS, -1)[:, : len(words)]
    sums = np.stack([((draws == arm) * words[order]).sum(axis=1) for arm in range(arms)], axis=1)
    best = np.lexsort((np.ptp(sums + totals, axis=1), np.ptp(sums, axis=1)))[0]
    drawn: Integers = draws[best][order.argsort()]
    return drawn
