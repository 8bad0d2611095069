"""Changes to memoQ's MQXLIFF."""

from lxml import etree

from xliffeval.formats.changes import Change
from xliffeval.formats.xliff.memoq import MQ, PRETRANSLATED
from xliffeval.formats.xliff.patching import Patcher
from xliffeval.formats.xliff.patching.targets import assign, fill, sibling, target_beside
from xliffeval.formats.xml import XML_SPACE, Element
from xliffeval.formats.xml.markup import children
from xliffeval.formats.xml.markup_writer import visible


class MemoqPatcher(Patcher):
    def change(self, unit: Element, index: int, id: str, change: Change) -> None:
        parts = children(unit)
        if change.locked is not None:
            assign(unit, "translate", "no" if change.locked else None)
            assign(unit, MQ + "locked", "locked" if change.locked else None)
        if change.target is not None:
            if "source" not in parts:
                raise ValueError("the unit has no source")
            fill(target_beside(parts["source"]), change.target, parts["source"], self.markup)
            state = {"mt": "MachineTranslated", "tm": "PreTranslated"}.get(change.origin or "")
            unit.set(MQ + "status", (state or "PartiallyEdited") if change.target else "NotStarted")
            assign(unit, MQ + "segmentproofread", None)
        match = parts.get(MQ + "insertedmatch")
        if change.origin or change.target is not None:
            match = self._insert_match(unit, parts, change)
        if change.match is not None and change.origin != "mt":
            assign(unit, MQ + "percent", change.match or None)
            if match is not None:
                match.set("matchrate", str(change.match))
        if change.engine and match is not None and match.get("matchtype") == "1":
            match.set("source", f"MT / {visible(change.engine)}")

    def _insert_match(
        self, unit: Element, parts: dict[str, Element], change: Change
    ) -> Element | None:
        """Replace the record of the suggestion, so that a post-edit is scored against the new."""
        for name in ("percent", "propagated", "translatorcommitmatchrate"):
            assign(unit, MQ + name, None)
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
        if match is None:
            match = etree.SubElement(unit, MQ + "insertedmatch")
            if (comments := parts.get(MQ + "comments")) is not None:
                comments.addprevious(match)
        machine = change.origin == "mt"
        match.attrib.update({"matchtype": str(int(machine)), "source": "MT / " if machine else ""})
        match.set("matchrate", "0")
        if change.target is not None:
            source = parts["source"]
            match[:] = [sibling(source, "source"), sibling(source, "target")]
            for element, text in zip(match, (self.markup.text(source), change.target), strict=True):
                element.set(XML_SPACE, "preserve")
                fill(element, text or "", source, self.markup)
        return match
