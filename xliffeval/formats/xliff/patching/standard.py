"""Changes to XLIFF 1.2, and to the dialects that keep close to it."""

from collections.abc import Sequence

from xliffeval.formats.changes import Change, Comment
from xliffeval.formats.xliff.patching import Patcher, Row
from xliffeval.formats.xliff.patching.targets import (
    add_last,
    assign,
    sibling,
    target_beside,
    target_mark,
    unset,
)
from xliffeval.formats.xliff.standard import DRAFT, OURS, Parts, offer_attributes, qualifier
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import children, content
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.segment import Segment
from xliffeval.text import Text


class StandardPatcher(Patcher):
    def texts(self, row: Row) -> tuple[Element, Element]:
        parts, (mid, source) = Parts(row.unit), _source(row)
        if mid and parts.segmented is not None:
            return source, target_mark(parts.segmented, mid)
        return source, target_beside(source if parts.segmented is None else parts.segmented)

    def reopen(self, row: Row) -> None:
        self._set_state(row, has_text=True)
        # Without a word of ours, a draft with a match's qualifier reads as that match, unedited.
        has_qualifier = children(row.unit)["target"].get("state-qualifier")
        if has_qualifier or row.segment.origin in ("mt", "tm"):
            row.unit.set(OURS + "corrected", "true")

    def _set_state(self, row: Row, has_text: bool) -> None:
        whole = children(row.unit)["target"]
        whole.set("state", DRAFT if has_text or content(whole) else "needs-translation")
        if whole.get("state-qualifier", "").startswith("rejected-"):
            unset(whole, "state-qualifier")
        unset(row.unit, "approved", OURS + "status")

    def keep_suggestion(self, row: Row, suggestion: Text, earlier: Element) -> None:
        self._offer(row, row.segment, suggestion, earlier).set("alttranstype", "accepted")

    def comment(self, row: Row, comments: Sequence[Comment]) -> None:
        for author, text in comments:
            add_last(row.unit, note := sibling(row.unit, "note"))
            assign(note, "from", author and visible(author))
            note.text = visible(text)

    def change(self, row: Row, change: Change) -> None:
        unit, parts, mid = row.unit, Parts(row.unit), _part(row)
        # What carries our own values for the row.
        holder = _source(row)[1] if mid else unit
        if change.locked is not None:
            assign(holder, OURS + "locked", "true" if change.locked else None)
            if not mid:
                assign(unit, "translate", "no" if change.locked else None)
        if change.target is not None:
            self.fill(row, self.texts(row)[1], change.target)
            self._set_state(row, bool(change.target))
            # The new draft is the only suggestion, so that its post-edit can be scored.
            for key in [mid] if mid else list(parts.alternatives):
                for alternative in parts.alternatives.get(key, ()):
                    unit.remove(alternative)
            if change.target and change.origin != "scratch":
                self._offer(row, change, change.target)
        if change.replaces_offer and not mid and (whole := Parts(unit).target) is not None:
            assign(whole, "state-qualifier", qualifier(change.origin, change.match))
        for name, value in change.provenance.items():
            assign(holder, OURS + name, value and visible(str(value)))

    def _offer(
        self, row: Row, said: Change | Segment, text: Text, earlier: Element | None = None
    ) -> Element:
        attributes = offer_attributes(said.origin, said.match, said.engine)
        add_last(row.unit, alternative := sibling(row.unit, "alt-trans", **attributes))
        assign(alternative, "mid", _part(row))
        alternative.append(sibling(row.unit, "target"))
        self.fill(row, alternative[0], text, earlier)
        return alternative


def _source(row: Row) -> tuple[str | None, Element]:
    mid, source, _ = Parts(row.unit).pairs()[row.position]
    if source is None:
        raise ValueError("the unit has no source")
    return mid, source


def _part(row: Row) -> str | None:
    """The row's `mid`, if its unit has several rows."""
    return _source(row)[0] if len(Parts(row.unit).pairs()) > 1 else None
