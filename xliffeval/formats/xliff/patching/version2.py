"""Changes to XLIFF 2."""

from collections.abc import Sequence
from copy import deepcopy

from lxml import etree

from xliffeval.formats.changes import PROVENANCE, Change, Comment
from xliffeval.formats.xliff.patching import Patcher, Row
from xliffeval.formats.xliff.patching.targets import found_or_made, sibling, texts_in, unset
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
from xliffeval.formats.xml.markup import children, local
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.segment import Segment
from xliffeval.text import Text


class Version2Patcher(Patcher):
    def texts(self, row: Row) -> tuple[Element, Element]:
        if not row.unit.getroottree().getroot().get("trgLang"):
            raise ValueError("the file names no target language (trgLang)")
        self.markup.data = original_data(children(row.unit))
        return texts_in(_segments(row)[row.position])

    def reopen(self, row: Row) -> None:
        """No state tells an edited draft from a stale one, so our own values do."""
        _set_initial(row)
        said = {name: getattr(row.segment, name) for name in PROVENANCE}
        _carry(row, {**said, "status": None, "corrected": "true"})

    def keep_suggestion(self, row: Row, suggestion: Text, earlier: Element) -> None:
        self._offer(row, row.segment, suggestion, earlier)

    def comment(self, row: Row, comments: Sequence[Comment]) -> None:
        notes = children(row.unit).get("notes")
        if notes is None:
            core = next(part for part in row.unit if local(part.tag)[:1].isalpha())
            core.addprevious(notes := sibling(row.unit, "notes"))
        for comment in comments:
            notes.append(note := sibling(notes, "note", appliesTo="target"))
            note.text = visible(comment.text)

    def change(self, row: Row, change: Change) -> None:
        values: dict[str, object] = {}
        if change.locked is not None:
            values["locked"] = "true" if change.locked else None
            if len(_segments(row)) == 1:
                row.unit.set("translate", "no" if change.locked else "yes")
        if change.target is not None:
            self.fill(row, self.texts(row)[1], change.target)
            _set_initial(row)
            values["status"] = None
            _drop_matches(row)
            if change.target and change.origin != "scratch":
                self._offer(row, change, change.target)
        _carry(row, values | change.provenance)

    def _offer(
        self, row: Row, said: Change | Segment, text: Text, earlier: Element | None = None
    ) -> None:
        segment, source = _segments(row)[row.position], self.texts(row)[0]
        matches = found_or_made(row.unit, MTC + "matches", first=True)
        segment.set("id", segment.get("id") or f"{NUMBERED}{row.position + 1}")
        attributes = match_attributes(said.origin, said.match, said.engine)
        match = etree.SubElement(matches, MTC + "match", attributes, ref=f"#{segment.get('id')}")
        if (codes := children(row.unit).get("originalData")) is not None:
            match.append(deepcopy(codes))
        match.extend([sibling(source, "source"), sibling(source, "target")])
        self.fill(row, match[-2], self.markup.text(source) or "")
        self.fill(row, match[-1], text, earlier)


def _segments(row: Row) -> list[Element]:
    return list(row.unit.iterchildren("{*}segment"))


def _set_initial(row: Row) -> None:
    segment = _segments(row)[row.position]
    segment.set("state", "initial")
    unset(segment, "subState")


def _drop_matches(row: Row) -> None:
    """A new draft is the only suggestion, so that its post-edit can be scored."""
    matches, segments = row.unit.find(MTC + "matches"), _segments(row)
    if matches is None:
        return
    ids = {mark.get("id") for mark in segments[row.position].iter("{*}segment", "{*}mrk", "{*}sm")}
    for key, found in by_reference(matches).items():
        for match in found:
            if (len(segments) == 1 or key in ids) and match.get("reference") != "yes":
                matches.remove(match)
    if not len(matches):
        row.unit.remove(matches)


def _carry(row: Row, changed: dict[str, object]) -> None:
    unit, number = row.unit, str(row.position + 1)
    metadata = found_or_made(unit, MDA + "metadata", first=True)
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
