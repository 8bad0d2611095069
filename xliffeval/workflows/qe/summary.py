"""What a model's scores for a job look like."""

import polars as pl

from xliffeval.columns import Column, columns_for
from xliffeval.notices import counted
from xliffeval.result import Result, tabulate
from xliffeval.workflows.qe import accuracy
from xliffeval.workflows.qe.rows import IS_MT, ORACLE


def describe(table: pl.DataFrame) -> Result:
    """The scores by file and, where post-edits are there to tell, how right they were."""
    rows = table.filter(IS_MT)
    files = rows.group_by("file", maintain_order=True).agg(
        pl.col("qe").mean(), segments=pl.len(), scored=pl.col("qe").count()
    )
    columns = [*columns_for("file", "segments"), Column("scored", "Scored"), *columns_for("qe")]
    result = Result(
        "Quality estimation",
        findings=[f"Scored {rows['qe'].count():,} of {counted(rows.height, 'MT segment')}."],
        tables=[tabulate("files", "Mean score of the MT", columns, files)],
    )
    unseen = rows.filter("_delivered", ~pl.col("qe_trained_on"), pl.col("ter").is_not_null())
    # Where nothing was edited, the targets are still the MT.
    if (unseen["ter"] > 0).any():
        measured = accuracy.measure(unseen.with_columns(_oracle=ORACLE))
        result.tables.append(measured)
        result.findings += accuracy.findings(measured, "post-edited segment")
    if known := rows.filter("qe_trained_on").height:
        result.findings.append(
            f"The model was trained on {counted(known, 'of these segment')}, so their scores "
            "flatter it. They are marked in `qe_trained_on`, and `gate` judges without them."
        )
    return result
