"""The columns of the segment table, and those that many results share, each declared once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import polars as pl

from xliffeval.errors import UsageError
from xliffeval.notices import Label, Notice

Kind: TypeAlias = Literal[
    "label", "text", "id", "person", "file", "name", "own", "number", "percent", "money"
]
_WHOLE = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF ¥ 円 ₩"
_THOUSANDTHS = "BHD IQD JOD KWD LYD OMR TND"
_GUID, _PHRASE_TASK = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "[a-z0-9]{16,24}_dc[0-9]{1,2}"
_COUNTER = f"(?i:[a-z]{{0,2}}[0-9]{{1,9}}[a-z]?|{_GUID}|{_PHRASE_TASK})"
LANGUAGES = ("source_lang", "target_lang")
_LANGUAGE = r"([a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-[0-9]{3})?(-valencia|-[0-9]{4})?|\?)"


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    kind: Kind = "number"
    """Redaction goes by this. A `label` holds our own words only. `text` is the client's text.
    A `person`, a `file` and any other `name` are the user's, and an `id` may be a name or text.
    `own` is a column of the user's own. A `percent` runs from 0 to 100. `money` is a Decimal."""
    digits: int = 0
    """Decimals shown. Stored values are never rounded."""
    help: str = ""
    """What the figure means, and which way is better."""
    formula: str = ""
    """For spreadsheets: `{rate}` is this row's cell, `{lines.amount}` another table's column."""
    detail: bool = False
    """Left out of the terminal's summary."""
    unless: str = ""
    """Reports withhold a cell where the row's column of this key is true."""
    estimate: str = ""
    """Reports mark a figure as estimated where the row's column of this key is true."""
    internal: bool = False
    """For formulas and programs. People are not shown it."""
    harmless: str = ""
    """A pattern for the ids or names that give nothing away, and so pass redaction."""
    signed: bool = False
    """A text that may name people too."""
    dtype: type[pl.DataType] | pl.DataType | None = None
    """In the segment table. By default a number is a float, and all else a string."""


def decimals_of(currency: str | None) -> int:
    """The currency's minor unit in ISO 4217."""
    code = (currency or "").upper()
    return 0 if code in _WHOLE.split() else 3 if code in _THOUSANDTHS.split() else 2


def _schema(columns: Iterable[Column]) -> dict[str, pl.DataType]:
    kinds = {c.key: c.dtype or (pl.Float64 if c.kind == "number" else pl.String) for c in columns}
    return dict(pl.Schema(kinds))


_SEGMENT = (
    Column("file", "File", "file"),
    Column("document", "Document", "file"),
    Column("id", "Id", "id", harmless=rf"{_COUNTER}([ ._:/#-]({_COUNTER}|[a-z]))*"),
    Column("source_lang", "Source language", "id", harmless=_LANGUAGE),
    Column("target_lang", "Target language", "id", harmless=_LANGUAGE),
    Column("source", "Source", "text"),
    Column("suggestion", "Suggestion", "text"),
    Column("target", "Post-edit", "text"),
    Column("tags", "Tags", "text"),
    Column("origin", "Origin", "label"),
    Column("match", "Match", help="The TM match rate that the CAT tool gave.", dtype=pl.Int32),
    Column("qe", "QE", digits=2, help="Predicted MT quality, 0 to 1. Higher is better."),
    Column("status", "Status", "label"),
    Column("locked", "Locked", "label", dtype=pl.Boolean),
    Column("translator", "Translator", "person"),
    Column("vendor", "Vendor", "person"),
    Column("seconds", "Seconds", digits=1, help="The translator's editing time."),
    Column("review_seconds", "Review seconds", digits=1, help="Other people's editing time."),
    Column("words", "Words", help="Source words."),
    Column("engine", "Engine", "name"),
    Column("domain", "Domain", "name"),
    Column("modified", "Modified", "label", dtype=pl.Datetime("us")),
    Column("comments", "Comments", "text", signed=True),
    Column("job", "Job", "file", help="From a label, a folder or a package."),
    Column("stage", "Stage", "name", harmless="translation|revision"),
)
_LESS = "Lower is less editing."
_SCORES = (
    Column("fms", "FMS", digits=1, help="Fuzzy match score. Higher is less editing; 100 is none."),
    Column("ter", "TER", digits=1, help="Word edits and moves per 100 words. Lower is better."),
    Column("wer", "WER", digits=1, help="Word edits per 100 words. Lower is better."),
    Column("edit_distance", "Edit distance", help=f"Characters edited. {_LESS}", dtype=pl.Int32),
    Column("pem", "PEM", digits=1, help="Percent of characters kept. Higher is less editing."),
    Column("bleu", "BLEU", digits=1, help="Shared word sequences, 0 to 100. Higher is better."),
    Column("chrf", "chrF", digits=1, help="Shared letter sequences, 0 to 100. Higher is better."),
    Column("tag_edits", "Tag edits", help=f"Inline tags edited. {_LESS}", dtype=pl.Int32),
)
_SPEED = "Source words per hour of editing. Higher is faster."
_GAIN = "Extra words per hour over scratch. Higher is better."
_OTHERS = (
    Column("band", "Band", "label", help="The TM match rate, MT, or scratch for no suggestion."),
    Column("excluded", "Left out", "label", help="Why the row or its time does not count."),
    Column("reviewed_target", "Revision", "text"),
    Column("reviewed_tags", "Reviewed tags", "text"),
    Column("reviewer", "Reviewer", "person"),
    Column("source_status", "Source term", "label"),
    Column("target_status", "Target term", "label"),
    Column("concept", "Concept", "id"),
    Column("tm", "TM", "file"),
    Column("language_pair", "Language pair", "id", harmless=f"{_LANGUAGE} > {_LANGUAGE}"),
    Column("month", "Month", "id", harmless="[0-9]{4}-[0-9]{2}"),
    Column("rater", "Rater", "person"),
    Column("segments", "Segments"),
    Column("estimated_seconds", "Estimated seconds", digits=1, help="From the file's timestamps."),
    Column("estimated", "Estimated", "label", help="The times are from timestamps.", detail=True),
    Column("hours", "Hours", digits=2, estimate="estimated"),
    Column("wph", "Words/h", help=_SPEED, estimate="estimated"),
    Column("gain", "Gain", "percent", 1, _GAIN, estimate="estimated"),
)
# Those that intake hands to the commands. The metrics' statistics are in `metrics.scores`.
_WORKING = (
    Column("_source", "A hash of the source, which finds repetitions", "text", dtype=pl.UInt64),
    Column("_scored", "A hash of what the scores were made of", "text", dtype=pl.UInt64),
    Column("_digest", "A hash of the texts, the same on every machine", "text", dtype=pl.UInt64),
    Column("_characters", "Source characters without spaces", dtype=pl.UInt32),
    Column("_given", "The user gave the origin, so it stands", dtype=pl.Boolean),
    Column("_mislabelled", "Its label may be about another text", dtype=pl.Boolean),
    Column("_rejected", "A reviewer rejected it", dtype=pl.Boolean),
    Column("_identity", "The tool's own unique id of the row", "text", signed=True),
    Column("_created", "Its first stamp", "label", dtype=pl.Datetime("us")),
    Column("_created_by", "Whose that is", "person"),
    Column("_modified_by", "Whose stamp `modified` is", "person"),
    Column("_stamps", "What `_created` marks: start, end or last", "label"),
    Column("_by_hand", "A person edited or confirmed it", dtype=pl.Boolean),
    Column("_as_offered", "The tool says that it is still its match", dtype=pl.Boolean),
    Column("_overwritten", "Its target may be the reviewer's text", dtype=pl.Boolean),
    Column("_repeats", "The tool's own key of its repetitions", "text", signed=True),
    Column("_character_words", "Words, with one for each character of an unspaced script"),
    Column("_tmx", "A TM unit as its file had it, up to its target", "text"),
    Column("_tmx_target", "Its target as its file had it", "text"),
    Column("_tmx_unit", "Shared by the rows of one TM unit", dtype=pl.Int64),
    Column("_tmx_header", "Its file's header", "text"),
    Column("_source_digest", "As `_digest`, of the source alone", "text", dtype=pl.UInt64),
    Column("_source_before", "That of the row before", "text", dtype=pl.UInt64),
    Column("_source_after", "That of the row after", "text", dtype=pl.UInt64),
    Column("_unfit", "Why its document's stamps give no estimate", "label"),
    Column("_estimated", "`_seconds` is an estimate", dtype=pl.Boolean),
    Column("_job_given", "A label or a table named its job", dtype=pl.Boolean),
    Column("_withheld", "Why History does not let it count", "label"),
    Column("_scope", "Its file, with the other versions of that file", dtype=pl.UInt32),
    Column("_family", "Shared by all versions of one document", dtype=pl.UInt32),
    Column("_place", "Its place in the document, across its versions", dtype=pl.UInt32),
    Column("_revised", "A row of the stage revision has its later text", dtype=pl.Boolean),
    Column("_translated_by", "Whose translation a revision is of", "person"),
    Column("_translated_for", "That translator's vendor", "person"),
    Column("_revision_edits", "The TER edits of a revision in the same file", dtype=pl.UInt16),
    Column("_revision_words", "The words that those edits are counted in", dtype=pl.UInt16),
    Column("_assignee", "Whom its package was sent to", "person"),
    Column("_own_origin", "The origin that the delivery itself gives", "label"),
    Column("_own_match", "Its own match rate", dtype=pl.Int32),
    Column("_sent_origin", "The origin in the copy that was sent out", "label"),
    Column("_sent_match", "The match rate in that copy", dtype=pl.Int32),
    Column("_untouched", "A draft that is still its suggestion", dtype=pl.Boolean),
    Column("_emptied", "A person left it without text", dtype=pl.Boolean),
    Column("_repeated", "Its source came earlier", dtype=pl.Boolean),
    Column("_delivered", "It counts in edit rates, word counts and bills", dtype=pl.Boolean),
    Column("_seconds", "The time that counts in speeds"),
    Column("_tags_only", "Nothing but its tags was edited", dtype=pl.Boolean),
)
COLUMNS = {column.key: column for column in (*_SEGMENT, *_SCORES, *_OTHERS, *_WORKING)}
SCHEMA, SCORES, WORKING = _schema(_SEGMENT), _schema(_SCORES), _schema(_WORKING)


def columns_for(*keys: str) -> list[Column]:
    """A key that is not declared is taken for a column of the user's own."""
    return [
        COLUMNS.get(key) or Column(key, key.replace("_", " ").capitalize(), "own") for key in keys
    ]


def interval_columns(prefix: str = "", kind: Kind = "number", digits: int = 1) -> list[Column]:
    return [
        Column(f"{prefix}low", "Low", kind, digits, "Lower end of the 95% interval."),
        Column(f"{prefix}high", "High", kind, digits, "Upper end of the 95% interval."),
    ]


def public(table: pl.DataFrame) -> pl.DataFrame:
    """Without the working columns, whose names start with an underscore."""
    return table.select(name for name in table.columns if not name.startswith("_"))


def without_text(table: pl.DataFrame) -> pl.DataFrame:
    return table.drop((c.key for c in COLUMNS.values() if c.kind == "text"), strict=False)


def header_key(header: str | None) -> str:
    """A header whatever its case and spacing."""
    return re.sub(r"(?<=.)[\s_-]+", "", (header or "").strip().casefold())


def find_columns(typed: Iterable[str], columns: Iterable[str], flag: str) -> list[str]:
    """The table's spelling of the columns that the user typed after this flag."""
    names = [name for name in columns if not name.startswith("_")]
    known = {header_key(name): name for name in names}
    found = {name: name if name in names else known.get(header_key(name)) for name in typed}
    if missing := [name for name, column in found.items() if column is None]:
        said = f"{flag}: there is no column {{name}}. The columns are {{names}}."
        raise UsageError(
            Notice("usage", said, name=Label(missing[0]), names=Label(", ".join(names)))
        )
    return list(dict.fromkeys(filter(None, found.values())))


def refuse_figures(keys: Iterable[str], figures: Iterable[str]) -> None:
    """A column to group by may not be called as one of the figures beside it."""
    if taken := set(keys) & set(figures):
        said = "--by cannot use {name}, the name of a figure. Group by a label, or rename it."
        raise UsageError(Notice("usage", said, name=min(taken)))
