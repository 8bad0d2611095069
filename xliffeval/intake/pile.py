"""Joins the jobs' tables as they come, without ever holding an archive in memory twice."""

import polars as pl

from xliffeval.intake.documents import Document

_LEAST_TO_MERGE = 50_000


class Pile:
    """The memory of many small tables is given back slowly, so they are merged along the way."""

    def __init__(self) -> None:
        self.tables: list[pl.DataFrame] = []
        self.documents = self.rows = self.merged_rows = 0

    def take(self, document: Document) -> None:
        """Leaves the document without rows. `_job` says which document a row came from."""
        table, document.table = document.table, pl.DataFrame()
        number = pl.repeat(self.documents, table.height, dtype=pl.UInt32, eager=True)
        self.tables.append(table.hstack([number.alias("_job")]))
        self.documents += 1
        self.rows += table.height
        if self.rows - self.merged_rows > max(self.merged_rows // 8, _LEAST_TO_MERGE):
            self.merged()

    def merged(self, keep: pl.Series | None = None) -> pl.DataFrame:
        """All rows so far, or those to `keep`. Each column is freed before the next is copied."""
        pieces, self.tables = pl.concat(self.tables, how="diagonal_relaxed"), []
        columns = (pieces.drop_in_place(name) for name in pieces.columns)
        table = pl.DataFrame([c.rechunk() if keep is None else c.filter(keep) for c in columns])
        self.tables, self.merged_rows = [table], self.rows
        return table
