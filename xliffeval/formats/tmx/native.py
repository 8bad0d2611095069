"""A TM's units as its file had them, kept beside the rows so that TMX to TMX loses nothing."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl
from lxml import etree

from xliffeval.formats.xml import Element

COLUMNS = UNIT, TARGET, NUMBER, HEADER = ("_tmx", "_tmx_target", "_tmx_unit", "_tmx_header")
"""The unit up to the end of its source, the target's variant, the number of a unit that has several
rows, and in a file's first row its header."""

_NAMESPACE = re.compile(r' xmlns="[^"]*"')


def serialized(element: Element) -> str:
    text = etree.tostring(element, encoding="unicode", with_tail=False)
    return _NAMESPACE.sub("", text, count=1) if str(element.tag)[0] == "{" else text


class Row(NamedTuple):
    """One of a unit's rows. `source` and `target` are positions among its variants."""

    source: int
    target: int | None
    source_lang: str | None
    target_lang: str | None
    suffix: str
    """Of its id, where the unit has several rows in one language."""


def copies(
    unit: Element, variants: Sequence[Element], rows: Sequence[Row]
) -> list[tuple[str, str]]:
    """The UNIT and TARGET of each row."""
    if len(variants) == 2 and rows[0].target == 1 and unit[-1] is variants[1]:
        start, tag, target = serialized(unit).rpartition("<tuv")
        if target.endswith("</tu>") and unit.get("srclang") in (None, rows[0].source_lang):
            return [(start, tag + target[:-5])]
    bare = etree.Element("tu", unit.attrib)
    if unit.get("srclang") not in (None, "*all*"):
        bare.set("srclang", rows[0].source_lang or "")
    bare.text = "\n"
    parts = (serialized(part) + "\n" for part in unit.iterchildren("{*}note", "{*}prop"))
    start = serialized(bare).removesuffix("</tu>") + "".join(parts)
    texts = [serialized(variant) + "\n" for variant in variants]
    return [(start + texts[r.source], "" if r.target is None else texts[r.target]) for r in rows]


def with_headers(table: pl.DataFrame) -> pl.DataFrame:
    """Each kept unit with its file's HEADER, so that any rows can be left out."""
    if HEADER not in table:
        return table
    return table.with_columns(pl.col(HEADER).cast(pl.String).forward_fill().over("file"))


def unit_keys(rows: pl.DataFrame) -> pl.Series:
    """The same for the rows that came from one unit. Null for a unit of one row."""
    if NUMBER not in rows or not rows[NUMBER].count():
        return pl.Series(dtype=pl.String).clear(rows.height)
    return rows.select(
        pl.concat_str(NUMBER, pl.col("file", UNIT).hash(), separator=" ")
    ).to_series()


def header(table: pl.DataFrame, ours: Mapping[str, str], source_lang: str) -> str:
    """One TM's own header. Of several, their props: Trados defines its fields there."""
    kept = table[HEADER].unique(maintain_order=True).to_list() if HEADER in table else [None]
    headers = [etree.fromstring(text) for text in kept if text]
    # How a tool reads the units' props depends on the format that the header names.
    is_alike = len({other.get("o-tmf") for other in headers}) == 1 and None not in kept
    merged = etree.Element("header", ours)
    merged.attrib.update(headers[0].items() if is_alike else ())
    has_own = "srclang" in merged.attrib
    # Units that name another source, or lack this one, do not change what the others' is.
    stands = source_lang == "*all*" and len({other.get("srclang") for other in headers}) == 1
    if merged.get("srclang", "").lower() != source_lang.lower() and not (stands and has_own):
        merged.set("srclang", source_lang)
    parts = dict.fromkeys(serialized(part) for other in headers for part in other.iterchildren("*"))
    merged.text = "\n" if parts else None
    return serialized(merged).replace("</header>", "\n".join([*parts, "</header>"]))


def with_props(table: pl.DataFrame, prefix: str, props: pl.Expr) -> pl.DataFrame:
    """With these in place of the props whose names start with the prefix."""
    old = rf'\s*<prop type="{prefix}[^>]*?(/>|>[^<]*</prop>)'
    parts = pl.col(UNIT).str.replace_all(old, "").str.splitn("<tuv", 2).struct
    unit = pl.concat_str(parts[0], props, pl.lit("<tuv"), parts[1])
    return table.with_columns(unit.alias(UNIT))


def with_texts(table: pl.DataFrame, rows: pl.Expr, *texts: pl.Series) -> pl.DataFrame:
    """With this source and target in these rows."""
    for name, text in zip((UNIT, TARGET), texts, strict=True):
        around = pl.col(name).str.extract_groups(r"(?s)^(.*?)<seg\b.*(</tuv>.*)$").struct
        seg = pl.lit("<seg>") + pl.lit(text).fill_null("") + "</seg>"
        changed = pl.when(rows).then(pl.concat_str(around[0], seg, around[1]))
        table = table.with_columns(pl.coalesce(changed, name).alias(name))
    return table
