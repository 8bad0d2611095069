"""`xliffeval.analyze`: the main job."""

from dataclasses import replace
from pathlib import Path

from xliffeval.intake.batch import collect
from xliffeval.intake.history.files import files_table
from xliffeval.intake.memories import find_all
from xliffeval.intake.times import with_times
from xliffeval.options import command, name_list, path_list
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.analyze.columns import PROBLEMS
from xliffeval.workflows.analyze.findings import in_order
from xliffeval.workflows.analyze.options import AnalyzeOptions
from xliffeval.workflows.analyze.summary import summarize


@command(AnalyzeOptions)
def analyze(options: AnalyzeOptions) -> Result:
    """Edit rates, speeds and gains by match band and translator, and by the columns in `by`."""
    keys = name_list(options.by)
    # --mt-from names engines after TMs, and anonymizing must know those names for what they are.
    keep = [*keys, "tm"] if options.mt_from else keys
    settings = Settings.of(options, aliases={})
    if options.rates:
        from xliffeval.workflows.price.rates_store import read_rates

        settings.aliases = read_rates(options.rates).vendor_aliases
    glossaries = find_all(options.glossary, "--glossary", settings)
    aside = [*map(Path, path_list(options.rates)), *(file.path for file in glossaries)]
    counts_faults = options.check or bool(options.glossary)
    text = options.text or counts_faults
    batch = collect(options.inputs, settings, text=text, keep=keep, aside=aside)
    if counts_faults:
        from xliffeval.workflows.analyze.faults import with_problems

        batch = with_problems(batch, options.glossary, options.text)
    batch = replace(batch, table=with_times(batch.table, settings))
    result = summarize(batch.table, settings, keys, batch.timing_help)
    estimated = any(row["estimated"] for row in result["bands"])
    result.findings = in_order([*result.findings, *batch.findings], estimated)
    result.tables.append(files_table(batch.files))
    if counts_faults:
        result.columns = [PROBLEMS]
    return batch.complete(result)
