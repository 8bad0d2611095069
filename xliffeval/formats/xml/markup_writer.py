"""Spells runs of text and tags as the inline elements of XLIFF 1.2, XLIFF 2 and TMX."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import ClassVar, NamedTuple
from urllib.parse import quote

from lxml import etree

from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import CHARACTER, NAMED
from xliffeval.text import Tag

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

SYMBOLS = {
    **{chr(code): chr(0x2400 + code) for code in range(32) if chr(code) not in "\t\n\r"},
    **dict.fromkeys("\ufffe\uffff", "\ufffd"),
}
"""For each character that XML forbids, a symbol such as ␋ for where no element can stand."""
FORBIDDEN = "".join(SYMBOLS)
TEXT_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
ATTRIBUTE_ESCAPES = {**TEXT_ESCAPES, '"': "&quot;", "\n": "&#10;", "\t": "&#9;"}

_FORBIDDEN = re.compile(f"([{FORBIDDEN}])")
_SPECIAL = re.compile('[&<>"\x00-\x1f\ufffe\uffff]')
_ESCAPES_ONLY = str.maketrans(TEXT_ESCAPES)
_IN_TEXT = str.maketrans(TEXT_ESCAPES | SYMBOLS)
_IN_ATTRIBUTE = str.maketrans(ATTRIBUTE_ESCAPES | SYMBOLS)
_ELEMENT_NAME = re.compile(r"</?([\w:.-]+)")
_FORMATTING = ("bold", "italic", "underlined", "link")


def visible(text: str) -> str:
    return _FORBIDDEN.sub(lambda found: SYMBOLS[found[0]], text)


def escape(text: str) -> str:
    return text.translate(_IN_TEXT) if _SPECIAL.search(text) else text


def attributes(values: Mapping[str, object]) -> str:
    """Those that are not None, each after a space."""
    spelled = ""
    for name, value in values.items():
        if value is not None:
            text = str(value)
            text = text.translate(_IN_ATTRIBUTE) if _SPECIAL.search(text) else text
            spelled += f' {name}="{text}"'
    return spelled


def append_text(parent: Element, text: str) -> None:
    """Add text at the end of an element of an existing file."""
    version_2 = ":2." in (etree.QName(parent).namespace or "")
    for index, part in enumerate(_FORBIDDEN.split(text) if version_2 else [visible(text)]):
        if index % 2:
            name = etree.QName(etree.QName(parent).namespace, "cp")
            etree.SubElement(parent, name, hex=f"{ord(part):04X}")
        elif len(parent):
            parent[-1].tail = (parent[-1].tail or "") + part
        else:
            parent.text = (parent.text or "") + part


class Placed(NamedTuple):
    """A tag in its text."""

    tag: Tag
    id: int
    """Shared by a pair, and by the same tag in the row's other texts."""
    paired: bool


class Speller:
    """Spells the texts of one row, so that the same tag has the same id in all."""

    escapes: ClassVar[Mapping[str, str]] = TEXT_ESCAPES
    character = '<ph id="c{id}" ctype="' + CHARACTER + '">U+{code:04X}</ph>'

    def __init__(self) -> None:
        self._ids: dict[tuple[Tag, int], int] = {}
        self._character_ids = count(1)

    def pieces(self, runs: Sequence[str | Tag]) -> list[str]:
        """The markup for each run of one text."""
        return [
            self.run(run) if isinstance(run, str) else self.element(run) for run in self.place(runs)
        ]

    def data(self) -> str:
        """What the format keeps beside the texts that were spelled."""
        return ""

    def run(self, text: str) -> str:
        def character(found: re.Match[str]) -> str:
            return self.character.format(id=next(self._character_ids), code=ord(found[0]))

        return _FORBIDDEN.sub(character, text.translate(_ESCAPES_ONLY))

    def element(self, placed: Placed) -> str:
        """As XLIFF 1.2."""
        tag, id, paired = placed
        kind = type_of(tag, "x-")
        if tag.kind == "empty":
            name, values = "ph" if tag.code else "x", {"id": id, "ctype": kind}
        elif not paired:
            name, values = "it", {"id": id, "pos": tag.kind, "ctype": kind}
        elif tag.kind == "open":
            name, values = "bpt", {"id": id, "ctype": kind}
        else:
            name, values = "ept", {"id": id}
        return f"<{name}{attributes(values)}>{escape(tag.code)}</{name}>"

    def place(self, runs: Sequence[str | Tag]) -> Iterator[str | Placed]:
        openers = _openers(runs)
        closed = set(openers.values())
        seen: Counter[Tag] = Counter()
        ids: dict[int, int] = {}
        for index, run in enumerate(runs):
            if isinstance(run, str):
                yield run
            elif index in openers:
                yield Placed(run, ids[openers[index]], True)
            else:
                seen[run] += 1
                ids[index] = self._ids.setdefault((run, seen[run]), len(self._ids) + 1)
                yield Placed(run, ids[index], index in closed)


def type_of(tag: Tag, prefix: str) -> str | None:
    """The type from which a reader gets the tag's name back."""
    if tag.code and not tag.name:
        return None
    if prefix and tag.name in _FORMATTING and tag.kind != "empty" and not tag.code:
        return tag.name
    return f"{prefix}{NAMED}{quote(tag.name, safe='')}"


def _openers(runs: Sequence[str | Tag]) -> dict[int, int]:
    """For the position of each closing tag that has one, that of its opener."""
    waiting: dict[tuple[str, str], list[int]] = defaultdict(list)
    openers = {}
    for index, run in enumerate(runs):
        if isinstance(run, str) or run.kind == "empty":
            continue
        element = _ELEMENT_NAME.match(run.code)
        stack = waiting[run.name, element[1] if element and not run.name else ""]
        if run.kind == "open":
            stack.append(index)
        elif stack:
            openers[index] = stack.pop()
    return openers
