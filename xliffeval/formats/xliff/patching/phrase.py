"""Changes to Phrase's MXLIFF."""

import re
import time
from collections.abc import Sequence

from xliffeval.formats.changes import Change, Comment, Correction, Side
from xliffeval.formats.xliff.patching import Patcher, Row
from xliffeval.formats.xliff.patching.anchors import mover
from xliffeval.formats.xliff.patching.filling import Stock
from xliffeval.formats.xliff.patching.targets import add_last, texts_in, unset
from xliffeval.formats.xliff.phrase import PROVIDERS, TAG, M, native_codes, tag_of
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import children, content, local
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.segment import Origin
from xliffeval.text import Tag, Text

_XLIFF_1 = "{urn:oasis:names:tc:xliff:document:1.2}"
_JOIN = "{j}"


class PhrasePatcher(Patcher):
    def texts(self, row: Row) -> tuple[Element, Element]:
        return texts_in(children(row.unit).get("segment", row.unit))

    def stock(self, row: Row, text: Text, earlier: Element | None, is_correction: bool) -> Stock:
        """Phrase spells its tags as text. Only formatting needs no model in the segment."""
        stock = super().stock(row, text, earlier, is_correction)
        codes = native_codes(children(row.unit))
        sides: dict[Side, Element | None] = {"source": self.texts(row)[0], "target": earlier}
        for side, element in sides.items():
            for token in TAG.findall("" if element is None else content(element)):
                stock.add(side, tag_of(token, codes.get(token.strip("{}<>"), "")), token)
        for tag in (run for run in text if isinstance(run, Tag) and run.kind != "empty"):
            if re.fullmatch("[biu^_]{1,5}", tag.name):
                token = f"{{{tag.name}>" if tag.kind == "open" else f"<{tag.name}}}"
                stock.add("source", tag, token)
        return stock

    def correct(self, row: Row, text: Text, correction: Correction) -> None:
        old = content(target := self.texts(row)[1])
        super().correct(row, text, correction)
        if _JOIN in old and not len(target):
            target.text = _with_joins(old, target.text or "")

    def reopen(self, row: Row) -> None:
        row.unit.set(M + "confirmed", "0")

    def keep_suggestion(self, row: Row, suggestion: Text, earlier: Element) -> None:
        provider = "machine-trans" if row.segment.origin == "mt" else "memsource-tm"
        self.fill(row, children(_alternative(row.unit, provider))["target"], suggestion, earlier)

    def comment(self, row: Row, comments: Sequence[Comment]) -> None:
        """A segment has one comment."""
        note, now = children(row.unit).get(M + "comment"), str(time.time_ns() // 10**6)
        if note is None:
            add_last(row.unit, note := row.unit.makeelement(M + "comment", {"created-at": now}))
        note.attrib.update({"modified-at": now, "resolved": "false"})
        lines = (note.text, *(visible(comment.text) for comment in comments))
        note.text = "\n".join(filter(None, lines))

    def change(self, row: Row, change: Change) -> None:
        unit, parts = row.unit, children(row.unit)
        if change.locked is not None:
            unit.set(M + "locked", str(change.locked).lower())
            if not change.locked and self.dialect.locked(unit):
                unit.set("translate", "yes")
        text = None
        if change.target is not None:
            self.fill(row, target := self.texts(row)[1], change.target)
            text = content(target)
            self.reopen(row)
        if change.replaces_offer:
            origin = change.origin if change.origin in ("mt", "tm") and text != "" else None
            unit.set(M + "trans-origin", origin or "null")
            unset(unit, M + "trans-origin-detail")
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


def _with_joins(old: str, new: str) -> str:
    """A join reads as a space. It goes back to the space that is nearest to where it was."""
    moved, place = mover(old.replace(_JOIN, " "), new), -1
    characters = list(new)
    for part in old.split(_JOIN)[:-1]:
        place += len(part) + 1
        spaces = [at for at, character in enumerate(characters) if character == " "]
        distances = [abs(at - moved(place, False)) for at in spaces]
        if spaces:
            characters[spaces[distances.index(min(distances))]] = _JOIN
    return "".join(characters)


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
