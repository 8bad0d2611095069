"""What every command does with its result: `--json`, `-o`, redaction, warnings and exit code."""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import click

from xliffeval.cli.options import together
from xliffeval.errors import XliffevalError
from xliffeval.report.json import to_json
from xliffeval.report.redact import redact
from xliffeval.report.save import checked_suffix, save
from xliffeval.report.terminal import print_result, printable
from xliffeval.result import Result

_MAX_WARNINGS = 20

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


@dataclass
class Output:
    as_json: bool = False
    paths: tuple[str, ...] = ()
    no_text: bool = False
    anonymize: bool = False

    @property
    def needs_text(self) -> bool:
        return not self.no_text and any(checked_suffix(path) != ".json" for path in self.paths)

    def present(self, result: Result) -> None:
        """Exits with 1 if an input could not be read."""
        notices = [f"Warning: {warning}" for warning in result.warnings[:_MAX_WARNINGS]]
        if len(result.warnings) > _MAX_WARNINGS:
            notices.append(f"{len(result.warnings) - _MAX_WARNINGS:,} more warnings are in --json.")
        for notice in (*notices, *(f"Error: {failure}" for failure in result.failures)):
            click.echo(printable(notice), err=True)
        failed = bool(result.failures)
        result = redact(result, no_text=self.no_text, anonymize=self.anonymize)
        written, problems = [], []
        for path in self.paths:
            # One locked file is no reason to lose the other outputs of a long run.
            try:
                save(result, path)
                written.append(path)
            except XliffevalError as error:
                problems.append(error)
        if self.as_json:
            click.echo(to_json(result))
        else:
            print_result(result)
        for path in written:
            click.echo(f"Wrote {path}", err=True)
        if problems:
            raise type(problems[0])("\n".join(map(str, problems)))
        if failed:
            sys.exit(1)


def output_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Hands the command one `output` argument for these four options."""

    @together(
        click.option(
            "-o",
            "--output",
            "paths",
            multiple=True,
            type=click.Path(dir_okay=False),
            help="Write the result (.html, .xlsx, .json) or the segment rows (.csv, .tsv, .jsonl, "
            ".parquet). Repeatable.",
        ),
        json_option,
        click.option("--no-text", is_flag=True, help="Leave the client's text out of all output."),
        click.option("--anonymize", is_flag=True, help="Number people and files in all output."),
    )
    @functools.wraps(command)
    def run(
        *, as_json: bool, paths: tuple[str, ...], no_text: bool, anonymize: bool, **rest: Any
    ) -> Any:
        for path in paths:
            checked_suffix(path)
        return command(output=Output(as_json, paths, no_text, anonymize), **rest)

    return run


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None] | None]:
    """A `progress` callback that draws on standard error, if somebody is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    name = TextColumn("{task.description}", markup=False)
    with Progress(
        *columns, name, console=Console(stderr=True), transient=True, refresh_per_second=4
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, file: bar.update(
            task, completed=share, description=printable(file[-50:])
        )
