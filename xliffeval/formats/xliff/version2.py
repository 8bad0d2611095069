"""XLIFF 2.0, 2.1 and 2.2, with the matches, metadata and change tracking modules."""

from collections.abc import Iterator
from operator import itemgetter

from lxml import etree

from xliffeval.formats.xliff.offers import MACHINE, Offer, adopt
from xliffeval.formats.xliff.standard import STATES, Standard
from xliffeval.formats.xliff.walker import unique
from xliffeval.formats.xml import Element, carried
from xliffeval.formats.xml.attributes import number, rate
from xliffeval.formats.xml.markup import Markup, children, content, local
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.segment import Origin, Segment
from xliffeval.text import plain

MTC = "{urn:oasis:names:tc:xliff:matches:2.0}"
MDA = "{urn:oasis:names:tc:xliff:metadata:2.0}"

NUMBERED = "xliffeval-"
"""Before its position, the id that we give a segment so that a match can refer to it."""
_CTR = "{urn:oasis:names:tc:xliff:changetracking:2.0}"
_METADATA, _MATCHES, _CHANGES = MDA + "metadata", MTC + "matches", _CTR + "changeTrack"
_ITS = "{http://www.w3.org/2005/11/its}"
_TYPES: dict[str | None, Origin] = {"mt": "mt", "tm": "tm", "icm": "tm", "idm": "tm"}


def match_attributes(origin: Origin | None, match: int | None, name: str | None) -> dict[str, str]:
    """Those of an `mtc:match`, but for its `ref`."""
    kind = "icm" if (match or 0) > 100 else origin if origin in ("mt", "tm") else "other"
    attributes = {"type": kind or "other", **({"origin": visible(name)} if name else {})}
    return {**attributes, "similarity": str(min(match, 100))} if match else attributes


class Version2(Standard):
    versions = (2,)

    def segments(self, unit: Element) -> list[Segment]:
        parts = children(unit)
        rows = [part for part in unit[:] if local(part.tag) == "segment"]
        locked = self.locked(unit)
        own = carried_values(parts[_METADATA]) if _METADATA in parts else {}
        if locked and not any("locked" in values for values in own.values()):
            return []
        self.note_datatype(unit)
        self.markup.data = codes = original_data(parts) if "originalData" in parts else {}
        matches = by_reference(parts[_MATCHES]) if _MATCHES in parts else {}
        comments = None
        if "notes" in parts:
            comments = "\n".join(filter(None, map(content, parts["notes"]))) or None
        earlier = _earliest_targets(unit) if _CHANGES in parts else {}
        # A pair of tags can span segments, so each side's openers are remembered.
        sources: dict[str | None, str] = {}
        targets: dict[str | None, str] = {}
        segments = []
        for position, row in enumerate(rows, 1):
            texts, state = children(row), row.get("state", "").lower() or None
            target = texts.get("target")
            self.markup.data = codes
            values = own.get(str(position), {}) if own else {}
            segment = Segment(unit.get(b"id"))
            if len(rows) > 1:
                values = carried.of_a_part(values)
                segment.id = f"{segment.id}:{row.get('id', str(position)).removeprefix(NUMBERED)}"
            segment.source = self.markup.text(texts.get("source"), (), sources)
            segment.target = self.markup.text(target, (), targets)
            segment.status = STATES.get(state, "draft")
            segment.rejected = "reject" in row.get("subState", "").lower() or None
            segment.locked, segment.comments = locked, comments
            segment.identity = unique(segment.id)
            # Converters from XLIFF 1.2 keep its qualifiers and its `alt-trans`.
            said = None if target is None or values else target.get("state-qualifier")
            segment.origin, match = self.qualifiers.get(said, (None, None))
            self.annotate(segment, unit, target)
            if matches:
                keys = list(matches) if len(rows) == 1 else _ids_in(row)
                whole = [found for key in keys for found in matches.get(key, ())]
                adopt(segment, list(self._offers(whole)), values.get("origin"))
            elif "alt-trans" in parts and len(rows) == 1 and not values:
                alternatives: dict[str | None, list[Element]] = {None: unit.findall("{*}alt-trans")}
                adopt(segment, self.alternative_offers(alternatives, None))
            if match and segment.origin == "tm":
                segment.match = max(segment.match or 0, match)
            _from_confidence(segment, target)
            if earlier and not segment.suggestion:
                before = earlier.get(row.get("id"), earlier.get(None) if len(rows) == 1 else None)
                if before and before != segment.source:
                    segment.suggestion, segment.origin = before, segment.origin or "unknown"
            if segment.status == "draft":
                self.doubt_draft(segment, state, ours=bool(values))
            if values:
                carried.restore(segment, values)
            segments.append(segment)
        return segments

    def _offers(self, matches: list[Element]) -> Iterator[Offer]:
        for match in matches:
            kind, name = match.get("type"), match.get("origin")
            if match.get("reference") == "yes" or kind == "tb":
                continue
            parts = children(match)
            self.markup.data = original_data(parts)
            # The standard's default type is "tm", but engines often leave it out.
            engine = _engine(match) if kind is None else None
            machine = kind is None and (engine or MACHINE.search(name or ""))
            origin = "mt" if machine else _TYPES.get(kind or "tm", "unknown")
            similarity = rate(match.get("similarity") or match.get("matchSuitability"))
            quality = number(match.get("matchQuality"))
            yield Offer(
                self.markup.text(parts.get("target")),
                origin,
                101 if kind == "icm" and similarity in (None, 100) else similarity,
                name or engine,
                round(min(max(quality / 100, 0), 1), 9) if quality else None,
            )


def original_data(parts: dict[str, Element]) -> dict[str | None, str]:
    return {d.get("id"): plain(Markup().text(d)) for d in parts.get("originalData", ())}


def by_reference(matches: Element | None) -> dict[str | None, list[Element]]:
    """By the id of the segment or mark that each is for: "#m1", "#t=m2" or "#/f=1/u=2/m1"."""
    found: dict[str | None, list[Element]] = {}
    for match in () if matches is None else matches.iterchildren(MTC + "match"):
        key = match.get("ref", "").lstrip("#").rpartition("/")[2].removeprefix("t=")
        found.setdefault(key, []).append(match)
    return found


def _ids_in(row: Element) -> list[str | None]:
    return [mark.get("id") for mark in row.iter("{*}segment", "{*}mrk", "{*}sm")]


def _engine(element: Element) -> str | None:
    for holder in (element, *element.iterancestors()):
        for annotator in holder.get(_ITS + "annotatorsRef", "").split():
            if annotator.startswith("mt-confidence|"):
                return annotator.partition("|")[2]
    return None


def _from_confidence(segment: Segment, target: Element | None) -> None:
    if target is not None and len(target) and segment.origin in (None, "mt"):
        for mark in target.iter("{*}mrk"):
            if confidence := number(mark.get(_ITS + "mtConfidence")):
                segment.origin, segment.qe = "mt", min(max(confidence, 0), 1)
                segment.engine = segment.engine or _engine(mark)


def _earliest_targets(unit: Element) -> dict[str | None, str]:
    """From the change tracking module, by segment id."""
    items = [
        (revision.get("datetime", ""), revisions.get("ref"), content(item))
        for revisions in unit.iterfind(f".//{_CTR}revisions[@appliesTo='target']")
        for revision in revisions
        for item in revision.iterfind("*[@property='content']")
    ]
    return {ref: text for _, ref, text in sorted(items, key=itemgetter(0))[::-1]}


def own_groups(metadata: Element | None) -> Iterator[tuple[str, Element]]:
    """Our groups, by the number of their segment in the unit."""
    for group in () if metadata is None else metadata:
        name, _, number = group.get("category", "").partition("#")
        if name == carried.NAMESPACE:
            yield number, group


def carried_values(metadata: Element | None) -> dict[str, dict[str, str]]:
    return {
        number: {meta.get("type", ""): meta.text or "" for meta in group}
        for number, group in own_groups(metadata)
    }


etree.register_namespace("mtc", MTC[1:-1])
etree.register_namespace("mda", MDA[1:-1])
