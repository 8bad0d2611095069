"""`xliffeval.qe_train` and `xliffeval.qe_predict`: learn MT quality, and fill `qe`."""

from dataclasses import replace
from pathlib import Path

from xliffeval.files import PathLike, replacing
from xliffeval.intake.batch import Batch, collect
from xliffeval.options import Inputs, command
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.qe import backends, model_file
from xliffeval.workflows.qe.options import PredictOptions, TrainOptions
from xliffeval.workflows.qe.prediction import predict
from xliffeval.workflows.qe.summary import describe
from xliffeval.workflows.qe.training import train


@command(TrainOptions)
def qe_train(options: TrainOptions) -> Result:
    """Learns 1 − HTER from post-edited MT, and writes the model to `output`."""
    chosen = backends.backend_named(options.backend)
    values = backends.with_defaults(chosen, options.options)
    batch = collect(options.inputs, Settings.of(options))
    # Opened first, so that an output that cannot be written does not cost an hour of training.
    with replacing(options.output, batch.inputs) as stream:
        model, result = train(batch.table, chosen, values, batch.settings.progress or _quiet)
        model_file.write(model, stream)
    result.warnings += backends.registry().broken
    return batch.complete(result)


@command(PredictOptions)
def qe_predict(options: PredictOptions) -> Result:
    """The result's `segments` have the model's score in `qe`, for MT rows only."""
    batch = collect_scored(options.inputs, Settings.of(options), options.model)
    return batch.complete(describe(batch.table))


def collect_scored(inputs: Inputs, settings: Settings, model: PathLike | None) -> Batch:
    """The inputs, with the model's scores if there is one."""
    if not model:
        return collect(inputs, settings)
    loaded = model_file.read(model)
    batch = collect(inputs, settings)
    table, warnings = predict(batch.table, loaded, model, settings.progress or _quiet)
    return replace(
        batch,
        table=table,
        warnings=[*batch.warnings, *backends.registry().broken, *warnings],
        inputs=batch.inputs | {Path(model).resolve()},
    )


def _quiet(share: float, what: str) -> None:
    pass
