"""The units in which reports mark what changed between a suggestion and its post-edit."""

from xliffeval.text import UNSPACED

_WORD = rf"[^\s\p{{P}}\p{{S}}{UNSPACED}]+"
_SIGN = rf" ?(?:\{{\{{|\}}\}}|\{{[0-9]+\}}|[\p{{P}}\p{{S}}{UNSPACED}]\p{{M}}*) ?"
_ODD_SPACE = r"\s{2,}|[^\S ]|^ | $"

TOKEN = f"({_WORD}|{_SIGN}|{_ODD_SPACE})"
"""A pattern that Python's `regex` and JavaScript read alike, for texts as the table spells them.

The single space between two words is no token, or such spaces would be matched in place of words.
A space beside a tag, a punctuation mark or a character of an unspaced script is part of that token,
so that every change of spacing shows.
"""
