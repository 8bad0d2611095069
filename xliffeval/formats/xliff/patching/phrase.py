"""Changes to Phrase's MXLIFF."""

import re
from collections import defaultdict, deque

from xliffeval.formats.changes import Change
from xliffeval.formats.xliff.patching import Patcher
from xliffeval.formats.xliff.patching.targets import (
    assign,
    target_beside,
)
from xliffeval.formats.xliff.phrase import PROVIDERS, TAG, M, native_codes, tag_of
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import children, content, local
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.segment import Origin
from xliffeval.text import Tag, Text

_XLIFF_1 = "{urn:oasis:names:tc:xliff:document:1.2}"


class PhrasePatcher(Patcher):
    def change(self, unit: Element, index: int, id: str, change: Change) -> None:
        parts = children(unit)
        if change.locked is not None:
            unit.set(M + "locked", str(change.locked).lower())
            if not change.locked and self.dialect.locked(unit):
                unit.set("translate", "yes")
        text = None
        if change.target is not None:
            source = (children(parts["segment"]) if "segment" in parts else parts).get("source")
            if source is None:
                raise ValueError("the unit has no source")
            text = _spell(change.target, content(source), native_codes(parts))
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


def _spell(text: Text, source: str, codes: dict[str | None, str]) -> str:
    """With the source's spelling of each tag. Only formatting needs no model there."""
    stock: dict[Tag, deque[str]] = defaultdict(deque)
    for token in TAG.findall(source):
        stock[tag_of(token, codes.get(token.strip("{}<>"), ""))].append(token)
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
    for provider, kind in PROVIDERS.items():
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
        n for n, part in enumerate(unit, 1) if local(part.tag) in ("source", "target", "alt-trans")
    ]
    unit.insert(max(before, default=0), alternative)
    return alternative
