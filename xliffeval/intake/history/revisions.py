"""Revision as a stage: its rows, their scores against the translator's text, and their list."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import polars as pl

from xliffeval.formats.revisions import REVIEWED, final_text
from xliffeval.intake.history.credit import Revision
from xliffeval.intake.scoring import score
from xliffeval.segment import TEXTS
from xliffeval.settings import Settings
from xliffeval.text import decode, encode

TextsOf: TypeAlias = Callable[[pl.DataFrame, Sequence[int]], pl.DataFrame]
"""These rows of the table with their texts, which may have to be read again."""

OF_NO_REVISION = ("match", "qe", "engine", "tm", "_sent_origin", "_sent_match", "review_seconds")
"""What a reviser's row says of the translation, and not of the revision."""

_OPTIONAL = {
    **dict.fromkeys(("reviewer", "_translated_by", "_translated_for"), pl.String),
    **dict.fromkeys(("_revision_edits", "_revision_words", "_ter_edits"), pl.UInt16),
    "_reference_words": pl.UInt16,
    "_revised": pl.Boolean,
    "fms": pl.Float64,
}
_SPELLED = dict.fromkeys((*TEXTS, "tags"), pl.String)


def own_time(earlier_seconds: pl.Expr) -> pl.Expr:
    """A CAT tool adds a reviser's time to the translator's. A table has one or the other."""
    seconds = pl.col("seconds")
    is_sum = pl.col("_stamps").is_not_null() | seconds.eq_missing(earlier_seconds)
    own = seconds - pl.when(is_sum).then(earlier_seconds).fill_null(0)
    return pl.coalesce("review_seconds", pl.when(own > 0).then(own))


def revision_texts(
    table: pl.DataFrame, revisions: Sequence[Revision], texts_of: TextsOf
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """By `_row`: the revisions' texts, and the revised text for the translations that changed."""
    befores = {revision.before for revision in revisions if revision.before is not None}
    wanted = sorted(befores.union(*((each.row, each.translation) for each in revisions)))
    rows = texts_of(table, wanted)
    own = dict(zip(wanted, rows.select(*_SPELLED).iter_rows(), strict=True))
    final = {
        number: (decode(source, tags), decode(target, tags))
        for number, (source, target, tags) in zip(
            wanted, final_text(rows).select("source", "target", "tags").iter_rows(), strict=True
        )
    }
    revised, translations = [], {}
    for row, before, translation, _ in revisions:
        source, target = final[row]
        spelled, tags = encode([source, None if before is None else final[before][1], target])
        revised.append((row, *spelled, tags))
        *texts, tags = own[translation]
        *spelled, last = (each := encode([*(decode(text, tags) for text in texts), target]))[0]
        is_changed = before is not None and last != spelled[-1]
        translations[translation] = (
            translation,
            *((last, each[1]) if is_changed else (None, None)),
        )
    return (
        pl.DataFrame(revised, {"_row": pl.UInt32, **_SPELLED}, orient="row"),
        pl.DataFrame(
            list(translations.values()),
            {"_row": pl.UInt32, **dict.fromkeys(REVIEWED, pl.String)},
            orient="row",
        ),
    )


def scores_of(texts: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Of rows that have only their texts."""
    facts = {"id": pl.lit(None, pl.String), "locked": pl.lit(False), "status": pl.lit("reviewed")}
    return score(texts.with_columns(**facts), settings).drop(*facts, *_SPELLED)


def with_revision_in_file(table: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Where one file shows both stages, measures the second while its text is at hand."""
    if REVIEWED[0] not in table or not (changed := table[REVIEWED[0]].is_not_null()).any():
        return table
    rows = table.filter(changed)
    spelled = [
        (*(each := encode([None, decode(own, tags), decode(final, final_tags)]))[0], each[1])
        for own, tags, final, final_tags in rows.select("target", "tags", *REVIEWED).iter_rows()
    ]
    edits = scores_of(pl.DataFrame(spelled, _SPELLED, orient="row"), settings)
    blank = pl.repeat(None, table.height, dtype=pl.UInt16, eager=True)
    return table.with_columns(
        _revision_edits=blank.clone().scatter(changed.arg_true(), edits["_ter_edits"]),
        _revision_words=blank.clone().scatter(changed.arg_true(), edits["_reference_words"]),
    )


def revised_rows(table: pl.DataFrame) -> pl.DataFrame:
    """One row for each revision of a segment, from whichever files showed it.

    `translator` is whose work was revised. TER is `edits` in `reference_words`, which are null
    where the text before is unknown.
    """
    absent = {name: kind for name, kind in _OPTIONAL.items() if name not in table}
    table = table.with_columns(pl.lit(None, kind).alias(name) for name, kind in absent.items())
    common = ["job", "file", "id", "target_lang", "words", "modified"]
    rows = table.lazy().filter(pl.col("_withheld").is_null())
    of_two_files = rows.filter(stage="revision").select(
        *common,
        translator="_translated_by",
        vendor="_translated_for",
        reviser=pl.coalesce("translator", "vendor"),
        changed=pl.col("fms") < 100,
        edits="_ter_edits",
        reference_words="_reference_words",
    )
    changed, reviewers = pl.col("_revision_edits").is_not_null(), pl.col("reviewer").drop_nulls()
    # In a file that kept its reviser's changes, a row that they only approved has none.
    approved = pl.col("status").eq_missing("reviewed") & changed.any().over("file")
    is_shown = (changed | approved | pl.col("reviewer").is_not_null()) & pl.col("_delivered")
    sole_reviewer = pl.when(reviewers.n_unique() == 1).then(reviewers.first()).over("file")
    words = pl.coalesce("_revision_words", "_reference_words", pl.col("words").round())
    of_one_file = rows.filter(
        is_shown, pl.col("_overwritten").ne_missing(True), pl.col("_revised").ne_missing(True)
    ).select(
        *common,
        "translator",
        "vendor",
        reviser=pl.coalesce("reviewer", sole_reviewer),
        changed=changed,
        edits=pl.col("_revision_edits").fill_null(0),
        reference_words=words.cast(pl.UInt16),
    )
    return pl.concat([of_two_files, of_one_file], how="vertical_relaxed").collect()
