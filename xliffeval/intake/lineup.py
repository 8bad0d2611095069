"""Reads the engines' outputs and the references of a comparison, and lines up their segments."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xliffeval.bands import LABELLED, LOCKED
from xliffeval.errors import InputError, UsageError
from xliffeval.intake.batch import Batch
from xliffeval.intake.scoring import MAX_CHARACTERS
from xliffeval.intake.spelling import spell
from xliffeval.intake.translations import (
    Translation,
    one_per_text_file,
    read_batch,
    short_names,
    take_output,
    take_reference,
    translations_in,
)
from xliffeval.languages import same_language
from xliffeval.metrics.fuzzy import fms
from xliffeval.notices import File, Label, Notice, counted
from xliffeval.options import Inputs
from xliffeval.settings import Settings
from xliffeval.text import bare, decode, encode

_SLIPPED_ROWS = 5
_SLIPPED_FMS = 25
_UNRELATED_FMS, _RELATED_FMS = 35, 55


class Lineup(NamedTuple):
    """Every version has the same segments in the same order."""

    engines: list[Translation]
    references: list[Translation]
    batch: Batch
    """Its table is the first version's, and describes the segments."""


def line_up(output_paths: Inputs, reference_paths: Inputs, settings: Settings) -> Lineup:
    """Labels and a line-aligned source go with the first file. There need not be a reference."""
    if not output_paths:
        raise UsageError("Name at least one engine's output.")
    output_paths, reference_paths = map(one_per_text_file, (output_paths, reference_paths))
    batches: dict[str, Batch] = {}
    for_others = replace(settings, labels=(), before=(), source=None)
    for path in dict.fromkeys([*reference_paths, *output_paths]):
        batches[path] = read_batch(path, for_others if batches else settings)
    warnings = [warning for batch in batches.values() for warning in batch.warnings]
    references = [v for path in reference_paths for v in translations_in(path, path, batches[path])]
    engines = [
        version
        for path, name in zip(output_paths, short_names(output_paths), strict=True)
        for version in translations_in(name, path, batches[path])
    ]
    for name, uses in Counter(engine.name for engine in engines).items():
        if uses > 1:
            said = "Two of the engines are called {name:q}. Pass each engine once."
            raise UsageError(Notice("usage", said, name=Label(name)))
    versions = first, *others = [*references, *engines]
    _drop_final_blank_lines(versions)
    for version in others:
        version.table = version.table[_places(version, first)]
    for version in references:
        take_reference(version)
    for version in engines:
        take_output(version, version.path in (other.path for other in references), warnings)
    _drop_incomplete(engines, references, warnings)

    _number_tags_alike(versions)
    tags = first.table["tags"]
    # Plain text cannot hold tags, and should not lose points for that.
    if tags.count() and any(version.is_lines for version in versions):
        settings = replace(settings, tags="ignore")
    texts = [version.table["_text"].fill_null("") for version in versions]
    spellings = spell(texts, tags, keep_tags=settings.tags == "count")
    for version, spelled in zip(versions, spellings, strict=True):
        version.texts = spelled.texts
    for version in others:
        _refuse_slipped(version, first)
    inputs = frozenset(path for batch in batches.values() for path in batch.inputs)
    table = first.table.with_columns(
        pl.coalesce(version.table[name] for version in versions).alias(name)
        for name in ("words", "domain", "document", "source_lang", "target_lang")
    )
    batch = Batch(table, settings, [*dict.fromkeys(warnings)], inputs=inputs)
    return Lineup(engines, references, batch)


def _drop_final_blank_lines(versions: list[Translation]) -> None:
    def filled(version: Translation) -> int:
        rows = version.table["target"].is_not_null().arg_true()
        return int(rows[-1]) + 1 if version.is_lines and len(rows) else version.table.height

    size = max(map(filled, versions))
    for version in versions:
        version.table = version.table.head(size)


def _places(version: Translation, first: Translation) -> pl.Series:
    """Where each of the first version's segments stands in this version."""
    ours, theirs = version.table, first.table
    files = {"file": File(version.path), "first": File(first.path)}
    languages = [table["target_lang"].drop_nulls().unique().sort() for table in (ours, theirs)]
    if all(map(len, languages)) and not any(
        same_language(one, other) for one in languages[0] for other in languages[1]
    ):
        said = "{file} is in {one}, but {first} is in {other}."
        raise InputError(
            Notice("other language", said, one=languages[0][0], other=languages[1][0], **files)
        )
    if ours.height != theirs.height:
        size = counted(ours.height, "line" if version.is_lines else "segment")
        said = "{file} has {size}, but {first} has {n:,}. They must hold the same segments."
        raise InputError(Notice("other segments", said, size=size, n=theirs.height, **files))
    known = [name for name in ("source", "id") if ours[name].count() and theirs[name].count()]
    if version.is_lines or first.is_lines or not known:
        return pl.int_range(ours.height, eager=True)
    source = bare("source")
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
    place = first.place(places.is_null().arg_true()[0])
    said = "{file} has no segment with the {key} of {place}. They must hold the same segments."
    raise InputError(Notice("other segments", said, key=known[0], place=place, file=files["file"]))


def _drop_incomplete(
    engines: list[Translation], references: list[Translation], warnings: list[Notice]
) -> None:
    """Every engine is scored on the same segments."""
    table = (references or engines)[0].table
    missing = [reference.table["_text"].is_null() for reference in references]
    reasons = {
        "excluded by a label": table["excluded"] == LABELLED,
        "locked": table["excluded"] == LOCKED,
        "without a confirmed reference": pl.Series(np.all(missing, axis=0) if missing else [False]),
    }
    for engine in engines:
        reason: str = Notice("not mt", "not machine-translated in {e:q}", e=Label(engine.name))
        reasons[reason] = engine.table["_text"].is_null()
    kept = pl.repeat(True, table.height, eager=True)
    for reason, rows in reasons.items():
        if number := int((rows & kept).sum()):
            said = "Left out for all engines: {n:#segment} {reason}."
            warnings.append(Notice("left out", said, n=number, reason=reason))
            kept &= ~rows.fill_null(False)
    if not kept.any():
        said = "No segment is left to compare. {causes:sentences}"
        raise InputError(Notice("empty", said, causes=warnings))
    for version in (*references, *engines):
        version.table = version.table.filter(kept)
        if empty := int((version.table["_text"] == "").sum()):
            said = "{file} has {n:#empty segment}, scored as such."
            warnings.append(Notice("empty segments", said, file=File(version.path), n=empty))
        lengths = version.table["_text"].str.len_chars()
        if len(too_long := (lengths > MAX_CHARACTERS).arg_true()):
            said = (
                "{place} has over {n:,} characters, too many to score. Split it into sentences or "
                "paragraphs."
            )
            raise InputError(
                Notice("too long", said, place=version.place(too_long[0]), n=MAX_CHARACTERS)
            )


def _number_tags_alike(versions: list[Translation]) -> None:
    """Gives all versions the same `source` and `tags`, whatever numbers their own files used."""
    sourced = next((v.table for v in versions if v.table["source"].count()), versions[0].table)
    sides = [sourced.select("source", "tags"), *(v.table.select("_text", "tags") for v in versions)]
    columns = [side.to_series().to_list() for side in sides]
    common: list[str | None] = [None] * sourced.height
    for row, tags in enumerate(zip(*(side["tags"].to_list() for side in sides), strict=True)):
        if any(tags):
            runs = list(map(decode, (column[row] for column in columns), tags))
            texts, common[row] = encode(runs)
            for column, text in zip(columns, texts, strict=True):
                column[row] = text or column[row]
    for version, texts in zip(versions, columns[1:], strict=True):
        named = {"source": columns[0], "_text": texts, "tags": common}
        version.table = version.table.drop("suggestion", "target").with_columns(
            pl.Series(name, values, pl.String) for name, values in named.items()
        )


def _refuse_slipped(version: Translation, first: Translation) -> None:
    """One line lost and another gained leave the count right, and all lines between them wrong."""
    if not (version.is_lines or first.is_lines):
        return
    ours, theirs = version.texts.characters, first.texts.characters
    # Every other line is enough to see a run, at half the cost.
    rows = range(1, len(ours) - 1, 2)
    sample = [ours[row] for row in rows]
    before, own, after = (fms(sample, [theirs[row + step] for row in rows]) for step in (-1, 0, 1))
    file = File(first.path)
    for other, side in ((before, "before"), (after, "after")):
        if run := _longest_run(rows, other > own + _SLIPPED_FMS):
            said = (
                "From about {place} on, each text matches the one {side} its own in {first}. Look "
                "for a lost or added line there."
            )
            place = version.place(run[0])
            raise InputError(Notice("slipped", said, place=place, side=side, first=file))
    # A bad engine is far from every line. Lines that were moved or sorted are near another.
    probes = _longest_run(rows, own < _UNRELATED_FMS)[:_SLIPPED_ROWS]
    moved = [
        row
        for row in probes
        if ours[row].strip() and fms([ours[row]] * len(theirs), theirs).max() >= _RELATED_FMS
    ]
    if len(moved) >= _SLIPPED_ROWS - 1:
        said = (
            "From about {place} on, the texts match other lines of {first} than their own. Put "
            "both files in the same order."
        )
        raise InputError(Notice("slipped", said, place=version.place(moved[0]), first=file))


def _longest_run(rows: range, holds: NDArray[np.bool_]) -> range:
    """Empty, unless it is too long for chance."""
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False))
    run = max((rows[start:end] for start, end in edges.reshape(-1, 2)), key=len, default=range(0))
    return run if len(run) >= _SLIPPED_ROWS else range(0)
