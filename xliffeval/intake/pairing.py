"""Recovers suggestions from the files as they were sent out (`--before`)."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import Levenshtein

from xliffeval.bands import is_untouched
from xliffeval.columns import SCHEMA
from xliffeval.intake.counterparts import Copy, Counterparts, align, copies, nearest
from xliffeval.intake.documents import Document
from xliffeval.notices import Excerpt, Notice, about
from xliffeval.segment import TEXTS
from xliffeval.text import UNSPACED, Tag, decode, encode

_units = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+\s*|\s+")
_unspaced = re.compile(f"[{UNSPACED}]")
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


class SentOut:
    def __init__(self, documents: Sequence[Document], binding: bool = False) -> None:
        """For a bill, what was sent is `binding`, whatever the translator unlocked or inserted."""
        self.binding = binding
        self.counterparts = Counterparts(
            c for document in documents for c in copies(document.table)
        )

    def pair(self, document: Document) -> Document:
        offers: dict[int, Offer] = {}
        for delivered in copies(document.table):
            candidates = nearest(self.counterparts.of(delivered), delivered)
            versions = [dict(_offers(delivered, sent)) for sent in candidates]
            # Where several sent-out copies fit equally well, only what they agree on is known.
            for row, offer in versions[0].items() if versions else ():
                if all(other.get(row, offer)[:3] == offer[:3] for other in versions[1:]):
                    offers[delivered.table["_row"][row]] = offer
        warnings = list(document.warnings)
        table = _bound(document, offers, warnings) if self.binding else document.table
        table = take_offers(table, offers, as_sent=True)
        unpaired = table.filter(pl.col("_sent_origin").is_null())["id"]
        if len(unpaired):
            said = (
                "{rows:#segment} of {of:,} stayed unpaired, as --before has no one segment with "
                "that source (ids {ids})."
            )
            ids = list(map(Excerpt, unpaired.drop_nulls()))
            notice = Notice("unpaired", said, rows=len(unpaired), of=table.height, ids=ids)
            warnings.append(about(document.name, notice))
        return replace(document, table=table, warnings=warnings)


def _bound(document: Document, offers: Mapping[int, Offer], warnings: list[Notice]) -> pl.DataFrame:
    """With the locks as sent, and without the suggestions that took the place of those sent."""
    sent = [offers.get(row, Offer((), "unknown")) for row in range(document.table.height)]
    locked = pl.lit(pl.Series([offer.locked for offer in sent]))
    pretranslated = pl.Series([bool(offer.text) and offer.origin in ("mt", "tm") for offer in sent])
    if unlocked := document.table.filter(locked, pl.col("locked").ne_missing(True)).height:
        said = (
            "{rows:#segment} went out locked and came back unlocked, and will not be paid. If that "
            "work was agreed, set locked to false with --labels."
        )
        warnings.append(about(document.name, Notice("unlocked", said, rows=unlocked)))
    return document.table.with_columns(
        locked=pl.when(locked).then(True).otherwise("locked"),
        suggestion=pl.when(is_untouched() | ~pretranslated).then("suggestion"),
    )


def offered(copy: Copy, columns: Sequence[str]) -> list[Offer]:
    """Each row's offer, with its text from the first of these columns that has one."""
    table = copy.table
    name = PurePosixPath(table["file"][0]).name
    memory = pl.col("tm").cast(pl.String) if "tm" in table else pl.lit(None)
    rows = table.select(
        "source",
        pl.coalesce(columns),
        "tags",
        "origin",
        "match",
        "qe",
        "engine",
        "locked",
        tm=memory,
    )
    offers = []
    for source, text, tags, origin, match, qe, engine, locked, tm in rows.iter_rows():
        if origin not in ("mt", "tm", "repetition"):
            # Copied source is no suggestion.
            text = None if text == source else text
            origin = "unknown" if text else "scratch"
        tm = tm or (name if text and origin != "mt" else None)
        offers.append(Offer(tuple(decode(text, tags)), origin, match, qe, engine, tm, bool(locked)))
    return offers


def _offers(delivered: Copy, sent: Copy) -> Iterator[tuple[int, Offer]]:
    offers = offered(sent, ("target", "suggestion"))
    for ours, theirs in align(delivered, sent):
        offer = _join([offers[row] for row in theirs])
        if len(ours) == 1:
            yield ours[0], offer
        else:
            targets = delivered.table[ours.start : ours.stop].select("target", "tags").iter_rows()
            parts = _split(offer.text, [decode(*target) for target in targets])
            for row, part in zip(ours, parts, strict=True):
                # An estimate for the whole says nothing of each part.
                yield row, offer._replace(text=part, qe=None)


def _join(parts: Sequence[Offer]) -> Offer:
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


def _split(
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


def take_offers(table: pl.DataFrame, offers: Mapping[int, Offer], as_sent: bool) -> pl.DataFrame:
    """Fills in the rows that lack a suggestion. What a file kept itself stands.

    With `as_sent`, `_sent_origin` and `_sent_match` hold the band that a bill goes by.
    """
    if "tm" not in table:
        table = table.with_columns(tm=pl.lit(None, pl.String))
    kinds = {**{name: SCHEMA[name] for name in (*TEXTS, "tags")}, **_FACTS}
    columns = {name: table[name].cast(kind).to_list() for name, kind in kinds.items()}
    for row, offer in offers.items():
        origin, tags = columns["origin"][row], columns["tags"][row]
        kept = columns["suggestion"][row] is not None
        # The translator drew on MT or a TM where none was sent, so this is no scratch work.
        if not offer.text and (kept or origin in ("mt", "tm", "repetition")):
            continue
        if not kept:
            source, target = (decode(columns[name][row], tags) for name in ("source", "target"))
            texts, columns["tags"][row] = encode([source, offer.text, target])
            for name, text in zip(TEXTS, texts, strict=True):
                columns[name][row] = text
        if origin in ("unknown", "scratch") or not (kept or offer.origin == "unknown"):
            for name in _FACTS:
                columns[name][row] = getattr(offer, name)
    table = table.with_columns(pl.Series(name, columns[name], kind) for name, kind in kinds.items())
    if not as_sent:
        return table
    sent = [offers.get(row) for row in range(table.height)]
    return table.with_columns(
        _sent_origin=pl.Series([offer and offer.origin for offer in sent], dtype=pl.String),
        _sent_match=pl.Series([offer and offer.match for offer in sent], dtype=SCHEMA["match"]),
    )
