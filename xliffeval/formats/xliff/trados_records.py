"""What Trados notes of a segment: its origins, its stamps, and what plug-ins left with it."""

import re
from typing import NamedTuple

from xliffeval.formats.xliff.trados_markup import SDL, TradosMarkup, iso_date
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.attributes import moment, rate
from xliffeval.segment import DONE, Origin, Segment

ORIGINS: dict[str | None, Origin | None] = {
    **dict.fromkeys(("mt", "nmt", "amt", "automatic-translation"), "mt"),
    **dict.fromkeys(("tm", "document-match", "auto-aligned"), "tm"),
    "auto-propagated": "repetition",
    **dict.fromkeys(("source", "not-translated", "interactive"), None),
}
TYPED = "interactive"

_REPETITION = SDL + "rep"
_SCORES = [f"tqe-score-{number}" for number in range(10)]
_ENGINE_VALUES = frozenset(("nmt_translation", *_SCORES))


class Record(NamedTuple):
    """A segment's own record, or one of its earlier origins."""

    element: Element
    origin: str | None
    values: dict[str, str | None]


def records_of(element: Element | None) -> list[Record]:
    """The segment's own first, and then ever earlier ones."""
    records = []
    while element is not None:
        values, earlier = {}, None
        for part in element[:]:
            if key := part.get(b"key"):
                values[key] = part.text
            elif (tag := part.tag) == _REPETITION:
                values[_REPETITION] = part.get(b"id")
            elif isinstance(tag, str) and tag.endswith("}prev-origin"):
                earlier = part
        records.append(Record(element, element.get(b"origin"), values))
        element = earlier
    return records


def describe(segment: Segment, records: list[Record], markup: TradosMarkup) -> None:
    """Fills in a segment that has its texts and its status."""
    element, latest, values = records[0]
    segment.locked = element.get(b"locked") in ("true", "True")
    segment.repeats = values.get(_REPETITION)
    _trace_origin(segment, records)
    if "modified_on" in values or "created_on" in values or "last_modified_by" in values:
        _add_stamps(segment, records)
    segment.translator = segment.modified_by or values.get("created_by")
    segment.by_hand = latest == TYPED or _is_confirmed_by_hand(segment, values)
    if latest == TYPED or ORIGINS.get(latest):
        segment.as_offered = latest != TYPED and not markup.revisions
    if segment.origin is None and "ai_model" in values:
        # An AI plug-in answered here, although Studio notes no origin for its text.
        segment.origin = "unknown"
    if segment.origin == "mt":
        for record in records:
            if not _ENGINE_VALUES.isdisjoint(record.values):
                _add_engine_values(segment, record.values, markup)


def login(name: str | None) -> str:
    """Tracked changes name "ana" where the segment says "OFFICE\\ana"."""
    return re.sub(r".*\\", "", name or "").casefold()


def _trace_origin(segment: Segment, records: list[Record]) -> None:
    for element, origin, _ in records:  # noqa: B007
        if origin and origin != TYPED:
            segment.origin = ORIGINS.get(origin, "unknown")
            break
    else:
        element, origin, _ = records[0]
        if not rate(element.get(b"percent")):
            segment.origin = None if origin == TYPED or not segment.target else "unknown"
            return
        # The rate can outlive the origin.
        segment.origin = "tm"
    name = element.get(b"origin-system")
    if segment.origin == "mt":
        segment.engine = name or None
    elif segment.origin == "tm":
        segment.match = rate(element.get(b"percent"))
        if origin == "document-match":
            segment.match = 102
        elif segment.match == 100 and element.get(b"text-match") == "SourceAndTarget":
            segment.match = 101
        segment.extra = {"tm": name} if name else None


def _add_stamps(segment: Segment, records: list[Record]) -> None:
    values = records[0].values
    segment.stamps = "start"
    segment.modified = moment(iso_date(values.get("modified_on")))
    segment.modified_by = values.get("last_modified_by")
    created = values.get("created_on")
    if segment.origin in ("tm", "repetition"):
        # A match brings its TM entry's dates along, and an edit can keep them.
        matches = [r.values for r in records if ORIGINS.get(r.origin) in ("tm", "repetition")]
        if any(
            m is values or created == m.get("created_on") != m.get("modified_on") for m in matches
        ):
            return
    segment.created, segment.created_by = moment(iso_date(created)), values.get("created_by")


def _is_confirmed_by_hand(segment: Segment, values: dict[str, str | None]) -> bool | None:
    if segment.status not in DONE:
        return False
    if segment.origin != "tm" or (segment.match or 0) < 100:
        return True
    # Pre-translation confirms exact matches. It leaves no stamp, or both of the TM entry's.
    return None if "created_on" in values else "modified_on" in values


def _add_engine_values(
    segment: Segment, values: dict[str, str | None], markup: TradosMarkup
) -> None:
    """Language Weaver leaves its raw MT and its quality scores with the segment."""
    if not segment.suggestion and (raw := values.get("nmt_translation")):
        segment.suggestion = segment.target if segment.as_offered else markup.from_metadata(raw)
    # Later evaluations may be of a corrected text.
    if segment.qe is None and (key := next(filter(values.get, _SCORES), None)):
        segment.qe = min(rate(values[key]) or 0, 100) / 100
