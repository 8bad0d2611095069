"""Finds the built-in back-end and the plugins, and reads their options."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from xliffeval.errors import UsageError
from xliffeval.notices import Excerpt, Notice
from xliffeval.plugins import load_plugins
from xliffeval.workflows.qe.interface import Backend
from xliffeval.workflows.qe.light import BACKEND

DEFAULT = BACKEND.name


class Registry(NamedTuple):
    backends: dict[str, Backend]
    broken: list[Notice]
    """A warning for each plugin that did not load."""


@cache
def registry() -> Registry:
    found = {DEFAULT: BACKEND}

    def take(backend: Backend) -> None:
        if not isinstance(backend, Backend):
            raise TypeError("its entry point is not a Backend")
        if found.setdefault(backend.name, backend) is not backend:
            raise ValueError(f"another back-end is named {backend.name}")

    return Registry(found, load_plugins("xliffeval.qe", take))


def absence(name: str) -> Notice:
    """What to tell somebody who needs a back-end that is not here."""
    backends, broken = registry()
    said = "back-end {name:q} is not installed; there is {known}."
    if name == "neural":
        said += " Install it with `pip install ./plugins/neural-qe`."
    missing = Notice("no back-end", said, name=Excerpt(name), known=list(backends))
    return Notice(missing.kind, "{all:sentences}", all=[missing, *broken])


def backend_named(name: str) -> Backend:
    if backend := registry().backends.get(name.strip().lower()):
        return backend
    raise UsageError(Notice("usage", "The {missing}", missing=absence(name)))


def with_defaults(backend: Backend, given: Mapping[str, Any]) -> dict[str, Any]:
    """The back-end's options, with the user's values in the types of the defaults."""
    options = dict(backend.options)
    for spelled, value in given.items():
        name = spelled.replace("-", "_")
        if name not in options:
            known = ", ".join(options) or "none"
            said = "The {backend} back-end has no option {name}. It has {known}."
            raise UsageError(
                Notice("usage", said, backend=backend.name, name=Excerpt(name), known=known)
            )
        try:
            options[name] = typed = type(options[name])(str(value))
            if isinstance(typed, float) and not math.isfinite(typed):
                raise ValueError(typed)
        except ValueError as error:
            said = "The option {name} is {value:q}. Give a value like {default}."
            raise UsageError(
                Notice(
                    "usage", said, name=name, value=Excerpt(value), default=backend.options[name]
                )
            ) from error
    return options
