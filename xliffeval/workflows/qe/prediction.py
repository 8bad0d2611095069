"""Fills `qe` with a model's scores."""

import math
from collections.abc import Callable

import polars as pl

from xliffeval.columns import LANGUAGES
from xliffeval.errors import InputError, errors_about
from xliffeval.files import PathLike
from xliffeval.languages import primary, same_language
from xliffeval.notices import Notice
from xliffeval.workflows.qe.accuracy import language_pair
from xliffeval.workflows.qe.interface import Pairs
from xliffeval.workflows.qe.model_file import Languages, Model, blaming_the_back_end
from xliffeval.workflows.qe.pairs import HAS_PAIR, estimate, fingerprints, pairs_of, with_texts
from xliffeval.workflows.qe.rows import IS_MT, origin_warnings


def predict(
    table: pl.DataFrame, model: Model, path: PathLike, progress: Callable[[float, str], None]
) -> tuple[pl.DataFrame, list[Notice]]:
    """With `qe`, and `qe_trained_on` where a score flatters because the model knows the answer."""
    rows = with_texts(table).with_row_index("_row").filter(IS_MT & HAS_PAIR)
    if rows.is_empty():
        said = (
            "These files hold no MT with its source. Pre-translate them first, or say which rows "
            "are MT with --mt-from or with `origin` in --labels."
        )
        raise InputError(Notice("no mt", said))
    warnings = origin_warnings(table)
    rows = _in_known_languages(rows, model, warnings)
    keys = fingerprints(pairs_of(rows))
    pairs = dict(zip(keys, rows.select("_qe_source", "_qe_mt").iter_rows(), strict=True))
    scores = {key: model.trained_on.get(key, math.nan) for key in pairs}
    if fresh := [key for key, score in scores.items() if math.isnan(score)]:
        texts = Pairs([pairs[key][0] for key in fresh], [pairs[key][1] for key in fresh])
        with errors_about(path), blaming_the_back_end():
            found = estimate(model.backend, model.parts, texts, lambda done: progress(done, "QE"))
        scores.update(zip(fresh, found.tolist(), strict=True))
    flattered = [math.isnan(model.trained_on.get(key, 0)) for key in keys]
    values = pl.Series([scores[key] for key in keys], dtype=pl.Float64).fill_nan(None).clip(0, 1)
    if lost := values.null_count():
        said = "No score for {n:#segment} too long for the model."
        warnings.append(Notice("no scores", said, n=lost))
    if earlier := table["qe"].count():
        said = "The model's scores replace the {n:,} that the files held."
        warnings.append(Notice("scores replaced", said, n=earlier))
    added = {"qe": values, "qe_trained_on": pl.Series(flattered, dtype=pl.Boolean)}
    return table.with_columns(
        cells.clear(table.height).scatter(rows["_row"], cells).alias(name)
        for name, cells in added.items()
    ), warnings


def _in_known_languages(rows: pl.DataFrame, model: Model, warnings: list[Notice]) -> pl.DataFrame:
    """A score for languages that the model never saw would be a confident guess."""
    kept = []
    for (source, target), group in rows.group_by(LANGUAGES, maintain_order=True):
        known = [pair for pair in model.languages if _covers(pair, source, target)]
        name = language_pair(source, target)
        if not known:
            learnt = [language_pair(pair.source, pair.target) for pair in model.languages]
            said = "No score for {n:#segment} in {pair}: the model learnt {learnt}."
            warnings.append(Notice("no scores", said, n=group.height, pair=name, learnt=learnt))
            continue
        if all(pair.weak for pair in known):
            said = "In training, the model proved too weak to gate on for {pair}."
            warnings.append(Notice("weak scores", said, pair=name))
        kept.append(group)
    if not kept:
        said = "{cause} Train a model on deliveries in these languages."
        raise InputError(Notice("no scores", said, cause=warnings[-1]))
    return pl.concat(kept)


def _covers(pair: Languages, source: str | None, target: str | None) -> bool:
    """A model for en-US > de-DE serves en-GB > de-AT."""
    sides = zip((pair.source, pair.target), (source, target), strict=True)
    return all(same_language(learnt and primary(learnt), given) for learnt, given in sides)
