"""The units in which reports mark what changed between a suggestion and its post-edit."""

from xliffeval.text import UNSPACED

_LETTER = rf"[^\s\p{{P}}\p{{S}}{UNSPACED}]"
_TAG_OR_BRACE = r"\{\{|\}\}|\{[0-9]+\}"
_SPACE = rf"[^\S ]| (?!{_LETTER})|(?<!{_LETTER}) "

TOKEN = rf"({_LETTER}+|{_TAG_OR_BRACE}|\S\p{{M}}*|{_SPACE})"
"""A pattern that Python's `regex` and JavaScript read alike, for texts as the table spells them.

A token is a word, a tag, a punctuation mark, a character of an unspaced script or a space. The
single space between two words is none, or such spaces would be matched in place of words.
"""
