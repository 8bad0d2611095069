"""XLIFF 1.2 as its standard has it. Vendors that keep close to it only add to `annotate`."""

from functools import lru_cache
from itertools import chain
from typing import ClassVar

from lxml import etree

from xliffeval.formats.xliff.offers import MACHINE, Offer, adopt
from xliffeval.formats.xliff.walker import Dialect, unique
from xliffeval.formats.xml import XML_LANG, Element, carried
from xliffeval.formats.xml.attributes import rate
from xliffeval.formats.xml.markup import Markup, PlainMarkup, content, local, segment_marks
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.languages import primary
from xliffeval.segment import Origin, Segment, Status

OURS = f"{{{carried.NAMESPACE}}}"
DRAFT = "needs-review-translation"

_LANGUAGE = XML_LANG.encode()
_HTML = frozenset(("html", "xhtml", "htmlbody", "x-html", "x-text/html", "text/html"))
_UNSTARTED = ("new", "needs-translation", "needs-l10n")
STATES: dict[str | None, Status | None] = {
    None: None,
    **dict.fromkeys((*_UNSTARTED, "needs-adaptation", DRAFT), "draft"),
    **dict.fromkeys(("needs-review-adaptation", "needs-review-l10n", "initial"), "draft"),
    "translated": "confirmed",
    **dict.fromkeys(("signed-off", "reviewed", "final"), "reviewed"),
}
"""Of XLIFF 1.2 and 2 alike, because tools mix them."""


def qualifier(origin: Origin | None, match: int | None) -> str | None:
    """The `state-qualifier` that says this."""
    if origin == "tm":
        return "leveraged-tm" if not match else "exact-match" if match >= 100 else "fuzzy-match"
    return {"mt": "mt-suggestion", "repetition": "leveraged-inherited"}.get(origin or "")


def offer_attributes(origin: Origin | None, match: int | None, name: str | None) -> dict[str, str]:
    """Those of an `alt-trans`."""
    attributes = {"origin": visible(name)} if name else {}
    if origin == "mt":
        return {**attributes, "extype": "MT"}
    return {**attributes, "match-quality": f"{match}%"} if match else attributes


class Standard(Dialect):
    markup_type: ClassVar[type[Markup]] = PlainMarkup
    qualifiers: ClassVar[dict[str | None, tuple[Origin, int | None]]] = {
        "mt-suggestion": ("mt", None),
        "leveraged-mt": ("mt", None),
        "exact-match": ("tm", 100),
        **dict.fromkeys(("fuzzy-match", "id-match", "tm-suggestion"), ("tm", None)),
        **dict.fromkeys(("leveraged-tm", "leveraged-repository"), ("tm", None)),
        "leveraged-inherited": ("repetition", None),
    }
    """By `state-qualifier`: the origin, and the match rate unless a score says otherwise."""

    def annotate(self, segment: Segment, unit: Element, target: Element | None) -> None:
        """Add what the vendor records, before a suggestion is chosen."""

    def offer(self, alternative: Element, target: Element) -> Offer:
        said = self.qualifiers.get(target.get("state-qualifier"))
        origin, match, name, accepted = _provenance(*alternative.items())
        return Offer(
            self.markup.text(target), said[0] if said else origin, match, name, None, accepted
        )

    def segments(self, unit: Element) -> list[Segment]:
        parts, locked, shared = Parts(unit), self.locked(unit), _carried(unit)
        if locked and "locked" not in shared:
            return []
        id, whole, text = unit.get("id"), parts.target, self.markup.text
        self.note_datatype(unit)
        state = said = origin = match = None
        if whole is not None:
            state, said = whole.get("state"), whole.get("state-qualifier")
            origin, match = self.qualifiers.get(said, (None, None))
        state = "final" if unit.get(b"approved") == "yes" else (state or "").lower() or None
        pairs = parts.pairs()
        if len(pairs) > 1:
            shared = carried.of_a_part(shared)
        segments = []
        for mid, source, target in pairs:
            segment = Segment(id if len(pairs) == 1 else f"{id}:{mid}")
            segment.identity = unique(segment.id)
            segment.source, segment.target = text(source), text(target)
            segment.origin, segment.locked, segment.comments = origin, locked, parts.notes
            segment.status = STATES.get(state, "draft")
            self.annotate(segment, unit, whole)
            own = shared | _carried(source) if mid else shared
            if parts.alternatives:
                offers = self.alternative_offers(
                    parts.alternatives, None if len(pairs) == 1 else mid
                )
                adopt(segment, offers, own.get("origin"))
            if match and segment.origin == "tm":
                segment.match = max(segment.match or 0, match)
            segment.rejected = (said and said.startswith("rejected-")) or None
            if segment.status == "draft":
                self.doubt_draft(segment, state, ours=bool(own))
            if own:
                carried.restore(segment, own)
            segments.append(segment)
        return segments

    def note_datatype(self, unit: Element) -> None:
        self.markup.html = (unit.get(b"datatype") or self.datatype) in _HTML

    def doubt_draft(self, segment: Segment, state: str | None, ours: bool) -> None:
        """A text that the file does not show to be anybody's work is its own suggestion."""
        if state not in STATES:
            self.note_unknown_state(segment, state or "")
            return
        if not segment.target or segment.rejected or segment.as_offered is False:
            return
        if segment.suggestion != segment.target == segment.source:
            segment.status = "untranslated"
            return
        # In a file that we wrote, a draft without a suggestion was edited.
        unexplained = not segment.suggestion and not ours
        offered = state == "initial" or segment.origin in ("mt", "tm")
        if state in _UNSTARTED or (unexplained and offered):
            if segment.origin == "mt" and segment.suggestion not in (None, segment.target):
                # This is not the engine's text, so it must not be scored or locked as such.
                segment.origin = segment.engine = segment.qe = None
            segment.suggestion, segment.origin = segment.target, segment.origin or "unknown"
            segment.by_hand = False

    def alternative_offers(
        self, alternatives: dict[str | None, list[Element]], mid: str | None
    ) -> list[Offer]:
        """Those for one segment of the unit or, with no `mid`, all."""
        offers = []
        for alternative in alternatives.get(mid, ()) if mid else chain(*alternatives.values()):
            if alternative.get(b"alttranstype") not in ("rejected", "reference"):
                for target in alternative[:]:
                    if local(target.tag) == "target" and self._in_target_language(target):
                        offers.append(self.offer(alternative, target))
        return offers

    def _in_target_language(self, target: Element) -> bool:
        language = target.get(_LANGUAGE)
        return not (language and self.target_lang) or primary(language) == primary(self.target_lang)


@lru_cache(maxsize=1024)
def _provenance(*attributes: tuple[str, str]) -> tuple[Origin, int | None, str | None, bool]:
    """An `alt-trans`'s origin, rate and provider, and whether it was accepted."""
    said = dict(attributes)
    name, quality = said.get("origin"), said.get("match-quality", "")
    match = rate(quality, 100 if quality.startswith("0.") or quality == "1.0" else 1)
    machine = MACHINE.search(f"{name} {said.get('extype')} {said.get('tool-id')}")
    origin: Origin = "mt" if machine else "tm" if match else "unknown"
    return origin, match, name, said.get("alttranstype") == "accepted"


class Parts:
    """A unit's direct children."""

    source: Element | None = None
    segmented: Element | None = None
    target: Element | None = None
    notes: str | None = None

    def __init__(self, unit: Element) -> None:
        self.alternatives: dict[str | None, list[Element]] = {}
        notes = []
        for child in unit[:]:
            name = local(child.tag)
            if name == "source":
                self.source = child
            elif name == "target":
                self.target = child
            elif name == "alt-trans":
                self.alternatives.setdefault(child.get("mid"), []).append(child)
            elif name == "seg-source":
                self.segmented = child
            elif name == "note" and (note := content(child)):
                notes.append(note)
        if notes:
            self.notes = "\n".join(notes)

    def pairs(self) -> list[tuple[str | None, Element | None, Element | None]]:
        """Each segment's `mid`, source and target."""
        if self.segmented is not None and (sources := segment_marks(self.segmented)):
            targets = segment_marks(self.target)
            # A translation without marks can only be compared with the whole source.
            if targets or self.target is None or not content(self.target).strip():
                return [(mid, source, targets.get(mid)) for mid, source in sources.items()]
        return [(None, self.source, self.target)]


def _carried(element: Element | None) -> dict[str, str]:
    own = {}
    for name, value in () if element is None else element.items():
        if name.startswith(OURS):
            own[name.removeprefix(OURS)] = value
    return own


etree.register_namespace("xliffeval", carried.NAMESPACE)
