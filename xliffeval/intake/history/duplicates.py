"""Counts a delivery once, however often it was sent and however it was named or packed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from xliffeval.intake.history.logins import Logins
from xliffeval.intake.history.versions import Version


class Duplicate(NamedTuple):
    version: Version
    original: Version
    is_probable: bool = False
    """It has word counts alone, and those can agree by chance."""
    is_contested: bool = False
    """The two lie with different vendors, and nothing in them says whose the work is."""


def duplicates_among(
    versions: Sequence[Version], logins: Logins, jobs: Mapping[Version, str | None]
) -> Iterator[Duplicate]:
    twins = defaultdict(list)
    for version in versions:
        twins[version.content, version.language].append(version)
    sizes = Counter(jobs[same[0]] for same in twins.values() if len(same) == 1)
    for same in twins.values():
        if len(same) == 1:
            continue
        is_disputed = len({version.claimant for version in same} - {""}) > 1
        owner = logins.owner(same, same) if is_disputed else None
        names_used = Counter(map(_name, same))
        same.sort(
            key=lambda v: (
                not (v.has_source or v.is_timed) and names_used[_name(v)] == 1,
                not v.job,
                v.role != "delivered",
                not v.claim,
                v.claimant != owner,
                -sizes[jobs[v]],
                len(v.file),
            )
        )
        yield from _of_one_content(same, is_owned=owner is not None)


def _name(version: Version) -> str:
    return PurePosixPath(version.file).name


def _of_one_content(same: Sequence[Version], is_owned: bool) -> Iterator[Duplicate]:
    firsts: dict[str | None, Version] = {}
    for version in same:
        first = firsts.setdefault(version.job or same[0].job, version)
        # What one file lists twice, it means twice.
        if version.part == first.part:
            continue
        is_claimed = bool(version.claim) and version.claimant != first.claimant
        is_renamed = _name(version) != _name(first)
        if version.has_source or version.is_timed or not (is_renamed or is_claimed):
            yield Duplicate(version, first, is_contested=is_claimed and not is_owned)
        elif not is_claimed and version.role != "delivered":
            yield Duplicate(version, first, is_probable=True)
