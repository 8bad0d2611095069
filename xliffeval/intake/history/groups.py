"""Disjoint sets."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Groups(Generic[T]):
    """Everything starts in a group of its own."""

    def __init__(self) -> None:
        self._members: dict[T, list[T]] = {}

    def of(self, item: T) -> list[T]:
        return self._members.get(item) or [item]

    def head(self, item: T) -> T:
        return self.of(item)[0]

    def join(self, one: T, other: T) -> None:
        ours, theirs = self.of(one), self.of(other)
        if ours[0] != theirs[0]:
            large, small = (ours, theirs) if len(ours) >= len(theirs) else (theirs, ours)
            large += small
            self._members.update(dict.fromkeys([large[0], *small], large))

    def split(self, items: Iterable[T]) -> list[list[T]]:
        """The items by group, in their order."""
        found = defaultdict(list)
        for item in items:
            found[self.head(item)].append(item)
        return list(found.values())

    def joined(self) -> list[list[T]]:
        """The groups of more than one."""
        return self.split(self._members)
