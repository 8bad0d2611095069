"""Defaults for the options, from xliffeval.toml."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from xliffeval.errors import InputError, UsageError
from xliffeval.intake.documents import read_toml
from xliffeval.settings import Settings

_SHARED = {field.name for field in fields(Settings)} - {"base", "executor", "progress"}
_SHARED |= {"column", "no_text", "anonymize"}


def defaults(
    path: Path, name: str, command: click.Command, commands: Collection[str]
) -> dict[str, Any]:
    """Top-level keys hold for every command that has the option, a `[command]` table for one."""
    try:
        content = _respelled(read_toml(path))
    except InputError as error:
        raise UsageError(str(error)) from error
    for key in content.keys() - _SHARED - set(commands):
        raise UsageError(
            f"{path}: {key} is not a setting of all commands. If it is one command's option, put "
            f"it under that command's heading, such as [{name}]."
        )
    shared = {key: value for key, value in content.items() if key in _SHARED}
    return _for_command(path, command, shared, content.get(name, {}))


def _respelled(content: Mapping[str, Any]) -> dict[str, Any]:
    return {key.lower().lstrip("-").replace("-", "_"): value for key, value in content.items()}


def _for_command(
    path: Path, command: click.Command, shared: dict[str, Any], own: Any
) -> dict[str, Any]:
    if not isinstance(own, dict):
        raise UsageError(f"{path}: a command's name must be a heading in square brackets.")
    own = _respelled(own)
    options = {
        spelling: option
        for option in command.params
        if isinstance(option, click.Option)
        for spelling in _respelled(dict.fromkeys([option.name or "", *option.opts]))
    }
    children = command.commands if isinstance(command, click.Group) else {}
    for key in own.keys() - options.keys() - children.keys():
        raise UsageError(f"{path}: this command has no option {key}. See its --help.")
    found: dict[str, Any] = {
        name: _for_command(path, child, shared, own.get(name, {}))
        for name, child in children.items()
    }
    for key, value in (shared | own).items():
        if option := options.get(key):
            found[option.name or ""] = _as_typed(value, option, path.parent)
    return found


def _as_typed(value: Any, option: click.Option, folder: Path) -> Any:
    """As it would be typed on the command line. Paths start from the settings file."""
    if isinstance(value, dict):
        value = [f"{key}={item}" for key, item in value.items()]
    items = [str(item) for item in (value if isinstance(value, list) else [value])]
    if isinstance(option.type, click.Path):
        items = [item and str(folder / item) for item in items]
    return items if option.multiple else ",".join(items)
