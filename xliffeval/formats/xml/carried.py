"""The columns that XLIFF and TMX have no place for, as named strings in the files we write."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from xliffeval.columns import SCHEMA, SCORES
from xliffeval.formats.xml.attributes import duration, moment, number, rate
from xliffeval.segment import ORIGINS, STATUSES, Segment

NAMESPACE = "urn:x-xliffeval:1"
"""Its number is the version of these names and their spellings."""

_JSON_TYPES = (pl.String, pl.Float64, pl.Boolean)
_DERIVED = {"file", "band", "excluded", "rejected", *SCORES}


def _one_of(choices: tuple[str, ...]) -> Callable[[str], str]:
    def checked(value: str) -> str:
        if value not in choices:
            raise ValueError(f"{value[:40]!r} is not one of {', '.join(choices)}")
        return value

    return checked


def _extra(value: str) -> dict[str, Any]:
    try:
        columns = json.loads(value)
    except RecursionError:
        columns = None
    if not isinstance(columns, dict) or any(isinstance(v, dict | list) for v in columns.values()):
        raise ValueError("the extra columns are damaged")
    return {name: cell for name, cell in columns.items() if _is_extra(name) and cell is not None}


def _is_extra(name: str) -> bool:
    return name not in SCHEMA and name not in _DERIVED and not name.startswith("_")


_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("id", "document", "translator", "vendor", "engine", "domain"), str),
    "origin": _one_of(ORIGINS),
    "match": lambda value: rate(value) or 0,
    "qe": number,
    "status": _one_of(STATUSES),
    "locked": lambda value: value == "true",
    "rejected": lambda value: value == "true" or None,
    "seconds": lambda value: duration(value) or None,
    "review_seconds": lambda value: duration(value) or None,
    "words": number,
    "modified": moment,
    "extra": _extra,
}


def spell(rows: pl.DataFrame) -> dict[str, pl.Expr]:
    """What the rows hold besides their texts, languages and comments, as strings."""
    filled = {column.name: column.dtype for column in rows if column.count()}
    values = {
        name: pl.col(name).cast(pl.String).str.strip_suffix(".000000")
        if name == "modified"
        else pl.col(name).cast(pl.String)
        for name in _READERS
        if name in filled and name != "extra"
    }
    extra = [
        pl.col(name) if kind in _JSON_TYPES or kind.is_integer() else pl.col(name).cast(pl.String)
        for name, kind in filled.items()
        if _is_extra(name)
    ]
    if extra:
        has_any = pl.any_horizontal(column.is_not_null() for column in extra)
        values["extra"] = pl.when(has_any).then(pl.struct(extra).struct.json_encode())
    return values


def of_a_part(values: Mapping[str, str]) -> dict[str, str]:
    """What still holds after another tool has split the segment."""
    whole = ("id", "words", "seconds", "review_seconds")
    return {name: value for name, value in values.items() if name not in whole}


def restore(segment: Segment, values: Mapping[str, str]) -> None:
    """Raises ValueError on a damaged value. Names from a later release are passed over."""
    for name, value in values.items():
        if name in _READERS:
            setattr(segment, name, _READERS[name](value))
