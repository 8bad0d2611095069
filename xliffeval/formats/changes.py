"""What a format's `patch` is asked to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from xliffeval.segment import Origin
from xliffeval.text import Text

Side: TypeAlias = Literal["source", "target"]
PROVENANCE = ("origin", "match", "engine")


class Model(NamedTuple):
    """Which of a segment's equal tags is meant."""

    side: Side
    nth: int


class Comment(NamedTuple):
    author: str | None
    text: str


@dataclass(frozen=True)
class Correction:
    """Says that a new target is a reviewer's, so the row keeps its origin, times and suggestion."""

    suggestion: Text | None
    """As it was read. Some files hold it only in the target that is being replaced."""
    models: Sequence[Model] = ()
    """One for each tag of the new target."""


@dataclass(frozen=True)
class Change:
    """What to set on one segment of a CAT file. None leaves a value as it is."""

    target: Text | None = None
    """Becomes an unconfirmed draft. "" empties the segment."""
    origin: Origin | None = None
    match: int | None = None
    engine: str | None = None
    locked: bool | None = None
    correction: Correction | None = None
    comments: Sequence[Comment] = ()
    """Added to those that the segment has."""

    @property
    def replaces_offer(self) -> bool:
        """The row's earlier origin, match rate and engine no longer hold."""
        return bool(self.origin) or self.target is not None

    @property
    def provenance(self) -> dict[str, object]:
        """The values to record, with None for those to remove."""
        values = ((name, getattr(self, name)) for name in PROVENANCE)
        return {name: value for name, value in values if value is not None or self.replaces_offer}


Changes: TypeAlias = Mapping[tuple[str | None, str], Change]
"""By the `document` and `id` that the format's reader gave."""
