"""Picks, among the matches stored with a segment, the one that the editor started from."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from xliffeval.segment import Origin, Segment
from xliffeval.text import Text

MT_THRESHOLD = 70
"""CAT tools by default prefer MT to a TM match below this."""

MACHINE = re.compile(
    r"(?<![a-z])[ans]?mt(?![a-z])|machine|deepl|google|microsoft.?trans|modernmt|systran",
    re.IGNORECASE,
)
"""How tools name an engine where a TM's name would otherwise stand."""


class Offer(NamedTuple):
    text: Text | None
    origin: Origin
    match: int | None = None
    name: str | None = None
    """The engine's or the TM's."""
    qe: float | None = None
    accepted: bool = False


def adopt(segment: Segment, offers: Iterable[Offer]) -> None:
    """Take the best offer that agrees with the origin, if the segment has one already."""
    if segment.origin:
        offers = [offer for offer in offers if offer.origin in (segment.origin, "unknown")]
    else:
        offers = [offer for offer in offers if offer.text]
    best = max(offers, key=_rank, default=None)
    if best is None:
        return
    segment.suggestion = best.text
    segment.origin = segment.origin or best.origin
    if segment.origin == "mt":
        segment.engine, segment.qe = segment.engine or best.name, segment.qe or best.qe
    elif segment.origin == "tm":
        segment.match = segment.match or best.match
        segment.extra = {"tm": best.name} if best.name else None


def _rank(offer: Offer) -> tuple[bool, bool, float, float]:
    worth = MT_THRESHOLD - 0.5 if offer.origin == "mt" else offer.match or 0
    return bool(offer.text), offer.accepted, worth, offer.qe or 0
