"""Reads the table cells of a Word document, with their tracked changes and comments."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import BinaryIO, NamedTuple

from lxml import etree

from xliffeval.formats.changes import Comment
from xliffeval.formats.review.office import elements_of, open_archive
from xliffeval.formats.xml import Element

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"

_VALUE = W + "val"
_INSERTED, _DELETED = (W + "ins", W + "moveTo"), (W + "del", W + "moveFrom")
_TEXTS = (W + "t", W + "delText")
_CHARACTERS = {
    W + "tab": "\t",
    W + "br": "\n",
    W + "cr": "\n",
    W + "noBreakHyphen": "\u2011",
    W + "softHyphen": "\u00ad",
}
_FORMATS = {W + "b": "bold", W + "i": "italic", W + "u": "underlined"}
_FORMATS |= {W + "strike": "struck", W + "dstrike": "struck"}
_POSITIONS = {"superscript": "x-sup", "subscript": "x-sub"}
_OFF = ("0", "false", "off", "none")
_NO_TEXT = (W + "drawing", W + "pict", W + "object", W + "rt", "{*}AlternateContent")


class Look(NamedTuple):
    style: str = ""
    formats: frozenset[str] = frozenset()


class Span(NamedTuple):
    text: str
    look: Look = Look()


@dataclass(slots=True)
class Cell:
    final: list[Span] = field(default_factory=list)
    """With all tracked changes accepted."""
    earlier: list[Span] = field(default_factory=list)
    """With all rejected."""
    editors: list[str] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    languages: set[str] = field(default_factory=set)

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.final)


def main_part(members: Iterable[str]) -> str:
    """Word on the web numbers it."""
    return next((name for name in members if re.fullmatch(r"word/document\d*\.xml", name)), "")


class Document:
    def __init__(self, stream: BinaryIO) -> None:
        self._archive = archive = open_archive(stream)
        self._languages = {
            style.get(W + "styleId"): _languages(style)
            for style in elements_of(archive, "word/styles.xml", W + "style")
            if style.get(W + "customStyle")
        }
        self.comments: dict[str | None, Comment] = {}
        for note in elements_of(archive, "word/comments.xml", W + "comment"):
            text = self._cell(note).text
            self.comments[note.get(W + "id")] = Comment(note.get(W + "author") or None, text)

    def rows(self) -> Iterator[list[Cell]]:
        """Of all its tables. A table that was pasted into a cell is that cell's text."""
        for row in elements_of(self._archive, main_part(self._archive.namelist()), W + "tr"):
            if _outer(row, W + "tr") is None:
                etree.strip_elements(row, *_NO_TEXT, with_tail=False)
                cells = (cell for cell in row.iter(W + "tc") if _outer(cell, W + "tr") is row)
                yield [self._cell(cell) for cell in list(cells)]

    def _cell(self, element: Element) -> Cell:
        cell = Cell(languages=_languages(element))
        paragraphs = list(element.iter(W + "p"))
        for paragraph in paragraphs:
            for run in paragraph.iter(W + "r"):
                self._add_run(cell, run)
            for style in paragraph.iter(W + "pStyle"):
                cell.languages |= self._languages.get(style.get(_VALUE), set())
            if paragraph is not paragraphs[-1]:
                end = paragraph.iterfind(f"{W}pPr/{W}rPr/*")
                _add(cell, "\n", None, [e for e in end if e.tag in (*_INSERTED, *_DELETED)])
        return cell

    def _add_run(self, cell: Cell, run: Element) -> None:
        text, properties = "", None
        for part in run:
            if (tag := part.tag) in _TEXTS:
                text += part.text or ""
            elif tag == W + "rPr":
                properties = part
            elif tag == W + "sym":
                text += _symbol(part.get(W + "char", ""))
            elif tag == W + "commentReference" and part.get(W + "id") in self.comments:
                cell.comments.append(self.comments[part.get(W + "id")])
            else:
                text += _CHARACTERS.get(str(tag), "")
        if text:
            _add(cell, text, properties, list(run.iterancestors(*_INSERTED, *_DELETED)))


def _add(cell: Cell, text: str, properties: Element | None, changes: list[Element]) -> None:
    look = earlier = _look(properties)
    for restyled in () if properties is None else properties.iterchildren(W + "rPrChange"):
        earlier = _look(restyled.find(W + "rPr"))
        changes.append(restyled)
    if not any(change.tag in _DELETED for change in changes):
        cell.final.append(Span(text, look))
    if not any(change.tag in _INSERTED for change in changes):
        cell.earlier.append(Span(text, earlier))
    cell.editors += (change.get(W + "author", "") for change in changes)


def _look(properties: Element | None) -> Look:
    if properties is None:
        return Look()
    return _look_of(*((str(part.tag), part.get(_VALUE, "")) for part in properties))


@lru_cache(maxsize=1024)
def _look_of(*properties: tuple[str, str]) -> Look:
    said = dict(properties)
    formats = {name for tag, name in _FORMATS.items() if said.get(tag, "0") not in _OFF}
    if position := _POSITIONS.get(said.get(W + "vertAlign", "")):
        formats.add(position)
    return Look(said.get(W + "rStyle", ""), frozenset(formats))


def _symbol(code: str) -> str:
    is_character = re.fullmatch("(?i)(?!d[89a-f]|00[01])[0-9a-f]{4}", code)
    return chr(int(code, 16)) if is_character else "\ufffd"


def _languages(element: Element) -> set[str]:
    codes = (code for mark in element.iter(W + "lang") for code in mark.values())
    return {code for code in codes if code and code != "x-none"}


def _outer(element: Element, tag: str) -> Element | None:
    return next(element.iterancestors(tag), None)
