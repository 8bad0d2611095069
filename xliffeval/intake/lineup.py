"""Reads the engines' outputs and the references of a comparison, and lines up their segments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import polars as pl

from xliffeval.errors import InputError, UsageError, WrongKindError, naming
from xliffeval.formats.registry import named
from xliffeval.intake.bands import LABELLED, LOCKED, UNTOUCHED
from xliffeval.intake.batch import Batch, collect
from xliffeval.intake.documents import format_of
from xliffeval.intake.normalize import same_language
from xliffeval.intake.scoring import MAX_CHARACTERS, spell
from xliffeval.metrics.fuzzy import fms
from xliffeval.metrics.scores import Texts
from xliffeval.result import counted
from xliffeval.settings import Settings
from xliffeval.text import untagged

_NOT_LINES = (".xml", ".sgm", ".sgml", ".json", ".html", ".htm", ".rtf", ".tbx")
_SLIPPED_ROWS = 5
_SLIPPED_FMS = 25


@dataclass
class Version:
    """One engine's or one reference's text of every segment."""

    name: str
    path: str
    table: pl.DataFrame
    """Its text is in `_text`, which is null where this version has none to compare."""
    is_lines: bool
    is_post_edited: bool = False
    texts: Texts = field(default=Texts((), ()))


class Lineup(NamedTuple):
    """Every version has the same segments in the same order."""

    engines: list[Version]
    references: list[Version]
    batch: Batch
    """Its table is the first reference's, and describes the segments."""


def line_up(candidates: Sequence[str], references: Sequence[str], settings: Settings) -> Lineup:
    if not candidates or not references:
        raise UsageError("Name at least one engine's output, and a reference with --reference.")
    batches: dict[str, Batch] = {}
    for path in dict.fromkeys([*references, *candidates]):
        batches[path] = _read(
            path, replace(settings, labels=(), before=(), source=None) if batches else settings
        )
    warnings = [warning for batch in batches.values() for warning in batch.warnings]
    wanted = [v for path in references for v in _versions(path, path, batches[path])]
    engines = [
        version
        for path, name in zip(candidates, _names(candidates), strict=True)
        for version in _versions(name, path, batches[path])
    ]
    for name, uses in Counter(engine.name for engine in engines).items():
        if uses > 1:
            raise UsageError(f"Two of the engines are called “{name}”. Pass each engine once.")
    first = wanted[0]
    for version in (*wanted[1:], *engines):
        version.table = version.table[_places(version, first)]
    for version in wanted:
        _take_reference(version)
    for version in engines:
        _take_output(version, is_reference=version.path in (other.path for other in wanted))
    _drop_incomplete(engines, wanted, warnings)

    versions = [*wanted, *engines]
    # Plain text cannot hold tags, and should not lose points for that.
    if any(v.is_lines for v in versions) and any(v.table["tags"].count() for v in versions):
        settings = replace(settings, tags="ignore")
    _spell(versions, keep_tags=settings.tags == "count")
    for version in versions[1:]:
        _refuse_slipped(version, first)
    inputs = frozenset(path for batch in batches.values() for path in batch.inputs)
    table = first.table.with_columns(
        pl.coalesce(version.table[name] for version in versions).alias(name)
        for name in ("words", "domain", "document", "source_lang", "target_lang")
    )
    return Lineup(engines, wanted, Batch(table, settings, warnings, inputs=inputs))


def _read(path: str, settings: Settings) -> Batch:
    if _is_lines(Path(path)):
        return collect((), replace(settings, target=path), scored=False)
    if settings.source:
        raise UsageError(f"--source goes with a line-aligned reference, which {path} is not.")
    batch = collect(path, settings, scored=False)
    if batch.failures:
        raise InputError("\n".join(batch.failures))
    return batch


def _is_lines(path: Path) -> bool:
    if not path.is_file() or path.suffix.lower() in _NOT_LINES:
        return False
    try:
        entry = format_of(path)
    except WrongKindError:
        with naming(path), path.open("rb") as stream:
            return stream.read(4) != b"PK\3\4"
    if entry.name != "tsv" or path.suffix.lower() != ".txt":
        return False
    with naming(path), path.open("rb") as stream:
        return b"\t" not in stream.readline()


def _names(paths: Sequence[str]) -> list[str]:
    """The shortest way to tell the files apart: `deepl.txt`, `test.deepl` or `deepl/out.txt`."""
    files = [Path(path).resolve() for path in paths]
    for names in (
        [file.stem for file in files],
        [file.name for file in files],
        [file.parent.name for file in files],
    ):
        if len(set(names)) == len(names):
            return names
    return list(paths)


def _versions(name: str, path: str, batch: Batch) -> Iterator[Version]:
    """One, unless a table lists the segments once for each of its engines."""
    table = batch.table
    is_table = all((entry := named(each)) and entry.role == "table" for each in batch.formats)
    engines = table["engine"].drop_nulls().n_unique()
    if not is_table or engines < 2:
        yield Version(name, path, table, batch.formats == ("lines",))
        return
    keys = table.select("document", "id", "source")
    if keys.n_unique() == table.height:
        yield Version(name, path, table, False)
        return
    for (engine,), rows in table.partition_by("engine", as_dict=True).items():
        yield Version(engine or name, f"{path} (engine “{engine}”)", rows, False)


def _places(version: Version, first: Version) -> pl.Series:
    """Where each of the first reference's segments stands in this version."""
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
        f"{_place(first, places.is_null().arg_true()[0])}. They must hold the same segments."
    )


def _place(version: Version, row: int) -> str:
    identifier = version.table["id"][row] or row + 1
    return f"{'line' if version.is_lines else 'segment'} {identifier} of {version.path}"


def _take_reference(version: Version) -> None:
    if not version.table["target"].count():
        raise InputError(
            f"{version.path} holds no target text. For a table, name it with "
            "--column target=HEADER."
        )
    # In a text file an empty line is a reference like any other, as it is to sacrebleu.
    delivered = (
        pl.col("status").ne_missing("untranslated") & ~pl.col("_untouched")
    ) | version.is_lines
    # A reference that is all pre-translation was made to be one: nobody had to confirm it.
    if not version.table.select(delivered.any()).item():
        delivered = pl.col("excluded") == UNTOUCHED
    version.table = version.table.with_columns(
        _text=pl.when(delivered).then(pl.col("target").fill_null(""))
    )


def _take_output(version: Version, is_reference: bool) -> None:
    """A post-edited file keeps the engine's output as its suggestions, any other as its targets."""
    table, origin = version.table, pl.col("origin")
    by_engine = origin == "mt" if (table["origin"] == "mt").any() else pl.lit(True)
    offered = pl.col("suggestion").is_not_null() & origin.is_in(["mt", "unknown"]) & by_engine
    if table.select(offered.any()).item():
        is_missing = pl.col("suggestion").is_null() & pl.col("target").is_null()
        text = pl.when(offered).then("suggestion").when(is_missing).then(pl.lit(""))
        edited = offered & (pl.col("suggestion") != pl.col("target"))
        version.is_post_edited = table.select(edited.any()).item()
    elif is_reference and not version.is_lines:
        raise InputError(
            f"{version.path} is the reference, and keeps no MT suggestions to compare with it. "
            "Pass the file as the engine filled it."
        )
    elif table["target"].count():
        text = pl.when(by_engine | pl.col("target").is_null()).then(pl.col("target").fill_null(""))
    else:
        raise InputError(
            f"{version.path} holds no translations. For a table, name them with --column "
            "suggestion=HEADER."
        )
    version.table = table.with_columns(_text=text)


def _drop_incomplete(engines: list[Version], wanted: list[Version], warnings: list[str]) -> None:
    """Every engine is scored on the same segments."""
    table = wanted[0].table
    reasons = {
        "excluded by a label": table["excluded"] == LABELLED,
        "locked": table["excluded"] == LOCKED,
        "without a confirmed reference": pl.select(
            pl.all_horizontal(reference.table["_text"].is_null() for reference in wanted)
        ).to_series(),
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
                f"{_place(version, too_long[0])} has over {MAX_CHARACTERS:,} characters, too many "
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
                    f"From about {_place(version, rows[start])} on, each text matches the one "
                    f"{side} its own in {first.path}. Look for a lost or added line there."
                )
            start += size
