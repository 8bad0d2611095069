"""Writes the segment table as TMX 1.4b. What TMX has no place for goes into `prop`s."""

import json
from collections.abc import Mapping
from typing import BinaryIO

import polars as pl

from xliffeval.errors import OutputError
from xliffeval.formats.xml import carried
from xliffeval.formats.xml.markup import CHARACTER
from xliffeval.formats.xml.markup_writer import (
    DECLARATION,
    Placed,
    Speller,
    attributes,
    escape,
    type_of,
    visible,
)
from xliffeval.languages import writable
from xliffeval.notices import Notice
from xliffeval.segment import Segment, from_table
from xliffeval.text import Tag, Text
from xliffeval.version import __version__

OURS = "x-xliffeval-"
"""Before the names of our props. Their version is the header's `o-tmf`."""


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
        values |= _spell_suggestion(segment.suggestion)
    parts = [f"<tu{attributes(unit)}>"]
    if segment.comments:
        parts.append(f"<note>{escape(segment.comments)}</note>")
    parts += (f'<prop type="{OURS}{name}">{escape(value)}</prop>' for name, value in values.items())
    speller = _Speller()
    for language, text in ((source_lang, segment.source), (target_lang, segment.target)):
        parts.append(f'<tuv xml:lang="{language}"><seg>{speller.spell(text)}</seg></tuv>')
    return "\n  ".join(parts) + "\n</tu>\n"


def _spell_suggestion(text: Text) -> dict[str, str]:
    """A prop holds only text, so tags and the characters that XML forbids need JSON."""
    runs = [text] if isinstance(text, str) else list(text)
    if len(runs) == 1 and isinstance(runs[0], str) and visible(runs[0]) == runs[0]:
        return {"suggestion": runs[0]}
    spelled = json.dumps(runs, ensure_ascii=False)
    return {"suggestion-runs": spelled if visible(spelled) == spelled else json.dumps(runs)}


def read_suggestion(properties: Mapping[str, str]) -> Text | None:
    """Raises ValueError if it is damaged."""
    if "suggestion-runs" not in properties:
        return properties.get("suggestion")
    runs: list[str | Tag] = []
    try:
        parsed = json.loads(properties["suggestion-runs"])
    except RecursionError:
        parsed = None
    for run in parsed if isinstance(parsed, list) else [None]:
        match run:
            case str():
                runs.append(run)
            case ["open" | "close" | "empty" as kind, str(code), str(name)]:
                runs.append(Tag(kind, code, name))
            case _:
                raise ValueError("the suggestion is damaged")
    return runs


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
