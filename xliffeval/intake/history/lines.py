"""Sorts linked versions into lines of descent, in each of which a segment is one piece of work."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import product

from xliffeval.intake.history.groups import Groups
from xliffeval.intake.history.links import Link, Purpose, link
from xliffeval.intake.history.versions import Progress, Version

_COMPARED = 3
_STRENGTH = ("descent", "probable", "apart")


@dataclass
class Family:
    """All the versions of one document, oldest first."""

    versions: list[Version]
    links: list[Link]
    lines: Groups[Version]
    """Parallel versions are never in one line."""


def family_of(
    versions: Sequence[Version], pairs: Iterable[tuple[Version, Version]], purpose: Purpose
) -> Family:
    compared: dict[tuple[Version, Version], Link | None] = {}

    def between(one: Version, other: Version) -> Link | None:
        pair = (one, other) if one.number < other.number else (other, one)
        if pair not in compared:
            compared[pair] = None if one.part == other.part else link(*pair, purpose)
        return compared[pair]

    def fullest(line: list[Version]) -> list[Version]:
        return sorted(line, key=lambda version: version.progress)[-_COMPARED:]

    def conflict(one: Version, other: Version) -> bool:
        found = between(one, other)
        return found.relation == "parallel" if found else _are_separate(one, other)

    lines = Groups[Version]()
    joining = [each for pair in pairs if (each := between(*pair)) and each.relation != "parallel"]
    for found in sorted(joining, key=_strongest_first):
        ours, theirs = lines.of(found.earlier), lines.of(found.later)
        if ours[0] is theirs[0] or len({v.job for v in (*ours, *theirs)} - {None}) > 1:
            continue
        # Every pair is compared, as its link counts whether or not the lines join.
        conflicts = [conflict(*pair) for pair in product(fullest(ours), fullest(theirs))]
        if not any(conflicts):
            lines.join(found.earlier, found.later)
    links = [found for found in compared.values() if found]
    return Family(_oldest_first(versions, links), links, lines)


def _strongest_first(found: Link) -> tuple[int, bool, Progress, Progress]:
    strength = _STRENGTH.index(found.relation)
    return strength, not found.shares_work, found.later.progress, found.earlier.progress


def _are_separate(one: Version, other: Version) -> bool:
    """Where two that are not linked have done the same sentences, a third must not join them."""
    done = {row.wording for row in one.rows if row.number in one.own_work and not row.exact}
    return any(row.wording in done for row in other.rows if row.number in other.own_work)


def _oldest_first(versions: Sequence[Version], links: Iterable[Link]) -> list[Version]:
    before = defaultdict(list)
    for found in links:
        if found.relation != "parallel" and found.is_ordered:
            before[found.later].append(found.earlier)
    depth: dict[Version, int] = {}
    try:
        for version in TopologicalSorter(before).static_order():
            depth[version] = 1 + max((depth[v] for v in before.get(version, ())), default=-1)
    except CycleError:
        depth = {}
    return sorted(versions, key=lambda version: (depth.get(version, 0), version.progress))
