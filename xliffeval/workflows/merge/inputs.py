"""Reads the CAT files and the reviewers' tables."""

from pathlib import Path

from xliffeval.errors import InputError, WrongKindError, errors_about
from xliffeval.formats.interface import Reading
from xliffeval.formats.review import READERS
from xliffeval.intake.documents import read_file
from xliffeval.intake.packages import Unpacking, reading
from xliffeval.intake.paths import Found, find
from xliffeval.notices import Notice, about
from xliffeval.settings import Settings
from xliffeval.workflows.merge.options import MergeOptions
from xliffeval.workflows.merge.originals import Original, originals_in
from xliffeval.workflows.merge.proposals import Edits

_NO_CAT_FILE = Notice(
    "unpatchable",
    "corrections go back only into XLIFF, SDLXLIFF, MQXLIFF or MXLIFF files, or their packages. "
    "Give the reviewers' tables with --edits.",
)
_NO_TABLE = Notice(
    "wrong-kind",
    "it is no review table with ids. --edits takes the Word or Excel table that convert wrote for "
    "review, or Trados's or memoQ's bilingual Word table.",
)


def read_originals(
    options: MergeOptions, warnings: list[Notice], failures: list[Notice]
) -> dict[Found, list[Original]]:
    settings, folder = Settings(target_lang=options.target_lang), Path(options.output).resolve()
    found = find(options.inputs, failures, options.base, warnings)
    # The copies of an earlier run may lie in the job's folder.
    fresh = [file for file in found if file.explicit or not file.path.is_relative_to(folder)]
    files = {}
    for file in fresh or found:
        contents = read_file(file, settings)
        failures += contents.failures
        # A repair is made in the copy too. The other warnings are about scores.
        said = (warning for document in contents.documents for warning in document.warnings)
        warnings += (warning for warning in said if warning.kind == "repaired")
        if rows := list(originals_in(contents)):
            files[file] = rows
        elif file.explicit and contents.documents:
            failures.append(about(file.name, _NO_CAT_FILE))
    return files


def read_edits(file: Found, warnings: list[Notice], failures: list[Notice]) -> list[Edits]:
    """A table, or those in a ZIP archive."""
    tables = []
    try:
        with errors_about(file.name):
            stream = file.path.open("rb")
        with stream:
            for member in Unpacking(file.size, warnings, failures).members(file.name, stream):
                if read := READERS.get(member.format.name):
                    with reading(member.name):
                        tables.append(Edits(member.name, read(member.stream, Reading())))
    except InputError as error:
        if file.explicit or not isinstance(error, WrongKindError):
            failures.append(error.notice)
            return []
    if not tables and file.explicit:
        failures.append(about(file.name, _NO_TABLE))
    elif not tables:
        warnings.append(about(file.name, Notice("passed-over", "passed over, as no review table.")))
    return tables
