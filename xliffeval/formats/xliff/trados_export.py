"""The two kinds of XLIFF 1.2 that Trados's XLIFF Manager exports."""

from xliffeval.formats.xliff.trados import Trados
from xliffeval.formats.xliff.trados_markup import TradosMarkup
from xliffeval.formats.xliff.trados_records import records_of
from xliffeval.formats.xliff.walker import unique
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import Kind, Markup, children, content
from xliffeval.segment import Segment

_SDL = "{http://schemas.sdl.com/xliff}"


class _ExportMarkup(TradosMarkup):
    indentable = True

    def code(self, element: Element, kind: Kind) -> str:
        """The tags hold their own."""
        return Markup.code(self, element, kind)


class TradosExport(Trados):
    namespace = _SDL[1:-1]
    definitions = (_SDL + "cmt-def",)
    markup_type = _ExportMarkup
    records = _SDL + "seg-defs"

    def define(self, element: Element) -> None:
        self.comments[element.get("id")] = list(map(content, element.iter(_SDL + "comment")))

    def segments(self, unit: Element) -> list[Segment]:
        parts = children(unit)
        if "seg-source" in parts or "source" not in parts:
            return super().segments(unit)
        # In the "polyglot" kind a unit is a segment, and its group is the paragraph.
        said = {name[len(_SDL) :]: value for name, value in unit.items() if name.startswith(_SDL)}
        id, record = unit.get("id", ""), unit.makeelement("seg", said)
        segment = self.segment(id, parts["source"], parts.get("target"), records_of(record))
        segment.locked = segment.locked or self.locked(unit)
        segment.comments = "\n".join(map(content, unit.iterchildren("{*}note"))) or None
        paragraph = unique(next(unit.iterancestors()).get("id"))
        segment.identity = paragraph and f"{paragraph}:{id}"
        return [segment]
