"""Sorts linked versions into lines of descent, in each of which a segment is one piece of work."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import Any

from xliffeval.intake.history.groups import Groups
from xliffeval.intake.history.links import Link, Purpose, link
from xliffeval.intake.history.versions import Version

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
    compared: Callable[[Version, Version], Link | None] = cache(partial(link, purpose=purpose))

    def between(one: Version, other: Version) -> Link | None:
        is_one_file = one.part == other.part
        return None if is_one_file else compared(*sorted((one, other), key=lambda v: v.number))

    def fullest(line: list[Version]) -> list[Version]:
        return sorted(line, key=lambda version: version.progress)[-_COMPARED:]

    links = {id(found): found for pair in pairs if (found := between(*pair))}
    lines = Groups[Version]()
    joining = [found for found in links.values() if found.relation != "parallel"]
    joining.sort(
        key=lambda f: (
            _STRENGTH.index(f.relation),
            not f.shares_work,
            f.later.progress,
            f.earlier.progress,
        )
    )
    for found in joining:
        ours, theirs = lines.of(found.earlier), lines.of(found.later)
        if ours[0] is theirs[0] or len({v.job for v in (*ours, *theirs)} - {None}) > 1:
            continue
        across = list(product(fullest(ours), fullest(theirs)))
        others = [other for pair in across if (other := between(*pair))]
        links.update((id(other), other) for other in others)
        if not any(other.relation == "parallel" for other in others) and not any(
            _are_separate(*pair) and not between(*pair) for pair in across
        ):
            lines.join(found.earlier, found.later)
    return Family(_oldest_first(versions, links.values()), list(links.values()), lines)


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

    def age(version: Version) -> tuple[Any, ...]:
        return depth.get(version, 0), version.progress

    return sorted(versions, key=age)
