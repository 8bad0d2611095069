"""Where a conversion writes, and in which format."""

from dataclasses import dataclass
from pathlib import Path

from xliffeval.errors import UsageError
from xliffeval.formats.interface import Format
from xliffeval.formats.lines import LINES
from xliffeval.formats.registry import format_named, registry, writer_for
from xliffeval.notices import File, Label, Notice

REVIEW = "review"
"""The role of the tables for a reviewer, and what `--to` takes for either of them."""


@dataclass(frozen=True)
class Destination:
    path: Path
    format: Format | None
    """None for line-aligned text, which is several files."""

    @property
    def role(self) -> str:
        return self.format.role if self.format else LINES

    @property
    def is_tmx(self) -> bool:
        return self.format is not None and self.format.name == "tmx"


def destination(path: str, to: str | None) -> Destination:
    suffix, name = Path(path).suffix.lower(), (to or "").lower()
    if not Path(path).name or path.endswith(("/", "\\")) or Path(path).is_dir():
        said = "{path} is a folder. Name a file, such as segments.xlsx."
        raise UsageError(Notice("usage", said, path=File(path)))
    if name == LINES or (not to and suffix == ".txt"):
        return Destination(Path(path), None)
    if name == REVIEW:
        name = "review-docx" if suffix == ".docx" else "review-xlsx"
    entry = format_named(name) if to else writer_for(suffix)
    if entry is None or entry.write is None:
        writers = {e.name: e.extensions[0] for e in registry().formats if e.write} | {LINES: ".txt"}
        said = (
            "{name} is no format that can be written. End the name in "
            f"{', '.join(sorted(set(writers.values())))}, or give --to {'|'.join(sorted(writers))}."
        )
        raise UsageError(Notice("usage", said, name=Label(to) if to else File(path)))
    return Destination(Path(path), entry)
