"""The default back-end: features from past post-edits, weighed by a kernel ridge regression."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from xliffeval.metrics.symbols import Floats
from xliffeval.workflows.qe.interface import Backend, Examples, Pairs, Parts, Progress, Scores
from xliffeval.workflows.qe.light.features import Features, Statistics, TrainingFeatures
from xliffeval.workflows.qe.rows import deal

_FOLDS = 5
_WAVES = 512
_KERNEL_WIDTH = 0.2
_RIDGE = 2
_LINEAR_WEIGHT = 0.1
_MAX_DEVIATIONS = 4
_BATCH = 5000


def train(examples: Examples, options: Mapping[str, Any], progress: Progress) -> Parts:
    training = TrainingFeatures(examples)
    # A row's features come from statistics without it, as they will for new text.
    folds = deal(pl.Series(examples.pairs.sources), _FOLDS).to_numpy()
    order, blocks = np.argsort(folds, kind="stable"), []
    for fold in np.unique(folds):
        blocks.append(training.values(training.statistics(folds != fold))[folds == fold])
        progress(len(blocks) / (_FOLDS + 1))
    model = training.statistics(np.full(len(folds), True))
    model |= _weigh(np.vstack(blocks), examples.quality[order])
    return {f"{name}.npy": _saved(array) for name, array in model.items()}


def predict(parts: Parts, pairs: Pairs, progress: Progress) -> Scores:
    model = {
        name.removesuffix(".npy"): np.load(io.BytesIO(content), allow_pickle=False)
        for name, content in parts.items()
    }
    scores = np.empty(len(pairs.sources))
    for start in range(0, len(scores), _BATCH):
        rows = slice(start, start + _BATCH)
        features = Features(Pairs(pairs.sources[rows], pairs.translations[rows])).values(model)
        scores[rows] = _expand(features, model) @ model["weights"] + model["intercept"]
        progress(min((start + _BATCH) / len(scores), 1))
    return scores


def _weigh(features: Floats, quality: Scores) -> Statistics:
    """Random Fourier features stand in for a Gaussian kernel, so the fit is one small solve."""
    chance, count = np.random.default_rng(0), features.shape[1]
    model = {
        "centre": features.mean(0),
        "spread": features.std(0).clip(min=1e-3),
        "waves": chance.normal(0, (2 * _KERNEL_WIDTH / count) ** 0.5, (count, _WAVES)),
        "phases": chance.uniform(0, 2 * np.pi, _WAVES),
    }
    design = _expand(features, model)
    means = design.mean(0)
    design -= means
    penalty = _RIDGE * np.eye(design.shape[1])
    weights = np.linalg.solve(design.T @ design + penalty, design.T @ quality)
    return model | {"weights": weights, "intercept": np.array(quality.mean() - means @ weights)}


def _expand(features: Floats, model: Statistics) -> Floats:
    scaled = ((features - model["centre"]) / model["spread"]).clip(
        -_MAX_DEVIATIONS, _MAX_DEVIATIONS
    )
    waves = np.cos(scaled @ model["waves"] + model["phases"]) * (2 / len(model["phases"])) ** 0.5
    return np.hstack([scaled * _LINEAR_WEIGHT, waves])


def _saved(array: Floats) -> bytes:
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


BACKEND = Backend("light", "Word statistics and kernel regression", train, predict, quick=True)
