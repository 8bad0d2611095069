"""What plain XLIFF holds as text although it is none: an editor's indentation, and HTML."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from xliffeval.formats.xml import XML_SPACE, Element
from xliffeval.text import Tag

_BREAK = re.compile(r"(?<![ \t\r])[ \t\r]*+\n[ \t\r\n]*+")
_INDENTED = re.compile(r"\n[ \t]")
_HTML = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<(?P<code>script|style)\b(?:(?!<(?P=code)).)*?</(?P=code)>"
    r"""|</?(?P<name>[a-z][\w:-]*+)(?:\s(?:[^<>"']|"[^<"]*+"|'[^<']*+')*+)?/?>"""
    r"|&(?:nbsp|ensp|emsp|thinsp|#160|#xa0);",
    re.IGNORECASE | re.DOTALL,
)


def is_indented(runs: Sequence[str | Tag], element: Element) -> bool:
    texts = [run for run in runs if isinstance(run, str)]
    framed = bool(texts) and texts[0].startswith("\n") and texts[-1].endswith("\n")
    if not framed and not any(map(_INDENTED.search, texts)):
        return False
    said = (holder.get(XML_SPACE) for holder in (element, *element.iterancestors()))
    return next(filter(None, said), None) != "preserve"


def without_indentation(runs: Sequence[str | Tag]) -> Iterator[str | Tag]:
    """A line break with its indentation is a space, or nothing at either end."""
    for place, run in enumerate(runs):
        if isinstance(run, Tag):
            yield run
            continue
        lines = _BREAK.split(run)
        first = place == 0 and not lines[0]
        last = place == len(runs) - 1 and not lines[-1]
        if text := " ".join(lines[first : len(lines) - last]):
            yield text


def with_html_tags(runs: Sequence[str | Tag]) -> Iterator[str | Tag]:
    for run in runs:
        if isinstance(run, Tag):
            yield run
            continue
        end = 0
        for found in _HTML.finditer(run):
            if tag := _tag(found[0], found["name"]):
                yield from filter(None, (run[end : found.start()], tag))
                end = found.end()
        if end < len(run):
            yield run[end:]


@lru_cache(maxsize=4096)
def _tag(code: str, name: str | None) -> Tag | None:
    """`<Enter>` is text."""
    from lxml.html import defs

    name = (name or "").lower()
    if name and name not in defs.tags and "-" not in name and ":" not in name:
        return None
    if code.startswith("</"):
        return Tag("close", code)
    alone = not name or name in defs.empty_tags or code.endswith("/>")
    return Tag("empty" if alone else "open", code)
