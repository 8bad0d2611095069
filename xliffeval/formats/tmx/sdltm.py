"""Trados's translation memories, which are SQLite databases. They are never opened for writing."""

import io
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.interface import Probe, Reading
from xliffeval.formats.tmx.reader import segments
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup_writer import attributes, escape
from xliffeval.notices import Excerpt, Notice
from xliffeval.segment import Segment

MAX_VALUE = 2**24
"""Bytes in one segment or field."""
_BATCH = 500

# By the numbers that Trados stores.
_ORIGINS = {
    1: "TM",
    2: "MachineTranslation",
    3: "Alignment",
    4: "ContextTM",
    5: "AdaptiveMachineTranslation",
    6: "Nmt",
    7: "AutomaticTranslation",
}
_LEVELS = {
    1: "Draft",
    2: "Translated",
    3: "RejectedTranslation",
    4: "ApprovedTranslation",
    5: "RejectedSignOff",
    6: "ApprovedSignOff",
}
_FIELD_TYPES = {
    1: "SingleString",
    2: "MultipleString",
    3: "DateTime",
    4: "SinglePicklist",
    5: "MultiplePicklist",
    6: "Integer",
}
_STAMP = "strftime('%Y%m%dT%H%M%SZ', {})"
_ATTRIBUTES = {
    "creationdate": _STAMP.format("creation_date"),
    "creationid": "creation_user",
    "changedate": _STAMP.format("change_date"),
    "changeid": "change_user",
    "lastusagedate": _STAMP.format("last_used_date"),
    "usagecount": "usage_counter",
}
_UNITS = f"""select ifnull(cast(id as integer), 0), source_segment, target_segment,
    ifnull(cast(flags as integer), 0), last_used_user, {", ".join(_ATTRIBUTES.values())}
    from translation_units order by id"""
# By table, each unit's id with a field's id or a prop's name, and a value.
_VALUES = {
    "translation_unit_contexts": "'x-Context', left_source_context || ', ' || left_target_context",
    "translation_unit_idcontexts": "'x-IdContext', idcontext",
    "string_attributes": "attribute_id, value",
    "numeric_attributes": "attribute_id, value",
    "date_attributes": f"attribute_id, {_STAMP.format('value')}",
    "picklist_attributes": "'picklist', picklist_value_id",
}
_REQUIRED = {"translation_memories", "translation_units"}


def claims(probe: Probe) -> bool:
    is_ours = probe.suffix == ".sdltm" or b"TABLE translation_units" in probe.head
    return probe.head.startswith(b"SQLite format 3\0") and is_ours


def read(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    try:
        with closing(_connect(stream)) as database:
            yield from segments(_Export(database, reading.warnings).elements(), reading)
    except (sqlite3.Error, MemoryError, UnicodeError) as error:
        said = "the TM is damaged, cut off or in use ({cause}). In Trados, export it as TMX."
        raise InputError(Notice("damaged", said, cause=Excerpt(error))) from error


def _connect(stream: BinaryIO) -> sqlite3.Connection:
    if isinstance(stream, io.BufferedReader):
        # Unlike Path.as_uri, this leaves a network share's host in the path, as SQLite wants it.
        path = Path(stream.name).absolute().as_posix().removeprefix("/")
        location = quote(path, errors="surrogateescape")
        database = sqlite3.connect(f"file:///{location}?mode=ro", uri=True)
    else:
        database = sqlite3.connect(":memory:")
        database.deserialize(stream.read())
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE)
    return database


class _Export:
    """Gives the elements of the TMX that Trados would export."""

    def __init__(self, database: sqlite3.Connection, warnings: list[str]) -> None:
        self._database, self._warnings = database, warnings
        # A view in a table's place could compute without end.
        listed = "select name from sqlite_master where type = 'table' and rootpage > 0"
        self._tables = {name for (name,) in database.execute(listed)}
        memories = self._all("translation_memories", "name, source_language, target_language")
        if not self._tables >= _REQUIRED or len(memories) != 1:
            said = "it is a database, but no Trados TM. In Trados, export the TM as TMX."
            raise InputError(Notice("wrong-kind", said))
        self._name, *self._languages = map(str, memories[0])
        self._fields = {
            id: f"x-{name}:{_FIELD_TYPES.get(kind, 'SingleString')}"
            for id, name, kind in self._all("attributes", "id, name, type")
        }
        self._choices = {
            id: (field, value)
            for id, field, value in self._all("picklist_values", "id, attribute_id, value")
        }

    def _all(self, table: str, columns: str) -> list[Any]:
        query = f"select {columns} from {table}"
        return self._database.execute(query).fetchall() if table in self._tables else []

    def elements(self) -> Iterator[Element]:
        yield from self._parsed([self._header()])
        units, props = self._database.execute(_UNITS), self._props()
        owner, held = next(props, (None, ""))
        while batch := units.fetchmany(_BATCH):
            texts, spelled = iter(self._texts(batch)), []
            for id, _, _, flags, user, *stamps in batch:
                while owner is not None and owner < id:
                    owner, held = next(props, (None, ""))
                spelled += [
                    f"<tu{attributes(dict(zip(_ATTRIBUTES, stamps, strict=True)))}>\n",
                    _prop("x-LastUsedBy", user),
                    _prop("x-Origin", _ORIGINS.get(flags & 0xFF)),
                    _prop("x-ConfirmationLevel", _LEVELS.get(flags >> 16 & 0xFF)),
                    held if owner == id else "",
                    next(texts),
                    next(texts),
                    "</tu>",
                ]
            yield from self._parsed(spelled)

    def _header(self) -> str:
        header = {
            "creationtool": "SDL Language Platform",
            "creationtoolversion": "8.0",
            "o-tmf": "SDL TM8 Format",
            "datatype": "xml",
            "segtype": "sentence",
            "adminlang": "en-US",
            "srclang": self._languages[0],
        }
        props = [
            f"<prop{attributes({'type': name})}>"
            + escape(",".join(str(value) for of, value in self._choices.values() if of == id))
            + "</prop>\n"
            for id, name in self._fields.items()
            if not name.startswith("x-StructureContext:")
        ]
        props.append(_prop("x-TMName", self._name))
        return f"<header{attributes(header)}>\n{''.join(props)}</header>"

    def _props(self) -> Iterator[tuple[int, str]]:
        """Each unit's contexts and fields, in the order of the units."""
        queries = [
            f"select cast(translation_unit_id as integer), {columns} from {table} "
            "where translation_unit_id is not null"
            for table, columns in _VALUES.items()
            if table in self._tables
        ]
        values = (
            self._database.execute(" union all ".join(queries) + " order by 1") if queries else ()
        )
        for id, rows in groupby(values, itemgetter(0)):
            named = (
                self._choices.get(v, ("", None)) if n == "picklist" else (n, v) for _, n, v in rows
            )
            yield id, "".join(_prop(self._fields.get(name, name), value) for name, value in named)

    def _texts(self, batch: Sequence[Any]) -> list[str]:
        """Each unit's two variants."""
        stored = [re.sub(r"^<\?xml[^>]*>", "", str(text)) for row in batch for text in row[1:3]]
        try:
            parsed = self._parsed(stored)
        except InputError:
            parsed = []
        if len(parsed) != len(stored):
            said = (
                "a unit from {id} on is damaged, or in a newer form. In Trados, export it as TMX."
            )
            raise InputError(Notice("damaged", said, id=Excerpt(batch[0][0])))
        starts = [f"<tuv{attributes({'xml:lang': code})}><seg>" for code in self._languages]
        return [f"{starts[n % 2]}{_seg(text)}</seg></tuv>\n" for n, text in enumerate(parsed)]

    def _parsed(self, parts: Sequence[str]) -> list[Element]:
        document = "".join(chain(["<batch>"], parts, ["</batch>"]))
        return xml.parse(io.BytesIO(document.encode()), self._warnings)[:]


@lru_cache(maxsize=1024)
def _prop(name: object, value: object) -> str:
    if value is None or value == "":
        return ""
    return f"<prop{attributes({'type': name})}>{escape(str(value))}</prop>\n"


def _seg(stored: Element) -> str:
    runs = [
        {part.tag: part.text for part in element}
        for elements in stored.iterchildren("Elements")
        for element in elements
    ]
    if len(runs) == 1 and "Value" in runs[0]:
        return escape(runs[0]["Value"] or "")
    starts, ends = ({r.get("Anchor") for r in runs if r.get("Type") == k} for k in ("Start", "End"))
    return "".join(_run(run, starts & ends) for run in runs)


def _run(run: dict[Any, str | None], paired: set[str | None]) -> str:
    kind, anchor = run.get("Type") or "", run.get("Anchor")
    if not kind:
        return escape(run.get("Value") or "")
    link = run.get("AlignmentAnchor")
    values = {"type": run.get("TagID"), "x": None if link == "0" else link}
    if kind == "Start" and anchor in paired:
        return f"<bpt{attributes({'i': anchor, **values})}/>"
    if kind == "End" and anchor in paired:
        return f"<ept{attributes({'i': anchor})}/>"
    if kind.endswith(("Start", "End")):
        return f"<it{attributes({'pos': 'end' if kind.endswith('End') else 'begin', **values})}/>"
    return f"<ph{attributes(values)}>{escape(run.get('TextEquivalent') or '')}</ph>"
