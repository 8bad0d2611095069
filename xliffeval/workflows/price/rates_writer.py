"""Spells rates as a file that people can edit."""

import json
from collections.abc import Iterator, Mapping

from xliffeval.workflows.price.money import plain
from xliffeval.workflows.price.rates import BEST_MATCH, Rates
from xliffeval.workflows.price.rates_file import VERSION


def rates_text(rates: Rates, heading: str, remarks: Mapping[str, str] | None = None) -> str:
    """`remarks` are comments on the general bands, by name."""
    lines = [*(f"# {line}" for line in heading.splitlines()), f"version = {VERSION}"]
    if not rates.currency:
        lines.append('# currency = "EUR"')
    if all(part.rate is None for part in rates.parts):
        lines.append("# per_word = 0.10    # Remove the first #, and set your own rate.")
    return "\n".join([*lines, *_section(rates, "", remarks or {}), ""])


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _section(rates: Rates, prefix: str, remarks: Mapping[str, str]) -> Iterator[str]:
    if rates.aliases:
        yield f"aliases = [{', '.join(map(_quoted, rates.aliases))}]"
    if rates.currency:
        yield f"currency = {_quoted(rates.currency)}"
    if rates.rate is not None:
        yield f"per_{rates.unit} = {rates.rate:f}"
    if rates.minimum is not None:
        yield f"minimum = {rates.minimum:f}"
    matches = {
        "101" if step[:2] == (101, BEST_MATCH) else step.name: step.percent
        for step in sorted(rates.matches, reverse=True)
    }
    steps = {step.name: step.percent for step in sorted(rates.steps, reverse=rates.metric != "ter")}
    for name, grid, notes in (
        ("bands", {**matches, **rates.bands}, remarks),
        (f"mt_by_{rates.metric}", steps, {}),
    ):
        if grid:
            yield f"\n[{prefix}{name}]    # Percent of the rate that is paid. Others pay 100."
        for key, percent in grid.items():
            line = f"{key} = {plain(percent)}"
            yield f"{line:<20}# {notes[key]}" if key in notes else line
    inner = [
        *((f"pairs.{_quoted('>'.join(pair))}", own) for pair, own in rates.pairs.items()),
        *((f"vendors.{_quoted(vendor)}", own) for vendor, own in rates.vendors.items()),
    ]
    for name, own in inner:
        yield f"\n[{prefix}{name}]"
        yield from _section(own, f"{prefix}{name}.", {})
