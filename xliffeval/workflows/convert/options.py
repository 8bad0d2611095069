"""The options of `convert`."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xliffeval.errors import UsageError
from xliffeval.options import Inputs, Names, Option
from xliffeval.segment import ORIGINS, STATUSES
from xliffeval.settings import TAGS, BandOptions, DeliveryOptions, InputFiles


@dataclass
class ConvertOptions(DeliveryOptions, BandOptions):
    """Any format to any other.

    INPUT is a CAT file, package, table, folder or wildcard.
    """

    inputs: InputFiles = ()
    output: Annotated[
        Inputs,
        Option(
            "The file to write: .csv, .tsv, .xlsx, .jsonl, .parquet, .tmx, .xlf, .po, .docx for a "
            "reviewer, or .txt for line-aligned text. Repeatable.",
            writes=True,
        ),
    ] = ()
    _: KW_ONLY
    to: Annotated[
        str | None,
        Option(
            "The format, where the extension does not tell: review for a reviewer's table in Word "
            "or Excel, xliff2 for XLIFF 2.1, text, or another name from `xliffeval formats`.",
            "FORMAT",
            signed=False,
        ),
    ] = None
    origin: Annotated[
        Names, Option(f"Only these origins: {', '.join(ORIGINS)}.", "ORIGINS", choices=ORIGINS)
    ] = ()
    status: Annotated[
        Names, Option(f"Only these statuses: {', '.join(STATUSES)}.", "STATUSES", choices=STATUSES)
    ] = ()
    translator: Annotated[
        Names, Option("Only this translator's segments. Repeatable.", "NAME", commas=False)
    ] = ()
    language: Annotated[
        Names, Option("Only these target languages; de also takes de-AT.", "CODES")
    ] = ()
    split_by: Annotated[
        Names,
        Option(
            "Write one file for each value, such as each translator or language.",
            "COLUMN",
            signed=False,
        ),
    ] = ()
    dedupe: Annotated[bool, Option("Write each pair of source and target once.")] = False
    clean: Annotated[
        bool,
        Option(
            "For a TM or MT training: leave out unfinished rows, copies of the source, rows "
            "without letters, and rows with wrong numbers, wrong tags or untranslated text."
        ),
    ] = False
    select: Annotated[
        Names,
        Option(
            "Write just these columns, in this order. Scores such as ter can be among them.",
            "NAMES",
            signed=False,
            flags=["--columns"],
        ),
    ] = ()
    include_unfinished: Annotated[
        bool, Option("Let a TMX take untranslated, unconfirmed and rejected rows.")
    ] = False
    tags: Annotated[
        str, Option("With ignore, write the texts without their inline tags.", choices=TAGS)
    ] = "count"
    anonymize: Annotated[
        bool, Option("Number people and files, and drop comments.", signed=False)
    ] = False

    def __post_init__(self) -> None:
        if not isinstance(self.columns or {}, Mapping):
            raise UsageError("`columns` maps a table's headers. To choose columns, use `select`.")
        super().__post_init__()
