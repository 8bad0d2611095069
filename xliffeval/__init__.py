"""Edit rates, productivity gains and fair prices for post-editing, from CAT-tool files.

The functions mirror the commands. Each is imported when first used, so that a command loads only
the libraries that it needs.
"""

from importlib import import_module
from typing import Any

from xliffeval.version import __version__

_MODULES = {
    "api.read": ["read"],
    "api.analyze": ["analyze"],
    "api.convert": ["convert"],
    "api.formats": ["list_formats"],
    "api.price": ["price"],
    "api.compare": ["compare"],
    "api.review": ["review_sheets", "review_ratings", "review_errors", "review_spans"],
    "api.match": ["match"],
    "api.prepare": ["prepare"],
    "api.gate": ["gate"],
    "api.qe": ["qe_train", "qe_predict"],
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
