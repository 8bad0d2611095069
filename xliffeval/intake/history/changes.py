"""Writes History's verdicts into the table."""

from collections.abc import Sequence

import polars as pl

from xliffeval.columns import SCORES
from xliffeval.formats.revisions import REVIEWED
from xliffeval.intake.history.credit import Revision, Verdicts
from xliffeval.intake.history.revisions import (
    OF_NO_REVISION,
    TextsOf,
    own_time,
    revision_texts,
    scores_of,
)
from xliffeval.intake.history.versions import MARKS
from xliffeval.settings import Settings

_OF_THE_FIRST = ("origin", "match", "translator", "vendor", "locked", "exclude", "engine")


def with_verdicts(
    table: pl.DataFrame, verdicts: Verdicts, texts_of: TextsOf | None, settings: Settings
) -> pl.DataFrame:
    """Without `texts_of`, revisions get no texts and no scores."""
    moved = pl.Series(list(verdicts.moved.values()), dtype=pl.String)
    table = _patched(table, [_at(list(verdicts.moved)).with_columns(vendor=moved)])
    if verdicts.corrected:
        table = _patched(table, [_corrected(table, verdicts.corrected)])
    if verdicts.revisions:
        table = _patched(table, _revised(table, verdicts.revisions, texts_of, settings))
    unpaired = table.select((pl.col("_role") == "revision") & (pl.col("stage") != "revision"))
    table = _patched(table, [_as_revision(table, unpaired.to_series().arg_true().to_list())])
    reasons = pl.Series([reason for reason, _ in verdicts.held.values()], dtype=pl.String)
    held = _at(list(verdicts.held)).with_columns(_withheld=reasons)
    table = _patched(table, [held, _at(verdicts.unlocked).with_columns(locked=False)])
    return table.drop(*MARKS, "_version", "_part", "_owner", "_role")


def _at(rows: Sequence[int]) -> pl.DataFrame:
    return pl.DataFrame({"_row": rows}, {"_row": pl.UInt32})


def _corrected(table: pl.DataFrame, firsts: dict[int, int]) -> pl.DataFrame:
    """A correction changes the text. The band, the lock and the names stay as they first were."""
    names = [name for name in (*_OF_THE_FIRST, "seconds") if name in table]
    first, last = (table.select(names)[list(rows)] for rows in (firsts.values(), firsts))
    is_known = first["origin"] != "unknown"
    patch = {name: first[name].fill_null(last[name]) for name in names}
    patch |= {name: first[name].zip_with(is_known, last[name]) for name in ("origin", "match")}
    patch["locked"] = first["locked"]
    patch["seconds"] = last["seconds"].fill_null(first["seconds"])
    return _at(list(firsts)).with_columns(**patch)


def _as_revision(table: pl.DataFrame, rows: Sequence[int]) -> pl.DataFrame:
    """Of a text that is not known yet."""
    blank = (*OF_NO_REVISION, *REVIEWED, *SCORES, "suggestion", "_withheld", "_revision_edits")
    return _at(rows).with_columns(
        *(pl.lit(None, table.schema[name]).alias(name) for name in blank if name in table),
        stage=pl.lit("revision"),
        origin=pl.lit("unknown"),
    )


def _revised(
    table: pl.DataFrame, revisions: Sequence[Revision], texts_of: TextsOf | None, settings: Settings
) -> list[pl.DataFrame]:
    rows, _, translations, revisers = map(list, zip(*revisions, strict=True))
    first = table.select("translator", "vendor", "seconds")[translations]
    own = table.select("review_seconds", "seconds", "_stamps")[rows]
    patches = [
        _as_revision(table, rows).with_columns(
            translator=pl.Series(revisers, dtype=pl.String),
            seconds=own.select(own_time(pl.lit(first["seconds"]))).to_series(),
            _translated_by=first["translator"],
            _translated_for=first["vendor"],
        ),
        _at(translations).with_columns(_revised=True),
    ]
    if texts_of:
        texts, reviewed = revision_texts(table, revisions, texts_of)
        if "target" in table:
            patches += [texts, reviewed]
        if "ter" in table:
            patches.append(scores_of(texts, settings))
    return patches


def _patched(table: pl.DataFrame, patches: Sequence[pl.DataFrame]) -> pl.DataFrame:
    for patch in filter(len, patches):
        changed = []
        for values in patch.drop("_row"):
            blank = pl.repeat(None, table.height, dtype=values.dtype, eager=True)
            column = table.get_column(values.name, default=blank).alias(values.name)
            column = column if column.dtype != pl.Null else column.cast(values.dtype)
            changed.append(column.clone().scatter(patch["_row"], values.cast(column.dtype)))
        table = table.with_columns(changed)
    return table
