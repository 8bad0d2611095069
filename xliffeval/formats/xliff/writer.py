"""Writes the segment table as XLIFF 1.2 or XLIFF 2.1, one unit for each row."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import BinaryIO

import polars as pl

from xliffeval.errors import OutputError
from xliffeval.formats.xliff import standard, version2
from xliffeval.formats.xml import carried
from xliffeval.formats.xml.markup_writer import (
    DECLARATION,
    Placed,
    Speller,
    attributes,
    escape,
    type_of,
)
from xliffeval.languages import writable
from xliffeval.notices import Notice
from xliffeval.segment import Segment, from_table

_STATES: dict[str | None, tuple[str | None, str | None]] = {
    None: (None, None),
    "untranslated": ("needs-translation", "initial"),
    "draft": (standard.DRAFT, "initial"),
    "confirmed": ("translated", "translated"),
    "reviewed": ("signed-off", "reviewed"),
}
"""Each status in XLIFF 1.2 and in 2.1."""
_ROOT_2 = {
    "xmlns": "urn:oasis:names:tc:xliff:document:2.0",
    "xmlns:mtc": version2.MTC[1:-1],
    "xmlns:mda": version2.MDA[1:-1],
    "version": "2.1",
}
_NAME_TOKEN = re.compile(r"[A-Za-z0-9._:-]+")


def write_1(table: pl.DataFrame, stream: BinaryIO) -> None:
    namespaces = {"xmlns": "urn:oasis:names:tc:xliff:document:1.2", "xmlns:xe": carried.NAMESPACE}
    stream.write(f'{DECLARATION}<xliff version="1.2"{attributes(namespaces)}>\n'.encode())
    for first, units in _files(table):
        file = {
            "original": first.document or "",
            "source-language": writable(first.source_lang) or "und",
            "target-language": writable(first.target_lang),
            "datatype": "plaintext",
        }
        stream.write(f"<file{attributes(file)}><body>\n".encode())
        stream.writelines(_unit_1(*unit).encode() for unit in units)
        stream.write(b"</body></file>\n")
    stream.write(b"</xliff>\n")


def write_2(table: pl.DataFrame, stream: BinaryIO) -> None:
    if table.is_empty():
        raise OutputError(
            Notice("empty", "XLIFF 2.1 needs at least one segment, and there is none to write.")
        )
    pair = None
    for number, (first, units) in enumerate(_files(table), 1):
        languages = [writable(code) or "und" for code in (first.source_lang, first.target_lang)]
        if pair is None:
            pair = languages
            root = {**_ROOT_2, "srcLang": pair[0], "trgLang": pair[1]}
            stream.write(f"{DECLARATION}<xliff{attributes(root)}>\n".encode())
        if languages != pair:
            said = (
                "XLIFF 2.1 holds one language pair, and there are {one} and {other}. "
                "Use --split-by target_lang, or write XLIFF 1.2."
            )
            one, other = map(" to ".join, (pair, languages))
            raise OutputError(Notice("several pairs", said, one=one, other=other))
        file = {"id": f"f{number}", "original": first.document or "", "xml:space": "preserve"}
        stream.write(f"<file{attributes(file)}>\n".encode())
        stream.writelines(_unit_2(*unit).encode() for unit in units)
        stream.write(b"</file>\n")
    stream.write(b"</xliff>\n")


def _files(table: pl.DataFrame) -> Iterator[tuple[Segment, Iterator[tuple[str, Segment]]]]:
    """Each run of rows that share a document and languages, with ids that are valid there."""
    if table.is_empty():
        yield Segment(), iter(())
    for key, rows in groupby(
        from_table(table), attrgetter("document", "source_lang", "target_lang")
    ):
        yield Segment(None, *key), _identified(rows)


def _identified(segments: Iterator[Segment]) -> Iterator[tuple[str, Segment]]:
    taken = set()
    for number, segment in enumerate(segments, 1):
        id = segment.id if _NAME_TOKEN.fullmatch(segment.id or "") else None
        id = id or str(number)
        while id in taken:
            id += f"-{number}"
        taken.add(id)
        yield id, segment


def _carried(id: str, segment: Segment) -> dict[str, str]:
    """Without what the standard holds: a tool that edits the file keeps only that up to date."""
    values = carried.spell(segment)
    implied = {
        "document": True,
        "status": True,
        "id": id == segment.id,
        "locked": not segment.locked,
    }
    return {name: value for name, value in values.items() if not implied.get(name)}


def _provider(segment: Segment) -> str | None:
    name = segment.engine if segment.origin == "mt" else (segment.extra or {}).get("tm")
    return str(name) if name else None


def _unit_1(id: str, segment: Segment) -> str:
    unit = {"id": id, "xml:space": "preserve", "translate": "no" if segment.locked else None}
    unit |= {f"xe:{name}": value for name, value in _carried(id, segment).items()}
    speller = Speller()
    parts = [f"<trans-unit{attributes(unit)}>", f"<source>{speller.spell(segment.source)}</source>"]
    if segment.target or segment.status:
        state = {
            "state": _STATES[segment.status][0],
            "state-qualifier": standard.qualifier(segment.origin, segment.match),
        }
        parts.append(f"<target{attributes(state)}>{speller.spell(segment.target)}</target>")
    if segment.comments:
        parts.append(f"<note>{escape(segment.comments)}</note>")
    if segment.suggestion:
        offer = attributes(
            standard.offer_attributes(segment.origin, segment.match, _provider(segment))
        )
        parts.append(
            f"<alt-trans{offer}><target>{speller.spell(segment.suggestion)}</target></alt-trans>"
        )
    return "\n  ".join(parts) + "\n</trans-unit>\n"


class _Speller2(Speller):
    character = '<cp hex="{code:04X}"/>'

    def __init__(self) -> None:
        super().__init__()
        self._codes: dict[str, str] = {}

    def element(self, placed: Placed) -> str:
        tag, id, paired = placed
        name = {"open": "sc", "close": "ec", "empty": "ph"}[tag.kind]
        kind = type_of(tag, "")
        values = {
            "startRef" if paired and name == "ec" else "id": id,
            "isolated": None if paired or name == "ph" else "yes",
            "type": kind and "other",
            "subType": kind,
            "dataRef": self._codes.setdefault(tag.code, f"d{len(self._codes) + 1}")
            if tag.code
            else None,
        }
        return f"<{name}{attributes(values)}/>"

    def original_data(self) -> str:
        data = "".join(
            f'<data id="{id}">{self.run(code)}</data>' for code, id in self._codes.items()
        )
        return data and f"<originalData>{data}</originalData>"


def _unit_2(id: str, segment: Segment) -> str:
    parts = [f"<unit{attributes({'id': id, 'translate': 'no' if segment.locked else None})}>"]
    if segment.suggestion:
        speller = _Speller2()
        source, target = speller.spell(segment.source), speller.spell(segment.suggestion)
        offer = attributes(
            version2.match_attributes(segment.origin, segment.match, _provider(segment))
        )
        parts.append(
            f'<mtc:matches><mtc:match ref="#s"{offer}>{speller.original_data()}'
            f"<source>{source}</source><target>{target}</target></mtc:match></mtc:matches>"
        )
    if values := _carried(id, segment):
        metas = "".join(f'<mda:meta type="{n}">{escape(v)}</mda:meta>' for n, v in values.items())
        group = f'<mda:metaGroup category="{carried.NAMESPACE}#1">{metas}</mda:metaGroup>'
        parts.append(f"<mda:metadata>{group}</mda:metadata>")
    if segment.comments:
        parts.append(f"<notes><note>{escape(segment.comments)}</note></notes>")
    speller = _Speller2()
    texts = f"<source>{speller.spell(segment.source)}</source>"
    if segment.target or segment.status in ("confirmed", "reviewed"):
        texts += f"<target>{speller.spell(segment.target)}</target>"
    state = attributes({"state": _STATES[segment.status][1]})
    parts += filter(None, [speller.original_data(), f'<segment id="s"{state}>{texts}</segment>'])
    return "\n  ".join(parts) + "\n</unit>\n"
