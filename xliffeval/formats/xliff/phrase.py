"""Phrase's (formerly Memsource's) MXLIFF, also as converters carry it over into XLIFF 2."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import lru_cache

from xliffeval.formats.revisions import mark_reviewed
from xliffeval.formats.xliff.offers import Offer, adopt
from xliffeval.formats.xliff.walker import Dialect
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.attributes import duration, number, rate
from xliffeval.formats.xml.markup import child, children, content
from xliffeval.segment import Origin, Segment, Status
from xliffeval.text import Tag, Text

M = "{http://www.memsource.com/mxlf/2.0}"

TAG = re.compile(r"(\{(?:[0-9]{1,9}[}>]|[biu^_]{1,5}>)|<(?:[0-9]{1,9}|[biu^_]{1,5})\})")
_STATS, _TIME, _COMMENT = M + "editing-stats", M + "editing-time", M + "comment"
_METADATA = (M + "tunit-target-metadata", M + "tunit-metadata")
# lxml looks up bytes faster.
_LOCKED, _ORIGIN, _CONFIRMED, _SCORE = (
    (M + name).encode() for name in ("locked", "trans-origin", "confirmed", "score")
)
_CREATED_BY, _CREATED_AT, _MODIFIED_BY, _MODIFIED_AT = (
    (M + name).encode() for name in ("created-by", "created-at", "modified-by", "modified-at")
)
_MT_ID = (M + "mt-id").encode()
_IDENTITY = re.compile(r"[\w-]{12,}:[0-9]")
"""A task's random id, and the row's number in it."""
_JOIN = "{j}"
_ORIGINS: dict[str, Origin | None] = {
    "null": None,
    "mt": "mt",
    "tm": "tm",
    "nt": "non-translatable",
}
PROVIDERS: dict[str | None, Origin] = {"machine-trans": "mt", "memsource-tm": "tm"}
_EPOCH, _MILLISECOND = datetime(1970, 1, 1), timedelta(milliseconds=1)


class Phrase(Dialect):
    namespace = M[1:-1]
    versions = (1, 2)
    definitions = (M + "user",)

    def __init__(self, warnings: list[str]) -> None:
        super().__init__(warnings)
        self._users: dict[str | None, str | None] = {}
        self._step = 0.0

    def define(self, element: Element) -> None:
        self._users[element.get("id")] = element.get("username") or element.get("fullname")

    def finish(self, segments: Iterator[Segment]) -> Iterable[Segment]:
        # The names come after the last unit.
        rows = deque(segments)
        if self._step > 1 and any(row.review_seconds for row in rows):
            self.warn(
                "later step",
                "It is from workflow step {step:g}, so its times count as review time. "
                "For productivity, pass the file of the first step.",
                step=self._step,
            )
        name = self._users.get
        while rows:
            row = rows.popleft()
            row.translator = name(row.translator) or row.translator
            row.created_by = name(row.created_by) or row.created_by
            row.modified_by = name(row.modified_by) or row.modified_by
            if row.overwritten is not None:
                mark_reviewed(row, row.modified_by, row.overwritten)
            yield row

    def segments(self, unit: Element) -> list[Segment]:
        self._step = self._step or number(unit.getroottree().getroot().get(M + "level")) or 1
        parts, get = children(unit), unit.get
        locked = get(_LOCKED) == "true"
        if not locked and self.locked(unit):
            return []
        texts = children(parts["segment"]) if "segment" in parts else parts
        codes = {} if parts.keys().isdisjoint(_METADATA) else native_codes(parts)
        segment = Segment(get(b"id"))
        segment.source = self._text(texts.get("source"), codes)
        segment.target = self._text(texts.get("target"), codes)
        segment.origin = _ORIGINS.get(get(_ORIGIN) or "null", "unknown")
        segment.status = _status(get(_CONFIRMED))
        segment.locked = locked
        segment.identity = segment.id if _IDENTITY.match(segment.id or "") else None
        segment.translator = segment.modified_by = get(_MODIFIED_BY) or None
        segment.created_by, segment.stamps = get(_CREATED_BY) or None, "end"
        segment.created, segment.modified = _moment(get(_CREATED_AT)), _moment(get(_MODIFIED_AT))
        # Pre-translation stamps both at once, or only the first.
        revisited = segment.modified not in (None, segment.created)
        if segment.origin == "tm":
            segment.match = rate(get(_SCORE), 100)
        elif segment.origin == "mt":
            segment.qe = _estimate(get(_SCORE))
        if segment.origin in ("mt", "tm", None):
            adopt(segment, self._offers(unit, segment.origin, codes))
        if segment.suggestion and (joins := _joins(texts.get("source"))):
            # On a join Phrase keeps the first part's suggestion, which is no measure for the whole.
            offered = (child(o, "target") for o in unit[:] if o.get(b"origin") in PROVIDERS)
            whole = [self._text(target, codes) for target in offered if _joins(target) >= joins]
            segment.suggestion = segment.suggestion if segment.suggestion in whole else None
        if not segment.suggestion and segment.origin in ("mt", "tm") and segment.status == "draft":
            untouched = (segment.modified or _EPOCH) <= (segment.created or _EPOCH)
            segment.suggestion = segment.target if untouched else None
        stats = parts.get(_STATS)
        if stats is not None and (time := child(stats, _TIME)) is not None:
            # Phrase's editing time already includes thinking time.
            segment.seconds = duration(time.text) / 1000 or None
        if revisited or segment.seconds or (segment.target and not segment.origin):
            segment.by_hand = True
        elif segment.target and (segment.status == "draft" or not segment.modified):
            segment.by_hand, segment.as_offered = False, True
        if self._step > 1:
            _from_later_step(segment, edited=get(M + "level-edited") == "true")
        if (comment := parts.get(_COMMENT)) is not None:
            segment.comments = content(comment).strip() or None
        return [segment]

    def _offers(
        self, unit: Element, wanted: Origin | None, codes: dict[str | None, str]
    ) -> list[Offer]:
        offers = []
        for offer in unit[:]:
            origin = PROVIDERS.get(offer.get(b"origin"))
            if not origin or (wanted and origin != wanted):
                continue
            if text := self._text(child(offer, "target"), codes):
                quality = offer.get(b"match-quality")
                name = offer.get(_MT_ID if origin == "mt" else b"tm-id")
                offers.append(Offer(text, origin, rate(quality, 100), name, _estimate(quality)))
        return offers

    def _text(self, element: Element | None, codes: dict[str | None, str]) -> Text | None:
        if element is None:
            return None
        text = self.markup.text(element) if len(element) else element.text
        if not text or (isinstance(text, str) and "{" not in text and "}" not in text):
            return text
        runs: list[str | Tag] = []
        for run in [text] if isinstance(text, str) else text:
            if isinstance(run, Tag):
                runs.append(run)
                continue
            is_tag = False
            for part in TAG.split(run.replace(_JOIN, " ")):
                if is_tag:
                    runs.append(tag_of(part, codes.get(part.strip("{}<>"), "") if codes else ""))
                elif part:
                    runs.append(part)
                is_tag = not is_tag
        return runs[0] if len(runs) == 1 and isinstance(runs[0], str) else runs


def _joins(text: Element | None) -> int:
    return 0 if text is None else content(text).count(_JOIN)


def _from_later_step(segment: Segment, edited: bool) -> None:
    """The row's creator translated it, and whoever came last in this step reviewed it."""
    segment.seconds, segment.review_seconds = None, segment.seconds
    segment.origin = segment.origin or "unknown"
    if edited or segment.status == "reviewed":
        segment.translator = segment.created_by
        if segment.modified_by != segment.created_by:
            segment.overwritten = edited


def _moment(milliseconds: str | None) -> datetime | None:
    since = duration(milliseconds)
    return _EPOCH + _MILLISECOND * int(since) if 0 < since < 1e14 else None


@lru_cache(maxsize=64)
def _status(confirmed: str | None) -> Status:
    """Phrase notes the workflow step at which a segment was confirmed."""
    step = confirmed == "true" if confirmed in ("true", "false") else duration(confirmed)
    return "reviewed" if step > 1 else "confirmed" if step else "draft"


@lru_cache(maxsize=1024)
def _estimate(score: str | None) -> float | None:
    """On MT, Phrase's score is a quality estimate."""
    return min(duration(score), 1.0) or None


def native_codes(parts: dict[str, Element]) -> dict[str | None, str]:
    """The native code of the numbered tags."""
    marks = (mark for name in _METADATA for mark in parts.get(name, ()))
    return {mark.get("id"): mark.findtext(M + "content") or "" for mark in marks}


@lru_cache(maxsize=4096)
def tag_of(token: str, code: str) -> Tag:
    id = token.strip("{}<>")
    if token.startswith("<"):
        return Tag("close", "", id)
    return Tag("open", code, id) if token.endswith(">") else Tag("empty", code, "" if code else id)
