"""The segment record that readers make, and the table that every analysis is a function of."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime, timedelta
from itertools import chain
from operator import attrgetter
from typing import Any, Literal, TypeAlias, get_args

import polars as pl

from xliffeval.columns import SCHEMA, WORKING
from xliffeval.text import Text, decode, encode

Origin: TypeAlias = Literal["mt", "tm", "repetition", "non-translatable", "scratch", "unknown"]
Status: TypeAlias = Literal["untranslated", "draft", "confirmed", "reviewed"]
Stamps: TypeAlias = Literal["start", "end", "last"]
Schema: TypeAlias = Mapping[str, pl.DataType]

ORIGINS: tuple[Origin, ...] = get_args(Origin)
STATUSES: tuple[Status, ...] = get_args(Status)
DONE: tuple[Status, ...] = ("confirmed", "reviewed")
TEXTS = ("source", "suggestion", "target")


@dataclass(slots=True)
class Segment:
    """One row of a CAT editor. What the file does not hold is None, never 0 or ""."""

    id: str | None = None
    document: str | None = None
    source_lang: str | None = None
    target_lang: str | None = None
    source: Text | None = None
    suggestion: Text | None = None
    target: Text | None = None
    origin: Origin | None = None
    """None says that this format would have recorded a suggestion, and that there was none. It
    becomes `scratch` if other rows of the document have one, and otherwise `unknown`."""
    match: int | None = None
    qe: float | None = None
    status: Status | None = None
    locked: bool | None = None
    translator: str | None = None
    vendor: str | None = None
    seconds: float | None = None
    review_seconds: float | None = None
    words: float | None = None
    """Counted from the source unless given."""
    engine: str | None = None
    domain: str | None = None
    modified: datetime | None = None
    """UTC, unless it has a time zone of its own."""
    comments: str | None = None
    extra: Mapping[str, Any] | None = None
    """Further columns, carried along."""
    identity: str | None = None
    """The tool's own id, which no row of another document has. Never a mere count."""
    created: datetime | None = None
    """Of this row, so never the date of the TM entry that filled it."""
    created_by: str | None = None
    modified_by: str | None = None
    stamps: Stamps | None = None
    """What `created` marks: the `start` or the `end` of the first visit, or the `last`
    confirmation. `modified` is the end of the last visit. None: the dates say nothing of that."""
    by_hand: bool | None = None
    """A person edited or confirmed the row. False if it is as pre-translation left it."""
    as_offered: bool | None = None
    """The tool says that `target` is still the MT's or the TM's text. False: that it was edited."""
    overwritten: bool | None = None
    """A reviewer may have changed `target`, and the file has not kept the translator's text."""
    rejected: bool | None = None
    """A reviewer sent it back."""
    repeats: str | None = None
    """Shared by the rows that the tool takes for repetitions of each other."""


_NAMES = [field.name for field in fields(Segment)]
FACTS: Schema = {f"_{n}": WORKING[f"_{n}"] for n in _NAMES[_NAMES.index("extra") + 1 :]}
"""The working columns that the fields after `extra` become."""

_KINDS = {name: kind for name, kind in SCHEMA.items() if name in (*_NAMES, "tags")} | dict(FACTS)
_GETTERS = {name: attrgetter(name.lstrip("_")) for name in (*_KINDS, "extra") if name != "tags"}
_FLAT = frozenset((str, type(None)))
_EPOCH, _MICROSECOND = datetime(1970, 1, 1), timedelta(microseconds=1)
_UTC_EPOCH = _EPOCH.replace(tzinfo=UTC)


def to_table(segments: Sequence[Segment]) -> pl.DataFrame:
    """Every column of SCHEMA but `file`, those of FACTS, and the segments' extra ones."""
    columns = {name: list(map(get, segments)) for name, get in _GETTERS.items()}
    tags = columns["tags"] = [None] * len(segments)
    sources, suggestions, targets = (columns[name] for name in TEXTS)
    for row, texts in enumerate(zip(sources, suggestions, targets, strict=True)):
        source, suggestion, target = texts
        if type(source) not in _FLAT or type(target) not in _FLAT or type(suggestion) not in _FLAT:
            (sources[row], suggestions[row], targets[row]), tags[row] = encode(texts)
    series = [_series(name, columns[name]) for name in _KINDS]
    extras = columns["extra"]
    for name in dict.fromkeys(chain.from_iterable(filter(None, extras))):
        cells = [extra.get(name) if extra else None for extra in extras]
        series.append(pl.Series(name, cells, strict=False))
    return pl.DataFrame({column.name: column for column in series})


def _series(name: str, cells: list[Any]) -> pl.Series:
    kind = _KINDS[name]
    if kind == pl.Datetime:
        # Polars converts numbers several times faster than datetimes.
        since = [t and (t - (_UTC_EPOCH if t.tzinfo else _EPOCH)) // _MICROSECOND for t in cells]
        return pl.Series(name, since, pl.Int64).cast(kind)
    return pl.Series(name, cells, kind)


def with_missing(table: pl.DataFrame, schema: Schema = SCHEMA) -> pl.DataFrame:
    """With empty columns for those of the schema that it lacks."""
    missing = (pl.lit(None, kind).alias(name) for name, kind in schema.items() if name not in table)
    return table.with_columns(missing).head(table.height)


def from_table(table: pl.DataFrame) -> Iterator[Segment]:
    """The table's rows as writers want them. Columns that are no field are in `extra`."""
    names = _NAMES[: _NAMES.index("extra")]
    extras = [name for name in table.columns if name not in (*names, *FACTS, "tags")]
    for batch in table.iter_slices(2000):
        columns = {
            name: batch[name].to_list() if name in batch else [None] * batch.height
            for name in (*names, *FACTS, "tags")
        }
        for name in TEXTS:
            columns[name] = [
                (decode(text, tags) if tags else text) or None
                for text, tags in zip(columns[name], columns["tags"], strict=True)
            ]
        own = batch.select(extras).to_dicts() if extras else [{} for _ in range(batch.height)]
        yield from map(
            Segment, *(columns[name] for name in names), own, *(columns[f] for f in FACTS)
        )
