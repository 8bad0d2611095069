"""Glossaries: TBX, MultiTerm XML and UTX, as one row for each pair of terms of a concept."""

from xliffeval.formats import xml
from xliffeval.formats.glossaries.tbx import read_multiterm, read_tbx
from xliffeval.formats.glossaries.utx import read_utx
from xliffeval.formats.interface import Format

FORMATS = [
    Format(
        "tbx",
        "TBX glossary",
        [".tbx"],
        lambda probe: xml.root(probe).name in ("martif", "tbx", "TBX"),
        read_tbx,
        role="memory",
    ),
    Format(
        "multiterm",
        "MultiTerm XML glossary",
        [".xml"],
        lambda probe: xml.root(probe).name == "mtf",
        read_multiterm,
        role="memory",
    ),
    Format(
        "utx",
        "UTX glossary",
        [".utx"],
        lambda probe: xml.opening(probe).startswith(("#UTX", "# UTX")),
        read_utx,
        role="memory",
    ),
]
