"""Shares each line's amount among its segments, so that a bill can be followed to any one."""

import polars as pl

from xliffeval.columns import decimals_of
from xliffeval.result import Row
from xliffeval.workflows.price.bill import EXACT, LINE, Bill

_OF_LINE: Row = {
    "line": pl.Int32,
    **dict.fromkeys(("unit", "currency"), pl.String),
    **dict.fromkeys(("rate", "percent", "amount", "_cents"), pl.Float64),
}
_WORKING = (
    *("_agreement", "_rank", "_percent", "_quantity", "_cut", "_row", "_paid", "_origin"),
    *("_match", "_segments", "_digest"),
)


def with_amounts(bill: Bill) -> pl.DataFrame:
    """The rows, each with its line, quantity, rate and percent, and an amount in whole cents."""
    rows, keys = bill.work.rows, [*LINE, "_paid"]
    lines = [
        line | {"_paid": True, "_cents": 10 ** decimals_of(line["currency"])}
        for line in bill.lines
        if "file" in line
    ]
    table = pl.DataFrame(lines, {key: rows.schema[key] for key in keys} | _OF_LINE)

    cents, by_hour = pl.col("_cents"), pl.col("unit") == "hour"
    so_far = (EXACT.cum_sum() / EXACT.sum() * (pl.col("amount") * cents).round()).round()
    shared = (so_far - so_far.shift(fill_value=0)).fill_nan(0).over("line")
    own = pl.col("_quantity") * pl.col("rate") * pl.col("percent") / 100 * cents
    money = pl.Decimal(38, bill.decimals)
    priced = (
        rows.select(*keys, "_quantity")
        .join(table, keys, "left", nulls_equal=True, maintain_order="left")
        .with_columns(_shared=shared)
        .select(
            "line",
            quantity=(
                pl.col("_quantity") * pl.when(by_hour).then(3600).when(~by_hour).then(1)
            ).round(6),
            unit=pl.col("unit").replace("hour", "second"),
            rate="rate",
            percent="percent",
            amount=(pl.col("_shared") / cents).fill_null(0),
            rounding=(pl.col("_shared") - own.round(6).round(mode="half_away_from_zero")) / cents,
            currency="currency",
        )
        .with_columns(pl.col("amount", "rounding").round(bill.decimals).cast(money))
    )
    return rows.drop(*priced.columns, *_WORKING, strict=False).hstack(priced)
