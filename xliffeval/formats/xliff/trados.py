"""Trados Studio's SDLXLIFF, in which a unit is a paragraph and its segments are marks."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import ClassVar, TypeAlias

from xliffeval.errors import InputError, WrongKindError
from xliffeval.formats.revisions import apply_tracking, authors, mark_reviewed
from xliffeval.formats.xliff.trados_markup import SDL, TradosMarkup, iso_date
from xliffeval.formats.xliff.walker import Dialect, unique
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.attributes import moment, rate
from xliffeval.formats.xml.markup import children, content, segment_marks
from xliffeval.notices import Notice
from xliffeval.segment import Origin, Segment, Status
from xliffeval.text import decode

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
PREVIOUS, RECORDS = SDL + "prev-origin", SDL + "seg-defs"
KEPT_SUGGESTION = "xliffeval:suggestion"
"""The value in which `merge` keeps the suggestion of a row that it corrects."""
_SCORES = [f"tqe-score-{number}" for number in range(10)]
_REJECTED = ("RejectedTranslation", "RejectedSignOff")
_REVIEWED = ("ApprovedTranslation", "ApprovedSignOff", *_REJECTED)
_DONE = ("confirmed", "reviewed")
_NOT_READY = Notice(
    "unsegmented",
    "It is not segmented or translated yet. Pass the copy in the target-language folder, "
    "or open it in Trados Studio and save it first.",
)
_Values: TypeAlias = dict[str | None, str | None]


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
        found, held = False, []
        for segment in _with_scratch_work(segments):
            found = True
            # The header lists the tracked changes, so a file without any still streams.
            if self.markup.tracked:
                held.append(segment)
            else:
                yield segment
        self._score_unedited(held)
        _name_lone_reviewer(held)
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
        done = [s for s in segments if s.origin in ("mt", "tm") and s.status in _DONE]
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
            self._unsegmented += 1
            return []
        targets = segment_marks(parts.get("target"))
        records = {record.get("id"): record for record in parts.get(self.records, ())[:]}
        rows, paragraph = [], unique(unit.get("id"))
        for mid, source in sources.items():
            id = segment_id(mid)
            record = records.get(id, records.get(mid))
            segment = self.segment(id, source, targets.get(mid), record)
            segment.identity = paragraph and f"{paragraph}:{id}"
            # Merging across paragraphs leaves an empty segment behind, which Studio hides.
            empty = not segment.source and not segment.target
            if not (empty and record is not None and "MergeStatus" in _values(record)):
                rows.append(segment)
        return rows

    def segment(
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
            threads = (self.comments.get(key, ()) for key in dict.fromkeys(markup.comments))
            segment.comments = "\n".join(note for thread in threads for note in thread) or None
        chain = origin_chain(record)
        state, values = None, {}
        if chain:
            state, values = chain[0].get("conf"), _values(chain[0])
            segment.locked = chain[0].get("locked") in ("true", "True")
            if (repetition := next(chain[0].iterchildren(SDL + "rep"), None)) is not None:
                segment.repeats = repetition.get("id")
            _add_stamps(segment, chain, values)
        if state == "Unspecified":
            state = None
        elif state and state != "Draft" and state not in _STATUSES:
            self.unknown_states[state] += 1
        unstarted = state is None and segment.target in (None, segment.source)
        segment.status = _STATUSES.get(state, "untranslated" if unstarted else "draft")
        _trace_origin(segment, chain)
        if chain:
            segment.by_hand = _by_hand(segment, chain, values)
            latest = chain[0].get("origin")
            if latest == "interactive" or ORIGINS.get(latest):
                segment.as_offered = latest != "interactive" and not editors
        if kept := values.get(KEPT_SUGGESTION):
            segment.suggestion = decode(*json.loads(kept))
        if segment.origin == "mt":
            self._add_engine_values(segment, chain, values)
        if state in _REVIEWED and not editors:
            _credit_creator(segment, chain)
        if editors:
            reviewers = self._reviewers(segment, editors, state, chain)
            self._reviewed += bool(reviewers)
            apply_tracking(segment, markup, target, editors, reviewers)
        elif chain and not segment.suggestion and ORIGINS.get(chain[0].get("origin")):
            if segment.status not in _DONE:
                segment.suggestion = segment.target
            elif markup.tracked and segment.status in _DONE:
                self._unedited.append(segment)
        segment.rejected = state in _REJECTED or None
        return segment

    def _add_engine_values(self, segment: Segment, chain: list[Element], own: _Values) -> None:
        """Language Weaver leaves its raw MT and its quality scores with the segment."""
        for values in (own, *map(_values, chain[1:])):
            if not segment.suggestion and (raw := values.get("nmt_translation")):
                edited = chain[0].get("origin") == "interactive" or self.markup.revisions
                segment.suggestion = self.markup.from_metadata(raw) if edited else segment.target
            # Later evaluations may be of a corrected text.
            if segment.qe is None and (key := next(filter(values.get, _SCORES), None)):
                segment.qe = min(rate(values[key]) or 0, 100) / 100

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
        if state not in _REVIEWED:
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


def segment_id(mid: str | None) -> str:
    """The halves of a split segment are "7 a" and "7 b"."""
    return (mid or "").replace("_x0020_", " ")


def origin_chain(record: Element | None) -> list[Element]:
    """A segment's record and its earlier origins, newest first."""
    return [] if record is None else [record, *record.iter("{*}prev-origin")]


def _values(link: Element) -> _Values:
    return {value.get("key"): value.text for value in link.iterchildren(SDL + "value")}


def _add_stamps(segment: Segment, chain: list[Element], values: _Values) -> None:
    if not values:
        return
    segment.stamps = "start"
    segment.modified = moment(iso_date(values.get("modified_on")))
    segment.modified_by = values.get("last_modified_by")
    segment.translator = segment.modified_by or values.get("created_by")
    created = values.get("created_on")
    for link in chain if created else ():
        if ORIGINS.get(link.get("origin")) in ("tm", "repetition"):
            # A match brings its TM entry's dates along, and an edit can keep them.
            own = _values(link)
            if link is chain[0] or created == own.get("created_on") != own.get("modified_on"):
                return
    segment.created, segment.created_by = moment(iso_date(created)), values.get("created_by")


def _by_hand(segment: Segment, chain: list[Element], values: _Values) -> bool | None:
    if chain[0].get("origin") == "interactive":
        return True
    if segment.status not in _DONE:
        return False
    if segment.origin != "tm" or (segment.match or 0) < 100:
        return True
    # Pre-translation confirms exact matches. It leaves no stamp, or both of the TM entry's.
    return None if "created_on" in values else "modified_on" in values


def _credit_creator(segment: Segment, chain: list[Element]) -> None:
    """A reviewer who changes a row without tracking becomes its last editor."""
    if chain[0].get("origin") != "interactive" or not segment.created_by:
        return
    # Some versions keep the stamp of whoever pre-translated the row.
    created = [_values(link).get("created_on") for link in chain]
    if created[0] not in created[1:] and _login(segment.created_by) != _login(segment.translator):
        mark_reviewed(segment, segment.translator, overwritten=True)
        segment.translator = segment.created_by


def _name_lone_reviewer(segments: list[Segment]) -> None:
    """Whoever tracked a review also approved the rows that needed no change."""
    names = {s.extra["reviewer"] for s in segments if s.extra and s.overwritten is False}
    if len(names) != 1:
        return
    (name,) = names
    for segment in segments:
        untracked = (segment.extra or {}).get("reviewer") if segment.overwritten else name
        if segment.status == "reviewed" and segment.by_hand and _login(untracked) == _login(name):
            mark_reviewed(segment, name, overwritten=False)
            if _login(segment.translator) == _login(name):
                segment.translator = segment.created_by


def _with_scratch_work(segments: Iterator[Segment]) -> Iterator[Segment]:
    """Studio notes every match that it inserts, so a document that was all typed had none."""
    for _, rows in groupby(segments, attrgetter("document", "target_lang")):
        waiting = []
        for segment in rows:
            waiting.append(segment)
            if segment.origin in ("mt", "tm") or (
                segment.origin == "unknown" and segment.status in _DONE
            ):
                break
        else:
            if any(s.by_hand and s.status in _DONE and s.target != s.source for s in waiting):
                for segment in waiting:
                    segment.origin = segment.origin or "scratch"
        yield from waiting
        yield from rows  # noqa: B031 (the rest of them)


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
        if link.get("origin") == "document-match":
            segment.match = 102
        elif in_context:
            segment.match = 101
        segment.extra = {"tm": name} if name else None


def _login(name: str | None) -> str:
    """Tracked changes name "ana" where the segment says "OFFICE\\ana"."""
    return re.sub(r".*\\", "", name or "").casefold()
