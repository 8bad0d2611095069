"""The columns that XLIFF and TMX have no place for, as named strings in the files we write."""

import json
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

from xliffeval.columns import SCHEMA, SCORES
from xliffeval.formats.xml.attributes import duration, moment, number, rate
from xliffeval.segment import ORIGINS, STATUSES, Segment

NAMESPACE = "urn:x-xliffeval:1"
"""Its number is the version of these names and their spellings."""

_DERIVED = {"file", "band", "excluded", *SCORES}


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
    return {name: cell for name, cell in columns.items() if _is_extra(name)}


def _is_extra(name: str) -> bool:
    return name not in SCHEMA and name not in _DERIVED and not name.startswith("_")


_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("id", "document", "translator", "vendor", "engine", "domain"), str),
    "origin": _one_of(ORIGINS),
    "match": lambda value: rate(value) or 0,
    "qe": number,
    "status": _one_of(STATUSES),
    "locked": lambda value: value == "true",
    "seconds": lambda value: duration(value) or None,
    "review_seconds": lambda value: duration(value) or None,
    "words": number,
    "modified": moment,
    "extra": _extra,
}
_FIELDS = [name for name in _READERS if name != "extra"]
_get_fields = attrgetter(*_FIELDS)


def spell(segment: Segment) -> dict[str, str]:
    """What the segment holds besides its texts, languages and comments."""
    values = {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in zip(_FIELDS, _get_fields(segment), strict=True)
        if value is not None
    }
    extra = {
        name: cell if isinstance(cell, str | int | float) else str(cell)
        for name, cell in (segment.extra or {}).items()
        if cell is not None and _is_extra(name)
    }
    return {**values, "extra": json.dumps(extra, ensure_ascii=False)} if extra else values


def of_a_part(values: Mapping[str, str]) -> dict[str, str]:
    """What still holds after another tool has split the segment."""
    whole = ("id", "words", "seconds", "review_seconds")
    return {name: value for name, value in values.items() if name not in whole}


def restore(segment: Segment, values: Mapping[str, str]) -> None:
    """Raises ValueError on a damaged value. Names from a later release are passed over."""
    for name, value in values.items():
        if name in _READERS:
            setattr(segment, name, _READERS[name](value))
