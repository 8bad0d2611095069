"""A review table as it comes back, whoever wrote it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from xliffeval.formats.changes import Comment
from xliffeval.formats.review.keys import KEY, Key
from xliffeval.formats.review.markers import Runs
from xliffeval.notices import Label, Notice
from xliffeval.segment import Segment


@dataclass(slots=True)
class ReturnedRow:
    id: str
    source: Runs
    target: Runs
    """With all tracked changes accepted."""
    key: Key | None = None
    """In our own tables."""
    earlier: Runs | None = None
    """The target before its tracked changes, if it has any."""
    editors: Sequence[str] = ()
    comments: Sequence[Comment] = ()
    is_struck: bool = False
    """Some of the target is struck through by hand, where it should have been deleted."""
    is_converted: bool = False
    """A spreadsheet holds the target as a number, date or formula, so its spelling is lost."""
    stated: Segment = field(default_factory=Segment)
    """What a CAT tool's table says of the segment: its identity, status and match."""


@dataclass
class ReviewTable:
    rows: list[ReturnedRow]
    languages: tuple[Collection[str], Collection[str]] = ((), ())
    """Those that the sources are marked with, and the targets."""

    def segments(self) -> Iterator[Segment]:
        source_lang, target_lang = (min(c) if len(c) == 1 else None for c in self.languages)
        for row in self.rows:
            segment = row.stated
            segment.id, segment.source, segment.target = row.id or None, row.source, row.target
            segment.source_lang, segment.target_lang = source_lang, target_lang
            segment.origin = segment.origin or "unknown"
            segment.comments = "\n".join(comment.text for comment in row.comments) or None
            yield segment


def unread_columns(titles: Iterable[str]) -> Iterator[Notice]:
    """A reviewer may have typed the corrections into a column of their own."""
    if names := [Label(title) for title in dict.fromkeys(titles)]:
        said = "Only targets and comments are read, not what was typed under {names:q}."
        yield Notice("unread-columns", said, names=names)


def key_in(text: str) -> Key | None:
    found = KEY.search(text)
    return Key(*found.groups()) if found else None
