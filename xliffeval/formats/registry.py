"""Finds the built-in formats and the plugins, and picks the one for a file."""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import NamedTuple

from xliffeval import formats
from xliffeval.errors import InputError
from xliffeval.formats.interface import Format, Probe
from xliffeval.notices import Excerpt, Notice
from xliffeval.plugins import load_plugins


class Registry(NamedTuple):
    formats: list[Format]
    broken: list[Notice]
    """A warning for each plugin that did not load."""


@cache
def registry() -> Registry:
    found: list[Format] = []
    for module in pkgutil.iter_modules(formats.__path__, "xliffeval.formats."):
        found += getattr(import_module(module.name), "FORMATS", ())

    def take(offered: Iterable[Format]) -> None:
        offered = list(offered)
        if not all(isinstance(entry, Format) for entry in offered):
            raise TypeError("its entry point is not a list of Format objects")
        found.extend(offered)

    broken = load_plugins("xliffeval.formats", take)
    return Registry(sorted(found, key=lambda entry: entry.rank), broken)


def identify(probe: Probe, warnings: list[Notice]) -> Format | None:
    """The format that claims the file, if any."""
    for entry in registry().formats:
        try:
            if entry.claims(probe):
                return entry
        except InputError:
            raise
        except Exception as error:
            said = "The {name} reader failed and was passed over: {error}"
            warnings.append(Notice("plugin", said, name=entry.name, error=Excerpt(repr(error))))
    return None


def format_named(name: str) -> Format | None:
    return next((entry for entry in registry().formats if entry.name == name), None)


def writer_for(suffix: str) -> Format | None:
    """The first format that writes files with this suffix. A table for a reviewer comes last."""
    writers = [entry for entry in registry().formats if entry.write]
    writers.sort(key=lambda entry: entry.role == "review")
    return next((entry for entry in writers if suffix.lower() in entry.extensions), None)
