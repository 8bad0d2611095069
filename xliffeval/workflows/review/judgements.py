"""What tables of ratings and of errors share: whose judgement of which output each row is."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

import polars as pl

from xliffeval.columns import Column, header_key
from xliffeval.errors import InputError, UsageError, WrongKindError
from xliffeval.files import PathLike
from xliffeval.intake.other_files import read_table
from xliffeval.intake.paths import find
from xliffeval.notices import Excerpt, File, Label, Notice, Person, about, together
from xliffeval.options import Inputs, path_list
from xliffeval.result import Result
from xliffeval.segment import Schema
from xliffeval.spoken import coverage
from xliffeval.text import count_words

SEGMENT = ("language_pair", "domain", "document", "id")
"""Ids often start again in each document, domain or language pair."""
NAMES = (*SEGMENT, "engine", "rater")
COMMON: Schema = {
    **dict.fromkeys(("id", "engine", "rater", *SEGMENT, "item"), pl.String()),
    **dict.fromkeys(("source", "suggestion", "comments"), pl.String()),
    "words": pl.Float64(),
}
CRITERIA = ("adequacy", "fluency", "comprehensibility", "accuracy", "rank", "ranking")
_OWN_CRITERIA = (*CRITERIA, "score", "any error", "number of errors", "worst severity")
CRITERION = Column("criterion", "Criterion", "name", harmless="|".join(_OWN_CRITERIA))
TRANSLATION = Column("suggestion", "Translation", "text")

_OTHER_NAMES = {
    "id": ("seg_id", "segment_id", "sent_id", "sentence_id", "global_seg_id"),
    "engine": ("system", "sys_id", "system_id", "mt_system"),
    "rater": ("annotator", "evaluator", "reviewer", "judge", "rater_id", "annotator_id"),
    "document": ("doc", "doc_id"),
    "language_pair": ("lp", "lang_pair"),
    "suggestion": ("translation",),
    "comments": ("comment",),
    "criterion": ("criteria", "anno_type"),
    "score": ("rating",),
    "category": ("error_category", "error_type"),
}
_SPAN_MARKS = r"</?v>"
"""WMT puts these around each error."""
_UNNUMBERED = "source "


@dataclass
class Judgements:
    """The rows of all inputs, and what there is to say about reading them."""

    columns: Mapping[str, str] = field(default_factory=dict)
    file_names: str | None = None
    """`engine` or `rater`, if that is what each file's name stands for."""
    table: pl.DataFrame = field(default_factory=pl.DataFrame)
    warnings: list[Notice] = field(default_factory=list)
    failures: list[Notice] = field(default_factory=list)
    inputs: set[Path] = field(default_factory=set)

    def read(self, path: PathLike, schema: Schema, *, quiet: bool = False) -> pl.DataFrame:
        """One table, with the usual other names of its columns, such as `system`, made ours."""
        if unknown := self.columns.keys() - schema.keys():
            said = "--column knows no {name:q} here. Use one of {known}."
            ours = Label(", ".join(schema))
            raise UsageError(Notice("usage", said, name=Label(min(unknown)), known=ours))
        others = {
            other: (name, schema[name])
            for name in schema
            for other in _OTHER_NAMES.get(name, ())
            if header_key(other) not in map(header_key, schema)
        }
        known = {**schema, **{other: kind for other, (_, kind) in others.items()}}
        table = read_table(path, known, dict(self.columns), None if quiet else self.warnings)
        if "key_version" in table:
            said = "it is the key to some sheets. Pass it with --key."
            raise WrongKindError(about(path, Notice("key", said)))
        for other, (name, _) in others.items():
            if other in table and name not in table:
                table = table.rename({other: name})
        return table

    def gather(self, inputs: Inputs, read: Callable[[str], pl.DataFrame]) -> None:
        """Reads on past a bad file, and raises only if nothing at all could be read."""
        if not path_list(inputs):
            raise UsageError("Name the files or folders to read.")
        tables: dict[str, pl.DataFrame] = {}
        passed_over: list[Notice] = []
        for file in find(inputs, self.failures):
            if file.path in self.inputs:
                continue
            self.inputs.add(file.path)
            try:
                table = read(file.name)
            except InputError as error:
                is_foreign = isinstance(error, WrongKindError) and not file.explicit
                (passed_over if is_foreign else self.failures).append(error.notice)
                continue
            if table.is_empty():
                continue
            same = (name for name, other in tables.items() if other.equals(table))
            if not self.file_names and (copy := next(same, None)):
                said = "{file} holds the same as {copy}, and counts once."
                self.warnings.append(Notice("copy", said, file=File(file.name), copy=File(copy)))
            else:
                tables[file.name] = table
        if not tables:
            said = "{files}: nothing here is filled in."
            nothing = Notice("empty", said, files=[*map(File, path_list(inputs))])
            raise InputError(together(self.failures or [nothing, *passed_over[:5]]))
        self.warnings += [Notice("passed over", "Passed over {why}", why=n) for n in passed_over]
        self.table = _identified(_joined(tables, self.file_names))

    def refuse_overlap(self, also: Sequence[str] = ()) -> None:
        """One judgement in two files is a second version of it, or somebody else's."""
        clashes = (
            self.table.group_by("_segment", "engine", "rater", *also, maintain_order=True)
            .agg(pl.col("id").first(), pl.col("file").unique(maintain_order=True))
            .filter(pl.col("file").list.len() > 1)
        )
        if clashes.height:
            said = (
                "{files[0]} and {files[1]} both judge segment {id} for the same engine and rater. "
                "If one is an older version, leave it out. If they are different people's or "
                "engines', name each file after its own and add --file-names rater or engine."
            )
            files, id = [*map(File, clashes["file"][0])], Excerpt(clashes["id"][0])
            raise InputError(Notice("judged twice", said, files=files, id=id))

    def keep_raters(self, raters: Sequence[str]) -> None:
        known = {name.lower(): name for name in self.table["rater"].drop_nulls().unique().sort()}
        if unknown := [name for name in raters if name.lower() not in known]:
            said = "There is no rater {name:q}. There are: {known}."
            raise UsageError(
                Notice("usage", said, name=Person(unknown[0]), known=[*map(Person, known.values())])
            )
        if raters:
            kept = [known[name.lower()] for name in raters]
            self.table = self.table.filter(pl.col("rater").is_in(kept))

    def complete(self, result: Result) -> Result:
        """Adds what every result says about its inputs."""
        # A segment counts once, however often it was judged.
        segments = self.table.unique("_segment").select("words")
        return replace(
            result,
            warnings=[*self.warnings, *result.warnings],
            failures=self.failures,
            facts=coverage(self.table.select("file", "rater")) | coverage(segments),
            inputs=frozenset(self.inputs),
        )


def place_of(row: Mapping[str, Any]) -> Notice:
    """Raters know a blind sheet's rows by their item codes."""
    if row.get("item"):
        return Notice("place", "item {code}", code=Excerpt(row["item"]))
    return Notice("place", "segment {id}", id=Excerpt(row["id"]))


def refuse_gaps(table: pl.DataFrame, names: Sequence[str]) -> None:
    """A name given on some rows only was merged or meant as a ditto. Either is a guess."""
    for name in names:
        if name in table and 0 < table[name].null_count() < table.height:
            said = (
                "the column {name} is empty in {n:#row} of {rows:,}. Fill it in on every row, and "
                "unmerge any merged cells."
            )
            raise InputError(
                Notice("gaps", said, name=name, n=table[name].null_count(), rows=table.height)
            )


def with_ids(table: pl.DataFrame) -> pl.DataFrame:
    """A table without ids can still tell its segments apart by their source."""
    for name in ("id", "item", "source"):
        if name in table and table[name].count():
            refuse_gaps(table, [name, "engine", "rater", *SEGMENT])
            text = pl.col(name).str.replace_all(rf"{_SPAN_MARKS}|\s", "").str.normalize("NFC")
            digest = _UNNUMBERED + text.hash().cast(pl.String)
            return table.with_columns(id=digest if name == "source" else name)
    if table.height:
        said = "no column says which segment a row is about. Name it with --column id=HEADER."
        raise InputError(Notice("no ids", said))
    return table


def _one_spelling(names: pl.Series) -> pl.Series:
    """`DeepL` and `deepl.` are one engine, spelled as it first appears."""
    spellings = names.unique(maintain_order=True).drop_nulls().to_frame("name")
    name = pl.col("name")
    bare = name.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")
    firsts = spellings.select(name.first().over(bare.str.strip_chars_end("."))).to_series()
    return names if firsts.equals(spellings["name"]) else names.replace(spellings["name"], firsts)


def _joined(tables: Mapping[str, pl.DataFrame], file_names: str | None) -> pl.DataFrame:
    stems = Counter(PurePosixPath(name).stem for name in tables)
    named = [pl.DataFrame(schema=dict(COMMON))]
    for name, table in tables.items():
        labels, stem = {"file": pl.lit(name)}, PurePosixPath(name).stem
        if file_names:
            labels[file_names] = pl.lit(stem if stems[stem] == 1 else name)
        named.append(table.with_columns(**labels))
    return pl.concat(named, how="diagonal_relaxed")


def _identified(table: pl.DataFrame) -> pl.DataFrame:
    """Adds `_segment`, and `_twin` for an output that stood in its sheet for several engines'."""
    written = table["source"].unique().drop_nulls()
    sources = written.str.replace_all(_SPAN_MARKS, "")
    words = count_words(sources, pl.repeat(None, len(sources), dtype=pl.String, eager=True))
    names = [name for name in (*NAMES, "criterion") if name != "id" and name in table]
    table = table.with_columns(
        *(_one_spelling(table[name]) for name in names),
        _twin=pl.col("_twin").fill_null(False) if "_twin" in table else pl.lit(False),
    ).join(
        pl.DataFrame({"source": written, "_plain": sources, "_counted": words}),
        on="source",
        how="left",
        maintain_order="left",
    )
    segments = table.select(SEGMENT).unique(maintain_order=True).with_row_index("_segment", 1)
    number = pl.when(pl.col("id").str.starts_with(_UNNUMBERED)).then(pl.col("_segment").cast(str))
    return (
        table.join(segments, on=SEGMENT, nulls_equal=True, maintain_order="left")
        .with_columns(
            source="_plain", words=pl.coalesce("words", "_counted"), id=pl.coalesce(number, "id")
        )
        .drop("_plain", "_counted")
    )
