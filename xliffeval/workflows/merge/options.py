"""The options of `merge`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xliffeval.files import PathLike
from xliffeval.options import Inputs, Option, Options


@dataclass
class MergeOptions(Options):
    """Put reviewers' corrections from Word or Excel back into copies of the CAT files.

    INPUT is what the review table was made of: a CAT file, package, folder or wildcard.
    """

    inputs: Annotated[
        Inputs, Option("The CAT files or packages that were reviewed.", "INPUT", argument=True)
    ] = ()
    output: Annotated[
        PathLike, Option("The folder for the corrected copies.", "FOLDER", writes=True)
    ] = "merged"
    _: KW_ONLY
    edits: Annotated[
        Inputs,
        Option(
            "A Word or Excel table that a reviewer sent back: ours, Trados's or memoQ's. "
            "Repeatable.",
            "FILE",
        ),
    ] = ()
    before: Annotated[
        Inputs,
        Option(
            "For Trados's or memoQ's table without tracked changes: that table, or the CAT files, "
            "as they were when it was sent out. Repeatable.",
            "FILE",
        ),
    ] = ()
    target_lang: Annotated[
        str | None, Option("The language that was reviewed, where the files have several.", "CODE")
    ] = None
    base: PathLike | None = None
    """Files in this folder are named relative to it."""
