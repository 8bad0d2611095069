"""TBX in its versions and dialects, and MultiTerm XML, which nests its terms the same way."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from xliffeval.formats import xml
from xliffeval.formats.glossaries.concepts import Concept, Term, rows, status_of
from xliffeval.formats.interface import Reading
from xliffeval.formats.pairs import UNKNOWN
from xliffeval.formats.xml import XML_LANG, Element
from xliffeval.formats.xml.markup import content
from xliffeval.segment import Segment

_NOTES = ("definition", "note", "comment")
_DOMAINS = ("subjectfield", "subject", "domain")


def read_tbx(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    concepts, declared, unknown = [], None, set[str]()
    entries = ("{*}termEntry", "{*}conceptEntry", "{*}entry")
    for entry in xml.elements(stream, entries, reading.warnings):
        declared = declared or entry.getroottree().getroot().get(XML_LANG)
        sections = entry.iter("{*}langSet", "{*}langSec", "{*}langGroup")
        concepts.append(_concept(entry, ((s.get(XML_LANG), s) for s in sections), unknown))
    return rows(concepts, declared, unknown, reading)


def read_multiterm(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    concepts, unknown = [], set[str]()
    for entry in xml.elements(stream, ("{*}conceptGrp",), reading.warnings):
        sections = (
            (language.get("lang") or language.get("type"), section)
            for section in entry.iter("{*}languageGrp")
            for language in section.iterchildren("{*}language")
        )
        concepts.append(_concept(entry, sections, unknown))
    return rows(concepts, None, unknown, reading)


def _concept(
    entry: Element, sections: Iterable[tuple[str | None, Element]], unknown: set[str]
) -> Concept:
    terms = []
    for language, section in sections:
        for term in section.iter("{*}term"):
            group = term.getparent()
            assert group is not None
            # TBX 2 may keep some of a term's fields outside its termGrp.
            group = next(group.iterancestors("{*}ntig"), group)
            if text := " ".join(content(term).split()):
                terms.append(Term(language or UNKNOWN, text, status_of(_fields(group), unknown)))
    fields = [(name.lower(), value.strip()) for name, value in _fields(entry) if value.strip()]
    notes = dict.fromkeys(value for name, value in fields if name in _NOTES)
    domain = next((value for name, value in fields if name in _DOMAINS), None)
    return Concept(terms, "\n".join(notes) or None, domain)


def _fields(group: Element) -> Iterator[tuple[str, str]]:
    """A field is named by its type, or in TBX 3's other style by its element."""
    for field in group.iter("{*}*"):
        if field.text and (not len(field) or field.get("type")):
            yield field.get("type") or str(field.tag).rpartition("}")[2], content(field)
