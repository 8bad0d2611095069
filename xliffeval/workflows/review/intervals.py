"""95% intervals that take the segment, not the single judgement, as what was sampled."""

from collections.abc import Sequence

import polars as pl

from xliffeval.notices import interval
from xliffeval.stats.gains import t_quantile
from xliffeval.workflows.review.groups import refuse_too_many_pairs

METHOD = (
    "Intervals are 95%, from Student's t with standard errors clustered by segment, because "
    "judgements of one segment are not independent. They hold for these raters on other segments "
    "like these."
)


def ratios(
    rows: pl.DataFrame, keys: Sequence[str], amount: pl.Expr, base: pl.Expr, name: str
) -> pl.DataFrame:
    """Each group's summed `amount` over its summed `base`, with `low`, `high` and `segments`.

    A mean is the ratio whose base is 1 on every row. One unknown part makes a ratio unknown.
    """
    top, bottom, count = pl.col("_top"), pl.col("_bottom"), pl.len().cast(pl.Float64)
    ratio = top.sum() / bottom.sum()
    error = (((top - ratio * bottom) ** 2).sum() * count / (count - 1)).sqrt() / bottom.sum()
    known = pl.col("_known").all() & (bottom.sum() > 0)
    groups = (
        rows.with_columns(_top=amount, _bottom=base, _all=True)
        .group_by("_all", *keys, "_segment", maintain_order=True)
        .agg(top.sum(), bottom.sum(), _known=(top + bottom).null_count() == 0)
        .group_by("_all", *keys, maintain_order=True)
        .agg(
            pl.when(known).then(ratio).alias(name),
            _error=pl.when(known & (count > 1)).then(error),
            segments=pl.len().cast(pl.Int64),
        )
    )
    margin = t_quantile(groups["segments"] - 1) * pl.col("_error")
    return groups.with_columns(low=pl.col(name) - margin, high=pl.col(name) + margin).drop(
        "_all", "_error"
    )


def differences(outputs: pl.DataFrame, keys: Sequence[str], value: str) -> pl.DataFrame:
    """Each engine less each `other`, on the segments that both have. One row an output goes in."""
    shared = [*keys, "_segment"]
    ours = outputs.select(*shared, "engine", value).drop_nulls(["engine", value])
    refuse_too_many_pairs(ours, shared, "engine")
    pairs = ours.join(
        ours.rename({"engine": "other", value: "_theirs"}), on=shared, maintain_order="left_right"
    ).filter(pl.col("engine") != pl.col("other"))
    gap = pl.col(value) - pl.col("_theirs")
    return ratios(pairs, [*keys, "engine", "other"], gap, pl.lit(1), "difference")


def lead(pairs: pl.DataFrame, best: str, second: str, higher_is_better: bool) -> str:
    """Whether the best engine's lead is more than chance, as a sentence."""
    ahead, behind = (best, second) if higher_is_better else (second, best)
    for pair in pairs.filter(engine=ahead, other=behind).drop_nulls("low").to_dicts():
        verdict = "is clear" if pair["low"] > 0 else "may be chance"
        return (
            f" Its lead over “{second}” {verdict}: {pair['difference']:z.2f}"
            f"{interval(pair['low'], pair['high'])}."
        )
    return f" It shares too few segments with “{second}” to test its lead."
