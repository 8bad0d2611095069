"""Writes the corrected copies, and reads them back to see that they hold the reviewers' text."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from xliffeval.errors import InputError
from xliffeval.formats.changes import Change
from xliffeval.intake.documents import read_files
from xliffeval.intake.patching import patch_copy
from xliffeval.intake.paths import Found
from xliffeval.notices import Notice
from xliffeval.settings import Settings
from xliffeval.workflows.merge.decisions import Decision
from xliffeval.workflows.merge.originals import originals_in
from xliffeval.workflows.merge.outcomes import CHANGED, UNWRITABLE
from xliffeval.workflows.merge.tags import text_of


@dataclass
class Copy:
    original: Found
    path: Path
    decisions: Sequence[Decision]

    @property
    def changed(self) -> list[Decision]:
        return [each for each in self.decisions if each.outcome == CHANGED]

    def write(self, inputs: Collection[Path]) -> None:
        changes: dict[str, dict[tuple[str | None, str], Change]] = defaultdict(dict)
        for each in self.decisions:
            if each.original and (change := each.change):
                changes[each.original.file][each.original.key] = change
        patch_copy(self.original, changes, self.path, inputs)

    def write_without(self, refused: Sequence[Decision], inputs: Collection[Path]) -> None:
        for each in refused:
            each.outcome = UNWRITABLE
        self.write(inputs)


def write_copies(copies: Sequence[Copy], inputs: Collection[Path], failures: list[Notice]) -> None:
    for copy in copies:
        try:
            copy.write(inputs)
        except InputError as error:
            failures.append(error.notice)
            copy.write_without([each for each in copy.decisions if each.change], inputs)
    changed = [copy for copy in copies if copy.changed]
    files = [copy.original._replace(path=copy.path) for copy in changed]
    for copy, contents in zip(changed, read_files(files, Settings()), strict=True):
        written = {(row.file, row.key): text_of(row.target) for row in originals_in(contents)}
        if misread := [
            each
            for each in copy.changed
            if each.original
            and written.get((each.original.file, each.original.key)) != text_of(each.target or [])
        ]:
            copy.write_without(misread, inputs)
