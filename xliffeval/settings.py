"""The choices that decide how files become a scored table, shared by every command."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

from xliffeval.errors import UsageError
from xliffeval.files import PathLike
from xliffeval.version import __version__

Inputs: TypeAlias = PathLike | Iterable[PathLike]

PAPER_OUTLIERS = "0.2:40"
BAND_EDGES = (50, 75, 85, 95, 100, 101)


@dataclass
class Settings:
    """Each field is a keyword of the API functions, and the option of the same name."""

    columns: Mapping[str, str] = field(default_factory=dict)
    labels: Inputs = ()
    before: Inputs = ()
    mt_from: str | Sequence[str] = ()
    source_lang: str | None = None
    target_lang: str | None = None
    source: PathLike | None = None
    suggestion: PathLike | None = None
    target: PathLike | None = None
    tags: Literal["count", "ignore"] = "count"
    repetitions: Literal["file", "job", "off"] = "file"
    bands: str | Sequence[int] = BAND_EDGES
    outliers: str = PAPER_OUTLIERS
    baseline_wph: float | None = None
    pem: bool = False
    base: PathLike | None = None
    """Files in this folder are named relative to it."""
    jobs: int | None = None
    executor: Executor | None = None
    progress: Callable[[float, str], None] | None = None
    """Called with the share done, 0 to 1, and the file in hand."""

    def __post_init__(self) -> None:
        self.labels, self.before = path_list(self.labels), path_list(self.before)
        self.mt_from = [self.mt_from] if isinstance(self.mt_from, str) else list(self.mt_from or ())
        if not all(pattern.strip() for pattern in self.mt_from):
            raise UsageError('--mt-from is empty. Give part of a TM\'s name, or "*" for all.')
        self.bands = self.edges
        if not isinstance(self.outliers, str):
            outlier_limits(repr(self.outliers))
        self.outliers = self.outliers.strip().lower()
        if self.outliers not in ("iqr", "cap", "none"):
            outlier_limits(self.outliers)
        if self.tags not in ("count", "ignore"):
            raise UsageError(f"tags is {self.tags!r}. Use count or ignore.")
        if self.repetitions not in ("file", "job", "off"):
            raise UsageError(f"repetitions is {self.repetitions!r}. Use file, job or off.")
        if self.baseline_wph is not None and not 0 < self.baseline_wph < math.inf:
            raise UsageError("--baseline-wph must be a number of words per hour above 0.")
        if self.jobs is not None and self.jobs < 1:
            raise UsageError("--jobs must be 1 or more.")

    @property
    def edges(self) -> list[int]:
        """The lowest match rate of each TM band, in rising order."""
        given = self.bands.replace(",", " ").split() if isinstance(self.bands, str) else self.bands
        edges = {int(edge) if str(edge).isdecimal() else 0 for edge in given}
        if not edges or not all(1 <= edge <= 102 for edge in edges):
            raise UsageError(
                f"--bands is {self.bands!r}. Give each band's lowest match rate, from 1 to 102, "
                "such as 50,75,85,95,100,101."
            )
        return sorted(edges)

    def signature(self) -> dict[str, Any]:
        """The version, and the settings that change a number."""
        optional = {
            "baseline_wph": self.baseline_wph,
            "source_lang": self.source_lang,
            "target_lang": self.target_lang,
            "mt_from": self.mt_from,
            "columns": dict(self.columns),
            "labels": [Path(path).name for path in path_list(self.labels)],
            "before": [Path(path).name for path in path_list(self.before)],
        }
        return {
            "version": __version__,
            "tags": self.tags,
            "repetitions": self.repetitions,
            "bands": self.edges,
            "outliers": self.outliers,
            **{name: value for name, value in optional.items() if value},
        }


def path_list(inputs: Inputs | None) -> list[str]:
    """One path or several, as a list."""
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else () if inputs is None else inputs
    try:
        found = [os.fspath(path) for path in paths]
    except TypeError as error:
        raise UsageError(
            "Inputs are paths. Save a DataFrame first, with write_parquet for example."
        ) from error
    # An unset shell variable must not stand for the whole current folder.
    if "" in found:
        raise UsageError("A file name is empty. Use . for the current folder.")
    return found


def outlier_limits(rule: str) -> tuple[float, float]:
    """The seconds per word of a `LOW:HIGH` rule."""
    try:
        low, high = (float(limit.replace(",", ".")) for limit in rule.split(":"))
    except ValueError:
        low = high = 0
    if not 0 <= low < high:
        raise UsageError(
            f"--outliers is {rule!r}. Use LOW:HIGH in seconds per word, such as {PAPER_OUTLIERS}, "
            "or iqr, cap or none."
        )
    return low, high


def name_list(given: str | Iterable[str] | None) -> list[str]:
    """Names given one by one, or with commas between them."""
    parts = ",".join([given] if isinstance(given, str) else () if given is None else given).split(
        ","
    )
    return [part.strip() for part in parts if part.strip()]
