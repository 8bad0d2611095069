"""What each band paid per hour of editing, beside scratch work."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

import polars as pl

from xliffeval.columns import COLUMNS, Column, columns_for, decimals_of, refuse_figures
from xliffeval.notices import File, Label, Notice, Person, Private
from xliffeval.result import Row, Table, tabulate
from xliffeval.stats.figures import natural
from xliffeval.stats.paces import (
    IS_SCRATCH,
    MIN_SEGMENTS,
    MIN_WORDS,
    is_estimated,
    of_one_kind,
    timed,
)
from xliffeval.workflows.price.columns import CURRENCY
from xliffeval.workflows.price.money import rounded, spelled
from xliffeval.workflows.price.tariffs import Work

_NOTE = "From the timed segments without outliers, at the rates as read, before any minimum charge."
_NAMES: dict[str, type[Private]] = {"file": File, "person": Person}
BREAK_EVEN = Column(
    "break_even",
    "Break-even",
    "percent",
    1,
    "The discount that keeps hourly pay the same.",
    estimate="estimated",
)
_CHANGE = Column(
    "change",
    "Change",
    "percent",
    1,
    "Hourly pay against scratch. Below 0 is a loss.",
    estimate="estimated",
)


def hourly_table(
    work: Work,
    baseline_wph: float | None,
    share: float,
    priced: bool = True,
    keys: Sequence[str] = (),
) -> Table:
    """Without `priced` the rate is a stand-in, so only the comparison with scratch is given.

    Where editing is only a `share` of the job, the rest takes as long in every band.
    """
    used = {key: found.terms for key, found in work.used.items() if found.terms.unit != "hour"}
    rates = {key: float(own.rate) for key, own in used.items()}
    from_scratch = {key: float(dict(own.bands)["scratch"]) for key, own in used.items()}
    currencies = {work.agreements[key].vendor: own.currency for key, own in used.items()}
    digits = max(map(decimals_of, currencies.values()), default=2)
    money = Column("per_hour", "Per hour", "money", digits, estimate="estimated")
    figures = [
        *columns_for("segments", "words", "hours", "wph"),
        replace(money, help="What the band paid for an hour's work."),
        replace(
            money, key="scratch_per_hour", title="From scratch", help="What scratch work pays."
        ),
        CURRENCY,
        _CHANGE,
        replace(BREAK_EVEN, detail=not keys),
        COLUMNS["estimated"],
    ]
    refuse_figures(keys, ["step", *(column.key for column in figures)])

    def pay(percent: pl.Expr) -> pl.Expr:
        rate = pl.col("_agreement").replace_strict(rates, default=None, return_dtype=pl.Float64)
        return (pl.col("_quantity") * rate * percent / 100).sum()

    in_full = pl.col("_agreement").replace_strict(from_scratch, default=0, return_dtype=pl.Float64)
    scratch_hours = pl.col("words") / _scratch_wph(keys, baseline_wph)
    other_hours = scratch_hours * (1 / share - 1) if share < 1 else pl.lit(0)
    rows = (
        timed(of_one_kind(work.rows, ["vendor"]))
        .filter("_paid", pl.col("_agreement").is_in(list(used)))
        .with_columns(_estimated=is_estimated(work.rows))
        .group_by("vendor", *keys, "band")
        .agg(
            pl.col("_rank").min(),
            segments=pl.len(),
            words=pl.col("words").sum(),
            hours=pl.col("_seconds").sum() / 3600,
            _pay=pay(pl.col("_percent").cast(pl.Float64)),
            _full_pay=pay(in_full),
            estimated=pl.col("_estimated").any(),
        )
        .with_columns(
            wph=pl.col("words") / pl.col("hours"),
            per_hour=pl.col("_pay") / (pl.col("hours") + other_hours),
            scratch_per_hour=pl.col("_full_pay") / (scratch_hours + other_hours),
            break_even=pl.when(~IS_SCRATCH).then(
                (1 - pl.col("hours") / scratch_hours) * share * 100
            ),
        )
        .with_columns(change=(pl.col("per_hour") / pl.col("scratch_per_hour") - 1) * 100)
        .sort("vendor", *natural(*keys), "_rank", nulls_last=True)
        .collect(engine="in-memory")
        .to_dicts()
    )
    for row in rows:
        row["currency"] = currencies[row["vendor"]]
        for key in ("per_hour", "scratch_per_hour"):
            known = priced and row[key] is not None
            row[key] = rounded(Decimal(row[key]), decimals_of(row["currency"])) if known else None
    shown = [*columns_for("vendor", *keys, "band"), *figures]
    return tabulate("hourly", "Pay per hour", shown, rows, _NOTE)


def _scratch_wph(keys: Sequence[str], baseline_wph: float | None) -> pl.Expr:
    """The vendor's own in the group, else their overall one, else the given one."""
    words, hours, segments = (
        pl.col(n).filter(IS_SCRATCH).sum() for n in ("words", "hours", "segments")
    )
    is_enough = (segments >= MIN_SEGMENTS) & (words >= MIN_WORDS)
    overall = pl.when(is_enough if baseline_wph else hours > 0).then(words / hours).over("vendor")
    in_group = pl.when(is_enough).then(words / hours).over("vendor", *keys)
    return pl.coalesce(in_group, overall, pl.lit(baseline_wph, pl.Float64))


def on_earnings(under_offer: Sequence[Row]) -> Iterator[Notice]:
    rows = [row for row in under_offer if row["band"] == "mt"]
    changes = [row["change"] for row in rows if row["change"] is not None]
    by = ", by estimated times." if any(row["estimated"] for row in rows) else "."
    if len(changes) > 1:
        said = "Hourly pay would change by {least:+z.0f}% to {most:+z.0f}%" + by
        yield Notice("earnings", said, least=min(changes), most=max(changes))
    elif len(rows) == 1 and (row := rows[0])["per_hour"] is not None:
        said = "You would earn {mt} an hour with MT"
        pay = {"mt": spelled(row["per_hour"], row["currency"])}
        if changes:
            said += ", against {scratch} from scratch ({change:+z.0f}%)"
            pay["scratch"] = spelled(row["scratch_per_hour"], row["currency"])
        yield Notice("earnings", said + by, change=row["change"], **pay)
    elif changes:
        way = "fall" if changes[0] < 0 else "rise"
        said = "Your hourly pay would {way} by {change:.0f}%" + by
        yield Notice("earnings", said, way=way, change=abs(changes[0]))


def on_past_pay(past: Sequence[Row], key: str) -> Iterator[Notice]:
    """Where MT paid best and worst."""
    rows = [r for r in past if r["band"] == "mt" and r["break_even"] is not None and r[key]]
    rows = [row for row in rows if row["segments"] >= MIN_SEGMENTS and row["words"] >= MIN_WORDS]
    rows.sort(key=lambda row: row["break_even"])
    if len(rows) > 1 and len({row["vendor"] for row in rows}) == 1:
        said = (
            "In your past jobs, MT paid for a discount of {most:z.0f}% with {best:q}, and of "
            "{least:z.0f}% with {worst:q}. These figures have no interval"
        )
        said += ", and the times are estimates." if rows[0]["estimated"] else "."
        name = _NAMES.get(columns_for(key)[0].kind, Label)
        worst, best = (name(row[key]) for row in (rows[0], rows[-1]))
        most, least = rows[-1]["break_even"], rows[0]["break_even"]
        yield Notice("past_pay", said, best=best, worst=worst, most=most, least=least)
