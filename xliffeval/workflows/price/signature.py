"""The two hashes by which both sides know that they have the same bill.

They leave out the names of files, jobs and people, which differ between the two sides' machines.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from hashlib import sha256
from typing import Any

import polars as pl

from xliffeval.workflows.price.hashes import mixed, of_numbers, of_texts
from xliffeval.workflows.price.money import plain
from xliffeval.workflows.price.rates import Terms
from xliffeval.workflows.price.tariffs import Work

_FACTS = ("id", "source_lang", "target_lang", "band", "step", "excluded")


def signature(work: Work) -> dict[str, Any]:
    rows = work.rows.select("vendor", "job", "_agreement", hash=_row_hashes(work.rows))
    terms = {key: agreement.terms for key, agreement in work.used.items()}
    per_job = [key for key, own in terms.items() if own.minimum_per_job]
    # A sum of the rows' own hashes does not depend on their order.
    parts = (
        rows.drop_nulls("_agreement")
        .group_by("vendor", "_agreement", pl.when(pl.col("_agreement").is_in(per_job)).then("job"))
        .agg(pl.col("hash").sum())
    )
    spelled = {key: _canonical(own) for key, own in terms.items()}
    by_vendor = defaultdict(list)
    for vendor, key, _, hashes in parts.iter_rows():
        # Under one set of terms there is nothing to swap, and `rates` tells of those alone.
        by_vendor[vendor].append(spelled[key] if parts.height == 1 else f"{spelled[key]} {hashes}")
    return {
        "bands": sorted({edge for own in terms.values() for edge in own.edges}),
        "inputs": _digest([str(rows["hash"].sum())]),
        "rates": _digest(map(_digest, by_vendor.values())),
    }


def _row_hashes(rows: pl.DataFrame) -> pl.Series:
    figures = pl.col("words", "seconds", "_quantity", "_segments").cast(pl.Float64).fill_null(-1)
    numbers = rows.select((figures * 10**6).round().cast(pl.Int64), pl.col("^_digest$"))
    columns = [*(of_texts(rows[name]) for name in _FACTS), *map(of_numbers, numbers)]
    return pl.Series(reduce(mixed, columns)).cast(pl.Int128)


def _canonical(terms: Terms) -> str:
    percents = [*terms.bands, *((step.name, step.percent) for step in terms.steps)]
    prices = [(terms.unit, terms.rate), ("bill", terms.minimum), ("job", terms.minimum_per_job)]
    figures = (f"{name}={plain(figure)}" for name, figure in (*prices, *percents))
    return " ".join([f"{terms.currency} {terms.metric} {terms.asian_words}", *figures])


def _digest(texts: Iterable[str]) -> str:
    return sha256("\n".join(sorted(texts)).encode()).hexdigest()[:16]
