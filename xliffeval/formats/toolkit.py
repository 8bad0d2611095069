"""The bilingual formats that translate-toolkit parses: Qt, Wordfast and Haiku."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, BinaryIO

from lxml import etree

from xliffeval.errors import InputError, XliffevalError
from xliffeval.formats import xml
from xliffeval.formats.interface import Format, Probe, Reading
from xliffeval.formats.lines import to_text
from xliffeval.notices import Notice
from xliffeval.segment import Segment, Status


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """translate-toolkit lets any exception out on a damaged file, also long after loading it."""
    try:
        yield
    except XliffevalError:
        raise
    except Exception as error:
        line = re.search(r"line (\d+)", str(error))
        place = f"line {line[1]}: " if line else ""
        said = f"{place}the {kind} file is damaged or cut off. Export it again."
        raise InputError(Notice("damaged", said)) from error


def forms(unit: Any, base: Segment, confirms: bool = True) -> Iterator[Segment]:
    """A message's rows: one, or one for each plural form.

    Unless the format `confirms` messages, it says nothing of one that is a copy of its source.
    """
    sources, targets = (
        [str(form or "") for form in getattr(text, "strings", [text])]
        for text in (unit.source, unit.target)
    )
    context = unit.getcontext()
    marked: Status = "draft" if unit.isfuzzy() else "confirmed"
    for index, target in enumerate(targets):
        status = marked if target else "untranslated"
        is_unmarked = status == "confirmed" and not confirms and target in sources
        yield replace(
            base,
            id=f"{base.id}[{index}]" if len(targets) > 1 else base.id,
            source=sources[-1 if index or len(targets) == 1 else 0] or None,
            # An unfinished text is what was offered, often for an earlier source.
            suggestion=target if target and unit.isfuzzy() else None,
            target=target or None,
            origin=base.origin or "unknown",
            status=None if is_unmarked else status,
            extra={"context": context} if context else None,
        )


def _segments(store: Any, base: Segment, confirms: bool = True) -> Iterator[Segment]:
    for number, unit in enumerate(store.units, 1):
        if not unit.isobsolete() and f"{unit.source or ''}{unit.target or ''}".strip():
            message = replace(base, id=str(number), comments=unit.getnotes() or None)
            yield from forms(unit, message, confirms)


def _serialized(root: xml.Element) -> bytes:
    # The toolkit takes only the text before an element's first child.
    for byte in root.iter("byte"):
        value = byte.get("value", "")
        byte.text = f"\\x{int(value[1:], 16) if value[:1] == 'x' else int(value):02x}"
    for variant in root.xpath("//lengthvariant[position() > 1]"):
        variant.getparent().remove(variant)
    for variant in root.iter("lengthvariant"):
        variant.tail = None
        if (parent := variant.getparent()) is not None:
            parent.text = None
    etree.strip_tags(root, "byte", "lengthvariant", etree.Comment)
    return etree.tostring(root, encoding="utf-8")


def read_qt(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    from translate.storage import qph, ts2

    root = xml.parse(stream, reading.warnings)
    with parsing("Qt"):
        for message in root.xpath("//message[not(translation)]"):
            message.append(root.makeelement("translation"))
        kind: Any = ts2.tsfile if root.tag == "TS" else qph.QphFile
        store = kind.parsestring(_serialized(root))
        base = Segment(source_lang=root.get("sourcelanguage"), target_lang=root.get("language"))
        yield from _segments(store, base)


def read_wordfast(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    from translate.storage.wordfast import WordfastTMFile

    # The toolkit takes every 8-bit file for Latin-1.
    lines = re.split(r"[\r\n]+", to_text(stream.read(), reading.warnings))
    text = "\n".join(line for line in lines if line.strip())
    with parsing("Wordfast"):
        for number, unit in enumerate(WordfastTMFile.parsestring(text.encode("utf-16")).units, 1):
            if unit.target is None:
                said = "unit {number} is cut off before its target. Export it again."
                raise InputError(Notice("damaged", said, number=number))
            base = Segment(
                id=str(number),
                source_lang=unit.sourcelang,
                target_lang=unit.targetlang,
                translator=unit.metadata["user"] or None,
            )
            with suppress(ValueError):
                base.modified = datetime.strptime(unit.metadata["date"], "%Y%m%d~%H%M%S")
                base.modified_by, base.stamps = base.translator, "last"
            yield from forms(unit, base)


def read_catkeys(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    from translate.storage.catkeys import CatkeysFile

    text = to_text(stream.read(), reading.warnings)
    with parsing("catkeys"):
        yield from _segments(CatkeysFile.parsestring(text.encode()), Segment(), confirms=False)


def _first_line(probe: Probe) -> str:
    return xml.opening(Probe(probe.head[:2000])).partition("\n")[0]


FORMATS = [
    Format("qt", "Qt Linguist", [".ts"], lambda probe: xml.root(probe).name == "TS", read_qt),
    Format(
        "qph",
        "Qt phrase book",
        [".qph"],
        lambda probe: xml.root(probe).name == "QPH",
        read_qt,
        role="memory",
    ),
    Format(
        "wordfast-tm",
        "Wordfast translation memory",
        [".txt"],
        lambda probe: bool(re.match(r"%.*\t%Wordfast", _first_line(probe))),
        read_wordfast,
        role="memory",
    ),
    Format(
        "catkeys",
        "Haiku catalog",
        [".catkeys"],
        lambda probe: probe.suffix == ".catkeys",
        read_catkeys,
        rank=2,
    ),
]
