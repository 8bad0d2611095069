"""The options of `qe`."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated

from xliffeval.files import PathLike
from xliffeval.options import Option, Pairs
from xliffeval.settings import DeliveryOptions, InputFiles, TagOptions
from xliffeval.workflows.qe.backends import DEFAULT


@dataclass
class TrainOptions(DeliveryOptions, TagOptions):
    """Learn to predict 1 − HTER from past deliveries of post-edited MT.

    INPUT is a CAT file, package, table, folder or wildcard.
    """

    inputs: InputFiles = ()
    _: KW_ONLY
    output: Annotated[PathLike, Option("Write the model to this file.", "MODEL", writes=True)]
    backend: Annotated[
        str, Option("The kind of model: light, or a plugin's, such as neural.", "NAME")
    ] = DEFAULT
    options: Annotated[
        Pairs,
        Option(
            "Set one of the back-end's options, such as epochs=3.", "NAME=VALUE", flags=["--option"]
        ),
    ] = field(default_factory=dict)


@dataclass
class PredictOptions(DeliveryOptions, TagOptions):
    """Score MT from 0 to 1, in the column `qe` of the rows that -o writes.

    INPUT is a CAT file, package, table, folder or wildcard.
    """

    inputs: InputFiles = ()
    _: KW_ONLY
    model: Annotated[PathLike, Option("A model from `qe train`.")]
