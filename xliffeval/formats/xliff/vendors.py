"""The dialects that add only a few attributes: XTM, Wordfast, WorldServer, Smartcat."""

import re
from typing import ClassVar

from xliffeval.formats.xliff.offers import Offer
from xliffeval.formats.xliff.standard import Standard
from xliffeval.formats.xliff.version2 import Version2
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.attributes import moment, rate
from xliffeval.formats.xml.markup import Kind, PlainMarkup
from xliffeval.segment import Origin, Segment

_WORDFAST = "{http://www.gs4tr.org/schema/xliff-ext}"
_WORLDSERVER = "{http://www.idiominc.com/ws/asset}"
_SMARTCAT = "{SmartcatXliff}"


class Xtm(Standard):
    namespace = "urn:xliff-xtm-extensions"
    qualifiers: ClassVar[dict[str | None, tuple[Origin, int | None]]] = {
        **Standard.qualifiers,
        # XTM calls a plain 100% match "leveraged", and one in context "exact".
        "exact-match": ("tm", 101),
        "x-fuzzy-forward": ("tm", None),
    }

    def annotate(self, segment: Segment, unit: Element, target: Element | None) -> None:
        if target is not None and target.get("state-qualifier") == "x-manual-notrans":
            segment.locked = True
        if segment.origin and segment.target:
            # XTM gives a state to every row that was confirmed.
            segment.status = segment.status or "draft"

    def offer(self, alternative: Element, target: Element) -> Offer:
        offer = super().offer(alternative, target)
        # These point to a segment of the same file, and their text is the word "null".
        if alternative.get("extype") in ("fuzzy-forward", "leveraged-inherited"):
            offer.text, offer.name = None if offer.text == "null" else offer.text, None
        return offer


class Xtm2(Xtm, Version2):
    pass


class Wordfast(Standard):
    namespace = _WORDFAST[1:-1]

    def annotate(self, segment: Segment, unit: Element, target: Element | None) -> None:
        if target is None:
            return
        match = rate(target.get(_WORDFAST + "score"))
        if segment.origin == "mt":
            segment.engine = target.get(_WORDFAST + "engine")
        elif match and segment.origin != "repetition":
            segment.origin, segment.match = "tm", match
        info = dict(
            re.findall(r'(username|timestamp)="([^"]*)"', target.get(_WORDFAST + "seginfo", ""))
        )
        if info.get("username") != "*leverager*":
            _last_change(segment, info.get("username"), info.get("timestamp"))
        edited = {"modified": True, "leveraged": False}.get(unit.get(_WORDFAST + "editStatus", ""))
        if edited is not None:
            segment.by_hand, segment.as_offered = edited, not edited
        if edited is False and segment.origin:
            segment.status = segment.status or "draft"


class WorldServerMarkup(PlainMarkup):
    def code(self, element: Element, kind: Kind) -> str:
        """The element's own text is only a number, such as {1}."""
        return element.get("x") or super().code(element, kind)


class WorldServer(Standard):
    namespace = _WORLDSERVER[1:-1]
    markup_type = WorldServerMarkup

    def annotate(self, segment: Segment, unit: Element, target: Element | None) -> None:
        metadata = unit.find(_WORLDSERVER + "segment-metadata")
        if metadata is None:
            return
        element = metadata.find(_WORLDSERVER + "status")
        status = {} if element is None else dict(element.items())
        match = rate(metadata.get("tm_score"))
        if status.get("translation_type") == "machine_translation":
            segment.origin = "mt"
        elif match:
            segment.origin = "tm"
            segment.match = 101 if status.get("match-quality") == "guaranteed" else match
        segment.locked = segment.locked or status.get("lock_status") == "locked"
        if not segment.status and status.get("translation_status") == "finished":
            segment.status = "reviewed"
        elif status.get("translation_type") == "manual_translation":
            segment.by_hand, segment.as_offered = True, False
        elif status.get("translation_status") == "pending" and segment.origin:
            segment.status = segment.status or "draft"


class Smartcat(Standard):
    namespace = _SMARTCAT[1:-1]

    def annotate(self, segment: Segment, unit: Element, target: Element | None) -> None:
        segment.locked = segment.locked or unit.get(_SMARTCAT + "locked") == "true"
        user, date = (unit.get(f"{_SMARTCAT}last-modified-{name}") for name in ("user", "date"))
        _last_change(segment, user, date)


def _last_change(segment: Segment, user: str | None, date: str | None) -> None:
    segment.translator = segment.modified_by = user or None
    segment.modified = moment(date)
    if user:
        segment.stamps = "last"
