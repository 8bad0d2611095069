"""Trados Studio's SDLXLIFF, in which a unit is a paragraph and its segments are marks."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import ClassVar

from xliffeval.errors import InputError, WrongKindError
from xliffeval.formats.revisions import apply_tracking, authors, mark_reviewed
from xliffeval.formats.xliff.trados_markup import SDL, TradosMarkup
from xliffeval.formats.xliff.trados_records import ORIGINS as ORIGINS
from xliffeval.formats.xliff.trados_records import TYPED, Record, describe, login, records_of
from xliffeval.formats.xliff.walker import Dialect, unique
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import children, content, segment_marks
from xliffeval.notices import Notice
from xliffeval.segment import DONE, Segment, Status
from xliffeval.text import decode

STATUSES: dict[str | None, Status] = {
    "Draft": "draft",
    "Translated": "confirmed",
    "ApprovedTranslation": "reviewed",
    "ApprovedSignOff": "reviewed",
    # The translator did deliver these.
    "RejectedTranslation": "confirmed",
    "RejectedSignOff": "confirmed",
}
PREVIOUS, RECORDS = SDL + "prev-origin", SDL + "seg-defs"
KEPT_SUGGESTION = "xliffeval:suggestion"
"""The value in which `merge` keeps the suggestion of a row that it corrects."""
_UNSTARTED = (None, "Unspecified")
_REJECTED = ("RejectedTranslation", "RejectedSignOff")
_REVIEWED = ("ApprovedTranslation", "ApprovedSignOff", *_REJECTED)
_NOT_READY = Notice(
    "unsegmented",
    "It is not segmented or translated yet. Pass the copy in the target-language folder, "
    "or open it in Trados Studio and save it first.",
)


class Trados(Dialect):
    namespace = SDL[1:-1]
    definitions: ClassVar[tuple[str, ...]] = (
        SDL + "tag",
        SDL + "rev-def",
        SDL + "cmt-def",
        SDL + "file-info",
    )
    markup_type = TradosMarkup
    markup: TradosMarkup
    records = RECORDS

    def __init__(self, warnings: list[str]) -> None:
        super().__init__(warnings)
        self.comments: dict[str | None, list[str]] = {}
        self._unedited: list[Segment] = []
        self._first_author: tuple[str | None, ...] | None = None
        self._unsegmented = self._reviewed = 0

    def define(self, element: Element) -> None:
        if element.tag == SDL + "cmt-def":
            self.comments[element.get("id")] = list(map(content, element.iter("{*}Comment")))
        else:
            self.markup.define(element)

    def finish(self, segments: Iterator[Segment]) -> Iterable[Segment]:
        found, held = False, list[Segment]()
        for segment in _with_scratch_work(segments):
            found = True
            # The header lists the tracked changes, so a file that nobody reviewed still streams.
            if held or self.markup.tracked or _is_reviewed(segment):
                held.append(segment)
            else:
                yield segment
        self._score_unedited(held)
        _name_lone_reviewer(held)
        for _, rows in groupby(held, attrgetter("document", "target_lang")):
            _credit_unedited(list(filter(_is_reviewed, rows)))
        yield from held
        if not found and self.target_lang is None:
            raise WrongKindError(_NOT_READY)
        if not found and self._unsegmented:
            raise InputError(_NOT_READY)
        if self._unsegmented:
            said = "Paragraphs left out as not segmented or translated yet: {rows}."
            self.warn("unsegmented", said, rows=self._unsegmented)
        if self._reviewed:
            said = "Segments whose tracked changes were taken for a reviewer's: {rows}. "
            said += "The text before those changes is scored."
            self.warn("tracked review", said, rows=self._reviewed)

    def _score_unedited(self, segments: list[Segment]) -> None:
        """Where the translator tracked their edits, the matches that they left alone count too.

        Scoring only the edited rows, or only the unedited ones, would bend the edit rates.
        """
        done = [s for s in segments if s.origin in ("mt", "tm") and s.status in DONE]
        tracked = sum(bool(segment.suggestion) for segment in done)
        untracked = len(done) - tracked - sum(s.origin in ("mt", "tm") for s in self._unedited)
        if tracked > untracked:
            for segment in self._unedited:
                segment.suggestion = segment.target
        if tracked and untracked:
            self.warn(
                "untracked",
                "Matches edited without tracked changes, and so without a suggestion: {rows}. "
                "Pass the file as it was sent out, with --before.",
                rows=untracked,
            )

    def segments(self, unit: Element) -> list[Segment]:
        parts = children(unit)
        if unit.get(b"translate") == "no":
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
            self._unsegmented += 1
            return []
        targets = segment_marks(parts.get("target"))
        elements = {}
        for element in parts.get(self.records, ())[:]:
            elements[element.get(b"id")] = element
        rows, paragraph = [], unique(unit.get(b"id"))
        for mid, source in sources.items():
            id = segment_id(mid)
            records = records_of(elements.get(id, elements.get(mid)))
            segment = self.segment(id, source, targets.get(mid), records)
            segment.identity = paragraph and f"{paragraph}:{id}"
            # Merging across paragraphs leaves an empty segment behind, which Studio hides.
            if (
                segment.source
                or segment.target
                or not records
                or "MergeStatus" not in records[0].values
            ):
                rows.append(segment)
        return rows

    def segment(
        self, id: str, source: Element, target: Element | None, records: list[Record]
    ) -> Segment:
        markup = self.markup
        markup.comments.clear()
        segment = Segment(id)
        segment.source, segment.locked = markup.text(source), False
        markup.revisions.clear()
        segment.target = markup.text(target)
        if markup.comments:
            threads = (self.comments.get(key, ()) for key in dict.fromkeys(markup.comments))
            segment.comments = "\n".join(note for thread in threads for note in thread) or None
        state = records[0].element.get(b"conf") if records else None
        unstarted = state in _UNSTARTED and segment.target in (None, segment.source)
        segment.status = STATUSES.get(state, "untranslated" if unstarted else "draft")
        segment.rejected = state in _REJECTED or None
        if records:
            if kept := records[0].values.get(KEPT_SUGGESTION):
                segment.suggestion = decode(*json.loads(kept))
            describe(segment, records, markup)
        elif segment.target:
            segment.origin = "unknown"
        if markup.revisions:
            editors = authors(markup.revisions)
            reviewers = self._reviewers(segment, editors, state, records)
            self._reviewed += bool(reviewers)
            apply_tracking(segment, markup, target, editors, reviewers)
        elif segment.as_offered and not segment.suggestion:
            if segment.status not in DONE:
                segment.suggestion = segment.target
            elif markup.tracked:
                self._unedited.append(segment)
        elif state in _REVIEWED:
            _credit_creator(segment, records)
        if state in _UNSTARTED and segment.status == "draft":
            self.hold(segment)
        elif state not in STATUSES and state not in _UNSTARTED:
            self.note_unknown_state(segment, state or "")
        return segment

    def _reviewers(
        self, segment: Segment, editors: list[str | None], state: str | None, records: list[Record]
    ) -> list[str | None]:
        """Those who changed the segment after someone else had translated it."""
        if len(editors) > 1:
            segment.translator = editors[0]
            return editors[1:]
        if self._first_author is None:
            everyone = authors(self.markup.tracked.values())
            self._first_author = tuple(everyone[:1]) if len(everyone) > 1 else ()
        if state not in _REVIEWED:
            return []
        if editors[0] in self._first_author:
            segment.translator = editors[0]
            return []
        typed = [record.values for record in records if record.origin == TYPED]
        names = [values.get(key) for key in ("last_modified_by", "created_by") for values in typed]
        others = (n for n in (*names, *self._first_author) if n and login(n) != login(editors[0]))
        if translator := next(others, None):
            segment.translator = translator
            return editors
        return []


def segment_id(mid: str | None) -> str:
    """The halves of a split segment are "7 a" and "7 b"."""
    return (mid or "").replace("_x0020_", " ")


def _credit_creator(segment: Segment, records: list[Record]) -> None:
    """A reviewer who changes a row without tracking becomes its last editor."""
    if records[0].origin != TYPED or not segment.created_by:
        return
    # Some versions keep the stamp of whoever pre-translated the row.
    created = [record.values.get("created_on") for record in records]
    if created[0] not in created[1:] and login(segment.created_by) != login(segment.translator):
        mark_reviewed(segment, segment.translator, overwritten=True)
        segment.translator = segment.created_by


def _is_reviewed(segment: Segment) -> bool:
    return segment.status == "reviewed" or bool(segment.rejected)


def _credit_unedited(reviewed: list[Segment]) -> None:
    """The typed rows tell who reviewed whom, and so who had the matches that were only approved."""
    known = [s for s in reviewed if s.overwritten is not None and s.extra and s.translator]
    translators = {login(s.translator): s.translator for s in known}
    reviewers = {login(s.extra["reviewer"]) for s in known if s.extra} - translators.keys()
    lone = known[0].translator if len(translators) == 1 else None
    for segment in reviewed:
        if segment.overwritten is not None or login(segment.translator) not in reviewers:
            continue
        is_their_own = not segment.as_offered and login(segment.created_by) in reviewers
        translator = translators.get(login(segment.created_by), lone)
        if translator and not is_their_own:
            # Counted as unchanged, these rows alone would show a review that changed nothing.
            mark_reviewed(segment, segment.translator, overwritten=True)
            segment.translator = translator


def _name_lone_reviewer(segments: list[Segment]) -> None:
    """Whoever tracked a review also approved the rows that needed no change."""
    names = {s.extra["reviewer"] for s in segments if s.extra and s.overwritten is False}
    if len(names) != 1:
        return
    (name,) = names
    for segment in segments:
        untracked = (segment.extra or {}).get("reviewer") if segment.overwritten else name
        if segment.status == "reviewed" and segment.by_hand and login(untracked) == login(name):
            mark_reviewed(segment, name, overwritten=False)
            if login(segment.translator) == login(name):
                segment.translator = segment.created_by


def _with_scratch_work(segments: Iterator[Segment]) -> Iterator[Segment]:
    """Studio notes every match that it inserts, so a document that was all typed had none."""
    for _, rows in groupby(segments, attrgetter("document", "target_lang")):
        waiting = []
        for segment in rows:
            waiting.append(segment)
            if segment.origin in ("mt", "tm") or (
                segment.origin == "unknown" and segment.status in DONE
            ):
                break
        else:
            if any(s.by_hand and s.status in DONE and s.target != s.source for s in waiting):
                for segment in waiting:
                    segment.origin = segment.origin or "scratch"
        yield from waiting
        yield from rows  # noqa: B031 (the rest of them)
