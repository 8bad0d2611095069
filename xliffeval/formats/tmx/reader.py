"""Reads TMX units as segments."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, BinaryIO, NamedTuple

from xliffeval.columns import COLUMNS, header_key
from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.interface import Reading
from xliffeval.formats.pairs import UNKNOWN, choose_sides, no_pair
from xliffeval.formats.tables.headers import spare_name
from xliffeval.formats.tmx import native
from xliffeval.formats.tmx.props import OURS, read_suggestion
from xliffeval.formats.xliff.memoq import MemoqMarkup
from xliffeval.formats.xml import XML_LANG, Element, carried
from xliffeval.formats.xml.attributes import moment
from xliffeval.formats.xml.markup import child, content, local
from xliffeval.notices import Excerpt, Notice
from xliffeval.segment import Segment, Status
from xliffeval.text import Tag, Text

_STATUSES: dict[str, Status] = {
    "draft": "draft",
    **dict.fromkeys(
        ("translated", "rejected", "rejectedtranslation", "rejectedsignoff"), "confirmed"
    ),
    **dict.fromkeys(
        ("approved", "approved2", "approvedtranslation", "approvedsignoff"), "reviewed"
    ),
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
        except (ValueError, InputError) as error:
            said = "line {line}: {cause}"
            if isinstance(error, InputError):
                notice = Notice(
                    error.notice.kind, said, line=element.sourceline, cause=error.notice
                )
            else:
                said += ". Export the file again."
                notice = Notice("damaged", said, line=element.sourceline, cause=Excerpt(error))
            raise InputError(notice) from error
    reader.finish()


def omegat_tags(text: Text | None) -> Text | None:
    """OmegaT saves its tags as text, such as `<f0>` and `<x1/>`."""
    if not isinstance(text, str) or len(parts := _OMEGAT_TAG.split(text)) == 1:
        return text
    runs: list[str | Tag] = [*parts]
    runs[1::2] = [
        Tag("close" if code[1] == "/" else "empty" if code[-2] == "/" else "open", code)
        for code in parts[1::2]
    ]
    return list(filter(None, runs))


class _Row(NamedTuple):
    """Where a row's texts are among the variants of its unit."""

    source: int
    target: int | None
    suffix: str
    """Of its id, where the unit has several rows in one language."""


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._source_lang: str | None = None
        self._from_omegat = False
        self._header: str | None = None
        # memoQ's TMX has its XLIFF's way of spelling line breaks as tags.
        self._markup = MemoqMarkup()
        self._layouts: dict[tuple[str | None, ...], list[_Row]] = {}
        self._languages: dict[str, None] = {}
        self._fields: set[str] = set()
        self._count = self._skipped = 0

    def take_header(self, header: Element) -> None:
        self._source_lang = header.get("srclang")
        self._from_omegat = header.get("o-tmf") == "OmegaT TMX"
        self._header = native.serialized(header)

    def rows(self, unit: Element) -> Iterator[Segment]:
        self._count += 1
        variants, notes, props = [], [], []
        for part in unit[:]:
            name = local(part.tag)
            if name == "tuv":
                variants.append(part)
            elif name == "prop":
                props.append((part.get("type", ""), part.text or ""))
            elif name == "note":
                notes.append(content(part))
        languages = [
            variant.get(XML_LANG) or variant.get("lang") or UNKNOWN for variant in variants
        ]
        key = (unit.get("srclang") or self._source_lang, *languages)
        if (rows := self._layouts.get(key)) is None:
            rows = self._layouts[key] = self._layout(key[0], languages)
        self._skipped += not rows
        id = unit.get("tuid") or str(self._count)
        is_whole = self._reading.whole and rows and UNKNOWN not in languages
        copies = native.copies(unit, variants, [row[:2] for row in rows]) if is_whole else None
        for index, (source, target, suffix) in enumerate(rows):
            segment = Segment(id + suffix, origin="unknown")
            segment.source, segment.source_lang = self._text(variants[source], languages[source])
            segment.comments = "\n".join(filter(None, notes)) or None
            changed = unit
            if target is not None:
                segment.target, segment.target_lang = self._text(
                    variants[target], languages[target]
                )
                if variants[target].get("changeid") or variants[target].get("creationid"):
                    changed = variants[target]
            _stamp(segment, unit, changed)
            if props:
                self._describe(segment, props)
            if copies:
                number = self._count if len(rows) > 1 else None
                kept = zip(native.COLUMNS, (*copies[index], number, self._header), strict=True)
                segment.extra, self._header = dict(kept, **segment.extra or {}), None
            yield segment

    def _layout(self, declared: str | None, languages: list[str]) -> list[_Row]:
        self._languages |= dict.fromkeys(languages)
        sources, targets = choose_sides(languages, declared, self._reading)
        if len(sources) * len(targets) > _MAX_ROWS_OF_A_UNIT:
            raise ValueError(f"a unit has over {_MAX_ROWS_OF_A_UNIT:,} pairs of variants")
        rows, seen = [], dict.fromkeys(languages, 0)
        wanted: list[int | None] = [*targets] or [None]
        for source, target in product(sources, wanted):
            language = languages[source if target is None else target]
            rows.append(_Row(source, target, f"[{seen[language]}]" if seen[language] else ""))
            seen[language] += 1
        return rows

    def _text(self, variant: Element, language: str) -> tuple[Text | None, str | None]:
        if (seg := child(variant, "seg")) is None:
            raise ValueError("a <tuv> has no <seg> around its text, so this is not valid TMX")
        text = self._markup.text(seg)
        return omegat_tags(
            text
        ) if self._from_omegat else text, None if language == UNKNOWN else language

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
        segment.status, segment.rejected = (
            _STATUSES.get(state),
            state.startswith("rejected") or None,
        )
        origin, _, engine = (get("x-Origin") or get("origin", "")).partition(":")
        if origin.lower() in _MT_ORIGINS:
            segment.origin, segment.engine = "mt", engine.strip("[]") or None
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


def _stamp(segment: Segment, unit: Element, changed: Element) -> None:
    """`changed` is the target's variant if that names people, and else the unit."""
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
    taken = {*map(header_key, COLUMNS), "exclude", "rejected"}
    return f"other_{name}" if header_key(name) in taken else name
