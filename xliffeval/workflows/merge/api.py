"""`xliffeval.merge`: puts reviewers' corrections back into copies of the CAT files."""

from pathlib import Path

from xliffeval.errors import InputError, UsageError
from xliffeval.intake.patching import short_paths
from xliffeval.intake.paths import find
from xliffeval.notices import File, Notice
from xliffeval.options import command
from xliffeval.result import Result
from xliffeval.workflows.merge.copies import write_copy
from xliffeval.workflows.merge.decisions import decide
from xliffeval.workflows.merge.inputs import read_edits, read_originals
from xliffeval.workflows.merge.options import MergeOptions
from xliffeval.workflows.merge.outcomes import CHANGED
from xliffeval.workflows.merge.summary import summarize


@command(MergeOptions)
def merge(options: MergeOptions) -> Result:
    """Writes a copy of each CAT file into the folder `output`, with the corrections in `edits`.

    The table `changes` lists every row that a reviewer touched, with its `outcome`. If any file
    cannot be read, nothing is written: it might hold another version of a row.
    """
    if not (options.inputs and options.edits):
        said = "Name the CAT files that were reviewed, and give the reviewers' tables with --edits."
        raise UsageError(Notice("usage", said))
    folder, warnings, failures = Path(options.output), list[Notice](), list[Notice]()
    returned = find(options.edits, failures, options.base)
    tables = [table for file in returned for table in read_edits(file, warnings, failures)]
    files = read_originals(options, warnings, failures)
    if not failures and not (tables and files):
        missing = "review table in --edits" if files else "CAT file in what was given"
        failures.append(Notice("no-files", f"There is no {missing}."))
    if failures:
        raise InputError(Notice("unread", "{all:lines}\nNothing was written.", all=failures))

    originals = [row for rows in files.values() for row in rows]
    decisions = decide(originals, tables, bool(options.target_lang), warnings)
    by_original = {each.original: each for each in decisions}
    inputs = frozenset(file.path for file in (*files, *returned))
    written = []
    for file, place in zip(files, short_paths(file.path for file in files), strict=True):
        own = [by_original[row] for row in files[file] if row in by_original]
        write_copy(file, own, folder / place, inputs)
        changed = sum(each.outcome == CHANGED for each in own)
        written.append({"file": file.name, "copy": (folder / place).as_posix(), "changed": changed})

    result = summarize(decisions, written, folder)
    result.warnings[:0] = warnings
    result.inputs = inputs
    result.facts = {
        "Files": Notice("fact", "{names}", names=[File(file.name) for file in files]),
        "Review tables": Notice("fact", "{names}", names=[File(each.name) for each in tables]),
    }
    return result
