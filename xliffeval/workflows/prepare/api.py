"""`xliffeval.prepare`: sets up a productivity test."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from xliffeval.errors import InputError, UsageError
from xliffeval.files import PathLike
from xliffeval.intake.batch import collect
from xliffeval.intake.paths import find
from xliffeval.result import Result
from xliffeval.settings import Inputs, Settings, name_list, path_list
from xliffeval.version import __version__
from xliffeval.workflows.match.leverage import require_sources
from xliffeval.workflows.match.memory import find_all, pairs_of, read_memories
from xliffeval.workflows.match.rates import checked_rate
from xliffeval.workflows.prepare import handoff
from xliffeval.workflows.prepare.design import NO_MATCH_BELOW, Design, select, split
from xliffeval.workflows.prepare.engines import named_paths, read_engines
from xliffeval.workflows.prepare.summary import summarize


def prepare(
    inputs: Inputs = (),
    output: PathLike = "prepared",
    *,
    tm: Inputs = (),
    mt: Inputs = (),
    translators: int | str | Sequence[str] | None = None,
    seed: int = 1,
    min_match: int = NO_MATCH_BELOW,
    **settings: Any,
) -> Result:
    """Writes each translator's pre-translated files, and labels.csv, into the folder `output`.

    `mt` are the engines' outputs, each `FILE` or `NAME=FILE`. `translators` is their names or their
    number: by default one more than there are engines.
    """
    choices, minimum, people = Settings(**settings), checked_rate(min_match), _people(translators)
    if seed < 0:
        raise UsageError("--seed must be 0 or more.")
    memory_files, engine_paths = find_all(tm, "--tm", choices), named_paths(path_list(mt))
    engine_files = find_all([path for _, path in engine_paths], "--mt", choices)
    aside = [file.path for file in (*memory_files, *engine_files)]
    batch = collect(inputs, choices, scored=False, aside=aside)
    if batch.failures:
        raise InputError("\n".join([*batch.failures, "Nothing was written."]))
    require_sources(batch.table)

    files = batch.table["file"].unique(maintain_order=True).to_list()
    parcels = handoff.parcels(find(inputs, [], choices.base), files)
    patched = pl.col("file").is_in([file for p in parcels if p.original for file in p.files])
    job = handoff.with_usable_ids(batch.table, patched)
    engines = read_engines(engine_paths, job)
    memories = read_memories(memory_files, pairs_of(job))
    arms = len(engines.outputs) + 1
    job = split(select(job, memories, engines.outputs, minimum, patched), arms, seed)
    design = Design(job, engines.outputs, people or handoff.translator_names(arms))
    written = handoff.write(design, parcels, Path(output), batch.inputs)

    result = summarize(design, written, Path(output))
    result.warnings[:0] = [*batch.warnings, *memories.warnings, *engines.warnings]
    result.inputs = batch.inputs
    result.signature = {
        "version": __version__,
        "seed": seed,
        "min_match": minimum,
        "tm": [file.path.name for file in memory_files],
        "mt": list(engines.outputs),
    }
    return result


def _people(given: int | str | Sequence[str] | None) -> list[str]:
    if isinstance(given, int):
        return handoff.translator_names(given)
    people = name_list(given or ())
    if len(people) == 1 and people[0].isdecimal():
        return handoff.translator_names(int(people[0]))
    return people and handoff.translator_names(people)
