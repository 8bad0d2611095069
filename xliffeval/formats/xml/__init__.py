"""The one way in which XML gets read: streamed, with no DTD and no entities, and never lossily.

Sound files go straight to the parser. When it stops at a fault that CAT tools are known to write,
the file is read again through a repair step, so streams must be seekable.
"""

import codecs
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple, TypeAlias

from lxml import etree

from xliffeval.errors import InputError
from xliffeval.formats.interface import HEAD_BYTES, Probe
from xliffeval.formats.xml.repair import Repair
from xliffeval.notices import Excerpt, Notice

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

_OPTIONS: dict[str, Any] = {
    "encoding": "utf-8",
    "load_dtd": False,
    "no_network": True,
    # Trados embeds the whole original document as one text node.
    "huge_tree": True,
    "collect_ids": False,
}
_ASIDES = rb"(?:\s++|<!--.*?-->|<\?.*?\?>)*+"
_PROLOG = re.compile(
    rb"(?P<declaration>\s*+(?:<\?xml\s.*?\?>)?+)"
    + _ASIDES
    + rb"(?P<doctype>(?:<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)?+)"
    + _ASIDES
    + rb"<(?:(?P<prefix>[\w.-]++):)?(?P<name>[\w.-]++)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rb"""\s+([^\s=<>]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!(?i:utf))([\w.-]+)""")
_MAX_PASSES = 8
_CHUNKS_AHEAD = 16


class Root(NamedTuple):
    """A file's root element, as far as its first bytes show it."""

    name: str = ""
    namespace: str = ""
    namespaces: frozenset[str] = frozenset()
    """All that it declares. Vendors are told apart by these."""
    version: str = ""


def root(probe: Probe) -> Root:
    """The root element. Its name is empty if the file is not XML."""
    return _root(probe.head)


def opening(probe: Probe) -> str:
    """The file's first bytes as text, for a dialect that its root does not give away."""
    return probe.head.decode(json.detect_encoding(probe.head), "replace")


@lru_cache(maxsize=1)
def _root(head: bytes) -> Root:
    head = opening(Probe(head)).encode()
    prolog = _PROLOG.match(head)
    if not prolog:
        return Root()
    attributes, end = {}, prolog.end()
    while attribute := _ATTRIBUTE.match(head, end):
        attributes[attribute[1].decode()] = attribute[3].decode()
        end = attribute.end()
    own = f"xmlns:{prolog['prefix'].decode()}" if prolog["prefix"] else "xmlns"
    return Root(
        prolog["name"].decode(),
        attributes.get(own, ""),
        frozenset(value for name, value in attributes.items() if name.startswith("xmlns")),
        attributes.get("version", ""),
    )


def elements(stream: BinaryIO, tags: Collection[str], warnings: list[str]) -> Iterator[Element]:
    """Each element with one of these tags ("{*}name" for any namespace), once it is complete.

    Its ancestors keep their attributes, but all that came before it is freed as the file goes by:
    take what you need at once, and do not ask for both an element and one inside it.
    """
    return _repaired(stream, lambda chunks: _pull(chunks, tags), warnings)


def parse(stream: BinaryIO, warnings: list[str]) -> Element:
    """The whole document with its comments, for a caller that will write it out again."""

    def whole(chunks: Iterable[bytes]) -> Iterator[Element]:
        parser = etree.XMLParser(strip_cdata=False, **_OPTIONS)
        for chunk in chunks:
            parser.feed(chunk)
        yield parser.close()

    (document,) = _repaired(stream, whole, warnings)
    return document


def damaged(line: int | None, template: str, **values: object) -> InputError:
    return InputError(Notice("damaged", "line {line}: " + template, line=line, **values))


def _repaired(
    stream: BinaryIO, read: Callable[[Iterable[bytes]], Iterator[Element]], warnings: list[str]
) -> Iterator[Element]:
    repair, start, done = Repair(), stream.tell(), 0
    for _ in range(_MAX_PASSES):
        try:
            for element in islice(read(_chunks(stream, start, repair)), done, None):
                done += 1
                yield element
        except etree.XMLSyntaxError as error:
            if not repair.takes_on(error):
                raise _refusal(error) from None
        else:
            warnings += repair.warnings()
            return
    raise damaged(1, "The XML has too many faults to repair. Export the file again.")


def _pull(chunks: Iterable[bytes], tags: Collection[str]) -> Iterator[Element]:
    # An event for every element costs a sixth of the parsing time. One instruction's event is
    # enough to get hold of the growing tree.
    parser = etree.XMLPullParser(["pi"], remove_comments=True, **_OPTIONS)
    parser.feed(b"<?handle?>")
    handle: Element | None = None
    unfinished: Element | None = None
    for chunk in _read_ahead(iter(chunks)):
        parser.feed(chunk)
        for _, instruction in parser.read_events():
            handle = instruction if handle is None else handle
        tree = None if handle is None else handle.getroottree().getroot()
        if tree is None:
            continue
        parents, earlier, unfinished = [], unfinished, tree
        # Only the last child at each level can still be growing.
        while unfinished is not None and not _has_tag(unfinished, tags):
            parents.append(unfinished)
            unfinished = next(reversed(unfinished), None)
        if unfinished is None or unfinished is not earlier:
            for element in tree.iter(*tags):
                if element is unfinished:
                    break
                yield element
            for parent in parents:
                del parent[:-1]
    yield from parser.close().iter(*tags)


def _read_ahead(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A new chunk makes glibc merge the freed nodes that the parser was about to use again."""
    while several := list(islice(chunks, _CHUNKS_AHEAD)):
        yield from several


def _has_tag(element: Element, tags: Collection[str]) -> bool:
    name = str(element.tag)
    return name in tags or "{*}" + name.rpartition("}")[2] in tags


def _chunks(stream: BinaryIO, start: int, repair: Repair) -> Iterator[bytes]:
    """The document in UTF-8, without its DOCTYPE, so that no parser ever sees a DTD."""
    stream.seek(start)
    rest = _utf8(stream)
    head = next(rest, b"")
    prolog = _PROLOG.match(head)
    if not prolog:
        raise damaged(1, "It is not XML, or is cut off at its start. Export the file again.")
    if b"<!ENTITY" in prolog["doctype"]:
        raise damaged(
            head.count(b"\n", 0, head.index(b"<!ENTITY")) + 1,
            "It declares XML entities, which are never expanded because they can "
            "exhaust memory or pull in other files. Export it again from its CAT tool.",
        )
    opening = [
        b"\n" * prolog["declaration"].count(b"\n"),
        head[prolog.end("declaration") : prolog.start("doctype")],
        b"\n" * prolog["doctype"].count(b"\n"),
        head[prolog.end("doctype") : prolog.end()],
        repair.declarations(),
        head[prolog.end() :],
    ]
    return repair.applied(chain([b"".join(opening)], rest))


def _utf8(stream: BinaryIO) -> Iterator[bytes]:
    head = stream.read(HEAD_BYTES)
    declared = _DECLARED.match(head)
    encoding = declared[1].decode() if declared else json.detect_encoding(head)
    chunks = chain([head], iter(lambda: stream.read(HEAD_BYTES), b""))
    if encoding in ("utf-8", "utf-8-sig"):
        yield next(chunks).removeprefix(codecs.BOM_UTF8)
        yield from chunks
        return
    try:
        # Unlike the incremental decoder, this refuses codecs that are no text encodings.
        with suppress(UnicodeError):
            b"<".decode(encoding)
        for text in codecs.iterdecode(chunks, encoding):
            yield text.encode()
    except LookupError:
        said = "The encoding {name} is unknown. Save it as UTF-8."
        raise damaged(1, said, name=encoding) from None
    except UnicodeError:
        said = "It is cut off, or its text is not valid {name}. Export the file again."
        raise InputError(Notice("damaged", said, name=encoding)) from None


def _refusal(error: etree.XMLSyntaxError) -> InputError:
    if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
        return damaged(error.lineno, "The text is not valid UTF-8. Save it as UTF-8.")
    detail = Excerpt(re.sub(r",? line \d+, column \d+$", "", error.msg).strip()[:200])
    if "Excessive depth" in detail:
        cause = "Elements are nested more than 2,048 deep, which no CAT tool does"
    elif re.search("Premature end|Couldn't find end|not finished|not terminated", detail):
        cause = "The file is cut off before its end ({detail})"
    else:
        cause = "The XML is damaged or cut off ({detail})"
    return damaged(error.lineno, cause + ". Export or download the file again.", detail=detail)
