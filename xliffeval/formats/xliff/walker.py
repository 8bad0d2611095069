"""The one walk over an XLIFF file, which reading and patching share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import BinaryIO, ClassVar

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.interface import Probe, Reading
from xliffeval.formats.xml import XML_LANG, Element
from xliffeval.formats.xml.markup import Markup, local
from xliffeval.notices import Excerpt, Label, Notice
from xliffeval.segment import Segment

_UNITS = ("trans-unit", "unit")
_GROUP = "{urn:oasis:names:tc:xliff:document:1.2}group"
_KNOWN = re.compile(
    r"$|urn:oasis:|urn:x-xliffeval:|okapi-framework:|https?://www\.(w3|lisa|gala-global)\.org/"
)


def unique(id: str | None) -> str | None:
    """The id, if it starts as a GUID does and is not the blank one."""
    if id and len(id) >= 36 and id[8:24:5] == "----" and id[:18] != "00000000-0000-0000":
        return id
    return None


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
        self.datatype: str | None = None
        """The same."""
        self._unknown_states: Counter[str] = Counter()

    def warn(self, kind: str, template: str, **values: object) -> None:
        self.warnings.append(Notice(kind, template, **values))

    def note_unknown_state(self, segment: Segment, state: str) -> None:
        self._unknown_states[state] += 1
        self.hold(segment)

    def hold(self, segment: Segment) -> None:
        """Without a sign of an edit, the row is held as an untouched draft."""
        if segment.target and not segment.suggestion and not segment.by_hand:
            segment.suggestion, segment.origin = segment.target, segment.origin or "unknown"
            segment.by_hand = None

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

    @classmethod
    def claims(cls, probe: Probe) -> bool:
        root = xml.root(probe)
        version = 2 if ":2." in root.namespace or root.version.startswith("2") else 1
        marked = not cls.namespace or cls.namespace in root.namespaces
        return root.name == "xliff" and version in cls.versions and marked

    @classmethod
    def read(cls, stream: BinaryIO, reading: Reading) -> Iterable[Segment]:
        dialect = cls(reading.warnings)
        elements = xml.elements(stream, cls.tags(), reading.warnings)
        yield from dialect.finish(map(itemgetter(3), dialect.walk(elements)))
        if dialect._unknown_states:
            dialect.warn(
                "unknown state",
                "Taken for unconfirmed, as xliffeval does not know the state ({states}): "
                "{rows:#segment}. If they are finished, set their status with --labels.",
                states=list(map(Label, dialect._unknown_states)),
                rows=dialect._unknown_states.total(),
            )

    @classmethod
    def tags(cls) -> list[str]:
        return [*(f"{{*}}{name}" for name in _UNITS), *cls.definitions]

    def walk(self, elements: Iterable[Element]) -> Iterator[tuple[Element, int, str, Segment]]:
        """Each row with its unit, its place there, and the id that the file gives it."""
        taken: dict[str | None, set[str]] = defaultdict(set)
        repeats: Counter[str] = Counter()
        context = file = document = source_lang = None
        for element in elements:
            try:
                if self.definitions and local(element.tag) not in _UNITS:
                    self.define(element)
                    continue
                parent = element.getparent()
                if parent is not context and parent is not None and _is_silent_group(parent):
                    parent = parent.getparent()
                if parent is not context:
                    context = parent
                    self.untranslatable = _inherited(element, "translate") == "no"
                    self.datatype = _inherited(element, "datatype")
                    if (enclosing := next(element.iterancestors("{*}file"), None)) is not file:
                        if file is None and not self.namespace:
                            self._warn_of_vendors(element)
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
                    yield element, index, own or "", segment
            except ValueError as error:
                raise damage_in(element, error) from error

    def _warn_of_vendors(self, unit: Element) -> None:
        if unknown := [Label(uri) for uri in unit.nsmap.values() if not _KNOWN.match(uri)]:
            said = (
                "It has extensions that xliffeval does not know ({names}), so statuses, locks and "
                "matches may be unread. Compare its counts with the CAT tool's."
            )
            self.warn("unknown dialect", said, names=unknown)


def damage_in(unit: Element, error: ValueError) -> InputError:
    return xml.damaged(unit.sourceline, "{fault}. Export the file again.", fault=Excerpt(error))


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


def _is_silent_group(holder: Element) -> bool:
    """Many tools put each unit in a group of its own, which seldom hands anything down."""
    return holder.tag == _GROUP and not (holder.get(b"translate") or holder.get(b"datatype"))


def _inherited(unit: Element, name: str) -> str | None:
    """What the nearest group or file that has this attribute says."""
    return next(filter(None, (holder.get(name) for holder in unit.iterancestors())), None)
