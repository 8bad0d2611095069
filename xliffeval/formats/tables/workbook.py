"""Reading Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache
from typing import BinaryIO

import polars as pl

from xliffeval.columns import header_key
from xliffeval.errors import InputError
from xliffeval.formats.interface import Probe, Reading
from xliffeval.formats.tables.cells import EMPTY, table_format
from xliffeval.formats.tables.grid import check_size, from_grid
from xliffeval.formats.tables.headers import HEADER_WITHIN, find_header, holds_segments, known_names
from xliffeval.formats.tables.numbers import UNITS
from xliffeval.formats.tables.worksheet import write_workbook
from xliffeval.notices import Label, Notice

MAX_UNPACKED = 1 << 30

_OURS = "segments"
_GLOSSARY = re.compile(
    r"^\W*(glossa\w*|glosario|terms|terminolog\w*|term ?base)\W*$", re.IGNORECASE
)
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_TOO_LARGE = Notice("too-large", "the workbook unpacks to over 1 GB. Save the table as CSV.")
_DAMAGED = Notice(
    "damaged", "the workbook is damaged or cut off. Open it in Excel and save it again as XLSX."
)
_LOCKED = Notice("password", "the workbook is password-protected. Save a copy without a password.")
_OLD = Notice("wrong-kind", "this is an Excel 97-2003 workbook. Save it as XLSX.")


def claims(probe: Probe) -> bool:
    if probe.head.startswith(_OLE):
        return probe.suffix in (".xlsx", ".xlsm", ".xls")
    return "xl/workbook.xml" in probe.members


def read(stream: BinaryIO, reading: Reading) -> pl.DataFrame:
    """The sheet with the most known columns, and any others that list the same kind of rows."""
    if not (grids := dict(sheets(stream, reading.warnings))):
        raise InputError(EMPTY)
    known = {name: _known_columns(grid, reading) for name, grid in grids.items()}
    chosen = _choose(known)
    tables: dict[str, pl.DataFrame] = {}
    for name in chosen:
        try:
            table = from_grid(grids[name], reading, "dot")
        except InputError as error:
            values = {"name": Label(name), "cause": error.notice}
            notice = Notice(error.notice.kind, "sheet {name:q}: {cause}", **values)
            raise type(error)(notice) from error
        if not any(table.equals(other) for other in tables.values()):
            tables[name] = table
    candidates = [name for name in grids if len(known[name]) > 1]
    if len(candidates) > 1 and [name.casefold() for name in chosen] != [_OURS]:
        said = "Of the workbook's {n} sheets, read: {names:q}."
        reading.warnings.append(Notice("sheets", said, n=len(grids), names=[*map(Label, tables)]))
    if len(tables) > 1 and holds_segments(reading):
        tables = {name: table.with_columns(_sheet=pl.lit(name)) for name, table in tables.items()}
    return pl.concat(tables.values(), how="diagonal_relaxed")


def _known_columns(grid: pl.DataFrame, reading: Reading) -> set[str]:
    rows = grid.head(HEADER_WITHIN).rows()
    ours = {header_key(name): name for name in known_names(reading)}
    ours |= {header_key(header): name for name, header in reading.columns.items()}
    names = {ours.get(header_key(cell)) for cell in rows[find_header(rows, reading)[1]]}
    return {"seconds" if name in UNITS else name for name in names if name}


def _choose(known: dict[str, set[str]]) -> list[str]:
    """Other sheets may sum the best one up, or be its glossary, and must not count as well."""

    def rank(name: str) -> tuple[bool, bool, int]:
        is_ours = name.casefold() == _OURS and bool(known[name])
        return is_ours, bool(known[name]) and not _GLOSSARY.search(name), len(known[name])

    best = max(known, key=rank)
    if best.casefold() == _OURS:
        essential = known[best]
    else:
        essential = known[best] & {"source", "target"} or known[best] - {"comments"}
    return [
        name
        for name, columns in known.items()
        if name == best or (columns and columns >= essential and not _GLOSSARY.search(name))
    ]


def sheets(stream: BinaryIO, warnings: list[str]) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each visible sheet that has cells, as strings from row 1 down."""
    import fastexcel

    data = stream.read()
    _check(data, warnings)
    try:
        book = fastexcel.read_excel(data)
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible == "visible" and sheet.height and sheet.width:
                yield name, sheet.to_polars()
    except BaseException as error:
        # A panic in the Rust reader is no Exception, and its class cannot be imported.
        if isinstance(error, fastexcel.FastExcelError) or "Panic" in type(error).__name__:
            raise InputError(_DAMAGED) from error
        raise


def _check(data: bytes, warnings: list[str]) -> None:
    if data.startswith(_OLE):
        raise InputError(_LOCKED if "EncryptedPackage".encode("utf-16-le") in data else _OLD)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise InputError(_TOO_LARGE)
            shared = [name for name in archive.namelist() if "sharedstrings" in name.lower()]
            sizes = _string_sizes(archive.read(shared[0])) if shared else []
            text = 0
            for member in archive.namelist():
                # Reading a member also proves its declared size and its checksum.
                content = archive.read(member)
                if b"sheetData" in content:
                    _check_span(content)
                    # The reader copies a shared string into every cell that uses it.
                    uses = re.findall(rb"""t=["']s["'][^<>]*+>\s*+<[\w:]*v>(\d{1,9})""", content)
                    text += sum(sizes[use] for use in map(int, uses) if use < len(sizes))
                    if text > MAX_UNPACKED:
                        raise InputError(_TOO_LARGE)
                    if errors := content.count(b' t="e"'):
                        said = "Cells with an error such as #N/A are empty: {errors:,}."
                        warnings.append(Notice("error-cells", said, errors=errors))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise InputError(_DAMAGED) from error


def _string_sizes(strings: bytes) -> list[int]:
    head, *items = re.split(rb"<(?:\w+:)?si\b", strings)
    # The reader sets memory aside for as many as are announced.
    if re.search(rb"""uniqueCount=["']\d{9}""", head):
        raise InputError(_DAMAGED)
    return list(map(len, items))


def _check_span(sheet: bytes) -> None:
    """The reader allocates the whole rectangle, so one far-off cell could take all memory."""
    far = re.findall(rb"r=[\"']([A-Z]{2,9}+)\d++[\"'][^<>/]*+>", sheet)
    deep = re.findall(rb"r=[\"'][A-Z]++(\d{5,18}+)[\"'][^<>/]*+>", sheet)
    last = max(set(far), key=lambda name: (len(name), name), default=b"Z")
    check_size(max(map(int, set(deep)), default=1), column_number(last.decode()))


@cache
def column_number(letters: str) -> int:
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(letters)))


XLSX = table_format("xlsx", "Excel workbook", [".xlsx"], claims, read, write_workbook, rank=1)
