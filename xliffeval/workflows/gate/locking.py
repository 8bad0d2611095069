"""Writes the copies of a job in which the segments that passed the gate are locked."""

from collections.abc import Collection, Sequence
from pathlib import Path

import polars as pl

from xliffeval.errors import InputError, OutputError, UsageError
from xliffeval.files import PathLike
from xliffeval.formats.interface import Change
from xliffeval.intake.patching import holders, patch_copy, short_paths
from xliffeval.intake.paths import Found
from xliffeval.notices import File, Notice
from xliffeval.result import Row
from xliffeval.workflows.gate.decision import PASSED


def lock_passed(
    table: pl.DataFrame,
    files: Sequence[Found],
    folder: PathLike,
    inputs: Collection[Path],
    failures: list[Notice],
) -> list[Row]:
    """Copies every file of the job, with its name and subfolder, and returns a row for each."""
    changes: dict[str, dict[tuple[str | None, str], Change]] = {}
    passed = table.filter(pl.col("gate") == PASSED)
    for name, document, id in passed.select("file", "document", "id").iter_rows():
        changes.setdefault(name, {})[document, id] = Change(locked=True)
    held = holders(files, table["file"].unique(maintain_order=True))
    if foreign := changes.keys() - {name for names in held.values() for name in names}:
        said = (
            "The rows of {file} come from a table, which cannot be locked. Pass the CAT file "
            "itself, with --model or with its scores in --labels."
        )
        raise UsageError(Notice("usage", said, file=File(min(foreign))))
    for file in held:
        if file.path.is_relative_to(Path(folder).resolve()):
            said = "{folder} holds the input {file}. Choose another for --lock."
            raise UsageError(Notice("usage", said, folder=File(folder), file=File(file.name)))
    copies = []
    for file, place in zip(held, short_paths(file.path for file in held), strict=True):
        own = {name: changes[name] for name in held[file] if name in changes}
        copy = Path(folder, place)
        try:
            patch_copy(file, own, copy, inputs)
        except (InputError, OutputError) as error:
            failures.append(
                Notice("no copy", "No locked copy was written: {why}", why=error.notice)
            )
            continue
        locked = sum(map(len, own.values()))
        copies.append({"file": file.name, "copy": copy.as_posix(), "locked": locked})
    return copies
