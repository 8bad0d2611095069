"""The key by which a row of our tables finds its segment again. It holds digests only."""

import re
from hashlib import blake2b
from typing import NamedTuple
from unicodedata import normalize

KEY = re.compile(r"k1-([0-9a-f]{12})-([0-9a-f]{6})-([0-9a-f]{12})")


class Key(NamedTuple):
    place: str
    file: str
    target: str
    """Of the text as it went out, which tells who has changed it since."""

    def __str__(self) -> str:
        return "-".join(["k1", *self])


def base_name(file: str | None) -> str:
    return re.split(r"[/\\]", file or "")[-1]


def place_digest(document: str | None, language: str | None, id: str | None) -> str:
    return _digest("\0".join(part or "" for part in (document, language, id)), 6)


def file_digest(file: str | None) -> str:
    return _digest(base_name(file), 3)


def text_digest(text: str) -> str:
    """The same however its accents are composed, which some programs change."""
    return _digest(normalize("NFC", text), 6)


def _digest(text: str, size: int) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()
