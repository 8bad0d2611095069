"""Finds or makes the elements that a change is written to."""

from copy import deepcopy

from lxml import etree

from xliffeval.formats.xml import XML_SPACE, Element
from xliffeval.formats.xml.markup import child, local, segment_marks


def sibling(like: Element, name: str, /, **attributes: str) -> Element:
    """A new element in the namespace of `like`, not yet placed."""
    return like.makeelement(etree.QName(etree.QName(like).namespace, name).text, attributes)


def assign(element: Element, name: str, value: object) -> None:
    """Set an attribute, or remove it for None."""
    if value is None:
        element.attrib.pop(name, None)
    else:
        element.set(name, str(value))


def unset(element: Element, *names: str) -> None:
    for name in names:
        element.attrib.pop(name, None)


def found_or_made(parent: Element, tag: str, first: bool = False) -> Element:
    """The child with this tag. If there is none, it is made as the last, or as the `first`."""
    if (found := next(parent.iterchildren(tag), None)) is None:
        parent.insert(0 if first else len(parent), found := parent.makeelement(tag))
    return found


def texts_in(holder: Element) -> tuple[Element, Element]:
    """Its source, and its target, which is made if there is none."""
    if (source := child(holder, "source")) is None:
        raise ValueError("the unit has no source")
    return source, target_beside(source)


def target_beside(source: Element) -> Element:
    """The `target` that goes with a `source` or `seg-source`, made if there is none."""
    parent = source.getparent()
    target = None if parent is None else child(parent, "target")
    if target is None:
        target = sibling(source, "target")
        if space := source.get(XML_SPACE):
            target.set(XML_SPACE, space)
        source.addnext(target)
    return target


def target_mark(segmented: Element, mid: str | None) -> Element:
    """The target's mark for one segment of a `seg-source`, made if there is none."""
    target = target_beside(segmented)
    marks = segment_marks(target)
    if not marks:
        frame = deepcopy(segmented)
        target.text, target[:] = frame.text, list(frame)
        marks = segment_marks(target)
        for mark in marks.values():
            mark.text, mark[:] = None, []
    if mid not in marks:
        order = list(segment_marks(segmented))
        mark = sibling(target, "mrk", mtype="seg", mid=mid or "")
        if earlier := [marks[m] for m in order[: order.index(mid)] if m in marks]:
            earlier[-1].addnext(mark)
        else:
            next(iter(marks.values())).addprevious(mark)
        return mark
    return marks[mid]


def add_last(unit: Element, element: Element) -> None:
    """After a unit's standard children: the schema wants other vendors' elements last."""
    [child for child in unit if local(child.tag)[:1].isalpha()][-1].addnext(element)
