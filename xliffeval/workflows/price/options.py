"""The options of `price`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xliffeval.files import PathLike
from xliffeval.options import Amount, Inputs, Option
from xliffeval.result import Result
from xliffeval.settings import BandOptions, DeliveryOptions, InputFiles, SpeedOptions, TagOptions
from xliffeval.workflows.price.presets import PRESETS
from xliffeval.workflows.price.vendors import SOURCES

_IN_THE_HASHES = ("labels", "rates", "preset", "per_word", "currency", "vendor", "vendor_from")


@dataclass
class PriceOptions(DeliveryOptions, TagOptions, BandOptions, SpeedOptions):
    """What is owed, or what discount the timings justify.

    \b
    A bill:           xliffeval price deliveries --rates rates.toml
    An offer:         xliffeval price my-job.mqxliff --offer 30 --per-word 0.10
    Fair discounts:   xliffeval price pilot --fair
    """

    inputs: InputFiles = ()
    _: KW_ONLY
    rates: Annotated[PathLike | None, Option("The rates file (TOML).")] = None
    preset: Annotated[
        str | None, Option("A common grid, in place of a rates file.", choices=tuple(PRESETS))
    ] = None
    per_word: Annotated[Amount | None, Option("The full rate for a source word.", "RATE")] = None
    currency: Annotated[str | None, Option("The currency of --per-word, such as EUR.", "CODE")] = (
        None
    )
    vendor: Annotated[str | None, Option("All the work is this vendor's.", "NAME")] = None
    vendor_from: Annotated[
        str | None,
        Option(
            "Name vendors by their folder, the package's assignee or the translator alone.",
            choices=SOURCES,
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
            "Bill from this Trados XML or memoQ CSV analysis. INPUT then gives our count beside it."
        ),
    ] = ()
    quote: Annotated[bool, Option("Price work not yet done: all that is not locked.")] = False
    pay_held: Annotated[bool, Option("Pay untouched drafts as if they were confirmed.")] = False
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
            "Save the --fair discounts, or the --preset, as a rates file.",
            signed=False,
            writes=True,
        ),
    ] = None
    text: bool = True
    """False drops the text file by file, so that an archive fits in memory."""

    @property
    def has_work(self) -> bool:
        return bool(self.inputs or self.source or self.target)

    def sign(self, result: Result) -> None:
        """A bill names no file or person, as those differ between the two sides' machines."""
        for each in (result, *result.bills.values()):
            signature = self.signature()
            if "inputs" in each.signature:
                modes = signature.keys() & {"before", "analysis", "quote", "pay_held"}
                signature = {k: v for k, v in signature.items() if k not in _IN_THE_HASHES}
                signature |= dict.fromkeys(modes, "yes")
            each.signature = signature | each.signature
