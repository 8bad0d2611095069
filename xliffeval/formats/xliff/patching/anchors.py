"""Carries what is anchored in a target, such as comments and terms, over to its new text."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate

from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import WRAPPERS, Markup, local

TAG = "\ufffc"
"""Stands for a tag where places in a text are counted."""


@dataclass
class Anchor:
    element: Element
    start: int
    end: int

    @property
    def is_comment(self) -> bool:
        kind = self.element.get("mtype") or self.element.get("type") or ""
        return "comment" in kind or kind == "x-mq-range"


def anchors_in(
    target: Element, markup: Markup, tags: Collection[Element], new: str
) -> list[Anchor]:
    """The target's marks in their order, with their places in the `new` text."""
    old, anchors = "", []

    def walk(parent: Element, shown: bool) -> None:
        nonlocal old
        old += (parent.text or "") if shown else ""
        for element in parent:
            name, boundary = local(element.tag), TAG if shown else ""
            if name in WRAPPERS:
                old += boundary
                walk(element, shown)
                old += boundary
            elif element in tags or name == "cp":
                old += boundary
            elif name and (revision := markup.revision(element)):
                walk(element, shown and not revision.deleted)
            elif name:
                anchors.append(anchor := Anchor(element, len(old), 0))
                walk(element, shown)
                anchor.end = len(old)
            old += (element.tail or "") if shown else ""

    walk(target, True)
    if not anchors:
        return []
    moved = mover(old, new)
    for anchor in anchors:
        wraps = bool(anchor.element.text or len(anchor.element))
        whole = (anchor.start, anchor.end) == (0, len(old))
        anchor.start = moved(anchor.start, False)
        anchor.end = max(moved(anchor.end, True), anchor.start) if wraps else anchor.start
        # A comment on words that are gone would not be shown.
        if wraps and (whole or (anchor.is_comment and anchor.start == anchor.end)):
            anchor.start, anchor.end = 0, len(new)
    return anchors


def mover(old: str, new: str) -> Callable[[int, bool], int]:
    """For the start, or the end, of some words in `old`: its place in `new`."""
    words = [re.findall(r"(?s)\w+|.", text) for text in (old, new)]
    before, after = ([0, *accumulate(map(len, each))] for each in words)
    differences = SequenceMatcher(None, words[0], words[1]).get_opcodes()
    blocks = [
        (kind == "equal", before[low], before[high], after[new_low], after[new_high])
        for kind, low, high, new_low, new_high in differences
    ]

    def moved(place: int, is_end: bool) -> int:
        for is_equal, low, high, new_low, new_high in blocks:
            if low < place <= high if is_end else low <= place < high:
                return new_low + place - low if is_equal else new_high if is_end else new_low
        return len(new) if place else 0

    return moved
