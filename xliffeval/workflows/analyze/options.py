"""The options of `analyze`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xliffeval.checks.names import GlossaryFiles
from xliffeval.files import PathLike
from xliffeval.options import Option
from xliffeval.settings import (
    BandOptions,
    By,
    DeliveryOptions,
    InputFiles,
    JobOptions,
    PemOptions,
    SpeedOptions,
    TagOptions,
)


@dataclass
class AnalyzeOptions(
    DeliveryOptions, JobOptions, TagOptions, BandOptions, SpeedOptions, PemOptions
):
    """Edit rates, speeds and gains by match band and translator.

    INPUT is a CAT file, package, table, folder or wildcard.
    """

    inputs: InputFiles = ()
    _: KW_ONLY
    by: By = ()
    rates: Annotated[
        PathLike | None, Option("A rates file, for the names and logins of its vendors.")
    ] = None
    check: Annotated[bool, Option("Also count the problems that check finds.", signed=False)] = (
        False
    )
    glossary: GlossaryFiles = ()
    text: bool = True
    """False drops the text file by file, so that an archive fits in memory."""
