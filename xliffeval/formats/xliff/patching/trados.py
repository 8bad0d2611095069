"""Changes to Trados Studio's SDLXLIFF."""

import json
from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from uuid import NAMESPACE_OID, uuid4, uuid5

from lxml import etree

from xliffeval.formats.changes import Change, Comment
from xliffeval.formats.xliff.patching import Patcher, Row
from xliffeval.formats.xliff.patching.targets import (
    assign,
    found_or_made,
    sibling,
    target_mark,
    unset,
)
from xliffeval.formats.xliff.trados import KEPT_SUGGESTION, PREVIOUS, RECORDS, segment_id
from xliffeval.formats.xliff.trados_markup import SDL, TradosMarkup
from xliffeval.formats.xliff.trados_records import ORIGINS, TYPED
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import children, segment_marks
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.text import Text, encode

_WRITTEN_ORIGINS = {"mt": "mt", "tm": "tm", "repetition": "auto-propagated"}
_PROVENANCE = ("origin", "origin-system", "percent", "text-match", "struct-match")


class TradosPatcher(Patcher):
    markup: TradosMarkup
    _locked_units: dict[str | None, Element] | None = None

    def texts(self, row: Row) -> tuple[Element, Element]:
        mid, source = _source(row)
        return source, target_mark(children(row.unit)["seg-source"], mid)

    def reopen(self, row: Row) -> None:
        """As Studio does after an edit, with the match as the previous origin."""
        record = _record(row)
        record.set("conf", "Draft")
        self._copy_locked_content(row.unit)
        if record.get("origin") not in (None, TYPED):
            said = {name: value for name, value in record.items() if name in _PROVENANCE}
            previous = record.makeelement(PREVIOUS, said)
            previous.extend(record.findall(PREVIOUS))
            record.insert(0, previous)
            record.set("origin", TYPED)
            unset(record, "origin-system", "text-match")
        elif row.segment.origin is None:
            record.set("origin", TYPED)

    def keep_suggestion(self, row: Row, suggestion: Text, earlier: Element) -> None:
        """Studio has no place for it, but keeps the values that plug-ins add to a segment."""
        (text,), tags = encode([suggestion])
        value = etree.SubElement(_record(row), SDL + "value", key=KEPT_SUGGESTION)
        value.text = json.dumps([text, tags])

    def comment(self, row: Row, comments: Sequence[Comment]) -> None:
        id, target = str(uuid4()), self.texts(row)[1]
        info = found_or_made(row.unit.getroottree().getroot(), SDL + "doc-info", first=True)
        definitions = found_or_made(info, SDL + "cmt-defs", first=True)
        if (later := definitions.getnext()) is not None and later.tag == SDL + "rep-defs":
            definitions.addprevious(later)
        definition = etree.SubElement(definitions, SDL + "cmt-def", id=id)
        thread, date = etree.SubElement(definition, SDL + "Comments"), datetime.now(UTC).isoformat()
        for author, text in comments:
            said = {"severity": "Low", "user": visible(author or "Reviewer"), "date": date}
            etree.SubElement(thread, SDL + "Comment", said, version="1.0").text = visible(text)
        mark = sibling(target, "mrk", mtype="x-sdl-comment")
        mark.set(SDL + "cid", id)
        mark.text, mark[:] = target.text, list(target)
        target.text, target[:] = None, [mark]

    def change(self, row: Row, change: Change) -> None:
        record = _record(row)
        if change.locked is not None:
            assign(record, "locked", "true" if change.locked else None)
        if change.target is not None:
            self.fill(row, self.texts(row)[1], change.target)
            assign(record, "conf", "Draft" if change.target else None)
            self._copy_locked_content(row.unit)
        if change.replaces_offer:
            unset(record, *_PROVENANCE[1:])
            origin = _WRITTEN_ORIGINS.get(change.origin or "", TYPED)
            assign(record, "origin", None if change.target == "" else origin)
            record[:] = [e for e in record if e.tag != PREVIOUS and e.get("key") != KEPT_SUGGESTION]
        chain = [record, *record.iter("{*}prev-origin")]
        link = next((link for link in chain if link.get("origin") != TYPED), record)
        if change.match is not None and ORIGINS.get(link.get("origin")) != "mt":
            link.set("percent", str(min(change.match, 100)))
            assign(link, "text-match", "SourceAndTarget" if change.match > 100 else None)
        if change.engine:
            link.set("origin-system", visible(change.engine))

    def _copy_locked_content(self, unit: Element) -> None:
        """Studio wants a unit of its own behind each reference to locked text."""
        parts = children(unit)
        shared = {x.get("xid") for x in parts["seg-source"].iter("{*}x")}
        for reference in parts["target"].iter("{*}x"):
            if (xid := reference.get("xid")) in shared and xid in self.markup.locked:
                if not self._locked_units:
                    units = unit.getroottree().iter("{*}trans-unit")
                    self._locked_units = {other.get("id"): other for other in units}
                copy = deepcopy(self._locked_units[xid])
                name = f"lockTU_{uuid5(NAMESPACE_OID, f'{xid} {len(self._locked_units)}')}"
                copy.set("id", name)
                reference.set("xid", name)
                self._locked_units[xid].addnext(copy)
                self._locked_units[name] = copy
                self.markup.locked[name] = self.markup.locked[xid]


def _source(row: Row) -> tuple[str | None, Element]:
    sources = segment_marks(children(row.unit)["seg-source"])
    return next(pair for pair in sources.items() if segment_id(pair[0]) == row.id)


def _record(row: Row) -> Element:
    id, mid, records = row.id, _source(row)[0], found_or_made(row.unit, RECORDS)
    record = next((record for record in records if record.get("id") in (id, mid)), None)
    return etree.SubElement(records, SDL + "seg", id=id) if record is None else record
