"""Phrase's (formerly Memsource's) MXLIFF, also as converters carry it over into XLIFF 2."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from xliffeval.formats.attributes import duration, number, rate
from xliffeval.formats.interface import Change
from xliffeval.formats.markup import Kind, children, content, local
from xliffeval.formats.markup_writer import visible
from xliffeval.formats.xliff.offers import Offer, adopt
from xliffeval.formats.xliff.targets import target_beside
from xliffeval.formats.xliff.walker import Dialect, assign
from xliffeval.formats.xml import Element
from xliffeval.segment import Origin, Segment
from xliffeval.text import Tag, Text

M = "{http://www.memsource.com/mxlf/2.0}"

_XLIFF_1 = "{urn:oasis:names:tc:xliff:document:1.2}"
_TAG = re.compile(r"\{([0-9]{1,9})\}|\{([0-9]{1,9}|[biu^_]{1,5})>|<([0-9]{1,9}|[biu^_]{1,5})\}")
_KINDS: tuple[Kind, ...] = ("empty", "open", "close")
_JOIN = "{j}"
_ORIGINS: dict[str | None, Origin | None] = {
    None: None,
    "": None,
    "null": None,
    "mt": "mt",
    "tm": "tm",
}
_PROVIDERS: dict[str | None, Origin] = {"machine-trans": "mt", "memsource-tm": "tm"}
_EPOCH = datetime(1970, 1, 1)


class Phrase(Dialect):
    namespace = M[1:-1]
    definitions = (M + "user",)

    def __init__(self, warnings: list[str]) -> None:
        super().__init__(warnings)
        self._users: dict[str | None, str | None] = {}
        self._step = 0.0
        self._joins = 0

    def define(self, element: Element) -> None:
        self._users[element.get("id")] = element.get("username") or element.get("fullname")

    def finish(self, segments: Iterator[Segment]) -> Iterable[Segment]:
        # The names come after the last unit.
        rows = deque(segments)
        if self._step > 1 and any(row.review_seconds for row in rows):
            self.warnings.append(
                f"It is from workflow step {self._step:g}, so its times count as review time. "
                "For productivity, pass the file of the first step."
            )
        if self._joins:
            self.warnings.append(
                f"Joined segments whose suggestion may cover only their first half: {self._joins}. "
                "Their edit rates can be too high."
            )
        while rows:
            row = rows.popleft()
            row.translator = self._users.get(row.translator) or row.translator
            yield row

    def segments(self, unit: Element) -> list[Segment]:
        self._step = self._step or number(unit.getroottree().getroot().get(M + "level")) or 1
        said, parts = dict(unit.items()), children(unit)
        locked = said.get(M + "locked") == "true"
        if not locked and said.get("translate") == "no":
            return []
        texts = children(parts["segment"]) if "segment" in parts else parts
        codes = _codes(parts)
        confirmed = said.get(M + "confirmed", "0")
        level = int(confirmed == "true") if confirmed in ("true", "false") else duration(confirmed)
        modified = duration(said.get(M + "modified-at"))
        segment = Segment(
            id=said.get("id"),
            source=self._text(texts.get("source"), codes),
            target=self._text(texts.get("target"), codes),
            origin=_ORIGINS.get(said.get(M + "trans-origin"), "unknown"),
            status="reviewed" if level > 1 else "confirmed" if level else "draft",
            locked=locked,
            translator=said.get(M + "modified-by") or None,
            modified=_EPOCH + timedelta(milliseconds=modified) if 0 < modified < 1e14 else None,
        )
        if segment.origin == "tm":
            segment.match = rate(said.get(M + "score"), 100)
        elif segment.origin == "mt":
            segment.qe = _estimate(said.get(M + "score"))
        if segment.origin != "unknown":
            adopt(segment, self._offers(unit, codes))
        untouched = not level and modified <= duration(said.get(M + "created-at"))
        if untouched and not segment.suggestion and segment.origin in ("mt", "tm"):
            segment.suggestion = segment.target
        if segment.suggestion and "source" in texts and _JOIN in content(texts["source"]):
            self._joins += 1
        if (stats := parts.get(M + "editing-stats")) is not None:
            # Phrase's editing time already includes thinking time.
            seconds = duration(children(stats).get(M + "editing-time", stats).text) / 1000 or None
            if self._step > 1:
                segment.review_seconds = seconds
            else:
                segment.seconds = seconds
        if self._step > 1:
            segment.origin = segment.origin or "unknown"
            if said.get(M + "level-edited") == "true":
                segment.translator = said.get(M + "created-by") or None
        if (comment := parts.get(M + "comment")) is not None:
            segment.comments = content(comment).strip() or None
        return [segment]

    def _offers(self, unit: Element, codes: dict[str | None, str]) -> Iterator[Offer]:
        for offer in unit.iterchildren("{*}alt-trans"):
            origin = _PROVIDERS.get(offer.get("origin"))
            if origin and (text := self._text(children(offer).get("target"), codes)):
                quality = offer.get("match-quality")
                name = offer.get(M + "mt-id" if origin == "mt" else "tm-id")
                yield Offer(text, origin, rate(quality, 100), name, _estimate(quality))

    def _text(self, element: Element | None, codes: dict[str | None, str]) -> Text | None:
        text = self.markup.text(element)
        if not text or (isinstance(text, str) and "{" not in text and "}" not in text):
            return text
        runs: list[str | Tag] = []
        for run in [text] if isinstance(text, str) else text:
            if isinstance(run, Tag):
                runs.append(run)
                continue
            run, end = run.replace(_JOIN, " "), 0
            for found in _TAG.finditer(run):
                runs += [run[end : found.start()], _tag(found, codes)]
                end = found.end()
            runs.append(run[end:])
        return runs[0] if len(runs) == 1 and isinstance(runs[0], str) else list(filter(None, runs))

    def change(self, unit: Element, index: int, change: Change) -> None:
        parts = children(unit)
        if change.locked is not None:
            unit.set(M + "locked", str(change.locked).lower())
        text = None
        if change.target is not None:
            source = (children(parts["segment"]) if "segment" in parts else parts).get("source")
            if source is None:
                raise ValueError("the unit has no source")
            text = _spell(change.target, content(source), _codes(parts))
            target = target_beside(source)
            target.text, target[:] = text or None, []
            unit.set(M + "confirmed", "0")
        if change.origin or text is not None:
            origin = change.origin if change.origin in ("mt", "tm") and text != "" else None
            unit.set(M + "trans-origin", origin or "null")
            assign(unit, M + "trans-origin-detail", None)
            unit.attrib.update({M + "score": "0.0", M + "gross-score": "0.0"})
            if M + "latest-trans-props" in parts:
                unit.remove(parts[M + "latest-trans-props"])
            if text is not None or origin is None:
                _offer_only(unit, origin, text)
        if change.match is not None and unit.get(M + "trans-origin") != "mt":
            score = str(change.match / 100)
            unit.attrib.update({M + "score": score, M + "gross-score": score})
            _alternative(unit, "memsource-tm").set("match-quality", score)
        if change.engine:
            _alternative(unit, "machine-trans").set(M + "mt-id", visible(change.engine))


def _estimate(score: str | None) -> float | None:
    """On MT, Phrase's score is a quality estimate."""
    return min(duration(score), 1.0) or None


def _codes(parts: dict[str, Element]) -> dict[str | None, str]:
    """The native code of the numbered tags."""
    return {
        mark.get("id"): mark.findtext(M + "content") or ""
        for name in ("tunit-target-metadata", "tunit-metadata")
        for mark in parts.get(M + name, ())
    }


def _tag(found: re.Match[str], codes: dict[str | None, str]) -> Tag:
    group = found.lastindex or 1
    kind, id = _KINDS[group - 1], found[group]
    code = "" if kind == "close" else codes.get(id, "")
    return Tag(kind, code, "" if code and kind == "empty" else id)


def _spell(text: Text, source: str, codes: dict[str | None, str]) -> str:
    """With the source's spelling of each tag. Only formatting needs no model there."""
    stock: dict[Tag, deque[str]] = defaultdict(deque)
    for found in _TAG.finditer(source):
        stock[_tag(found, codes)].append(found[0])
    spelled = []
    for run in [text] if isinstance(text, str) else text:
        if isinstance(run, str):
            spelled.append(visible(run))
        elif stock[run]:
            spelled.append(stock[run].popleft())
        elif run.kind != "empty" and re.fullmatch("[biu^_]{1,5}", run.name):
            spelled.append(f"{{{run.name}>" if run.kind == "open" else f"<{run.name}}}")
    return "".join(spelled)


def _offer_only(unit: Element, origin: Origin | None, text: str | None) -> None:
    """Phrase would show the translator any other suggestion that stayed."""
    for provider, kind in _PROVIDERS.items():
        alternative = _alternative(unit, provider or "")
        alternative.attrib.clear()
        alternative.set("origin", provider or "")
        alternative[:] = [unit.makeelement(_XLIFF_1 + "target")]
        alternative[0].text = text if kind == origin else None


def _alternative(unit: Element, provider: str) -> Element:
    for alternative in unit.iterchildren("{*}alt-trans"):
        if alternative.get("origin") == provider:
            return alternative
    alternative = unit.makeelement(_XLIFF_1 + "alt-trans", {"origin": provider})
    alternative.append(unit.makeelement(_XLIFF_1 + "target"))
    before = [
        n
        for n, child in enumerate(unit, 1)
        if local(child.tag) in ("source", "target", "alt-trans")
    ]
    unit.insert(max(before, default=0), alternative)
    return alternative
