"""Which job each version belongs to."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from xliffeval.intake.history.groups import Groups
from xliffeval.intake.history.versions import Version
from xliffeval.intake.vendors import folders_around
from xliffeval.languages import primary
from xliffeval.settings import Settings

_JOB_PACKAGE = re.compile(r"\.(sdlppx|sdlrpx|mqout|mqback|wsxz)$", re.IGNORECASE)


def jobs_by_place(versions: Sequence[Version], settings: Settings) -> dict[Version, str | None]:
    """A run's loose files are one job, which has no name."""
    base = Path(settings.base or "")
    places = {v: _folder(v, base) if settings.job_from else _package(v.file) for v in versions}
    names = _shortest(set(places.values()) - {()})
    return {version: version.job or names.get(place) for version, place in places.items()}


def is_outbound(file: str) -> bool:
    """It lies in the kind of package that a manager sends out."""
    return bool(re.search(r"\.(sdlppx|mqout)/", file, re.IGNORECASE))


def _package(file: str) -> tuple[str, ...]:
    parts = file.split("/")[:-1]
    for place, part in enumerate(parts):
        if _JOB_PACKAGE.search(part):
            return *parts[:place], _JOB_PACKAGE.sub("", part)
    return ()


def _folder(version: Version, base: Path) -> tuple[str, ...]:
    """A job's files may be sorted further, by vendor or by language."""
    folders = folders_around(version.file, base)
    parts = folders if base.parts else Path("/".join([*folders, ""])).absolute().parts[1:]
    vendor = (version.claim or "").casefold()
    return tuple(
        part
        for part in parts
        if part and part.casefold() != vendor and not _is_language(part, version.language)
    )


def _is_language(folder: str, language: str | None) -> bool:
    """As in `de`, `de-DE` or `en_de`."""
    codes = re.fullmatch(r"[a-z]{2,4}([-_][a-z]{2,4}){0,3}", folder.lower())
    return bool(codes and language) and primary(language or "") in re.split("[-_]", folder.lower())


def _shortest(places: set[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """With as many of the folders around it as tell it from the others."""
    ends = Counter(place[start:] for place in places for start in range(len(place)))
    return {
        place: "/".join(
            next((place[n:] for n in reversed(range(len(place))) if ends[place[n:]] == 1), place)
        )
        for place in places
    }


def merge_packages(jobs: dict[Version, str | None], related: Iterable[Sequence[Version]]) -> None:
    """Packages that hold versions of one document are one job."""
    same = Groups[str]()
    for versions in related:
        names = [name for version in versions if not version.job and (name := jobs[version])]
        for name in names:
            same.join(names[0], name)
    for version, name in jobs.items():
        jobs[version] = name and min(same.of(name), key=lambda each: (len(each), each))


def share_job(jobs: dict[Version, str | None], versions: Sequence[Version]) -> None:
    """A document's unlabelled versions join the job of the first that has one, a label's first."""
    first = next(filter(None, [*(v.job for v in versions), *(jobs[v] for v in versions)]), None)
    jobs.update((version, version.job or first) for version in versions)
