"""What every command does with its result: `--json`, `-o`, redaction, warnings and exit code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import click

from xliffeval.errors import UsageError, XliffevalError
from xliffeval.files import PathLike, part_paths
from xliffeval.notices import Notice, together
from xliffeval.options import Inputs, Option, path_list
from xliffeval.report.json import to_json
from xliffeval.report.redact import redact
from xliffeval.report.save import RESULT_SUFFIXES, checked_suffix, save
from xliffeval.report.terminal import print_result, printable
from xliffeval.result import Result
from xliffeval.settings import Progress, RedactionOptions

_MAX_WARNINGS = 20


@dataclass(kw_only=True)
class Output(RedactionOptions):
    paths: Annotated[
        Inputs,
        Option(
            "Write the result (.html, .xlsx, .json) or the segment rows (.csv, .tsv, .jsonl, "
            ".parquet). Repeatable.",
            flags=["-o", "--output"],
        ),
    ] = ()
    report: Annotated[
        PathLike | None, Option("Also write the summary, as .html, .xlsx or .json.")
    ] = None
    as_json: Annotated[bool, Option("Print one JSON object.", flags=["--json"])] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.files = [*path_list(self.paths), *path_list(self.report)]
        self.suffixes = set(map(checked_suffix, self.files))
        if self.report and not self.suffixes <= set(RESULT_SUFFIXES):
            said = "--report: end the name in .html, .xlsx or .json."
            raise UsageError(Notice("usage", said))

    @property
    def needs_text(self) -> bool:
        return not self.no_text and bool(self.suffixes - {".json"})

    def present(self, result: Result) -> None:
        """Exits with 1 if an input could not be read."""
        notices = [f"Warning: {warning}" for warning in result.warnings[:_MAX_WARNINGS]]
        if len(result.warnings) > _MAX_WARNINGS:
            notices.append(f"{len(result.warnings) - _MAX_WARNINGS:,} more warnings are in --json.")
        for notice in (*notices, *(f"Error: {failure}" for failure in result.failures)):
            click.echo(printable(notice), err=True)
        shown = redact(result, no_text=self.no_text, anonymize=self.anonymize)
        problems = []
        for path, content in self._files(shown):
            # One locked file is no reason to lose the other outputs of a long run.
            try:
                save(content, path)
                click.echo(f"Wrote {path}", err=True)
            except XliffevalError as error:
                problems.append(error)
        self._print(shown)
        if problems:
            raise type(problems[0])(together([problem.notice for problem in problems]))
        if result.failures:
            sys.exit(1)

    def _files(self, result: Result) -> Iterator[tuple[PathLike, Result]]:
        for path in self.files:
            parts = zip(part_paths(Path(path), result.bills), result.bills.values(), strict=True)
            yield from parts if result.bills else [(path, result)]

    def _print(self, result: Result) -> None:
        if self.as_json:
            click.echo(to_json(result))
        else:
            print_result(result)
        sys.stdout.flush()


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A `progress` callback that draws on standard error, if somebody is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    columns = BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    name = TextColumn("{task.description}", markup=False)
    with Bar(
        *columns, name, console=Console(stderr=True), transient=True, refresh_per_second=4
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, file: bar.update(
            task, completed=share, description=printable(file[-50:])
        )
