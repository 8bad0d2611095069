"""Reads the result files (.per) of PET, the post-editing tool of Aziz, Castilho and Specia."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from xliffeval.formats import xml
from xliffeval.formats.interface import Format, Probe, Reading
from xliffeval.segment import Segment

# The part after the comma counts milliseconds and is not padded: "4s,46" is 4.046 seconds.
_TIME = re.compile(r"(?:(\d{1,6})h)?(?:(\d{1,6})m)?(?:(\d{1,6})s)?(?:,(\d{1,3}))?")


def claims(probe: Probe) -> bool:
    return xml.root(probe).name == "job" and bool(
        probe.suffix == ".per" or re.search(rb"<S\s+producer=", probe.head)
    )


def read(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    for unit in xml.elements(stream, ["unit"], reading.warnings):
        job = unit.getparent()
        # Each visit to a unit is one annotation, and the last holds the final text.
        edits = unit.xpath("annotations/annotation/*[self::PE or self::HT]")
        times = unit.findall("annotations/annotation/indicator[@id='editing']")
        # A producer is "translator.engine".
        producer = edits[-1].get("producer", "") if edits else ""
        offers = [] if unit.get("type") == "ht" else unit.findall("MT")
        chosen = [mt for mt in offers if producer.endswith(f".{mt.get('producer')}")]
        offer = next(iter(chosen or offers), None)
        engine = None if offer is None else offer.get("producer")
        segment = Segment(
            id=unit.get("id"),
            document=None if job is None else job.get("id"),
            source=unit.findtext("S"),
            suggestion=None if offer is None else offer.text,
            target=edits[-1].text if edits else None,
            origin="scratch" if offer is None else "mt",
            engine=engine,
            translator=producer.removesuffix(f".{engine}") or None,
            seconds=sum(map(_milliseconds, times)) / 1000 or None,
        )
        if not segment.target:
            segment.status = "untranslated"
        else:
            segment.status = "confirmed" if unit.get("status") == "FINISHED" else "draft"
        yield segment


def _milliseconds(indicator: xml.Element) -> int:
    time = _TIME.fullmatch((indicator.text or "").strip())
    if not time:
        said = "the editing time is not like 1m12s,875. Save the job from PET again."
        raise xml.damaged(indicator.sourceline, said)
    hours, minutes, seconds, milliseconds = (int(part or 0) for part in time.groups())
    return ((hours * 60 + minutes) * 60 + seconds) * 1000 + milliseconds


FORMATS = [
    Format(
        name="pet",
        title="PET result file",
        extensions=[".per"],
        claims=claims,
        read=read,
        times=True,
        suggestions=True,
    )
]
