"""Reads the CAT files and the reviewers' tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from xliffeval.errors import InputError, WrongKindError, errors_about
from xliffeval.formats.interface import Reading
from xliffeval.formats.review import READERS
from xliffeval.intake.documents import Contents, read_files
from xliffeval.intake.packages import Unpacking, reading
from xliffeval.intake.paths import Found, find
from xliffeval.notices import Notice, about
from xliffeval.settings import Settings
from xliffeval.workflows.merge.options import MergeOptions
from xliffeval.workflows.merge.originals import Original, originals_in
from xliffeval.workflows.merge.proposals import Edits

_NO_CAT_FILE = Notice(
    "unpatchable",
    "corrections go back only into XLIFF, SDLXLIFF, MQXLIFF or MXLIFF files, or their packages.",
)
_BOTH = Notice("usage", "it is in --edits too. --before takes the table as it was sent out.")
_PASSED_OVER = Notice("passed-over", "passed over, as no review table.")
_NO_TABLE = Notice(
    "wrong-kind",
    "it is no review table with ids. --edits takes the Word or Excel table that convert wrote for "
    "review, or Trados's or memoQ's bilingual Word table.",
)


@dataclass
class MergeInputs:
    files: dict[Found, list[Original]] = field(default_factory=dict)
    tables: list[Edits] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    failures: list[Notice] = field(default_factory=list)

    @property
    def originals(self) -> list[Original]:
        return [row for rows in self.files.values() for row in rows]

    @property
    def paths(self) -> set[Path]:
        return {file.path for file in (*self.files, *(each.file for each in self.tables))}

    def add_cat_file(self, contents: Contents) -> None:
        file = contents.file
        self.failures += contents.failures
        # A repair is made in the copy too. The other warnings are about scores.
        said = (warning for document in contents.documents for warning in document.warnings)
        self.warnings += (warning for warning in said if warning.kind == "repaired")
        if rows := list(originals_in(contents)):
            self.files[file] = rows
        elif file.explicit and any(document.role == "review" for document in contents.documents):
            # All but the first of `--edits a.docx b.docx` arrive here.
            self.add_edits(file)
        elif file.explicit and contents.documents:
            self.failures.append(about(file.name, _NO_CAT_FILE))

    def add_edits(self, file: Found) -> None:
        """A table, or those in a ZIP archive."""
        try:
            tables = list(self._tables_in(file))
        except InputError as error:
            if file.explicit or not isinstance(error, WrongKindError):
                self.failures.append(error.notice)
                return
            tables = []
        self.tables += tables
        if not tables and file.explicit:
            self.failures.append(about(file.name, _NO_TABLE))
        elif not tables:
            self.warnings.append(about(file.name, _PASSED_OVER))

    def _tables_in(self, file: Found) -> Iterator[Edits]:
        with errors_about(file.name):
            stream = file.path.open("rb")
        with stream:
            for member in Unpacking(file.size, [], self.failures).members(file.name, stream):
                if read := READERS.get(member.format.name):
                    with reading(member.name):
                        table = read(member.stream, choices := Reading())
                    self.warnings += (about(member.name, said) for said in choices.warnings)
                    yield Edits(member.name, table, file)


def read_inputs(options: MergeOptions) -> MergeInputs:
    """Raises if any file cannot be read: it might hold another version of a row."""
    inputs, folder = MergeInputs(), Path(options.output).resolve()
    for file in find(options.edits, inputs.failures, options.base):
        inputs.add_edits(file)
    found = find(options.inputs, inputs.failures, options.base)
    # The copies of an earlier run may lie in the job's folder.
    fresh = [file for file in found if file.explicit or not file.path.is_relative_to(folder)]
    settings = Settings(target_lang=options.target_lang)
    for contents in read_files(fresh or found, settings):
        inputs.add_cat_file(contents)
    if not inputs.failures and not (inputs.tables and inputs.files):
        missing = "review table in --edits" if inputs.files else "CAT file in what was given"
        inputs.failures.append(Notice("no-files", f"There is no {missing}."))
    return _whole(inputs)


def read_before(options: MergeOptions, returned: MergeInputs) -> MergeInputs:
    before = MergeInputs()
    found = find(options.before, before.failures, options.base)
    edits = {each.file.path for each in returned.tables}
    before.failures += (about(f.name, _BOTH) for f in found if f.explicit and f.path in edits)
    sent = [file for file in found if file.path not in edits]
    for contents in read_files(sent, Settings(target_lang=options.target_lang)):
        before.add_cat_file(contents)
    return _whole(before)


def _whole(inputs: MergeInputs) -> MergeInputs:
    if inputs.failures:
        raise InputError(Notice("unread", "{all:lines}\nNothing was written.", all=inputs.failures))
    return inputs
