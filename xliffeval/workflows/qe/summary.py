"""What a model's scores for a job look like."""

import polars as pl

from xliffeval.columns import Column, columns_for
from xliffeval.notices import Notice
from xliffeval.result import Result, tabulate
from xliffeval.workflows.qe import accuracy
from xliffeval.workflows.qe.rows import IS_MT, ORACLE, TRAINED_ON


def describe(table: pl.DataFrame) -> Result:
    """The scores by file and, where post-edits are there to tell, how right they were."""
    rows = table.filter(IS_MT)
    files = rows.group_by("file", maintain_order=True).agg(
        pl.col("qe").mean(), segments=pl.len(), scored=pl.col("qe").count()
    )
    columns = [*columns_for("file", "segments"), Column("scored", "Scored"), *columns_for("qe")]
    said, mean = "Scored {n:,} of {all:#MT segment}.", rows["qe"].mean()
    if mean is not None:
        said += " They average {mean:.2f}, where 1 is MT that needs no edit and 0 a full rewrite."
    findings = [Notice("scored", said, n=rows["qe"].count(), all=rows.height, mean=mean)]
    tables = [tabulate("files", "Mean score of the MT", columns, files)]
    unseen = rows.filter("_delivered", ~pl.col("qe_trained_on"), pl.col("ter").is_not_null())
    # Where nothing was edited, the targets are still the MT.
    if (unseen["ter"] > 0).any():
        tables.append(accuracy.measure(unseen.with_columns(_oracle=ORACLE)))
        findings += accuracy.findings(tables[-1], "post-edited segment")
    if known := rows.filter("qe_trained_on").height:
        said = (
            "The model was trained on {n:#of these segment}, so their scores flatter it. They are "
            "marked as such, and `gate` judges without them."
        )
        findings.append(Notice("trained on", said, n=known))
    return Result("Quality estimation", findings, tables, columns=[TRAINED_ON])
