"""Joins the files' tables as they come, without ever holding an archive in memory twice."""

from itertools import accumulate

import polars as pl

from xliffeval.columns import COLUMNS

_BLOCK_ROWS = 50_000
_NAMES = {"_owner", *(c.key for c in COLUMNS.values() if c.kind in ("file", "person", "name"))}


class Blocks:
    """Many small tables take far more memory than a few large ones, so it keeps them in blocks."""

    def __init__(self) -> None:
        self.blocks: list[pl.DataFrame] = []
        self.loose: list[pl.DataFrame] = []
        self.loose_rows = 0
        self.heights: list[int] = []

    def take(self, table: pl.DataFrame) -> None:
        self.loose.append(table)
        self.loose_rows += table.height
        if self.loose_rows >= _BLOCK_ROWS:
            self._close_block()

    def table(self) -> pl.DataFrame:
        """All rows, not copied. Nothing can be added afterwards."""
        self._close_block()
        blocks, self.blocks = self.blocks, []
        self.heights = [block.height for block in blocks]
        return self.aligned(pl.concat(blocks, how="diagonal_relaxed"))

    def kept(self, table: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
        """Copies only the blocks that lose a row."""
        masks = [(table.slice(*span), rows.slice(*span)) for span in self._spans()]
        blocks = [block if mask.all() else block.filter(mask) for block, mask in masks]
        self.heights = [block.height for block in blocks]
        return pl.concat(blocks)

    def aligned(self, table: pl.DataFrame) -> pl.DataFrame:
        """With every column cut into the blocks, or polars would soon copy them all into one."""
        spans = [span for span in self._spans() if span[1]] or [(0, 0)]
        return pl.DataFrame(
            [pl.concat([column.slice(*span).rechunk() for span in spans]) for column in table]
        )

    def _spans(self) -> list[tuple[int, int]]:
        return list(zip(accumulate(self.heights, initial=0), self.heights, strict=False))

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
