"""Reads one engine's output or one reference, and chooses its text from what the file holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from xliffeval.bands import UNTOUCHED
from xliffeval.errors import InputError, UsageError, WrongKindError, errors_about
from xliffeval.formats.registry import format_named
from xliffeval.intake.batch import Batch, collect
from xliffeval.intake.other_files import format_of
from xliffeval.intake.paths import find
from xliffeval.metrics.scores import Texts
from xliffeval.notices import Excerpt, File, Notice, together
from xliffeval.options import Inputs, path_list
from xliffeval.settings import Settings

_NOT_LINES = (".xml", ".sgm", ".sgml", ".json", ".html", ".htm", ".rtf", ".tbx")


@dataclass
class Translation:
    """One engine's or one reference's text of every segment."""

    name: str
    path: str
    table: pl.DataFrame
    """Its text is in `_text`, which is null where this version has none to compare."""
    is_lines: bool
    is_post_edited: bool = False
    texts: Texts = field(default=Texts((), ()))

    def place(self, row: int) -> Notice:
        said = "line {id} of {file}" if self.is_lines else "segment {id} of {file}"
        id = Excerpt(self.table["id"][row] or row + 1)
        return Notice("place", said, id=id, file=File(self.path))


def read_batch(path: str, settings: Settings) -> Batch:
    if _is_lines(Path(path)):
        batch = collect((), replace(settings, target=path, mt_from=()), scored=False)
        return replace(batch, table=batch.table.with_columns(pl.col("target").str.strip_chars()))
    if settings.source:
        said = "--source goes with a line-aligned reference, which {file} is not."
        raise UsageError(Notice("usage", said, file=File(path)))
    batch = collect(path, settings, scored=False)
    if batch.failures:
        raise InputError(together(batch.failures))
    return batch


def _is_lines(path: Path) -> bool:
    if not path.is_file() or path.suffix.lower() in _NOT_LINES:
        return False
    try:
        entry = format_of(path)
    except WrongKindError:
        with errors_about(path), path.open("rb") as stream:
            return stream.read(4) != b"PK\3\4"
    if entry.name != "tsv" or path.suffix.lower() != ".txt":
        return False
    with errors_about(path), path.open("rb") as stream:
        header, row = stream.readline().rstrip(), stream.readline()
    return not (b"\t" in header and b"\t" in row)


def one_per_text_file(paths: Inputs) -> list[str]:
    """Windows leaves `engines/*.txt` to us. A pattern for CAT files stays one version."""
    listed = []
    for path in path_list(paths):
        files = [] if Path(path).exists() else find([path], [])
        is_text = files and all(_is_lines(file.path) for file in files)
        listed += [file.name for file in files] if is_text else [path]
    return listed


def short_names(paths: Sequence[str]) -> list[str]:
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


def translations_in(name: str, path: str, batch: Batch) -> Iterator[Translation]:
    """One, unless a table lists the segments once for each of its engines."""
    table = batch.table
    is_table = all(
        (entry := format_named(each)) and entry.role == "table" for each in batch.formats
    )
    several = is_table and table["engine"].drop_nulls().n_unique() > 1
    if not several or table.n_unique(["document", "id", "source"]) == table.height:
        yield Translation(name, path, table, batch.formats == ("lines",))
        return
    for (engine,), rows in table.partition_by("engine", as_dict=True).items():
        yield Translation(engine or name, f"{path} (engine “{engine}”)", rows, False)


def take_reference(version: Translation) -> None:
    if not version.table["target"].count():
        said = "{file} holds no target text. For a table, name it with --column target=HEADER."
        raise InputError(Notice("no target", said, file=File(version.path)))
    # In a text file an empty line is a reference like any other, as it is to sacrebleu.
    delivered = pl.col("status").ne_missing("untranslated") & ~pl.col("_untouched")
    delivered |= version.is_lines
    # A reference that is all pre-translation was made to be one: nobody had to confirm it.
    if not version.table.select(delivered.any()).item():
        delivered = pl.col("excluded") == UNTOUCHED
    version.table = version.table.with_columns(
        _text=pl.when(delivered).then(pl.col("target").fill_null(""))
    )


def take_output(version: Translation, is_reference: bool, warnings: list[Notice]) -> None:
    """A post-edited file keeps the engine's output as its suggestions, any other as its targets."""
    table, origin = version.table, pl.col("origin")
    by_engine = origin == "mt" if (table["origin"] == "mt").any() else pl.lit(True)
    offered = pl.col("suggestion").is_not_null() & origin.is_in(["mt", "unknown"]) & by_engine
    if table.select(offered.any()).item():
        is_missing = pl.col("suggestion").is_null() & pl.col("target").is_null()
        text: pl.Expr = pl.when(offered).then("suggestion").when(is_missing).then(pl.lit(""))
        edited = offered & (pl.col("suggestion") != pl.col("target"))
        version.is_post_edited = table.select(edited.any()).item()
    elif is_reference and not version.is_lines:
        said = (
            "{file} is the reference, and keeps no MT suggestions to compare with it. Pass the "
            "file as the engine filled it, or --mt-from if the MT came through a TM."
        )
        raise InputError(Notice("no mt", said, file=File(version.path)))
    elif table["target"].count():
        if table.select((by_engine & (pl.col("suggestion") != pl.col("target"))).any()).item():
            said = (
                "{file} has edited TM matches but no MT suggestions, so its targets are scored. "
                "If the MT came through a TM, pass --mt-from."
            )
            warnings.append(Notice("no mt", said, file=File(version.path)))
        text = pl.when(by_engine | pl.col("target").is_null()).then(pl.col("target").fill_null(""))
    else:
        said = (
            "{file} holds no translations. For a table, name them with --column suggestion=HEADER."
        )
        raise InputError(Notice("no mt", said, file=File(version.path)))
    version.table = table.with_columns(_text=text)
