"""Cohen's kappa and Krippendorff's alpha.

They take rows of `unit` (what was judged), `rater`, `value` and `grade`, which is the value on a
scale coarse enough for two people to choose the same one.
"""

from collections.abc import Iterator, Sequence

import polars as pl

from xliffeval.columns import Column, columns_for
from xliffeval.notices import Label, Notice
from xliffeval.result import Table, tabulate
from xliffeval.workflows.review.groups import refuse_too_many_pairs
from xliffeval.workflows.review.judgements import CRITERION

METHOD = (
    "Kappa is Cohen's, for each pair of raters on the items that both judged, averaged over pairs "
    "by their number of items. Alpha is Krippendorff's, over all raters at once."
)

_GAP = (pl.col("grade") - pl.col("grade_other")).abs()
_DISTANCES = {
    "kappa": (_GAP > 0).cast(pl.Float64),
    "kappa_linear": _GAP,
    "kappa_quadratic": _GAP**2,
}
_SCALE = "1 is full agreement, 0 is chance."
_KAPPAS = [
    Column("items", "Items", help="Things that two or more raters judged."),
    Column("exact", "Same", "percent", 1, "How often two raters gave the same grade."),
    Column("kappa", "Kappa", digits=3, help=f"Cohen's kappa. {_SCALE}"),
    Column("kappa_linear", "Linear", digits=3, help="Kappa that counts a near miss for less."),
    Column("kappa_quadratic", "Quadratic", digits=3, help="Kappa by the square of each miss."),
]
_ALPHAS = [
    Column("alpha", "Alpha", digits=3, help=f"Krippendorff's alpha, interval. {_SCALE}"),
    Column("alpha_ordinal", "Ordinal alpha", digits=3, help="Alpha on the order of the values."),
    Column("alpha_nominal", "Nominal alpha", digits=3, help="Alpha on same or not.", detail=True),
]
_LEVELS = (
    (0.8, "almost perfect"),
    (0.6, "substantial"),
    (0.4, "moderate"),
    (0.2, "fair"),
    (0, "slight"),
)


def pair_kappas(rows: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """One row for each group and pair of raters. Null where neither ever varied."""
    rows = rows.select(*keys, "unit", "rater", pl.col("grade").cast(pl.Float64)).drop_nulls()
    refuse_too_many_pairs(rows, [*keys, "unit"], "rater")
    pair = [*keys, "rater", "rater_other"]
    coded = rows.lazy().with_columns(pl.col("rater").cast(pl.Enum(rows["rater"].unique().sort())))
    cells = (
        coded.join(coded, on=[*keys, "unit"], suffix="_other")
        .filter(pl.col("rater") < pl.col("rater_other"))
        .group_by(*pair, "grade", "grade_other")
        .agg(n=pl.len().cast(pl.Float64))
        .collect(engine="streaming")
        # Counts are exact in any order. The sums of floats below are not.
        .sort(*pair, "grade", "grade_other")
    )
    margins = [
        cells.group_by(*pair, side, maintain_order=True).agg(pl.sum("n"))
        for side in ("grade", "grade_other")
    ]
    chance = (
        margins[0]
        .join(margins[1], on=pair, maintain_order="left_right")
        .with_columns(n=pl.col("n") * pl.col("n_right"))
    )
    n = pl.col("n")
    distances = {name: (gap * n).sum() / n.sum() for name, gap in _DISTANCES.items()}
    observed = cells.group_by(pair).agg(**distances, items=n.sum().cast(pl.Int64))
    return (
        observed.join(chance.group_by(pair).agg(**distances), on=pair, suffix="_chance")
        .select(
            *keys,
            pl.col("rater", "rater_other").cast(pl.String),
            "items",
            **{
                name: (1 - pl.col(name) / pl.col(f"{name}_chance")).fill_nan(None)
                for name in distances
            },
            exact=100 * (1 - pl.col("kappa")),
        )
        .sort(pair)
    )


def alphas(rows: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """The closed forms, so that a continuous scale needs no matrix of all its values."""
    unit, count = [*keys, "unit"], pl.len().cast(pl.Float64)
    rows = (
        rows.drop_nulls("value")
        .filter(pl.len().over(unit) > 1)
        .with_columns(
            # The ordinal distance between two values is that between their mean ranks.
            alpha=pl.col("value").cast(pl.Float64),
            alpha_ordinal=pl.col("value").rank().over(keys),
            _in_unit=count.over(*unit, "grade"),
            _in_group=count.over(*keys, "grade"),
        )
    )

    def disagreement(alike: str) -> dict[str, pl.Expr]:
        """The mean distance between two different rows."""
        nominal = (count - pl.col(alike).mean()) / (count - 1)
        variances = {name: pl.col(name).var() for name in ("alpha", "alpha_ordinal")}
        return {**variances, "alpha_nominal": nominal}

    names = [column.key for column in _ALPHAS]
    within = (
        rows.group_by(unit, maintain_order=True)
        .agg(**disagreement("_in_unit"), n=count)
        .group_by(keys)
        .agg((pl.col(names) * pl.col("n")).sum() / pl.sum("n"), items=pl.len())
    )
    overall = rows.group_by(keys, maintain_order=True).agg(**disagreement("_in_group"))
    return overall.join(within, on=keys, suffix="_within", maintain_order="left").select(
        *keys,
        "items",
        *(
            pl.when(pl.col(name) > 0).then(1 - pl.col(f"{name}_within") / pl.col(name)).alias(name)
            for name in names
        ),
    )


def _summary(rows: pl.DataFrame, pairs: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    def averaged(name: str) -> pl.Expr:
        # On one shared item kappa is 0 or undefined, whatever was answered.
        weight = pl.when(pl.col(name).is_not_null() & ((pl.col("items") > 1) | (name == "exact")))
        weights = weight.then("items")
        return ((pl.col(name) * weights).sum() / weights.sum()).fill_nan(None)

    kappas = pairs.group_by(keys).agg(*map(averaged, ("exact", *_DISTANCES)), pairs=pl.len())
    return alphas(rows, keys).join(kappas, on=keys, how="left", maintain_order="left")


def agreement_tables(rows: pl.DataFrame, note: str = "", by_document: bool = False) -> list[Table]:
    """By `criterion`: overall, for each pair of raters, and for each `document` if asked."""
    pairs = pair_kappas(rows, ["criterion"])
    figures = [*_KAPPAS, *_ALPHAS]
    overall = _summary(rows, pairs, ["criterion"])
    people = [CRITERION, *columns_for("rater"), Column("rater_other", "With", "person")]
    tables = [
        tabulate("agreement", "Agreement between raters", [CRITERION, *figures], overall, note),
        tabulate("rater_pairs", "Agreement by pair", [*people, *_KAPPAS], pairs, detail=True),
    ]
    if by_document:
        keys, known = ["criterion", "document"], rows.drop_nulls("document")
        documents = _summary(known, pair_kappas(known, keys), keys).sort(keys)
        columns = [CRITERION, *columns_for("document"), *figures]
        tables.append(
            tabulate("document_agreement", "Agreement by document", columns, documents, detail=True)
        )
    return tables


def describe(agreement: Table, criteria: Sequence[str]) -> Iterator[Notice]:
    """Findings, in Landis and Koch's words for kappa."""
    if not agreement.rows:
        yield Notice(
            "agreement", "Nothing was judged by two raters, so their agreement is unknown."
        )
    parts = []
    for row in agreement.rows:
        if row["criterion"] in criteria and (kappa := row["kappa"]) is not None:
            level = next((word for edge, word in _LEVELS if kappa > edge), "no better than chance")
            said = level + " on {criterion} (kappa {kappa:z.2f})"
            parts.append(Notice("kappa", said, criterion=Label(row["criterion"]), kappa=kappa))
    if parts:
        yield Notice("agreement", "Agreement between raters is {parts}.", parts=parts)
