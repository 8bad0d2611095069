"""Finds the header of a rates sheet, and says what each of its columns means."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import TypeAlias
from unicodedata import normalize

from xliffeval.bands import OTHER_BANDS
from xliffeval.formats.tables.headers import HEADER_WITHIN
from xliffeval.workflows.price.rates import METRICS, UNITS
from xliffeval.workflows.price.rates_file import RANGE, slip
from xliffeval.workflows.price.sheet_figures import (
    DISCOUNT,
    PAID,
    SCRATCH,
    SIGN,
    UNCLEAR,
    Cell,
    is_band,
)

Grid: TypeAlias = Sequence[Sequence[str]]
_HEADERS = {
    "vendor": "(vendor|supplier|translator|linguist|freelancer|resource)( name)?|name",
    "aliases": "alias(es)?|logins?",
    "source": "source( lang(uage)?)?|from",
    "target": "target( lang(uage)?)?|to",
    "pair": "(language )?(pair|combination)|languages",
    "rate": "(base |full |unit |translation )?(rate|price)",
    "unit": "unit|per",
    **{f"per_{unit}": f"(rate |price )?(per |/ ?){unit}|{unit}(ly)? rate" for unit in UNITS},
    "currency": "currency",
    "minimum": "min(imum)?( charge| fee)?( per bill)?",
    "minimum_per_job": "min(imum)?( charge| fee)? per job|job minimum",
    "asian_words": "asian words",
    "bands.102": "perfect ?match(es)?",
    "bands.101": "(in )?context( match(es)?)?|cm|ice( match(es)?)?",
    "bands.repetition": "repetitions?|reps?",
    "bands.mt": "mt|mtpe|pemt|machine translation|(mt )?post ?edit(ing)?",
    "bands.scratch": "scratch|new( words?)?|no match(es)?",
    "bands.non-translatable": "non ?translatables?",
    "bands.revision": "revision",
    "bands.unknown": "unknown",
}
_REMARKS = re.compile(
    r"^#(?!n/a|\w+[!?/])|\b(notes?|comments?|remarks?|e ?mail|phone|id|no$|number|date|since)\b"
)
_MEANING = re.compile(rf"\b(?:({PAID}|payable)|{DISCOUNT}s?|off|reductions?)\b", re.IGNORECASE)


def plain_words(header: str) -> str:
    return re.sub(r"[\s_.:-]+", " ", re.sub(r"\(%\)|%", "", header.casefold())).strip()


def _key(header: str) -> str | None:
    header = _MEANING.sub("", normalize("NFKC", header))
    if sign := _sign_in(header):
        header = re.sub(rf"(\bin )?{re.escape(sign)}", "", header)
    header = re.sub(r"(?<=\d)[.,]0+\b|\(\W*\)|\[\W*\]", "", header)
    plain = plain_words(header)
    if key := next((key for key, names in _HEADERS.items() if re.fullmatch(names, plain)), None):
        return key
    ranged = rf"(?:mt )?({'|'.join(METRICS)}|fuzzy|tm)? *({RANGE.pattern}) *(?:match(?:es)?)?"
    spaced = " ".join(re.sub(r"[()]", " ", header).casefold().split())
    if not (found := re.fullmatch(ranged, spaced)):
        return None
    if found[1] not in METRICS and plain.startswith("mt"):
        return None
    table = f"mt_by_{found[1]}" if found[1] in METRICS else "bands"
    return f"{table}.{re.sub('[ %]', '', found[2])}"


def _sign_in(header: str) -> str:
    """The currency in "Rate (EUR)". FMS and ICE are none."""
    from babel.numbers import is_currency

    signs = (sign for sign in re.findall(SIGN, header) if not sign.isalpha() or is_currency(sign))
    return next(signs, "")


def names_rate(keys: Collection[str]) -> bool:
    return any(key.startswith(("rate", "per_")) for key in keys)


def _heads_rates(keys: Collection[str]) -> bool:
    """An analysis has bands too, but says of no vendor or language whose they are."""
    is_price_list = SCRATCH in keys and not {"vendor", "pair", "target"}.isdisjoint(keys)
    return len(keys) > 1 and (names_rate(keys) or is_price_list)


def heads_grid(keys: Collection[str]) -> bool:
    """A bare number may be any figure."""
    return len({key for key in keys if is_band(key) and not key.partition(".")[2].isdigit()}) > 1


def header_row(grid: Grid, heads: Callable[[Collection[str]], bool] = _heads_rates) -> int | None:
    for at, row in enumerate(islice(grid, HEADER_WITHIN)):
        if heads([key for key in map(_key, row) if key]):
            return at
    return None


def said_by(header: str, titled_discounts: bool) -> dict[str, str]:
    """What a header says of the figures below it."""
    if word := _MEANING.search(header):
        meaning = PAID if word[1] else DISCOUNT
    else:
        meaning = UNCLEAR if titled_discounts else ""
    return {"sign": _sign_in(header), "meaning": meaning}


def column_keys(header: Mapping[int, Cell]) -> dict[int, str]:
    columns: dict[str, int] = {}
    for column, cell in header.items():
        key = _key(cell.text)
        if key and not is_band(key) and _MEANING.search(cell.text):
            continue
        if key and columns.setdefault(key, column) != column:
            said = "names the same column as {other}. Keep one."
            raise slip(cell.place, said, other=header[columns[key]].place)
    return {column: key for key, column in columns.items()}


def check_remark(cell: Cell, header: Cell | None) -> None:
    """A column that we do not know may hold remarks. Figures were meant to count."""
    title = plain_words(header.text) if header else ""
    meant = get_close_matches(title, [key.removeprefix("bands.") for key in _HEADERS], 1, 0.8)
    is_figure = re.fullmatch(
        rf"({SIGN})?\W*\d[\d.,\s]*([eE][+-]?\d+|[a-zA-Z]{{3}}|{SIGN})?\W*", cell.text
    )
    if _REMARKS.search(title) or not (meant or is_figure):
        return
    if header is None:
        raise slip(cell.place, "holds a figure, but its column has no name. Give it one.")
    guess = f"Did you mean {meant[0]}?" if meant else f"Bands are 85-94, {', '.join(OTHER_BANDS)}."
    said = f"is {{value:q}}, which is no column of a rates sheet. {guess} To skip it, put # first."
    raise slip(header.place, said, header.text)
