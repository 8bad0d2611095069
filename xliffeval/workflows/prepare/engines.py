"""Finds each engine's output for each segment of the job."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import polars as pl

from xliffeval.errors import InputError, UsageError
from xliffeval.formats.tables.cells import with_native_code
from xliffeval.intake.translations import (
    Translation,
    read_batch,
    short_names,
    take_output,
    translations_in,
)
from xliffeval.languages import same_language
from xliffeval.notices import File, Label, Notice
from xliffeval.settings import Settings
from xliffeval.text import Tag, bare, decode, load_tags
from xliffeval.workflows.match.rates import with_own_tags

Runs: TypeAlias = list[str | Tag]
Outputs: TypeAlias = dict[str, list[Runs]]
"""By the engine's name, one text for each row of the job. An empty one is missing."""
OFFERED = pl.coalesce("suggestion", pl.when(pl.col("status") == "draft").then("target"))
"""What the job's own CAT tool pre-translated a row with."""

_UNRELATED = (
    "{file} translates no segment of the job. It needs the job's source texts and target language."
)
_UNALIGNED = (
    "{file} has {lines:#line}, but the job has {rows:#segment}. Translate the lines that "
    "`xliffeval convert JOB --columns source -o job.txt` writes."
)


def named_paths(given: Sequence[str]) -> list[tuple[str, str]]:
    """`FILE` or `NAME=FILE` as name and path."""
    parts = [
        ("", text) if Path(text).exists() or "=" not in text else text.split("=", 1)
        for text in given
    ]
    defaults = short_names([path for _, path in parts])
    return [(name or default, path) for (name, path), default in zip(parts, defaults, strict=True)]


def read_engines(
    paths: Sequence[tuple[str, str]], job: pl.DataFrame, warnings: list[Notice]
) -> Outputs:
    outputs = {} if paths else _from_the_job(job)
    for name, path in paths:
        batch = read_batch(path, Settings(jobs=1))
        warnings += batch.warnings
        for version in translations_in(name, path, batch):
            if version.name in outputs:
                said = "Two engines are called {name:q}. Use --mt NAME=FILE."
                raise UsageError(Notice("usage", said, name=Label(version.name)))
            take_output(version, False, warnings)
            line_up = _by_source if version.table["source"].count() else _by_line
            outputs[version.name] = line_up(version, job)
            if not any(outputs[version.name]):
                raise InputError(Notice("no-mt", _UNRELATED, file=File(version.path)))
    return outputs


def _from_the_job(job: pl.DataFrame) -> Outputs:
    """A job that its CAT tool has pre-translated brings its MT along."""
    rows = job.select("engine", "tags", text=pl.when(pl.col("origin") == "mt").then(OFFERED))
    names = rows.drop_nulls("text")["engine"].unique()
    if names.is_empty():
        said = "The job holds no MT. Give each engine's output with --mt FILE."
        raise UsageError(Notice("no-mt", said))
    name = names[0] if len(names) == 1 else None
    return {name or "mt": [decode(text, tags) for _, tags, text in rows.iter_rows()]}


def _by_line(version: Translation, job: pl.DataFrame) -> list[Runs]:
    if (lines := version.table.height) != job.height:
        file = File(version.path)
        raise InputError(Notice("unaligned", _UNALIGNED, file=file, lines=lines, rows=job.height))
    return list(map(_parse_tags, version.table["_text"], job["tags"]))


def _by_source(version: Translation, job: pl.DataFrame) -> list[Runs]:
    rows = version.table.filter(pl.col("_text") != "")
    held: dict[str, list[tuple[str | None, str, str, str | None]]] = {}
    for key, *row in rows.select(
        bare("source").alias("key"), "target_lang", "source", "_text", "tags"
    ).iter_rows():
        held.setdefault(key, []).append(tuple(row))
    # A table that went through an engine has the tags' native code in its text.
    native = with_native_code(job).with_columns(tags=pl.lit(None, pl.String))
    keys = zip(*(table.select(bare("source")).to_series() for table in (job, native)), strict=True)
    texts: list[Runs] = []
    for (language, source, tags), spellings in zip(
        job.select("target_lang", "source", "tags").iter_rows(), keys, strict=True
    ):
        found = (e for key in spellings for e in held.get(key, ()) if same_language(e[0], language))
        if source is None or (entry := next(found, None)) is None:
            texts.append([])
        elif entry[3]:
            texts.append(with_own_tags(decode(source, tags), entry[1:]))
        else:
            texts.append(_parse_tags(entry[2], tags))
    return texts


def _parse_tags(text: str | None, tags: str | None) -> Runs:
    """Plain text in which the segment's tags stand as their native code, or as `{1}`."""
    if not text or not tags:
        return [text] if text else []
    known = {
        spelling: tag
        for number, tag in load_tags(tags).items()
        for spelling in filter(None, (tag.code, f"{{{number}}}"))
    }
    pattern = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    return [known.get(run, run) for run in re.split(f"({pattern})", text) if run]
