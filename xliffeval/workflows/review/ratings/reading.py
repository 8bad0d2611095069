"""Reads ratings, one to a row or side by side."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

import polars as pl

from xliffeval.columns import header_key
from xliffeval.errors import InputError, UsageError, WrongKindError, errors_about
from xliffeval.notices import Excerpt, Label, Notice
from xliffeval.options import Inputs, name_list
from xliffeval.segment import Schema
from xliffeval.workflows.review.judgements import (
    COMMON,
    CRITERIA,
    Judgements,
    place_of,
    refuse_gaps,
    with_ids,
)
from xliffeval.workflows.review.key import Key

EDIT_RATES = ("fms", "ter", "wer", "bleu", "chrf")
EFFORT = (*EDIT_RATES, "seconds")
SCHEMA: Schema = {
    **COMMON,
    "criterion": pl.String(),
    **dict.fromkeys(("score", *EFFORT), pl.Float64()),
}
RANKS = ("rank", "ranking")

_SPREAD = ("rater", "engine", "criterion")
_RATER = re.compile(r"(rater|annotator|evaluator|reviewer|judge)(\d+|[a-z])")


class Scale(NamedTuple):
    low: float
    high: float

    @classmethod
    def parse(cls, text: str) -> "Scale":
        number = r"\s*(-?\d{1,9}(?:\.\d+)?)\s*"
        found = re.fullmatch(rf"{number}(?::|-|–|\.\.|to){number}", text)
        if not found or float(found[1]) >= float(found[2]):
            said = "--scale is {given:q}. Give the lowest and highest score: 1:4."
            raise UsageError(Notice("usage", said, given=Label(text)))
        return cls(float(found[1]), float(found[2]))

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"


def read_ratings(
    inputs: Inputs,
    judgements: Judgements,
    keys: Inputs,
    wide: Mapping[str, str],
    scale: Scale | None,
) -> None:
    """Leaves one row for each rating in `judgements.table`."""
    if len(wide) > 1 or not wide.keys() <= set(_SPREAD):
        said = "Give --wide once, as rater=HEADERS, engine=HEADERS or criterion=HEADERS."
        raise UsageError(Notice("usage", said))
    key = Key(keys, judgements)
    issued = name_list(key.table["criteria"].drop_nulls().unique(maintain_order=True))
    # These help to find the header row, and may be all that it holds.
    taken = {*map(header_key, SCHEMA)}
    expected = {
        header_key(n): n
        for n in (*CRITERIA, *issued, *name_list(wide.values()))
        if header_key(n) not in taken
    }.values()

    def read(path: str) -> pl.DataFrame:
        table = judgements.read(path, {**dict.fromkeys(expected, pl.String()), **SCHEMA})
        with errors_about(path):
            spread, headers = _score_columns(table, wide, issued)
        if headers:
            numbers = {**SCHEMA, **dict.fromkeys(headers, pl.Float64())}
            table = judgements.read(path, numbers, quiet=True)
            if not {"id", "item", "source"} & set(table.columns) and "engine" not in table:
                table = table.with_columns(id=pl.int_range(1, pl.len() + 1).cast(pl.String))
        table = table.filter(pl.any_horizontal(pl.col(headers or "score").is_not_null()))
        with errors_about(path):
            return _within_scale(_one_to_a_row(key.unblind(table), spread, headers), scale)

    judgements.gather(inputs, read)
    judgements.refuse_overlap(["criterion"])
    key.report_gaps(judgements.table)
    judgements.table = _once_each(judgements.table, judgements.warnings)


def _one_to_a_row(table: pl.DataFrame, spread: str, headers: list[str]) -> pl.DataFrame:
    if headers:
        others = [name for name in table.columns if name not in (*headers, spread, "score")]
        table = table.unpivot(headers, index=others, variable_name=spread, value_name="score")
    table = table.drop_nulls("score")
    refuse_gaps(table, ["criterion"])
    criterion = pl.col("criterion").str.to_lowercase() if "criterion" in table else None
    return with_ids(table.with_columns(criterion=pl.coalesce(criterion, pl.lit("score"))))


def _score_columns(
    table: pl.DataFrame, wide: Mapping[str, str], issued: list[str]
) -> tuple[str, list[str]]:
    """What the headers of a wide table name, and which they are. None in a long table."""
    free = [name for name in table.columns if name not in SCHEMA]
    listing = Excerpt(", ".join(f"“{name}”" for name in table.columns[:30]))
    if wide:
        [(spread, given)], headers = wide.items(), list[str]()
        for pattern in name_list(given):
            wanted = header_key(pattern).replace("[", "[[]")
            if not (found := [name for name in free if fnmatchcase(header_key(name), wanted)]):
                said = "--wide names no column in {given:q}. See {listing}."
                raise InputError(Notice("no scores", said, given=Excerpt(pattern), listing=listing))
            headers += found
        return spread, list(dict.fromkeys(headers))
    if "score" in table:
        return "criterion", []
    criteria = {header_key(name) for name in (*CRITERIA, *issued)}
    if headers := [name for name in free if header_key(name) in criteria]:
        return "criterion", headers
    if headers := [name for name in free if _RATER.fullmatch(header_key(name))]:
        return "rater", headers
    said = (
        "no column holds scores. The headers are {listing}. Name it with --column score=HEADER, or "
        "several with --wide rater=A,B (or engine=, or criterion=). A blind sheet needs --key."
    )
    raise WrongKindError(Notice("no scores", said, listing=listing))


def _within_scale(table: pl.DataFrame, scale: Scale | None) -> pl.DataFrame:
    """Adds `_low` and `_high`: the ends of the scale, where an option or a key gives them."""
    low = high = pl.lit(None, pl.Float64)
    if scale:
        rated = pl.when(~pl.col("criterion").is_in(RANKS))
        low, high = rated.then(scale.low), rated.then(scale.high)
    elif "_twin" in table:
        low, high = (pl.col("scale").str.split(" to ").list.get(at).cast(float) for at in (0, 1))
    table = table.with_columns(_low=low, _high=high)
    if (outside := table.filter(~pl.col("score").is_between("_low", "_high"))).height:
        row = outside.row(0, named=True)
        said = (
            "{place} has the {criterion} {score:g}, outside the scale of {ends}. Correct or empty "
            "the cell."
        )
        cell = {"place": place_of(row), "criterion": Label(row["criterion"]), "score": row["score"]}
        ends = str(Scale(row["_low"], row["_high"]))
        raise InputError(Notice("off the scale", said, ends=ends, **cell))
    return table.drop("criteria", "scale") if "_twin" in table else table


def _once_each(table: pl.DataFrame, warnings: list[Notice]) -> pl.DataFrame:
    """Campaigns repeat some items to check their raters. Unnamed raters may all be different."""
    same = ("_segment", "engine", "rater", "criterion")
    is_named = pl.col("rater").is_not_null()
    again = is_named & ~pl.struct(same).is_first_distinct()
    if not (repeats := table.select(again.sum()).item()):
        return table
    said = (
        "In {n:#case} a rater scored the same output again, and the mean counts. If those rows are "
        "different segments, add a document column to tell them apart."
    )
    warnings.append(Notice("rated again", said, n=repeats))
    score = pl.when(is_named).then(pl.mean("score").over(same)).otherwise("score")
    return table.with_columns(score=score).filter(~again)
