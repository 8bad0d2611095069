"""Joins the jobs' tables as they come, without ever holding an archive in memory twice."""

from itertools import accumulate

import polars as pl

from xliffeval.intake.documents import Document

_BLOCK_ROWS = 50_000
_NAMES = ("file", "document", "translator", "vendor", "engine", "domain", "_owner", "_assignee")


class Blocks:
    """Many small tables take far more memory than a few large ones, so it keeps them in blocks."""

    def __init__(self) -> None:
        self.blocks: list[pl.DataFrame] = []
        self.loose: list[pl.DataFrame] = []
        self.documents = self.loose_rows = 0

    def take(self, document: Document) -> None:
        """Leaves the document without rows. `_job` says which document a row came from."""
        table, document.table = document.table, pl.DataFrame()
        number = pl.repeat(self.documents, table.height, dtype=pl.UInt32, eager=True)
        self.loose.append(table.hstack([number.alias("_job")]))
        self.documents += 1
        self.loose_rows += table.height
        if self.loose_rows >= _BLOCK_ROWS:
            self._close_block()

    def table(self) -> pl.DataFrame:
        """All rows so far, not copied."""
        self._close_block()
        return self.aligned(pl.concat(self.blocks, how="diagonal_relaxed"))

    def keep(self, rows: pl.Series) -> None:
        for number, (start, height) in enumerate(self._spans()):
            if not (kept := rows.slice(start, height)).all():
                self.blocks[number] = self.blocks[number].filter(kept)

    def aligned(self, table: pl.DataFrame) -> pl.DataFrame:
        """With every column cut into the blocks, or polars would soon copy them all into one."""
        spans = [span for span in self._spans() if span[1]]
        return pl.DataFrame(
            [pl.concat([column.slice(*span).rechunk() for span in spans]) for column in table]
        )

    def _spans(self) -> list[tuple[int, int]]:
        heights = [block.height for block in self.blocks]
        return list(zip(accumulate(heights, initial=0), heights, strict=False))

    def _close_block(self) -> None:
        if self.loose:
            block = pl.concat(self.loose, how="diagonal_relaxed")
            self.blocks.append(pl.DataFrame([_compact(column) for column in block]))
            self.loose, self.loose_rows = [], 0


def _compact(column: pl.Series) -> pl.Series:
    """In one piece. An empty column needs no memory, and a name is stored once for all its rows."""
    if not column.count():
        return pl.Series(column.name, dtype=column.dtype).clear(len(column))
    if column.name not in _NAMES:
        return column.rechunk()
    names = pl.Series(column.name, column.unique().to_list(), column.dtype)
    return names.gather(column.rechunk().replace_strict(names, range(len(names))))
