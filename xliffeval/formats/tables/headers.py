"""Finds a table's header row, and gives its columns our names."""

from collections.abc import Collection, Sequence
from itertools import chain, count

import polars as pl

from xliffeval.columns import SCORES, header_key
from xliffeval.errors import InputError, UsageError, WrongKindError
from xliffeval.formats.interface import Reading
from xliffeval.formats.tables.cells import ROW
from xliffeval.formats.tables.numbers import UNITS
from xliffeval.notices import Excerpt, Label, Notice
from xliffeval.segment import TEXTS

HEADER_WITHIN = 100
"""Rows."""

_CONTENT = {*TEXTS, *UNITS, *SCORES, "words", "qe"}
"""Without one of these, a table of ids and names holds no segments."""

Cells = Sequence[str | None]


def known_names(reading: Reading) -> list[str]:
    return list(dict.fromkeys([*reading.schema, *(UNITS if holds_segments(reading) else ())]))


def find_header(rows: Sequence[Cells], reading: Reading) -> tuple[int, int]:
    """How many known columns the likeliest header row names, and its index."""
    wanted = {header_key(name) for name in (*known_names(reading), *reading.columns.values())}
    best, at, widest = 0, 0, 0
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        keys = [found for found in map(header_key, row) if found]
        known = len(wanted.intersection(keys))
        # Under a row as wide as itself, one familiar word is data: "Source" in a glossary.
        if known > best and (known > 1 or len(keys) > widest):
            best, at = known, index
        elif not best and len(keys) > widest:
            at = index
        widest = max(widest, len(keys))
    return best, at


def name_columns(
    headers: Cells, columns: Sequence[pl.Series], rows: pl.Series, reading: Reading
) -> pl.DataFrame:
    """Known columns under our names, the others under their own, and the row numbers."""
    titles = [(header or "").strip() for header in headers]
    keys = [header_key(title) for title in titles]
    ours: dict[int, list[str]] = {}
    for name, header in reading.columns.items():
        if header_key(header) not in keys:
            error = InputError if find_header([headers], reading)[0] else WrongKindError
            said = "there is no column {header:q} to read as {name}. {listing} Name one of them in "
            values = {"header": Label(header), "name": Label(name), "listing": _listing(titles)}
            raise error(Notice("no-column", said + "--column.", **values))
        ours.setdefault(_place(header, titles, columns), []).append(name)
    mapped = set(ours)
    unit = _time_unit(keys, columns, reading) if holds_segments(reading) else "seconds"
    for name in dict.fromkeys(unit if name == "seconds" else name for name in reading.schema):
        if name not in reading.columns and header_key(name) in keys:
            place = _place(name, titles, columns)
            if place not in mapped:
                ours[place] = [name]
    found = {name for names in ours.values() for name in names}
    if not found or (holds_segments(reading) and found.isdisjoint(_CONTENT)):
        what = " as text, words or time" if ours else ""
        example = "source" if "source" in reading.schema else next(iter(reading.schema), "NAME")
        said = (
            f"no column has a name that is known here{what}. "
            "{listing} Rename them, or say which is which, as in --column {name}=HEADER."
        )
        raise WrongKindError(Notice("no-column", said, listing=_listing(titles), name=example))
    named = {ROW: rows}
    taken = {*reading.schema, *reading.columns, *(UNITS if unit != "seconds" else ())}
    for place, (title, column) in enumerate(zip(titles, columns, strict=True)):
        if place in ours:
            named |= dict.fromkeys(ours[place], column)
        elif title or column.null_count() < len(column):
            name = spare_name(title or f"column_{place + 1}", taken)
            taken.add(name)
            named[name] = column
    return pl.DataFrame(named)


def _time_unit(keys: Sequence[str], columns: Sequence[pl.Series], reading: Reading) -> str:
    """The one of the UNITS that the user names, or else the most exact that has values."""
    named = [unit for unit in UNITS if unit in reading.columns]
    if len(named) > 1:
        raise UsageError(Notice("usage", "--column names the time in two units. Keep one."))
    filled = (unit for unit in UNITS if unit in keys and columns[keys.index(unit)].count())
    return named[0] if named else next(filled, "seconds")


def holds_segments(reading: Reading) -> bool:
    """As against labels or ratings."""
    return reading.schema.keys() >= {*TEXTS, *SCORES}


def spare_name(title: str, taken: Collection[str]) -> str:
    """A name for a carried column that hides neither ours nor the working columns."""
    # Polars reads "*" and "^…$" as patterns.
    name = f"other{title}" if title[0] in "_*^\0" else title
    numbered = (f"other_{name}_{number}" for number in count(2))
    return next(spare for spare in chain([name, f"other_{name}"], numbered) if spare not in taken)


def _place(header: str, titles: Sequence[str], columns: Sequence[pl.Series]) -> int:
    places = [at for at, title in enumerate(titles) if header_key(title) == header_key(header)]
    places = [at for at in places if titles[at] == header] or places
    said, values = "{n} columns are called {header:q}", {"n": len(places), "header": Label(header)}
    if len(places) > 3:
        said += (
            ", as in a CAT tool's analysis, which holds no segments. To bill from an analysis, "
            "pass it to `price --analysis`."
        )
        raise WrongKindError(Notice("analysis", said, **values))
    if any(not columns[at].equals(columns[places[0]]) for at in places[1:]):
        raise InputError(Notice("same-header", said + ". Rename all but one.", **values))
    return places[0]


def _listing(titles: Sequence[str]) -> Notice:
    shown = ", ".join(f"“{title[:30]}”" for title in titles[:30] if title)
    return Notice("headers", "The headers are {headers}.", headers=Excerpt(shown or "empty"))
