"""From the log's lines, which are listings of the project and visits, to one row per segment."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, BinaryIO, NamedTuple

from xliffeval.errors import InputError
from xliffeval.formats.interface import Probe, Reading
from xliffeval.formats.lines import to_text
from xliffeval.formats.revisions import keep_translators_version
from xliffeval.formats.tmx import omegat_tags
from xliffeval.formats.xml import damaged
from xliffeval.notices import Notice
from xliffeval.segment import Segment

VERSION = 1
USEFUL_MATCH = 75
"""With a match this good in view, the translator did not work from scratch, inserted or not."""

_MARK = "xliffeval_omegat"
_LINKED = {"xICE": 101, "x100PC": 100, "xAUTO": 100, "xENFORCED": 100}


class Place(NamedTuple):
    """A segment, in terms that outlast a renumbering."""

    document: str
    source: str
    occurrence: int


@dataclass(frozen=True)
class Visit:
    line: int
    user: str
    at: datetime
    seconds: float
    held: str | None
    """The translation that the segment had when it was entered."""
    target: str | None
    facts: dict[str, Any]


@dataclass
class Log:
    languages: tuple[str | None, str | None] = (None, None)
    places: list[Place] = field(default_factory=list)
    visits: dict[Place, list[Visit]] = field(default_factory=lambda: defaultdict(list))

    def add(self, number: int, record: dict[str, Any]) -> None:
        if _MARK not in record:
            place = self.places[range(1, len(self.places) + 1).index(record["segment"])]
            self.visits[place].append(_visit(number, record))
            return
        if record[_MARK] > VERSION:
            said = "it is from a later version of the script. Update xliffeval-omegat."
            raise InputError(Notice("later version", said))
        self.languages = str(record["source_lang"]), str(record["target_lang"])
        seen: Counter[tuple[str, str]] = Counter()
        self.places = []
        for document, source in record["segments"]:
            seen[document, source] += 1
            self.places.append(Place(str(document), str(source), seen[document, source]))


def _visit(line: int, record: dict[str, Any]) -> Visit:
    inserted = record.get("inserted", {})
    texts = [record["user"], record.get("held"), record.get("target"), record.get("linked")]
    texts += inserted.get("text"), inserted.get("name")
    numbers = record["milliseconds"], record.get("shown_match", 0), inserted.get("match", 0)
    if not all(isinstance(text, str | None) for text in texts) or not all(
        isinstance(number, int) and 0 <= number < 2**31 for number in numbers
    ):
        raise ValueError("a value of the wrong kind")
    if inserted.get("origin") not in (None, "mt", "tm"):
        raise ValueError("an unknown origin")
    at = datetime.fromtimestamp(record["at"] / 1000, UTC)
    return Visit(line, record["user"], at, numbers[0] / 1000, texts[1], texts[2], record)


def claims(probe: Probe) -> bool:
    start = probe.head.decode(json.detect_encoding(probe.head), "ignore").lstrip()
    return start.startswith("{") and f'"{_MARK}":' in start.partition("\n")[0]


def read(stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    log = _parse(to_text(stream.read()), reading.warnings)
    # OmegaT gives a translation to every segment with the same source.
    first: dict[str, Visit] = {}
    for place, visits in log.visits.items():
        for visit in visits:
            known = first.get(place.source)
            if visit.target not in (None, visit.held) and (not known or visit.line < known.line):
                first[place.source] = visit
    for number, place in enumerate(log.places, 1):
        segment = Segment(str(number), place.document, *log.languages, omegat_tags(place.source))
        _describe(segment, log.visits.pop(place, []), first.get(place.source))
        yield segment
    if gone := len(log.visits):
        said = "Logged segments that are no longer in the project, and are left out: {rows:,}."
        reading.warnings.append(Notice("unlisted", said, rows=gone))


def _parse(text: str, warnings: list[str]) -> Log:
    log = Log()
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                log.add(number, json.loads(line))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
            # A crash can cut a visit's line short. Other damage puts all that follows in doubt.
            if not (isinstance(error, json.JSONDecodeError) and line.startswith('{"segment":')):
                said = "the log is damaged. Ask for the project folder again."
                raise damaged(number, said) from error
            said = "line {line} is cut short, so one visit's time is missing."
            warnings.append(Notice("cut short", said, line=number))
    return log


def _describe(segment: Segment, visits: list[Visit], first: Visit | None) -> None:
    """`first` is the visit in which this source was first translated, here or elsewhere."""
    edits = [visit for visit in visits if visit.target not in (None, visit.held)]
    if not visits:
        segment.origin = "repetition" if first else "unknown"
        if first:
            segment.target, segment.translator = omegat_tags(first.target), first.user
        return
    segment.translator = (edits or visits)[0].user
    own = [visit for visit in visits if visit.user == segment.translator]
    segment.seconds = sum(visit.seconds for visit in own) or None
    others = (visit.seconds for visit in visits if visit.user != segment.translator)
    segment.review_seconds = sum(others) or None
    segment.modified, segment.modified_by = (edits or visits)[-1].at, (edits or visits)[-1].user
    segment.by_hand = True
    segment.target = omegat_tags(own[-1].target)
    if first and first not in visits and not (edits and edits[0].held is None):
        segment.origin = "repetition"
        segment.suggestion = omegat_tags(next((v.held for v in own if v.held), None))
        segment.target = segment.target or omegat_tags(first.target)
    else:
        _suggest(segment, own)
    last = visits[-1]
    reviewer = last.user if last.user != segment.translator else None
    final = omegat_tags(last.target) or segment.target
    keep_translators_version(segment, segment.target, final, reviewer)


def _suggest(segment: Segment, visits: list[Visit]) -> None:
    """The last text that was inserted, or else what the segment held at first."""
    inserted = [visit.facts["inserted"] for visit in visits if "inserted" in visit.facts]
    untranslated = [visit.facts for visit in visits if visit.held is None]
    if inserted:
        offer = inserted[-1]
        segment.suggestion, name = omegat_tags(offer.get("text")), offer.get("name")
        if offer.get("origin") == "mt":
            segment.origin, segment.engine = "mt", name and name.removesuffix(".tmx")
        elif offer.get("origin") == "tm":
            segment.origin, segment.match = "tm", offer.get("match")
            segment.extra = {"tm": name} if name else None
        else:
            segment.origin = "unknown"
    elif visits[0].held is not None:
        segment.suggestion = omegat_tags(visits[0].held)
        segment.match = _LINKED.get(visits[0].facts.get("linked", ""))
        segment.origin = "tm" if segment.match else "unknown"
    elif any(f.get("shown_mt") or f.get("shown_match", 0) >= USEFUL_MATCH for f in untranslated):
        segment.origin = "unknown"
    else:
        segment.origin = "scratch"
