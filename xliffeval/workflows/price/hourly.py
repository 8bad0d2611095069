"""What each band paid per hour of editing, beside scratch work."""

from decimal import Decimal

import polars as pl

from xliffeval.columns import Column, columns_for
from xliffeval.result import Table, tabulate
from xliffeval.stats.gains import timed
from xliffeval.workflows.price.columns import CURRENCY
from xliffeval.workflows.price.money import decimals_of, rounded
from xliffeval.workflows.price.tariffs import Work

_NOTE = "From the timed segments without outliers, at the rates as read, before any minimum charge."


def hourly_table(
    work: Work, baseline_wph: float | None, share: float = 1, priced: bool = True
) -> Table:
    """Without `priced` the rate is a stand-in, so only the comparison with scratch is given.

    Where editing is only a `share` of the job, the rest takes as long in every band.
    """
    used = {key: found.terms for key, found in work.used.items() if found.terms.unit != "hour"}
    rates = {key: float(own.rate) for key, own in used.items()}
    from_scratch = {key: float(dict(own.bands)["scratch"]) for key, own in used.items()}
    currencies = {work.agreements[key].vendor: own.currency for key, own in used.items()}

    def pay(percent: pl.Expr) -> pl.Expr:
        rate = pl.col("_agreement").replace_strict(rates, default=None, return_dtype=pl.Float64)
        return (pl.col("_quantity") * rate * percent / 100).sum()

    in_full = pl.col("_agreement").replace_strict(from_scratch, default=0, return_dtype=pl.Float64)
    pace = pl.col("wph").filter(pl.col("band") == "scratch").first().over("vendor")
    scratch_hours = pl.col("words") / pl.coalesce(pace, pl.lit(baseline_wph, pl.Float64))
    other_hours = scratch_hours * (1 / share - 1) if share < 1 else pl.lit(0)
    rows = (
        timed(work.rows)
        .filter("_paid", pl.col("_agreement").is_in(list(used)))
        .group_by("vendor", "band")
        .agg(
            pl.col("_rank").min(),
            segments=pl.len(),
            words=pl.col("words").sum(),
            hours=pl.col("_seconds").sum() / 3600,
            pay=pay(pl.col("_percent").cast(pl.Float64)),
            full_pay=pay(in_full),
        )
        .with_columns(wph=pl.col("words") / pl.col("hours"))
        .with_columns(
            per_hour=pl.col("pay") / (pl.col("hours") + other_hours),
            scratch_per_hour=pl.col("full_pay") / (scratch_hours + other_hours),
        )
        .with_columns(change=(pl.col("per_hour") / pl.col("scratch_per_hour") - 1) * 100)
        .sort("vendor", "_rank")
        .collect(engine="in-memory")
        .to_dicts()
    )
    for row in rows:
        row["currency"] = currencies[row["vendor"]]
        for key in ("per_hour", "scratch_per_hour"):
            known = priced and row[key] is not None
            row[key] = rounded(Decimal(row[key]), decimals_of(row["currency"])) if known else None
    digits = max(map(decimals_of, currencies.values()), default=2)
    shown = [
        *columns_for("vendor", "band", "segments", "words", "hours", "wph"),
        Column("per_hour", "Per hour", "money", digits, "What the band paid for an hour's work."),
        Column("scratch_per_hour", "From scratch", "money", digits, "What scratch work pays."),
        CURRENCY,
        Column("change", "Change", "percent", 1, "Hourly pay against scratch. Below 0 is a loss."),
    ]
    return tabulate("hourly", "Pay per hour", shown, rows, _NOTE)
