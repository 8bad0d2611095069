"""Picks, among the matches stored with a segment, the one that the editor started from."""

import re
from dataclasses import dataclass

from xliffeval.segment import ORIGINS, Origin, Segment
from xliffeval.text import Text

MT_THRESHOLD = 70
"""CAT tools by default prefer MT to a TM match below this."""

MACHINE = re.compile(
    r"(?<![a-z])[ans]?mt(?![a-z])|machine|deepl|google|microsoft.?trans|modernmt|systran",
    re.IGNORECASE,
)
"""How tools name an engine where a TM's name would otherwise stand."""


@dataclass(slots=True)
class Offer:
    text: Text | None
    origin: Origin
    match: int | None = None
    name: str | None = None
    """The engine's or the TM's."""
    qe: float | None = None
    accepted: bool = False


def adopt(segment: Segment, offers: list[Offer], given: str | None = None) -> None:
    """Take the best offer that agrees with the origin, if the segment has one already.

    In a file that we wrote, the origin is `given`, and the offer is the one that goes with it.
    """
    best = None
    for offer in offers:
        agrees = offer.origin in (segment.origin, "unknown") if segment.origin else offer.text
        if (agrees or given) and (best is None or _rank(offer) > _rank(best)):
            best = offer
    if best is None:
        return
    if given:
        segment.origin = next((origin for origin in ORIGINS if origin == given), None)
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
