"""Revision as a stage: its rows, their scores against the translator's text, and their list."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import polars as pl

from xliffeval.columns import WORKING
from xliffeval.formats.revisions import REVIEWED
from xliffeval.intake.history.credit import Revision
from xliffeval.intake.scoring import score
from xliffeval.segment import TEXTS, with_missing
from xliffeval.settings import Settings
from xliffeval.text import Text, decode, encode

TextsOf: TypeAlias = Callable[[pl.DataFrame, Sequence[int]], pl.DataFrame]
"""These rows of the table with their texts, which may have to be read again."""

OF_NO_REVISION = ("match", "qe", "engine", "tm", "_sent_origin", "_sent_match", "review_seconds")
"""What a reviser's row says of the translation, and not of the revision."""

SPELLED = dict.fromkeys((*TEXTS, "tags"), pl.String)
_OPTIONAL = {
    **{name: WORKING[name] for name in ("_translated_by", "_translated_for", "_revised")},
    **{name: WORKING[name] for name in ("_revision_edits", "_revision_words")},
    **dict.fromkeys(("_ter_edits", "_reference_words"), pl.UInt16()),
    "reviewer": pl.String(),
    "fms": pl.Float64(),
}


def own_time(earlier_seconds: pl.Expr) -> pl.Expr:
    """A CAT tool adds a reviser's time to the translator's. A table has one or the other."""
    seconds = pl.col("seconds")
    is_sum = pl.col("_stamps").is_not_null() | seconds.eq_missing(earlier_seconds)
    own = seconds - pl.when(is_sum).then(earlier_seconds).fill_null(0)
    return pl.coalesce("review_seconds", pl.when(own > 0).then(own))


def decoded(table: pl.DataFrame, name: str) -> list[Text]:
    return list(map(decode, table[name], table["tags"]))


def final_targets(table: pl.DataFrame) -> list[Text]:
    """The reviewer's text, wherever the file has that beside the translator's."""
    table = with_missing(table, dict.fromkeys(REVIEWED, pl.String()))
    return [
        decode(target, tags) if reviewed is None else decode(reviewed, reviewed_tags)
        for target, tags, reviewed, reviewed_tags in table["target", "tags", *REVIEWED].iter_rows()
    ]


def spelled(source: Text | None, before: Text | None, after: Text) -> tuple[str | None, ...]:
    """A revision's cells for SPELLED. Its suggestion is the text that the reviser got."""
    texts, tags = encode([source, before, after])
    return *texts, tags


def revision_texts(
    table: pl.DataFrame, revisions: Sequence[Revision], texts_of: TextsOf
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """By `_row`: the revisions' texts, and the revised text for the translations that changed."""
    befores = {revision.before for revision in revisions if revision.before is not None}
    wanted = sorted(befores.union(*((each.row, each.translation) for each in revisions)))
    rows = texts_of(table, wanted)
    own = dict(zip(wanted, zip(*(decoded(rows, name) for name in TEXTS), strict=True), strict=True))
    final = dict(zip(wanted, final_targets(rows), strict=True))
    revised, reviewed = [], {}
    for row, before, translation, _ in revisions:
        source, given = own[row][0], None if before is None else final[before]
        revised.append((row, *spelled(source, given, final[row])))
        (*_, target, last), tags = encode([*own[translation], final[row]])
        is_changed = before is not None and last != target
        reviewed[translation] = (
            (translation, last, tags) if is_changed else (translation, None, None)
        )
    kinds = {"_row": pl.UInt32, **dict.fromkeys(REVIEWED, pl.String)}
    return (
        pl.DataFrame(revised, {"_row": pl.UInt32, **SPELLED}, orient="row"),
        pl.DataFrame(list(reviewed.values()), kinds, orient="row"),
    )


def scores_of(texts: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Of rows that have only their texts."""
    facts = {"id": pl.lit(None, pl.String), "locked": pl.lit(False), "status": pl.lit("reviewed")}
    return score(texts.with_columns(**facts), settings).drop(*facts, *SPELLED)


def with_revision_in_file(table: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Where one file shows both stages, measures the second while its text is at hand."""
    if REVIEWED[0] not in table or not (changed := table[REVIEWED[0]].is_not_null()).any():
        return table
    rows = table.filter(changed)
    pairs = zip(decoded(rows, "target"), final_targets(rows), strict=True)
    texts = [spelled(None, own, final) for own, final in pairs]
    edits = scores_of(pl.DataFrame(texts, SPELLED, orient="row"), settings)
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
    table = with_missing(table, _OPTIONAL)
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
