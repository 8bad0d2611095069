"""The options of `formats`."""

from dataclasses import dataclass

from xliffeval.options import Options


@dataclass
class FormatsOptions(Options):
    """What can be read and written, and which formats hold times and suggestions."""
