"""XLIFF: one walker, and a small module for what each version or vendor adds to it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from xliffeval.formats.interface import Format
from xliffeval.formats.xliff.accept import Accept
from xliffeval.formats.xliff.memoq import Memoq
from xliffeval.formats.xliff.patching import Patcher
from xliffeval.formats.xliff.patching.memoq import MemoqPatcher
from xliffeval.formats.xliff.patching.phrase import PhrasePatcher
from xliffeval.formats.xliff.patching.standard import StandardPatcher
from xliffeval.formats.xliff.patching.trados import TradosPatcher
from xliffeval.formats.xliff.patching.version2 import Version2Patcher
from xliffeval.formats.xliff.phrase import Phrase
from xliffeval.formats.xliff.standard import Standard
from xliffeval.formats.xliff.trados import Trados
from xliffeval.formats.xliff.trados_export import TradosExport
from xliffeval.formats.xliff.vendors import Smartcat, Wordfast, WorldServer, Xtm, Xtm2
from xliffeval.formats.xliff.version2 import Version2
from xliffeval.formats.xliff.walker import Dialect
from xliffeval.formats.xliff.writer import write_1, write_2

_XLIFF = (".xlf", ".xliff")
_PATCHERS: dict[type[Dialect], type[Patcher]] = {
    Memoq: MemoqPatcher,
    Phrase: PhrasePatcher,
    Trados: TradosPatcher,
    Version2: Version2Patcher,
    Xtm2: Version2Patcher,
}


def _format(
    name: str, title: str, extensions: Sequence[str], dialect: type[Dialect], **options: Any
) -> Format:
    patch = partial(_PATCHERS.get(dialect, StandardPatcher).patch, dialect)
    return Format(name, title, extensions, dialect.claims, dialect.read, patch=patch, **options)


FORMATS = (
    _format(
        "mqxliff",
        "memoQ MQXLIFF",
        (".mqxliff",),
        Memoq,
        times=True,
        suggestions=True,
        timing_help='In memoQ, tick "Record editing time when I am working" under Options > '
        "Miscellaneous > Editing time before the work starts. Have the translator export the "
        "file, because online projects do not synchronise times.",
    ),
    _format(
        "mxliff",
        "Phrase (Memsource) MXLIFF",
        (".mxliff",),
        Phrase,
        times=True,
        suggestions=True,
        timing_help="Phrase records editing time by itself, for work done in its own editors. "
        "Download the MXLIFF from the workflow step in which the post-editing was done.",
    ),
    _format(
        "sdlxliff",
        "Trados SDLXLIFF",
        (".sdlxliff",),
        Trados,
        timing_help="Trados Studio records no editing time. Install its Qualitivity plug-in "
        "before the work starts, and pass its XML or XLSX export along with the files.",
    ),
    Format(
        "xliff-manager",
        "Trados XLIFF Manager export",
        _XLIFF,
        TradosExport.claims,
        TradosExport.read,
    ),
    _format("xtm", "XTM XLIFF", _XLIFF, Xtm, suggestions=True),
    _format("xtm2", "XTM XLIFF 2", _XLIFF, Xtm2, suggestions=True),
    _format("txlf", "Wordfast TXLF", (".txlf",), Wordfast),
    _format("worldserver", "WorldServer XLIFF", _XLIFF, WorldServer, suggestions=True),
    _format("smartcat", "Smartcat XLIFF", _XLIFF, Smartcat),
    _format("accept", "ACCEPT portal XLIFF", _XLIFF, Accept, times=True, suggestions=True),
    _format(
        "xliff",
        "XLIFF 1.2 (also MateCat, Crowdin, Across)",
        _XLIFF,
        Standard,
        write=write_1,
        rank=1,
        suggestions=True,
    ),
    _format(
        "xliff2", "XLIFF 2.0 to 2.2", _XLIFF, Version2, write=write_2, rank=1, suggestions=True
    ),
)
