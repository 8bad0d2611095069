"""95% intervals that take the segment, not the single judgement, as what was sampled."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from xliffeval.columns import Column, interval_columns
from xliffeval.notices import Label, Notice
from xliffeval.result import Chart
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


def lead(pairs: pl.DataFrame, best: str, second: str, higher_is_better: bool) -> Notice:
    """Whether the best engine's lead is more than chance, as a sentence."""
    ahead, behind = (best, second) if higher_is_better else (second, best)
    tested = pairs.filter(engine=ahead, other=behind).drop_nulls("low")
    if tested.is_empty():
        said = "It shares too few segments with {second:q} to test its lead."
        return Notice("lead", said, second=Label(second))
    gap, low = tested.select("difference", "low").row(0)
    said = "Its lead of {gap:z.2f} over {second:q} "
    said += "is clear." if low > 0 else "may be chance."
    return Notice("lead", said, gap=gap, second=Label(second))


def chart(name: str, figure: str, higher_is_better: bool) -> Chart:
    """A column of the `engines` table, with its intervals."""
    note = f"{'Higher' if higher_is_better else 'Lower'} is better."
    title = Notice("title", "{name} by engine", name=name)
    drawn = Chart(title, "intervals", "engines", "engine", [figure], note=note)
    return replace(drawn, low="low", high="high", y_title=name)


def bounds(prefix: str, title: str) -> list[Column]:
    """The interval of a table's second figure."""
    ends = interval_columns(prefix, digits=2)
    return [replace(end, title=f"{title} {end.title.lower()}", detail=True) for end in ends]
