"""Reads TMX units as segments."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, BinaryIO

from xliffeval.columns import COLUMNS, header_key
from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.interface import Reading
from xliffeval.formats.pairs import UNKNOWN, choose_sides, no_pair
from xliffeval.formats.tables.headers import spare_name
from xliffeval.formats.tables.numbers import UNITS
from xliffeval.formats.tmx import native
from xliffeval.formats.tmx.props import OURS, read_suggestion
from xliffeval.formats.xliff.memoq import MemoqMarkup
from xliffeval.formats.xliff.trados import STATUSES
from xliffeval.formats.xliff.walker import damage_in
from xliffeval.formats.xml import XML_LANG, Element, carried
from xliffeval.formats.xml.attributes import moment
from xliffeval.formats.xml.markup import child, content, local
from xliffeval.notices import Notice
from xliffeval.segment import Segment, Status
from xliffeval.text import Text, with_tags

_STATUSES: dict[str, Status] = {
    **{str(name).lower(): status for name, status in STATUSES.items()},
    # MateCat has these too.
    "rejected": "confirmed",
    "approved": "reviewed",
    "approved2": "reviewed",
}
_MT_ORIGINS = (
    "mt",
    "nmt",
    "machinetranslation",
    "adaptivemachinetranslation",
    "automatictranslation",
)
_FIELD = re.compile(
    r"x-(?!StructureContext:)(.+):(?:(?:Single|Multiple)\w+|DateTime|Integer)|(?:Att|Txt)::(.+)"
)
_OMEGAT_TAG = re.compile(r"(</?[A-Za-z][0-9]+/?>)")
_MAX_ROWS_OF_A_UNIT = 10_000
_MAX_FIELDS = 200


def read(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    return segments(xml.elements(stream, ("{*}header", "{*}tu"), reading.warnings), reading)


def segments(elements: Iterable[Element], reading: Reading) -> Iterator[Segment]:
    """Of a header and its units."""
    reader = _Reader(reading)
    for element in elements:
        try:
            if local(element.tag) == "header":
                reader.take_header(element)
            else:
                yield from reader.rows(element)
        except ValueError as error:
            raise damage_in(element, error) from error
        except InputError as error:
            place = {"line": element.sourceline, "cause": error.notice}
            raise InputError(Notice(error.notice.kind, "line {line}: {cause}", **place)) from error
    reader.finish()


def omegat_tags(text: Text | None) -> Text | None:
    """OmegaT saves its tags as text, such as `<f0>` and `<x1/>`."""
    return with_tags(text, _OMEGAT_TAG) if isinstance(text, str) else text


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._source_lang: str | None = None
        self._from_omegat = False
        self._datatype = ""
        self._header: str | None = None
        # memoQ's TMX has its XLIFF's way of spelling line breaks as tags.
        self._markup = MemoqMarkup()
        self._layouts: dict[tuple[str | None, ...], list[native.Row]] = {}
        self._languages: dict[str, None] = {}
        self._fields: set[str] = set()
        self._count = self._skipped = 0

    def take_header(self, header: Element) -> None:
        self._source_lang = header.get("srclang")
        self._from_omegat = header.get("o-tmf") == "OmegaT TMX"
        self._datatype = header.get("datatype", "")
        self._header = native.serialized(header)

    def rows(self, unit: Element) -> list[Segment]:
        self._count += 1
        variants, languages, notes, props = [], [], [], []
        for part in unit[:]:
            name = local(part.tag)
            if name == "tuv":
                variants.append(part)
                languages.append(part.get(XML_LANG) or _older_language(part))
            elif name == "prop":
                props.append((part.get("type", ""), part.text or ""))
            elif name == "note":
                notes.append(content(part))
        stated = dict(unit.items())
        self._markup.html = stated.get("datatype", self._datatype).lower() == "html"
        key = (stated.get("srclang") or self._source_lang, *languages)
        if (rows := self._layouts.get(key)) is None:
            rows = self._layouts[key] = self._layout(key[0], languages)
        if not rows:
            self._skipped += 1
        found = []
        for row in rows:
            id = (stated.get("tuid") or str(self._count)) + row.suffix
            segment = Segment(id, None, row.source_lang, row.target_lang, origin="unknown")
            segment.source, own = self._text(variants[row.source]), {}
            if row.target is not None:
                segment.target = self._text(variants[row.target])
                own = dict(variants[row.target].items())
            _stamp(segment, stated, own if "changeid" in own or "creationid" in own else stated)
            if notes:
                segment.comments = "\n".join(filter(None, notes)) or None
            if props:
                self._describe(segment, props)
            found.append(segment)
        if self._reading.whole and rows and UNKNOWN not in languages:
            self._keep(found, native.copies(unit, variants, rows))
        return found

    def _keep(self, segments: Sequence[Segment], copies: Sequence[tuple[str, str]]) -> None:
        for segment, (start, target) in zip(segments, copies, strict=True):
            kept = {**(segment.extra or {}), native.UNIT: start, native.TARGET: target}
            if len(segments) > 1:
                kept[native.NUMBER] = self._count
            if self._header:
                kept[native.HEADER], self._header = self._header, None
            segment.extra = kept

    def _layout(self, declared: str | None, languages: list[str]) -> list[native.Row]:
        self._languages |= dict.fromkeys(languages)
        sources, targets = choose_sides(languages, declared, self._reading)
        if len(sources) * len(targets) > _MAX_ROWS_OF_A_UNIT:
            raise ValueError(f"a unit has over {_MAX_ROWS_OF_A_UNIT:,} pairs of variants")
        rows, seen = [], dict.fromkeys(languages, 0)
        known = {place: code for place, code in enumerate(languages) if code != UNKNOWN}
        wanted: list[int | None] = [*targets] or [None]
        for source, target in product(sources, wanted):
            language = languages[source if target is None else target]
            suffix = f"[{seen[language]}]" if seen[language] else ""
            target_lang = None if target is None else known.get(target)
            rows.append(native.Row(source, target, known.get(source), target_lang, suffix))
            seen[language] += 1
        return rows

    def _text(self, variant: Element) -> Text | None:
        if (seg := child(variant, "seg")) is None:
            raise ValueError("a <tuv> has no <seg> around its text, so this is not valid TMX")
        text = self._markup.text(seg)
        return omegat_tags(text) if self._from_omegat else text

    def _describe(self, segment: Segment, props: Sequence[tuple[str, str]]) -> None:
        known: dict[str, str] = {}
        own: dict[str, str] = {}
        fields: dict[str, Any] = {}
        for name, value in props:
            if name.startswith(OURS):
                own[name[len(OURS) :]] = value
            # memoQ writes a blank as one space.
            elif value := value.strip():
                if field := _field_name(name):
                    fields[field] = f"{fields[field]}; {value}" if field in fields else value
                else:
                    known[name] = value
        self._fields.update(fields)
        if len(self._fields) > _MAX_FIELDS:
            raise ValueError(f"the TM has over {_MAX_FIELDS} fields")
        get = known.get
        segment.extra = fields or None
        segment.document = get("x-document") or get("x-MateCAT-filename") or get("file")
        segment.domain = get("domain")
        state = (get("x-ConfirmationLevel") or get("x-MateCAT-status", "")).lower()
        segment.status = _STATUSES.get(state)
        segment.rejected = state.startswith("rejected") or None
        origin, _, engine = (get("x-Origin") or get("origin", "")).partition(":")
        if origin.lower() in _MT_ORIGINS:
            segment.origin, segment.engine = "mt", engine.strip("[]") or None
            if get("x-ConfirmationLevel") == "Draft":
                # Trados changes the origin with the first edit.
                segment.suggestion = segment.target
        if own:
            # The last change of a converted row may have been anybody's.
            if not segment.created:
                segment.stamps = segment.modified_by = None
            carried.restore(segment, own)
            segment.suggestion = read_suggestion(own)

    def finish(self) -> None:
        if self._skipped == self._count > 0:
            raise no_pair(self._languages)
        if self._skipped:
            said = "Units left out because they lack the language pair: {units:,}."
            self._reading.warnings.append(Notice("other-languages", said, units=self._skipped))


def _older_language(variant: Element) -> str:
    """TMX 1.1 has `lang`. It is renamed, as the unit may be written out again as TMX 1.4."""
    if language := variant.attrib.pop("lang", ""):
        variant.set(XML_LANG, language)
    return language or UNKNOWN


def _stamp(segment: Segment, unit: Mapping[str, str], changed: Mapping[str, str]) -> None:
    """By attributes. `changed` are the target's if they name people, and else the unit's."""
    creator, editor = changed.get("creationid"), changed.get("changeid")
    if creator == "MT!" or (changed is not unit and unit.get("creationid") == "MT!"):
        segment.origin = "mt"
    author = editor or creator
    segment.translator = segment.modified_by = author if author and author != "MT!" else None
    segment.created_by = creator if creator and creator != "MT!" else None
    segment.created = moment(changed.get("creationdate"))
    segment.modified = moment(changed.get("changedate")) or segment.created
    if segment.modified:
        segment.stamps = "end" if segment.created else "last"


@lru_cache(maxsize=1024)
def _field_name(prop: str) -> str | None:
    """The column for one of the fields that users define in Trados."""
    if not (field := _FIELD.fullmatch(prop)):
        return None
    name = spare_name(field[1] or field[2], ())
    taken = {*map(header_key, COLUMNS), *UNITS, "exclude", "rejected"}
    return f"other_{name}" if header_key(name) in taken else name
