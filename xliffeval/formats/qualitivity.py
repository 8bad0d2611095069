"""Qualitivity's activity logs, which hold the times and the pre-edit text that Trados does not.

Written from the exporter's source code; no real export was at hand.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import BinaryIO, NamedTuple

import polars as pl

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.interface import Format, Reading
from xliffeval.formats.tables.grid import from_grid
from xliffeval.formats.tables.workbook import sheets
from xliffeval.formats.xliff.trados import STATUSES
from xliffeval.formats.xliff.trados_records import ORIGINS
from xliffeval.notices import Excerpt, Notice
from xliffeval.segment import TEXTS, Segment, with_missing
from xliffeval.text import Text, with_tags

_ORIGINS = {name: origin for name, origin in ORIGINS.items() if origin}
_STATUSES = {str(name).lower(): status for name, status in STATUSES.items()}
_TAG = re.compile(r"(</?\w[^<>]*>)")
_SHEET = "Document Activities"
_TIME = "Active Milliseconds"


class State(NamedTuple):
    """A segment's target as a visit found or left it, or as a keystroke inserted it."""

    text: str = ""
    origin: str = ""
    system: str = ""
    match: str = ""
    level: str = ""


class Visit(NamedTuple):
    document: str | None
    source_lang: str | None
    target_lang: str | None
    paragraph: str | None
    id: str | None
    source: str
    before: State
    after: State
    keys: list[State]
    milliseconds: float | None
    stopped: str

    @property
    def reviews(self) -> bool:
        return self.after.level.lower().startswith(("approved", "rejected"))


def _segments(visits: Iterable[Visit]) -> Iterator[Segment]:
    by_segment: dict[tuple[object, ...], list[Visit]] = {}
    for visit in visits:
        key = (visit.document, visit.target_lang, visit.paragraph, visit.id)
        by_segment.setdefault(key, []).append(visit)
    for group in by_segment.values():
        yield _segment(sorted(group, key=lambda visit: visit.stopped))


def _segment(visits: list[Visit]) -> Segment:
    edits = [visit for visit in visits if not visit.reviews]
    last = visits[-1]
    target = edits[-1].after.text if edits else visits[0].before.text
    segment = Segment(
        id=last.id,
        document=last.document,
        source_lang=last.source_lang,
        target_lang=last.target_lang,
        source=_tagged(last.source),
        target=_tagged(target),
        origin="unknown",
        status=_STATUSES.get(last.after.level.lower(), "draft") if target else "untranslated",
        rejected=last.after.level.lower().startswith("rejected") or None,
        seconds=_seconds(edits),
        review_seconds=_seconds(visit for visit in visits if visit.reviews),
    )
    with suppress(ValueError):
        segment.modified = datetime.fromisoformat(last.stopped).replace(tzinfo=None)
    if first := next((visit for visit in edits if visit.before.text or visit.after.text), None):
        _set_suggestion(segment, first)
    return segment


def _set_suggestion(segment: Segment, visit: Visit) -> None:
    offer = visit.before
    if not offer.text or offer.origin == "source":
        inserted = [key for key in visit.keys if key.system and key.origin in ("", *_ORIGINS)]
        if inserted:
            offer = inserted[-1]._replace(origin=inserted[-1].origin or "mt")
        elif visit.after.origin in _ORIGINS:
            offer = visit.after
        else:
            # Without keystrokes, a match that Trados put in and the translator edited looks
            # just like typing from scratch.
            segment.origin = "scratch" if visit.keys else "unknown"
            return
    if offer.origin not in _ORIGINS:
        return
    segment.origin = _ORIGINS[offer.origin]
    segment.suggestion = _tagged(offer.text)
    if segment.origin == "mt":
        segment.engine = offer.system or None
    elif offer.match.upper() in ("CM", "PM"):
        segment.match = 101 if offer.match.upper() == "CM" else 102
    elif rate := re.fullmatch(r"(100|\d\d?)\s*%?", offer.match):
        segment.match = int(rate[1])


def _seconds(visits: Iterable[Visit]) -> float | None:
    return sum(visit.milliseconds or 0 for visit in visits) / 1000 or None


def _tagged(text: str) -> Text | None:
    """With "include tags" on, the log spells them out in the text."""
    return with_tags(text, _TAG) or None


def _attributes(element: xml.Element | None) -> dict[str, str]:
    """Their case differs between versions."""
    return {} if element is None else {name.lower(): value for name, value in element.items()}


def _xml_visits(stream: BinaryIO, reading: Reading) -> Iterator[Visit]:
    for element in xml.elements(stream, ["Record"], reading.warnings):
        record, document = _attributes(element), _attributes(element.getparent())
        time = record.get("activemiliseconds") or record.get("activemilliseconds")
        scale, time = (1, time) if time else (1000, record.get("activeseconds"))
        if time and not re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", time):
            said = "“{time}” is not a time. Export the log again."
            raise xml.damaged(element.sourceline, said, time=Excerpt(time[:40]))
        keys = map(_attributes, element.iterfind("keyStrokes/ks"))
        yield Visit(
            document.get("name"),
            document.get("sourcelang"),
            document.get("targetlang"),
            record.get("paragraphid"),
            record.get("segmentid"),
            element.findtext("contentText/source", ""),
            _xml_state(element, "original"),
            _xml_state(element, "updated"),
            [_state(*(key.get(n) for n in ("text", "origin", "system", "match"))) for key in keys],
            float(time) * scale if time else None,
            record.get("stopped", ""),
        )


def _xml_state(record: xml.Element, side: str) -> State:
    origin = _attributes(record.find(f"translationOrigins/{side}"))
    names = ("origintype", "originsystem", "translationstatus", "confirmationlevel")
    return _state(record.findtext(f"contentText/target{side.title()}"), *map(origin.get, names))


def _state(*cells: str | None) -> State:
    state = State(*(cell or "" for cell in cells))
    return state._replace(origin=state.origin.lower())


def _sheet(grid: pl.DataFrame, headers: list[str], texts: list[str]) -> pl.DataFrame:
    """Just these columns. Only `texts` must be there, and keep their outer spaces."""
    kinds = {name: pl.Float64() if name == _TIME else pl.String() for name in headers}
    as_texts = dict(zip(TEXTS, texts, strict=False))
    schema = {name: kinds[name] for name in headers if name not in texts}
    reading = Reading(columns=as_texts, schema=schema | dict.fromkeys(as_texts, pl.String()))
    return with_missing(from_grid(grid, reading, "dot").rename(as_texts), kinds).select(headers)


def _xlsx_visits(stream: BinaryIO, reading: Reading) -> Iterator[Visit]:
    grids = dict(sheets(stream, reading.warnings))
    if _SHEET not in grids:
        said = "the sheet “{sheet}” is empty or hidden. Export the log again."
        raise InputError(Notice("damaged", said, sheet=_SHEET))
    place = ["Document Name", "Paragraph ID", "Segment ID"]
    keys: dict[tuple[str, ...], list[tuple[str, State]]] = {}
    if "KeyStroke Data" in grids:
        headers = [*place, "Created", "Text", "Origin Type", "Origin System", "Match"]
        for row in _sheet(grids["KeyStroke Data"], headers, ["Text"]).iter_rows():
            text, origin, system, match = row[4:]
            # The exporter writes these two under each other's headers.
            if (system or "").lower() in _ORIGINS and (origin or "").lower() not in _ORIGINS:
                origin, system = system, origin
            keys.setdefault(row[:3], []).append((row[3] or "", _state(text, origin, system, match)))
    parts = ["Origin Type", "Origin System", "Translation Status", "Confirmation Level"]
    before = ["Target (Text)", *(f"Original {part}" for part in parts)]
    after = ["Updated (Text)", *(f"Updated {part}" for part in parts)]
    others = ["Source Language", "Target Language", "Source (Text)", "Start Date", "Stop Date"]
    texts = ["Source (Text)", before[0], after[0]]
    table = _sheet(grids[_SHEET], [*place, *before, *after, *others, _TIME], texts)
    for record in table.iter_rows(named=True):
        if record["Segment ID"] is None or (record[_TIME] or 0) < 0:
            said = "a row of “{sheet}” has no Segment ID, or a negative time. Export the log again."
            raise InputError(Notice("damaged", said, sheet=_SHEET))
        start, stop = record["Start Date"] or "", record["Stop Date"] or ""
        pressed = keys.get(tuple(record[name] for name in place), [])
        yield Visit(
            record["Document Name"],
            record["Source Language"],
            record["Target Language"],
            record["Paragraph ID"],
            record["Segment ID"],
            record["Source (Text)"] or "",
            _state(*(record[name] for name in before)),
            _state(*(record[name] for name in after)),
            [key for moment, key in pressed if not stop or start <= moment <= stop],
            record[_TIME],
            stop,
        )


_log = partial(Format, role="log", times=True, suggestions=True)
FORMATS = [
    _log(
        "qualitivity",
        "Qualitivity log for Trados (XML)",
        [".xml"],
        lambda probe: xml.root(probe).name == "QualitivityProfessional",
        lambda stream, reading: _segments(_xml_visits(stream, reading)),
    ),
    _log(
        "qualitivity-xlsx",
        "Qualitivity log for Trados (Excel)",
        [".xlsx"],
        lambda probe: _SHEET.encode() in probe.peek("xl/workbook.xml"),
        lambda stream, reading: _segments(_xlsx_visits(stream, reading)),
    ),
]
