"""Grids that are in use, as starting points for a rates file."""

from typing import Any

from xliffeval.workflows.price.rates import Rates
from xliffeval.workflows.price.rates_file import parse_rates

_BANDS = ("101", "repetition", "100", "95-99", "85-94", "75-84")


def _grid(*percents: int, **others: int) -> dict[str, Any]:
    return {"bands": dict(zip(_BANDS, percents, strict=True)) | others}


PRESETS = {
    "matecat": _grid(0, 30, 30, 60, 60, 60, mt=72),
    "post-edit-compare": _grid(0, 0, 0, 20, 65, 75)
    | {"mt_by_pem": {"100": 0, "95-99": 20, "85-94": 65, "75-84": 75}},
    "trados-classic": _grid(30, 30, 30, 60, 60, 100),
    "thirds": _grid(33, 33, 33, 66, 66, 66),
    "xtm": _grid(20, 30, 30, 80, 85, 90),
    "freelancer": _grid(0, 20, 20, 50, 50, 100),
    "unpaid-matches": _grid(0, 0, 0, 30, 70, 70),
}


def preset_rates(name: str) -> Rates:
    return parse_rates(PRESETS[name])
