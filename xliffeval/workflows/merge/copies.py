"""Writes a corrected copy, and reads it back to see that it holds what the reviewers wrote."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from xliffeval.errors import InputError
from xliffeval.formats.changes import Change
from xliffeval.intake.documents import read_file
from xliffeval.intake.patching import patch_copy
from xliffeval.intake.paths import Found
from xliffeval.settings import Settings
from xliffeval.workflows.merge import outcomes
from xliffeval.workflows.merge.decisions import Decision
from xliffeval.workflows.merge.originals import originals_in
from xliffeval.workflows.merge.tags import text_of


def write_copy(
    file: Found, decisions: Sequence[Decision], copy: Path, inputs: Collection[Path]
) -> None:
    """A correction that does not come out right is refused, and the copy is written without it."""
    _patch(file, decisions, copy, inputs)
    if not (changed := [each for each in decisions if each.outcome == outcomes.CHANGED]):
        return
    contents = read_file(file._replace(path=copy, size=copy.stat().st_size), Settings())
    if not contents.documents:
        copy.unlink()
        raise InputError(contents.failures[0])
    found = {(row.file, row.key): row.target for row in originals_in(contents)}
    for each in changed:
        assert each.original
        written = found.get((each.original.file, each.original.key), [])
        if text_of(written) != text_of(each.target or []):
            each.outcome = outcomes.UNWRITABLE
    if any(each.outcome == outcomes.UNWRITABLE for each in changed):
        _patch(file, decisions, copy, inputs)


def _patch(
    file: Found, decisions: Sequence[Decision], copy: Path, inputs: Collection[Path]
) -> None:
    changes: dict[str, dict[tuple[str | None, str], Change]] = defaultdict(dict)
    for each in decisions:
        if each.original and (change := each.change):
            changes[each.original.file][each.original.key] = change
    patch_copy(file, changes, copy, inputs)
