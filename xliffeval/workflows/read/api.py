"""`xliffeval.read`: any input as one table."""

import warnings
from typing import Any

import polars as pl

from xliffeval.errors import InputError
from xliffeval.intake.batch import collect
from xliffeval.segment import public
from xliffeval.settings import Inputs, Settings


def read(inputs: Inputs = (), *, scored: bool = False, **settings: Any) -> pl.DataFrame:
    """The segments of files, folders, wildcards and packages, with their scores if `scored`.

    A table cannot say that it is incomplete, so one unreadable file raises `InputError`.
    """
    batch = collect(inputs, Settings(**settings), scored=scored)
    if batch.failures:
        raise InputError("\n".join(batch.failures))
    for warning in batch.warnings:
        warnings.warn(warning, stacklevel=2)
    return public(batch.table if scored else batch.table.drop("band", "excluded"))
