"""Reading Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import polars as pl

from xliffeval.errors import InputError
from xliffeval.formats.interface import Format, Probe, Reading
from xliffeval.formats.tables.cells import EMPTY
from xliffeval.formats.tables.grid import check_size, from_grid
from xliffeval.formats.tables.headers import HEADER_WITHIN, find_header
from xliffeval.formats.tables.worksheet import write_workbook
from xliffeval.notices import Label, Notice

MAX_UNPACKED = 1 << 30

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
    return from_sheets(dict(sheets(stream, reading.warnings)), reading)


def from_sheets(grids: dict[str, pl.DataFrame], reading: Reading) -> pl.DataFrame:
    """The sheet with the most known columns, and any others with the same header."""
    if not grids:
        raise InputError(EMPTY)
    headers = {}
    for name, grid in grids.items():
        rows = grid.head(HEADER_WITHIN).rows()
        known, at = find_header(rows, reading)
        headers[name] = known, {cell.strip().casefold() for cell in rows[at] if cell}
    best = max(headers, key=lambda name: (name.casefold() == "segments", headers[name][0]))
    if not headers[best][0]:
        best = max(headers, key=lambda name: headers[name][0])
    chosen = [name for name in grids if headers[name] == headers[best]]
    tables: list[pl.DataFrame] = []
    for name in chosen:
        try:
            table = from_grid(grids[name], reading, "dot")
        except InputError as error:
            values = {"name": Label(name), "cause": error.notice}
            said = Notice(error.notice.kind, "sheet {name:q}: {cause}", **values)
            raise type(error)(said) from error
        if not any(table.equals(other) for other in tables):
            tables.append(table)
    candidates = [name for name in grids if headers[name][0] > 1]
    if len(candidates) > 1 and (len(chosen) > 1 or best.casefold() != "segments"):
        said = "Of the workbook's {n} sheets, read: {names:q}."
        reading.warnings.append(Notice("sheets", said, n=len(grids), names=[*map(Label, chosen)]))
    return pl.concat(tables, how="diagonal_relaxed")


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
    column = 0
    for letter in max(set(far), key=lambda name: (len(name), name), default=b"Z"):
        column = column * 26 + letter - ord("A") + 1
    check_size(max(map(int, set(deep)), default=1), column)


XLSX = Format(
    name="xlsx",
    title="Excel workbook",
    extensions=[".xlsx"],
    claims=claims,
    read=read,
    write=write_workbook,
    role="table",
    rank=1,
    times=True,
    suggestions=True,
)
