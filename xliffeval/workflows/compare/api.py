"""`xliffeval.compare`: MT engines side by side."""

from xliffeval.errors import UsageError
from xliffeval.intake.lineup import line_up
from xliffeval.options import command, name_list, path_list
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.compare.options import CompareOptions
from xliffeval.workflows.compare.summary import summarize


@command(CompareOptions)
def compare(options: CompareOptions) -> Result:
    """Scores each engine's output against one reference or several, and tests it against the best.

    Each candidate and reference is a text file with a segment a line, or anything `read` takes.
    """
    if not (references := path_list(options.reference)):
        raise UsageError("Name a human translation or post-edit with --reference.")
    lineup = line_up(path_list(options.candidates), references, Settings.of(options))
    result = lineup.batch.complete(summarize(lineup, options, name_list(options.by)))
    result.signature["tags"] = lineup.batch.settings.tags
    return result
