"""What a format's `patch` is asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from xliffeval.segment import Origin
from xliffeval.text import Text


@dataclass(frozen=True)
class Change:
    """What to set on one segment of a CAT file. None leaves a value as it is."""

    target: Text | None = None
    """Becomes an unconfirmed draft. "" empties the segment."""
    origin: Origin | None = None
    match: int | None = None
    engine: str | None = None
    locked: bool | None = None


Changes: TypeAlias = Mapping[tuple[str | None, str], Change]
"""By the `document` and `id` that the format's reader gave."""
