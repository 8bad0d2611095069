"""`xliffeval.read`: any input as one table."""

import warnings

import polars as pl

from xliffeval.columns import public
from xliffeval.errors import InputError
from xliffeval.intake.batch import collect
from xliffeval.intake.stamps import with_estimates
from xliffeval.notices import together
from xliffeval.options import command
from xliffeval.settings import Settings
from xliffeval.workflows.read.options import ReadOptions


@command(ReadOptions)
def read(options: ReadOptions) -> pl.DataFrame:
    """The segments of files, folders, wildcards and packages, with their scores if `scored`.

    A table cannot say that it is incomplete, so one unreadable file raises `InputError`.
    """
    batch = collect(options.inputs, Settings.of(options), scored=options.scored, text=options.text)
    if batch.failures:
        raise InputError(together(batch.failures))
    for warning in (*batch.findings, *batch.warnings):
        warnings.warn(warning, stacklevel=3)
    table = with_estimates(batch.table)
    return public(table if options.scored else table.drop("band", "excluded"))
