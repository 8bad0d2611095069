"""The review table as an Excel worksheet."""

import re
from functools import cache
from typing import Any, BinaryIO

import polars as pl
from rich.cells import cell_len

from xliffeval.columns import header_key
from xliffeval.errors import InputError
from xliffeval.formats.changes import Comment
from xliffeval.formats.interface import Probe, Reading
from xliffeval.formats.review.cell_details import STRINGS, CellDetails, cell_text
from xliffeval.formats.review.keys import KEY
from xliffeval.formats.review.markers import Marked, Marker, shown, tags_in
from xliffeval.formats.review.office import open_archive
from xliffeval.formats.review.outgoing import HEADERS, INSTRUCTIONS, outgoing_rows
from xliffeval.formats.review.returned import ReturnedRow, ReviewTable, key_in, unread_columns
from xliffeval.formats.tables.workbook import sheets
from xliffeval.formats.tables.worksheet import check_fits
from xliffeval.notices import Notice

KEY_HEADER = "Review key"

_READ = [header_key(title) for title in (*HEADERS, KEY_HEADER)]
_TARGET = _READ[2]
_WIDTHS = (12, 60, 60, 36, 40, 28)
_MAX_HEIGHT = 409
_LOCKED = "#D9D9D9"
_NO_HEADER = Notice(
    "no-header",
    "it has no rows under the headers ID, Source, Target and the hidden Review key. Ask for the "
    "table with all its columns.",
)


def write(table: pl.DataFrame, stream: BinaryIO) -> None:
    from xlsxwriter import Workbook

    rows = list(outgoing_rows(table))
    texts = [(shown(row.source), shown(row.target), row.comment) for row in rows]
    check_fits(pl.DataFrame(texts, dict.fromkeys(HEADERS[1:], pl.String), orient="row"))
    has_files = len({row.file for row in rows}) > 1
    with Workbook(stream, {"in_memory": True}) as workbook:

        @cache
        def look(is_open: bool = False, is_right_to_left: bool = False, fill: str = "") -> Any:
            # As text, so that what is typed never becomes a formula or a date.
            settings = {"num_format": "@", "text_wrap": True, "valign": "top", "border": 1}
            settings |= {"border_color": "#BFBFBF", "locked": not is_open}
            if not is_open:
                settings["bg_color"] = fill or "#F2F2F2"
            if is_right_to_left:
                settings |= {"reading_order": 2, "align": "right"}
            return workbook.add_format(settings)

        sheet, marker = workbook.add_worksheet("Review"), workbook.add_format({"color": "#B0207A"})
        titles = [*HEADERS, KEY_HEADER, "File"] if has_files else [*HEADERS, KEY_HEADER]
        sheet.write_row(0, 0, titles, workbook.add_format({"bold": True, "bg_color": "#D9E2F3"}))
        sheet.write_comment(0, 2, INSTRUCTIONS, {"x_scale": 2.5, "y_scale": 1.2})
        for column, title in enumerate(titles):
            sheet.set_column(column, column, _WIDTHS[column], None, {"hidden": title == KEY_HEADER})
        for number, row in enumerate(rows, 1):
            source, target = (language.is_right_to_left for language in row.languages)
            cells = [
                (_fragments([row.id], marker), look()),
                (_fragments(row.source, marker, source), look(False, source)),
                (_fragments(row.target, marker, target), look(not row.is_locked, target, _LOCKED)),
                (_fragments([row.comment], marker), look(True)),
                ([row.key], None),
                (_fragments([row.file], marker), look()),
            ]
            for column, (fragments, style) in enumerate(cells[: len(titles)]):
                if len(fragments) > 2:
                    sheet.write_rich_string(number, column, *fragments, style)
                else:
                    text = "".join(part for part in fragments if isinstance(part, str))
                    sheet.write_string(number, column, text, style)
            if (lines := max(map(_lines_taken, texts[number - 1], _WIDTHS[1:]))) > 1:
                sheet.set_row(number, min(15 * lines + 3, _MAX_HEIGHT))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(titles) - 1)
        allowed = ("autofilter", "sort", "format_columns", "format_rows", "format_cells", "objects")
        sheet.protect("", dict.fromkeys(allowed, True))
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)


def _fragments(text: Marked, marker: Any, is_right_to_left: bool = False) -> list[Any]:
    fragments: list[Any] = []
    for run in text:
        if isinstance(run, Marker):
            fragments += marker, run.spelled(is_right_to_left)
        else:
            # In one piece, XlsxWriter escapes _x0041_ twice.
            fragments += filter(None, re.split("(?<=_)(?=x)", run))
    return fragments


def _lines_taken(text: str, width: int) -> int:
    """On the safe side, since not every program fits a row to its text."""
    return sum(1 + cell_len(line) // int(width * 0.9) for line in text.split("\n"))


def claims(probe: Probe) -> bool:
    if "xl/workbook.xml" not in probe.members:
        return False
    # The reviewer may have put sheets of their own before ours.
    parts = (STRINGS, *(f"xl/worksheets/sheet{number}.xml" for number in range(1, 6)))
    head = b"".join(map(probe.peek, parts))
    return f">{KEY_HEADER}<".encode() in head or bool(KEY.search(head.decode(errors="replace")))


def read(stream: BinaryIO, reading: Reading) -> ReviewTable:
    details, rows = CellDetails(open_archive(stream)), list[ReturnedRow]()
    stream.seek(0)
    for name, grid in sheets(stream, reading.warnings):
        top, places = _header(grid, reading)
        if not places:
            continue
        notes, marks = details.notes(name), details.marks(name)
        for number, cells in enumerate(grid[top:].iter_rows(), top + 1):
            texts = (cells[places[title]] if title in places else None for title in _READ)
            id, source, target, comment, key = map(cell_text, texts)
            if id or source or target or comment:
                row = ReturnedRow(id.strip(), tags_in(source), tags_in(target), key_in(key))
                typed = [Comment(None, comment)] if comment.strip() else []
                row.comments, cell = typed + notes.get(number, []), (number, places[_TARGET])
                row.is_struck = cell in marks.struck or target in details.struck_texts
                row.is_converted = cell in marks.converted
                rows.append(row)
    if not rows:
        raise InputError(_NO_HEADER)
    return ReviewTable(rows)


def _header(grid: pl.DataFrame, reading: Reading) -> tuple[int, dict[str, int]]:
    """Its row's number and the places of our columns, if the sheet has ours."""
    rows = enumerate(grid.iter_rows(), 1)
    needed = {*_READ[:3], _READ[-1]}
    top, titles = next((r for r in rows if needed <= set(map(header_key, r[1]))), (0, ()))
    names = list(map(header_key, titles))
    places = {name: names.index(name) for name in (*_READ, "file") if name in names}
    others = (place for place in range(len(names)) if place not in places.values())
    filled = (titles[place] or "" for place in others if grid[top:].to_series(place).count())
    reading.warnings += unread_columns(filled)
    return top, places
