"""Gets the text of some rows back, after it was dropped to save memory."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import polars as pl

from xliffeval.formats.revisions import REVIEWED
from xliffeval.intake import schedule
from xliffeval.intake.documents import Document
from xliffeval.intake.labels import Labels
from xliffeval.intake.workers import Workers
from xliffeval.segment import TEXTS
from xliffeval.settings import Settings

_TEXTS = dict.fromkeys((*TEXTS, "tags", *REVIEWED), pl.String)


def texts_at(
    documents: Sequence[Document],
    labels: Labels,
    settings: Settings,
    table: pl.DataFrame,
    rows: Sequence[int],
) -> pl.DataFrame:
    """The table holds the documents' rows in their order. A file that has changed gives nulls."""
    if "target" in table:
        return table.select(name for name in _TEXTS if name in table)[rows]
    starts = list(accumulate((document.segments for document in documents), initial=0))
    parts = {documents[part].name: part for part in table["_part"][rows].unique().sort()}

    def read_again() -> Iterator[pl.DataFrame]:
        yield pl.DataFrame(schema={"_row": pl.UInt32, **_TEXTS})
        files = list(dict.fromkeys(documents[part].file for part in parts.values()))
        for found in schedule.read(files, settings, Workers(None, 1)):
            for document in (each for contents in found for each in contents.documents):
                part = parts.get(document.name)
                if part is not None and document.table.height == documents[part].segments:
                    own = document.table
                    if settings.labels:
                        own = labels.apply(own.with_columns(_owner="vendor"), set())
                    yield own[[n for n in _TEXTS if n in own]].with_row_index("_row", starts[part])

    places = pl.DataFrame({"_row": rows}, {"_row": pl.UInt32})
    texts = pl.concat(read_again(), how="diagonal")
    return places.join(texts, "_row", "left", maintain_order="left")
