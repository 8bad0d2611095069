"""The options of `review`."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated

from xliffeval.files import PathLike
from xliffeval.options import Inputs, Names, Option, Options, Pairs, People
from xliffeval.settings import By, Columns, LabelOptions, OutlierOptions, TagOptions
from xliffeval.workflows.review.sheets import tasks
from xliffeval.workflows.review.typology import PRESETS

BINS = 5
_SCHEMES = f"{', '.join(PRESETS)} or a TOML file"
_RATERS = ["--raters", "--rater"]


@dataclass
class SheetsOptions(LabelOptions):
    """Blind, shuffled XLSX sheets for raters to fill in.

    CANDIDATE is one engine's output: a text file with a segment a line, or a CAT file or table.
    Labels are keyed by the first candidate's file, and its id or line.
    """

    candidates: Annotated[Inputs, Option("Each engine's output.", "CANDIDATE", argument=True)]
    output: Annotated[
        PathLike, Option("The folder for the sheets, or one rater's .xlsx file.", writes=True)
    ]
    _: KW_ONLY
    source: Annotated[
        PathLike | None, Option("The source text of line-aligned outputs.", signed=False)
    ] = None
    task: Annotated[
        str,
        Option("Score each output, rank a segment's outputs, or mark errors.", choices=tasks.TASKS),
    ] = "ratings"
    raters: Annotated[
        People | None, Option("Their names, or their number.", "NAMES", signed=False, flags=_RATERS)
    ] = None
    key: Annotated[
        PathLike | None, Option("Where the key goes. Default: OUTPUT-key.csv.", writes=True)
    ] = None
    criteria: Annotated[
        Names,
        Option(
            f"What to rate. Default: {' and '.join(tasks.CRITERIA)}.", "NAME", flags=["--criterion"]
        ),
    ] = ()
    scale: Annotated[str | None, Option(f"The scores. Default: {tasks.SCALE}.", "LOW:HIGH")] = None
    typology: Annotated[
        PathLike | None, Option(f"The error types: {_SCHEMES}. Default: mqm.", "NAME", presets=True)
    ] = None
    sample: Annotated[int | None, Option("Only this many segments, drawn at random.", least=1)] = (
        None
    )
    overlap: Annotated[int | None, Option("Raters for each segment. Default: all.", least=1)] = None
    seed: Annotated[int, Option("Fixes the sample and the order.")] = 0


@dataclass
class JudgementOptions(Options):
    inputs: Annotated[Inputs, Option("Filled sheets or tables.", "INPUT", argument=True)] = ()
    _: KW_ONLY
    key: Annotated[Inputs, Option("The key that was made with the sheets.", signed=False)] = ()
    by: By = ()
    columns: Columns = field(default_factory=dict)
    file_names: Annotated[
        str | None,
        Option(
            "Take each file's name as its engine, or as its rater.", choices=("engine", "rater")
        ),
    ] = None


@dataclass(kw_only=True)
class RatingsOptions(JudgementOptions, LabelOptions, TagOptions, OutlierOptions):
    """Means, wins and agreement, from ratings or ranks.

    INPUT is a filled sheet, a table with the columns id, engine, rater, criterion and score, or a
    folder of them. The options for reading deliveries go with --edits.
    """

    wide: Annotated[
        Pairs,
        Option(
            "Scores stand side by side, a column for each rater, engine or criterion: engine=A,B.",
            "NAME=HEADERS",
        ),
    ] = field(default_factory=dict)
    raters: Annotated[Names, Option("Only these raters.", "NAMES", flags=_RATERS)] = ()
    scale: Annotated[str | None, Option("Refuse scores outside this scale.", "LOW:HIGH")] = None
    bins: Annotated[
        int | None,
        Option(
            f"For kappa, cut the scale into N bands. Default: {BINS}, if it has over 11 points.",
            least=2,
            most=101,
        ),
    ] = None
    lower_is_better: Annotated[Names, Option("As it always is for rank.", "CRITERION")] = ()
    edits: Annotated[
        Inputs,
        Option(
            "The same segments post-edited, to correlate ratings with edit rates and time.",
            signed=False,
        ),
    ] = ()
    before: Annotated[Inputs, Option("The files of --edits as they were sent out.")] = ()


@dataclass(kw_only=True)
class ErrorsOptions(JudgementOptions):
    """Error counts, and MQM scores with pass or fail.

    INPUT is a filled sheet, a table with the columns id, engine, rater, category, severity and
    source, XLIFF with ITS quality issues, or a folder of them.
    """

    typology: Annotated[
        PathLike | None, Option(f"Accept only the categories of {_SCHEMES}.", "NAME", presets=True)
    ] = None
    weights: Annotated[
        PathLike | None,
        Option(
            f"The points of {_SCHEMES}, or pairs such as minor=1,major=10. "
            "Default: the typology's.",
            "NAME",
            presets=True,
        ),
    ] = None
    threshold: Annotated[
        float | None, Option("The pass mark. Default: 99.", "SCORE", least=0, most=100)
    ] = None
    words: Annotated[
        float | None,
        Option(
            "The source words reviewed for each engine, if clean segments are not listed.", least=1
        ),
    ] = None


@dataclass
class SpansOptions(Options):
    """Passages that read well but are wrong, from word-level marks.

    INPUT is a file in QRev's word|type|label format, whose labels cover both criteria.
    """

    inputs: Annotated[Inputs, Option("Marked texts.", "INPUT", argument=True)] = ()
    _: KW_ONLY
    comprehensibility: Annotated[
        Inputs,
        Option(
            "A translation marked without its source. Repeat it for each rater or text.",
            signed=False,
        ),
    ] = ()
    adequacy: Annotated[
        Inputs, Option("The same translation marked against its source.", signed=False)
    ] = ()
    source: Annotated[Inputs, Option("The line-aligned source text.", signed=False)] = ()
