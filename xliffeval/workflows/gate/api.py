"""`xliffeval.gate`: which MT can skip post-editing, and at what cost."""

from pathlib import Path

from xliffeval.columns import Column, columns_for, without_text
from xliffeval.intake.paths import find
from xliffeval.notices import Notice
from xliffeval.options import command
from xliffeval.result import Result, tabulate
from xliffeval.settings import Settings
from xliffeval.workflows.gate.decision import decide
from xliffeval.workflows.gate.locking import lock_passed
from xliffeval.workflows.gate.options import GateOptions
from xliffeval.workflows.gate.summary import summarize
from xliffeval.workflows.qe.api import collect_scored

_COPIES = (
    *columns_for("file"),
    Column("copy", "Copy", "file"),
    Column("locked", "Segments locked"),
)


@command(GateOptions)
def gate(options: GateOptions) -> Result:
    """Cost, time and quality at each threshold on past deliveries, and the threshold to use.

    With a `threshold`, which segments of a new job pass it. The folder `lock` then gets a copy of
    the job in which those are locked. Scores are the `model`'s, or else those in `qe`.
    """
    threshold = options.threshold
    # A new job is gated file by file, even where one is a copy of another.
    settings = Settings.of(options, every_version=threshold is not None)
    batch = collect_scored(options.inputs, settings, options.model)
    result = (
        summarize(batch.table, options) if threshold is None else decide(batch.table, threshold)
    )
    if options.lock is not None and result.working is not None:
        files = find(options.inputs, [], options.base)
        copies = lock_passed(result.working, files, options.lock, batch.inputs, result.failures)
        result.tables.append(tabulate("copies", "Copies for the CAT tool", _COPIES, copies))
        result.inputs = frozenset(Path(row["copy"]).resolve() for row in copies)
    elif threshold is not None:
        said = "No file was changed. For a copy with these segments locked, give --lock."
        result.findings.append(Notice("not locked", said))
    result = batch.complete(result)
    if not options.text and result.working is not None:
        result.working = without_text(result.working)
    return result
