"""What is done to a bundle of files by itself: read, pair, label and score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import groupby
from pathlib import PurePosixPath

import numpy as np
import polars as pl

from xliffeval.bands import DONE_BEFORE, DOUBTS, UNTOUCHED, is_untouched
from xliffeval.columns import COLUMNS, header_key
from xliffeval.errors import InputError, errors_about
from xliffeval.formats.revisions import REVIEWED
from xliffeval.intake.documents import Contents, Document, read_files
from xliffeval.intake.history.files import ROLES
from xliffeval.intake.history.handover import settle_earlier_work
from xliffeval.intake.history.revisions import with_revision_in_file
from xliffeval.intake.history.versions import file_marks, text_marks
from xliffeval.intake.labels import Labels, mark_mt
from xliffeval.intake.logs import Logs
from xliffeval.intake.pairing import SentOut
from xliffeval.intake.paths import Found
from xliffeval.intake.scoring import Mapper, Scoring, score_together
from xliffeval.languages import pair_labels
from xliffeval.settings import Settings
from xliffeval.text import composed

_REMADE = ("band", "excluded", "_withheld", "_scope", "_family", "_place", "_revised")


@dataclass
class Bundle:
    """Files that were prepared together. Their documents' rows are in `tables`."""

    contents: list[Contents]
    tables: list[pl.DataFrame] = field(default_factory=list)
    """Each row's `_part` is its document's place in `documents`."""
    documents: list[Document] = field(default_factory=list)
    labels_used: set[int] = field(default_factory=set)
    marked_mt: int = 0


@dataclass
class Preparation:
    """All that is the same for every file of a batch."""

    settings: Settings
    labels: Labels
    scored: bool
    text: bool
    keep: frozenset[str]
    """Columns of the user's own to keep even without text, as header keys."""
    billing: bool = False
    sent_out: SentOut | None = None
    logs: Logs | None = None

    def __call__(self, files: Sequence[Found]) -> Bundle:
        return self.finish(read_with_logs(self.settings, files))

    def finish(self, found: list[Contents], mapper: Mapper = map) -> Bundle:
        """All that comes after reading. CAT documents in a row go through it as one table."""
        bundle = Bundle(found)
        scorings: list[Scoring] = []
        for run in _runs(list(self._with_logs(found))):
            for table, scoring in self._prepared(run, bundle):
                bundle.tables.append(table)
                scorings += filter(None, [scoring])
        if self.scored:
            bundle.tables = score_together(scorings, self.settings, mapper)
        if self.scored and not self.billing:
            bundle.tables = [with_revision_in_file(table, self.settings) for table in bundle.tables]
        if not self.text:
            bundle.tables = [t[[*filter(self._is_kept, t.columns)]] for t in bundle.tables]
        for contents in found:
            contents.documents = []
        return bundle

    def _with_logs(self, found: list[Contents]) -> Iterator[tuple[Contents, Document]]:
        for contents in found:
            for document in contents.documents:
                with contents.noting_faults(), errors_about(document.name):
                    yield contents, self.logs.merge(document) if self.logs else document

    def _prepared(
        self, run: Sequence[tuple[Contents, Document]], bundle: Bundle
    ) -> Iterator[tuple[pl.DataFrame, Scoring | None]]:
        """A fault in one document of a run is found by preparing each by itself."""
        documents = [replace(document, warnings=[*document.warnings]) for _, document in run]
        try:
            with errors_about(documents[0].name):
                table = self._complete(documents, bundle)
                scoring = Scoring(table, self.settings) if self.scored else None
        except InputError as error:
            if len(run) == 1:
                run[0][0].failures.append(error.notice)
            for one in run if len(run) > 1 else ():
                yield from self._prepared([one], bundle)
            return
        _describe(documents, table, len(bundle.documents))
        bundle.documents += documents
        yield table, scoring

    def _complete(self, documents: Sequence[Document], bundle: Bundle) -> pl.DataFrame:
        table = _joined(documents)
        if REVIEWED[0] in table:
            tags = pl.col(REVIEWED[1] if REVIEWED[1] in table else "tags").alias(REVIEWED[1])
            table = table.with_columns(pl.col(REVIEWED[0]).cast(pl.String), tags.cast(pl.String))
        table = table.with_columns(**file_marks(), _owner="vendor")
        if self.sent_out:
            table = table.with_columns(_own_origin="origin", _own_match="match")
            table = self.sent_out.pair(table, documents)
        table, marked = mark_mt(table, self.settings.mt_from)
        bundle.marked_mt += marked
        table = _with_history_labels(self.labels.apply(table, bundle.labels_used))
        table = table.with_columns(
            **text_marks(table), _part=pl.col("_part") + len(bundle.documents)
        )
        sources = pl.Series(composed(table["source"])).str.strip_chars()
        table = _summarize_text(table, sources, documents[0].role)
        table = settle_earlier_work(table, self.billing)
        return _with_digests(table, sources) if self.billing else table

    def _is_kept(self, column: str) -> bool:
        if header_key(column) in self.keep or column == "exclude":
            return True
        if column.startswith("_"):
            # A bill pools no scores but TER.
            return not column.startswith(("_tmx", "_bleu", "_chrf") if self.billing else "_tmx")
        return column in COLUMNS and COLUMNS[column].kind != "text"


def read_with_logs(settings: Settings, files: Sequence[Found]) -> list[Contents]:
    """A log in a package is merged into that package's deliveries."""
    found = read_files(files, settings)
    for contents in found:
        if logs := [document for document in contents.documents if document.role == "log"]:
            packed = Logs(logs)
            others = [packed.merge(each) for each in contents.documents if each.role != "log"]
            contents.documents = others + packed.rest(contents.warnings)
    return found


def _runs(
    documents: Sequence[tuple[Contents, Document]],
) -> Iterator[list[tuple[Contents, Document]]]:
    for is_cat_file, alike in groupby(documents, key=lambda each: each[1].role == "delivery"):
        run = list(alike)
        yield from [run] if is_cat_file else ([each] for each in run)


def _joined(documents: Sequence[Document]) -> pl.DataFrame:
    table = pl.concat((d.table for d in documents), how="diagonal_relaxed", rechunk=True)
    sizes = pl.Series([document.table.height for document in documents])
    parts = pl.int_range(len(documents), dtype=pl.UInt32, eager=True).repeat_by(sizes).explode()
    table = table.with_columns(_part=parts)
    if any(document.assignee for document in documents):
        assignees = pl.Series([document.assignee for document in documents], dtype=pl.String)
        table = table.with_columns(_assignee=assignees[parts])
    return table


def _describe(documents: Sequence[Document], table: pl.DataFrame, first_part: int) -> None:
    """Takes the documents' tables from them, and leaves what History needs to know."""
    pairs = pair_labels().unique(maintain_order=True)
    words = pl.when(pl.col("words").count() > 0).then(pl.sum("words"))
    facts = table.group_by("_part").agg(pl.len(), words, pairs.alias("pairs"))
    for part, segments, total, languages in facts.iter_rows():
        document = documents[part - first_part]
        if document.role == "table":
            own = document.table
            evidence = (
                own[name].count() for name in ("seconds", "suggestion", "fms") if name in own
            )
            # Labels have origins too, but no words.
            has_origins = ((own["origin"] != "unknown") & own["words"].is_not_null()).any()
            document.shows_work = any(evidence) or has_origins
            names = (name for name in own["file"].unique() if not name.startswith(document.name))
            document.exported = frozenset(map(_base, names)) - {_base(document.name)}
        document.segments, document.words = segments, total
        document.languages = (
            languages[0] if languages != ["? > ?"] and len(languages) == 1 else None
        )
        document.table = pl.DataFrame()


def _base(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name


def _with_history_labels(table: pl.DataFrame) -> pl.DataFrame:
    """Another value in a column called `role` or `stage` is the user's own business."""
    roles = {role.lower(): role for role in ROLES}
    role = pl.col("role").cast(pl.String).str.strip_chars() if "role" in table else pl.lit("")
    stage = pl.col("stage").cast(pl.String).str.strip_chars()
    stages = pl.when(stage.str.to_lowercase() == "revision").then(pl.lit("revision"))
    return table.with_columns(
        _role=role.str.to_lowercase().replace_strict(roles, default=None, return_dtype=pl.String),
        job=pl.col("job").cast(pl.String).str.strip_chars().replace("", None),
        stage=pl.coalesce(stages, stage, pl.lit("translation")),
    )


def _with_digests(table: pl.DataFrame, sources: pl.Series) -> pl.DataFrame:
    """Unlike polars' hashes, these are the same on every machine."""

    def digests(texts: pl.Series) -> pl.Series:
        found = [blake2b(text, digest_size=8).digest() for text in texts.cast(pl.Binary).to_list()]
        return pl.Series(np.frombuffer(b"".join(found), ">u8").astype(np.uint64))

    own = pl.col("_source_digest")
    stored = "_source_digest" if "_source_digest" in table else None
    return table.with_columns(
        _digest=digests(table["source"].fill_null("") + "\x1f" + table["target"].fill_null("")),
        _source_digest=pl.when(pl.col("source").is_null()).then(stored).otherwise(digests(sources)),
    ).with_columns(
        _source_before=own.shift(1, fill_value=own.last()).over("_part"),
        _source_after=own.shift(-1, fill_value=own.first()).over("_part"),
    )


def _summarize_text(table: pl.DataFrame, sources: pl.Series, role: str) -> pl.DataFrame:
    """What the later steps need to know of the text, so that it need not be kept."""
    key = sources.hash()
    if role == "table":
        # A table may list the same sentences once for each translator.
        key ^= table["translator"].hash(1)
    # Rows that were saved, perhaps without their text, still say why they did not count.
    saved = pl.col("excluded").cast(pl.String) if "excluded" in table else pl.lit(None, pl.String)
    is_withheld = saved.is_in([*DOUBTS, DONE_BEFORE]) & pl.col("_role").is_null()
    return (
        table.with_columns(
            _source=pl.when(pl.col("source").is_not_null())
            .then(key)
            .otherwise("_source" if "_source" in table else None),
            _untouched=pl.coalesce(is_untouched(), saved == UNTOUCHED, False),
            match=pl.when(pl.col("origin").is_in(["tm", "repetition", "unknown"])).then("match"),
            _saved=pl.when(is_withheld).then(saved),
        )
        .drop(_REMADE, strict=False)
        .rename({"_saved": "_withheld"})
    )
