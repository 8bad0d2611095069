"""Spells rates for people to edit: as a form's values, as TOML or as a spreadsheet."""

import io
import json
from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from xliffeval.workflows.price.money import plain
from xliffeval.workflows.price.rates import ANY, BEST_MATCH, UNITS, Rates
from xliffeval.workflows.price.rates_file import VERSION

_COLUMNS = {
    "Vendor": f"The vendor's name. {ANY} is for everybody: such rows give the general rates.",
    "Source": f"A name or code, such as English (UK) or en-GB. Empty or {ANY} is any language.",
    "Target": "Likewise. de covers de-DE and de-AT.",
    "Rate": "The full price of one unit.",
    "Unit": "word, character or hour. Empty is word.",
    "Currency": "A code such as EUR. A vendor has one currency.",
    "Minimum": "The least that the vendor is paid on one bill.",
    "Minimum per job": "The least that the vendor is paid for one job.",
    **dict.fromkeys(("101", "100", "95-99", "85-94", "75-84", "50-74"), ""),
    "Repetition": "The percent of the rate that is paid, as for each match band: 30%.",
    "MT": "To pay MT by its edits, add columns such as FMS 100, FMS 95-99 and FMS 85-94.",
    "Revision": "Revision is paid only where this is filled in.",
    "Asian words": "To pay Chinese, Japanese or Thai sources by the word: characters or gmx.",
    "Aliases": "The vendor's logins and folder names, with ; between them.",
}
_EMPTY = (
    "An empty cell takes the vendor's general row, then the general rates. Else a band pays 100."
)


class _Percent(Decimal):
    """A figure that a spreadsheet shows with a percent sign."""


def rates_mapping(rates: Rates) -> dict[str, Any]:
    """What `parse_rates` takes. Figures are Decimals."""
    matches = {
        "101" if step[:2] == (101, BEST_MATCH) else step.name: step.percent
        for step in sorted(rates.matches, reverse=True)
    }
    steps = sorted(rates.steps, reverse=rates.metric != "ter")
    found = {
        "aliases": list(rates.aliases),
        "currency": rates.currency,
        f"per_{rates.unit}": rates.rate,
        "minimum": rates.minimum,
        "minimum_per_job": rates.minimum_per_job,
        "asian_words": rates.asian_words,
        "bands": {**matches, **rates.bands},
        f"mt_by_{rates.metric}": {step.name: step.percent for step in steps},
        "pairs": {">".join(pair): rates_mapping(own) for pair, own in rates.pairs.items()},
        "vendors": {vendor: rates_mapping(own) for vendor, own in rates.vendors.items()},
    }
    return {key: value for key, value in found.items() if value not in (None, [], {})}


def rates_text(rates: Rates, heading: str, remarks: Mapping[str, str] | None = None) -> str:
    """`remarks` are comments on the general bands, by name."""
    lines = [*(f"# {line}" for line in heading.splitlines()), f"version = {VERSION}"]
    if not rates.currency:
        lines.append('# currency = "EUR"')
    if not rates.is_priced:
        lines.append("# per_word = 0.10    # Remove the first #, and set your own rate.")
    return "\n".join([*lines, *_section(rates_mapping(rates), "", remarks or {}), ""])


def _toml(value: Any) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


def _section(table: Mapping[str, Any], prefix: str, remarks: Mapping[str, str]) -> Iterator[str]:
    for key, value in table.items():
        if key in ("pairs", "vendors"):
            for name, own in value.items():
                yield f"\n[{prefix}{key}.{_toml(name)}]"
                yield from _section(own, f"{prefix}{key}.{_toml(name)}.", {})
        elif isinstance(value, dict):
            yield f"\n[{prefix}{key}]    # Percent of the rate that is paid. Others pay 100."
            for band, percent in value.items():
                line = f"{band} = {plain(percent)}"
                yield f"{line:<20}# {remarks[band]}" if key == "bands" and band in remarks else line
        else:
            yield f"{key} = {_toml(value)}"


def rates_workbook(rates: Rates) -> bytes:
    from xlsxwriter import Workbook

    rows = list(_rows(rates_mapping(rates), {"Vendor": ANY}))
    titles = list(dict.fromkeys([*_COLUMNS, *(title for row in rows for title in row)]))
    stream = io.BytesIO()
    as_text = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(stream, as_text) as book:
        # The same rates give the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet, bold = book.add_worksheet("Rates"), book.add_format({"bold": True})
        sheet.write_row(0, 0, titles, bold)
        percent = book.add_format({"num_format": "0.0#%"})
        for place, row in enumerate(rows, 1):
            for title, value in row.items():
                # Beside a rate in yen, a bare 30 could be a price.
                shown = (value / 100, percent) if isinstance(value, _Percent) else (value,)
                sheet.write(place, titles.index(title), *shown)
        for place, title in enumerate(titles):
            width = 24 if title in ("Vendor", "Aliases") else max(9, len(title) + 3)
            sheet.set_column(place, place, width)
        unit = titles.index("Unit")
        sheet.data_validation(1, unit, 2000, unit, {"validate": "list", "source": list(UNITS)})
        sheet.freeze_panes(1, 3)
        notes = book.add_worksheet("Help")
        for place, note in enumerate([*(n for n in _COLUMNS.items() if n[1]), ("", _EMPTY)]):
            notes.write_row(place, 0, note)
        notes.set_column(0, 0, 18, bold)
    return stream.getvalue()


def _rows(table: Mapping[str, Any], names: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    # A name that stood alone in its row would look like a note.
    row: dict[str, Any] = dict(names) if table else {**names, "Rate": "-"}
    for key, value in table.items():
        if key.startswith("per_"):
            row |= {"Rate": value, "Unit": key.removeprefix("per_")}
        elif key == "bands":
            row |= {"MT" if b == "mt" else b.capitalize(): _Percent(value[b]) for b in value}
        elif key.startswith("mt_by_"):
            metric = key.removeprefix("mt_by_").upper()
            row |= {f"{metric} {step}": _Percent(value[step]) for step in value}
        elif key not in ("pairs", "vendors"):
            title = key.replace("_", " ").capitalize()
            row[title] = "; ".join(value) if key == "aliases" else value
    if row != names or "pairs" not in table:
        yield row
    for pair, own in table.get("pairs", {}).items():
        source, target = pair.split(">")
        yield from _rows(own, {**names, "Source": source, "Target": target})
    for vendor, own in table.get("vendors", {}).items():
        yield from _rows(own, {"Vendor": vendor})
