"""Reads the engines' outputs and the references of a comparison, and lines up their segments."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from xliffeval.errors import InputError, UsageError
from xliffeval.intake.bands import LABELLED, LOCKED
from xliffeval.intake.batch import Batch
from xliffeval.intake.normalize import same_language
from xliffeval.intake.scoring import MAX_CHARACTERS, spell
from xliffeval.intake.versions import (
    Version,
    read_batch,
    short_names,
    take_output,
    take_reference,
    versions_in,
)
from xliffeval.metrics.fuzzy import fms
from xliffeval.metrics.scores import Texts
from xliffeval.result import counted
from xliffeval.settings import Settings
from xliffeval.text import untagged

_SLIPPED_ROWS = 5
_SLIPPED_FMS = 25


class Lineup(NamedTuple):
    """Every version has the same segments in the same order."""

    engines: list[Version]
    references: list[Version]
    batch: Batch
    """Its table is the first version's, and describes the segments."""


def line_up(candidates: Sequence[str], references: Sequence[str], settings: Settings) -> Lineup:
    """Labels and a line-aligned source go with the first file. There need not be a reference."""
    if not candidates:
        raise UsageError("Name at least one engine's output.")
    batches: dict[str, Batch] = {}
    for path in dict.fromkeys([*references, *candidates]):
        batches[path] = read_batch(
            path, replace(settings, labels=(), before=(), source=None) if batches else settings
        )
    warnings = [warning for batch in batches.values() for warning in batch.warnings]
    wanted = [v for path in references for v in versions_in(path, path, batches[path])]
    engines = [
        version
        for path, name in zip(candidates, short_names(candidates), strict=True)
        for version in versions_in(name, path, batches[path])
    ]
    for name, uses in Counter(engine.name for engine in engines).items():
        if uses > 1:
            raise UsageError(f"Two of the engines are called “{name}”. Pass each engine once.")
    versions = first, *others = [*wanted, *engines]
    for version in others:
        version.table = version.table[_places(version, first)]
    for version in wanted:
        take_reference(version)
    for version in engines:
        take_output(version, is_reference=version.path in (other.path for other in wanted))
    _drop_incomplete(engines, wanted, warnings)

    # Plain text cannot hold tags, and should not lose points for that.
    if any(v.is_lines for v in versions) and any(v.table["tags"].count() for v in versions):
        settings = replace(settings, tags="ignore")
    _spell(versions, keep_tags=settings.tags == "count")
    for version in others:
        _refuse_slipped(version, first)
    inputs = frozenset(path for batch in batches.values() for path in batch.inputs)
    table = first.table.with_columns(
        pl.coalesce(version.table[name] for version in versions).alias(name)
        for name in ("words", "domain", "document", "source_lang", "target_lang")
    )
    return Lineup(engines, wanted, Batch(table, settings, warnings, inputs=inputs))


def _places(version: Version, first: Version) -> pl.Series:
    """Where each of the first version's segments stands in this version."""
    ours, theirs = version.table, first.table
    languages = [table["target_lang"].drop_nulls().unique().sort() for table in (ours, theirs)]
    if all(map(len, languages)) and not any(
        same_language(one, other) for one in languages[0] for other in languages[1]
    ):
        raise InputError(
            f"{version.path} is in {languages[0][0]}, but {first.path} is in {languages[1][0]}."
        )
    if ours.height != theirs.height:
        raise InputError(
            f"{version.path} has {counted(ours.height, 'line' if version.is_lines else 'segment')}"
            f", but {first.path} has {theirs.height:,}. They must hold the same segments."
        )
    known = [name for name in ("source", "id") if ours[name].count() and theirs[name].count()]
    if version.is_lines or first.is_lines or not known:
        return pl.int_range(ours.height, eager=True)
    source = untagged("source").str.normalize("NFC").str.replace_all(r"\s", "")
    # Ids tell repeated sources apart, unless the tools numbered the segments differently.
    for names in (["document", *known], known, known[:1]):
        key = pl.struct(source.alias(name) if name == "source" else name for name in names).hash()
        left, right = (
            table.select(key=key).with_columns(nth=pl.int_range(pl.len()).over("key"))
            for table in (theirs, ours)
        )
        places = left.join(
            right.with_row_index(), on=left.columns, how="left", maintain_order="left"
        )["index"]
        if not places.null_count():
            return places
    raise InputError(
        f"{version.path} has no segment with the {known[0]} of "
        f"{first.place(places.is_null().arg_true()[0])}. They must hold the same segments."
    )


def _drop_incomplete(engines: list[Version], wanted: list[Version], warnings: list[str]) -> None:
    """Every engine is scored on the same segments."""
    table = (wanted or engines)[0].table
    missing = [reference.table["_text"].is_null() for reference in wanted]
    reasons = {
        "excluded by a label": table["excluded"] == LABELLED,
        "locked": table["excluded"] == LOCKED,
        "without a confirmed reference": pl.Series(np.all(missing or [[False]], axis=0)),
        **{f"not machine-translated in “{e.name}”": e.table["_text"].is_null() for e in engines},
    }
    kept = pl.repeat(True, table.height, eager=True)
    for reason, rows in reasons.items():
        if number := (rows & kept).sum():
            warnings.append(f"Left out for all engines: {counted(number, 'segment')} {reason}.")
            kept &= ~rows.fill_null(False)
    if not kept.any():
        raise InputError(" ".join(["No segment is left to compare.", *warnings]))
    for version in (*wanted, *engines):
        version.table = version.table.filter(kept)
        if empty := (version.table["_text"] == "").sum():
            warnings.append(
                f"{version.path} has {counted(empty, 'empty segment')}, scored as such."
            )
        lengths = version.table["_text"].str.len_chars()
        if len(too_long := (lengths > MAX_CHARACTERS).arg_true()):
            raise InputError(
                f"{version.place(too_long[0])} has over {MAX_CHARACTERS:,} characters, too many "
                "to score. Split it into sentences or paragraphs."
            )


def _spell(versions: list[Version], keep_tags: bool) -> None:
    characters = [v.table["_text"].fill_null("").str.normalize("NFC").to_list() for v in versions]
    words = [texts.copy() for texts in characters]
    for row, tags in enumerate(zip(*(version.table["tags"] for version in versions), strict=True)):
        if any(tags):
            spelled = spell([texts[row] for texts in characters], tags, keep_tags)
            for side, (by_character, by_word, *_) in enumerate(spelled):
                characters[side][row], words[side][row] = by_character, by_word
    for version, *texts in zip(versions, characters, words, strict=True):
        version.texts = Texts(*texts)


def _refuse_slipped(version: Version, first: Version) -> None:
    """One line lost and another gained leave the count right, and all lines between them wrong."""
    if not (version.is_lines or first.is_lines):
        return
    ours, theirs = version.texts.characters, first.texts.characters
    # Every other line is enough to see a run, at half the cost.
    rows = range(1, len(ours) - 1, 2)
    sample = [ours[row] for row in rows]
    before, own, after = (fms(sample, [theirs[row + step] for row in rows]) for step in (-1, 0, 1))
    for other, side in ((before, "before"), (after, "after")):
        start = 0
        for slipped, run in groupby(other > own + _SLIPPED_FMS):
            size = len(list(run))
            if slipped and size >= _SLIPPED_ROWS:
                raise InputError(
                    f"From about {version.place(rows[start])} on, each text matches the one "
                    f"{side} its own in {first.path}. Look for a lost or added line there."
                )
            start += size
