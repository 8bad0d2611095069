"""What each MT segment costs if it is edited, and whether it is acceptable either way."""

from collections.abc import Iterator, Sequence

import polars as pl

from xliffeval.columns import header_key
from xliffeval.errors import InputError
from xliffeval.formats.tables.cells import trimmed
from xliffeval.formats.tables.terms import NO, YES
from xliffeval.notices import Excerpt, File, Notice

ACCEPTABLE_TER = 15
"""Agrees best with MLQE-PE's raters on Romanian and Estonian: on 78% of segments."""
WORDS_PER_EDIT = 6
"""Fitted to the editing times of Scarton et al. (2019)."""

_VERDICTS = {
    **dict.fromkeys([*YES, "ok", "acceptable"], 1.0),
    **dict.fromkeys([*NO, "unacceptable", "not acceptable"], 0.0),
}


def own_column(table: pl.DataFrame, name: str) -> pl.Series:
    """One of the user's columns as text, whatever its case and spacing in each file."""
    spellings = (pl.col(found) for found in table.columns if header_key(found) == header_key(name))
    nothing = pl.repeat(None, pl.len(), dtype=pl.String)
    cells = pl.coalesce(*(column.cast(pl.String) for column in spellings), nothing)
    return table.select(cells.str.strip_chars().replace("", None).alias(name)).to_series()


def verdicts(table: pl.DataFrame, name: str) -> pl.Series:
    """A yes-or-no column as 1 or 0. A share between them is several raters' mean."""
    cells = trimmed(own_column(table, name))
    values = cells.replace_strict(_VERDICTS, default=None, return_dtype=pl.Float64).fill_null(
        cells.str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
    )
    wrong = cells.is_not_null() & ~values.is_between(0, 1).fill_null(False)
    if wrong.any():
        file, id, value = table.select("file", "id", cells.alias("_")).filter(wrong).row(0)
        where = "{file}, segment {id}" if id else "{file}"
        place = Notice("place", where, file=File(file), id=Excerpt(id))
        said = "{place}: {name} is {value:q}. Write yes or no, 1 or 0, or leave it empty."
        raise InputError(
            Notice("no verdict", said, place=place, name=name, value=Excerpt(value[:40]))
        )
    return values.alias(name)


def with_outcomes(
    rows: pl.DataFrame, keys: Sequence[str], acceptable_ter: float
) -> tuple[pl.DataFrame, list[Notice]]:
    """Adds `_time`, `_mt_ok` and `_pe_ok`, and says what they rest on."""
    mt_ok, pe_ok = verdicts(rows, "mt_ok"), verdicts(rows, "pe_ok")
    time, about_time = _time(rows)
    by_edits = (rows["ter"].round(9) <= acceptable_ter).cast(pl.Float64)
    rated, mt = pl.col("_pe_ok"), mt_ok if mt_ok.count() else by_edits
    pe = pl.coalesce(rated, *([rated.mean().over(keys)] if keys else []), rated.mean(), 1.0)
    rows = rows.with_columns(_time=time, _mt_ok=mt, _pe_ok=pe_ok)
    rows = rows.with_columns(_pe_ok=pl.when(mt.is_not_null()).then(pe))
    return rows, [*_about_quality(mt, mt_ok, pe_ok, acceptable_ter), *about_time]


def _time(rows: pl.DataFrame) -> tuple[pl.Expr, list[Notice]]:
    # Without words there is no pace by which to call a time an outlier.
    time = pl.when(pl.col("words").is_null()).then("seconds").otherwise("_seconds")
    timed = rows.select(time.count()).item()
    if timed == rows.height:
        return time, []
    lead = "Only {n:,} of these segments are timed" if timed else "There are no editing times"
    if timed * 2 >= rows.height:
        said = "Time is that of the {n:,} segments that are timed and not outliers."
    elif rows["words"].count() == 0:
        time, said = pl.lit(1.0), lead + ", so the number of segments stands in for time."
    elif rows["_ter_edits"].count() * 2 < rows.height:
        time, said = pl.col("words"), lead + ", so source words stand in for time."
    else:
        time = pl.col("words") + WORDS_PER_EDIT * pl.col("_ter_edits").cast(pl.Int64)
        said = lead + ", so time is a stand-in: source words, plus {words} for each word edit."
    return time, [Notice("time basis", said, n=timed, words=WORDS_PER_EDIT)]


def _about_quality(
    used: pl.Series, mt_ok: pl.Series, pe_ok: pl.Series, acceptable_ter: float
) -> Iterator[Notice]:
    if used.count() == 0:
        said = "Quality is unknown: there are neither ratings in `mt_ok` nor post-edits."
        yield Notice("quality basis", said)
    elif mt_ok.count() == 0:
        said = (
            "There are no ratings in `mt_ok`, so quality is a stand-in: MT counts as acceptable if "
            "its post-edit has a TER of {ter:g} or less."
        )
        yield Notice("quality basis", said, ter=acceptable_ter)
    elif mt_ok.null_count():
        said = "Quality is that of the {n:#segment} with `mt_ok`."
        yield Notice("quality basis", said, n=mt_ok.count())
    if pe_ok.count() == 0:
        said = "There are no ratings in `pe_ok`, so every post-edit counts as acceptable."
        yield Notice("quality basis", said)
    elif missing := (pe_ok.is_null() & used.is_not_null()).sum():
        said = "For {n:#post-edit} without `pe_ok`, the rated ones' mean stands in."
        yield Notice("quality basis", said, n=missing)
