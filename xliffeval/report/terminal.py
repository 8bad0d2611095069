"""The readable summary."""

import re
import sys
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as Grid

from xliffeval.columns import Column
from xliffeval.report.cells import is_numeric, show, show_signature
from xliffeval.result import Result, Row, Table

MAX_ROWS = 40
_PROSE_WIDTH = 100
_CELL_WIDTH = 60
_controls = re.compile("[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Names come from other people's files, and must not steer the terminal."""
    return _controls.sub(" ", text)


def print_result(result: Result) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    width = min(console.width, _PROSE_WIDTH) if sys.stdout.isatty() else _PROSE_WIDTH
    console.width = 10_000
    console.print(printable(result.title), style="bold")
    failures = [f"This result is incomplete. {cause}" for cause in result.failures]
    for finding in (*failures, *result.findings):
        lines = console.render_str(printable(finding)).wrap(console, width - 2)
        console.print("- " + "\n  ".join(line.plain.rstrip() for line in lines))
    for table in result.tables:
        if table.rows and not table.detail:
            console.print(f"\n{printable(table.title)}", style="bold")
            console.print(_grid(table))
            if len(table.rows) > MAX_ROWS:
                console.print(f"{len(table.rows) - MAX_ROWS:,} more rows are in --json and -o.")
            if rough := [c.title for c in table.columns if _hides_cells(c, table)]:
                console.print(
                    f"A figure without {' and '.join(rough)} rests on too little data to rely on. "
                    "--json and -o have them all.",
                    style="dim",
                )
            if table.note:
                console.print(printable(table.note), style="dim", width=width)
    if result.signature:
        console.print(f"\n{printable(show_signature(result.signature))}", style="dim")


def _cell(row: Row, column: Column) -> Any:
    return None if column.unless and row[column.unless] else row[column.key]


def _hides_cells(column: Column, table: Table) -> bool:
    return any(_cell(row, column) is not row[column.key] for row in table.rows[:MAX_ROWS])


def _grid(table: Table) -> Grid:
    columns = [
        column
        for column in table.columns
        if not column.detail and any(_cell(row, column) is not None for row in table.rows)
    ]
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for column in columns:
        title = printable(column.title)
        if is_numeric(column):
            grid.add_column(title, justify="right")
        else:
            grid.add_column(title, max_width=_CELL_WIDTH, overflow="fold")
    for row in table.rows[:MAX_ROWS]:
        grid.add_row(*(printable(show(_cell(row, column), column)) for column in columns))
    return grid
