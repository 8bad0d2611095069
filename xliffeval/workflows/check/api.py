"""`xliffeval.check`: what is wrong in what was delivered."""

from xliffeval.checks.glossary import read_glossary
from xliffeval.checks.names import CHECKS, GLOSSARY
from xliffeval.checks.problems import checked_rows, find_problems
from xliffeval.errors import InputError
from xliffeval.intake.batch import collect
from xliffeval.intake.memories import find_all
from xliffeval.notices import Notice
from xliffeval.options import command
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.check.options import CheckOptions
from xliffeval.workflows.check.summary import summarize


@command(CheckOptions)
def check(options: CheckOptions) -> Result:
    """Faults in numbers, tags, terms and the like, each with whether the suggestion had it too."""
    settings = Settings.of(options)
    aside = [file.path for file in find_all(options.glossary, "--glossary", settings)]
    batch = collect(options.inputs, settings, scored=False, aside=aside)
    table, rows = batch.table, checked_rows(batch.table)
    if rows.is_empty():
        said = (
            "These files hold no finished translation with its source. For a table, name the two "
            "with --column source=HEADER and --column target=HEADER."
        )
        raise InputError(Notice("nothing to check", said))
    glossary = read_glossary(options.glossary, rows, settings, batch.warnings)
    checks = [
        name for name in CHECKS if name not in options.skip and (glossary or name != GLOSSARY)
    ]
    result = summarize(table, rows, find_problems(rows, checks, glossary), checks, options.by)
    return batch.complete(result)
