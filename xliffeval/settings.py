"""The options that several commands share, which decide how files become a scored table."""

from collections.abc import Callable, Hashable, Mapping, MutableMapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, TypeAlias

from xliffeval.errors import UsageError
from xliffeval.files import PathLike
from xliffeval.options import Inputs, Names, Option, Options, Pairs

PAPER_OUTLIERS = "0.2:40"
BAND_EDGES = (50, 75, 85, 95, 100, 101)
TAGS = ("count", "ignore")

Progress: TypeAlias = Callable[[float, str], None]
InputFiles: TypeAlias = Annotated[
    Inputs, Option("CAT files, packages, tables or folders.", "INPUT", argument=True)
]
Columns: TypeAlias = Annotated[
    Pairs,
    Option(
        "Read one of our columns from a table's own header, such as seconds=Time.",
        "NAME=HEADER",
        flags=["--column"],
    ),
]
By: TypeAlias = Annotated[
    Names,
    Option("Also group by this column, such as engine, domain or month.", "COLUMN", signed=False),
]


@dataclass(kw_only=True)
class FileOptions(Options):
    """Of every command that reads segments."""

    columns: Columns = field(default_factory=dict)
    origin_codes: Annotated[
        Pairs,
        Option(
            "Read a table's own code as one of our origins, such as P=mt.",
            "CODE=ORIGIN",
            flags=["--origin-code"],
        ),
    ] = field(default_factory=dict)
    source_lang: Annotated[
        str | None, Option("The source language in multilingual files.", "CODE")
    ] = None
    target_lang: Annotated[
        str | None, Option("The target language in multilingual files.", "CODE")
    ] = None
    jobs: Annotated[
        int | None,
        Option("Worker processes. Default: all cores, where that pays.", signed=False, least=1),
    ] = None
    base: PathLike | None = None
    """Files in this folder are named relative to it."""
    executor: Executor | None = None
    progress: Progress | None = None
    """Called with the share done, 0 to 1, and the file in hand."""
    cache: MutableMapping[Hashable, Any] | None = None
    """Keeps what was read, text and all, so that another call need not read the files again."""


@dataclass(kw_only=True)
class LabelOptions(FileOptions):
    labels: Annotated[
        Inputs, Option("A table, keyed by file and id, whose columns overwrite the segments'.")
    ] = ()
    mt_from: Annotated[
        Names,
        Option(
            "Count matches from TMs with this in their name as MT; '*' means all.",
            "PATTERN",
            commas=False,
        ),
    ] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(pattern.strip() for pattern in self.mt_from):
            raise UsageError('--mt-from is empty. Give part of a TM\'s name, or "*" for all.')


@dataclass(kw_only=True)
class DeliveryOptions(LabelOptions):
    before: Annotated[
        Inputs, Option("The file, folder or package as it was sent out, to recover suggestions.")
    ] = ()
    source: Annotated[PathLike | None, Option("Line-aligned source text.", signed=False)] = None
    suggestion: Annotated[
        PathLike | None, Option("Line-aligned MT or TM suggestions.", signed=False)
    ] = None
    target: Annotated[PathLike | None, Option("Line-aligned post-edits.", signed=False)] = None


@dataclass(kw_only=True)
class JobOptions(Options):
    vendor: Annotated[str | None, Option("All the work is this vendor's.", "NAME")] = None
    vendor_from: Annotated[
        str | None,
        Option(
            "Name vendors by their folder, the package's assignee or the translator alone.",
            choices=("folder", "assignee", "translator"),
        ),
    ] = None
    job_from: Annotated[
        str | None,
        Option("Take each folder for a job. Default: each CAT package.", choices=["folder"]),
    ] = None


@dataclass(kw_only=True)
class BandOptions(Options):
    bands: Annotated[str | Sequence[int], Option("Each TM band's lowest match rate.", "EDGES")] = (
        BAND_EDGES
    )
    repetitions: Annotated[
        str,
        Option(
            "Where an earlier occurrence makes a segment a repetition.",
            choices=("file", "job", "off"),
        ),
    ] = "file"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.bands = self.edges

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


@dataclass(kw_only=True)
class TagOptions(Options):
    tags: Annotated[
        str, Option("Score each inline tag as one token, or drop them.", choices=TAGS)
    ] = "count"


@dataclass(kw_only=True)
class OutlierOptions(Options):
    outliers: Annotated[
        str, Option("LOW:HIGH in seconds per word, or iqr, cap or none.", "RULE", harmless=True)
    ] = PAPER_OUTLIERS

    def __post_init__(self) -> None:
        super().__post_init__()
        self.outliers = str(self.outliers).strip().lower()
        if self.outliers not in ("iqr", "cap", "none"):
            outlier_limits(self.outliers)


@dataclass(kw_only=True)
class SpeedOptions(OutlierOptions):
    baseline_wph: Annotated[
        float | None,
        Option(
            "Words per hour from scratch, for those with little or no such work timed.", least=1
        ),
    ] = None
    times: Annotated[
        str,
        Option(
            "Use the times that files recorded, estimates from their timestamps, or (auto) "
            "estimates for those who have no recorded time.",
            choices=("auto", "recorded", "stamps"),
        ),
    ] = "auto"


@dataclass(kw_only=True)
class PemOptions(Options):
    pem: Annotated[bool, Option("Also give Post-Edit Compare's percentage.", signed=False)] = False


@dataclass(kw_only=True)
class Settings(DeliveryOptions, JobOptions, TagOptions, BandOptions, SpeedOptions, PemOptions):
    """All that intake goes by."""

    aliases: Mapping[str, Sequence[str]] | None = None
    """Each vendor's other names, from the rates."""
    whole: bool = False
    """For a conversion, which loses nothing of a TM."""
    quote: bool = False
    """The files are of work that is yet to be done."""
    every_version: bool = False
    """For a command that writes a copy of each file: no version replaces another."""
    skims_memories: bool = False
    """A TM that was not named is left unread if it is large, or has a fault."""
    only_fms: bool = False
    """Scoring gives no other score."""

    @staticmethod
    def of(options: Options, **changes: Any) -> "Settings":
        """A command's choices, and the defaults for the options that it does not have."""
        shared = (field.name for field in fields(Settings) if hasattr(options, field.name))
        return Settings(**{name: getattr(options, name) for name in shared} | changes)


@dataclass(kw_only=True)
class RedactionOptions(Options):
    no_text: Annotated[bool, Option("Leave the client's text out of all output.", signed=False)] = (
        False
    )
    anonymize: Annotated[bool, Option("Number people and files in all output.", signed=False)] = (
        False
    )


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
