"""The files of a folder or package whose place in it says that they are no deliveries."""

import re
from collections.abc import Callable, Collection
from typing import BinaryIO

from xliffeval.errors import errors_about
from xliffeval.formats.sdlproj import Project, read_project

# What Office and macOS leave behind.
_LEFTOVER = re.compile(r"(^|/)(__macosx/|\.[^/]|~\$)", re.IGNORECASE)
_OLD_VERSION = re.compile(r"((?:.*/)?)versions/\d+/", re.IGNORECASE)
_REFERENCE = re.compile(r"(^|/)reference( ?files|s)?/", re.IGNORECASE)
_BILINGUAL = ("xliff", "xlf", "xlz", ".sdlrpx", ".mqback")
_MEMOQ = "document.mqxliff"
_OMEGAT = "omegat.project"
_OMEGAT_WORK = re.compile(r"(^|/)omegat/(project_save\.tmx|[^/]*\.jsonl)$")


def is_side_file(name: str) -> bool:
    """By its relative name alone."""
    return bool(_LEFTOVER.search(name) or _REFERENCE.search(name))


def is_saved_work(name: str) -> bool:
    """OmegaT saves no bilingual file, only a memory."""
    return bool(_OMEGAT_WORK.search(name))


def _is_old_version(name: str, memoq_folders: Collection[str]) -> bool:
    """memoQ keeps them beside the document. Elsewhere, the folder is the user's own."""
    found = _OLD_VERSION.match(name)
    return found is not None and found[1].lower() in memoq_folders


class Layout:
    """Of the files with these names, which are relative and have forward slashes."""

    def __init__(self, names: Collection[str], opener: Callable[[str], BinaryIO]) -> None:
        memoq = {n.lower().removesuffix(_MEMOQ) for n in names if n.lower().endswith(_MEMOQ)}
        names = [n for n in names if not (_LEFTOVER.search(n) or _is_old_version(n, memoq))]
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
        self.reference: set[str] = set()
        for name in names:
            if name.lower() in side or (name.startswith(omegat) and not _OMEGAT_WORK.search(name)):
                continue
            # A Trados project lists its reference files, so there the folder's name says nothing.
            if not _REFERENCE.search(name) or (name.endswith(".sdlxliff") and self.project(name)):
                self.kept.add(name)
            elif name.lower().endswith(_BILINGUAL):
                self.reference.add(name)

    def project(self, name: str) -> Project | None:
        """The innermost Trados project that holds the file."""
        while name and self.projects:
            name = name[: name.rfind("/", 0, -1) + 1]
            if name in self.projects:
                return self.projects[name]
        return None
