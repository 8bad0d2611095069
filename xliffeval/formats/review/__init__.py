"""Bilingual tables in Word and Excel, for reviewers who have no CAT tool."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from xliffeval.formats.interface import Format, Reading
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


FORMATS = [
    Format(name, title, [suffix], claims, partial(_segments, name), write, role="review")
    for name, title, suffix, claims, write in (
        ("review-docx", "Review table in Word", ".docx", layouts.is_own, write_document),
        ("review-xlsx", "Review table in Excel", ".xlsx", sheet.claims, sheet.write),
        ("trados-docx", "Trados bilingual review in Word", ".docx", layouts.is_trados, None),
        ("memoq-docx", "memoQ two-column table in Word", ".docx", layouts.is_memoq, None),
    )
]
