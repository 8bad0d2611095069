"""TMX translation memories, and Trados's own, which are read as the TMX that Trados exports."""

from xliffeval.formats import xml
from xliffeval.formats.interface import Format
from xliffeval.formats.tmx import sdltm
from xliffeval.formats.tmx.reader import omegat_tags, read
from xliffeval.formats.tmx.writer import write

__all__ = ["FORMATS", "omegat_tags"]

FORMATS = (
    Format(
        "tmx",
        "TMX translation memory",
        (".tmx",),
        lambda probe: xml.root(probe).name == "tmx",
        read,
        write,
        role="memory",
        rank=1,
    ),
    Format(
        "sdltm", "Trados translation memory", (".sdltm",), sdltm.claims, sdltm.read, role="memory"
    ),
)
