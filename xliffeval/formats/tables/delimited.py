"""CSV and TSV."""

import csv
import io
import re
from functools import partial
from itertools import islice, zip_longest
from typing import BinaryIO

import polars as pl

from xliffeval.errors import InputError
from xliffeval.formats.interface import HEAD_BYTES, Probe, Reading
from xliffeval.formats.lines import to_text
from xliffeval.formats.tables.cells import flat, table_format
from xliffeval.formats.tables.grid import check_size, from_grid
from xliffeval.formats.tables.headers import HEADER_WITHIN, find_header
from xliffeval.notices import Notice

# An apostrophe keeps a spreadsheet from running a cell. Cells that already start with some get
# one more, so that taking one off always gives the text back.
_FORMULA = r"'*(?:\s*[=+@-]|[\t\r])"
# Software strings start with quoted signs, as in "'=' expected". One apostrophe there is text, so
# the same cell without it gets two.
_QUOTED_SIGN = r"[=+@-][^\s']*'"
_NEGATIVE = r"^-\d+(\.\d+)?$"
_QUOTED_CELL = re.compile(r'"(?<![^\t\r\n]")((?:[^"]++|"")*+)"(?![^\t\r\n])')


def _read(stream: BinaryIO, reading: Reading, usual: str = ",") -> pl.DataFrame:
    text = to_text(stream.read(), reading.warnings)
    csv.field_size_limit(2**31 - 1)
    if declared := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(f"{usual},\t;|", key=lambda mark: _fit(_head(text, mark), reading))
    head = _head(text, separator)
    # Without a known header the file is not ours, whatever else is wrong with it.
    rows = _rows(text, separator) if find_header(head, reading)[0] else head
    check_size(len(rows), max(map(len, rows), default=0))
    _check_shape(rows, text, separator, reading)
    grid = pl.DataFrame(
        pl.Series(f"c{place}", cells, pl.String) for place, cells in enumerate(zip_longest(*rows))
    )
    if "'" in text:
        guard = f"^(?:''({_QUOTED_SIGN})|('{_QUOTED_SIGN})|'({_FORMULA}))"
        grid = grid.with_columns(pl.all().str.replace(guard, "${1}${2}${3}"))
    return from_grid(grid, reading, "likely comma" if separator == ";" else "likely dot")


def _head(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text[:HEAD_BYTES], newline="")
    return list(islice(csv.reader(lines, delimiter=separator), HEADER_WITHIN))


def _fit(rows: list[list[str]], reading: Reading) -> tuple[int, int]:
    known, at = find_header(rows, reading)
    return known, len(rows[at]) if known else min(map(len, filter(None, rows)), default=0)


def _rows(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    if separator == "\t" and _quotes_are_text(text):
        return list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    # In `a, "b, c"` the space is padding. Elsewhere a leading space is part of the text.
    padded = re.match(rf"[^\r\n{re.escape(separator)}]*{re.escape(separator)} ", text)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=bool(padded))
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        said = (
            "row {row}: a quoted cell does not end where it should, or the file is cut off. "
            'Put the whole cell in quotes and write each quote inside it as "".'
        )
        raise InputError(Notice("damaged", said, row=len(rows) + 1)) from error
    return rows


def _quotes_are_text(text: str) -> bool:
    """Spreadsheets quote the cells of a TSV that need it. Research data quotes nothing."""
    if '"' not in text:
        return True
    if text.startswith('"'):
        return False
    cells = _QUOTED_CELL.findall(text)
    widths = {line.count("\t") for line in re.split(r"[\r\n]+", text) if line}
    if len(widths) > 1 and any("\t" in cell or "\n" in cell or "\r" in cell for cell in cells):
        return '"' in _QUOTED_CELL.sub("", text) and len(widths - {0}) == 1
    if '"' in _QUOTED_CELL.sub("", text) or any("\t" in cell for cell in cells):
        return True
    return not any(re.search(r'[",;\r\n]|^$', cell) for cell in cells)


def _check_shape(rows: list[list[str]], text: str, separator: str, reading: Reading) -> None:
    known, at = find_header(rows, reading)
    if not known:
        return
    width = len(rows[at])
    for number, row in enumerate(rows[at:], at + 1):
        if len(row) > width and any(cell.strip() for cell in row[width:]):
            mark = "a tab" if separator == "\t" else f"“{separator}”"
            said = "row {row} has {n} cells, and the header has {width}. Put quotes around cells "
            values = {"row": number, "n": len(row), "width": width, "mark": mark}
            raise InputError(Notice("damaged", said + "that hold {mark}.", **values))
    body = rows[at + 1 : -1]
    unfinished = 1 < len(rows[-1]) < width and not text.endswith(("\n", "\r"))
    if unfinished and body and all(len(row) >= width for row in body):
        said = (
            "the file stops in the middle of row {row}. Copy or export it again, or end the row "
            "with a line break if it is complete."
        )
        raise InputError(Notice("damaged", said, row=len(rows)))


def write_csv(table: pl.DataFrame, stream: BinaryIO, separator: str = ",") -> None:
    table = pl.DataFrame(
        _inert(flat(column)).alias(_inert(pl.Series([column.name]))[0]) for column in table
    )
    # Quoting the header too tells a reader that a tab inside quotes separates nothing.
    tabs = separator == "\t" and any(
        column.str.contains("\t", literal=True).any()
        for column in table
        if column.dtype == pl.String
    )
    table.write_csv(
        stream,
        include_bom=True,
        separator=separator,
        line_terminator="\r\n",
        datetime_format="%Y-%m-%d %H:%M:%S%.f",
        quote_style="non_numeric" if tabs else "necessary",
    )


def _inert(column: pl.Series) -> pl.Series:
    if column.dtype != pl.String:
        return column
    is_harmless = column.str.contains(f"{_NEGATIVE}|^'{_QUOTED_SIGN}")
    would_run = column.str.contains(f"^{_FORMULA}") & ~is_harmless
    if not would_run.any():
        return column
    guarded = "'" + column.str.replace(f"^{_QUOTED_SIGN}", "'$0")
    return column.zip_with(~would_run.fill_null(False), guarded)


def _is_tsv(probe: Probe) -> bool:
    """Excel saves its "Unicode Text" as .txt, but most such files are prose."""
    tabular = b"\t" in probe.head or re.match(rb"[^ \n]*[,;][^ \n]*\n", probe.head)
    return probe.suffix in (".tsv", ".tab") or (probe.suffix == ".txt" and bool(tabular))


CSV = table_format(
    "csv", "CSV", [".csv"], lambda probe: probe.suffix == ".csv", _read, write_csv, rank=2
)
TSV = table_format(
    "tsv",
    "Tab-separated text",
    [".tsv", ".tab"],
    _is_tsv,
    partial(_read, usual="\t"),
    partial(write_csv, separator="\t"),
    rank=2,
)
