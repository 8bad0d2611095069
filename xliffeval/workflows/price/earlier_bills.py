"""Reads the receipts out of earlier bills, and leaves out the work that they paid."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import polars as pl

from xliffeval.bands import DOUBTS
from xliffeval.errors import InputError
from xliffeval.files import PathLike
from xliffeval.formats.lines import to_text
from xliffeval.intake.labels import is_excluded
from xliffeval.intake.paths import Found, find
from xliffeval.notices import File, Notice
from xliffeval.options import Inputs
from xliffeval.workflows.price import receipts
from xliffeval.workflows.price.archives import files_in, unpacked
from xliffeval.workflows.price.columns import RECEIPT
from xliffeval.workflows.price.payable import IS_HELD, PAID_BEFORE
from xliffeval.workflows.price.recognition import recognized

PAY_AGAIN = "pay_again"
"""The label that overrules an earlier bill."""

_WITH_SEGMENTS = (".xlsx", ".csv", ".tsv", ".jsonl", ".parquet")
_SUFFIXES = (*_WITH_SEGMENTS, ".json", ".html", ".zip")
_PARQUET = b"PAR1"
_MARKS = re.compile(rf"{receipts.PREFIX}([\w-]*)", re.ASCII)
_WITHOUT = (
    "{files}: no receipt of paid work is in it, as in a quote, in payables, or in a bill of an "
    "earlier version or of an analysis alone. If it is a bill, make it again from its deliveries."
)


def read_bills(given: Sequence[str], warnings: list[Notice]) -> tuple[pl.DataFrame, set[Path]]:
    """Their marks, and the files that held some."""
    marks, paths, without = [], set(), []
    for name in given:
        for path in files_in(name, _SUFFIXES):
            if found := list(_receipts(path)):
                marks += found
                paths.add(path.resolve())
            elif Path(name).is_dir():
                without.append(File(path.name))
            else:
                raise InputError(Notice("no receipt", _WITHOUT, files=[File(name)]))
    if without:
        said = Notice("no receipt", _WITHOUT, files=without)
        if not paths:
            raise InputError(said)
        warnings.append(said)
    return receipts.unspelled(marks), paths


def bills_among(inputs: Inputs, base: PathLike | None) -> list[Found]:
    """A bill that lies in a folder of deliveries lists segments, and is not one of them."""

    def is_bill(file: Found) -> bool:
        if file.explicit or file.path.suffix.lower() not in _WITH_SEGMENTS:
            return False
        # What is wrong with a file is said when it is read.
        with suppress(InputError, pl.exceptions.PolarsError):
            for _, content in unpacked(file.path, [".xml"]):
                plain = _text(content).encode() if content.startswith(_PARQUET) else content
                if receipts.PREFIX.encode() in plain:
                    return True
        return False

    files = find(inputs, [], base)
    bills = list(filter(is_bill, files))
    return bills if len(bills) < len(files) else []


def _receipts(path: Path) -> Iterator[str]:
    for name, content in unpacked(path, (*_SUFFIXES, ".xml")):
        try:
            found = _MARKS.findall(_text(content))
        except (pl.exceptions.PolarsError, InputError):
            found = None
        if found is None or any(len(marks) % receipts.SPELLED for marks in found):
            said = "{file}: the bill is cut off or damaged. Pass another copy or format of it."
            raise InputError(Notice("damaged", said, file=File(name)))
        yield from found


def _text(content: bytes) -> str:
    if content.startswith(_PARQUET):
        rows = pl.scan_parquet(io.BytesIO(content)).select(pl.col(f"^{RECEIPT.key}$"))
        return rows.collect().write_csv()
    return to_text(content)


def without_paid(table: pl.DataFrame, marks: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """Sets aside what was paid before. `_by_text`, `_other_vendor` and `_same_job` say how."""
    due = pl.col("_paid") | IS_HELD
    if PAY_AGAIN in table:
        due &= ~pl.lit(table.select(exclude=PAY_AGAIN).select(is_excluded()).to_series())
    in_doubt = pl.col("excluded").is_in(DOUBTS).fill_null(False)
    marks = marks.hstack(table.select(due=due, counts=~in_doubt, copy=receipts.COPY))
    found = recognized(marks, earlier).filter(pl.lit(marks["due"]).gather("row"))
    found = found.select(
        _row="row",
        _by_text=~pl.col("by_identity"),
        _other_vendor=~pl.col("same_vendor"),
        _same_job="same_job",
    )
    was_paid = pl.col("_by_text").is_not_null()
    return (
        table.drop("_by_text", "_other_vendor", "_same_job", strict=False)
        .with_row_index("_row")
        .join(found, "_row", "left", maintain_order="left")
        .with_columns(
            _paid=pl.col("_paid") & ~was_paid,
            excluded=pl.when(was_paid).then(pl.lit(PAID_BEFORE)).otherwise("excluded"),
        )
        .drop("_row")
    )
