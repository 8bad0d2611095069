"""Checks the keys and figures of rates, and refuses whatever in them could be a slip."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from xliffeval.bands import OTHER_BANDS
from xliffeval.columns import decimals_of
from xliffeval.errors import InputError, UsageError, XliffevalError
from xliffeval.languages import language_tag, primary
from xliffeval.notices import Excerpt, Label, Notice
from xliffeval.workflows.price.money import TWO_WAYS, both_ways, rounded
from xliffeval.workflows.price.rates import (
    ANY,
    ASIAN_WORDS,
    BEST_MATCH,
    METRICS,
    UNITS,
    Pair,
    Rates,
    Step,
)

VERSION = 1
MAX_PERCENT = 200
MAX_AMOUNT = 10**9

_MINIMUMS = ("minimum", "minimum_per_job")
_PRICES = [
    *(f"per_{unit}" for unit in UNITS),
    *(*_MINIMUMS, "asian_words", "bands"),
    *(f"mt_by_{name}" for name in METRICS),
]
_OF_VENDOR = [*_PRICES, "currency", "pairs", "aliases"]
_OF_FILE = [*_PRICES, "currency", "pairs", "vendors", "version"]
_PLACES = {
    "at the top of the file, above every [heading]": _OF_FILE,
    "directly under a [vendors.NAME] heading": _OF_VENDOR,
}
RANGE = re.compile(r"(\d{1,3})\s*%?\s*(?:[-–—]\s*(\d{1,3})\s*%?|(\+))?", re.ASCII)
_LANGUAGE = r"(\*|[a-z]{2,3}(?:[-_][a-z0-9]{2,8})*)"
_PAIR = re.compile(rf"{_LANGUAGE}\s*(?:-?>|→)\s*{_LANGUAGE}", re.IGNORECASE)
# Countries' codes and other slips that are no language's code, so that no file would fit them.
_MEANT = {"cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "jp": "ja", "sp": "es", "ua": "uk"}
_MEANT |= {"gb": "en", "us": "en", "ge": "de", "il": "he", "mx": "es", "rs": "sr", "vn": "vi"}


def slip(key: str, template: str, value: Any = "", other: str = "") -> XliffevalError:
    """About a key of the rates, or an option, whose name comes before the template."""
    values = {"value": Excerpt(value), "other": Label(other)}
    if key.startswith("--"):
        return UsageError(Notice("usage", f"{key} {template}", **values))
    return InputError(Notice("rates", f"{{key}} {template}", key=Label(key), **values))


def parse_rates(content: Mapping[str, Any]) -> Rates:
    if (version := content.get("version", VERSION)) != VERSION:
        raise slip("version", f"is {{value}}, and this xliffeval reads version {VERSION}.", version)
    rates = _section(content, "", _OF_FILE)
    owners: dict[str, str] = {}
    for vendor, own in rates.vendors.items():
        for name in (vendor, *own.aliases):
            if (other := owners.setdefault(name.casefold(), vendor)) != vendor:
                said = "and {other} both go by {value}. Keep it for one."
                raise slip(f"vendors.{vendor}", said, name, f"vendors.{other}")
    _check_minimums(rates, "", None)
    return rates


def _check_minimums(rates: Rates, where: str, currency: str | None) -> None:
    currency = rates.currency or currency
    for key in _MINIMUMS:
        if (least := getattr(rates, key)) and least != rounded(least, decimals_of(currency)):
            raise slip(f"{where}{key}", "is {value}, finer than the currency.", least)
    for pair, own in rates.pairs.items():
        _check_minimums(own, f"{where}pairs.{'>'.join(pair).lower()}.", currency)
    for vendor, own in rates.vendors.items():
        _check_minimums(own, f"vendors.{vendor}.", currency)


def number(value: Any, key: str) -> Decimal:
    """A number of 0 or more, also from a quoted "0,10" or "70%"."""
    text = str(value).strip().removesuffix("%").strip()
    if "," in text:
        refuse_two_ways(text, key)
    try:
        found = Decimal(text.replace(",", "."))
    except ArithmeticError:
        found = Decimal("nan")
    if not found.is_finite():
        raise slip(key, "is not a number. Write one such as 70 or 0.10.")
    if found < 0:
        raise slip(key, "is {value}, and cannot be negative.", value)
    if found > MAX_AMOUNT:
        raise slip(key, f"is {{value}}, above the limit of {MAX_AMOUNT:,}.", value)
    return abs(found)


def refuse_two_ways(figure: str, key: str) -> None:
    if TWO_WAYS.fullmatch(figure):
        said = "is {value}, which can be read two ways. Write {other}."
        raise slip(key, said, figure, both_ways(figure))


def unit_rate(value: Any, key: str) -> Decimal:
    if not (rate := number(value, key)):
        raise slip(key, "is 0, so nothing would be paid. Write the full rate.")
    return rate


def _entries(table: Any, where: str) -> Iterator[tuple[str, str, Any]]:
    """Each key without its padding, its full name for messages, and its value."""
    if not isinstance(table, Mapping):
        raise slip(where, "must be a heading in square brackets: [{key}].")
    seen = set()
    for key, value in table.items():
        name = str(key).strip()
        path = f"{where}.{name}" if where else name
        if _spelling(name) in seen:
            raise slip(path, "is there twice. Keep one.")
        seen.add(_spelling(name))
        yield name, path, value


def _spelling(key: str) -> str:
    return re.sub(r"[\s_-]+", "_", key.casefold())


def _unknown(name: str, path: str, known: Collection[str]) -> XliffevalError:
    key = _spelling(name)
    if places := [place for place, keys in _PLACES.items() if key in keys]:
        return slip(path, f"is in the wrong place. Put {key} {', or '.join(places)}.")
    guess = "".join(f" Did you mean {word}?" for word in get_close_matches(key, known, 1))
    return slip(path, f"is not a key of a rates file.{guess} Here it may be {', '.join(known)}.")


def _section(table: Any, where: str, known: Collection[str]) -> Rates:
    found: dict[str, Any] = {}
    for name, path, value in _entries(table, where):
        key = _spelling(name)
        if key not in known:
            raise _unknown(name, path, known)
        if key.startswith("per_"):
            if "unit" in found:
                raise slip(path, f"and per_{found['unit']} are both set. Keep one.")
            found |= {"unit": key.removeprefix("per_"), "rate": unit_rate(value, path)}
        elif key.startswith("mt_by_"):
            if "metric" in found:
                raise slip(path, f"and mt_by_{found['metric']} are both set. Keep one.")
            if steps := _grid(value, path, (), 100)[0]:
                found |= {"metric": key.removeprefix("mt_by_"), "steps": steps}
        elif key == "bands":
            found["matches"], found["bands"] = _grid(value, path, OTHER_BANDS, BEST_MATCH)
        elif key in _MINIMUMS:
            found[key] = number(value, path)
        elif key == "asian_words":
            found[key] = str(value).strip().lower()
            if found[key] not in ASIAN_WORDS:
                raise slip(path, f"is {{value:q}}. Write {' or '.join(ASIAN_WORDS)}.", value)
        elif key == "currency":
            found[key] = currency_code(value, path)
        elif key == "aliases":
            found[key] = _aliases(value, path)
        elif key == "pairs":
            found[key] = _pairs(value, path)
        elif key == "vendors":
            found[key] = {v: _section(own, at, _OF_VENDOR) for v, at, own in _entries(value, path)}
    return Rates(**found)


def currency_code(value: Any, key: str) -> str:
    code = unicodedata.normalize("NFKC", value).strip().strip(".") if isinstance(value, str) else ""
    if not re.fullmatch(r"[^\d\s]{1,5}", code):
        raise slip(key, 'is not a currency. Write a code such as "EUR".')
    return code.upper() if len(code) == 3 else code


def _aliases(value: Any, path: str) -> list[str]:
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) and name.strip() and name.isprintable() for name in names):
        raise slip(path, "must be a list of names, with single quotes around a backslash.")
    return [name.strip() for name in names]


def _pairs(table: Any, where: str) -> dict[Pair, Rates]:
    pairs = {}
    for name, path, own in _entries(table, where):
        if not (codes := _PAIR.fullmatch(name)):
            raise slip(
                path, f'is not a language pair. Write codes, as in "en>de", with {ANY} for any.'
            )
        for code in codes.groups():
            if meant := _MEANT.get(primary(code)):
                raise slip(path, f"has {{value}}, no language's code. Did you mean {meant}?", code)
        if (pair := (language_tag(codes[1]), language_tag(codes[2]))) in pairs:
            raise slip(path, "is there twice. Keep one.")
        pairs[pair] = _section(own, path, _PRICES)
    return pairs


def _grid(
    table: Any, where: str, names: Collection[str], best: int
) -> tuple[list[Step], dict[str, Decimal]]:
    ranges: list[tuple[Step, str]] = []
    named = {}
    for name, path, value in _entries(table, where):
        ends, band = RANGE.fullmatch(name), _spelling(name).replace("_", "-")
        if not ends and band not in names:
            raise _unknown(name, path, [*names, "a whole number, or a range such as 85-94"])
        percent = number(value, path)
        if 0 < percent < 1 or percent > MAX_PERCENT:
            said = "is {value}. Write the percent that is paid, such as 70: 0, or from 1 to "
            raise slip(path, f"{said}{MAX_PERCENT}.", value)
        if not ends:
            named[band] = percent
            continue
        low, high = int(ends[1]), best if ends[3] else int(ends[2] or ends[1])
        if not low <= high <= best:
            raise slip(path, f"must run from low to high, between 0 and {best}.")
        ranges.append((Step(low, high, percent), path))
    ranges.sort()
    for (lower, one), (upper, other) in pairwise(ranges):
        if lower.high >= upper.low:
            raise slip(one, "and {other} overlap at {value}. Change one of them.", upper.low, other)
    steps = [step for step, _ in ranges]
    if steps and steps[-1].high == BEST_MATCH - 1:
        steps[-1] = steps[-1]._replace(high=BEST_MATCH)
    return steps, named
