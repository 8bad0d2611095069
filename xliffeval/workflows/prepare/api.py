"""`xliffeval.prepare`: sets up a productivity test."""

from pathlib import Path

import polars as pl

from xliffeval.errors import InputError
from xliffeval.intake.batch import collect
from xliffeval.intake.memories import find_all, pairs_of
from xliffeval.intake.paths import find
from xliffeval.notices import File, Label, Notice
from xliffeval.options import command, path_list
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.match.leverage import require_sources
from xliffeval.workflows.match.memory import read_memories
from xliffeval.workflows.prepare import handoff
from xliffeval.workflows.prepare.design import Design, select, split
from xliffeval.workflows.prepare.engines import named_paths, read_engines
from xliffeval.workflows.prepare.options import PrepareOptions
from xliffeval.workflows.prepare.summary import summarize


@command(PrepareOptions)
def prepare(options: PrepareOptions) -> Result:
    """Writes each translator's pre-translated files, and labels.csv, into the folder `output`.

    `mt` are the engines' outputs, each `FILE` or `NAME=FILE`. `translators` is their names or their
    number: by default one more than there are engines.
    """
    inputs, output = options.inputs, Path(options.output)
    settings = Settings.of(options, every_version=True)
    people = handoff.translator_names(options.translators) if options.translators else []
    memory_files = find_all(options.tm, "--tm", settings)
    engine_paths = named_paths(path_list(options.mt))
    engine_files = find_all([path for _, path in engine_paths], "--mt", settings)
    aside = [file.path for file in (*memory_files, *engine_files)]
    batch = collect(inputs, settings, scored=False, aside=aside)
    if batch.failures:
        raise InputError(Notice("unread", "{all:lines}\nNothing was written.", all=batch.failures))
    require_sources(batch.table)

    files = batch.table["file"].unique(maintain_order=True).to_list()
    handouts = handoff.handouts(find(inputs, [], settings.base), files)
    patched = pl.col("file").is_in([file for h in handouts if h.original for file in h.files])
    job = handoff.with_usable_ids(batch.table, patched)
    outputs = read_engines(engine_paths, job, batch.warnings)
    memories = read_memories(memory_files, pairs_of(job))
    arms = len(outputs) + 1
    job = split(select(job, memories, outputs, options.min_match, patched), arms, options.seed)
    design = Design(job, outputs, people or handoff.translator_names(arms))
    written = handoff.write(design, handouts, output, batch.inputs)

    result = summarize(design, written, output)
    result.warnings[:0] = [*batch.warnings, *memories.warnings]
    result.inputs = batch.inputs
    result.signature = {
        "tm": [File(file.path.name) for file in memory_files],
        "mt": list(map(Label, outputs)),
    }
    return result
