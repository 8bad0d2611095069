"""The files of a folder or package whose place in it says that they are no deliveries."""

import re
from collections.abc import Callable, Collection
from typing import BinaryIO

from xliffeval.errors import errors_about
from xliffeval.formats.sdlproj import Project, read_project
from xliffeval.notices import File, Notice, about

# memoQ's old versions, and what Office and macOS leave behind.
_LEFTOVER = re.compile(r"(^|/)(versions/\d+/|__macosx/|\.[^/]|~\$)", re.IGNORECASE)
_REFERENCE = re.compile(r"(^|/)reference( ?files|s)?/", re.IGNORECASE)
_BILINGUAL = ("xliff", "xlf", "xlz", ".sdlrpx", ".mqback")
_OMEGAT = "omegat.project"
_OMEGAT_WORK = re.compile(r"(^|/)omegat/(project_save\.tmx|[^/]*\.jsonl)$")


def is_side_file(name: str) -> bool:
    """By its relative name alone."""
    return bool(_LEFTOVER.search(name) or _REFERENCE.search(name))


class Layout:
    """Of the files with these names, which are relative and have forward slashes."""

    def __init__(self, names: Collection[str], opener: Callable[[str], BinaryIO]) -> None:
        names = [name for name in names if not _LEFTOVER.search(name)]
        self.projects: dict[str, Project] = {}
        """The Trados projects, by their folders."""
        side: set[str] = set()
        for name in names:
            if name.lower().endswith(".sdlproj") and not _REFERENCE.search(name):
                folder = name[: name.rfind("/") + 1]
                with errors_about(name), opener(name) as stream:
                    self.projects[folder] = read_project(stream, folder)
                side |= {name.lower(), *self.projects[folder].side_files}
        # Of an OmegaT project, only the work counts: not TMs, exports, backups or the documents.
        omegat = tuple(n.removesuffix(_OMEGAT) for n in names if n.rpartition("/")[2] == _OMEGAT)
        self.kept: set[str] = set()
        self.reference: list[str] = []
        for name in names:
            if name.lower() in side or (name.startswith(omegat) and not _OMEGAT_WORK.search(name)):
                continue
            # A Trados project lists its reference files, so there the folder's name says nothing.
            if not _REFERENCE.search(name) or (name.endswith(".sdlxliff") and self.project(name)):
                self.kept.add(name)
            elif name.lower().endswith(_BILINGUAL):
                self.reference.append(name)

    def project(self, name: str) -> Project | None:
        """The innermost Trados project that holds the file."""
        while name and self.projects:
            name = name[: name.rfind("/", 0, -1) + 1]
            if name in self.projects:
                return self.projects[name]
        return None

    def doubts(self, place: str) -> list[Notice]:
        """A client's own documents may lie in a folder called References, too."""
        if not self.reference:
            return []
        said = (
            "passed over {count:#CAT file} in a reference folder, such as {file}. If it holds "
            "deliveries, name that folder too."
        )
        first = File(self.reference[0])
        return [about(place, Notice("passed over", said, count=len(self.reference), file=first))]
