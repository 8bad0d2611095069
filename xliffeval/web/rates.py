"""The form for rates: a card for everybody, and one for each vendor or language pair."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

from xliffeval.errors import InputError
from xliffeval.notices import Label, Notice
from xliffeval.workflows.price.money import one_way
from xliffeval.workflows.price.presets import PRESETS, preset_rates
from xliffeval.workflows.price.rates import ANY, Rates
from xliffeval.workflows.price.rates_file import parse_rates, slip
from xliffeval.workflows.price.rates_writer import rates_mapping
from xliffeval.workflows.price.sheet_figures import (
    Cell,
    check_amount,
    currency_of,
    fits,
    is_amount,
    without_sign,
)

Scope: TypeAlias = dict[str, Any]
"""One card: `vendor`, `source` and `target` if it has them, `unit` and `rate`, `metric`, the rows
of `bands` and `steps`, and the rates file's other keys as they are."""

_OF_THE_FORM = ("vendor", "source", "target", "unit", "rate", "metric", "bands", "steps")
_PLACES = {
    r"^vendors\.": "for ",
    r"^pairs\.": "for the pair ",
    r"\.pairs\.": " and the pair ",
    r"(?<=.)\.(?=per_|minimum|bands\.|mt_by_|currency$|aliases$)": ", ",
    r"minimum_per_job$": "the minimum for each job",
    r"per_(word|character|hour)$": "the full rate",
    r"bands\.": "the band ",
    r"mt_by_\w+\.": "the score ",
    r"(minimum|currency)$": r"the \1",
}


def scopes_of(rates: Rates) -> list[Scope]:
    return list(_scopes(rates_mapping(rates), {}))


def presets() -> dict[str, Scope]:
    return {name: scopes_of(preset_rates(name))[0] for name in PRESETS}


def _scopes(section: Mapping[str, Any], whose: Scope) -> Iterator[Scope]:
    scope = dict(whose)
    for key, value in section.items():
        if key.startswith("per_"):
            scope |= {"unit": key.removeprefix("per_"), "rate": _typed(value)}
        elif key.startswith("mt_by_"):
            scope |= {"metric": key.removeprefix("mt_by_"), "steps": _rows(value)}
        elif key == "bands":
            scope[key] = _rows(value)
        elif key not in ("pairs", "vendors"):
            scope[key] = _typed(value)
    yield scope
    for pair, own in section.get("pairs", {}).items():
        source, target = pair.split(">")
        yield from _scopes(own, whose | {"source": source, "target": target})
    for vendor, own in section.get("vendors", {}).items():
        yield from _scopes(own, {"vendor": vendor})


def _typed(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(value)
    return one_way(f"{value:f}") if isinstance(value, Decimal) else str(value)


def _rows(grid: Mapping[str, Any]) -> list[list[str]]:
    return [[name, _typed(percent)] for name, percent in grid.items()]


def rates_of(scopes: Sequence[Scope]) -> Rates | None:
    """None if the form is empty."""
    content: dict[str, Any] = {}
    seen = set()
    for scope in scopes:
        vendor, source, target = (scope.get(key, "").strip() for key in _OF_THE_FORM[:3])
        pair = f"{source or ANY}>{target or ANY}" if source or target else ""
        terms = _terms(scope)
        if (vendor, pair) in seen and terms:
            raise _twice(" ".join(filter(None, [vendor, pair])))
        seen.add((vendor, pair))
        section = content.setdefault("vendors", {}).setdefault(vendor, {}) if vendor else content
        if pair:
            section = section.setdefault("pairs", {}).setdefault(pair, {})
        section.update(terms)
    try:
        _take_signs(content, content, "")
        for vendor, own in content.get("vendors", {}).items():
            _take_signs(own, own, f"vendors.{vendor}.", content.get("currency", ""))
        return parse_rates(content) if content else None
    except InputError as error:
        key = error.notice.values.get("key")
        spoken = error.notice.with_private(lambda name: _spoken(name) if name is key else name)
        raise InputError(spoken) from error


def _take_signs(terms: dict[str, Any], payee: dict[str, Any], where: str, usual: str = "") -> None:
    """The sign in "0,10 €" gives the currency where none is typed, and must agree where one is."""
    for key in [key for key in terms if is_amount(key)]:
        cell = without_sign(Cell(terms[key].strip(), where + key))
        check_amount(cell)
        if not cell.sign:
            continue
        currency = payee.get("currency") or usual or payee.setdefault("currency", cell.sign)
        if not fits(cell.sign, currency_of(currency)):
            said = "is {value}, but the bill is in another currency. Make the two agree."
            raise slip(cell.place, said, terms[key])
        terms[key] = cell.text
    for pair, own in terms.get("pairs", {}).items():
        _take_signs(own, payee, f"{where}pairs.{pair}.", usual)


def _spoken(key: str) -> Label:
    """A key of the rates file, such as vendors.a.bands.mt, as a place in the form."""
    for pattern, words in _PLACES.items():
        key = re.sub(pattern, words, key)
    return Label(key[:1].upper() + key[1:])


def _terms(scope: Scope) -> dict[str, Any]:
    terms = {k: v.strip() for k, v in scope.items() if k not in _OF_THE_FORM and v.strip()}
    if "aliases" in terms:
        terms["aliases"] = [name for name in terms["aliases"].splitlines() if name.strip()]
    if scope.get("rate", "").strip():
        terms[f"per_{scope['unit']}"] = scope["rate"]
    if bands := _grid(scope.get("bands", ())):
        terms["bands"] = bands
    if scope.get("metric") and (steps := _grid(scope.get("steps", ()))):
        terms[f"mt_by_{scope['metric']}"] = steps
    return terms


def _grid(rows: Sequence[Sequence[str]]) -> dict[str, str]:
    grid = {}
    for name, percent in rows:
        if not percent.strip():
            continue
        if not name.strip():
            raise InputError(Notice("rates", "--rates has a percentage without its range."))
        if name.strip() in grid:
            raise _twice(name)
        grid[name.strip()] = percent
    return grid


def _twice(name: str) -> InputError:
    if not name:
        return InputError(Notice("rates", "--rates has a price without its vendor or languages."))
    return InputError(Notice("rates", "--rates has {name:q} twice. Keep one.", name=Label(name)))
