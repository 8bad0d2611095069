"""Reads the log that xliffeval.groovy writes in an OmegaT project."""

from xliffeval.formats.interface import Format
from xliffeval_omegat.log import claims, read

FORMATS = [
    Format(
        name="omegat",
        title="OmegaT time log",
        extensions=[".jsonl"],
        claims=claims,
        read=read,
        role="log",
        memory="project_save.tmx",
        times=True,
        suggestions=True,
        timing_help="In OmegaT, times are recorded once `xliffeval-omegat install` has been run.",
    )
]
