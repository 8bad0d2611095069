"""The options of `price`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xliffeval.checks.names import GlossaryFiles
from xliffeval.files import PathLike
from xliffeval.options import Amount, Inputs, Option
from xliffeval.result import Result
from xliffeval.settings import (
    BandOptions,
    By,
    DeliveryOptions,
    InputFiles,
    JobOptions,
    SpeedOptions,
    TagOptions,
)
from xliffeval.workflows.price.offer_options import OfferOptions
from xliffeval.workflows.price.presets import PRESETS
from xliffeval.workflows.price.rates import ASIAN_WORDS

_IN_THE_HASHES = (
    *("labels", "glossary", "rates", "preset", "per_word", "currency", "asian_words"),
    *("vendor", "vendor_from", "job_from", "times"),
)


@dataclass
class PriceOptions(
    DeliveryOptions, OfferOptions, JobOptions, TagOptions, BandOptions, SpeedOptions
):
    """What is owed, or what discount the timings justify.

    \b
    A bill:           xliffeval price deliveries --rates rates.toml
    An offer:         xliffeval price my-job.mqxliff --offer 30 --per-word 0.10
    Fair discounts:   xliffeval price pilot --fair
    """

    inputs: InputFiles = ()
    _: KW_ONLY
    rates: Annotated[
        PathLike | None, Option("The rates: a spreadsheet (XLSX, CSV) or a TOML file.")
    ] = None
    preset: Annotated[
        str | None, Option("A common grid, in place of a rates file.", choices=tuple(PRESETS))
    ] = None
    per_word: Annotated[Amount | None, Option("The full rate for a source word.", "RATE")] = None
    currency: Annotated[str | None, Option("The currency of --per-word, such as EUR.", "CODE")] = (
        None
    )
    asian_words: Annotated[
        str | None,
        Option(
            "How a source without spaces is paid by the word: each character as one, as Trados "
            "counts, or by the GMX-V factors.",
            choices=ASIAN_WORDS,
        ),
    ] = None
    split_by: Annotated[
        str | None,
        Option(
            "Write each -o file once for each vendor, with nothing of the others.",
            signed=False,
            choices=["vendor"],
        ),
    ] = None
    analysis: Annotated[
        Inputs,
        Option(
            "Bill from this Trados or memoQ analysis, or from a package or folder that holds some. "
            "INPUT then gives our count beside it."
        ),
    ] = ()
    paid: Annotated[
        Inputs, Option("Earlier bills, or a folder of them. Work that they paid is not paid again.")
    ] = ()
    by: By = ()
    check: Annotated[
        bool, Option("Count each vendor's problems, as check finds them.", signed=False)
    ] = False
    glossary: GlossaryFiles = ()
    quote: Annotated[bool, Option("Price work not yet done: all that is not locked.")] = False
    pay_held: Annotated[bool, Option("Pay untouched drafts and rejected rows as if confirmed.")] = (
        False
    )
    offer: Annotated[
        Amount | None, Option("Weigh an offer of this much off for MT.", "PERCENT")
    ] = None
    fair: Annotated[bool, Option("Give the discounts that the timings justify.")] = False
    editing_share: Annotated[
        Amount, Option("How much of the rate pays for editing.", "PERCENT")
    ] = 100
    write_rates: Annotated[
        PathLike | None,
        Option(
            "Save rates to fill in (.xlsx or .toml): the --preset, --rates or --fair ones.",
            writes=True,
        ),
    ] = None
    payables: Annotated[
        PathLike | None,
        Option(
            "Save one row for each vendor and job, for the accounts (.xlsx or .csv).", writes=True
        ),
    ] = None
    write_analysis: Annotated[
        PathLike | None,
        Option(
            "Save each job's paid words by band as a Trados analysis, for a business system.",
            "FOLDER",
            writes=True,
        ),
    ] = None
    text: bool = True
    """False drops the text file by file, so that an archive fits in memory."""

    @property
    def has_work(self) -> bool:
        return bool(self.inputs or self.source or self.target)

    @property
    def advises(self) -> bool:
        return self.fair or self.offer is not None

    @property
    def counts_problems(self) -> bool:
        return bool(self.check or self.glossary or self.by)

    def sign(self, result: Result) -> None:
        """A bill names no file or person, as those differ between the two sides' machines."""
        for each in (result, *result.bills.values()):
            signature = self.signature()
            if "inputs" in each.signature:
                modes = signature.keys() & {"before", "paid", "analysis", "quote", "pay_held"}
                signature = {k: v for k, v in signature.items() if k not in _IN_THE_HASHES}
                signature |= dict.fromkeys(modes, "yes")
            each.signature = signature | each.signature
