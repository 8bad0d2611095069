"""Finds the built-in formats and the plugins, and picks the one for a file."""

import pkgutil
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import NamedTuple

from xliffeval import formats
from xliffeval.errors import InputError
from xliffeval.formats.interface import Format, Probe


class Registry(NamedTuple):
    formats: list[Format]
    broken: list[str]
    """A warning for each plugin that did not load."""


@cache
def registry() -> Registry:
    found: list[Format] = []
    broken = []
    for module in pkgutil.iter_modules(formats.__path__, "xliffeval.formats."):
        found += getattr(import_module(module.name), "FORMATS", ())
    for plugin in entry_points(group="xliffeval.formats"):
        try:
            offered = list(plugin.load())
            if not all(isinstance(entry, Format) for entry in offered):
                raise TypeError("its entry point is not a list of Format objects")
            found += offered
        except (Exception, SystemExit) as error:
            broken.append(f"The plugin {plugin.name} did not load and is left out: {error!r}")
    return Registry(sorted(found, key=lambda entry: entry.rank), broken)


def identify(probe: Probe, warnings: list[str]) -> Format | None:
    """The format that claims the file, if any."""
    for entry in registry().formats:
        try:
            if entry.claims(probe):
                return entry
        except InputError:
            raise
        except Exception as error:
            warnings.append(f"The {entry.name} reader failed and was passed over: {error!r}")
    return None


def named(name: str) -> Format | None:
    return next((entry for entry in registry().formats if entry.name == name), None)


def writer_for(suffix: str) -> Format | None:
    """The first format that writes files with this suffix."""
    writers = (entry for entry in registry().formats if entry.write)
    return next((entry for entry in writers if suffix.lower() in entry.extensions), None)
