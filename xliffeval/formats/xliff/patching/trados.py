"""Changes to Trados Studio's SDLXLIFF."""

from copy import deepcopy
from uuid import NAMESPACE_OID, uuid5

from lxml import etree

from xliffeval.formats.changes import Change
from xliffeval.formats.xliff.patching import Patcher
from xliffeval.formats.xliff.patching.targets import assign, fill, target_mark
from xliffeval.formats.xliff.trados import ORIGINS, PREVIOUS, RECORDS, origin_chain, segment_id
from xliffeval.formats.xliff.trados_markup import SDL, TradosMarkup
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import children, segment_marks
from xliffeval.formats.xml.markup_writer import visible

_WRITTEN_ORIGINS = {"mt": "mt", "tm": "tm", "repetition": "auto-propagated"}


class TradosPatcher(Patcher):
    markup: TradosMarkup
    _locked_units: dict[str | None, Element] | None = None

    def change(self, unit: Element, index: int, id: str, change: Change) -> None:
        parts = children(unit)
        sources = segment_marks(parts["seg-source"])
        mid, source = next(pair for pair in sources.items() if segment_id(pair[0]) == id)
        record = _record(unit, id, mid)
        if change.locked is not None:
            assign(record, "locked", "true" if change.locked else None)
        if change.target is not None:
            fill(target_mark(parts["seg-source"], mid), change.target, source, self.markup)
            assign(record, "conf", "Draft" if change.target else None)
            self._copy_locked_content(unit)
        if change.origin or change.target is not None:
            for name in ("origin-system", "percent", "text-match", "struct-match"):
                assign(record, name, None)
            origin = _WRITTEN_ORIGINS.get(change.origin or "", "interactive")
            assign(record, "origin", None if change.target == "" else origin)
            record[:] = [child for child in record if child.tag != PREVIOUS]
        link = next(
            (link for link in origin_chain(record) if link.get("origin") != "interactive"),
            record,
        )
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


def _record(unit: Element, id: str, mid: str | None) -> Element:
    records = unit.find(RECORDS)
    if records is None:
        records = etree.SubElement(unit, RECORDS)
    record = next((record for record in records if record.get("id") in (id, mid)), None)
    return etree.SubElement(records, SDL + "seg", id=id) if record is None else record
