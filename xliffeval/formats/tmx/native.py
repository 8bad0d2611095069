"""A TM's units as its file had them, kept beside the rows so that TMX to TMX loses nothing."""

import re
from collections.abc import Sequence

from lxml import etree

from xliffeval.formats.xml import XML_LANG, Element

COLUMNS = UNIT, TARGET, NUMBER, HEADER = ("_tmx", "_tmx_target", "_tmx_unit", "_tmx_header")
"""The unit up to the end of its source, the target's variant, the number of a unit that has several
rows, and in a file's first row its header."""

_NAMESPACE = re.compile(r' xmlns="[^"]*"')


def serialized(element: Element) -> str:
    text = etree.tostring(element, encoding="unicode", with_tail=False)
    return _NAMESPACE.sub("", text, count=1) if str(element.tag)[0] == "{" else text


def copies(
    unit: Element, variants: Sequence[Element], rows: Sequence[tuple[int, int | None]]
) -> list[tuple[str, str]]:
    """The UNIT and TARGET of each row, which is the positions of its source and its target."""
    for variant in variants:
        if (language := variant.get("lang")) is not None:
            del variant.attrib["lang"]
            variant.set(XML_LANG, variant.get(XML_LANG, language))
    if (
        len(variants) == 2
        and rows == [(0, 1)]
        and not unit.get("srclang")
        and unit[-1] is variants[1]
    ):
        start, tag, target = serialized(unit).rpartition("<tuv")
        if target.endswith("</tu>"):
            return [(start, tag + target[:-5])]
    bare = etree.Element("tu", unit.attrib)
    if unit.get("srclang") not in (None, "*all*"):
        bare.set("srclang", variants[rows[0][0]].get(XML_LANG, ""))
    bare.text = "\n"
    parts = (serialized(part) + "\n" for part in unit.iterchildren("{*}note", "{*}prop"))
    start = serialized(bare).removesuffix("</tu>") + "".join(parts)
    texts = [serialized(variant) + "\n" for variant in variants]
    return [
        (start + texts[source], "" if target is None else texts[target]) for source, target in rows
    ]
