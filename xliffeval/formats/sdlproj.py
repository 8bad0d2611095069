"""What a Trados package's project file says about the files that travel with it."""

from typing import BinaryIO, NamedTuple

from xliffeval.formats.xml import elements


class Project(NamedTuple):
    side_files: frozenset[str] = frozenset()
    """Reference files, source-language copies and old versions, as lower-case paths."""
    assignee: str | None = None


def read_project(stream: BinaryIO, folder: str) -> Project:
    source_languages, assignees = set(), set()
    versions: list[tuple[str, str, bool]] = []
    for element in elements(stream, ("LanguageDirection", "ProjectFile", "ManualTask"), []):
        if element.tag == "LanguageDirection":
            source_languages.add(element.get("SourceLanguageCode"))
        elif element.tag == "ManualTask":
            assignees.add(element.get("AssignedTo"))
        for copy in element.iter("LanguageFile"):
            stored = sorted(
                copy.iter("FileVersion"), key=lambda v: v.get("VersionNumber", "").zfill(9)
            )
            for version in stored:
                path = folder + version.get("PhysicalPath", "").replace("\\", "/")
                current = version is stored[-1] and element.get("Role") != "Reference"
                versions.append((path.lower(), copy.get("LanguageCode", ""), current))
    delivered = {
        path for path, code, current in versions if current and code not in source_languages
    }
    assignees -= {None, ""}
    return Project(
        side_files=frozenset(path for path, _, _ in versions) - delivered,
        assignee=assignees.pop() if len(assignees) == 1 else None,
    )
