"""The props in which a TMX that we write holds what the standard has no place for."""

import json
from collections.abc import Mapping

from xliffeval.formats.xml.markup_writer import visible
from xliffeval.text import Tag, Text

OURS = "x-xliffeval-"
"""Before their names. Their version is the header's `o-tmf`."""


def spell_suggestion(text: Text) -> dict[str, str]:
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
