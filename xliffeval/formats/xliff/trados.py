"""Trados Studio's SDLXLIFF, in which a unit is a paragraph and its segments are marks."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from uuid import NAMESPACE_OID, uuid5

from lxml import etree

from xliffeval.errors import InputError, WrongKindError
from xliffeval.formats.interface import Change
from xliffeval.formats.revisions import apply_tracking, authors, mark_rejected
from xliffeval.formats.xliff.targets import fill, segment_marks, target_mark
from xliffeval.formats.xliff.trados_markup import SDL, TradosMarkup, iso_date
from xliffeval.formats.xliff.walker import Dialect, assign
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.attributes import moment, rate
from xliffeval.formats.xml.markup import children, content
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.segment import Origin, Segment, Status

_STATUSES: dict[str | None, Status] = {
    "Translated": "confirmed",
    "ApprovedTranslation": "reviewed",
    "ApprovedSignOff": "reviewed",
    # The translator did deliver these.
    "RejectedTranslation": "confirmed",
    "RejectedSignOff": "confirmed",
}
ORIGINS: dict[str | None, Origin | None] = {
    **dict.fromkeys(("mt", "nmt", "amt", "automatic-translation"), "mt"),
    **dict.fromkeys(("tm", "document-match", "auto-aligned"), "tm"),
    "auto-propagated": "repetition",
    **dict.fromkeys(("source", "not-translated", "interactive"), None),
}
_PREVIOUS, _RECORDS = SDL + "prev-origin", SDL + "seg-defs"
_DONE = ("confirmed", "reviewed")
_WRITTEN_ORIGINS = {"mt": "mt", "tm": "tm", "repetition": "auto-propagated"}
_NOT_READY = (
    "It is not segmented or translated yet. Pass the copy in the target-language folder, "
    "or open it in Trados Studio and save it first."
)


class Trados(Dialect):
    namespace = SDL[1:-1]
    definitions = (SDL + "tag", SDL + "rev-def", SDL + "cmt-def", SDL + "file-info")
    markup_type = TradosMarkup
    markup: TradosMarkup

    def __init__(self, warnings: list[str]) -> None:
        super().__init__(warnings)
        self._comments: dict[str | None, list[str]] = {}
        self._locked_units: dict[str | None, Element] = {}
        self._unedited: list[Segment] = []
        self._first_author: tuple[str | None, ...] | None = None
        self._unsegmented = self._source_only = self._reviewed = 0

    def define(self, element: Element) -> None:
        if element.tag == SDL + "cmt-def":
            self._comments[element.get("id")] = list(map(content, element.iter("{*}Comment")))
        else:
            self.markup.define(element)

    def finish(self, segments: Iterator[Segment]) -> Iterable[Segment]:
        found, held = False, []
        for segment in segments:
            found = True
            # The header lists the tracked changes, so a file without any still streams.
            if self.markup.tracked:
                held.append(segment)
            else:
                yield segment
        self._score_unedited(held)
        yield from held
        if not found and self.target_lang is None:
            raise WrongKindError(_NOT_READY)
        if not found and self._unsegmented:
            raise InputError(_NOT_READY)
        if skipped := self._unsegmented + self._source_only:
            self.warnings.append(
                f"Paragraphs left out as not segmented or translated yet: {skipped}."
            )
        if self._reviewed:
            self.warnings.append(
                f"Segments whose tracked changes were taken for a reviewer's: {self._reviewed}. "
                "The text before those changes is scored."
            )

    def _score_unedited(self, segments: list[Segment]) -> None:
        """Where the translator tracked their edits, the matches that they left alone count too.

        Scoring only the edited rows, or only the unedited ones, would bend the edit rates.
        """
        done = [s for s in segments if s.origin in ("mt", "tm") and s.status in _DONE]
        tracked = sum(bool(segment.suggestion) for segment in done)
        untracked = len(done) - tracked - sum(s.origin in ("mt", "tm") for s in self._unedited)
        if tracked > untracked:
            for segment in self._unedited:
                segment.suggestion = segment.target
        if tracked and untracked:
            self.warnings.append(
                f"Matches edited without tracked changes, and so without a suggestion: "
                f"{untracked}. Pass the file as it was sent out, with --before."
            )

    def segments(self, unit: Element) -> list[Segment]:
        parts = children(unit)
        if unit.get("translate") == "no":
            if unit.get("id", "").startswith("lockTU_") and "source" in parts:
                self.markup.locked[unit.get("id")] = content(parts["source"])
            return []
        sources = segment_marks(parts.get("seg-source"))
        if not sources:
            # Studio leaves paragraphs of mere numbers or symbols unmarked too.
            if any(character.isalpha() for character in content(parts.get("source", unit))):
                target = parts.get("target")
                self._unsegmented += target is None or not content(target).strip()
            return []
        if self.target_lang is None:
            self._source_only += 1
            return []
        targets = segment_marks(parts.get("target"))
        records = {record.get("id"): record for record in parts.get(_RECORDS, ())[:]}
        rows = []
        for mid, source in sources.items():
            id = _segment_id(mid)
            record = records.get(id, records.get(mid))
            segment = self._segment(id, source, targets.get(mid), record)
            if segment.source or not _merged_away(segment, record):
                rows.append(segment)
        return rows

    def _segment(
        self, id: str, source: Element, target: Element | None, record: Element | None
    ) -> Segment:
        markup = self.markup
        markup.comments.clear()
        segment = Segment(id)
        segment.source, segment.locked = markup.text(source), False
        markup.revisions.clear()
        segment.target = markup.text(target)
        editors = authors(markup.revisions) if markup.revisions else None
        if markup.comments:
            threads = (self._comments.get(key, ()) for key in dict.fromkeys(markup.comments))
            segment.comments = "\n".join(note for thread in threads for note in thread) or None
        chain, values = _chain(record)
        state = None
        if chain:
            state = chain[0].get("conf")
            segment.locked = chain[0].get("locked") == "true"
            segment.translator = values.get("last_modified_by") or values.get("created_by")
            segment.modified = moment(iso_date(values.get("modified_on")))
        unstarted = state is None and segment.target in (None, segment.source)
        segment.status = _STATUSES.get(state, "untranslated" if unstarted else "draft")
        _trace_origin(segment, chain)
        if editors:
            reviewers = self._reviewers(segment, editors, state, chain)
            self._reviewed += bool(reviewers)
            apply_tracking(segment, markup, target, editors, reviewers)
        elif chain and ORIGINS.get(chain[0].get("origin")):
            if state in (None, "Draft"):
                segment.suggestion = segment.target
            elif markup.tracked and segment.status in _DONE:
                self._unedited.append(segment)
        if state in ("RejectedTranslation", "RejectedSignOff"):
            mark_rejected(segment)
        return segment

    def _reviewers(
        self, segment: Segment, editors: list[str | None], state: str | None, chain: list[Element]
    ) -> list[str | None]:
        """Those who changed the segment after someone else had translated it."""
        if len(editors) > 1:
            segment.translator = editors[0]
            return editors[1:]
        if self._first_author is None:
            everyone = authors(self.markup.tracked.values())
            self._first_author = tuple(everyone[:1]) if len(everyone) > 1 else ()
        if not (state or "").startswith(("Approved", "Rejected")):
            return []
        if editors[0] in self._first_author:
            segment.translator = editors[0]
            return []
        names = [
            _values(link).get(key)
            for key in ("last_modified_by", "created_by")
            for link in chain
            if link.get("origin") == "interactive"
        ]
        others = (n for n in (*names, *self._first_author) if n and _login(n) != _login(editors[0]))
        if translator := next(others, None):
            segment.translator = translator
            return editors
        return []

    def change(self, unit: Element, index: int, id: str, change: Change) -> None:
        parts = children(unit)
        mid, source = next(
            pair
            for pair in segment_marks(parts["seg-source"]).items()
            if _segment_id(pair[0]) == id
        )
        record = _record(unit, id, mid)
        if change.locked is not None:
            assign(record, "locked", "true" if change.locked else None)
        if change.target is not None:
            fill(target_mark(parts["seg-source"], mid), change.target, source, self.markup)
            assign(record, "conf", "Draft" if change.target else None)
            self._copy_locked_content(unit)
        if change.origin or change.target is not None:
            for name in ("origin-system", "percent", "text-match", "struct-match"):
                assign(record, name, None)
            origin = _WRITTEN_ORIGINS.get(change.origin or "", "interactive")
            assign(record, "origin", None if change.target == "" else origin)
            record[:] = [child for child in record if child.tag != _PREVIOUS]
        link = next(
            (link for link in _chain(record)[0] if link.get("origin") != "interactive"), record
        )
        if change.match is not None and ORIGINS.get(link.get("origin")) != "mt":
            link.set("percent", str(min(change.match, 100)))
            assign(link, "text-match", "SourceAndTarget" if change.match > 100 else None)
        if change.engine:
            link.set("origin-system", visible(change.engine))

    def _copy_locked_content(self, unit: Element) -> None:
        """Studio wants a unit of its own behind each reference to locked text."""
        parts = children(unit)
        shared = {
            x.get("xid") for x in parts["seg-source"].iter("{*}x")
        } & self.markup.locked.keys()
        for reference in parts["target"].iter("{*}x"):
            if (xid := reference.get("xid")) in shared:
                if not self._locked_units:
                    units = unit.getroottree().iter("{*}trans-unit")
                    self._locked_units = {other.get("id"): other for other in units}
                copy = deepcopy(self._locked_units[xid])
                name = f"lockTU_{uuid5(NAMESPACE_OID, f'{xid} {len(self._locked_units)}')}"
                copy.set("id", name)
                reference.set("xid", name)
                self._locked_units[xid].addnext(copy)
                self._locked_units[name] = copy
                self.markup.locked[name] = self.markup.locked[xid]


def _segment_id(mid: str | None) -> str:
    """The halves of a split segment are "7 a" and "7 b"."""
    return (mid or "").replace("_x0020_", " ")


def _chain(record: Element | None) -> tuple[list[Element], dict[str, str | None]]:
    """A segment's record and its earlier origins, newest first, and the record's own values."""
    if record is None:
        return [], {}
    chain, values = [record], {}
    for link in chain:
        for part in link[:]:
            if key := part.get(b"key"):
                if link is record:
                    values[key] = part.text
            elif part.tag == _PREVIOUS:
                chain.append(part)
    return chain, values


def _values(link: Element) -> dict[str | None, str | None]:
    return {value.get("key"): value.text for value in link.iterchildren(SDL + "value")}


def _trace_origin(segment: Segment, chain: list[Element]) -> None:
    for link in chain:
        if (origin := link.get("origin")) not in ("interactive", None):
            segment.origin = ORIGINS.get(origin, "unknown")
            break
    else:
        if not chain or not rate(chain[0].get("percent")):
            typed = bool(chain) and chain[0].get("origin") == "interactive"
            segment.origin = None if typed or not segment.target else "unknown"
            return
        # The rate can outlive the origin.
        link, segment.origin = chain[0], "tm"
    name = link.get("origin-system")
    if segment.origin == "mt":
        segment.engine = name or None
    elif segment.origin == "tm":
        segment.match = rate(link.get("percent"))
        in_context = link.get("text-match") == "SourceAndTarget" and segment.match == 100
        if in_context or link.get("origin") == "document-match":
            segment.match = 101
        segment.extra = {"tm": name} if name else None


def _merged_away(segment: Segment, record: Element | None) -> bool:
    """Merging across paragraphs leaves an empty segment behind, which Studio hides."""
    empty = not segment.source and not segment.target
    return empty and record is not None and "MergeStatus" in _values(record)


def _login(name: str | None) -> str:
    """Tracked changes name "ana" where the segment says "OFFICE\\ana"."""
    return re.sub(r".*\\", "", name or "").casefold()


def _record(unit: Element, id: str, mid: str | None) -> Element:
    records = unit.find(_RECORDS)
    if records is None:
        records = etree.SubElement(unit, _RECORDS)
    record = next((record for record in records if record.get("id") in (id, mid)), None)
    return etree.SubElement(records, SDL + "seg", id=id) if record is None else record
