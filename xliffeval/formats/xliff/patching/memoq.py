"""Changes to memoQ's MQXLIFF."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import uuid4

from lxml import etree

from xliffeval.formats.changes import Change, Comment
from xliffeval.formats.xliff.memoq import MQ, PRETRANSLATED
from xliffeval.formats.xliff.patching import Patcher, Row
from xliffeval.formats.xliff.patching.filling import Stock
from xliffeval.formats.xliff.patching.targets import assign, found_or_made, sibling, texts_in, unset
from xliffeval.formats.xml import XML_SPACE, Element
from xliffeval.formats.xml.markup import children
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.text import Tag, Text

_FORMATTING = [Tag("open", "", name) for name in ("bold", "italic", "underlined")]


class MemoqPatcher(Patcher):
    def texts(self, row: Row) -> tuple[Element, Element]:
        return texts_in(row.unit)

    def stock(self, row: Row, text: Text, earlier: Element | None, is_correction: bool) -> Stock:
        """A reviewer may format words that the source leaves plain."""
        stock = super().stock(row, text, earlier, is_correction)
        if not is_correction:
            return stock
        ids = (tag.get("id", "") for side in self.texts(row) for tag in side)
        last = max(map(int, filter(str.isdecimal, ids)), default=0)
        openings = [run for run in text if isinstance(run, Tag) and run in _FORMATTING]
        for opening in dict.fromkeys(openings):
            name, closing = opening.name, opening._replace(kind="close")
            for _ in range(openings.count(opening) - stock.count(opening)):
                last += 1
                stock.add("source", opening, start := sibling(row.unit, "bpt", id=str(last)))
                stock.add("source", closing, end := sibling(row.unit, "ept", id=str(last)))
                start.set("ctype", name)
                start.text = end.text = "{}"
        return stock

    def reopen(self, row: Row) -> None:
        row.unit.set(MQ + "status", "PartiallyEdited")
        unset(row.unit, MQ + "segmentproofread")

    def keep_suggestion(self, row: Row, suggestion: Text, earlier: Element) -> None:
        match = children(row.unit).get(MQ + "insertedmatch")
        if match is None:
            match = _match_from(row.unit, row.segment.origin == "mt")
            match.set("matchrate", str(row.segment.match or 0))
            if row.segment.origin not in ("mt", "tm"):
                unset(match, "matchtype")
        self._fill_match(row, match, suggestion, earlier)

    def comment(self, row: Row, comments: Sequence[Comment]) -> None:
        thread = found_or_made(row.unit, MQ + "comments")
        time = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        for author, text in comments:
            said = {"id": str(uuid4()), "creatoruser": visible(author or "Reviewer"), "time": time}
            said |= {"deleted": "false", "category": "0", "appliesto": "Row", "origin": "User"}
            etree.SubElement(thread, MQ + "comment", said).text = visible(text)

    def change(self, row: Row, change: Change) -> None:
        unit = row.unit
        if change.locked is not None:
            assign(unit, "translate", "no" if change.locked else None)
            assign(unit, MQ + "locked", "locked" if change.locked else None)
        if change.target is not None:
            self.fill(row, self.texts(row)[1], change.target)
            state = {"mt": "MachineTranslated", "tm": "PreTranslated"}.get(change.origin or "")
            unit.set(MQ + "status", (state or "PartiallyEdited") if change.target else "NotStarted")
            unset(unit, MQ + "segmentproofread")
        match = children(unit).get(MQ + "insertedmatch")
        if change.replaces_offer:
            match = self._insert_match(row, change)
        if change.match is not None and change.origin != "mt":
            assign(unit, MQ + "percent", change.match or None)
            if match is not None:
                match.set("matchrate", str(change.match))
        if change.engine and match is not None and match.get("matchtype") == "1":
            match.set("source", f"MT / {visible(change.engine)}")

    def _insert_match(self, row: Row, change: Change) -> Element | None:
        """Replace the record of the suggestion, so that a post-edit is scored against the new."""
        unit, parts = row.unit, children(row.unit)
        unset(unit, MQ + "percent", MQ + "propagated", MQ + "translatorcommitmatchrate")
        match = parts.get(MQ + "insertedmatch")
        offered = change.origin in ("mt", "tm") and change.target != ""
        if not offered:
            if match is not None:
                unit.remove(match)
            for version in list(parts.get(MQ + "minorversions", ())):
                if version.get(MQ + "status") in PRETRANSLATED:
                    parts[MQ + "minorversions"].remove(version)
            if change.origin == "repetition":
                unit.set(MQ + "propagated", "propagated")
            return None
        match = _match_from(unit, change.origin == "mt")
        if change.target is not None:
            self._fill_match(row, match, change.target)
        return match

    def _fill_match(
        self, row: Row, match: Element, text: Text, earlier: Element | None = None
    ) -> None:
        source = self.texts(row)[0]
        match[:] = [sibling(source, "source"), sibling(source, "target")]
        for element in match:
            element.set(XML_SPACE, "preserve")
        self.fill(row, match[0], self.markup.text(source) or "")
        self.fill(row, match[1], text, earlier)


def _match_from(unit: Element, machine: bool) -> Element:
    """The record of the inserted match, made if there is none, as from MT or from a TM."""
    parts = children(unit)
    match = parts.get(MQ + "insertedmatch")
    if match is None:
        match = etree.SubElement(unit, MQ + "insertedmatch")
        if (comments := parts.get(MQ + "comments")) is not None:
            comments.addprevious(match)
    match.attrib.update({"matchtype": str(int(machine)), "source": "MT / " if machine else ""})
    match.set("matchrate", "0")
    return match
