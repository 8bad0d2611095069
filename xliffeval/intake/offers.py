"""What a row held when the translator came to it, as another file or a log tells."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import Levenshtein

from xliffeval.columns import SCHEMA
from xliffeval.intake.counterparts import Copy
from xliffeval.segment import TEXTS, with_missing
from xliffeval.text import UNSPACED, Tag, decode, encode

_units = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+\s*|\s+")
_unspaced = re.compile(f"[{UNSPACED}]")
OFFERED = ("_offered", "_offered_origin", "_offered_tm")
_FACTS = {name: SCHEMA[name] for name in ("origin", "match", "qe", "engine")} | {"tm": pl.String()}


class Offer(NamedTuple):
    """What a row held when the translator came to it."""

    text: tuple[str | Tag, ...]
    origin: str
    match: int | None = None
    qe: float | None = None
    engine: str | None = None
    tm: str | None = None
    locked: bool = False


def with_offers(table: pl.DataFrame, texts: Sequence[str]) -> pl.DataFrame:
    """Adds the columns OFFERED, with the text of the first of these columns that has one."""
    text, origin = pl.coalesce(texts), pl.col("origin")
    is_match = origin.is_in(["mt", "tm", "repetition", "non-translatable"])
    # Copied source is no suggestion.
    text = pl.when(is_match | text.ne_missing(pl.col("source"))).then(text)
    name = pl.when(text.is_not_null(), origin != "mt").then(pl.col("file").str.extract("([^/]*)$"))
    other = pl.when(text.is_null()).then(pl.lit("scratch")).otherwise(pl.lit("unknown"))
    return table.with_columns(
        _offered=text,
        _offered_origin=pl.when(is_match).then(origin).otherwise(other),
        _offered_tm=pl.coalesce(*([pl.col("tm").cast(pl.String)] if "tm" in table else []), name),
    )


def offered(copy: Copy) -> list[Offer]:
    facts = ("_offered_origin", "match", "qe", "engine", "_offered_tm")
    names = ("_offered", "tags", "locked", *facts)
    rows = zip(*(copy.table[name].to_list() for name in names), strict=True)
    return [
        Offer._make((tuple(decode(text, tags)), *rest, bool(locked)))
        for text, tags, locked, *rest in rows
    ]


def joined(parts: Sequence[Offer]) -> Offer:
    first = parts[0]
    if len(parts) == 1:
        return first
    text = first.text
    for part in parts[1:]:
        unspaced = text and isinstance(text[-1], str) and _unspaced.search(text[-1][-2:])
        text += (" ", *part.text) if text and part.text and not unspaced else part.text
    if any(part.origin != first.origin for part in parts):
        return Offer(text, "unknown")
    matches = [part.match for part in parts if part.match is not None]
    locked = all(part.locked for part in parts)
    return first._replace(text=text, match=min(matches, default=None), qe=None, locked=locked)


def split_like(
    text: Sequence[str | Tag], targets: Sequence[Sequence[str | Tag]]
) -> list[tuple[str | Tag, ...]]:
    """Cuts a suggestion where its post-edit was split, so that the parts' edits add up least."""

    def units(runs: Sequence[str | Tag]) -> list[str | Tag]:
        return [u for run in runs for u in (_units.findall(run) if isinstance(run, str) else [run])]

    def bare(run: str | Tag) -> str | Tag:
        return run.strip() if isinstance(run, str) else run

    whole, parts = units(text), [units(target) for target in targets]
    steps = Levenshtein.opcodes([bare(u) for u in whole], [bare(u) for part in parts for u in part])
    cuts = [
        next(
            (min(s.src_start + end - s.dest_start, s.src_end) for s in steps if s.dest_end > end),
            len(whole),
        )
        for end in accumulate(map(len, parts[:-1]))
    ]
    pieces = (whole[start:end] for start, end in pairwise([0, *cuts, len(whole)]))
    return [(*piece[:-1], *map(bare, piece[-1:])) for piece in pieces]


def take_offers(table: pl.DataFrame, offers: Sequence[Offer | None]) -> pl.DataFrame:
    """Fills in the rows that lack a suggestion. What a file kept itself stands."""
    kinds = {**{name: SCHEMA[name] for name in (*TEXTS, "tags")}, **_FACTS}
    table = with_missing(table, kinds)
    columns = {name: table[name].cast(kind).to_list() for name, kind in kinds.items()}
    for row, offer in enumerate(offers):
        if offer is None:
            continue
        origin, tags = columns["origin"][row], columns["tags"][row]
        kept = columns["suggestion"][row] is not None
        # The translator drew on MT or a TM where none was sent, so this is no scratch work.
        if not offer.text and (kept or origin in ("mt", "tm", "repetition")):
            continue
        if not kept and not tags and len(offer.text) == 1 and isinstance(offer.text[0], str):
            columns["suggestion"][row] = offer.text[0]
        elif not kept:
            source, target = (decode(columns[name][row], tags) for name in ("source", "target"))
            texts, columns["tags"][row] = encode([source, offer.text, target])
            for name, text in zip(TEXTS, texts, strict=True):
                columns[name][row] = text
        if origin in ("unknown", "scratch") or not (kept or offer.origin == "unknown"):
            for name in _FACTS:
                columns[name][row] = getattr(offer, name)
    return table.with_columns(pl.Series(name, columns[name], kind) for name, kind in kinds.items())
