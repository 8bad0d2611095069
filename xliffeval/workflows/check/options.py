"""The options of `check`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xliffeval.checks.names import CHECKS, GlossaryFiles
from xliffeval.options import Names, Option
from xliffeval.settings import By, DeliveryOptions, InputFiles, JobOptions


@dataclass
class CheckOptions(DeliveryOptions, JobOptions):
    """What is wrong in what was delivered, and how often for each vendor.

    INPUT is a CAT file, package, table, folder or wildcard.
    """

    inputs: InputFiles = ()
    _: KW_ONLY
    glossary: GlossaryFiles = ()
    skip: Annotated[
        Names, Option(f"Leave out a check: {', '.join(CHECKS)}.", "CHECK", choices=CHECKS)
    ] = ()
    by: By = ()
