"""What changed between a suggestion and its post-edit, in the units that reports mark."""

from itertools import pairwise
from unicodedata import is_normalized, normalize

import regex
from rapidfuzz.distance import Indel

from xliffeval.text import UNSPACED

_LETTER = rf"[^\s\p{{P}}\p{{S}}{UNSPACED}]"
_TAG_OR_BRACE = r"\{\{|\}\}|\{[0-9]+\}"
_SPACE = rf"[^\S ]| (?!{_LETTER})|(?<!{_LETTER}) "

TOKEN = rf"({_LETTER}+|{_TAG_OR_BRACE}|\S\p{{M}}*|{_SPACE})"
"""A pattern that Python's `regex` and JavaScript read alike, for texts as the table spells them.

A token is a word, a tag, a punctuation mark, a character of an unspaced script or a space. The
single space between two words is none, or such spaces would be matched in place of words.
"""
_split = regex.compile(TOKEN).split


def runs(before: str, after: str) -> tuple[list[str], list[str]]:
    """Each text in pieces, of which every second is missing from the other text."""
    old, new = _split(before), _split(after)
    steps = Indel.opcodes(_tokens(before, old), _tokens(after, new)).as_list()
    removed = [(start, end) for action, start, end, _, _ in steps if action == "delete"]
    added = [(start, end) for action, _, _, start, end in steps if action == "insert"]
    return _cut(old, removed), _cut(new, added)


def _tokens(text: str, parts: list[str]) -> list[str]:
    """Splitting gives gaps and tokens in turn."""
    tokens = parts[1::2]
    return tokens if is_normalized("NFC", text) else [normalize("NFC", token) for token in tokens]


def _cut(parts: list[str], spans: list[tuple[int, int]]) -> list[str]:
    places = [place for start, end in spans for place in (2 * start + 1, 2 * end)]
    return ["".join(parts[start:end]) for start, end in pairwise([0, *places, len(parts)])]
