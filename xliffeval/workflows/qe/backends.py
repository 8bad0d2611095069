"""Finds the built-in back-end and the plugins, and reads their options."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from xliffeval.errors import UsageError
from xliffeval.notices import Notice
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


def absence(name: str) -> str:
    """What to tell somebody who needs a back-end that is not here."""
    backends, broken = registry()
    step = " Install it with `pip install ./plugins/neural-qe`." if name == "neural" else ""
    said = f"back-end {name!r} is not installed; there is {', '.join(backends)}.{step}"
    return " ".join([said, *broken])


def backend_named(name: str) -> Backend:
    if backend := registry().backends.get(name.strip().lower()):
        return backend
    raise UsageError(f"The {absence(name)}")


def with_defaults(backend: Backend, given: Mapping[str, Any]) -> dict[str, Any]:
    """The back-end's options, with the user's values in the types of the defaults."""
    options = dict(backend.options)
    for spelled, value in given.items():
        name = spelled.replace("-", "_")
        if name not in options:
            known = ", ".join(options) or "none"
            raise UsageError(f"The {backend.name} back-end has no option {name}. It has {known}.")
        try:
            options[name] = typed = type(options[name])(str(value))
            if isinstance(typed, float) and not math.isfinite(typed):
                raise ValueError(typed)
        except ValueError as error:
            raise UsageError(
                f"The option {name} is {value!r}. Give a value like {backend.options[name]}."
            ) from error
    return options
