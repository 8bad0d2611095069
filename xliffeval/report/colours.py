"""A band or a severity has one colour in every report, which nothing else is given."""

from collections.abc import Iterable

PLAIN = "#5b7f95"
"""For a chart's only series."""
_FIXED = {
    "mt": "#0072b2",
    "scratch": "#9aa3ab",
    "tm": "#238b45",
    "repetition": "#6a51a3",
    "revision": "#b39ddb",
    "non-translatable": "#d3d8dc",
    "unknown": "#c9b99b",
    "critical": "#7f0000",
    "major": "#ef4b3a",
    "minor": "#fcbba1",
}
# By the lowest match rate: the better the match, the darker the green.
_MATCHES = {101: "#00441b", 100: "#006d2c", 95: "#238b45", 85: "#41ab5d", 75: "#74c476"}
_LOW_MATCH = "#a1d99b"
# Far apart in lightness as well as hue, for people with colour blindness.
NAMES = (
    *("#e69f00", "#882255", "#17a8a8", "#d55e00", "#cc79a7", "#5c4220"),
    *("#e3d132", "#151f2b", "#f781e0", "#a0522d", "#8c8a1f", "#8fd9d9"),
)
ALL = (PLAIN, *_FIXED.values(), *_MATCHES.values(), _LOW_MATCH, *NAMES)


def fixed(name: str) -> str | None:
    """A step, as in `mt, FMS 85-94`, has its band's."""
    name = name.partition(", ")[0]
    lowest = name.partition("-")[0]
    if not lowest.isdecimal():
        return _FIXED.get(name)
    return next((colour for edge, colour in _MATCHES.items() if int(lowest) >= edge), _LOW_MATCH)


def of_names(names: Iterable[str]) -> dict[str, str]:
    """By the alphabet, so that an engine keeps its colour when its rank changes."""
    return {name: NAMES[place % len(NAMES)] for place, name in enumerate(sorted(set(names)))}
