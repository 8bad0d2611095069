"""The options of `match`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, TypeAlias

from xliffeval.options import Inputs, Option
from xliffeval.settings import BandOptions, DeliveryOptions, InputFiles, TagOptions

MemoryFiles: TypeAlias = Annotated[
    Inputs, Option("A translation memory, such as TMX or SDLTM, or a folder. The first wins a tie.")
]


@dataclass
class MatchOptions(DeliveryOptions, BandOptions, TagOptions):
    """A job's TM matches, internal fuzzies and repetitions, by band.

    INPUT is a CAT file, package, table, folder or wildcard. The rows of -o rows.csv go to
    `xliffeval price --quote`.
    """

    inputs: InputFiles = ()
    _: KW_ONLY
    tm: MemoryFiles = ()
    min_match: Annotated[
        int | None,
        Option(
            "A lower rate is no match. Default: the lowest band's edge.", "RATE", least=1, most=100
        ),
    ] = None
    internal: Annotated[bool, Option("Also match each segment against the job's earlier ones.")] = (
        True
    )
    rebuild: Annotated[bool, Option("Fill in the TM suggestions that a delivery did not keep.")] = (
        False
    )
