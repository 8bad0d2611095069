"""The options of `analyze`."""

from dataclasses import KW_ONLY, dataclass

from xliffeval.settings import By, InputFiles, Settings


@dataclass
class AnalyzeOptions(Settings):
    """Edit rates, speeds and gains by match band and translator.

    INPUT is a CAT file, package, table, folder or wildcard.
    """

    inputs: InputFiles = ()
    _: KW_ONLY
    by: By = ()
    text: bool = True
    """False drops the text file by file, so that an archive fits in memory."""
