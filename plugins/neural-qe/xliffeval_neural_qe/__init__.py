"""A multilingual encoder, fine-tuned on source and MT, as a QE back-end of xliffeval.

torch takes seconds to import, so it is loaded only once this back-end has work to do.
"""

from collections.abc import Mapping
from typing import Any

from xliffeval.workflows.qe.interface import Backend, Examples, Pairs, Parts, Progress, Scores


def _train(examples: Examples, options: Mapping[str, Any], progress: Progress) -> Parts:
    from xliffeval_neural_qe.training import train

    return train(examples, progress, **options).to_parts()


def _predict(parts: Parts, pairs: Pairs, progress: Progress) -> Scores:
    from xliffeval_neural_qe.estimator import Estimator

    return Estimator.from_parts(parts).predict(pairs, progress)


BACKEND = Backend(
    name="neural",
    title="A fine-tuned multilingual encoder",
    train=_train,
    predict=_predict,
    options={
        "encoder": "FacebookAI/xlm-roberta-base",
        "epochs": 3.0,
        "learning_rate": 5e-5,
        "batch_size": 16,
        "frozen_layers": 3,
    },
)
