"""The command line: a thin face over the API, made from the declared options."""

import errno
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from xliffeval.cli.serve import serve
from xliffeval.errors import UsageError, XliffevalError
from xliffeval.files import cause_of
from xliffeval.intake.workers import tune_process
from xliffeval.version import __version__
from xliffeval.workflows import COMMANDS

SUMMARIES = {name: each.summary for name, each in COMMANDS.items()} | {
    "serve": "Open the local page."
}
CONFIG = "xliffeval.toml"


class Commands(click.Group):
    """Imports a command only when it runs, and turns our errors into messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "serve":
            return serve
        from xliffeval.cli.commands import build

        return build(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUMMARIES.items()))

    def main(self, *args: Any, **kwargs: Any) -> Any:
        tune_process()
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Redirected on Windows, the stream would have a code page that lacks most names.
                is_set = stream.isatty() or "PYTHONIOENCODING" in os.environ
                stream.reconfigure(errors="replace", encoding=None if is_set else "utf-8")
        try:
            # Wildcards are ours to expand: `--mt-from *` is a pattern, not a list of files.
            return super().main(*args, **{**kwargs, "windows_expand_args": False})
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            # Python would try to write the rest again as it exits.
            sys.stdout = io.StringIO()
            what = error.filename or "Standard output"
            click.echo(f"Error: {what} was not written: {cause_of(error)}", err=True)
            sys.exit(1)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except XliffevalError as error:
            from xliffeval.report.terminal import printable

            lines = map(printable, str(error).splitlines())
            click.echo("Error: " + "\n".join(lines), err=True)
            ctx.exit(2 if isinstance(error, UsageError) else 1)
        except MemoryError as error:
            raise click.ClickException("Out of memory. Try fewer files, or --jobs 1.") from error
        except KeyboardInterrupt:
            click.echo("\nStopped. No file was left half-written.", err=True)
            ctx.exit(130)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help=f"Take settings from this file instead of ./{CONFIG}.",
)
@click.pass_context
def main(ctx: click.Context, config: Path | None) -> None:
    """Edit rates, productivity gains and fair prices for post-editing, from CAT-tool files."""
    path, name = config or Path(CONFIG), ctx.invoked_subcommand or ""
    if path.is_file() and (command := main.get_command(ctx, name)):
        from xliffeval.cli.config import defaults

        ctx.default_map = {name: defaults(path, name, command, SUMMARIES)}
        click.echo(f"Using the settings in {path}.", err=True)
