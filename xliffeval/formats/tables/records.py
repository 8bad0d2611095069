"""JSON Lines and Parquet, whose cells have types of their own."""

import io
import json
import re
from collections.abc import Sequence
from typing import Any, BinaryIO

import polars as pl

from xliffeval.errors import InputError
from xliffeval.formats.interface import Probe, Reading
from xliffeval.formats.lines import read_lines
from xliffeval.formats.tables.cells import EMPTY, ROW, flat, table_format
from xliffeval.formats.tables.grid import check_size
from xliffeval.formats.tables.headers import name_columns
from xliffeval.formats.tables.values import typed
from xliffeval.notices import Notice

_JSONL = [".jsonl", ".ndjson"]
_HALF_CHARACTER = Notice("damaged", "a \\u escape is half a character. Export the table again.")
_DAMAGED = Notice("damaged", "the Parquet file is damaged or cut off. Copy it again.")


def _table(columns: Sequence[pl.Series], rows: pl.Series, reading: Reading) -> pl.DataFrame:
    headers = [column.name for column in columns]
    table = name_columns(headers, [flat(column) for column in columns], rows, reading)
    return typed(table, reading, "dot").drop(ROW)


def read_jsonl(stream: BinaryIO, reading: Reading) -> pl.DataFrame:
    records: dict[int, dict[str, Any]] = {}
    for number, line in enumerate(read_lines(stream, reading.warnings), 1):
        if not line.strip():
            continue
        try:
            records[number] = json.loads(line)
            if not isinstance(records[number], dict):
                raise ValueError("not an object")
        except (ValueError, RecursionError) as error:
            said = (
                "line {line} is not a whole JSON object. JSON Lines has one object a line: "
                "correct it, or copy the file again if it is cut off."
            )
            raise InputError(Notice("damaged", said, line=number)) from error
    if not records:
        raise InputError(EMPTY)
    return from_records(records, reading)


def from_records(records: dict[int, dict[str, Any]], reading: Reading) -> pl.DataFrame:
    """The typed table of JSON objects, which are keyed by their row numbers."""
    names = dict.fromkeys(name for record in records.values() for name in record)
    check_size(len(records), len(names))
    try:
        columns = [_column(name, [row.get(name) for row in records.values()]) for name in names]
    except UnicodeError as error:
        raise InputError(_HALF_CHARACTER) from error
    return _table(columns, pl.Series(list(records)), reading)


def _column(name: str, values: list[Any]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {str}:
        return pl.Series(name, values, pl.String)
    if kinds == {bool}:
        return pl.Series(name, values, pl.Boolean)
    if kinds <= {int, float} and all(abs(n) < 2**53 for n in values if type(n) is int):
        return pl.Series(name, values, pl.Int64 if kinds == {int} else pl.Float64)
    # pandas leaves NaN, which differs from itself, in the empty cells of a text column.
    known = (value if value == value else None for value in values)
    return pl.Series(
        name,
        [v if v is None or type(v) is str else json.dumps(v, ensure_ascii=False) for v in known],
        pl.String,
    )


def read_parquet(stream: BinaryIO, reading: Reading) -> pl.DataFrame:
    data = stream.read()
    try:
        scan = pl.scan_parquet(data)
        check_size(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        table = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(_DAMAGED) from error
    # Names with two underscores are pandas' index, not our working columns.
    working = [column for column in table if re.match("_[^_]", column.name)]
    columns = [column for column in table if not re.match("_[^_]", column.name)]
    rows = pl.int_range(1, table.height + 1, eager=True)
    return _table(columns, rows, reading).hstack(working)


def write_parquet(table: pl.DataFrame, stream: BinaryIO) -> None:
    # Polars would turn a full disk into an error of its own.
    table.write_parquet(buffer := io.BytesIO())
    stream.write(buffer.getbuffer())


def _is_jsonl(probe: Probe) -> bool:
    lines = re.match(rb'(\xef\xbb\xbf)?\{".*\}\r?\n\{"', probe.head)
    return probe.suffix in _JSONL or bool(lines)


def _is_parquet(probe: Probe) -> bool:
    return probe.head.startswith(b"PAR1")


JSONL = table_format(
    "jsonl", "JSON Lines", _JSONL, _is_jsonl, read_jsonl, pl.DataFrame.write_ndjson, rank=2
)
PARQUET = table_format(
    "parquet", "Parquet", [".parquet"], _is_parquet, read_parquet, write_parquet, rank=1
)
