"""Reads the inline elements of XLIFF 1.2, XLIFF 2 and TMX as runs of text and tags."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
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


def _local(tag: object) -> str:
    """A standard element's name, in any version's namespace or none. Others keep theirs."""
    return _STANDARD.sub("", tag) if isinstance(tag, str) else ""


local: Callable[[Any], str] = lru_cache(maxsize=1024)(_local)


def children(element: Element) -> dict[str, Element]:
    """The direct children by name: history and suggestions nest look-alikes further down."""
    return {local(part.tag): part for part in element[:]}


def child(element: Element, name: str) -> Element | None:
    """The last direct child of this name."""
    for candidate in reversed(element):
        if local(candidate.tag) == name:
            return candidate
    return None


def content(element: Element) -> str:
    """All the text inside."""
    return "".join(element.itertext()) if len(element) else element.text or ""


def segment_marks(text: Element | None) -> dict[str | None, Element]:
    """A `seg-source`'s or `target`'s segments by their `mid`, at any depth."""
    if text is None:
        return {}
    if len(text) == 1 and text[0].get("mtype") == "seg":
        return {text[0].get("mid") or "1": text[0]}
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
        text: Text | None
        if len(element):
            runs: list[str | Tag] = []
            self._walk(element, runs, {} if opened is None else opened, undo, 0)
            text = _joined(runs)
        elif not (text := element.text) or not (self.html or "\n" in text):
            return text
        return self._tidied(text, element) if text and (self.indentable or self.html) else text

    def as_written(self, text: Text, source: Element) -> Text:
        """For a new target: with the tags that the source holds as HTML text as text again."""
        if not self.html or isinstance(text, str):
            return text
        runs: list[str | Tag] = []
        self._walk(source, runs, {}, (), 0)
        literal = set(with_html_tags(runs)) - set(runs)
        return [run.code if isinstance(run, Tag) and run in literal else run for run in text]

    def _tidied(self, text: Text, element: Element) -> Text | None:
        runs: list[str | Tag] = [text] if isinstance(text, str) else list(text)
        if self.indentable and is_indented(runs, element):
            runs = list(without_indentation(runs))
        return _joined(list(with_html_tags(runs)) if self.html else runs)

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
        name = (
            "" if code else kind or element.get("id") or element.get("x") or element.get("i") or ""
        )
        described = Tag("empty", element.get("equiv-text") or element.get("equiv", ""), kind or "")
        # The table keeps only the code and the name, so one of them must tell of a break.
        return (
            "lb" if parts_words(described) and not parts_words(Tag("empty", code, name)) else name
        )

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
            name = local(element.tag)
            if name in _KINDS:
                tag, pair, closing = self._meaning(element, name)
                if pair and isinstance(tag, Tag):
                    if tag.kind == "open":
                        opened[pair] = tag.name
                    elif (inherited := opened.pop(pair, tag.name)) != tag.name:
                        tag = Tag("close", tag.code, inherited)
                if tag:
                    runs.append(tag)
                if self.origins is not None:
                    self.origins.append((tag or closing or "", element))
                if name in WRAPPERS:
                    self._walk(element, runs, opened, undo, depth + 1)
                    if closing:
                        runs.append(closing)
            elif name == "cp":
                runs.append(_character(element.get("hex", "")))
            elif name:
                revision = self.revision(element)
                if revision:
                    self.revisions.append(revision)
                # What is left out is still walked: it can hold another person's change.
                shown = not revision or revision.deleted == (revision.author in undo)
                self._walk(element, runs if shown else [], opened, undo, depth + 1)
            if text := element.tail:
                runs.append(text)

    def _meaning(self, element: Element, name: str) -> _Meaning:
        """Remembered, because files repeat a few tags and working one out is slow."""
        wrapper = name in WRAPPERS
        if self.data or (len(element) and not wrapper):
            return self._work_out(element, name)
        key = (name, wrapper or element.text, *element.items())
        meaning = self.meanings.get(key)
        if meaning is None:
            if len(self.meanings) > _REMEMBERED:
                self.meanings.clear()
            meaning = self.meanings[key] = self._work_out(element, name)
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


def _joined(runs: list[str | Tag]) -> Text | None:
    """With no two runs of text side by side, and as a plain string if there is no tag."""
    joined: list[Any] = runs[:1]
    for run in runs[1:]:
        if type(run) is type(joined[-1]) is str:
            joined[-1] += run
        else:
            joined.append(run)
    return joined[0] if len(joined) == 1 and isinstance(joined[0], str) else joined or None


def _character(digits: str) -> str:
    code = int(digits, 16)
    if not 0 <= code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise ValueError(f"U+{digits[:20]} is not a character")
    return chr(code)
