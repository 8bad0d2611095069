"""Adds priced rows up to lines, bands, jobs and totals."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from operator import itemgetter
from typing import Any

import polars as pl

from xliffeval.columns import decimals_of
from xliffeval.intake.history.files import MEMORY, PASSED_OVER, SENT_OUT
from xliffeval.result import Row, Table, tabulate
from xliffeval.stats.figures import known_sum, natural
from xliffeval.workflows.price import columns
from xliffeval.workflows.price.money import ZERO, charge, rounded
from xliffeval.workflows.price.payable import IS_HELD, PAID_BEFORE
from xliffeval.workflows.price.rates import REVISION
from xliffeval.workflows.price.tariffs import Agreement, Work

LINE = ["_agreement", "_rank", "band", "step", "_percent", "job", "file"]
"""What a line's rows have in common."""

ELSEWHERE = "counted in another file"

_BAND = LINE[:-2]
_BANDS_NOTE = "Amounts are sums of lines, which are rounded file by file."
_COUNTS = {"segments": pl.sum("_segments"), "words": known_sum(pl.col("words")).round(2)}
_FINE = 9
# Whole numbers add up to the same in any order, and floats do not.
EXACT = (pl.col("_quantity") * 10**_FINE).round().cast(pl.Int64)


class Bill:
    """The rows of a bill's tables. Each kind is made from the one before."""

    def __init__(self, work: Work) -> None:
        self.work = work
        used = work.used
        vendors = dict.fromkeys(agreement.vendor for agreement in used.values())
        numbers = {vendor: number for number, vendor in enumerate(vendors, 1)}
        self.rates: dict[int, Row] = {
            key: _rate(agreement) | {"rate_no": number, "bill_no": numbers[agreement.vendor]}
            for number, (key, agreement) in enumerate(used.items(), 1)
        }
        self.bands: dict[tuple[object, ...], Row] = {}
        self.lines: list[Row] = []
        self.held: list[Row] = []
        """Like lines, with the reason in `excluded`."""
        for group in _groups(work.rows):
            self._add(group)
        for band in self.bands.values():
            band["held"] = _charge(band["held_quantity"], band)

        self.jobs = _jobs(work.rows)
        lines_of = grouped(self.lines, "vendor", "job")
        currencies = {rate["vendor"]: rate["currency"] for rate in self.rates.values()}
        for number, job in enumerate(self.jobs, 1):
            job |= {"job_no": number, "bill_no": numbers.get(job["vendor"], 0)}
            job["currency"] = currencies.get(job["vendor"])
            self._add_up_job(job, lines_of[job["vendor"], job["job"]])

        jobs_of, lines_of = grouped(self.jobs, "vendor"), grouped(self.lines, "vendor")
        bands_of = grouped(self.bands.values(), "vendor")
        self.totals = [self._total(jobs_of[v], lines_of[v], bands_of[v]) for v in vendors]
        named = work.rows["vendor"].drop_nulls().unique().sort().to_list()
        nothing = {"jobs": 0, "segments": 0, "words": 0.0, "amount": ZERO}
        self.totals += [{"vendor": v, **nothing} for v in named or [None] if v not in vendors]
        self.lines.sort(key=lambda line: (line["job_no"], "file" not in line, line.get("file")))
        for number, line in enumerate(self.lines, 1):
            line["line"] = number

    def _add(self, group: Row) -> None:
        key = tuple(group[name] for name in _BAND)
        if key not in self.bands:
            self.bands[key] = (
                self.rates[group["_agreement"]]
                | {"band": group["band"], "step": group["step"], "segments": 0}
                | {"percent": Decimal(group["_percent"]), "band_no": len(self.bands) + 1}
                | dict.fromkeys(("quantity", "held_quantity", "amount"), ZERO)
            )
        band = self.bands[key]
        places = 6 if band["unit"] == "hour" else 2
        quantity = rounded(Decimal(group["quantity"]).scaleb(-_FINE), places)
        amount = _charge(quantity, band)
        line = band | group | {"quantity": quantity, "work": amount, "amount": amount}
        if group["excluded"]:
            self.held.append(line)
            band["held_quantity"] += quantity
        else:
            self.lines.append(line)
            for name in ("segments", "quantity", "amount"):
                band[name] += line[name]

    def _add_up_job(self, job: Row, lines: Sequence[Row]) -> None:
        for line in lines:
            line["job_no"] = job["job_no"]
        work = rounded(sum((line["amount"] for line in lines), ZERO), decimals_of(job["currency"]))
        # A job that an earlier bill began has had its minimum.
        minimum = ZERO if job["_begun"] else self._highest("minimum_per_job", lines)
        pairs = dict.fromkeys(line["language_pair"] for line in lines if line["language_pair"])
        job |= _volume(lines) | {"languages": ", ".join(pairs) or None, "is_last": 0}
        job |= {"work": work, "minimum": minimum, "amount": work}
        self._top_up(job, columns.JOB_MINIMUM, minimum - work)
        job["charged"] = job["amount"]

    def _total(self, jobs: Sequence[Row], lines: Sequence[Row], bands: Sequence[Row]) -> Row:
        paid = [job for job in jobs if job["segments"]]
        minimum = self._highest("minimum", lines)
        if paid:
            paid[-1]["is_last"] = 1
            charged = sum(job["charged"] for job in paid)
            self._top_up(paid[-1], columns.MINIMUM_CHARGE, minimum - charged)
        return {
            **{key: jobs[0][key] for key in ("vendor", "currency", "bill_no")},
            **{key: sum(job[key] for job in jobs) for key in ("work", "amount")},
            **_volume(paid),
            "period": period(paid),
            "jobs": len(paid),
            "date": date.today().isoformat(),
            "minimum": minimum,
            "held": sum(band["held"] for band in bands),
            "decimals": decimals_of(jobs[0]["currency"]),
        }

    def _highest(self, minimum: str, lines: Sequence[Row]) -> Decimal:
        """Among the language pairs that were worked in."""
        keys = {line["_agreement"] for line in lines if "_agreement" in line}
        return max(
            (getattr(self.work.agreements[key].terms, minimum) for key in keys), default=ZERO
        )

    def _top_up(self, job: Row, name: str, missing: Decimal) -> None:
        if missing <= 0:
            return
        missing = rounded(missing, decimals_of(job["currency"]))
        shared = {key: job[key] for key in ("vendor", "currency", "bill_no")} | {"band": name}
        band = self.bands.setdefault(
            (job["vendor"], name),
            shared | {"band_no": len(self.bands) + 1, "amount": ZERO, "held": ZERO},
        )
        band["amount"] += missing
        job["amount"] += missing
        place = {"job": job["job"], "job_no": job["job_no"], "band_no": band["band_no"]}
        self.lines.append(shared | place | {"work": ZERO, "amount": missing})

    @cached_property
    def unpaid(self) -> list[Row]:
        return _unpaid(self.work.rows)

    @property
    def decimals(self) -> int:
        return max((decimals_of(rate["currency"]) for rate in self.rates.values()), default=2)

    def tables(self, files: Sequence[Row]) -> list[Table]:
        """`files` say what History left out."""
        bands = sorted(self.bands.values(), key=lambda band: band["bill_no"])
        is_mixed = len({band["currency"] for band in bands}) > 1
        of_bands = [each for each in columns.BANDS if is_mixed or each is not columns.CURRENCY]
        is_one_job = all(job["job"] is None for job in self.jobs)
        unpaid = sorted([*self.unpaid, *_left_out(files)], key=lambda row: row["vendor"] or "")
        of_job, of_reason = ("vendor", "job"), ("vendor", "file", "excluded")
        tables = [
            tabulate("totals", "Totals", columns.TOTALS, self.totals),
            tabulate("jobs", "Jobs", columns.JOBS, self.jobs, detail=is_one_job, link=of_job),
            tabulate("bands", "By band", of_bands, bands, note=_BANDS_NOTE),
            tabulate("lines", "Lines", columns.LINES, self.lines, detail=True, link=("line",)),
            tabulate("rates", "Rates", columns.RATES, list(self.rates.values()), detail=True),
            tabulate("unpaid", "Not paid", columns.UNPAID, unpaid, link=of_reason),
        ]
        decimals = self.decimals
        return [replace(t, columns=columns.fitted(t.columns, t.rows, decimals)) for t in tables]


def grouped(rows: Iterable[Row], *keys: str) -> dict[Any, list[Row]]:
    """By one value, or by a tuple of several. What no row has gives an empty list."""
    found, key_of = defaultdict(list), itemgetter(*keys)
    for row in rows:
        found[key_of(row)].append(row)
    return found


def period(jobs: Sequence[Row]) -> str | None:
    days = sorted(job[end] for job in jobs for end in ("first", "last") if job[end])
    return " to ".join(dict.fromkeys([*days[:1], *days[-1:]])) or None


def _rate(agreement: Agreement) -> Row:
    pair = None if agreement.pair == "? > ?" else agreement.pair
    price = {key: getattr(agreement.terms, key) for key in ("unit", "rate", "currency")}
    return {"vendor": agreement.vendor, "language_pair": pair, **price}


def _charge(quantity: Decimal, band: Row) -> Decimal:
    return charge(quantity, band["rate"], band["percent"], decimals_of(band["currency"]))


def _volume(rows: Sequence[Row]) -> Row:
    words = [row["words"] for row in rows]
    total = None if None in words else round(sum(words, 0.0), 2)
    return {"segments": sum(row["segments"] for row in rows), "words": total}


def _groups(rows: pl.DataFrame) -> list[Row]:
    return (
        rows.lazy()
        .drop_nulls("_agreement")
        .filter(pl.col("_paid") | IS_HELD)
        .group_by(*LINE, "excluded")
        .agg(**_COUNTS, quantity=EXACT.sum())
        .filter(pl.col("segments") + pl.col("quantity") > 0)
        .sort(*LINE, "excluded")
        .collect(engine="in-memory")
        .to_dicts()
    )


def _jobs(rows: pl.DataFrame) -> list[Row]:
    """Each vendor's jobs that have work to pay, work that is held or work that was paid before."""
    before = pl.col("excluded").eq_missing(PAID_BEFORE)
    # A match that was only confirmed may bear the date of its TM entry.
    edited = (pl.col("fms") < 100).fill_null(False) if "fms" in rows else pl.lit(False)
    worked = pl.col("_paid") & (pl.col("band").is_in(["mt", "scratch", REVISION]) | edited)
    dated = worked | (~worked.any() & (pl.col("_paid") | before))
    last = pl.col("modified").filter(dated).max()
    # So may a row that a reviser only approved bear that of its translation.
    first = pl.col("modified").filter(dated & (pl.col("band") != REVISION)).min().fill_null(last)
    # An old file that merely lies in a new job's folder did not begin that job.
    goes_on = pl.col("_paid").any().over("vendor", "job", "file", "document")
    begun = before & (pl.col("_same_job") | goes_on) if "_same_job" in rows else before
    return (
        rows.lazy()
        .with_columns(_begun=begun)
        .filter(pl.col("_agreement").is_not_null() | before)
        .group_by("vendor", "job")
        .agg(
            first=first.dt.date().cast(pl.String),
            last=last.dt.date().cast(pl.String),
            paid_before=pl.col("words").filter(before).sum().round(2),
            _begun=pl.col("_begun").any() & pl.col("job").first().is_not_null(),
        )
        .sort("vendor", *natural("job"))
        .collect(engine="in-memory")
        .to_dicts()
    )


def _left_out(files: Sequence[Row]) -> Iterator[Row]:
    for file in files:
        if not file["left_out"]:
            continue
        reason = file["role"] if file["role"] in (MEMORY, PASSED_OVER, SENT_OUT) else ELSEWHERE
        segments = file["segments"] if file["left_out"] == file["words"] else None
        counts = {"segments": segments, "words": file["left_out"]}
        yield file | counts | {"reason": reason, "excluded": reason}


def _unpaid(rows: pl.DataFrame) -> list[Row]:
    keys = ["vendor", "job", "file", "excluded"]
    return (
        rows.lazy()
        .filter(~pl.col("_paid"))
        .group_by(keys)
        .agg(**_COUNTS)
        .with_columns(reason="excluded")
        .sort(keys, nulls_last=True)
        .collect(engine="in-memory")
        .to_dicts()
    )
