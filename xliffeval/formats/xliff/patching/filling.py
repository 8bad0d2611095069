"""Writes a text into an element, with copies of the segment's own tag elements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy

from lxml import etree

from xliffeval.formats.changes import Correction, Model, Side
from xliffeval.formats.xliff.patching.anchors import TAG, Anchor, anchors_in
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import WRAPPERS, Markup, local
from xliffeval.formats.xml.markup_writer import append_text
from xliffeval.text import Tag, Text, as_runs


class Stock:
    """How a segment spells its tags and special characters: as elements, or as text."""

    def __init__(self, markup: Markup, source: Element, target: Element | None = None) -> None:
        self.markup = markup
        self._spellings: dict[tuple[Side, str | Tag], list[Element | str]] = defaultdict(list)
        self._taken: set[tuple[Side, str | Tag, int]] = set()
        self._add_all("source", source)
        if target is not None:
            self._add_all("target", target)

    def add(self, side: Side, run: str | Tag, spelling: Element | str) -> None:
        self._spellings[side, run].append(spelling)

    def count(self, run: str | Tag) -> int:
        return max(len(self._spellings.get((side, run), ())) for side in ("source", "target"))

    @property
    def characters(self) -> set[str]:
        return {run for _, run in self._spellings if isinstance(run, str)}

    def take(self, run: str | Tag, model: Model | None) -> Element | str | None:
        """Each only once, because an id must be unique."""
        if isinstance(run, Tag) and run.kind == "close" and not self.count(run):
            # An opener in an earlier segment gave it its name.
            run = next((other for _, other in self._spellings if other[:2] == run[:2]), run)
        own = len(self._spellings.get(("target", run), ()))
        choices = [Model("target" if n < own else "source", n) for n in range(self.count(run))]
        for side, nth in [model, *choices] if model else choices:
            held = self._spellings.get((side, run), ())
            if nth < len(held) and (side, run, nth) not in self._taken:
                self._taken.add((side, run, nth))
                return held[nth]
        return None

    def _add_all(self, side: Side, text: Element) -> None:
        for run, element in _tag_elements(text, self.markup):
            revisions = map(self.markup.revision, element.iterancestors("{*}mrk"))
            if not any(revision and revision.deleted for revision in revisions):
                self.add(side, run, element)
        if self.markup.html:
            tags = [run for run in self.markup.text(text) or () if isinstance(run, Tag)]
            for tag, written in zip(tags, self.markup.as_written(tags, text), strict=True):
                if isinstance(written, str):
                    self.add(side, tag, written)


def _tag_elements(text: Element, markup: Markup) -> list[tuple[str | Tag, Element]]:
    found: list[tuple[str | Tag, Element]] = []
    markup.origins = found
    markup.text(text)
    markup.origins = None
    return found


def fill(target: Element, text: Text, stock: Stock, correction: Correction | None = None) -> None:
    """Replace the target's content. Its comments stay, and under a correction all its marks.

    A tag that is not in stock would be a fault in any CAT tool, and is left out, as tools do when
    they insert a match.
    """
    runs, markup = as_runs(text), stock.markup
    anchors: list[Anchor] = []
    if len(target):
        tags = {element for _, element in _tag_elements(target, markup)}
        new = "".join(run if isinstance(run, str) else TAG for run in runs)
        anchors = [a for a in anchors_in(target, markup, tags, new) if correction or a.is_comment]
    models = iter(correction.models if correction else ())
    target.text, target[:] = None, []
    # What is open, each with the tag or anchor that ends it.
    parents: list[tuple[Tag | Anchor | None, Element]] = [(None, target)]
    begun: list[Element] = []
    ended: list[Tag | Anchor | None] = []
    for run in _with_anchors(runs, stock.characters, anchors):
        parent = parents[-1][1]
        if isinstance(run, Anchor):
            if run.element in begun:
                ended.append(run)
            else:
                begun.append(run.element)
                parents.append((run, _hollow_copy(run.element, parent)))
        else:
            model = next(models, None) if isinstance(run, Tag) else None
            if depths := [depth for depth, (end, _) in enumerate(parents) if end == run]:
                del parents[depths[-1] :]
            elif (spelling := stock.take(run, model)) is None or isinstance(spelling, str):
                append_text(parent, spelling or (run if isinstance(run, str) else ""))
            elif isinstance(run, Tag) and local(spelling.tag) in WRAPPERS:
                wrapper = _hollow_copy(spelling, parent)
                if all(markup.sides(spelling)):
                    closing = Tag("close", markup.code(spelling, "close"), run.name)
                    parents.append((closing, wrapper))
            else:
                parent.append(copy := deepcopy(spelling))
                copy.tail = None
        # A mark that ends inside a pair of tags has to wait for the pair's end.
        while parents[-1][0] in ended:
            parents.pop()


def _hollow_copy(model: Element, parent: Element) -> Element:
    return etree.SubElement(parent, model.tag, dict(model.attrib))


def _with_anchors(
    runs: Iterable[str | Tag], characters: set[str], anchors: Sequence[Anchor]
) -> Iterator[str | Tag | Anchor]:
    """Each anchor comes at its start and at its end. A character in stock is a run of its own."""
    places = defaultdict(list)
    for anchor in anchors:
        places[anchor.start].append(anchor)
        places[anchor.end].append(anchor)
    place = 0
    for run in runs:
        is_split = isinstance(run, str) and (places or characters.intersection(run))
        for part in run if is_split else [run]:
            yield from places.pop(place, ())
            yield part
            place += 1
    yield from places.pop(place, ())
