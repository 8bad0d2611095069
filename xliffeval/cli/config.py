"""Defaults for the options, from xliffeval.toml."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import click

from xliffeval.errors import InputError, UsageError
from xliffeval.intake.other_files import read_toml
from xliffeval.options import declarations
from xliffeval.settings import RedactionOptions, Settings

_SHARED = {"column", *declarations(Settings), *declarations(RedactionOptions)}


def defaults(
    path: Path, name: str, command: click.Command, commands: Collection[str]
) -> dict[str, Any]:
    """Top-level keys hold for every command that has the option, a `[command]` table for one."""
    try:
        content = _respelled(read_toml(path))
    except InputError as error:
        raise UsageError(str(error)) from error
    if unknown := sorted(content.keys() - _SHARED - set(commands)):
        raise UsageError(
            f"{path}: {unknown[0]} is not a setting of all commands. If it is one command's "
            f"option, put it under that command's heading, such as [{name}]."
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
    options = [option for option in command.params if isinstance(option, click.Option)]
    by_name = {option.name or "": option for option in options}
    by_flag = _respelled({flag: option for option in options for flag in option.opts})
    children = command.commands if isinstance(command, click.Group) else {}
    if unknown := sorted(own.keys() - by_name.keys() - by_flag.keys() - children.keys()):
        raise UsageError(f"{path}: this command has no option {unknown[0]}. See its --help.")
    found: dict[str, Any] = {
        name: _for_command(path, child, shared, own.get(name, {}))
        for name, child in children.items()
    }
    for key, value in (*shared.items(), *own.items()):
        # A table of `columns` maps headers, as in Python. A command's own list is --columns.
        is_keyword = isinstance(value, dict) or value is not own.get(key)
        if option := ((by_flag | by_name) if is_keyword else (by_name | by_flag)).get(key):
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
