"""`xliffeval.merge`: puts reviewers' corrections back into copies of the CAT files."""

from pathlib import Path

from xliffeval.errors import UsageError
from xliffeval.formats.review.keys import base_name
from xliffeval.intake.patching import short_paths
from xliffeval.notices import File, Notice
from xliffeval.options import command
from xliffeval.result import Result
from xliffeval.workflows.merge.copies import Copy, write_copies
from xliffeval.workflows.merge.decisions import decide
from xliffeval.workflows.merge.inputs import read_before, read_inputs
from xliffeval.workflows.merge.options import MergeOptions
from xliffeval.workflows.merge.originals import Index
from xliffeval.workflows.merge.sent import sent_targets
from xliffeval.workflows.merge.summary import summarize


@command(MergeOptions)
def merge(options: MergeOptions) -> Result:
    """Writes a copy of each CAT file into the folder `output`, with the corrections in `edits`.

    The table `changes` lists every row that a reviewer touched, with its `outcome`. If any file
    cannot be read, nothing is written.
    """
    if not (options.inputs and options.edits):
        said = "Name the CAT files that were reviewed, and give the reviewers' tables with --edits."
        raise UsageError(Notice("usage", said))
    folder, inputs = Path(options.output), read_inputs(options)
    before = read_before(options, inputs)
    index = Index(inputs.originals, any_language=bool(options.target_lang))
    decisions = decide(index, inputs.tables, sent_targets(index, before), inputs.warnings)

    by_original = {each.original: each for each in decisions}
    read = frozenset(inputs.paths | before.paths)
    places, copies = short_paths(file.path for file in inputs.files), []
    for (file, rows), place in zip(inputs.files.items(), places, strict=True):
        own = [by_original[row] for row in rows if row in by_original]
        copies.append(Copy(file, folder / place, own))
    write_copies(copies, read, inputs.failures)

    result = summarize(decisions, copies, folder)
    result.warnings[:0] = inputs.warnings
    result.failures, result.inputs = inputs.failures, read
    for title, named in (("Files", inputs.files), ("Review tables", inputs.tables)):
        names = [File(base_name(each.name)) for each in named]
        result.facts[title] = Notice("fact", "{names}", names=names)
    return result
