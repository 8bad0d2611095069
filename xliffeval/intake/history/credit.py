"""Credits each segment of a family of versions once, to whoever first finished it."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from xliffeval.bands import CONTESTED, PROBABLE
from xliffeval.intake.history.groups import Groups
from xliffeval.intake.history.lines import Family
from xliffeval.intake.history.links import Link, is_same_work
from xliffeval.intake.history.versions import Row, Version


class State(NamedTuple):
    """A piece of work as one version has it. It is several rows where a segment was split."""

    version: Version
    rows: list[Row]

    @property
    def row(self) -> Row:
        return self.rows[0]

    @property
    def is_finished(self) -> bool:
        return all(row.finished for row in self.rows)

    @property
    def is_own_work(self) -> bool:
        return all(row.number in self.version.own_work for row in self.rows)


class Revision(NamedTuple):
    row: int
    before: int | None
    """The row that has the text which the reviser got, unless the segment was split or joined."""
    translation: int
    reviser: str | None


@dataclass
class Verdicts:
    """Rows are known by their places in the table."""

    replaced: dict[int, Version] = field(default_factory=dict)
    """The rows that go, and the version in which their work counts."""
    corrected: dict[int, int] = field(default_factory=dict)
    """The rows that stand for an earlier one, whose band and translator they keep."""
    revisions: list[Revision] = field(default_factory=list)
    held: dict[int, tuple[str, Version]] = field(default_factory=dict)
    """With the reason, and the other version."""
    moved: dict[int, str | None] = field(default_factory=dict)
    """The rows of a misfiled version, and their vendor."""
    unlocked: list[int] = field(default_factory=list)


class Credit:
    def __init__(self, family: Family, verdicts: Verdicts, billing: bool) -> None:
        self.family, self.verdicts, self.billing = family, verdicts, billing
        self.worked_on: dict[Version, list[int]] = defaultdict(list)
        self.tied = {
            frozenset((link.earlier, link.later)) for link in family.links if not link.is_ordered
        }
        self.certain = Groups[Version]()
        for link in family.links:
            # No money rests on a report, so there a probable revision is one.
            is_review = link.relation == "probable" and not billing and _has_other_hands(link)
            if link.relation == "descent" or is_review:
                self.certain.join(link.earlier, link.later)
        probable = (link for link in family.links if link.relation == "probable")
        self.doubted = {
            self.certain.head(v) for link in probable for v in (link.earlier, link.later)
        }
        self.pieces = list(self._pieces())
        self.newcomers = _newcomers(self.pieces)

    def run(self) -> None:
        rest = []
        for piece in self.pieces:
            own = [state for state in piece if state.is_own_work]
            if own and not any(s.is_finished for s in piece[: piece.index(own[0])]):
                self._settle(piece, own[0])
            else:
                rest.append((piece, own))
        for rows in self.worked_on.values():
            rows.sort()
        for piece, own in rest:
            self._settle(piece, self._nearest(piece, own), is_worked_on=False)

    def _pieces(self) -> Iterator[list[State]]:
        """The states of each piece of work that several versions hold, oldest first."""
        same = Groups[int]()
        for link in self.family.links:
            for ours, theirs in self._same_work(link):
                for row in (*ours[1:], *theirs):
                    same.join(ours[0].number, row.number)
        places = {
            row.number: (age, row.number, version, row)
            for age, version in enumerate(self.family.versions)
            for row in version.rows
        }
        for numbers in same.joined():
            found = groupby(sorted(places[n] for n in numbers), key=lambda place: place[2])
            yield [State(version, [place[3] for place in own]) for version, own in found]

    def _same_work(self, link: Link) -> Iterator[tuple[list[Row], list[Row]]]:
        earlier, later = link.earlier, link.later
        if self.family.lines.head(earlier) is self.family.lines.head(later):
            yield from link.matches
            return
        # Lines that run side by side share only what was done before they parted.
        for ours, theirs in link.matches:
            a, b = ours[0], theirs[0]
            if not (a.finished and b.finished):
                continue
            is_preset = a.number not in earlier.own_work and b.number not in later.own_work
            is_shared = is_preset and link.relation != "probable"
            is_inherited = link.relation == "descent" and link.shares_work
            if is_shared or is_inherited or is_same_work(earlier, a, later, b):
                yield ours, theirs

    def _nearest(self, piece: Sequence[State], own: Sequence[State]) -> State:
        """What nobody worked on goes with the nearest row that somebody did."""
        if translators := [state for state in own if state.version in self.worked_on]:
            return translators[0]
        finished = [state for state in piece if state.is_finished and state not in own]
        if own and not any(state.version in self.worked_on for state in finished):
            return own[0]

        def distance(state: State) -> float:
            rows, number = self.worked_on.get(state.version, []), state.row.number
            at = bisect_left(rows, number)
            beside = rows[max(at - 1, 0) : at + 1]
            return min((abs(row - number) for row in beside), default=math.inf)

        return min(reversed(finished or piece), key=distance)

    def _settle(self, piece: list[State], first: State, is_worked_on: bool = True) -> None:
        later = [s for s in piece[piece.index(first) + 1 :] if s.is_finished and first.is_finished]
        counted: list[State] = []
        for states in self._branches([first, *later]):
            kept = self._follow(states)
            self._record(states[0], kept)
            if counted:
                self._hold([state for state, _ in kept], PROBABLE, counted[0].version)
            counted += [state for state, _ in kept]
        translation = counted[0]
        if is_worked_on:
            self.worked_on[translation.version] += [row.number for row in translation.rows]
            if self.billing:
                self._hold_if_contested(translation, later)
            sent = piece[: piece.index(first)]
            if first.row.locked and any(not state.row.locked for state in sent):
                self.verdicts.unlocked += [row.number for row in translation.rows]
        for state in (state for state in piece if state not in counted):
            self.verdicts.replaced.update((row.number, translation.version) for row in state.rows)

    def _branches(self, states: list[State]) -> list[list[State]]:
        """The first counts. Each other one starts with a version that only probably follows."""
        branches = {self.certain.head(states[0].version): [states[0]]}
        for state in states[1:]:
            head = self.certain.head(state.version)
            if head not in branches and head not in self.doubted:
                head = self.certain.head(states[0].version)
            branches.setdefault(head, []).append(state)
        return list(branches.values())

    def _follow(self, states: Sequence[State]) -> list[tuple[State, State]]:
        """Each vendor's last state, the translator's first, with the state that they were given."""
        first = states[0]
        owner = first.row.owner
        holders = {first.version: owner}
        kept: dict[str | None, tuple[State, State]] = {owner: (first, first)}
        for place, state in enumerate(states[1:], 1):
            before = _parent(state, states[:place])
            changed = len(before.rows) == len(state.rows) and any(
                old.final != new.final for old, new in zip(before.rows, state.rows, strict=True)
            )
            approved = state.row.approved and not before.row.approved
            hands = self._hands(before, state, holders[before.version], approved)
            holders[state.version] = hands
            is_new = hands not in kept
            if is_new and (changed or approved or self._confirmed_again(before, state)):
                kept[hands] = state, before
            elif is_new or (hands == owner and state.row.follows):
                continue
            # A file that only came back holds other people's changes, which are not theirs.
            elif changed or kept[hands][0] is before:
                kept[hands] = state, kept[hands][1]
        return list(kept.values())

    def _hands(self, before: State, state: State, hands: str | None, approved: bool) -> str | None:
        """Whose this state is. An empty name is a reviser whom the files do not name."""
        row = state.row
        if row.vendor and (before.row.vendor or row.last_person != hands or approved):
            return row.vendor
        if row.last_person and row.last_person != before.row.last_person:
            return row.last_person
        if approved or state.version.role == "revision" or row.follows > before.row.follows:
            return self.newcomers.get(state.version, "")
        return hands

    def _confirmed_again(self, before: State, state: State) -> bool:
        """In a file that got no new translation, that is an approval."""
        if state.version.role == "revision":
            return True
        is_stamped = before.row.modified and state.row.modified != before.row.modified
        has_grown = state.version.progress.own_words > before.version.progress.own_words
        return bool(is_stamped) and not has_grown

    def _record(self, first: State, kept: Sequence[tuple[State, State]]) -> None:
        translation = kept[0][0]
        if translation is not first:
            self.verdicts.corrected.update((r.number, first.row.number) for r in translation.rows)
        for state, before in kept[1:]:
            is_paired = len(before.rows) == len(state.rows)
            is_named = state.row.last_person != before.row.last_person
            reviser = state.row.last_person if is_named else self.newcomers.get(state.version)
            self.verdicts.revisions += [
                Revision(
                    row.number,
                    before.rows[place].number if is_paired else None,
                    translation.rows[min(place, len(translation.rows) - 1)].number,
                    reviser,
                )
                for place, row in enumerate(state.rows)
            ]

    def _hold_if_contested(self, translation: State, later: Sequence[State]) -> None:
        for other in later:
            is_tied = frozenset((translation.version, other.version)) in self.tied
            if is_tied and len({translation.row.owner, other.row.owner} - {None}) > 1:
                self._hold([translation], CONTESTED, other.version)

    def _hold(self, states: Sequence[State], reason: str, other: Version) -> None:
        self.verdicts.held.update((row.number, (reason, other)) for s in states for row in s.rows)


def _newcomers(pieces: Sequence[Sequence[State]]) -> dict[Version, str]:
    """Approving a row need not put a name on it, so a version's other rows must tell."""
    names: dict[Version, Counter[str]] = defaultdict(Counter)
    for piece in pieces:
        for before, state in pairwise(piece):
            name = state.row.last_person
            if name and name != before.row.last_person and before.is_finished:
                names[state.version][name] += 1
    return {version: max(sorted(rows), key=rows.__getitem__) for version, rows in names.items()}


def _parent(state: State, earlier: Sequence[State]) -> State:
    """Histories branch: a translator may correct a file that has already gone on to others."""
    row = state.row
    same = [s for s in earlier if (s.row.final, s.row.modified) == (row.final, row.modified)]
    older = [s for s in earlier if (s.row.modified or 0) <= (row.modified or math.inf)]
    return (same or older or earlier)[-1]


def _has_other_hands(link: Link) -> bool:
    return link.is_ordered and any(
        b.approved > a.approved or a.owner != b.owner
        for (a, *_), (b, *_) in link.matches
        if a.finished and b.finished
    )
