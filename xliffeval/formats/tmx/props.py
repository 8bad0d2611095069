"""The props in which a TMX that we write holds what the standard has no place for."""

import json
from collections.abc import Mapping, Sequence
from typing import ClassVar

import polars as pl

from xliffeval.formats.xml.column_writer import spelled, whole
from xliffeval.formats.xml.markup_writer import FORBIDDEN, Speller
from xliffeval.text import Tag, Text

OURS = "x-xliffeval-"
"""Before their names. Their version is the header's `o-tmf`."""


def spell_suggestions(rows: pl.DataFrame) -> dict[str, pl.Expr]:
    """A prop holds only text, so tags and the characters that XML forbids need JSON."""
    if not rows["suggestion"].count():
        return {}
    suggestion = pl.col("suggestion")
    has_runs = pl.col("tags").is_not_null() & suggestion.str.contains("[{}]")
    has_runs |= suggestion.str.contains(f"[{FORBIDDEN}]")
    runs = whole('["', spelled(rows, ["suggestion"], _JsonSpeller)[0], '"]')
    return {
        "suggestion": pl.when(~has_runs).then(suggestion),
        "suggestion-runs": pl.when(has_runs).then(runs),
    }


class _JsonSpeller(Speller):
    """A list of texts and tags, from inside its first text to inside its last."""

    escapes: ClassVar[Mapping[str, str]] = {c: json.dumps(c)[1:-1] for c in '\\"\n\r\t'}

    def pieces(self, runs: Sequence[str | Tag]) -> list[str]:
        return [
            json.dumps(run)[1:-1] if isinstance(run, str) else f'",{json.dumps(run)},"'
            for run in runs
        ]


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
                runs += [run] if run else []
            case ["open" | "close" | "empty" as kind, str(code), str(name)]:
                runs.append(Tag(kind, code, name))
            case _:
                raise ValueError("the suggestion is damaged")
    return runs
