"""Writes the segment table as TMX 1.4b. What TMX has no place for goes into `prop`s."""

from typing import BinaryIO

import polars as pl

from xliffeval.errors import OutputError
from xliffeval.formats.tmx.props import OURS, spell_suggestion
from xliffeval.formats.xml import carried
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
from xliffeval.segment import Segment, from_table
from xliffeval.version import __version__


def write(table: pl.DataFrame, stream: BinaryIO) -> None:
    sources = table["source_lang"].unique().to_list() if "source_lang" in table.columns else []
    header = {
        "creationtool": "xliffeval",
        "creationtoolversion": __version__,
        "segtype": "sentence",
        "o-tmf": carried.NAMESPACE,
        "adminlang": "en",
        "srclang": (writable(sources[0]) if len(sources) == 1 else None) or "*all*",
        "datatype": "plaintext",
    }
    stream.write(
        f'{DECLARATION}<tmx version="1.4">\n<header{attributes(header)}/>\n<body>\n'.encode()
    )
    stream.writelines(_unit(segment, len(sources) > 1).encode() for segment in from_table(table))
    stream.write(b"</body>\n</tmx>\n")


def _unit(segment: Segment, mixed: bool) -> str:
    source_lang, target_lang = writable(segment.source_lang), writable(segment.target_lang)
    if not source_lang or not target_lang:
        said = "A TMX needs both languages of every segment, or no tool can import it. Give them "
        raise OutputError(Notice("no-language", said + "with --source-lang and --target-lang."))
    values = carried.spell(segment)
    time = segment.modified
    unit = {
        "tuid": values.pop("id", None),
        "srclang": source_lang if mixed else None,
        "changeid": values.pop("translator", None),
        "changedate": time and f"{time.year:04}{time:%m%d}T{time:%H%M%S}Z",
    }
    if time and not time.microsecond:
        del values["modified"]
    if segment.suggestion:
        values |= spell_suggestion(segment.suggestion)
    parts = [f"<tu{attributes(unit)}>"]
    if segment.comments:
        parts.append(f"<note>{escape(segment.comments)}</note>")
    parts += (f'<prop type="{OURS}{name}">{escape(value)}</prop>' for name, value in values.items())
    speller = _Speller()
    for language, text in ((source_lang, segment.source), (target_lang, segment.target)):
        parts.append(f'<tuv xml:lang="{language}"><seg>{speller.spell(text)}</seg></tuv>')
    return "\n  ".join(parts) + "\n</tu>\n"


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
