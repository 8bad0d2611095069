"""Mends what CAT tools really write and XML forbids, and says what it mended."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html.entities import html5

from lxml import etree

from xliffeval.notices import Label, Notice

_CHARACTER_ERRORS = {
    etree.ErrorTypes.ERR_INVALID_CHAR,
    etree.ErrorTypes.ERR_UNDECLARED_ENTITY,
    etree.ErrorTypes.ERR_CDATA_NOT_FINISHED,
    etree.ErrorTypes.ERR_COMMENT_NOT_FINISHED,
    etree.ErrorTypes.ERR_DOCUMENT_END,
}
_UNDECLARED = re.compile(r"Namespace prefix ([\w.-]+) ")
# A raw NUL is left to fail: it marks a hole in the file, not a character that someone typed.
_SUSPECT = re.compile(
    rb"<!\[CDATA\[|\]\]>|<!--|-->|[\x01-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]"
    rb"|&(?!(?:amp|lt|gt|quot|apos);)(#[0-9]{1,7}|#x[0-9a-fA-F]{1,6}|\w{2,32});"
)
_VERBATIM = {b"<![CDATA[": b"]]>", b"<!--": b"-->"}
_CONTROLS = "characters that XML forbids (Word's breaks and hyphens were kept, others were dropped)"
_WORD = {0x0B: " ", 0x0C: " ", 0x0E: " ", 0x1E: "\u2011", 0x1F: "\u00ad"}
"""Word's line, page and column breaks, and its non-breaking and optional hyphens."""
_ENTITIES = "HTML entities such as &nbsp; (read as their characters)"


class Repair:
    """Does nothing until a parser's error has shown what the file needs."""

    def __init__(self) -> None:
        self._characters = False
        self._prefixes: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._first_lines: dict[str, int] = {}

    def takes_on(self, error: etree.XMLSyntaxError) -> bool:
        """Whether reading the file again could now get further."""
        if error.code == etree.ErrorTypes.NS_ERR_UNDEFINED_NAMESPACE:
            prefixes = set(_UNDECLARED.findall(error.msg)) - self._prefixes
            self._prefixes |= prefixes
            return bool(prefixes)
        if self._characters or error.code not in _CHARACTER_ERRORS:
            return False
        self._characters = True
        return True

    def declarations(self) -> bytes:
        """What the root element lacks."""
        missing = enumerate(sorted(self._prefixes))
        return "".join(f' xmlns:{name}="urn:x-undeclared:{n}"' for n, name in missing).encode()

    def applied(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        return self._mend(_whole_tokens(chunks)) if self._characters else chunks

    def warnings(self) -> Iterator[Notice]:
        for fault, count in self._counts.items():
            said = "Repaired {fault}: {count:,}, the first in line {line}."
            yield Notice("repaired", said, fault=fault, count=count, line=self._first_lines[fault])
        if self._prefixes:
            said = "Repaired XML prefixes that the file does not declare: {names}."
            yield Notice("repaired", said, names=Label(", ".join(sorted(self._prefixes))))

    def _mend(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        self._counts.clear()
        line, verbatim_until = 1, b""

        def mended(found: re.Match[bytes]) -> bytes:
            nonlocal verbatim_until
            token, reference = found[0], found[1]
            if token in _VERBATIM:
                verbatim_until = verbatim_until or _VERBATIM[token]
                return token
            if token.endswith(b">"):
                verbatim_until = b"" if token == verbatim_until else verbatim_until
                return token
            if reference and verbatim_until:
                return token
            fault, replacement = _replacement(token, reference)
            if fault:
                if fault not in self._counts:
                    self._first_lines[fault] = line + found.string.count(b"\n", 0, found.start())
                self._counts[fault] += 1
            return replacement

        for chunk in chunks:
            yield _SUSPECT.sub(mended, chunk)
            line += chunk.count(b"\n")


def _replacement(token: bytes, reference: bytes | None) -> tuple[str, bytes]:
    """The kind of fault, if it is one, and what to read instead."""
    if reference is None:
        code = ord(token.decode())
    elif reference.startswith(b"#"):
        code = int(reference[2:], 16) if reference.startswith(b"#x") else int(reference[1:])
    elif characters := html5.get(reference.decode() + ";"):
        return _ENTITIES, b"".join(b"&#%d;" % ord(character) for character in characters)
    else:
        return "", token
    if code in _WORD:
        return _CONTROLS, _WORD[code].encode()
    if (code < 0x20 and code not in (0x09, 0x0A, 0x0D)) or code in (0xFFFE, 0xFFFF):
        return _CONTROLS, b""
    return "", token


def _whole_tokens(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut anew after a ">", which is inside nothing that gets mended."""
    pending: list[bytes] = []
    for chunk in chunks:
        before, bracket, after = chunk.rpartition(b">")
        if bracket:
            yield b"".join([*pending, before, bracket])
            pending = []
        pending.append(after)
    yield b"".join(pending)
