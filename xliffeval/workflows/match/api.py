"""`xliffeval.match`: source-side TM analysis."""

from xliffeval.errors import UsageError
from xliffeval.intake.batch import collect
from xliffeval.intake.memories import find_all, pairs_of
from xliffeval.notices import File, Notice
from xliffeval.options import command
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.match.leverage import leverage, require_sources
from xliffeval.workflows.match.memory import read_memories
from xliffeval.workflows.match.options import MatchOptions
from xliffeval.workflows.match.rebuild import rebuild, unexplained
from xliffeval.workflows.match.summary import rebuilding, volumes


@command(MatchOptions)
def match(options: MatchOptions) -> Result:
    """Each segment's best match, by band. The result's segments can go to `price(quote=True)`.

    `min_match` is by default the lowest band's edge. With `rebuild` the inputs are deliveries, and
    the segments are their rows with the missing TM suggestions filled in.
    """
    settings = Settings.of(options, quote=not options.rebuild)
    minimum = options.min_match or min(settings.edges[0], 100)
    files = find_all(options.tm, "--tm", settings)
    if options.rebuild and not files:
        said = "--rebuild needs the TM that the job was translated with. Give --tm."
        raise UsageError(Notice("usage", said))
    batch = collect(options.inputs, settings, scored=False, aside=[file.path for file in files])
    require_sources(batch.table)
    memories = read_memories(files, pairs_of(batch.table))
    if options.rebuild:
        result = rebuilding(rebuild(batch.table, memories, settings, minimum), settings)
    else:
        rows = leverage(batch.table, memories, settings, minimum, options.internal)
        result = volumes(rows, memories.size, settings, minimum)
        if own := unexplained(batch.table, memories):
            said = (
                "The TM holds the input's own translation of {n:#segment}. If it was updated "
                "after the job, their 100% matches did not exist when the job was sent."
            )
            result.warnings.append(Notice("updated tm", said, n=own))
    result.signature = {"min_match": minimum, "tm": [File(file.path.name) for file in files]}
    result.warnings[:0] = memories.warnings
    return batch.complete(result)
