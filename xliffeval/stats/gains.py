"""Speed against translating from scratch: gains, break-even discounts and their intervals."""

from collections.abc import Sequence

import polars as pl

MIN_SEGMENTS = 30
MIN_WORDS = 400

DOCUMENT = pl.coalesce("document", "file").alias("_in")
"""A file with no `document` column is one document."""


def timed(table: pl.DataFrame | pl.LazyFrame) -> pl.LazyFrame:
    """The rows whose time counts."""
    return table.lazy().filter(pl.col("_seconds").is_not_null())


def words_per_hour() -> pl.Expr:
    """Of a group of rows, timed or not."""
    words = pl.col("words").filter(pl.col("_seconds").is_not_null()).sum()
    return (words / pl.col("_seconds").sum() * 3600).fill_nan(None)


def t_quantile(degrees: pl.Series) -> pl.Series:
    """Student's t for a two-sided 95% interval."""
    if not (degrees > 0).any():
        return pl.repeat(None, len(degrees), dtype=pl.Float64, eager=True)
    from scipy.special import stdtrit

    return pl.Series(stdtrit(degrees.to_numpy().astype(float), 0.975), nan_to_null=True)


def paces(rows: pl.LazyFrame, keys: Sequence[str]) -> pl.LazyFrame:
    """Each group's speed, and the leave-one-segment-out jackknife variance of its logarithm."""
    words, seconds = pl.col("words"), pl.col("_seconds")
    without_one = ((words.sum().over(keys) - words) / (seconds.sum().over(keys) - seconds)).log()
    return (
        rows.with_columns(without_one=without_one)
        .group_by(keys)
        .agg(
            wph=words_per_hour(),
            rows=pl.len().cast(pl.Int64),
            words=words.sum(),
            variance=(pl.col("without_one").var(ddof=0) * (pl.len() - 1)).fill_nan(None),
        )
    )


def against_scratch(
    table: pl.DataFrame, keys: Sequence[str] = (), baseline_wph: float | None = None
) -> pl.DataFrame:
    """Each translator's pace in each group and band, beside their own from scratch (`*_scratch`).

    The scratch pace is the one within the group where the translator has one, else their overall
    one, else `baseline_wph`. Keys that no scratch row has, such as `engine`, do not divide it.
    """
    needed = dict.fromkeys([*keys, "band", "translator", "words", "_seconds"])
    rows = timed(table).select(*needed, DOCUMENT).collect(engine="in-memory")
    is_scratch = pl.col("band") == "scratch"
    scratch, rows = rows.filter(is_scratch), rows.filter(~is_scratch)
    dividing = [key for key in keys if key not in ("band", "translator") and scratch[key].count()]
    own = paces(rows.lazy(), list(dict.fromkeys([*keys, "band", "translator"]))).collect(
        engine="in-memory"
    )
    found = []
    for on in dict.fromkeys([(*dividing, "translator"), ("translator",)]):
        baselines = paces(scratch.lazy(), on).collect(engine="in-memory")
        found.append(own.join(baselines, on=on, suffix="_scratch", nulls_equal=True))
        own = own.join(baselines, on=on, how="anti", nulls_equal=True)
    if baseline_wph:
        found.append(own.with_columns(wph_scratch=float(baseline_wph), variance_scratch=0.0))
    pairs = pl.concat(found, how="diagonal")
    groups = list(dict.fromkeys([*keys, "band"]))
    flags = _sharing_a_document(rows, scratch, pairs, groups).with_columns(same_documents=True)
    return (
        pairs.join(flags, on=groups, how="left", nulls_equal=True)
        .with_columns(pl.col("same_documents").fill_null(False))
        .sort(list(dict.fromkeys([*groups, "translator"])))
    )


def _sharing_a_document(
    rows: pl.DataFrame, scratch: pl.DataFrame, pairs: pl.DataFrame, groups: list[str]
) -> pl.DataFrame:
    """The groups with a document that was also done from scratch, by people who are compared."""
    cell = list(dict.fromkeys([*groups, "translator"]))
    worked_on = (
        rows.join(pairs, on=cell, how="semi", nulls_equal=True).select(*groups, "_in").unique()
    )
    on = ["_in", "translator"] if "translator" in groups else ["_in"]
    in_both = worked_on.join(scratch.select("_in", "translator").unique(), on=on, nulls_equal=True)
    return in_both.join(pairs, on=cell, how="semi", nulls_equal=True).select(groups).unique()


def gains(
    table: pl.DataFrame, keys: Sequence[str] = (), baseline_wph: float | None = None
) -> pl.DataFrame:
    """One row for each group and band that somebody did beside scratch work.

    `gain` and `break_even` each come with `_low` and `_high` (the 95% interval) and `_min` and
    `_max` (over translators). `comparable` is false where the design of the data allows nothing to
    be established, whatever the interval says; `thin` says that a side has little data.
    """
    ratio = pl.col("wph") / pl.col("wph_scratch")
    measures = {"gain": (ratio - 1) * 100, "break_even": (1 - 1 / ratio) * 100}
    groups = (
        against_scratch(table, keys, baseline_wph)
        .group_by(list(dict.fromkeys([*keys, "band"])), maintain_order=True)
        .agg(
            *(
                figure
                for name, value in measures.items()
                for figure in (
                    value.mean().alias(name),
                    value.min().alias(f"{name}_min"),
                    value.max().alias(f"{name}_max"),
                    (value.std() / pl.len().sqrt()).alias(f"{name}_error"),
                )
            ),
            translators=pl.len().cast(pl.Int64),
            named=pl.col("translator").is_not_null().all(),
            measured=pl.col("rows_scratch").is_not_null().all(),
            same_documents=pl.col("same_documents").first(),
            band_rows=pl.col("rows").sum(),
            scratch_rows=pl.col("rows_scratch").sum(),
            thin=pl.any_horizontal(
                (pl.col(f"{name}{side}").sum() < least) & (pl.col(f"{name}{side}").count() > 0)
                for name, least in (("rows", MIN_SEGMENTS), ("words", MIN_WORDS))
                for side in ("", "_scratch")
            ),
            log_ratio=ratio.log().first(),
            log_error=(pl.col("variance") + pl.col("variance_scratch")).sqrt().first(),
            fewer_rows=pl.min_horizontal("rows", "rows_scratch").first(),
        )
    )
    alone = pl.col("translators") == 1
    degrees = groups.select(pl.when(alone).then("fewer_rows").otherwise("translators") - 1)
    t = t_quantile(degrees.to_series())
    bounds = {}
    for side, sign in (("low", -1), ("high", 1)):
        end = (pl.col("log_ratio") + sign * t * pl.col("log_error")).exp()
        for name, of_one in (("gain", (end - 1) * 100), ("break_even", (1 - 1 / end) * 100)):
            of_several = pl.col(name) + sign * t * pl.col(f"{name}_error")
            bounds[f"{name}_{side}"] = pl.when(alone).then(of_one).otherwise(of_several)
    return groups.with_columns(
        **bounds, comparable=pl.all_horizontal("named", "measured", "same_documents")
    ).with_columns(established=(pl.col("comparable") & (pl.col("gain_low") > 0)).fill_null(False))
