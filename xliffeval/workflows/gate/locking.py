"""Writes the copies of a job in which the segments that passed the gate are locked."""

from collections.abc import Collection, Sequence
from itertools import takewhile
from pathlib import Path

import polars as pl

from xliffeval.errors import InputError, OutputError, UsageError
from xliffeval.files import PathLike
from xliffeval.formats.interface import Change
from xliffeval.intake.patching import holders, patch_copy
from xliffeval.intake.paths import Found
from xliffeval.result import Row
from xliffeval.workflows.gate.decision import PASSED


def lock_passed(
    table: pl.DataFrame,
    files: Sequence[Found],
    folder: PathLike,
    inputs: Collection[Path],
    failures: list[str],
) -> list[Row]:
    """Copies every file of the job, with its name and subfolder, and returns a row for each."""
    changes: dict[str, dict[tuple[str | None, str], Change]] = {}
    passed = table.filter(pl.col("gate") == PASSED)
    for name, document, id in passed.select("file", "document", "id").iter_rows():
        changes.setdefault(name, {})[document, id] = Change(locked=True)
    held = holders(files, table["file"].unique(maintain_order=True))
    if foreign := changes.keys() - {name for names in held.values() for name in names}:
        raise UsageError(
            f"The rows of {min(foreign)} come from a table, which cannot be locked. Pass the CAT "
            "file itself, with --model or with its scores in --labels."
        )
    for file in held:
        if file.path.is_relative_to(Path(folder).resolve()):
            raise UsageError(f"{folder} holds the input {file.name}. Choose another for --lock.")
    copies = []
    for file, place in _places(held).items():
        own = {name: changes[name] for name in held[file] if name in changes}
        copy = Path(folder, place)
        try:
            patch_copy(file, own, copy, inputs)
        except (InputError, OutputError) as error:
            failures.append(f"No locked copy was written: {error}")
            continue
        locked = sum(map(len, own.values()))
        copies.append({"file": file.name, "copy": copy.as_posix(), "locked": locked})
    return copies


def _places(files: Collection[Found]) -> dict[Found, Path]:
    """Each file's path from the folder that holds them all, so that equal names stay apart."""
    folders = {file: (file.path.drive.strip(":\\"), *file.path.parent.parts[1:]) for file in files}
    levels = zip(*folders.values(), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return {file: Path(*parts[shared:], file.path.name) for file, parts in folders.items()}
