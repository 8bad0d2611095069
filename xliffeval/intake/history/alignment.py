"""Finds the same segment in two versions of a document, also where it was split or joined."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeAlias

from xliffeval.intake.history.versions import Row, Version

Match: TypeAlias = tuple[list[Row], list[Row]]
"""The rows of each version that hold one stretch of the source: usually one of each."""


def aligned(version: Version, other_version: Version) -> list[Match]:
    ours, theirs = version.rows, other_version.rows
    places: dict[int, int] = {}
    _pair(ours, theirs, places, lambda row: row.identity and (row.identity, row.wording))
    _pair(ours, theirs, places, lambda row: row.wording)
    blocks = list(_resegmented(ours, theirs, places))
    busy = {row.number for block in blocks for side in block for row in side}

    def by_identity(row: Row) -> Hashable:
        return row.number not in busy and row.identity

    def by_stamp(row: Row) -> Hashable:
        stamp = row.created or row.modified
        is_own = stamp and stamp not in version.batch_stamps and row.number not in busy
        return is_own and (stamp, row.person)

    # The source itself may have been corrected.
    _pair(ours, theirs, places, by_identity)
    _pair(ours, theirs, places, by_stamp)
    return [([ours[one]], [theirs[other]]) for one, other in places.items()] + blocks


def _pair(
    ours: Sequence[Row],
    theirs: Sequence[Row],
    places: dict[int, int],
    key: Callable[[Row], Hashable],
) -> None:
    """Adds the free rows that have the same key, in their order."""
    if len(places) == min(len(ours), len(theirs)):
        return
    taken, free = set(places.values()), defaultdict[Hashable, deque[int]](deque)
    for place, row in enumerate(theirs):
        if place not in taken and (found := key(row)):
            free[found].append(place)
    for place, row in enumerate(ours):
        if place not in places and (waiting := free.get(key(row))):
            places[place] = waiting.popleft()


def _resegmented(
    ours: Sequence[Row], theirs: Sequence[Row], places: dict[int, int]
) -> Iterator[Match]:
    """Free runs at the same place with as many characters, cut into different numbers of rows."""
    taken = set(places.values())
    for start in range(len(ours)):
        if start in places or (start and start - 1 not in places):
            continue
        one, other = start, places[start - 1] + 1 if start else 0
        left: list[Row] = []
        right: list[Row] = []
        balance = 0
        while True:
            if balance <= 0 and one < len(ours) and one not in places:
                left.append(ours[one])
                balance, one = balance + ours[one].characters, one + 1
            elif balance > 0 and other < len(theirs) and other not in taken:
                right.append(theirs[other])
                balance, other = balance - theirs[other].characters, other + 1
            else:
                break
            if balance == 0 and right:
                if min(len(left), len(right)) == 1 < max(len(left), len(right)):
                    yield left, right
                left, right = [], []
