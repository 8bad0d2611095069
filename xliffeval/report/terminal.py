"""The readable summary."""

import re
import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table as Grid

from xliffeval.report.cells import is_numeric, show_cell, show_signature
from xliffeval.report.outline import filled_columns, notes, outline
from xliffeval.result import Result, Table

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

    def print_list(items: Iterable[tuple[str, str]]) -> None:
        for lead, text in items:
            lines = console.render_str(printable(text)).wrap(console, max(width - len(lead), 20))
            console.print(lead + f"\n{'':{len(lead)}}".join(line.plain.rstrip() for line in lines))

    parts = outline(result)
    console.print(printable(result.title), style="bold")
    if facts := parts.facts | ({"Total": result.total} if result.total else {}):
        longest = max(map(len, facts))
        print_list((f"  {title:{longest}}  ", text) for title, text in facts.items())
        console.print()
    print_list(("- ", f"This result is incomplete. {cause}") for cause in result.failures)
    print_list(("- ", finding) for finding in parts.findings)
    for table in (table for table in parts.tables if table.rows and not table.detail):
        console.print(f"\n{printable(table.title)}", style="bold")
        console.print(_grid(table))
        if len(table.rows) > MAX_ROWS:
            console.print(f"{len(table.rows) - MAX_ROWS:,} more rows are in --json and -o.")
        for note in notes(table):
            console.print(printable(note), style="dim", width=width)
    if parts.further:
        console.print("\nFurther findings", style="bold")
        print_list(("- ", finding) for finding in parts.further)
    if result.signature:
        console.print(f"\n{printable(show_signature(result.signature))}", style="dim")


def _grid(table: Table) -> Grid:
    columns = [column for column in filled_columns(table) if not column.detail]
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for column in columns:
        title = printable(column.title)
        if is_numeric(column):
            grid.add_column(title, justify="right")
        else:
            grid.add_column(title, max_width=_CELL_WIDTH, overflow="fold")
    for row in table.rows[:MAX_ROWS]:
        grid.add_row(*(printable(show_cell(row, column)) for column in columns))
    return grid
