"""Trados's inline elements, which point to definitions elsewhere in the file."""

import re

from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import Kind, Markup, Revision, children, content
from xliffeval.text import Tag, Text

SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"

_SPELLED_TAG = re.compile(
    r"<(?P<anchor>[0-9]+)(?: x=[0-9]+)? id=(?P<id>[\w-]++)[^<>]*?(?P<alone>/)?>"
    r"|</(?P<closed>[0-9]+)>"
)
_CODES: dict[Kind, tuple[str, ...]] = {"open": ("bpt",), "close": ("ept",), "empty": ("ph", "st")}
_DELETED = {
    "x-sdl-added": False,
    "x-sdl-deleted": True,
    "x-sdl-feedback-added": False,
    "x-sdl-feedback-deleted": True,
}


def iso_date(date: str | None) -> str:
    """Studio writes the month first, in every locale."""
    return f"{date[6:10]}-{date[:2]}-{date[3:5]}{date[10:]}" if date else ""


class TradosMarkup(Markup):
    def __init__(self) -> None:
        super().__init__()
        self.tracked: dict[str | None, Revision] = {}
        self.locked: dict[str | None, str] = {}
        """The text of locked content, by the id of its unit."""
        self.comments: list[str | None] = []
        """The ids of the comments met since the caller last emptied this."""
        self._codes: dict[tuple[str | None, Kind], str] = {}

    def define(self, element: Element) -> None:
        id = element.get("id")
        if element.tag == SDL + "rev-def":
            self.tracked[id] = Revision(False, element.get("author"), iso_date(element.get("date")))
        elif element.tag == SDL + "file-info":
            # Each document of a merged file numbers its tags anew.
            self._codes = {}
            self.meanings.clear()
        else:
            parts = children(element)
            for kind, names in _CODES.items():
                codes = (content(parts[SDL + name]) for name in names if SDL + name in parts)
                self._codes[id, kind] = next(codes, "")

    def code(self, element: Element, kind: Kind) -> str:
        if (xid := element.get("xid")) in self.locked:
            return self.locked[xid]
        return self._codes.get((element.get("id"), kind), "")

    def name(self, element: Element, code: str) -> str:
        locked = element.get("xid", "").startswith("lockTU_")
        return "locked" if locked else super().name(element, code)

    def from_metadata(self, text: str) -> Text:
        """A segment as Studio's plug-ins spell it, with tags such as `<1 id=5>` and `</1>`."""
        runs: list[str | Tag] = []
        ids: dict[str, str] = {}
        end = 0
        for found in _SPELLED_TAG.finditer(text):
            kind: Kind = "close" if found["closed"] else "empty" if found["alone"] else "open"
            id = ids.setdefault(found["closed"] or found["anchor"], found["id"])
            code = self._codes.get((id, kind), "")
            runs += (text[end : found.start()], Tag(kind, code, "" if code else id or ""))
            end = found.end()
        return [run for run in (*runs, text[end:]) if run] if runs else text

    def sides(self, wrapper: Element) -> tuple[bool, bool]:
        """A tracked change can hold one half of a pair."""
        return wrapper.get(SDL + "start") != "false", wrapper.get(SDL + "end") != "false"

    def revision(self, mark: Element) -> Revision | None:
        kind = mark.get("mtype", "")
        if kind == "x-sdl-comment":
            self.comments.append(mark.get(SDL + "cid") or mark.get("cid"))
        if kind not in _DELETED:
            return None
        known = self.tracked.get(mark.get(SDL + "revid"), Revision(False, None, ""))
        return known._replace(deleted=_DELETED[kind])
