"""Edit rates, productivity gains and fair prices for post-editing, from CAT-tool files.

The functions mirror the commands. Each is imported when first used, so that a command loads only
the libraries that it needs.
"""

from importlib import import_module
from typing import Any

from xliffeval.version import __version__

_MODULES = {
    "workflows.read.api": ["read"],
    "workflows.analyze.api": ["analyze"],
    "workflows.convert.api": ["convert"],
    "workflows.formats.api": ["list_formats"],
    "workflows.price.api": ["price"],
    "workflows.compare.api": ["compare"],
    "workflows.review.api": ["review_sheets", "review_ratings", "review_errors", "review_spans"],
    "workflows.match.api": ["match"],
    "workflows.prepare.api": ["prepare"],
    "workflows.gate.api": ["gate"],
    "workflows.qe.api": ["qe_train", "qe_predict"],
    "report.save": ["save"],
    "result": ["Result"],
    "errors": ["XliffevalError", "UsageError", "InputError", "OutputError"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'xliffeval' has no attribute {name!r}")
    return getattr(import_module(f"xliffeval.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
