"""`xliffeval.analyze`: the main job."""

from xliffeval.intake.batch import collect
from xliffeval.options import command, name_list
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.analyze.options import AnalyzeOptions
from xliffeval.workflows.analyze.summary import summarize


@command(AnalyzeOptions)
def analyze(options: AnalyzeOptions) -> Result:
    """Edit rates, speeds and gains by match band and translator, and by the columns in `by`."""
    keys = name_list(options.by)
    # --mt-from names engines after TMs, and anonymizing must know those names for what they are.
    keep = [*keys, "tm"] if options.mt_from else keys
    batch = collect(options.inputs, Settings.of(options), text=options.text, keep=keep)
    return batch.complete(summarize(batch.table, batch.settings, keys, batch.timing_help))
