"""Bilingual tables in Word and Excel, for reviewers who have no CAT tool."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO

from xliffeval.formats.interface import Format, Probe, Reading
from xliffeval.formats.review import layouts, sheet
from xliffeval.formats.review.returned import ReviewTable
from xliffeval.formats.review.word_writer import write_document
from xliffeval.segment import Segment

READERS: dict[str, Callable[[BinaryIO, Reading], ReviewTable]] = {
    "review-docx": layouts.read_own,
    "review-xlsx": sheet.read,
    "trados-docx": layouts.read_trados,
    "memoq-docx": layouts.read_memoq,
}
"""By the format's name. They give what `merge` needs, which is more than segments."""


def _segments(name: str, stream: BinaryIO, reading: Reading) -> Iterator[Segment]:
    return READERS[name](stream, reading).segments()


def _format(name: str, title: str, claims: Callable[[Probe], bool], **options: Any) -> Format:
    extension = "." + name.rpartition("-")[2]
    return Format(
        name, title, [extension], claims, partial(_segments, name), role="review", **options
    )


FORMATS = (
    _format("review-docx", "Review table in Word", layouts.is_own, write=write_document),
    _format("review-xlsx", "Review table in Excel", sheet.claims, write=sheet.write),
    _format("trados-docx", "Trados bilingual review in Word", layouts.is_trados),
    _format("memoq-docx", "memoQ two-column table in Word", layouts.is_memoq),
)
