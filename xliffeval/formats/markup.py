"""Reads the inline elements of XLIFF 1.2, XLIFF 2 and TMX as runs of text and tags."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias
from urllib.parse import unquote

from xliffeval.formats.xml import Element
from xliffeval.text import Tag, Text

Kind: TypeAlias = Literal["open", "close", "empty"]

MAX_DEPTH = 100
NAMED = "xliffeval:"
"""In a type that we wrote, what follows is the tag's name, percent-encoded."""
CHARACTER = "x-xliffeval-character"
"""The type of a placeholder that we wrote for a character that XML forbids."""

_STANDARD = re.compile(
    r"\{(urn:oasis:names:tc:xliff:document:[0-9.]+|https?://www\.(lisa|gala-global)\.org/[^}]*)\}"
)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("bpt", "bx", "sc", "g", "pc"), "open"),
    **dict.fromkeys(("ept", "ex", "ec"), "close"),
    **dict.fromkeys(("ph", "x", "ut", "it"), "empty"),
}
_POSITIONS: dict[str | None, Kind] = {
    "open": "open",
    "begin": "open",
    "close": "close",
    "end": "close",
}
WRAPPERS = ("g", "pc")
"""The elements that are a pair of tags, with the text inside them."""


class Revision(NamedTuple):
    """A tracked change."""

    deleted: bool
    author: str | None
    time: str
    """Sorts in order of time."""


@lru_cache(maxsize=1024)
def local(tag: Any) -> str:
    """A standard element's name, in any version's namespace or none. Others keep theirs."""
    return _STANDARD.sub("", tag) if isinstance(tag, str) else ""


def children(element: Element) -> dict[str, Element]:
    """The direct children by name: history and suggestions nest look-alikes further down."""
    return {local(child.tag): child for child in element}


def content(element: Element) -> str:
    """All the text inside."""
    return "".join(element.itertext()) if len(element) else element.text or ""


class Markup:
    """The standards' inline elements. Dialects override what their vendor does otherwise."""

    def __init__(self) -> None:
        self.data: dict[str | None, str] = {}
        """XLIFF 2's native code, by the id that tags refer to."""
        self.revisions: list[Revision] = []
        """The tracked changes met since the caller last emptied this."""
        self.origins: list[tuple[str | Tag, Element]] | None = None
        """Given a list, each tag or character read is noted there with its element."""

    def text(
        self,
        element: Element | None,
        undo: Collection[str | None] = (),
        opened: dict[str | None, str] | None = None,
    ) -> Text | None:
        """The element's content, without the tracked changes of the authors in `undo`.

        `opened` holds the names of the tags that earlier segments of the unit left open.
        """
        if element is None:
            return None
        if not len(element):
            return element.text
        runs: list[str | Tag] = []
        self._walk(element, runs, {} if opened is None else opened, undo, 0)
        if len(runs) == 1 and isinstance(runs[0], str):
            return runs[0]
        return runs or None

    def revision(self, mark: Element) -> Revision | None:
        """The tracked change that a `mrk` stands for, if any."""
        return None

    def code(self, element: Element, kind: Kind) -> str:
        if local(element.tag) in WRAPPERS:
            return self.data.get(
                element.get("dataRefEnd" if kind == "close" else "dataRefStart"), ""
            )
        code = (
            content(element) or self.data.get(element.get("dataRef")) or element.get("equiv-text")
        )
        # memoQ's stand-in for formatting that has no code.
        return code if code and code != "{}" else ""

    def name(self, element: Element, code: str) -> str:
        kind = element.get("ctype") or element.get("subType") or element.get("type")
        if kind and kind.removeprefix("x-").startswith(NAMED):
            return unquote(kind.partition(NAMED)[2])
        if code:
            return ""
        return kind or element.get("id") or element.get("x") or element.get("i") or ""

    def placeholder(self, element: Element) -> str | Tag:
        """A stand-alone tag, or the character that it stands for."""
        code = self.code(element, "empty")
        if code.startswith("U+") and CHARACTER in (element.get("ctype"), element.get("type")):
            return _character(code[2:])
        return Tag("empty", code, self.name(element, code))

    def _walk(
        self,
        parent: Element,
        runs: list[str | Tag],
        opened: dict[str | None, str],
        undo: Collection[str | None],
        depth: int,
    ) -> None:
        if depth > MAX_DEPTH:
            raise ValueError(f"inline tags are nested more than {MAX_DEPTH} deep")
        _add(runs, parent.text)
        for element in parent:
            name = local(element.tag)
            kind = _KINDS.get(name)
            if kind:
                if name == "it":
                    kind = _POSITIONS.get(element.get("pos"), "empty")
                tag = self._tag(element, kind, opened)
                _add(runs, tag)
                if self.origins is not None:
                    self.origins.append((tag, element))
                if name in WRAPPERS and isinstance(tag, Tag):
                    self._walk(element, runs, opened, undo, depth + 1)
                    runs.append(Tag("close", self.code(element, "close"), tag.name))
            elif name == "cp":
                _add(runs, _character(element.get("hex", "")))
            elif name:
                revision = self.revision(element)
                if revision:
                    self.revisions.append(revision)
                if not revision or revision.deleted == (revision.author in undo):
                    self._walk(element, runs, opened, undo, depth + 1)
                elif len(element):
                    # One person's insertion can be inside another's deletion.
                    self._walk(element, [], opened, undo, depth + 1)
            _add(runs, element.tail)

    def _tag(self, element: Element, kind: Kind, opened: dict[str | None, str]) -> str | Tag:
        if kind == "empty":
            return self.placeholder(element)
        code = self.code(element, kind)
        rid = element.get("rid")
        pair = (
            f"r{rid}" if rid else element.get("startRef") or element.get("i") or element.get("id")
        )
        name = opened.pop(pair, None) if kind == "close" else None
        if name is None:
            name = self.name(element, code)
        if kind == "open" and local(element.tag) != "it":
            opened[pair] = name
        return Tag(kind, code, name)


def _add(runs: list[str | Tag], run: str | Tag | None) -> None:
    if not run:
        return
    if runs and isinstance(run, str) and isinstance(runs[-1], str):
        runs[-1] += run
    else:
        runs.append(run)


def _character(digits: str) -> str:
    code = int(digits, 16)
    if not 0 <= code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise ValueError(f"U+{digits[:20]} is not a character")
    return chr(code)
