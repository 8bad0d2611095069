"""Trains a model on past deliveries, and measures it on rows that it has not seen."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import polars as pl

from xliffeval.columns import LANGUAGES
from xliffeval.errors import InputError
from xliffeval.notices import Notice
from xliffeval.result import Result
from xliffeval.workflows.qe import accuracy
from xliffeval.workflows.qe.interface import Backend, Examples, Parts, Progress
from xliffeval.workflows.qe.model_file import Languages, Model, blaming_the_back_end
from xliffeval.workflows.qe.pairs import HAS_PAIR, estimate, fingerprints, pairs_of, with_texts
from xliffeval.workflows.qe.rows import IS_MT, ORACLE, folds, origin_warnings

MIN_SENTENCES = 50
MAX_SEGMENTS = 100_000
_FOLDS = 5
_SLOW_FOLDS = 10
"""A slow back-end never learns from the fold that it is measured on, so that one is small."""
_ENOUGH_HELD_OUT = 4000
"""Rows. Half of them still measure a gate's quality to within about two points."""
_PRIVACY = (
    "The model file holds no readable text. Whoever has it can still test a guess at a word or "
    "sentence of the training data, so keep it as confidential as the deliveries."
)


def train(
    table: pl.DataFrame,
    backend: Backend,
    options: Mapping[str, Any],
    progress: Callable[[float, str], None],
) -> tuple[Model, Result]:
    rows, warnings = _post_edits(table), origin_warnings(table)
    if rows.height > MAX_SEGMENTS:
        said = "Only the latest {most:,} of {n:,} post-edits are used."
        warnings.append(Notice("left out", said, most=MAX_SEGMENTS, n=rows.height))
        rows = rows.sort("modified", maintain_order=True).tail(MAX_SEGMENTS)
    fold, unit = folds(rows, _FOLDS if backend.quick else _SLOW_FOLDS)
    with blaming_the_back_end(f"The {backend.name} back-end failed ({{}})."):
        parts, rows = _learn(rows.with_columns(fold), backend, options, progress)
    measured = accuracy.measure(rows)
    languages = [
        Languages(row["source_lang"], row["target_lang"], row["weak"]) for row in measured.rows
    ]
    held_out = rows["qe"].fill_null(math.nan)
    trained_on = dict(zip(fingerprints(pairs_of(rows)), held_out, strict=True))
    learnt = rows.height if backend.quick else rows.filter(fold != 0).height
    said = "The {name} model learnt from {n:#post-edited MT segment}."
    result = Result(
        "Quality estimation: training",
        [Notice("trained", said, name=backend.name, n=learnt), *accuracy.findings(measured)],
        tables=[measured],
        warnings=warnings,
        method=[
            "The model predicts 1 − HTER, capped to 0 to 1, from source and MT without their tags.",
            f"Whole {unit}s were held out, a fifth at a time. The saved model learnt from all."
            if backend.quick
            else f"A tenth of the {unit}s was held out, and the saved model has not seen them.",
            _PRIVACY,
        ],
        signature={"backend": backend.name, **options},
        working=rows.drop("_qe_source", "_qe_mt", "_qe_target"),
    )
    return Model(backend, parts, languages, trained_on), result


def _post_edits(table: pl.DataFrame) -> pl.DataFrame:
    edited = pl.col("_delivered") & pl.col("ter").is_not_null() & pl.col("suggestion").is_not_null()
    rows = with_texts(table).filter(IS_MT & edited & HAS_PAIR)
    if (sentences := rows["_qe_source"].n_unique()) < MIN_SENTENCES:
        said = (
            "Training needs at least {least} different sentences with source, MT and post-edit, "
            "and thousands for a useful model. These files hold {n}. If the MT was not kept, pass "
            "the files as sent out with --before; if it came as TM matches, use --mt-from."
        )
        raise InputError(Notice("too few", said, least=MIN_SENTENCES, n=sentences))
    return rows.with_columns(_oracle=ORACLE)


def _learn(
    rows: pl.DataFrame,
    backend: Backend,
    options: Mapping[str, Any],
    progress: Callable[[float, str], None],
) -> tuple[Parts, pl.DataFrame]:
    """The model, and the rows with their held-out `qe` and the constant guess beside it."""
    tests = min(_FOLDS, math.ceil(_ENOUGH_HELD_OUT * _FOLDS / rows.height)) if backend.quick else 1
    rounds = tests + backend.quick

    def during(round: int, what: str) -> Progress:
        return lambda share: progress((round + share) / rounds, what)

    scores, constant = np.full((2, rows.height), np.nan)
    for fold in range(tests):
        held = rows["_fold"] == fold
        examples = _examples(rows.filter(~held))
        parts = backend.train(examples, options, during(fold, "training"))
        pairs = pairs_of(rows.filter(held))
        scores[held.to_numpy()] = estimate(backend, parts, pairs, lambda share: None)
        constant[held.to_numpy()] = _constant_guess(rows, fold).filter(held)
    if backend.quick:
        parts = backend.train(_examples(rows), options, during(tests, "training on all rows"))
    return parts, rows.with_columns(
        qe=pl.Series(scores, nan_to_null=True), _constant=pl.Series(constant, nan_to_null=True)
    )


def _constant_guess(rows: pl.DataFrame, fold: int) -> pl.Series:
    """The mean of the language pair's training rows."""
    known = pl.when(pl.col("_fold") != fold).then("_oracle")
    return rows.select(known.mean().over(LANGUAGES).fill_null(known.mean())).to_series()


def _examples(rows: pl.DataFrame) -> Examples:
    post_edits = rows["_qe_target"].fill_null("").to_list()
    return Examples(pairs_of(rows), post_edits, rows["_oracle"].to_numpy())
