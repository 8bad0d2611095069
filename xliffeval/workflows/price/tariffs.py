"""Gives each row its band, the percent that it pays, and the quantity that is charged."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from xliffeval.bands import band
from xliffeval.errors import InputError, UsageError
from xliffeval.languages import pair_label
from xliffeval.notices import Excerpt, File, Notice
from xliffeval.settings import Settings
from xliffeval.workflows.price.hours import longest_pace, with_hours
from xliffeval.workflows.price.money import plain
from xliffeval.workflows.price.payable import AGREEMENT, IS_HELD
from xliffeval.workflows.price.rates import Rates, Terms

EDITS_UNKNOWN = "edits unknown"
_PRICED_BY = (
    *("_row", "file", "id", "excluded", "_paid", "_origin", "_match", "_repeated", "_untouched"),
    *("words", "_character_words", "_characters", "seconds", "fms", "pem", "ter"),
)


@dataclass(frozen=True)
class Agreement:
    vendor: str | None
    pair: str
    terms: Terms


@dataclass(frozen=True)
class Work:
    """Rows with `band`, `step`, `_percent`, `_quantity`, and their place in `agreements`."""

    rows: pl.DataFrame
    agreements: list[Agreement]

    @cached_property
    def used(self) -> dict[int, Agreement]:
        return {n: self.agreements[n] for n in self.rows["_agreement"].drop_nulls().unique().sort()}


@dataclass(frozen=True)
class Pricing:
    """All that is the same for a run's bills."""

    rates: Rates
    settings: Settings
    unfinished: bool = False
    """The work is quoted, or counted by an analysis, so its edits and hours are unknown."""


def with_tariffs(table: pl.DataFrame, pricing: Pricing) -> Work:
    table = table.drop("step", "_row", strict=False).with_row_index("_row")
    priced = pl.col("_paid") | IS_HELD
    if table["vendor"].count():
        priced &= pl.col("vendor").is_not_null()
    agreements: list[Agreement] = []
    columns: dict[str, pl.DataType] = {
        "_row": table["_row"].dtype,
        **dict.fromkeys(("band", "step", "_percent"), pl.String()),
        **dict.fromkeys(("_agreement", "_rank"), pl.Int32()),
        **dict.fromkeys(("_quantity", "_cut"), pl.Float64()),
    }
    parts = [pl.DataFrame(schema=columns)]
    # An archive's rows are not copied whole just to be priced.
    needed = table.select(name for name in table.columns if name in (*AGREEMENT, *_PRICED_BY))
    places = table.select(*AGREEMENT, "_row", priced=priced).filter("priced")
    groups = places.group_by(AGREEMENT, maintain_order=True).agg("_row").sort(AGREEMENT)
    del places
    for number, (vendor, source, target) in enumerate(groups.select(AGREEMENT).iter_rows()):
        terms = pricing.rates.terms(vendor, source, target, pricing.settings.edges)
        rows = _under_terms(needed[groups["_row"][number]], terms, pricing)
        rows = rows.with_columns(_agreement=number)
        parts.append(rows.select(pl.col(name).cast(kind) for name, kind in columns.items()))
        agreements.append(Agreement(vendor, pair_label(source, target), terms))
    priced_rows = pl.concat(parts)
    place = pl.repeat(None, table.height, dtype=pl.UInt32, eager=True)
    place.scatter(priced_rows["_row"], pl.int_range(priced_rows.height, eager=True))
    found = priced_rows[place]
    found = found.with_columns(band=pl.coalesce("band", table["band"])).drop("_row")
    return Work(table.drop(found.columns, strict=False).hstack(found), agreements)


def _under_terms(rows: pl.DataFrame, terms: Terms, pricing: Pricing) -> pl.DataFrame:
    outliers = pricing.settings.outliers
    rows = with_percents(rows, terms, flat=pricing.unfinished or terms.unit == "hour")
    if terms.unit == "hour":
        if pricing.unfinished:
            raise UsageError("Hours are not known in advance. Set per_word to get a quote.")
        if longest_pace(outliers):
            _refuse_unknown(rows, "words", "word count")
        rows = with_hours(rows, outliers)
    else:
        rows = rows.with_columns(_quantity=quantity_of(rows, terms), _cut=None)
    _refuse_unknown(rows, "_quantity", "source" if terms.unit == "character" else "word count")
    return rows


def quantity_of(rows: pl.DataFrame, terms: Terms) -> pl.Expr:
    """The characters or the words that these terms pay for."""
    if terms.unit == "character":
        return pl.col("_characters")
    if terms.asian_words == "characters" and "_character_words" in rows:
        return pl.coalesce("_character_words", "words")
    return pl.col("words")


def refuse_unspaced(work: Work) -> None:
    """Counts of a language without spaces differ threefold, so the rates must name one."""
    if "_character_words" not in work.rows:
        return
    unspaced = pl.col("_character_words").is_not_null()
    # A Japanese name in an English sentence changes little.
    is_mostly = pl.col("_character_words").sum() > 1.25 * pl.col("words").filter(unspaced).sum()
    found = (
        work.rows.lazy()
        .filter(pl.col("_agreement").is_not_null())
        .group_by("_agreement", "file", maintain_order=True)
        .agg(
            is_unspaced=is_mostly & (unspaced.mean() > 0.25),
            gmx=pl.col("words").sum(),
            characters=pl.coalesce("_character_words", "words").sum(),
        )
    )
    for row in found.filter("is_unspaced").collect().to_dicts():
        terms = work.agreements[row["_agreement"]].terms
        if terms.unit == "word" and not terms.asian_words:
            said = (
                "{name}: the source has no spaces between words, so the rates must say what is "
                'paid: per_character, or asian_words = "characters" ({characters:,.0f} words, as '
                'Trados counts), or asian_words = "gmx" ({gmx:,.0f} words). With --per-word, pass '
                "--asian-words."
            )
            raise InputError(Notice("unspaced", said, name=File(row.pop("file")), **row))


def with_percents(rows: pl.DataFrame, terms: Terms, flat: bool = False) -> pl.DataFrame:
    """Sets `band`, `step`, `_percent` and `_rank`. With `flat`, MT's edits are not looked at."""
    percents = {name: plain(percent) for name, percent in terms.bands}
    rows = rows.with_columns(band=band(pl.col("_origin"), pl.col("_match"), terms.edges))
    rows = rows.with_columns(
        step=pl.lit(None, pl.String),
        _percent=pl.col("band").replace_strict(percents),
        # Leaves room for the steps of a band.
        _rank=pl.col("band").replace_strict({name: n * 1000 for n, name in enumerate(percents)}),
    )
    return _with_steps(rows, terms) if terms.metric and not flat else rows


def _with_steps(rows: pl.DataFrame, terms: Terms) -> pl.DataFrame:
    metric = str(terms.metric)
    if metric not in rows:
        return rows
    # Only untouched MT gets the best score, although TER ignores case and PEM is rounded.
    score = pl.col(metric).round(9)
    edited = score.ceil().clip(1, 100) if metric == "ter" else score.floor().clip(0, 99)
    best = 0 if metric == "ter" else 100
    same = pl.col("fms").eq_missing(100) | (pl.col("fms").is_null() & (score == best))
    score = pl.when(same | pl.col("_untouched")).then(best).otherwise(edited)
    place = pl.coalesce(
        *(pl.when(score.is_between(s.low, s.high)).then(n) for n, s in enumerate(terms.steps)),
        len(terms.steps),
    )
    names = [*(f"{metric.upper()} {step.name}" for step in terms.steps), EDITS_UNKNOWN]
    percents = [*(step.percent for step in terms.steps), dict(terms.bands)["mt"]]
    changes = {
        "step": place.replace_strict(dict(enumerate(names))),
        "_percent": place.replace_strict(dict(enumerate(map(plain, percents)))),
        "_rank": pl.col("_rank") + place,
    }
    return rows.with_columns(
        pl.when(pl.col("band") == "mt").then(value).otherwise(name).alias(name)
        for name, value in changes.items()
    )


def _refuse_unknown(rows: pl.DataFrame, column: str, what: str) -> None:
    unknown = rows.filter("_paid", pl.col(column).is_null())
    if unknown.height:
        file, identifier = unknown.select("file", "id").row(0)
        first = ", first in segment {id}" if identifier else ""
        said = (
            f"{{file}}: the {what} is missing from {{rows:#segment}} to be paid{first}. Fill in "
            f"the {'source' if what == 'source' else 'source or words'} column, or leave them out "
            "with --labels."
        )
        values = {"file": File(file), "id": Excerpt(identifier), "rows": unknown.height}
        raise InputError(Notice("no count", said, **values))
