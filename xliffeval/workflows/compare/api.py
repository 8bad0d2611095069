"""`xliffeval.compare`: MT engines side by side."""

from xliffeval.errors import UsageError
from xliffeval.intake.lineup import line_up
from xliffeval.notices import Notice
from xliffeval.options import command
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.compare.options import CompareOptions
from xliffeval.workflows.compare.summary import summarize


@command(CompareOptions)
def compare(options: CompareOptions) -> Result:
    """Scores each engine's output against one reference or several, and tests it against the best.

    Each candidate and reference is a text file with a segment a line, or anything `read` takes.
    """
    if not options.reference:
        raise UsageError(Notice("usage", "Name a human translation or post-edit with --reference."))
    lineup = line_up(options.candidates, options.reference, Settings.of(options))
    return lineup.batch.complete(summarize(lineup, options))
