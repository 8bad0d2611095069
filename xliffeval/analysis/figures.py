"""Volume, speed and edit rates of any grouping of the delivered rows."""

from collections.abc import Sequence

import polars as pl

from xliffeval.analysis.gains import gains, words_per_hour
from xliffeval.errors import UsageError
from xliffeval.intake.bands import band_order
from xliffeval.metrics.scores import STATISTICS, pooled
from xliffeval.settings import Settings

DERIVED = {
    "month": pl.col("modified").dt.strftime("%Y-%m"),
    "language_pair": pl.format(
        "{} > {}", pl.col("source_lang").fill_null("?"), pl.col("target_lang").fill_null("?")
    ),
}


def with_keys(table: pl.DataFrame, by: Sequence[str]) -> tuple[pl.DataFrame, list[str]]:
    """Finds the columns of `--by` in any letter case, deriving `month` and `language_pair`."""
    known = {name.casefold(): name for name in (*DERIVED, *table.columns) if name[:1] != "_"}
    keys = []
    for name in by:
        key = known.get(name.casefold()) or known.get(name.casefold().replace("-", "_"))
        if key is None:
            raise UsageError(
                f"There is no column {name!r}. There are: {', '.join(known.values())}."
            )
        if key not in table:
            table = table.with_columns(DERIVED[key].alias(key))
        keys.append(key)
    return table, list(dict.fromkeys(keys))


def known_sum(value: pl.Expr) -> pl.Expr:
    """Null, not 0, where no value is known."""
    return pl.when(value.count() > 0).then(value.sum())


def edit_rates(rows: pl.LazyFrame, keys: Sequence[str]) -> pl.DataFrame:
    """Group scores from summed statistics; FMS and PEM are weighted by source words."""
    scored = pl.col("fms").is_not_null()
    present = rows.collect_schema().names()

    def by_words(name: str) -> pl.Expr:
        weight = pl.when(pl.col(name).is_not_null()).then("words")
        weighted = (pl.col(name) * weight).sum() / weight.sum()
        return weighted.fill_nan(None).fill_null(pl.col(name).mean()).alias(name)

    groups = (
        rows.group_by(keys)
        .agg(
            *(pl.col(name).sum() for name in STATISTICS),
            *(by_words(name) for name in ("fms", "pem") if name in present),
            *(
                known_sum(pl.col(name)).alias(name)
                for name in ("words", "edit_distance", "tag_edits")
            ),
            segments=pl.len(),
            timed=pl.col("_seconds").count(),
            hours=known_sum(pl.col("_seconds")) / 3600,
            wph=words_per_hour(),
            scored=scored.sum(),
            unedited=(pl.col("fms") == 100).mean() * 100,
            _complete=scored.any() & (pl.col(STATISTICS[0]).count() == scored.sum()),
        )
        .collect(engine="in-memory")
    )
    scores = pooled({name: groups[name].to_numpy() for name in STATISTICS})
    return groups.with_columns(
        pl.when("_complete").then(pl.Series(values)).alias(name) for name, values in scores.items()
    ).drop(*STATISTICS, "_complete")


def figures(table: pl.DataFrame, keys: Sequence[str], settings: Settings) -> pl.DataFrame:
    """One row for each group and band, in the order in which they are shown."""
    groups = list(dict.fromkeys([*keys, "band"]))
    order = band_order(settings.edges)
    place = pl.col("band").replace_strict(order, range(len(order)), return_dtype=pl.Int32)
    return (
        edit_rates(table.lazy().filter("_delivered"), groups)
        .join(gains(table, keys, settings.baseline_wph), on=groups, how="left", nulls_equal=True)
        .sort([place if key == "band" else pl.col(key) for key in groups], nulls_last=True)
    )
