"""Loads and saves rates, as TOML or as a spreadsheet."""

from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path

from xliffeval.errors import InputError, UsageError, errors_about
from xliffeval.files import PathLike, replacing
from xliffeval.intake.other_files import read_toml
from xliffeval.notices import File, Notice
from xliffeval.workflows.price.rates import Rates
from xliffeval.workflows.price.rates_file import parse_rates
from xliffeval.workflows.price.rates_sheet import read_sheet
from xliffeval.workflows.price.rates_writer import rates_text, rates_workbook

_HEADING = "Rates for xliffeval price."
_DELIMITED = (".csv", ".tsv")
_WORKBOOK = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_TOML_HINT = (
    "Write each key once, numbers with a decimal point and no % sign, and text in quotes: single "
    "ones if it holds a backslash."
)


def read_rates(path: PathLike) -> Rates:
    """A spreadsheet that holds no rates is a `WrongKindError`."""
    with errors_about(path):
        data = Path(path).read_bytes()
        if data.startswith(_WORKBOOK) or Path(path).suffix.lower() in _DELIMITED:
            return read_sheet(data, data.startswith(_WORKBOOK))
    try:
        content = read_toml(path, Decimal)
    except InputError as error:
        raise InputError(Notice("rates", f"{{cause}} {_TOML_HINT}", cause=error.notice)) from error
    with errors_about(path):
        return parse_rates(content)


def save_rates(
    rates: Rates, path: PathLike, heading: str = _HEADING, remarks: Mapping[str, str] | None = None
) -> None:
    """Never over other rates. TOML has `heading` and `remarks` as comments."""
    suffix = Path(path).suffix.lower()
    if suffix in (*_DELIMITED, ".xls"):
        raise UsageError(Notice("usage", "{file}: end it in .xlsx or .toml.", file=File(path)))
    if suffix == ".xlsx":
        content = rates_workbook(rates)
    else:
        content = rates_text(rates, heading, remarks).encode()
    if Path(path).is_file() and Path(path).read_bytes() != content:
        said = "{file} exists, and may hold agreed rates. Choose another name."
        raise UsageError(Notice("usage", said, file=File(path)))
    with replacing(path) as stream:
        stream.write(content)
