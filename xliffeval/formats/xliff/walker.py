"""The one walk over an XLIFF file, which reading and patching share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, ClassVar

from lxml import etree

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.interface import Change, Changes, Probe, Reading
from xliffeval.formats.xml import XML_LANG, Element
from xliffeval.formats.xml.markup import Markup, local
from xliffeval.segment import Segment

_UNITS = ("trans-unit", "unit")
_GROUP = "{urn:oasis:names:tc:xliff:document:1.2}group"


class Dialect:
    """What one family of XLIFF files says about its units. An instance reads one file."""

    namespace: ClassVar[str] = ""
    """The vendor's, which marks its files."""
    versions: ClassVar[tuple[int, ...]] = (1,)
    definitions: ClassVar[tuple[str, ...]] = ()
    """The tags of the elements outside units that `define` wants to see."""
    markup_type: ClassVar[type[Markup]] = Markup

    def __init__(self, warnings: list[str]) -> None:
        self.markup = self.markup_type()
        self.warnings = warnings
        self.target_lang: str | None = None
        """That of the `file` being read."""
        self.untranslatable = False
        """What the units being read inherit from their groups and file."""

    def define(self, element: Element) -> None:
        """Take note of one of the `definitions`."""

    def segments(self, unit: Element) -> list[Segment]:
        """The unit's rows. May raise ValueError, whose message then gets the line."""
        raise NotImplementedError

    def locked(self, unit: Element) -> bool:
        said = unit.get("translate")
        return said == "no" if said else self.untranslatable

    def finish(self, segments: Iterator[Segment]) -> Iterable[Segment]:
        """The whole file's rows, for what only its end can tell."""
        return segments

    def change(self, unit: Element, index: int, id: str, change: Change) -> None:
        """Make a change to the row that `segments` gave at this index, with this id."""
        raise NotImplementedError

    @classmethod
    def claims(cls, probe: Probe) -> bool:
        root = xml.root(probe)
        version = 2 if ":2." in root.namespace or root.version.startswith("2") else 1
        marked = not cls.namespace or cls.namespace in root.namespaces
        return root.name == "xliff" and version in cls.versions and marked

    @classmethod
    def read(cls, stream: BinaryIO, reading: Reading) -> Iterable[Segment]:
        dialect = cls(reading.warnings)
        elements = xml.elements(stream, cls._tags(), reading.warnings)
        return dialect.finish(dialect._walk(elements))

    @classmethod
    def patch(cls, source: BinaryIO, destination: BinaryIO, changes: Changes) -> None:
        dialect = cls([])
        root = xml.parse(source, [])
        pending = dict(changes)

        def visit(unit: Element, index: int, id: str, segment: Segment) -> None:
            if change := pending.pop((segment.document, segment.id or ""), None):
                dialect.change(unit, index, id, change)

        for _ in dialect._walk(list(root.iter(*cls._tags())), visit):
            pass
        if pending:
            document, id = next(iter(pending))
            raise InputError(f"It has no segment {id} in {document}. Read the file again first.")
        root.getroottree().write(destination, encoding="UTF-8", xml_declaration=True)

    @classmethod
    def _tags(cls) -> list[str]:
        return [*(f"{{*}}{name}" for name in _UNITS), *cls.definitions]

    def _walk(
        self,
        elements: Iterable[Element],
        visit: Callable[[Element, int, str, Segment], None] | None = None,
    ) -> Iterator[Segment]:
        taken: dict[str | None, set[str]] = defaultdict(set)
        repeats: Counter[str] = Counter()
        context = file = document = source_lang = None
        for element in elements:
            try:
                if self.definitions and local(element.tag) not in _UNITS:
                    self.define(element)
                    continue
                parent = element.getparent()
                # Many tools put each unit in a group of its own, which seldom says anything.
                if parent is not None and parent.tag == _GROUP and not parent.get(b"translate"):
                    parent = parent.getparent()
                if parent is not context:
                    context = parent
                    self.untranslatable = _untranslatable(parent)
                    if (enclosing := _enclosing_file(parent)) is not file:
                        file = enclosing
                        document, source_lang, self.target_lang = _describe(file)
                for index, segment in enumerate(self.segments(element)):
                    segment.document = document
                    segment.source_lang = source_lang or _language(element, "source")
                    segment.target_lang = self.target_lang or _language(element, "target")
                    ids = taken[document]
                    # Tools repeat ids, and a patch or a label must still find one row.
                    own = segment.id
                    id = given = own or str(len(ids) + 1)
                    while id in ids:
                        repeats[given] += 1
                        id = f"{given}#{repeats[given] + 1}"
                    ids.add(id)
                    segment.id = id
                    if visit:
                        visit(element, index, own or "", segment)
                    yield segment
            except ValueError as error:
                raise InputError(
                    f"line {element.sourceline}: {error}. Export the file again."
                ) from error


def _enclosing_file(element: Element | None) -> Element | None:
    while element is not None and local(element.tag) != "file":
        element = element.getparent()
    return element


def _describe(file: Element | None) -> tuple[str | None, str | None, str | None]:
    """The document and the two languages. XLIFF 2 has the languages on its root."""
    if file is None or (root := file.getparent()) is None:
        return None, None, None
    return (
        file.get("original", file.get("id")) or None,
        _known(file.get("source-language") or root.get("srcLang")),
        _known(file.get("target-language") or root.get("trgLang")),
    )


def _known(language: str | None) -> str | None:
    return language if language and language != "und" else None


def _language(unit: Element, side: str) -> str | None:
    text = next(unit.iterchildren(f"{{*}}{side}"), None)
    return None if text is None else _known(text.get(XML_LANG))


def _untranslatable(element: Element | None) -> bool:
    """Whether it, or the nearest group or file that says anything, says translate="no"."""
    while element is not None:
        if said := element.get("translate"):
            return said == "no"
        element = element.getparent()
    return False


def sibling(like: Element, name: str, /, **attributes: str) -> Element:
    """A new element in the namespace of `like`, not yet placed."""
    return like.makeelement(etree.QName(etree.QName(like).namespace, name).text, attributes)


def assign(element: Element, name: str, value: object) -> None:
    """Set an attribute, or remove it for None."""
    if value is None:
        element.attrib.pop(name, None)
    else:
        element.set(name, str(value))
