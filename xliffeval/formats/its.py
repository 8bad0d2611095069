"""ITS 2.0 localization quality issues in XLIFF 1.2 and 2, inline or standing off."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import BinaryIO, TypeAlias

from xliffeval.errors import WrongKindError
from xliffeval.formats import xml
from xliffeval.formats.interface import HEAD_BYTES, Probe, Reading
from xliffeval.formats.xliff.standard import Standard
from xliffeval.formats.xliff.version2 import Version2
from xliffeval.formats.xliff.walker import Dialect
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.attributes import number
from xliffeval.formats.xml.markup import local, segment_marks
from xliffeval.notices import Excerpt, Notice
from xliffeval.segment import Segment

NAMESPACE = "http://www.w3.org/2005/11/its"

_LISTS = ("{*}locQualityIssues", "{*}provenanceRecords")
_TEXTS = ("source", "seg-source", "target", "segment")
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_UNMARKED = Notice(
    "wrong kind",
    "it holds no ITS quality issues. A CAT tool's own LQA marks are not ITS: export its LQA "
    "report as a table, and pass that.",
)

Record: TypeAlias = dict[str, str]
StandOff: TypeAlias = Mapping[str, list[Record]]


def read_issues(stream: BinaryIO, warnings: list[str]) -> Iterator[Segment]:
    """A segment once for each of its issues, or once if it has none.

    `extra` holds `rater`, `category` and `its_severity` (0 to 100), and `comments` the issue's.
    """
    probe = Probe(stream.read(HEAD_BYTES))
    root = xml.root(probe)
    if root.name != "xliff":
        said = "it is neither a table of errors nor XLIFF with ITS quality issues."
        raise WrongKindError(Notice("wrong kind", said))
    stream.seek(0)
    shared = dict(map(_stand_off, xml.elements(stream, _LISTS, [])))
    stream.seek(0)
    standard: type[Dialect] = Version2 if Version2.claims(probe) else Standard

    class Reviewed(standard):  # type: ignore[misc, valid-type]
        def segments(self, unit: Element) -> list[Segment]:
            return _annotated(super().segments(unit), unit, shared)

    marked = NAMESPACE in root.namespaces
    for segment in Reviewed.read(stream, Reading(warnings=warnings)):
        rater, issues = segment.extra["rater"], segment.extra["issues"]
        if issues or (segment.target and not segment.locked):
            marked |= bool(issues)
            for issue in issues or [{}]:
                comment = issue.pop("comment", None)
                yield replace(segment, comments=comment, extra={"rater": rater, **issue})
    if not marked:
        raise WrongKindError(_UNMARKED)


def _record(element: Element) -> Record:
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}


def _stand_off(element: Element) -> tuple[str, list[Record]]:
    return element.get(_XML_ID) or element.get("id") or "", [_record(child) for child in element]


def _annotated(segments: list[Segment], unit: Element, shared: StandOff) -> list[Segment]:
    # XLIFF 2 scopes the lists' ids to their unit.
    own = dict(map(_stand_off, unit.iter(*_LISTS)))

    def follow(reference: str) -> list[Record]:
        name = reference.rpartition("#")[2].rpartition("=")[2]
        if name not in own and name not in shared:
            said = "the ITS list “{name}” is not in this file. Export it with its annotations."
            raise xml.damaged(unit.sourceline, said, name=Excerpt(reference[:60]))
        return own[name] if name in own else shared[name]

    issues: list[list[dict[str, object]]] = [[] for _ in segments]
    raters: list[str | None] = [None] * len(segments)
    followed = set()
    for place, element in _elements(unit, len(segments)):
        said = _record(element)
        if (reference := said.get("locQualityIssuesRef")) and reference not in followed:
            followed.add(reference)
            issues[place] += filter(None, (_issue(record, unit) for record in follow(reference)))
        elif issue := _issue(said, unit):
            issues[place].append(issue)
        records = follow(said["provenanceRecordsRef"]) if "provenanceRecordsRef" in said else [said]
        if rater := next(filter(None, (record.get("revPerson") for record in records)), None):
            raters = [rater if at == place or not old else old for at, old in enumerate(raters)]
    for segment, found, rater in zip(segments, issues, raters, strict=True):
        segment.extra = {"rater": rater, "issues": found}
    return segments


def _elements(unit: Element, count: int) -> Iterator[tuple[int, Element]]:
    """The unit, its texts and their marks, each with its segment's place. Not its suggestions."""
    if not count:
        return
    yield 0, unit
    texts = [child for child in unit if local(child.tag) in _TEXTS]
    rows = [text for text in texts if local(text.tag) == "segment"]
    places = {row: place for place, row in enumerate(rows)}
    if count > 1 and not rows:
        mids = {mid: at for at, mid in enumerate(segment_marks(unit.find("{*}seg-source")))}
        places = {m: mids.get(mid, 0) for text in texts for mid, m in segment_marks(text).items()}
    for text in texts:
        for element in text.iter():
            holders = (element, *element.iterancestors())
            yield next((places[holder] for holder in holders if holder in places), 0), element


def _issue(record: Record, unit: Element) -> dict[str, object]:
    """Empty for what is no issue, or one that its reviewer switched off."""
    kind, comment = record.get("locQualityIssueType"), record.get("locQualityIssueComment")
    if (kind is None and comment is None) or record.get("locQualityIssueEnabled") == "no":
        return {}
    written = record.get("locQualityIssueSeverity")
    severity = number(written)
    if written and (severity is None or not 0 <= severity <= 100):
        said = "the severity “{value}” is not a number from 0 to 100, as ITS requires. Correct it."
        raise xml.damaged(unit.sourceline, said, value=Excerpt(written[:20]))
    return {"category": kind or "uncategorized", "its_severity": severity, "comment": comment}
