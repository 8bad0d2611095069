"""`xliffeval.match`: source-side TM analysis."""

from typing import Any

from xliffeval.errors import UsageError
from xliffeval.intake.batch import collect
from xliffeval.notices import counted
from xliffeval.result import Result
from xliffeval.settings import Inputs, Settings
from xliffeval.workflows.match import rebuild as rebuilder
from xliffeval.workflows.match.leverage import leverage, require_sources
from xliffeval.workflows.match.memory import find_all, pairs_of, read_memories
from xliffeval.workflows.match.rates import checked_rate
from xliffeval.workflows.match.summary import rebuilding, volumes


def match(
    inputs: Inputs = (),
    *,
    tm: Inputs = (),
    min_match: int | None = None,
    internal: bool = True,
    rebuild: bool = False,
    **settings: Any,
) -> Result:
    """Each segment's best match, by band. The result's segments can go to `price(quote=True)`.

    `min_match` is by default the lowest band's edge. With `rebuild` the inputs are deliveries, and
    the segments are their rows with the missing TM suggestions filled in.
    """
    choices = Settings(**settings)
    minimum = checked_rate(min(choices.edges[0], 100) if min_match is None else min_match)
    files = find_all(tm, "--tm", choices)
    if rebuild and not files:
        raise UsageError("--rebuild needs the TM that the job was translated with. Give --tm.")
    batch = collect(inputs, choices, scored=False, aside=[file.path for file in files])
    require_sources(batch.table)
    memories = read_memories(files, pairs_of(batch.table))
    signature = {"min_match": minimum, "tm": [file.path.name for file in files]}
    if rebuild:
        result = rebuilding(rebuilder.rebuild(batch.table, memories, choices, minimum), choices)
        result.signature = {**signature, "rebuild": True}
    else:
        rows = leverage(batch.table, memories, choices, minimum, internal)
        result = volumes(rows, memories.size, choices, minimum)
        result.signature = {**signature, "internal": internal}
        if own := rebuilder.unexplained(batch.table, memories):
            result.warnings.append(
                f"The TM holds the input's own translation of {counted(own, 'segment')}. If it was "
                "updated after the job, their 100% matches did not exist when the job was sent."
            )
    result.warnings[:0] = memories.warnings
    return batch.complete(result)
