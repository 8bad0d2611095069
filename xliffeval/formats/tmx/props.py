"""The props in which a TMX that we write holds what the standard has no place for."""

import json
from collections.abc import Mapping

import polars as pl

from xliffeval.formats.xml.markup_writer import FORBIDDEN
from xliffeval.text import Tag, Text, decode

OURS = "x-xliffeval-"
"""Before their names. Their version is the header's `o-tmf`."""

_ENCODE = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def spell_suggestions(rows: pl.DataFrame) -> dict[str, pl.Expr]:
    """A prop holds only text, so tags and the characters that XML forbids need JSON."""
    if not rows["suggestion"].count():
        return {}
    suggestion = pl.col("suggestion")
    has_runs = pl.col("tags").is_not_null() & suggestion.str.contains("[{}]")
    has_runs |= suggestion.str.contains(f"[{FORBIDDEN}]")
    special = rows.select("suggestion", "tags").with_row_index().filter(has_runs)
    texts = [_as_json(decode(text, tags)) for _, text, tags in special.iter_rows()]
    runs = (
        rows["suggestion"]
        .clear(rows.height)
        .scatter(special["index"], pl.Series(texts, dtype=pl.String))
    )
    return {"suggestion": pl.when(~has_runs).then(suggestion), "suggestion-runs": pl.lit(runs)}


def _as_json(runs: list[str | Tag]) -> str:
    return _ENCODE(runs).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")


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
