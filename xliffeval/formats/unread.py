"""What a file is that no format reads, and how to get from it one that is read."""

import re

from xliffeval.formats import xml
from xliffeval.formats.interface import Probe

ANALYSIS = (
    "it is a CAT tool's analysis, which holds word counts and no segments. To bill from it, pass "
    "it to `price --analysis`."
)
_TXML = (
    "it is a Wordfast Pro 3 file (TXML). Open it in a later Wordfast Pro and save it as TXLF, or "
    "export its TM as TMX."
)
_TTX = "it is a Trados 2007 file (TTX). Open it in Trados Studio, and pass the SDLXLIFF."
_RTF = (
    "it is an RTF file. If it is a bilingual table from memoQ, save it in Word as DOCX, or import "
    "it into memoQ and export an MQXLIFF."
)
_OFFICE = "it is a password-protected or old Office file. Save it as plain XLSX or DOCX."
_BY_SUFFIX = {
    ".sdltb": "it is a MultiTerm termbase. In MultiTerm, export it as MultiTerm XML or TBX.",
    ".txml": _TXML,
    ".ttx": _TTX,
    ".rtf": _RTF,
    ".sdlproj": "it is a Trados project file, which holds no text. Pass the folder that it is in.",
    ".mprx": "it is a memoQ project file, which holds no text. Export the documents as MQXLIFF.",
    ".mqbkf": "it is a memoQ backup. Restore it in memoQ, and export the documents as MQXLIFF.",
    ".mtm": "it is part of a memoQ TM. In memoQ, export the TM as TMX.",
    ".mtb": "it is part of a memoQ term base. In memoQ, export it as TBX or MultiTerm XML.",
    ".tmw": "it is a Trados 2007 TM. Export it as TMX, or upgrade it to SDLTM in Trados Studio.",
    ".dvmdb": "it is a Déjà Vu TM. In Déjà Vu, export it as TMX.",
    ".dvprj": "it is a Déjà Vu project. In Déjà Vu, export it as XLIFF.",
    ".ppf": "it is a Transit package. In Transit, export its language pairs as XLIFF.",
    ".ods": "it is an OpenDocument spreadsheet. Save it as XLSX.",
}
_BY_ROOT = {"txml": _TXML, "TRADOStag": _TTX}


def explain(probe: Probe) -> str:
    """In our own words only."""
    if not probe.head.strip():
        return "the file is empty. Export or download it again."
    if probe.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[probe.suffix]
    if probe.head.startswith(b"{\\rtf"):
        return _RTF
    if probe.head.startswith(b"\xd0\xcf\x11\xe0"):
        return _OFFICE
    if "word/document.xml" in probe.members:
        return (
            "it is a Word document, but no bilingual table of Trados, memoQ or `convert`. Pass "
            "the CAT file in which it was translated."
        )
    root = xml.root(probe).name
    if root == "task" and re.search(r"<(taskInfo|analyse)\b", xml.opening(probe)):
        return ANALYSIS
    said = "its content is in no format that xliffeval reads; `xliffeval formats` lists them."
    if probe.suffix == ".txt":
        said += " Pass line-aligned text with --source, --suggestion and --target."
    return _BY_ROOT.get(root, said)
