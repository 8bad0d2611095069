"""Reads the inline elements of XLIFF 1.2, XLIFF 2 and TMX as runs of text and tags."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import groupby
from typing import Any, Literal, NamedTuple, TypeAlias
from urllib.parse import unquote

from xliffeval.formats.xml import Element
from xliffeval.formats.xml.loose_text import is_indented, with_html_tags, without_indentation
from xliffeval.text import Tag, Text, parts_words

Kind: TypeAlias = Literal["open", "close", "empty"]

_Meaning: TypeAlias = tuple[str | Tag | None, str | None, Tag | None]
"""An element's tag or character, the id that pairs it with another, and a wrapper's closing tag."""

_REMEMBERED = 4096
MAX_DEPTH = 100
NAMED = "xliffeval:name="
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
    **dict.fromkeys(("open", "begin"), "open"),
    **dict.fromkeys(("close", "end"), "close"),
}
WRAPPERS = ("g", "pc")
"""The elements that are a pair of tags, with the text inside them."""


class Revision(NamedTuple):
    """A tracked change."""

    deleted: bool
    author: str | None
    time: str
    """Sorts in order of time."""


class _LocalNames(dict[Any, str]):
    """Several times for each segment, where even `lru_cache` shows."""

    def __missing__(self, tag: object) -> str:
        if len(self) > _REMEMBERED:
            self.clear()
        name = self[tag] = _STANDARD.sub("", tag) if isinstance(tag, str) else ""
        return name


_LOCAL = _LocalNames()
local: Callable[[Any], str] = _LOCAL.__getitem__
"""A standard element's name, in any version's namespace or none. Other tags keep theirs."""


def children(element: Element) -> dict[str, Element]:
    """The direct children by name: history and suggestions nest look-alikes further down."""
    parts = {}
    for part in element[:]:
        parts[_LOCAL[part.tag]] = part
    return parts


def child(element: Element, name: str) -> Element | None:
    """The last direct child of this name."""
    if len(element) and _LOCAL[(last := element[-1]).tag] == name:
        return last
    return children(element).get(name)


def content(element: Element) -> str:
    """All the text inside."""
    return "".join(element.itertext()) if len(element) else element.text or ""


def segment_marks(text: Element | None) -> dict[str | None, Element]:
    """A `seg-source`'s or `target`'s segments by their `mid`, at any depth."""
    if text is None:
        return {}
    if len(text) == 1 and (mark := text[0]).get(b"mtype") == "seg":
        return {mark.get(b"mid") or "1": mark}
    marks: dict[str | None, Element] = {}
    for mark in text.iter("{*}mrk"):
        if mark.get("mtype") == "seg":
            # The standard lets marks go without a `mid`, or share one.
            mid = mark.get("mid") or str(len(marks) + 1)
            marks[f"{mid}#{len(marks) + 1}" if mid in marks else mid] = mark
    return marks


class Markup:
    """The standards' inline elements. Dialects override what their vendor does otherwise."""

    indentable = False
    """Whitespace may be an editor's, wherever xml:space does not preserve it."""
    html = False
    """The unit being read says that its text is HTML."""

    def __init__(self) -> None:
        self.data: dict[str | None, str] = {}
        """XLIFF 2's native code, by the id that tags refer to."""
        self.revisions: list[Revision] = []
        """The tracked changes met since the caller last emptied this."""
        self.origins: list[tuple[str | Tag, Element]] | None = None
        """Given a list, each tag or character read is noted there with its element."""
        self.meanings: dict[tuple[object, ...], _Meaning] = {}
        """To be cleared when `code` would give another answer."""
        self._needs_joining = False
        """The walk met something other than a tag, so two runs of text may stand side by side."""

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
            text = element.text
            if not text or not (self.html or "\n" in text):
                return text
            return self._tidied([text], element)
        runs: list[str | Tag] = []
        self._walk(element, runs, {} if opened is None else opened, undo, 0)
        if self._needs_joining:
            runs, self._needs_joining = _joined(runs), False
        if self.html or (self.indentable and "\n" in "".join([r for r in runs if type(r) is str])):
            return self._tidied(runs, element)
        return runs if len(runs) > 1 else _simplest(runs)

    def as_written(self, text: Text, source: Element) -> Text:
        """For a new target: with the tags that the source holds as HTML text as text again."""
        if not self.html or isinstance(text, str):
            return text
        runs: list[str | Tag] = []
        self._walk(source, runs, {}, (), 0)
        literal = set(with_html_tags(_joined(runs))) - set(runs)
        return [run.code if isinstance(run, Tag) and run in literal else run for run in text]

    def _tidied(self, runs: list[str | Tag], element: Element) -> Text | None:
        if self.indentable and is_indented(runs, element):
            runs = list(without_indentation(runs))
        return _simplest(list(with_html_tags(runs)) if self.html else runs)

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
        name = "" if code else kind or element.get("id") or element.get("x") or element.get("i")
        stand_in = element.get("equiv-text") or element.get("equiv")
        # The table keeps only the code and the name, so one of them must tell of a break.
        is_break = (kind or stand_in) and parts_words(Tag("empty", stand_in or "", kind or ""))
        return "lb" if is_break and not parts_words(Tag("empty", code, name or "")) else name or ""

    def placeholder(self, element: Element) -> str | Tag:
        """A stand-alone tag, or the character that it stands for."""
        code = self.code(element, "empty")
        if code.startswith("U+") and CHARACTER in (element.get("ctype"), element.get("type")):
            return _character(code[2:])
        return Tag("empty", code, self.name(element, code))

    def sides(self, wrapper: Element) -> tuple[bool, bool]:
        """Whether a `g` or `pc` stands for an opening tag, and whether for a closing one."""
        return True, True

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
        if text := parent.text:
            runs.append(text)
        for element in parent[:]:
            name = _LOCAL[element.tag]
            if name in _KINDS:
                wrapper = name in WRAPPERS
                # Files repeat a few tags, and working one out is slow.
                key = (name, wrapper or element.text, *element.items())
                if (
                    self.data
                    or not (meaning := self.meanings.get(key))
                    or (len(element) and not wrapper)
                ):
                    meaning = self._remembered(key, element, name)
                tag, pair, closing = meaning
                if type(tag) is not Tag or (wrapper and not closing):
                    self._needs_joining = True
                elif pair and tag.kind == "open":
                    opened[pair] = tag.name
                elif pair and (inherited := opened.pop(pair, tag.name)) != tag.name:
                    tag = _closing(tag.code, inherited)
                if tag:
                    runs.append(tag)
                if self.origins is not None:
                    self.origins.append((tag or closing or "", element))
                if wrapper:
                    self._walk(element, runs, opened, undo, depth + 1)
                    if closing:
                        runs.append(closing)
            else:
                self._needs_joining = True
                if name == "cp":
                    runs.append(_character(element.get("hex", "")))
                elif name:
                    if revision := self.revision(element):
                        self.revisions.append(revision)
                    # What is left out is still walked: it can hold another person's change.
                    shown = not revision or revision.deleted == (revision.author in undo)
                    self._walk(element, runs if shown else [], opened, undo, depth + 1)
            if text := element.tail:
                runs.append(text)

    def _remembered(self, key: tuple[object, ...], element: Element, name: str) -> _Meaning:
        meaning = self._work_out(element, name)
        if len(self.meanings) > _REMEMBERED:
            self.meanings.clear()
        # The key tells nothing of a unit's own data, nor of elements inside the code.
        if not self.data and (name in WRAPPERS or not len(element)):
            self.meanings[key] = meaning
        return meaning

    def _work_out(self, element: Element, name: str) -> _Meaning:
        kind = _POSITIONS.get(element.get("pos"), "empty") if name == "it" else _KINDS[name]
        if kind == "empty":
            return self.placeholder(element), None, None
        code = self.code(element, kind)
        tag = Tag(kind, code, self.name(element, code))
        if name in WRAPPERS:
            opens, closes = self.sides(element)
            closing = Tag("close", self.code(element, "close"), tag.name)
            return tag if opens else None, None, closing if closes else None
        if name == "it":
            return tag, None, None
        rid = element.get("rid")
        pair = element.get("startRef") or element.get("i") or element.get("id")
        return tag, f"rid {rid}" if rid else pair, None


class PlainMarkup(Markup):
    """For XLIFF that any program or XML editor may have written."""

    indentable = True


@lru_cache(maxsize=_REMEMBERED)
def _closing(code: str, name: str) -> Tag:
    return Tag("close", code, name)


def _joined(runs: list[str | Tag]) -> list[str | Tag]:
    """With no two runs of text side by side."""
    joined: list[str | Tag] = []
    for kind, group in groupby(runs, type):
        alike = list(group)
        joined += ["".join(map(str, alike))] if kind is str else alike
    return joined


def _simplest(runs: list[str | Tag]) -> Text | None:
    return runs[0] if len(runs) == 1 and isinstance(runs[0], str) else runs or None


def _character(digits: str) -> str:
    code = int(digits, 16)
    if not 0 <= code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise ValueError(f"U+{digits[:20]} is not a character")
    return chr(code)
