"""The options of `prepare`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xliffeval.files import PathLike
from xliffeval.options import Inputs, Option, People
from xliffeval.settings import FileOptions, InputFiles
from xliffeval.workflows.match.options import MemoryFiles
from xliffeval.workflows.prepare.design import NO_MATCH_BELOW


@dataclass
class PrepareOptions(FileOptions):
    """Set up a productivity test: split a job's new segments between MT and scratch.

    INPUT is the untranslated job: a CAT file, package, table, folder or wildcard.
    """

    inputs: InputFiles = ()
    output: Annotated[
        PathLike,
        Option("The folder for the translators' files and labels.csv.", "FOLDER", writes=True),
    ] = "prepared"
    _: KW_ONLY
    tm: MemoryFiles = ()
    mt: Annotated[
        Inputs,
        Option(
            "An engine's output: a bilingual file, or one line for each segment. Repeatable. "
            "Default: the MT that the job holds.",
            "[NAME=]FILE",
        ),
    ] = ()
    translators: Annotated[
        People | None,
        Option(
            "Their names with commas between, or their number. Default: one more than the engines.",
            "NAMES",
            signed=False,
        ),
    ] = None
    seed: Annotated[int, Option("The same seed gives the same split.", least=0)] = 1
    min_match: Annotated[
        int, Option("A lower rate is no match, and no internal fuzzy.", "RATE", least=1, most=100)
    ] = NO_MATCH_BELOW
    source: Annotated[
        PathLike | None, Option("A job as plain text, one segment a line.", signed=False)
    ] = None
