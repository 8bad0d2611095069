"""Gives each error its points, and each group of outputs its MQM score."""

from collections.abc import Sequence

import polars as pl

from xliffeval.errors import InputError
from xliffeval.notices import Excerpt, File, Label, Notice, about
from xliffeval.workflows.review.intervals import ratios
from xliffeval.workflows.review.typology import UNRATED, Typology, label_key

ERRORS = pl.col("count")


def with_penalties(table: pl.DataFrame, typology: Typology) -> pl.DataFrame:
    """With one spelling of each category and severity, and each row's `penalty`."""
    if "its_severity" in table:
        numbers = table["its_severity"].drop_nulls().unique()
        names = {number: typology.its_severity(number) for number in numbers}
        named = pl.col("its_severity").replace_strict(names, default=None, return_dtype=pl.String)
        table = table.with_columns(severity=pl.coalesce("severity", named))
    kind = ["category", "severity"]
    is_error = pl.col("category").is_not_null()
    table = table.with_columns(pl.when(is_error).then(pl.col("severity").fill_null(UNRATED)))
    spellings: dict[str, str] = {}
    kinds = []
    firsts = table.drop_nulls("category").unique(kind, keep="first", maintain_order=True)
    for row in firsts.select(*kind, "file", "id").iter_rows(named=True):
        category = typology.category(row["category"])
        place = {"file": File(row["file"]), "id": Excerpt(row["id"])}
        if category is None and typology.categories:
            said = (
                "{file}: segment {id} has the category {name:q}, which the typology lacks. Correct "
                "it, add it to the typology, or leave out --typology to accept any category."
            )
            raise InputError(Notice("category", said, name=Excerpt(row["category"][:60]), **place))
        if (severity := typology.severity(row["severity"])) is None:
            said = (
                "{file}: segment {id} has the severity {name:q}, which is not one of {known}. "
                "Correct it, or give it points with --weights NAME=POINTS."
            )
            name, known = Excerpt(row["severity"][:60]), [*map(Label, typology.severities)]
            raise InputError(Notice("severity", said, name=name, known=known, **place))
        category = category or _as_first_spelled(row["category"], spellings)
        points = typology.points(category, severity)
        kinds.append((row["category"], row["severity"], category, severity, points))
    schema = {**dict.fromkeys([*kind, "_category", "_severity"], pl.String), "_points": pl.Float64}
    return table.join(
        pl.DataFrame(kinds, schema, orient="row"), on=kind, how="left", maintain_order="left"
    ).with_columns(
        category="_category",
        severity="_severity",
        penalty=pl.when(ERRORS > 0).then(ERRORS * pl.col("_points")).otherwise(0),
        _top=pl.col("_category").str.split("/").list.first(),
        _fatal=pl.col("_severity").is_in(typology.fail_on).fill_null(False) & (ERRORS > 0),
        words=pl.col("words").max().over("_segment"),
    )


def _as_first_spelled(category: str, spellings: dict[str, str]) -> str:
    path = ""
    for part in category.split("/"):
        path = f"{path}/{part}" if path else part
        path = spellings.setdefault(label_key(path), path)
    return path


def _total(name: str) -> pl.Expr:
    """Unknown if any part is."""
    return pl.when(pl.col(name).null_count() == 0).then(pl.sum(name))


def outputs(table: pl.DataFrame, keys: Sequence[str] = ()) -> pl.DataFrame:
    """One row an output, with the mean penalty of the raters who read it."""
    output = list(dict.fromkeys([*keys, "_segment", "engine"]))
    penalty = _total("penalty") / pl.col("rater").n_unique()
    return table.group_by(output, maintain_order=True).agg(pl.first("words"), penalty)


def scores(table: pl.DataFrame, keys: Sequence[str], typology: Typology) -> pl.DataFrame:
    rows, penalty = outputs(table, keys), pl.col("penalty")
    by_word = ratios(rows, keys, 1000 * penalty, pl.col("words"), "penalty_per_1000").select(
        *keys,
        "penalty_per_1000",
        score_low=100 - pl.col("high") / 10,
        score_high=(100 - pl.col("low") / 10).clip(upper_bound=100),
    )
    sizes = rows.group_by(keys).agg(_total("penalty"), _total("words"))
    groups = ratios(rows, keys, penalty, pl.lit(1), "penalty_per_segment")
    for other in (by_word, sizes, counts(table, keys, typology).drop("penalty")):
        groups = groups.join(other, on=keys, nulls_equal=True, maintain_order="left")
    return _with_verdicts(groups.with_columns(pl.col("low").clip(0)), typology)


def scores_of_log(table: pl.DataFrame, words: float, typology: Typology) -> pl.DataFrame:
    """For a list of errors alone, where only the user knows how much was read."""
    if (shared := table.filter(pl.col("rater").n_unique().over("_segment", "engine") > 1)).height:
        said = (
            "two raters marked segment {id}, and with --words it is unknown how much each of them "
            "read. List each rater's clean segments as “No error” instead."
        )
        cause = Notice("several raters", said, id=Excerpt(shared["id"][0]))
        raise InputError(about(shared["file"][0], cause))
    groups = counts(table, ["engine"], typology).with_columns(
        words=pl.lit(words, pl.Float64),
        penalty_per_1000=1000 * pl.col("penalty") / words,
        penalty_per_segment=pl.lit(None, pl.Float64),
    )
    return _with_verdicts(groups, typology)


def counts(table: pl.DataFrame, keys: Sequence[str], typology: Typology) -> pl.DataFrame:
    """Every rater's errors count."""
    return table.group_by(keys, maintain_order=True).agg(
        _total("penalty"),
        *(
            ERRORS.filter(pl.col("severity") == name).sum().alias(f"{name}_errors")
            for name in dict.fromkeys([*typology.severities, UNRATED])
        ),
        errors=ERRORS.sum(),
        _fatal=pl.col("_fatal").any(),
    )


def _with_verdicts(groups: pl.DataFrame, typology: Typology) -> pl.DataFrame:
    rate = pl.col("penalty_per_1000")
    steepness = (100 - typology.threshold) / typology.allowed if typology.allowed else None
    return groups.with_columns(
        score=100 - rate / 10,
        calibrated=100 - rate * pl.lit(steepness, pl.Float64),
        # A score right on the pass mark passes, whatever the last binary digit says.
        passed=~pl.col("_fatal") & (rate.round(9) <= round(typology.limit, 9)),
    )
