"""`xliffeval.qe_train` and `xliffeval.qe_predict`: learn MT quality, and fill `qe`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from xliffeval.files import PathLike, replacing
from xliffeval.intake.batch import Batch, collect
from xliffeval.result import Result
from xliffeval.settings import Inputs, Settings
from xliffeval.workflows.qe import backends, model_file
from xliffeval.workflows.qe.prediction import predict
from xliffeval.workflows.qe.summary import describe
from xliffeval.workflows.qe.training import train


def qe_train(
    inputs: Inputs = (),
    *,
    output: PathLike,
    backend: str = backends.DEFAULT,
    options: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Result:
    """Learns 1 − HTER from post-edited MT, and writes the model to `output`."""
    chosen = backends.backend_named(backend)
    settled = backends.with_defaults(chosen, options or {})
    batch = collect(inputs, Settings(**settings))
    # Opened first, so that an output that cannot be written does not cost an hour of training.
    with replacing(output, batch.inputs) as stream:
        model, result = train(batch.table, chosen, settled, batch.settings.progress or _quiet)
        model_file.write(model, stream)
    result.warnings += backends.registry().broken
    return batch.complete(result)


def qe_predict(inputs: Inputs = (), *, model: PathLike, **settings: Any) -> Result:
    """The result's `segments` have the model's score in `qe`, for MT rows only."""
    batch = collect_scored(inputs, Settings(**settings), model)
    result = describe(batch.table)
    result.signature["model"] = Path(model).name
    return batch.complete(result)


def collect_scored(inputs: Inputs, settings: Settings, model: PathLike) -> Batch:
    """The inputs, with the model's scores."""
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
