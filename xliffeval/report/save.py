"""Writes a result, or its segment rows, in the format that the file's extension asks for."""

from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from xliffeval.errors import UsageError
from xliffeval.files import PathLike, replacing
from xliffeval.formats.registry import writer_for
from xliffeval.notices import File, Notice
from xliffeval.report.redact import redact
from xliffeval.result import Result

RESULT_SUFFIXES = (".html", ".xlsx", ".json")
ROW_SUFFIXES = (".csv", ".tsv", ".jsonl", ".parquet")


def checked_suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (*RESULT_SUFFIXES, *ROW_SUFFIXES):
        said = "{file}: end the name in {result} for the result, or in {rows} for the segment rows."
        raise UsageError(
            Notice("usage", said, file=File(path), result=[*RESULT_SUFFIXES], rows=[*ROW_SUFFIXES])
        )
    return suffix


def save(result: Result, path: PathLike, *, no_text: bool = False, anonymize: bool = False) -> None:
    """Whole or not at all, and never over one of the result's inputs."""
    suffix = checked_suffix(path)
    if suffix in ROW_SUFFIXES and result.working is None:
        said = "{file}: this result has no segment rows. Use .html, .xlsx or .json."
        raise UsageError(Notice("usage", said, file=File(path)))
    shown = redact(result, no_text=no_text, anonymize=anonymize)
    with replacing(path, result.inputs) as stream:
        write(shown, suffix, stream)


def write(result: Result, suffix: str, stream: BinaryIO) -> None:
    if suffix in RESULT_SUFFIXES:
        import_module(f"xliffeval.report{suffix}").write(result, stream)
        return
    entry = writer_for(suffix)
    # Parquet keeps the working columns, so that it can be read back without rescoring.
    rows = result.working if suffix == ".parquet" else result.segments
    assert entry and entry.write and rows is not None
    entry.write(rows, stream)
