"""Counts a delivery once, however often it was sent and however it was named or packed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from xliffeval.intake.history.versions import Version


class Copy(NamedTuple):
    version: Version
    original: Version
    is_probable: bool = False
    """It has word counts alone, and those can agree by chance."""
    is_contested: bool = False
    """The two lie with different vendors, and nothing in them says whose the work is."""


def copies_among(
    versions: Sequence[Version],
    people: Mapping[int, Sequence[str]],
    jobs: Mapping[int, str | None],
) -> Iterator[Copy]:
    """`people` has the names in each version, most work first, with vendors for their aliases."""
    twins = defaultdict(list)
    for version in versions:
        twins[version.content, version.language].append(version)
    sizes = Counter(jobs[same[0].number] for same in twins.values() if len(same) == 1)
    homes = defaultdict(set)
    for version, *others in twins.values():
        for person in people.get(version.number, ()) if version.claim and not others else ():
            homes[person].add(_claim(version))
    for same in (same for same in twins.values() if len(same) > 1):
        claims = {_claim(version) for version in same if version.claim}
        names = people.get(same[0].number, ())
        owner = _owner(claims, [{name} for name in names] + [homes[name] for name in names])
        names_used = Counter(map(_name, same))
        same.sort(
            key=lambda v: (
                not v.job,
                v.role != "delivered",
                not v.claim,
                _claim(v) != owner,
                -sizes[jobs[v.number]],
                len(v.file),
            )
        )
        same.sort(key=lambda v: not (v.has_source or v.is_timed) and names_used[_name(v)] == 1)
        yield from _of_one_content(same, is_owned=owner is not None)


def _name(version: Version) -> str:
    return PurePosixPath(version.file).name


def _claim(version: Version) -> str:
    return (version.claim or "").casefold()


def _owner(claims: set[str], hints: Sequence[set[str]]) -> str | None:
    """The claimant whom the logins name, or in whose other files alone they stand."""
    return next((min(claims & hint) for hint in hints if len(claims & hint) == 1), None)


def _of_one_content(same: Sequence[Version], is_owned: bool) -> Iterator[Copy]:
    firsts: dict[str | None, Version] = {}
    for version in same:
        first = firsts.setdefault(version.job or same[0].job, version)
        # What one file lists twice, it means twice.
        if version.part == first.part:
            continue
        is_claimed = bool(version.claim) and _claim(version) != _claim(first)
        is_renamed = _name(version) != _name(first)
        if version.has_source or version.is_timed or not (is_renamed or is_claimed):
            yield Copy(version, first, is_contested=is_claimed and not is_owned)
        elif not is_claimed and version.role != "delivered":
            yield Copy(version, first, is_probable=True)
