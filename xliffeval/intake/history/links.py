"""Weighs the evidence that two versions are of one document, and which of them came first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from xliffeval.intake.history.alignment import Match, aligned
from xliffeval.intake.history.candidates import SAME_TEXT
from xliffeval.intake.history.versions import Row, Version
from xliffeval.languages import same_language

Relation: TypeAlias = Literal["descent", "probable", "apart", "parallel"]
"""`descent`: the later one holds the earlier one's work. `probable`: only the text says so.
`apart`: nobody finished a row in both, as in the halves of a split job. `parallel`: each finished
the same rows in its own way."""
Purpose: TypeAlias = Literal["bill", "quote", "report"]
"""A bill doubts more than a report. In a quote, equal targets are only equal pre-translation."""
Pair: TypeAlias = tuple[Row, Row]

_LATER: dict[str | None, int] = {"handover": 1, "revision": 2}
_WHOLE = 0.999
_SAME_EDITS, _TELLING_WORDS, _TELLING_ROWS = 0.25, 5, 3


@dataclass
class Link:
    earlier: Version
    later: Version
    relation: Relation
    matches: list[Match]
    is_ordered: bool
    """False where nothing in the files says which came first."""
    shares_work: bool
    """Their stamps or their edits agree. Otherwise only statuses, logins or a label link them."""


def link(one: Version, other: Version, purpose: Purpose) -> Link | None:
    """None if they are different documents, or different jobs."""
    if not same_language(one.language, other.language):
        return None
    # One tool spells a language alike in every version, so fr and fr-CA are two.
    if one.tool == other.tool and one.language and other.language not in (None, one.language):
        return None
    if one.job and other.job and one.job != other.job:
        return None
    if not (matches := aligned(one, other)):
        return None
    evidence = Evidence(one, other, matches, purpose)
    relation = evidence.relation()
    if relation is None or (relation == "probable" and "delivered" in (one.role, other.role)):
        return None
    lead = next(filter(None, evidence.clues_to_order()), 0)
    if lead < 0 or (lead == 0 and other.progress < one.progress):
        one, other, matches = other, one, [(b, a) for a, b in matches]
    return Link(one, other, relation, matches, lead != 0, evidence.shares_work())


class Evidence:
    def __init__(
        self, one: Version, other: Version, matches: Sequence[Match], purpose: Purpose
    ) -> None:
        self.one, self.other, self.purpose = one, other, purpose
        self.pairs = [(ours[0], theirs[0]) for ours, theirs in matches]
        self.both = [
            (ours[0], theirs[0])
            for ours, theirs in matches
            if ours[0].finished and theirs[0].finished and len(ours) == len(theirs)
        ]
        self.worked = [
            (a, b)
            for a, b in self.both
            if not (a.exact and b.exact) and one.own_work and other.own_work
        ]
        """The rows whose text and stamps can only be somebody's own."""
        self.changed = [pair for pair in self.worked if any(r.edited is not False for r in pair)]
        """Without unedited MT, which is the same in everybody's hands."""
        self.same_work = [(a, b) for a, b in self.worked if self._is_same_work(a, b)]
        self.shares = [
            sum(row.words for match in matches for row in match[side]) / (version.words or 1)
            for side, version in enumerate((one, other))
        ]

    def relation(self) -> Relation | None:
        identified = [(a, b) for a, b in self.pairs if a.identity and b.identity]
        if _most(identified, lambda a, b: a.identity == b.identity):
            return self._of_one_document()
        own_identities = bool(identified) and self.one.tool == self.other.tool
        stamped = [(a, b) for a, b in self.worked if a.modified and b.modified]
        is_stamped_alike = _most(stamped, self._is_same_work) or (
            not own_identities and _most(stamped, self._same_last_stamp)
        )
        if is_stamped_alike and max(self.shares) >= SAME_TEXT:
            return self._of_one_document()
        if own_identities:
            return None
        if self.same_work:
            return self._of_one_document()
        if max(self.shares) < SAME_TEXT:
            return None
        if self.worked and self._is_labelled_later():
            return "descent"
        if _most(self.pairs, _another_offer):
            return None
        if self.one.tool == self.other.tool and _most(self.worked, _own_stamps):
            return "probable" if self._is_review() and self._same_targets() else None
        return self._by_text_alone()

    def shares_work(self) -> bool:
        return bool(self.same_work) or self._same_targets()

    def _of_one_document(self) -> Relation:
        if not self.worked:
            return "apart"
        if self._is_labelled_later():
            return "descent"
        kept = len(self.same_work)
        if sum(self._own_beginnings(a, b) for a, b in self.worked) > kept:
            return "parallel"
        if kept or self._is_review() or self._is_one_person() or _most(self.changed, _same_text):
            return "descent"
        return "parallel" if self.changed or _most(self.worked, _own_stamps) else "probable"

    def _by_text_alone(self) -> Relation | None:
        is_whole = min(self.shares) >= _WHOLE
        names = {self.one.document, self.other.document}
        is_named = len(names) == 1 and None not in names
        if self.purpose == "quote" or not (self.one.has_work or self.other.has_work):
            return "apart" if is_named or (is_whole and None in names) else None
        if not self.worked:
            return "apart" if is_whole or is_named else None
        # A label or two that a small file shares with a larger one make it no version of that.
        if len(self.pairs) < _TELLING_ROWS and not (is_whole or is_named):
            return None
        is_alike = self._same_targets() or self._is_one_person() or self._is_review()
        if not (is_alike or (self.purpose == "bill" and is_whole and self._is_unlike_a_test())):
            return "parallel" if is_whole else None
        goes_on = any(a.finished != b.finished for a, b in self.pairs)
        is_intact = all(_same_hands(a, b) and _same_text(a, b) for a, b in self.worked)
        return "descent" if is_whole and goes_on and is_intact else "probable"

    def _is_same_work(self, a: Row, b: Row) -> bool:
        return is_same_work(self.one, a, self.other, b)

    def _same_last_stamp(self, a: Row, b: Row) -> bool:
        return a.modified == b.modified and (self._is_same_work(a, b) or not _own_stamps(a, b))

    def _own_beginnings(self, a: Row, b: Row) -> bool:
        began = _began(a, self.one) and _began(b, self.other)
        return began and a.created != b.created and a.creator != b.creator

    def _is_labelled_later(self) -> bool:
        return self.one.role in _LATER or self.other.role in _LATER

    def _is_unlike_a_test(self) -> bool:
        """That takes two people, who seldom edit one suggestion into the very same text."""
        edited = [(a, b) for a, b in self.worked if a.edited and b.edited]
        same = sum(_same_text(a, b) and a.words >= _TELLING_WORDS for a, b in edited)
        is_one_vendor = all(_same_hands(a, b) for a, b in self.worked)
        # Without their languages, one vendor's two tables may be in two.
        is_known = self.one.language and self.other.language
        is_alike = is_known or any(_same_text(a, b) and a.text != a.wording for a, b in self.worked)
        return bool(is_one_vendor and is_alike) or same > max(1, _SAME_EDITS * len(edited))

    def _same_targets(self) -> bool:
        return _most(self.changed or self.worked, _same_text)

    def _is_review(self) -> bool:
        return _most(self.worked, lambda a, b: a.approved != b.approved)

    def _is_one_person(self) -> bool:
        return _most(self.worked, lambda a, b: bool(a.person) and _same_hands(a, b))

    def _has_newcomer(self, version: Version) -> bool:
        """Somebody has worked in it who had no part in the rows that both have."""
        known = {None, *(row.person for pair in self.worked for row in pair)}
        return any(
            row.person not in known for row in version.rows if row.number in version.own_work
        )

    def clues_to_order(self) -> Iterator[int]:
        """The best first. Above 0 if the other version is later. Stamps may be of two zones."""
        yield _LATER.get(self.other.role, 0) - _LATER.get(self.one.role, 0)
        yield sum(b.follows - a.follows for a, b in self.both)
        approvals = sum(b.approved - a.approved for a, b in self.both)
        yield approvals if self._is_review() else 0
        yield sum(_is_taken_over(b) - _is_taken_over(a) for a, b in self.same_work if a.created)
        ours, theirs = self.one.own_work, self.other.own_work
        # As a set, this is 0 where each has finished rows that the other has not.
        yield sum({(b.number in theirs) - (a.number in ours) for a, b in self.pairs})
        stamped = [(a.modified, b.modified) for a, b in self.both if a.modified and b.modified]
        yield sum((later > earlier) - (later < earlier) for earlier, later in stamped)
        yield approvals
        yield round(sum((b.seconds or 0) - (a.seconds or 0) for a, b in self.both))
        yield sum(b.locked - a.locked for a, b in self.both)
        yield self._has_newcomer(self.other) - self._has_newcomer(self.one)
        yield (self.shares[0] >= _WHOLE) - (self.shares[1] >= _WHOLE)


def is_same_work(one: Version, a: Row, other: Version, b: Row) -> bool:
    """Both rows bear one stamp, and it is a person's."""
    if a.created == b.created and (_began(a, one) or _began(b, other)):
        return True
    is_batch = a.modified in one.batch_stamps or a.modified in other.batch_stamps
    return bool(a.modified) and a.modified == b.modified and not is_batch


def _most(pairs: Sequence[Pair], holds: Callable[[Row, Row], bool]) -> bool:
    return bool(pairs) and 2 * sum(holds(a, b) for a, b in pairs) >= len(pairs)


def _began(row: Row, version: Version) -> bool:
    """Its first stamp is its translator's, not that of pre-translation."""
    return (
        bool(row.created) and row.created not in version.batch_stamps and row.creator == row.person
    )


def _is_taken_over(row: Row) -> bool:
    return bool(row.creator and row.last_person) and row.last_person != row.creator


def _same_text(a: Row, b: Row) -> bool:
    return a.text == b.text or a.final == b.final


def _same_hands(a: Row, b: Row) -> bool:
    """Two vendors' computers may have the same login."""
    return (a.vendor, a.person) == (b.vendor, b.person)


def _own_stamps(a: Row, b: Row) -> bool:
    times = ((a.modified, b.modified), (a.seconds, b.seconds))
    if any(one and other and one != other for one, other in times):
        return True
    return bool(a.modified and b.modified and a.person and b.person and a.person != b.person)


def _another_offer(a: Row, b: Row) -> bool:
    # A copy from before pre-translation has no offer yet.
    if any(row.follows or (row.text is None and not row.finished) for row in (a, b)):
        return False
    facts = ((a.origin, b.origin), (a.match, b.match), (a.suggestion, b.suggestion))
    return any(one is not None and other is not None and one != other for one, other in facts)
