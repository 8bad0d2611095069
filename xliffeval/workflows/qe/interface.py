"""What a QE back-end is: "learn from these post-edits" and "score this MT".

Back-ends see texts and bytes, never paths. Holding rows out and the model file are done for them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Scores: TypeAlias = NDArray[np.float64]
Parts: TypeAlias = Mapping[str, bytes]
"""A model, as named members of its file. They come from strangers: never unpickle them."""
Progress: TypeAlias = Callable[[float], None]
"""Takes the share done, 0 to 1."""


class Pairs(NamedTuple):
    """In NFC, without inline tags."""

    sources: list[str]
    translations: list[str]


class Examples(NamedTuple):
    pairs: Pairs
    post_edits: list[str]
    quality: Scores
    """1 − HTER, from 0 to 1."""


@dataclass(frozen=True)
class Backend:
    name: str
    title: str
    train: Callable[[Examples, Mapping[str, Any], Progress], Parts]
    """Gets every one of `options`, with the user's values in the type of the defaults."""
    predict: Callable[[Parts, Pairs, Progress], Scores]
    """NaN for a pair that it cannot judge."""
    options: Mapping[str, str | int | float] = field(default_factory=dict)
    version: int = 1
    """Of its parts. A model with a higher one is refused."""
    quick: bool = False
    """Cheap enough to train several times: on each fold that is held out, then on all rows."""
