"""Writes a text into a file's `target`, made of the source's own tag elements."""

from collections import defaultdict, deque
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from xliffeval.formats.xml import XML_SPACE, Element
from xliffeval.formats.xml.markup import WRAPPERS, Markup, child, local, segment_marks
from xliffeval.formats.xml.markup_writer import append_text
from xliffeval.text import Tag, Text


def sibling(like: Element, name: str, /, **attributes: str) -> Element:
    """A new element in the namespace of `like`, not yet placed."""
    return like.makeelement(etree.QName(etree.QName(like).namespace, name).text, attributes)


def assign(element: Element, name: str, value: object) -> None:
    """Set an attribute, or remove it for None."""
    if value is None:
        element.attrib.pop(name, None)
    else:
        element.set(name, str(value))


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


def fill(target: Element, text: Text, source: Element, markup: Markup) -> None:
    """Replace the target's content. A tag that the source lacks would be a fault in any CAT tool,
    and is left out, as tools do when they insert a match."""
    origins: list[tuple[str | Tag, Element]] = []
    markup.origins = origins
    markup.text(source)
    markup.origins = None
    stock: dict[str | Tag, deque[Element]] = defaultdict(deque)
    for tag, element in origins:
        stock[tag].append(element)
    target.text, target[:] = None, []
    parents: list[tuple[Tag | None, Element]] = [(None, target)]
    for run in _runs(text, {run for run in stock if isinstance(run, str)}):
        parent = parents[-1][1]
        if stock.get(run):
            model = stock[run].popleft()
            if isinstance(run, Tag) and local(model.tag) in WRAPPERS:
                wrapper = etree.SubElement(parent, model.tag, dict(model.attrib))
                if all(markup.sides(model)):
                    parents.append((Tag("close", markup.code(model, "close"), run.name), wrapper))
            else:
                copy = deepcopy(model)
                copy.tail = None
                parent.append(copy)
        elif isinstance(run, str):
            append_text(parent, run)
        elif depths := [depth for depth, (closing, _) in enumerate(parents) if closing == run]:
            del parents[depths[-1] :]


def _runs(text: Text, characters: set[str]) -> Iterator[str | Tag]:
    """With each character that the source spells as an element as a run of its own."""
    for run in [text] if isinstance(text, str) else text:
        if isinstance(run, str) and characters.intersection(run):
            yield from run
        else:
            yield run
