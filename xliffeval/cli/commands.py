"""Makes each command of its public function's declared options."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any

import click

from xliffeval.cli.output import Output, progress_bar
from xliffeval.errors import UsageError
from xliffeval.options import Declared, declarations, options_of
from xliffeval.result import Result
from xliffeval.workflows import COMMANDS, public_function

_TYPES = {"integer": int, "number": float, "path": click.Path(), "paths": click.Path()}


def build(name: str) -> click.Command:
    summary, functions = COMMANDS[name]
    if len(functions) == 1:
        return _command(name, public_function(functions[0]))
    children = [_command(f.removeprefix(f"{name}_"), public_function(f)) for f in functions]
    return click.Group(name, children, help=summary)


def _command(name: str, function: Callable[..., Result]) -> click.Command:
    options = options_of(function)
    own, keywords = declarations(options), {field.name for field in fields(options)}
    shown = {key: declarations(Output)[key] for key in _output_options(function)}

    def run(**arguments: Any) -> None:
        output = Output(**{key: arguments.pop(key) for key in shown})
        if "paths" in shown and arguments.get("split_by") and not output.paths:
            raise UsageError("--split-by vendor needs a name for the bills, such as -o bill.xlsx.")
        written = [each for each in own.values() if each.option.writes and arguments[each.name]]
        if written and output.anonymize:
            flag = written[0].flag
            raise UsageError(f"{flag} writes real names, so it cannot go with --anonymize.")
        with progress_bar() as progress:
            automatic = {"progress": progress, "text": output.needs_text}
            result = function(**arguments, **{k: v for k, v in automatic.items() if k in keywords})
        for path in (arguments[each.name] for each in written if each.kind == "path"):
            if Path(path).is_file():
                click.echo(f"Wrote {path}", err=True)
        output.present(result)

    parameters = [_parameter(each) for each in (*own.values(), *shown.values())]
    return click.Command(name, callback=run, params=parameters, help=inspect.getdoc(options))


def _output_options(function: Callable[..., Result]) -> Iterator[str]:
    """Where -o names what the command itself makes, its result goes to --report."""
    own = declarations(options_of(function))
    if "output" in own:
        yield "report"
    elif own:
        yield from ("paths", "no_text", "anonymize")
    yield "as_json"


def _parameter(declared: Declared) -> click.Parameter:
    option, kind, default = declared.option, declared.kind, declared.default
    if option.argument:
        metavar = f"{option.metavar}..."
        return click.Argument(
            [declared.name], nargs=-1, required=default is MISSING, metavar=metavar
        )
    flags, details = list(declared.flags), dict[str, Any](help=option.help)
    if kind == "switch":
        if default:
            flags[0] += f"/--no-{flags[0][2:]}"
        details |= {"is_flag": True, "default": default, "show_default": default}
        return click.Option([*flags, declared.name], **details)
    if kind in ("names", "paths", "pairs"):
        details |= {"multiple": True, "callback": _pairs if kind == "pairs" else None}
    elif default not in (None, MISSING):
        typed = ",".join(map(str, default)) if isinstance(default, tuple) else str(default)
        details |= {"default": typed, "show_default": True}
    value_type = str if option.presets else _TYPES.get(kind, str)
    is_choice = option.choices and kind == "text"
    return click.Option(
        [*flags, declared.name],
        type=click.Choice(list(option.choices), False) if is_choice else value_type,
        metavar=option.metavar or ("N" if kind in ("integer", "number") else None),
        required=default is MISSING,
        **details,
    )


def _pairs(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter(f"write it as {param.metavar}.")
    split = (pair.split("=", 1) for pair in pairs)
    return {name.strip().lower(): value.strip() for name, value in split}
