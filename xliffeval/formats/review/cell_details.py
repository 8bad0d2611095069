"""What a workbook holds beside its cells' text: notes, strike-through, and the kind of value."""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from xliffeval.formats.changes import Comment
from xliffeval.formats.review.office import elements_of
from xliffeval.formats.tables.workbook import column_number
from xliffeval.formats.xml import Element

STRINGS = "xl/sharedStrings.xml"

_BOOK, _STYLES = "xl/workbook.xml", "xl/styles.xml"
_REFERENCE = re.compile("([A-Z]{1,3})([0-9]{1,7})")


class Marks(NamedTuple):
    """Cells by their row's number, and their column counted from the first that has a value."""

    struck: set[tuple[int, int]]
    """As a whole."""
    converted: set[tuple[int, int]]
    """To a number, date, truth value or formula."""


class CellDetails:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        parts = {id: part for id, _, part in self._links(_BOOK)}
        self._sheets = {
            sheet.get("name"): parts.get(value, "")
            for sheet in elements_of(archive, _BOOK, "{*}sheet")
            for name, value in sheet.items()
            if name.endswith("}id")
        }
        self._struck_styles = self._read_struck_styles()
        items = elements_of(archive, STRINGS, "{*}si")
        self.struck_texts = {_text(item) for item in items if _has_strike(item)}
        """The shared strings that are struck through in part."""

    def marks(self, sheet: str) -> Marks:
        struck, converted, columns = [], [], set()
        for row in elements_of(self._archive, self._sheets.get(sheet, ""), "{*}row"):
            for cell in row:
                if not (len(cell) and (found := _REFERENCE.match(cell.get("r", "")))):
                    continue
                place, kind = (int(found[2]), column_number(found[1])), cell.get("t")
                columns.add(place[1])
                is_inline = kind == "inlineStr"
                if cell.get("s", "0") in self._struck_styles or (is_inline and _has_strike(cell)):
                    struck.append(place)
                if kind not in ("s", "inlineStr", "str") or cell.find("{*}f") is not None:
                    converted.append(place)
        first = min(columns, default=0)
        return Marks(*({(r, c - first) for r, c in cells} for cells in (struck, converted)))

    def notes(self, sheet: str) -> dict[int, list[Comment]]:
        """The notes and threaded comments on a sheet's cells, by row."""
        notes, tags = defaultdict(list), ("{*}author", "{*}comment", "{*}threadedComment")
        links = self._links(self._sheets.get(sheet, ""))
        for part in [part for _, kind, part in links if "omment" in kind]:
            authors: dict[str, str] = {}
            for note in elements_of(self._archive, part, *tags):
                if not (row := re.search(r"[0-9]{1,7}", note.get("ref", ""))):
                    authors[str(len(authors))] = note.text or ""
                    continue
                author = authors.get(note.get("authorId", ""), "")
                text = (_text(note) or note.findtext("{*}text", "")).removeprefix(f"{author}:")
                # Excel repeats each thread as a note, for its older versions.
                if not author.startswith("tc="):
                    notes[int(row[0])].append(Comment(author or None, text))
        return notes

    def _links(self, part: str) -> Iterator[tuple[str, str, str]]:
        """The id, kind and name of each part that this one refers to."""
        folder, name = posixpath.split(part)
        for link in elements_of(self._archive, f"{folder}/_rels/{name}.rels", "{*}Relationship"):
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", "")))
            yield link.get("Id", ""), link.get("Type", ""), target.lstrip("/")

    def _read_struck_styles(self) -> set[str]:
        fonts, styles = set[str](), set[str]()
        for listed in elements_of(self._archive, _STYLES, "{*}fonts", "{*}cellXfs"):
            fonts |= {str(n) for n, font in enumerate(listed.iter("{*}font")) if _has_strike(font)}
            used = (style.get("fontId") for style in listed.iter("{*}xf"))
            styles |= {str(number) for number, font in enumerate(used) if font in fonts}
        return styles


def cell_text(text: str | None) -> str:
    return (text or "").replace("\r\n", "\n")


def _text(element: Element) -> str:
    return cell_text("".join(part.text or "" for part in element.iter("{*}t")))


def _has_strike(element: Element) -> bool:
    return any(mark.get("val") not in ("0", "false") for mark in element.iter("{*}strike"))
