"""The options of `read`."""

from dataclasses import KW_ONLY, dataclass

from xliffeval.settings import (
    BandOptions,
    DeliveryOptions,
    InputFiles,
    OutlierOptions,
    PemOptions,
    TagOptions,
)


@dataclass
class ReadOptions(DeliveryOptions, TagOptions, BandOptions, OutlierOptions, PemOptions):
    inputs: InputFiles = ()
    _: KW_ONLY
    scored: bool = False
    text: bool = True
    """False drops the text file by file, so that an archive fits in memory."""
