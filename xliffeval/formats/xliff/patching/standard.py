"""Changes to XLIFF 1.2, and to the dialects that keep close to it."""

from xliffeval.formats.changes import Change
from xliffeval.formats.xliff.patching import Patcher
from xliffeval.formats.xliff.patching.targets import (
    assign,
    fill,
    sibling,
    target_beside,
    target_mark,
)
from xliffeval.formats.xliff.standard import DRAFT, OURS, Parts, offer_attributes, qualifier
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import content, local
from xliffeval.formats.xml.markup_writer import visible


class StandardPatcher(Patcher):
    def change(self, unit: Element, index: int, id: str, change: Change) -> None:
        parts = Parts(unit)
        pairs = parts.pairs()
        mid, source, target = pairs[index]
        if source is None:
            raise ValueError("the unit has no source")
        alone = len(pairs) == 1
        holder = unit if alone else source
        if change.locked is not None:
            assign(holder, OURS + "locked", "true" if change.locked else None)
            if alone:
                assign(unit, "translate", "no" if change.locked else None)
        if change.target is not None:
            if mid and parts.segmented is not None:
                target, whole = target_mark(parts.segmented, mid), target_beside(parts.segmented)
            else:
                anchor = source if parts.segmented is None else parts.segmented
                target = whole = parts.target = target_beside(anchor)
            fill(target, change.target, source, self.markup)
            whole.set("state", DRAFT if content(whole) or change.target else "needs-translation")
            assign(unit, "approved", None)
        if change.origin or change.target is not None:
            if alone and (current := Parts(unit).target) is not None:
                assign(current, "state-qualifier", qualifier(change.origin, change.match))
            self._offer_anew(unit, parts, source, None if alone else mid, change)
        for name in ("origin", "match", "engine"):
            value = getattr(change, name)
            if value is not None or change.origin or change.target is not None:
                assign(holder, OURS + name, value and visible(str(value)))

    def _offer_anew(
        self, unit: Element, parts: Parts, source: Element, mid: str | None, change: Change
    ) -> None:
        """Leave the new draft as the only suggestion, so that its post-edit can be scored."""
        if change.target is None:
            return
        for key in [mid] if mid else list(parts.alternatives):
            for alternative in parts.alternatives.get(key, ()):
                unit.remove(alternative)
        if change.target and change.origin != "scratch":
            attributes = offer_attributes(change.origin, change.match, change.engine)
            alternative = sibling(unit, "alt-trans", **attributes)
            assign(alternative, "mid", mid)
            alternative.append(sibling(unit, "target"))
            fill(alternative[0], change.target, source, self.markup)
            # The schema wants other vendors' elements last.
            [child for child in unit if local(child.tag)[:1].isalpha()][-1].addnext(alternative)
