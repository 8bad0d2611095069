"""Gettext PO. What PO has no place for is written to one JSON comment on each message."""

import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import polars as pl

from xliffeval.columns import SCHEMA
from xliffeval.errors import InputError
from xliffeval.formats.interface import Format, Probe, Reading
from xliffeval.formats.lines import to_text
from xliffeval.formats.tables.records import from_records
from xliffeval.formats.toolkit import forms, parsing
from xliffeval.notices import Notice
from xliffeval.segment import Segment, from_table, with_missing

_MARK = "#. xliffeval-1: "
_CHARSET = r'(?m)^("Content-Type:[^"]{0,40}charset= ?)([\w-]+)'
_NOT_IN_COMMENT = ("file", "source", "target", "band", "excluded")
_EMPTY = "_empty"
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def claims(probe: Probe) -> bool:
    first = rb'(\xef\xbb\xbf)?(\s*+#.*+)*+\s*+msg(id|ctxt)\s+"'
    return probe.suffix in (".po", ".pot") or bool(re.match(first, probe.head))


def read(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    from translate.storage.pypo import pofile

    with parsing("PO"):
        data = _as_utf8(stream.read(), reading)
        last = data.rstrip().rpartition(b"\n")[2].strip()
        if not re.fullmatch(rb'(?s)#.*|(msgstr(\[\d+\])?\s*)?"([^"\\]|\\.)*+"', last):
            raise InputError(Notice("damaged", "the PO file is empty or cut off. Export it again."))
        records = dict(enumerate(_records(pofile.parsestring(data)), 1))
    return from_table(from_records(records, Reading())) if records else iter(())


def _as_utf8(data: bytes, reading: Reading) -> bytes:
    """The toolkit follows a declared charset only if the header itself is not ASCII."""
    declared = re.search(_CHARSET.encode(), data)
    if declared and not declared[2].lower().startswith((b"utf", b"charset")):
        text = data.decode(declared[2].decode())
    else:
        text = to_text(data, reading.warnings)
    # It also stops, without a word, where the kind of line end changes.
    return re.sub(_CHARSET, r"\1UTF-8", re.sub(r"\r+\n?", "\n", text), count=1).encode()


def _records(store: Any) -> Iterator[dict[str, Any]]:
    header = store.parseheader()
    name = header.get("Last-Translator", "").partition("<")[0].strip()
    common = {
        "source_lang": header.get("X-Source-Language"),
        "target_lang": header.get("Language"),
        "translator": None if name in ("FULL NAME", "Automatically generated") else name,
    }
    messages = (u for u in store.units if not (u.isheader() or u.isobsolete() or u.isblank()))
    for number, unit in enumerate(messages, 1):
        if not unit.msgstr:
            said = "message {number} has no msgstr. Export the file again."
            raise InputError(Notice("damaged", said, number=number))
        marked = [line for line in unit.automaticcomments if line.startswith(_MARK)]
        kept = json.loads(marked[0].removeprefix(_MARK)) if marked else None
        for form in forms(unit, Segment(id=str(number)), confirms=False):
            texts = {"source": form.source, "target": form.target}
            if kept is None:
                own = {"id": form.id, "status": form.status, "comments": unit.getnotes()}
                own |= {"suggestion": form.suggestion}
                yield common | own | texts | {"origin": "unknown", **(form.extra or {})}
                continue
            record = {"origin": "unknown"} | kept | texts
            # Someone may have translated or confirmed the message since it was written.
            was_empty, was_draft = record.pop(_EMPTY, False), record.get("status") == "draft"
            if was_empty != (not form.target) or was_draft != unit.isfuzzy():
                record["status"] = form.status
            yield record


def write(table: pl.DataFrame, stream: BinaryIO) -> None:
    """Each row becomes one message. Tags are `{1}`, and the comment holds their native code."""
    table = with_missing(table, {**SCHEMA, "context": pl.String()}).with_columns(
        pl.col("context").cast(pl.String), pl.col("stage").replace("translation", None)
    )
    header = "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n"
    header += "Content-Transfer-Encoding: 8bit\n"
    for key, column in (("Language", "target_lang"), ("X-Source-Language", "source_lang")):
        codes = table[column].drop_nulls().unique()
        if len(codes) == 1:
            header += f"{key}: {re.sub(r'[^A-Za-z0-9]', '_', codes[0])}\n"
    lines = "".join(f'"{line}\\n"\n' for line in header.splitlines())
    stream.write(f'msgid ""\nmsgstr ""\n{lines}'.encode())
    for part in table.with_columns(_contexts(table).alias("_context")).iter_slices(20_000):
        stream.write(part.select(_message(part).str.join()).item().encode())


def _contexts(table: pl.DataFrame) -> pl.Series:
    """Gettext refuses two messages with one context and source, and takes "" for the header."""
    taken: set[tuple[str | None, str | None]] = {(None, None)}
    contexts = []
    for row, (context, source) in enumerate(table.select("context", "source").iter_rows(), 1):
        while (context, source) in taken:
            context = f"{context or 'row'} {row}"
        taken.add((context, source))
        contexts.append(context)
    return pl.Series(contexts, dtype=pl.String)


def _message(table: pl.DataFrame) -> pl.Expr:
    def line(keyword: str, text: pl.Expr) -> pl.Expr:
        escaped = text.str.replace_many(list(_ESCAPES), list(_ESCAPES.values()))
        # A line that starts "_:" would be read as an old KDE comment.
        escaped = escaped.str.replace("^_:", '_"\n":')
        return pl.lit(f'{keyword} "') + escaped + '"\n'

    kept = [name for name in table.columns if name not in _NOT_IN_COMMENT and name[0] != "_"]
    filled = [name for name in kept if table[name].null_count() < table.height]
    empty = pl.when(pl.col("target").is_null()).then(True).alias(_EMPTY)
    record = pl.struct(*filled, empty).struct.json_encode()
    # A quote inside a JSON string has a backslash before it, so this only finds real keys.
    record = record.str.replace_all(r',"\w+":null', "").str.replace(r'^\{"\w+":null,?', "{")
    return pl.concat_str(
        pl.lit("\n"),
        pl.col("comments").str.replace_all(r"\r\n?", "\n").str.replace_all("(?m)^", "# ") + "\n",
        pl.lit(_MARK) + record + "\n",
        pl.when(pl.col("status") == "draft").then(pl.lit("#, fuzzy\n")),
        line("msgctxt", pl.col("_context")),
        line("msgid", pl.col("source").fill_null("")),
        line("msgstr", pl.col("target").fill_null("")),
        ignore_nulls=True,
    )


FORMATS = [Format("po", "Gettext PO", [".po", ".pot"], claims, read, write, rank=1)]
