"""Joins the files' tables as they come, without ever holding an archive in memory twice."""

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

    def take(self, table: pl.DataFrame) -> None:
        self.loose.append(table)
        self.loose_rows += table.height
        if self.loose_rows >= _BLOCK_ROWS:
            self._close_block()

    def table(self) -> pl.DataFrame:
        """All rows. The blocks give up one column after another, so nothing can be added later."""
        self._close_block()
        schema = pl.concat((block.clear() for block in self.blocks), how="diagonal_relaxed").schema
        heights = [block.height for block in self.blocks]
        blocks, self.blocks = [block.to_dict() for block in self.blocks], []
        columns = []
        for name, dtype in schema.items():
            blank = pl.Series(name, dtype=dtype)
            parts = [
                block.pop(name).cast(dtype) if name in block else blank.clear(height)
                for block, height in zip(blocks, heights, strict=True)
            ]
            is_empty = not any(part.count() for part in parts)
            columns.append(
                blank.clear(sum(heights)) if is_empty else pl.concat(parts, rechunk=True)
            )
        return pl.DataFrame(columns)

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


def kept_rows(columns: dict[str, pl.Series], rows: pl.Series) -> pl.DataFrame:
    """Empties `columns`, so that only one of them is ever held twice."""
    kept = [_compact(columns.pop(name).filter(rows)) for name in list(columns)]
    return pl.DataFrame(kept)
