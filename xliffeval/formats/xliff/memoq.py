"""memoQ's MQXLIFF."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import unescape

from xliffeval.formats.revisions import (
    apply_tracking,
    authors,
    keep_translators_version,
    mark_reviewed,
)
from xliffeval.formats.xliff.walker import Dialect, unique
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.attributes import duration, moment, rate
from xliffeval.formats.xml.markup import Markup, Revision, child, children, content
from xliffeval.segment import DONE, Origin, Segment, Status
from xliffeval.text import Tag

MQ = "{MQXliff}"

_STATUSES: dict[str | None, Status | None] = {
    None: None,
    "NotStarted": "untranslated",
    "ManuallyConfirmed": "confirmed",
    "Reviewer1Confirmed": "reviewed",
    "Proofread": "reviewed",
    # The translator did deliver it.
    "Rejected": "confirmed",
    **dict.fromkeys(("PartiallyEdited", "PreTranslated", "MachineTranslated"), "draft"),
    **dict.fromkeys(("AssembledFromFragments", "AutoJoined", "AutoSplit"), "draft"),
    **dict.fromkeys(("AutoSplitAndEmpty", "Ackknowledged"), "draft"),
}
PRETRANSLATED: dict[str | None, Origin] = {"MachineTranslated": "mt", "PreTranslated": "tm"}
_UNEDITED = (*PRETRANSLATED, "AssembledFromFragments")
_REVIEWED = ("Reviewer1Confirmed", "Proofread", "Rejected")
_PROPAGATED = ("-100", "-200")
_FRAGMENTS = "-300"
_TRANSLATOR_ROLE = "1000"
_CONFIRMER, _CONFIRMED = b"{MQXliff}translatorcommitusername", b"{MQXliff}translatorcommittimestamp"
_CHARACTER = re.compile(r'<mq:ch val="([^"]+)" ?/>')


class MemoqMarkup(Markup):
    def revision(self, mark: Element) -> Revision | None:
        if mark.get("mtype") != "x-mq-tc":
            return None
        deleted = mark.get(MQ + "tctype") == "del"
        return Revision(deleted, mark.get(MQ + "tcuser"), mark.get(MQ + "tctime", ""))

    def placeholder(self, element: Element) -> str | Tag:
        """Line breaks and other characters that memoQ shows as tags are text."""
        if found := _CHARACTER.fullmatch(element.text or ""):
            for character in (unescape(found[1]), unescape(f"&{found[1]};")):
                if len(character) == 1:
                    return character
        return super().placeholder(element)


class Memoq(Dialect):
    """Attribute names are bytes where every unit needs them, which lxml looks up faster."""

    namespace = MQ[1:-1]
    markup_type = MemoqMarkup

    def __init__(self, warnings: list[str]) -> None:
        super().__init__(warnings)
        self._tracking: set[str | None] = set()
        """The reviewers who tracked their changes."""
        self._untracked: list[tuple[Segment, str | None]] = []
        """The reviewed rows that show no change, each with its reviewer."""

    def finish(self, segments: Iterator[Segment]) -> Iterable[Segment]:
        """Whoever tracked a review left the other rows as they were."""
        held = []
        for segment in segments:
            if self._untracked:
                held.append(segment)
            else:
                yield segment
        for segment, reviewer in self._untracked:
            if reviewer in self._tracking:
                segment.overwritten = False
        yield from held

    def segments(self, unit: Element) -> list[Segment]:
        locked = unit.get(b"{MQXliff}locked") is not None
        if not locked and unit.get(b"translate") == "no":
            return []
        parts, markup = children(unit), self.markup
        state = unit.get(b"{MQXliff}status")
        segment = Segment(unit.get(b"id"))
        segment.identity = unique(unit.get(b"{MQXliff}segmentguid"))
        segment.source = markup.text(parts.get("source"))
        markup.revisions.clear()
        segment.target = markup.text(parts.get("target"))
        editors = authors(markup.revisions) if markup.revisions else None
        segment.status = _STATUSES.get(state, "draft")
        segment.locked = locked
        if segment.status == "untranslated" and segment.target not in (None, segment.source):
            # Another tool filled it in, and knew nothing of memoQ's statuses.
            segment.status = "draft"
        history = parts.get("{MQXliff}minorversions")
        self._suggest(segment, unit, state, parts.get("{MQXliff}insertedmatch"))
        if state in _UNEDITED and segment.origin:
            segment.suggestion = segment.target
        elif not segment.suggestion and history is not None and segment.target:
            self._suggest_from_history(segment, history)
        commits = parts.get("{MQXliff}commitinfos")
        _add_stamps(segment, unit, commits, history)
        confirmer = segment.created_by
        if state in _UNEDITED or state == "PartiallyEdited":
            segment.as_offered = state in _UNEDITED
            segment.by_hand = not segment.as_offered
        elif segment.status in DONE:
            # Pre-translation confirms only exact matches.
            segment.by_hand = bool(confirmer) or (segment.match or 0) < 100
        segment.translator = confirmer or (editors and editors[0]) or _last_editor(unit)
        if state in _REVIEWED and (reviewer := _reviewer(unit)) != segment.translator:
            mark_reviewed(segment, reviewer, overwritten=True)
            if reviewer and not editors:
                self._untracked.append((segment, reviewer))
        if editors:
            reviewers = [name for name in editors if name != segment.translator]
            if segment.status == "confirmed" and _last_editor(unit) == segment.translator:
                # The translator had the last word, so what others tracked was not a review.
                reviewers = []
            self._tracking.update(reviewers)
            apply_tracking(segment, markup, parts.get("target"), editors, reviewers)
        elif history is not None and (segment.status == "draft" or state in _REVIEWED):
            self._undo_review(segment, unit, history, confirmer)
        if commits is not None:
            _add_times(segment, commits)
        if (comments := parts.get("{MQXliff}comments")) is not None:
            live = (content(c) for c in comments if c.get("deleted") != "true")
            segment.comments = "\n".join(filter(None, live)) or None
        if state not in _STATUSES:
            self.note_unknown_state(segment, state or "")
        elif state == "NotStarted" and segment.status == "draft":
            self.hold(segment)
        segment.rejected = state == "Rejected" or None
        return [segment]

    def _suggest(
        self, segment: Segment, unit: Element, state: str | None, match: Element | None
    ) -> None:
        confirmed_at = unit.get(b"{MQXliff}translatorcommitmatchrate")
        if confirmed_at in _PROPAGATED or unit.get(b"{MQXliff}propagated"):
            # Any inserted match is left over from before.
            segment.origin = "repetition"
        elif confirmed_at == _FRAGMENTS or state == "AssembledFromFragments":
            segment.origin = "unknown"
        elif match is not None:
            segment.origin, name = _provider(match.get(b"matchtype"), match.get(b"source"))
            segment.suggestion = self.markup.text(child(match, "target"))
            if segment.origin == "mt":
                segment.engine = name
            elif segment.origin == "tm":
                segment.match = rate(match.get("matchrate")) or rate(unit.get(b"{MQXliff}percent"))
                segment.extra = {"tm": name} if name else None
        elif state == "MachineTranslated":
            segment.origin = "mt"
        elif percent := rate(unit.get(b"{MQXliff}percent")) or rate(confirmed_at):
            segment.origin, segment.match = "tm", percent
        elif state == "PreTranslated" and segment.target not in (None, segment.source):
            segment.origin = "unknown"

    def _suggest_from_history(self, segment: Segment, history: Element) -> None:
        raw = next(
            (version for version in history if version.get(MQ + "status") in PRETRANSLATED), None
        )
        if raw is None:
            return
        parts = children(raw)
        earlier = Segment(source=segment.source, target=self.markup.text(parts.get("target")))
        self._suggest(earlier, raw, raw.get(MQ + "status"), parts.get(MQ + "insertedmatch"))
        if not earlier.target or not earlier.origin:
            return
        if segment.origin is None:
            segment.origin, segment.match = earlier.origin, earlier.match
            segment.engine, segment.extra = earlier.engine, earlier.extra
        # The translator may have inserted another match over the pre-translation.
        if segment.origin == earlier.origin and earlier.match in (None, segment.match):
            segment.suggestion = earlier.target

    def _undo_review(
        self, segment: Segment, unit: Element, history: Element, confirmer: str | None
    ) -> None:
        version = next((v for v in history if v.get(MQ + "status") == "ManuallyConfirmed"), None)
        if version is None:
            return
        author = confirmer or version.get(MQ + "translatorcommitusername") or _last_editor(version)
        # With two different times, the translator confirmed again after this version.
        times = {moment(v.get(MQ + "translatorcommittimestamp")) for v in (unit, version)} - {None}
        if author and _last_editor(unit) not in (None, author) and len(times) < 2:
            segment.translator = author
            segment.status = "reviewed" if segment.status == "reviewed" else "confirmed"
            own = self.markup.text(child(version, "target"))
            keep_translators_version(segment, own, segment.target, _last_editor(unit))


@lru_cache(maxsize=256)
def _provider(kind: str | None, source: str | None) -> tuple[Origin, str | None]:
    """The origin and the name in "MT / engine" or "TM name / user"."""
    source = source or ""
    if kind == "1" or (kind != "0" and source.startswith("MT / ")):
        return "mt", source.removeprefix("MT / ") or None
    return "tm" if kind == "0" else "unknown", source.rsplit(" / ", 1)[0] or None


def _last_editor(unit: Element) -> str | None:
    names = ("lastchanginguser", "reviewer2commitusername", "reviewer1commitusername")
    return next(filter(None, (unit.get(MQ + name) for name in names)), None)


def _reviewer(unit: Element) -> str | None:
    names = ("reviewer2commitusername", "reviewer1commitusername", "lastchanginguser")
    return next(filter(None, (unit.get(MQ + name) for name in names)), None)


def _add_stamps(
    segment: Segment, unit: Element, commits: Element | None, history: Element | None
) -> None:
    """`created` is the translator's earliest confirmation that the file still has."""
    segment.stamps = "last"
    segment.modified = moment(unit.get(b"{MQXliff}lastchangedtimestamp"))
    segment.modified_by = unit.get(b"{MQXliff}lastchanginguser") or None
    user, time = unit.get(_CONFIRMER), unit.get(_CONFIRMED)
    if not user and commits is not None:
        own = next((c for c in commits if c.get("role") == _TRANSLATOR_ROLE), None)
        if own is not None:
            user, time = own.get("username"), own.get("timestamp")
    if not user:
        return
    segment.created_by, segment.created = user, moment(time)
    for version in () if history is None else history[:]:
        if version.get(_CONFIRMER) == user and (earlier := moment(version.get(_CONFIRMED))):
            segment.created = min(earlier, segment.created or earlier)


def _add_times(segment: Segment, commits: Element) -> None:
    """Each role's milliseconds are cumulative, so history adds nothing to them."""
    own = others = 0.0
    for commit in commits[:]:
        name = commit.get(b"username")
        if not name or name == segment.translator:
            own += duration(commit.get(b"editingtime"))
        else:
            others += duration(commit.get(b"editingtime"))
    segment.seconds, segment.review_seconds = own / 1000 or None, others / 1000 or None
