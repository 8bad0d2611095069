"""Suggestions and post-edits as Excel's rich text, with their changes marked."""

from unicodedata import is_normalized, normalize

import regex
from rapidfuzz.distance import Indel

from xliffeval.report.changes import TOKEN

# Unicode sets these two aside for a program's own use.
CHANGE, KEEP = "\ufdd0", "\ufdd1"

_split = regex.compile(TOKEN).split


def marked(suggestion: str, target: str) -> tuple[str, str]:
    """Both texts, with each run that the other lacks between CHANGE and KEEP."""
    before, after = _split(suggestion), _split(target)
    for block in Indel.opcodes(_tokens(suggestion, before), _tokens(target, after)).as_list():
        action, start, end, new_start, new_end = block
        if action != "equal":
            parts = before if action == "delete" else after
            start, end = (start, end) if action == "delete" else (new_start, new_end)
            parts[2 * start] += CHANGE
            parts[2 * end - 1] += KEEP
    return "".join(before), "".join(after)


def _tokens(text: str, parts: list[str]) -> list[str]:
    """Splitting gives gaps and tokens in turn."""
    tokens = parts[1::2]
    return tokens if is_normalized("NFC", text) else [normalize("NFC", token) for token in tokens]
