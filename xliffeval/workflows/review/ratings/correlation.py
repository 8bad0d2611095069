"""How ratings go with edit rates and editing time."""

from collections.abc import Iterator

import polars as pl

from xliffeval.columns import COLUMNS, Column, interval_columns
from xliffeval.notices import Label, Notice, interval
from xliffeval.result import Table, tabulate
from xliffeval.stats.gains import t_quantile
from xliffeval.workflows.review.judgements import CRITERION
from xliffeval.workflows.review.ratings.reading import EDIT_RATES, EFFORT

_LEAST_SEGMENTS = 4
_TITLES = {
    **{name: COLUMNS[name].title for name in EDIT_RATES},
    "seconds": "editing time",
    "seconds_per_word": "editing time per word",
}
_COLUMNS = [
    CRITERION,
    Column("measure", "Measure", "label"),
    Column("outputs", "Outputs"),
    Column("pearson", "Pearson", digits=2, help="Linear correlation, from -1 to 1."),
    Column("spearman", "Spearman", digits=2, help="Correlation of ranks, from -1 to 1."),
    *interval_columns(digits=2),
]


def correlations(ratings: pl.DataFrame) -> Table:
    """Of each output's mean rating. The interval is Spearman's, clustered by segment."""
    measures = {name: pl.col(name).mean() for name in EFFORT if name in ratings}
    if "seconds" in measures:
        # A time of 0 was not measured.
        seconds = pl.when(pl.col("seconds") > 0).then("seconds")
        measures["seconds"] = seconds.mean()
        measures["seconds_per_word"] = (
            pl.when(pl.col("words") > 0).then(seconds / pl.col("words")).mean()
        )
    rows = pl.DataFrame()
    if measures:
        output = ["criterion", "_segment", "engine"]
        outputs = ratings.group_by(output, maintain_order=True).agg(pl.mean("score"), **measures)
        points = outputs.unpivot(index=[*output, "score"], variable_name="measure")
        rows = _correlate(points.drop_nulls("value"))
    return tabulate("correlations", "Ratings against editing effort", _COLUMNS, rows)


def _correlate(points: pl.DataFrame) -> pl.DataFrame:
    keys = ["criterion", "measure"]

    def standard_ranks(name: str) -> pl.Expr:
        ranks = pl.col(name).rank()
        return ((ranks - ranks.mean()) / ranks.std(ddof=0)).over(keys)

    x, y, rho = pl.col("x"), pl.col("y"), pl.col("spearman")
    points = points.filter(pl.all_horizontal(pl.col("score", "value").n_unique().over(keys) > 1))
    count = pl.len().cast(pl.Float64)
    groups = (
        points.with_columns(
            x=standard_ranks("score"),
            y=standard_ranks("value"),
            pearson=pl.corr("score", "value").over(keys),
        )
        .with_columns(spearman=(x * y).mean().over(keys))
        .group_by(*keys, "_segment", maintain_order=True)
        # How far each segment pulls the correlation: its influence.
        .agg(
            pl.first("pearson", "spearman"),
            n=pl.len(),
            pull=(x * y - rho * (x**2 + y**2) / 2).sum(),
        )
        .group_by(keys, maintain_order=True)
        .agg(
            pl.first("pearson", "spearman").clip(-1, 1),
            outputs=pl.sum("n"),
            segments=pl.len().cast(pl.Int64),
            error=((pl.col("pull") ** 2).sum() * count / (count - 3)).sqrt() / pl.sum("n"),
        )
        .filter(pl.col("segments") >= _LEAST_SEGMENTS)
        .sort("criterion", maintain_order=True)
    )
    margin = t_quantile(groups["segments"] - 2) * pl.col("error") / (1 - rho**2)
    centre = pl.when(rho.abs() < 1 - 1e-9).then(rho.arctanh())
    return groups.with_columns(low=(centre - margin).tanh(), high=(centre + margin).tanh())


def describe(table: Table) -> Iterator[Notice]:
    if row := max(table.rows, key=lambda row: abs(row["spearman"]), default=None):
        said = (
            "The closest link with editing effort is between {criterion} and {measure}: Spearman "
            "{spearman:z.2f}{span}, over {outputs:#output}."
        )
        values = row | {"criterion": Label(row["criterion"]), "measure": _TITLES[row["measure"]]}
        yield Notice("correlation", said, span=interval(row["low"], row["high"]), **values)
