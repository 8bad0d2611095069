"""Writes each translator's files, and the labels that say what was sent to whom."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import polars as pl

from xliffeval.errors import UsageError
from xliffeval.files import is_fit_name, replacing
from xliffeval.formats.interface import Change
from xliffeval.formats.tables.delimited import write_csv
from xliffeval.formats.xliff.writer import write_1
from xliffeval.intake.other_files import format_of
from xliffeval.intake.patching import holders, patch_copy, short_paths
from xliffeval.intake.paths import Found
from xliffeval.intake.side_files import is_side_file
from xliffeval.notices import File, Notice, Person
from xliffeval.options import People, people_list
from xliffeval.segment import Segment, to_table
from xliffeval.text import decode
from xliffeval.workflows.prepare.design import UNCHANGED, Design

LABELS = "labels.csv"
MAX_TRANSLATORS = 200

_LABEL_COLUMNS = ("file", "id", "translator", "origin", "match", "engine", "exclude")
_UNFIT = re.compile(r'[<>:"/\\|?*#\x00-\x1f]')


@dataclass
class Handout:
    """One file that each translator gets a version of."""

    path: Path
    """As much of it as tells it from the others."""
    files: Sequence[str]
    """The values of the job's `file` column that are in it."""
    original: Found | None
    """The file or package to patch. Without one, XLIFF 1.2 is written."""

    def name(self, translator: str) -> str:
        return "_".join([translator, *self.path.parts])

    def key(self, translator: str, file: str) -> str:
        """For labels: it fits this name, and the old one in the translator's folder."""
        key = "?".join([translator, *self.path.parts])
        member = file.removeprefix(self.original.name) if self.original else ""
        # A package comes back with another extension.
        return f"{key.removesuffix(PurePosixPath(key).suffix)}.*{member}" if member else key


def translator_names(people: People) -> list[str]:
    given = people_list(people, "translator", MAX_TRANSLATORS)
    for name in given:
        unfit = not is_fit_name(name) or "#" in name or name.casefold() == LABELS
        if unfit or is_side_file(f"{name}/") or len(name) > 60:
            said = "--translators: {name:q} cannot be a folder's name. Choose another."
            raise UsageError(Notice("usage", said, name=Person(name)))
    if len({name.casefold() for name in given}) < len(given):
        raise UsageError(Notice("usage", "--translators names somebody twice."))
    return given


def handouts(found: Sequence[Found], files: Sequence[str]) -> list[Handout]:
    held = {
        file: names for file, names in holders(found, files).items() if format_of(file.path).patch
    }
    patched = {name for names in held.values() for name in names}
    made = [Handout(file.path, names, file) for file, names in held.items()]
    for name in (name for name in files if name not in patched):
        path = Path(name.replace("\\", "/").removesuffix(".xlf") + ".xlf")
        made.append(Handout(path.resolve(), [name], None))
    for handout, path in zip(made, short_paths(each.path for each in made), strict=True):
        handout.path = Path(*(_UNFIT.sub("_", part) for part in path.parts))
    if len({handout.name("").casefold() for handout in made}) < len(made):
        raise UsageError("Two of the job's files would get the same name. Rename one of them.")
    return made


def with_usable_ids(job: pl.DataFrame, patched: pl.Expr) -> pl.DataFrame:
    """A table's rows need ids of their own, for the labels to find them by."""
    ids = pl.col("id")
    usable = patched | (ids.drop_nulls().n_unique() == pl.len()).over("file")
    numbers = pl.int_range(1, pl.len() + 1).over("file").cast(pl.String)
    return job.with_columns(id=pl.when(usable).then(ids).otherwise(numbers))


def write(
    design: Design, sent: Sequence[Handout], folder: Path, inputs: Collection[Path]
) -> list[tuple[str, Path]]:
    """All of the files or none. Returns each with its translator."""
    paths = [
        (name, folder / name / each.name(name)) for name in design.translators for each in sent
    ]
    if taken := next(filter(Path.exists, [folder / LABELS, *(path for _, path in paths)]), None):
        said = "{file} is there already, and may belong to a running test. Choose another folder."
        raise UsageError(Notice("usage", said, file=File(taken)))
    labels: list[pl.DataFrame] = []
    try:
        for translator in design.translators:
            by_file = design.rows_of(translator).partition_by("file", as_dict=True)
            for handout in sent:
                members = {file: by_file[file,] for file in handout.files}
                path = folder / translator / handout.name(translator)
                if handout.original:
                    changes = {file: dict(_changes(design, rows)) for file, rows in members.items()}
                    patch_copy(handout.original, changes, path, inputs)
                else:
                    with replacing(path, inputs) as stream:
                        write_1(to_table(list(_segments(design, *members.values()))), stream)
                labels += (_labels(r, handout.key(translator, f)) for f, r in members.items())
        with replacing(folder / LABELS, inputs) as stream:
            write_csv(pl.concat(labels, how="diagonal"), stream)
    except BaseException:
        for path in (path for _, path in paths if path.is_file()):
            path.unlink()
        raise
    return paths


def _changes(design: Design, rows: pl.DataFrame) -> Iterator[tuple[tuple[str | None, str], Change]]:
    for row, text in zip(rows.iter_rows(named=True), design.texts_of(rows), strict=True):
        key = row["document"], row["id"]
        if row["_dropped"] is None and not row["_as_it_is"]:
            yield key, Change(text or "", row["origin"], row["match"], row["engine"])
        elif row["_dropped"] not in (None, *UNCHANGED):
            # MT left in a repetition would give away the segment that is to be done from scratch.
            yield key, Change("" if row["_offered"] else None, locked=True)


def _segments(design: Design, rows: pl.DataFrame) -> Iterator[Segment]:
    for row, text in zip(rows.iter_rows(named=True), design.texts_of(rows), strict=True):
        same = ("id", "document", "source_lang", "target_lang", "origin", "match", "engine")
        yield Segment(
            **{name: row[name] for name in (*same, "domain", "comments")},
            source=decode(row["source"], row["tags"]),
            suggestion=text,
            target=text,
            status="draft" if text else "untranslated",
            locked=bool(row["_dropped"]) or None,
        )


def _labels(rows: pl.DataFrame, key: str) -> pl.DataFrame:
    file = pl.lit(key)
    if rows["id"].is_duplicated().any():
        file = pl.concat_str(file, pl.col("document").fill_null(""), separator="#")
    # The row without an id names the translator of segments that get split or joined.
    whole = rows.head(1).select(pl.lit(key).alias("file"), "translator")
    each = rows.with_columns(file=file, exclude="_dropped").select(_LABEL_COLUMNS)
    return pl.concat([each.clear(), whole, each], how="diagonal")
