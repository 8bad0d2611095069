"""The options of `gate`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xliffeval.errors import UsageError
from xliffeval.files import PathLike
from xliffeval.notices import Notice
from xliffeval.options import Names, Option, declarations
from xliffeval.settings import DeliveryOptions, InputFiles, OutlierOptions, TagOptions
from xliffeval.workflows.gate.outcomes import ACCEPTABLE_TER
from xliffeval.workflows.gate.tradeoff import ALLOWED_LOSS


@dataclass
class GateOptions(DeliveryOptions, TagOptions, OutlierOptions):
    """Which MT can skip post-editing, and at what cost.

    INPUT is past deliveries, to find a threshold, or with --threshold a new job: CAT files,
    packages, tables, folders or wildcards.
    """

    inputs: InputFiles = ()
    _: KW_ONLY
    model: Annotated[
        PathLike | None,
        Option("Score the MT with this model from `qe train`. Default: the scores in `qe`."),
    ] = None
    by: Annotated[
        Names,
        Option(
            "Group by this column, such as domain or engine. Default: language and use_case.",
            "COLUMN",
            signed=False,
        ),
    ] = ()
    quality: Annotated[
        float | None,
        Option(
            f"The share of acceptable segments to keep. Default: within {ALLOWED_LOSS} points of "
            "post-editing everything.",
            "PERCENT",
        ),
    ] = None
    acceptable_ter: Annotated[
        float,
        Option(
            "Without ratings in mt_ok, MT that was edited this much at most is acceptable.",
            "TER",
            least=0,
            most=100,
        ),
    ] = ACCEPTABLE_TER
    threshold: Annotated[
        float | None,
        Option(
            "Apply this threshold, 0 to 1, to a new job, and list what passes.",
            "SCORE",
            least=0,
            most=1,
        ),
    ] = None
    lock: Annotated[
        PathLike | None,
        Option(
            "Write a copy of the job here, with the passed segments locked.", "FOLDER", writes=True
        ),
    ] = None
    text: bool = True
    """False leaves the text out of the result's segments."""

    def __post_init__(self) -> None:
        super().__post_init__()
        # 0.95 would be a target that any MT meets.
        if self.quality is not None and not 1 < self.quality <= 100:
            raise declarations(GateOptions)["quality"].refusal(
                self.quality, "Give a percentage up to 100, such as 95."
            )
        if self.lock is not None and self.threshold is None:
            said = "--lock needs --threshold. `gate` on past deliveries recommends one."
            raise UsageError(Notice("usage", said))
