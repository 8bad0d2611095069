"""Loads what other packages offer under an entry point group."""

from collections.abc import Callable
from importlib.metadata import entry_points
from typing import Any

from xliffeval.notices import Excerpt, Notice


def load_plugins(group: str, take: Callable[[Any], None]) -> list[Notice]:
    """Hands each to `take`, which raises to refuse it. Returns a warning for each that failed."""
    broken = []
    for plugin in entry_points(group=group):
        try:
            take(plugin.load())
        except (Exception, SystemExit) as error:
            said = "The plugin {name} did not load and is left out: {error}"
            broken.append(Notice("plugin", said, name=plugin.name, error=Excerpt(repr(error))))
    return broken
