"""Changes to XLIFF 2."""

from copy import deepcopy

from lxml import etree

from xliffeval.formats.changes import Change
from xliffeval.formats.xliff.patching import Patcher
from xliffeval.formats.xliff.patching.targets import assign, fill, sibling, target_beside
from xliffeval.formats.xliff.version2 import (
    MDA,
    MTC,
    NUMBERED,
    by_reference,
    carried_values,
    match_attributes,
    original_data,
    own_groups,
)
from xliffeval.formats.xml import Element, carried
from xliffeval.formats.xml.markup import Markup, children
from xliffeval.formats.xml.markup_writer import visible


class Version2Patcher(Patcher):
    def change(self, unit: Element, index: int, id: str, change: Change) -> None:
        rows = list(unit.iterchildren("{*}segment"))
        row = rows[index]
        values: dict[str, object] = {}
        if change.locked is not None:
            values["locked"] = "true" if change.locked else None
            if len(rows) == 1:
                unit.set("translate", "no" if change.locked else "yes")
        if change.target is not None:
            source = children(row).get("source")
            if source is None:
                raise ValueError("the segment has no source")
            markup = Markup()
            markup.data = original_data(children(unit))
            fill(target_beside(source), change.target, source, markup)
            row.set("state", "initial")
            assign(row, "subState", None)
            self._offer_anew(unit, row, len(rows) == 1, markup, change)
        for name in ("origin", "match", "engine"):
            value = getattr(change, name)
            if value is not None or change.origin or change.target is not None:
                values[name] = value
        _carry(unit, str(index + 1), values)
        root = unit.getroottree().getroot()
        if change.target is not None and not root.get("trgLang"):
            raise ValueError("the file names no target language (trgLang)")

    def _offer_anew(
        self, unit: Element, row: Element, alone: bool, markup: Markup, change: Change
    ) -> None:
        """Leave the new draft as the only suggestion, so that its post-edit can be scored."""
        parts, source = children(unit), children(row)["source"]
        matches = parts.get(MTC + "matches")
        if matches is None:
            unit.insert(0, matches := unit.makeelement(MTC + "matches"))
        ids = {mark.get("id") for mark in row.iter("{*}segment", "{*}mrk", "{*}sm")}
        for key, found in by_reference(matches).items():
            for match in found:
                if (alone or key in ids) and match.get("reference") != "yes":
                    matches.remove(match)
        if change.target and change.origin != "scratch":
            if not row.get("id"):
                position = list(unit.iterchildren("{*}segment")).index(row) + 1
                row.set("id", f"{NUMBERED}{position}")
            attributes = match_attributes(change.origin, change.match, change.engine)
            match = etree.SubElement(matches, MTC + "match", attributes, ref=f"#{row.get('id')}")
            if "originalData" in parts:
                match.append(deepcopy(parts["originalData"]))
            for name, text in (("source", markup.text(source)), ("target", change.target)):
                match.append(sibling(source, name))
                fill(match[-1], text or "", source, markup)
        if not len(matches):
            unit.remove(matches)


def _carry(unit: Element, number: str, changed: dict[str, object]) -> None:
    metadata = unit.find(MDA + "metadata")
    if metadata is None:
        unit.insert(0, metadata := unit.makeelement(MDA + "metadata"))
    values = {**carried_values(metadata).get(number, {}), **changed}
    if (old := dict(own_groups(metadata)).get(number)) is not None:
        metadata.remove(old)
    if kept := {name: value for name, value in values.items() if value is not None}:
        group = etree.SubElement(
            metadata, MDA + "metaGroup", category=f"{carried.NAMESPACE}#{number}"
        )
        for name, value in kept.items():
            etree.SubElement(group, MDA + "meta", type=name).text = visible(str(value))
    if not len(metadata):
        unit.remove(metadata)
