"""Writes the segment table as XLIFF 1.2 or XLIFF 2.1, one unit for each row."""

from typing import BinaryIO

import polars as pl

from xliffeval.errors import OutputError
from xliffeval.formats.xliff import standard, version2
from xliffeval.formats.xml import carried
from xliffeval.formats.xml.column_writer import (
    attribute_list,
    batches,
    escaped,
    joined,
    mapped,
    spelled,
    whole,
    write_rows,
)
from xliffeval.formats.xml.markup_writer import DECLARATION, Placed, Speller, attributes, type_of
from xliffeval.languages import writable
from xliffeval.notices import Notice
from xliffeval.segment import Origin, with_missing

_STATES: dict[str | None, tuple[str | None, str | None]] = {
    None: (None, None),
    "untranslated": ("needs-translation", "initial"),
    "draft": (standard.DRAFT, "initial"),
    "confirmed": ("translated", "translated"),
    "reviewed": ("signed-off", "reviewed"),
}
"""Each status in XLIFF 1.2 and in 2.1."""
_ROOT_2 = {
    "xmlns": "urn:oasis:names:tc:xliff:document:2.0",
    "xmlns:mtc": version2.MTC[1:-1],
    "xmlns:mda": version2.MDA[1:-1],
    "version": "2.1",
}
_FILE = ("document", "source_lang", "target_lang")
_OFFER = ("origin", "match", "_provider")
_TRANSLATE = pl.when("locked").then(pl.lit("no"))


def write_1(table: pl.DataFrame, stream: BinaryIO) -> None:
    namespaces = {"xmlns": "urn:oasis:names:tc:xliff:document:1.2", "xmlns:xe": carried.NAMESPACE}
    stream.write(f'{DECLARATION}<xliff version="1.2"{attributes(namespaces)}>\n'.encode())
    if table.is_empty():
        stream.write(f"{_file_1(None, None, None)}</body></file>\n".encode())
    for rows in batches(_in_files(table)):
        start = pl.when("_first").then(mapped(rows, _file_1, *_FILE))
        end = pl.when("_last").then(pl.lit("</body></file>\n"))
        write_rows(rows, stream, joined(start, _units_1(rows), end))
    stream.write(b"</xliff>\n")


def _file_1(document: str | None, source_lang: str | None, target_lang: str | None) -> str:
    file = {
        "original": document or "",
        "source-language": writable(source_lang) or "und",
        "target-language": writable(target_lang),
        "datatype": "plaintext",
    }
    return f"<file{attributes(file)}><body>\n"


def write_2(table: pl.DataFrame, stream: BinaryIO) -> None:
    if table.is_empty():
        raise OutputError(
            Notice("empty", "XLIFF 2.1 needs at least one segment, and there is none to write.")
        )
    table = _in_files(table)
    held = table.select(_FILE[1:]).unique(maintain_order=True).rows()
    pair, *others = dict.fromkeys(tuple(writable(code) or "und" for code in pair) for pair in held)
    if others:
        said = (
            "XLIFF 2.1 holds one language pair, and there are {one} and {other}. "
            "Use --split-by target_lang, or write XLIFF 1.2."
        )
        one, other = map(" to ".join, (pair, others[0]))
        raise OutputError(Notice("several pairs", said, one=one, other=other))
    root = {**_ROOT_2, "srcLang": pair[0], "trgLang": pair[1]}
    stream.write(f"{DECLARATION}<xliff{attributes(root)}>\n".encode())
    file = {"id": whole("f", pl.col("_file")), "original": pl.col("document").fill_null("")}
    start = pl.when("_first").then(
        joined("<file", attribute_list(file), ' xml:space="preserve">\n')
    )
    end = pl.when("_last").then(pl.lit("</file>\n"))
    for rows in batches(table):
        write_rows(rows, stream, joined(start, _units_2(rows), end))
    stream.write(b"</xliff>\n")


def _in_files(table: pl.DataFrame) -> pl.DataFrame:
    """A `file` is a run of rows that share a document and languages. `_id` is valid there."""
    table = with_missing(table).with_columns(_file=pl.struct(_FILE).rle_id() + 1)
    file, is_valid = pl.col("_file"), pl.col("id").str.contains(r"^[A-Za-z0-9._:-]+$")
    number = pl.int_range(1, pl.len() + 1).over("_file")
    table = table.with_columns(
        _first=file.is_first_distinct(),
        _last=file.is_last_distinct(),
        _id=pl.when(is_valid).then("id").otherwise(number.cast(pl.String)),
        _provider=pl.when(origin="mt").then("engine").otherwise("tm" if "tm" in table else None),
    )
    while (taken := ~table.select("_file", "_id").to_struct().is_first_distinct()).any():
        table = table.with_columns(
            _id=joined(pl.col("_id"), pl.when(taken).then(whole("-", number)))
        )
    return table


def _carried(rows: pl.DataFrame) -> dict[str, pl.Expr]:
    """Without what the standard holds: a tool that edits the file keeps only that up to date."""
    values = carried.spell(rows)
    wanted = {"id": pl.col("id") != pl.col("_id"), "locked": pl.col("locked")}
    return {
        name: pl.when(wanted[name]).then(value) if name in wanted else value
        for name, value in values.items()
        if name not in ("document", "status")
    }


def _units_1(rows: pl.DataFrame) -> pl.Expr:
    unit = {"id": pl.col("_id"), "xml:space": pl.lit("preserve"), "translate": _TRANSLATE}
    unit |= {f"xe:{name}": value for name, value in _carried(rows).items()}
    source, target, suggestion, _ = spelled(rows, ("source", "target", "suggestion"), Speller)
    state = mapped(rows, _state_1, "status", "origin", "match")
    offer = mapped(rows, lambda *made: attributes(standard.offer_attributes(*made)), *_OFFER)
    has_target = pl.col("target").is_not_null() | pl.col("status").is_not_null()
    return joined(
        *("<trans-unit", attribute_list(unit), ">\n  <source>", source, "</source>"),
        pl.when(has_target).then(joined("\n  <target", state, ">", target, "</target>")),
        whole("\n  <note>", escaped(pl.col("comments")), "</note>"),
        whole("\n  <alt-trans", offer, "><target>", suggestion, "</target></alt-trans>"),
        "\n</trans-unit>\n",
    )


def _state_1(status: str | None, origin: Origin | None, match: int | None) -> str:
    state = {"state": _STATES[status][0], "state-qualifier": standard.qualifier(origin, match)}
    return attributes(state)


class _Speller2(Speller):
    character = '<cp hex="{code:04X}"/>'

    def __init__(self) -> None:
        super().__init__()
        self._codes: dict[str, str] = {}

    def element(self, placed: Placed) -> str:
        tag, id, paired = placed
        name = {"open": "sc", "close": "ec", "empty": "ph"}[tag.kind]
        kind = type_of(tag, "")
        values = {
            "startRef" if paired and name == "ec" else "id": id,
            "isolated": None if paired or name == "ph" else "yes",
            "type": kind and "other",
            "subType": kind,
            "dataRef": self._codes.setdefault(tag.code, f"d{len(self._codes) + 1}")
            if tag.code
            else None,
        }
        return f"<{name}{attributes(values)}/>"

    def data(self) -> str:
        data = "".join(
            f'<data id="{id}">{self.run(code)}</data>' for code, id in self._codes.items()
        )
        return data and f"<originalData>{data}</originalData>"


def _units_2(rows: pl.DataFrame) -> pl.Expr:
    source, target, data = spelled(rows, ("source", "target"), _Speller2)
    has_target = pl.col("target").is_not_null() | pl.col("status").is_in(["confirmed", "reviewed"])
    metas = joined(
        "",
        *(
            whole(f'<mda:meta type="{name}">', escaped(value), "</mda:meta>")
            for name, value in _carried(rows).items()
        ),
    )
    group = f'\n  <mda:metadata><mda:metaGroup category="{carried.NAMESPACE}#1">'
    state = mapped(rows, lambda status: attributes({"state": _STATES[status][1]}), "status")
    return joined(
        *("<unit", attribute_list({"id": pl.col("_id"), "translate": _TRANSLATE}), ">"),
        _matches(rows) if rows["suggestion"].count() else "",
        whole(group, metas.replace("", None), "</mda:metaGroup></mda:metadata>"),
        whole("\n  <notes><note>", escaped(pl.col("comments")), "</note></notes>"),
        whole("\n  ", data.replace("", None)),
        *('\n  <segment id="s"', state, "><source>", source, "</source>"),
        pl.when(has_target).then(joined("<target>", target, "</target>")),
        "</segment>\n</unit>\n",
    )


def _matches(rows: pl.DataFrame) -> pl.Expr:
    source, suggestion, data = spelled(rows, ("source", "suggestion"), _Speller2)
    offer = mapped(rows, lambda *made: attributes(version2.match_attributes(*made)), *_OFFER)
    return whole(
        joined('\n  <mtc:matches><mtc:match ref="#s"', offer, ">", data, "<source>", source),
        *("</source><target>", suggestion, "</target></mtc:match></mtc:matches>"),
    )
