"""Writes the segment table as TMX 1.4b. What TMX has no place for goes into `prop`s."""

from collections.abc import Iterable
from typing import BinaryIO

import polars as pl

from xliffeval.columns import LANGUAGES
from xliffeval.errors import OutputError
from xliffeval.formats.tmx import native
from xliffeval.formats.tmx.props import OURS, spell_suggestions
from xliffeval.formats.xml import carried
from xliffeval.formats.xml.column_writer import (
    attribute_list,
    batches,
    escaped,
    joined,
    spelled,
    whole,
    write_rows,
)
from xliffeval.formats.xml.markup import CHARACTER
from xliffeval.formats.xml.markup_writer import (
    DECLARATION,
    Placed,
    Speller,
    attributes,
    escape,
    type_of,
)
from xliffeval.languages import writable
from xliffeval.notices import Notice
from xliffeval.segment import with_missing
from xliffeval.version import __version__

_HEADER = {
    "creationtool": "xliffeval",
    "creationtoolversion": __version__,
    "segtype": "sentence",
    "o-tmf": carried.NAMESPACE,
    "adminlang": "en",
    "datatype": "plaintext",
}
_TIME = "%Y%m%dT%H%M%SZ"
_NO_LANGUAGE = Notice(
    "no-language",
    "A TMX needs both languages of every segment, or no tool can import it. Give them with "
    "--source-lang and --target-lang.",
)


def write(table: pl.DataFrame, stream: BinaryIO) -> None:
    write_batches([table], stream)


def write_batches(tables: Iterable[pl.DataFrame], stream: BinaryIO) -> None:
    """The header is made from the first table."""
    source_lang, last = None, None
    for table in tables:
        if source_lang is None:
            source_lang = _write_header(with_missing(table), stream)
        for rows in batches(table):
            # The rows of a multilingual unit become one unit again.
            start, target = _parts(rows, source_lang)
            key = native.unit_keys(rows)
            continues = key.eq(key.shift(1, fill_value=last or "")).fill_null(False)
            # A unit is closed only once the next is known to be another.
            is_first = pl.int_range(pl.len()) == (0 if last is None else -1)
            start = joined(pl.when(~is_first).then(pl.lit("</tu>\n")), start)
            write_rows(rows, stream, joined(pl.when(~continues).then(start), target))
            last = key[-1] or ""
    stream.write(b"</body>\n</tmx>\n" if last is None else b"</tu>\n</body>\n</tmx>\n")


def _write_header(table: pl.DataFrame, stream: BinaryIO) -> str:
    """Returns its source language."""
    sources = {writable(code) for code in table["source_lang"].unique()}
    source_lang = (sources.pop() if len(sources) == 1 else None) or "*all*"
    header = native.header(table, _HEADER, source_lang)
    stream.write(f'{DECLARATION}<tmx version="1.4">\n{header}\n<body>\n'.encode())
    return source_lang


def _parts(rows: pl.DataFrame, source_lang: str) -> tuple[pl.Expr, pl.Expr]:
    """Each unit up to the end of its source, and its target's variant."""
    if native.UNIT not in rows:
        return _built(rows, source_lang)
    kept = pl.col(native.UNIT), pl.col(native.TARGET)
    if not rows[native.UNIT].has_nulls():
        return kept
    start, target = _built(rows, source_lang)
    return pl.coalesce(kept[0], start), pl.coalesce(kept[1], target)


def _built(rows: pl.DataFrame, header_lang: str) -> tuple[pl.Expr, pl.Expr]:
    source_lang, target_lang = (_language(rows, name) for name in LANGUAGES)
    unit = {
        "tuid": pl.col("id"),
        "srclang": pl.when(source_lang != header_lang).then(source_lang),
        "changeid": pl.col("translator"),
        "changedate": pl.col("modified").dt.strftime(_TIME),
    }
    if {"_created", "_stamps"} <= set(rows.columns):
        # Other tools' first stamps mean something else than a TM's.
        is_like_a_tm = pl.col("_stamps") == "end"
        unit["creationdate"] = pl.when(is_like_a_tm).then(pl.col("_created").dt.strftime(_TIME))
        if "_created_by" in rows:
            unit["creationid"] = pl.when(is_like_a_tm).then("_created_by")
    source, target, _ = spelled(rows, ("source", "target"), _Speller)
    start = joined(
        "<tu",
        attribute_list(unit),
        ">",
        whole("\n  <note>", escaped(pl.col("comments")), "</note>"),
        _props(rows, "id", "translator"),
        *('\n  <tuv xml:lang="', source_lang, '"><seg>', source, "</seg></tuv>"),
    )
    return start, joined('\n  <tuv xml:lang="', target_lang, '"><seg>', target, "</seg></tuv>\n")


def _language(rows: pl.DataFrame, name: str) -> pl.Expr:
    built = rows.filter(pl.col(native.UNIT).is_null()) if native.UNIT in rows else rows
    codes = {code: writable(code) for code in built[name].unique()}
    if None in codes.values():
        raise OutputError(_NO_LANGUAGE)
    return pl.col(name).replace(codes)


def _props(rows: pl.DataFrame, *without: str) -> pl.Expr:
    values = carried.spell(rows) | spell_suggestions(rows)
    if "modified" in values:
        is_exact = pl.col("modified").dt.microsecond() > 0
        values["modified"] = pl.when(is_exact).then(values["modified"])
    props = (
        whole(f'\n  <prop type="{OURS}{name}">', escaped(value), "</prop>")
        for name, value in values.items()
        if name not in without
    )
    return joined("", *props)


def amended(table: pl.DataFrame, props: bool, texts: pl.Expr) -> pl.DataFrame:
    """Brings the units that were kept as read up to date: our props, and some rows' texts."""
    if native.UNIT not in table:
        return table
    if props:
        table = native.with_props(table, OURS, _props(table, "id"))
    if table.select(texts.any()).item():
        source, target, _ = spelled(table, ("source", "target"), _Speller)
        table = native.with_texts(table, texts, source, target)
    return table


class _Speller(Speller):
    character = '<ph type="' + CHARACTER + '">U+{code:04X}</ph>'

    def element(self, placed: Placed) -> str:
        tag, id, paired = placed
        values: dict[str, object] = {"x": id, "type": type_of(tag, "x-")}
        if tag.kind == "empty":
            name = "ph"
        elif not paired:
            name, values["pos"] = "it", "begin" if tag.kind == "open" else "end"
        elif tag.kind == "open":
            name, values["i"] = "bpt", id
        else:
            name, values = "ept", {"i": id}
        return f"<{name}{attributes(values)}>{escape(tag.code)}</{name}>"
