"""TMX translation memories."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.interface import Format, Reading
from xliffeval.formats.tmx.writer import OURS, read_suggestion, write
from xliffeval.formats.xliff.memoq import MemoqMarkup
from xliffeval.formats.xml import XML_LANG, Element, carried
from xliffeval.formats.xml.attributes import moment
from xliffeval.formats.xml.markup import child, content, local
from xliffeval.languages import closest, primary
from xliffeval.notices import Excerpt, Label, Notice
from xliffeval.segment import Segment, Status
from xliffeval.text import Tag, Text

_STATUSES: dict[str, Status] = {
    "draft": "draft",
    "translated": "confirmed",
    **dict.fromkeys(("approved", "approvedtranslation", "approvedsignoff"), "reviewed"),
}
_MT_ORIGINS = ("mt", "nmt", "machinetranslation", "adaptivemachinetranslation")
_OMEGAT_TAG = re.compile(r"(</?[A-Za-z][0-9]+/?>)")


def read(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    reader, from_omegat = _Reader(reading), False
    for element in xml.elements(stream, ("{*}header", "{*}tu"), reading.warnings):
        if local(element.tag) == "header":
            reader.source_lang = element.get("srclang")
            from_omegat = element.get("o-tmf") == "OmegaT TMX"
            continue
        try:
            segment = reader.segment(element)
        except ValueError as error:
            said = "line {line}: {cause}. Export the file again."
            values = {"line": element.sourceline, "cause": Excerpt(error)}
            raise InputError(Notice("damaged", said, **values)) from error
        if segment and from_omegat:
            segment.source, segment.target = map(omegat_tags, (segment.source, segment.target))
        if segment:
            yield segment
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


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self.source_lang: str | None = None
        self._reading = reading
        # memoQ's TMX has its XLIFF's way of spelling line breaks as tags.
        self._markup = MemoqMarkup()
        self._pairs: dict[tuple[str | None, ...], tuple[int, int | None] | None] = {}
        self._languages: dict[str, None] = {}
        self._count = self._skipped = 0

    def segment(self, unit: Element) -> Segment | None:
        self._count += 1
        variants, notes, properties = [], [], {}
        for part in unit[:]:
            name = local(part.tag)
            if name == "tuv":
                variants.append(part)
            elif name == "prop":
                properties[part.get("type", "")] = part.text or ""
            elif name == "note":
                notes.append(content(part))
        languages = [variant.get(XML_LANG) or variant.get("lang") or "und" for variant in variants]
        key = (unit.get("srclang") or self.source_lang, *languages)
        if key not in self._pairs:
            self._pairs[key] = self._choose(key[0], languages, unit.sourceline)
        pair = self._pairs[key]
        if pair is None:
            self._skipped += 1
            return None
        segment = Segment(unit.get("tuid") or str(self._count), origin="unknown")
        segment.source = self._markup.text(_seg(variants[pair[0]]))
        segment.source_lang = _known(languages[pair[0]])
        segment.comments = "\n".join(filter(None, notes)) or None
        changed = unit
        if pair[1] is not None:
            target = variants[pair[1]]
            segment.target = self._markup.text(_seg(target))
            segment.target_lang = _known(languages[pair[1]])
            if target.get("changeid") or target.get("creationid"):
                changed = target
        author = changed.get("changeid") or changed.get("creationid")
        segment.translator = author if author and author != "MT!" else None
        segment.modified = moment(changed.get("changedate") or changed.get("creationdate"))
        if "MT!" in (unit.get("creationid"), changed.get("creationid")):
            segment.origin = "mt"
        if properties:
            _describe(segment, properties)
        return segment

    def _choose(
        self, declared: str | None, languages: list[str], line: int | None
    ) -> tuple[int, int | None] | None:
        """The positions of the source and the target; None if the unit lacks the wanted pair."""
        self._languages |= dict.fromkeys(languages)
        source, target = self._reading.source_lang, self._reading.target_lang
        if set(languages) == {"und"}:
            source = target = None
        positions = list(range(len(languages)))

        def among(wanted: str | None, places: list[int]) -> list[int]:
            codes = closest(wanted, [languages[place] for place in places]) if wanted else None
            return [place for place in places if codes is None or languages[place] in codes]

        if source:
            sources = among(source, positions)
        else:
            wanted = among(target, positions)[-1:] if target and len(positions) > 1 else []
            rest = [place for place in positions if place not in wanted]
            sources = (among(declared, rest) if declared else []) or (
                rest[:1] if len(positions) < 3 else rest
            )
        if not sources:
            return None
        targets = among(target, [place for place in positions if place != sources[0]])
        if target and not targets:
            return None
        # Another variety of the source language is not the translation.
        foreign = [t for t in targets if primary(languages[t]) != primary(languages[sources[0]])]
        targets = foreign or targets
        for flag, places in (("--source-lang", sources), ("--target-lang", targets)):
            if len({languages[place].lower() for place in places}) > 1:
                flags = (
                    flag if source or flag == "--target-lang" else "--source-lang and --target-lang"
                )
                said = "line {line}: It holds several languages ({held}). Choose the pair with "
                held = Label(", ".join(languages[:20]))
                raise InputError(Notice("languages", f"{said}{flags}.", line=line, held=held))
        return sources[0], targets[0] if targets else None

    def finish(self) -> None:
        if self._skipped == self._count > 0:
            said = "No unit has the wanted language pair. Choose with --source-lang and "
            held = Label(", ".join(list(self._languages)[:20]) or "none")
            raise InputError(Notice("languages", said + "--target-lang among: {held}.", held=held))
        if self._skipped:
            said = "Units left out because they lack the language pair: {units:,}."
            self._reading.warnings.append(Notice("other-languages", said, units=self._skipped))


def _known(language: str) -> str | None:
    return None if language == "und" else language


def _seg(variant: Element) -> Element:
    text = child(variant, "seg")
    if text is None:
        raise ValueError("a <tuv> has no <seg> around its text, so this is not valid TMX")
    return text


def _describe(segment: Segment, properties: dict[str, str]) -> None:
    def first(*names: str) -> str:
        # memoQ writes a blank as one space.
        return next(filter(None, (properties.get(name, "").strip() for name in names)), "")

    segment.document = first("x-document", "x-MateCAT-filename", "file") or None
    segment.domain = first("domain") or None
    segment.status = _STATUSES.get(first("x-ConfirmationLevel", "x-MateCAT-status").lower())
    origin, _, engine = first("x-Origin", "origin").partition(":")
    if origin.lower() in _MT_ORIGINS:
        segment.origin, segment.engine = "mt", engine.strip("[]") or None
    own = {name[len(OURS) :]: value for name, value in properties.items() if name.startswith(OURS)}
    if own:
        carried.restore(segment, own)
        segment.suggestion = read_suggestion(own)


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
)
