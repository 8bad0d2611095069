"""Adds priced rows up to lines, bands and totals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import polars as pl

from xliffeval.result import Row, Table, tabulate
from xliffeval.stats.figures import known_sum
from xliffeval.workflows.price import columns
from xliffeval.workflows.price.money import ZERO, charge, decimals_of, rounded
from xliffeval.workflows.price.payable import IS_HELD
from xliffeval.workflows.price.tariffs import Agreement, Work

_BAND = ["_agreement", "_rank", "band", "step", "_percent"]
_WORKING = [
    *("_agreement", "_rank", "_percent", "_quantity", "_cut", "_row", "_paid"),
    *("_origin", "_match", "_segments", "_digest"),
]
_BANDS_NOTE = "Amounts are sums of lines, which are rounded file by file."
_FINE = 9
# Whole numbers add up to the same in any order, and floats do not.
_EXACT = (pl.col("_quantity") * 10**_FINE).round().cast(pl.Int64)
_WORDS = known_sum(pl.col("words").filter("_paid")).round(2)


def add_up(work: Work) -> tuple[list[Table], pl.DataFrame]:
    """The bill's tables, and its rows with their amounts."""
    used = work.used
    terms_of = {agreement.vendor: agreement.terms for agreement in used.values()}
    bill_numbers = {vendor: number for number, vendor in enumerate(terms_of, 1)}
    rates = {
        key: _rate(agreement) | {"rate_no": number, "bill_no": bill_numbers[agreement.vendor]}
        for number, (key, agreement) in enumerate(used.items(), 1)
    }
    bands: dict[tuple[object, ...], Row] = {}
    lines = []
    for group in _groups(work.rows):
        band = bands.setdefault(
            tuple(group[key] for key in _BAND),
            rates[group["_agreement"]]
            | {"band": group["band"], "step": group["step"], "percent": Decimal(group["_percent"])}
            | {"band_no": len(bands) + 1, "segments": 0, "words": 0.0}
            | dict.fromkeys(("quantity", "held_quantity", "amount"), ZERO),
        )
        band["held_quantity"] += _quantity(group["held"], band)
        if group["segments"]:
            quantity = _quantity(group["quantity"], band)
            amount = _charge(quantity, band)
            lines.append(band | group | {"quantity": quantity, "work": amount, "amount": amount})
            for key in ("segments", "quantity", "amount"):
                band[key] += lines[-1][key]
    for band in bands.values():
        band["held"] = _charge(band["held_quantity"], band)
    priced = _with_amounts(work.rows, lines)

    totals = []
    lines_of, bands_of = grouped(lines, "vendor"), grouped(bands.values(), "vendor")
    for vendor, terms in terms_of.items():
        total = _total(lines_of[vendor], bands_of[vendor], terms.minimum)
        totals.append(total)
        if top_up := total["amount"] - total["work"]:
            shared = {key: total[key] for key in ("vendor", "currency", "bill_no")}
            line = shared | {"band": columns.MINIMUM_CHARGE, "work": ZERO, "amount": top_up}
            lines.append(line)
            bands[vendor,] = line | {"band_no": len(bands) + 1, "held": ZERO}
            line["band_no"] = len(bands)
    named = work.rows["vendor"].drop_nulls().unique().sort().to_list()
    idle = [vendor for vendor in named or [None] if vendor not in terms_of]
    totals += [{"vendor": v, "segments": 0, "words": 0.0, "amount": ZERO} for v in idle]
    lines.sort(key=lambda line: (line["bill_no"], "file" not in line, line.get("file")))
    by_band = sorted(bands.values(), key=lambda band: band["bill_no"])
    decimals = max((decimals_of(terms.currency) for terms in terms_of.values()), default=2)
    tables = [
        tabulate(name, title, columns.fitted(shown, rows, decimals), rows, note, detail)
        for name, title, shown, rows, note, detail in (
            ("totals", "Totals", columns.TOTALS, totals, "", False),
            ("bands", "By band", columns.BANDS, by_band, _BANDS_NOTE, False),
            ("lines", "Lines", columns.LINES, lines, "", True),
            ("rates", "Rates", columns.RATES, list(rates.values()), "", True),
            ("unpaid", "Not paid", columns.UNPAID, _unpaid(work.rows), "", False),
        )
    ]
    return tables, priced


def _rate(agreement: Agreement) -> Row:
    pair = None if agreement.pair == "? > ?" else agreement.pair
    price = {key: getattr(agreement.terms, key) for key in ("unit", "rate", "currency")}
    return {"vendor": agreement.vendor, "language_pair": pair, **price}


def _groups(rows: pl.DataFrame) -> list[Row]:
    return (
        rows.lazy()
        .drop_nulls("_agreement")
        .group_by(*_BAND, "file")
        .agg(
            segments=pl.col("_segments").filter("_paid").sum(),
            words=_WORDS,
            quantity=_EXACT.filter("_paid").sum(),
            held=_EXACT.filter(IS_HELD).sum(),
        )
        .sort(*_BAND, "file")
        .collect(engine="in-memory")
        .to_dicts()
    )


def _quantity(exact: int, band: Row) -> Decimal:
    return rounded(Decimal(exact).scaleb(-_FINE), 6 if band["unit"] == "hour" else 2)


def _charge(quantity: Decimal, band: Row) -> Decimal:
    return charge(quantity, band["rate"], band["percent"], decimals_of(band["currency"]))


def grouped(rows: Iterable[Row], key: str) -> dict[Any, list[Row]]:
    """A value that no row has gives an empty list."""
    found = defaultdict(list)
    for row in rows:
        found[row[key]].append(row)
    return found


def _total(lines: Sequence[Row], bands: Sequence[Row], minimum: Decimal) -> Row:
    decimals = decimals_of(bands[0]["currency"])
    work = sum((line["amount"] for line in lines), ZERO)
    words = [line["words"] for line in lines]
    return {
        **{key: bands[0][key] for key in ("vendor", "currency", "bill_no")},
        "segments": sum(line["segments"] for line in lines),
        "words": None if None in words else round(sum(words, 0.0), 2),
        "work": rounded(work, decimals),
        "minimum": minimum,
        "amount": rounded(max(work, minimum) if lines else ZERO, decimals),
        "held": sum(band["held"] for band in bands),
        "decimals": decimals,
    }


def _unpaid(rows: pl.DataFrame) -> list[Row]:
    return (
        rows.lazy()
        .filter(~pl.col("_paid"))
        .group_by("vendor", "file", reason="excluded")
        .agg(segments=pl.col("_segments").sum(), words=known_sum(pl.col("words")).round(2))
        .sort("vendor", "file", "reason", nulls_last=True)
        .collect(engine="in-memory")
        .to_dicts()
    )


def _with_amounts(rows: pl.DataFrame, lines: Sequence[Row]) -> pl.DataFrame:
    """Shares each line's amount among its rows, in whole cents that add up to it."""
    keys = [*_BAND, "file", "_paid"]
    added: Row = {"rate": pl.Float64, "percent": pl.Float64, "amount": pl.Float64}
    added |= {"currency": pl.String, "_decimals": pl.Int64}
    charged = [line | {"_paid": True, "_decimals": decimals_of(line["currency"])} for line in lines]
    places = max((line["_decimals"] for line in charged), default=2)
    cents = 10.0 ** pl.col("_decimals")
    so_far = (_EXACT.cum_sum() / _EXACT.sum() * (pl.col("amount") * cents).round()).round()
    own = (so_far - so_far.shift(fill_value=0)).fill_nan(0).over(keys) / cents
    schema = {key: rows.schema[key] for key in keys} | added
    priced = (
        rows.select(*keys, "_quantity")
        .join(pl.DataFrame(charged, schema), keys, "left", nulls_equal=True, maintain_order="left")
        .with_columns(amount=own.fill_null(0).round(places).cast(pl.Decimal(38, places)))
        .select("rate", "percent", "currency", "amount")
    )
    return rows.drop(*priced.columns, *_WORKING, strict=False).hstack(priced)
