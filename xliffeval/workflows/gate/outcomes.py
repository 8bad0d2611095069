"""What each MT segment costs if it is edited, and whether it is acceptable either way."""

from collections.abc import Sequence

import polars as pl

from xliffeval.columns import header_key
from xliffeval.errors import InputError
from xliffeval.notices import counted

ACCEPTABLE_TER = 15
"""Agrees best with MLQE-PE's raters on Romanian and Estonian: on 78% of segments."""
WORDS_PER_EDIT = 6
"""Fitted to the editing times of Scarton et al. (2019)."""

_VERDICTS = {
    **dict.fromkeys(["true", "yes", "y", "ok", "x", "✓", "acceptable", "ja", "wahr", "oui"], 1.0),
    **dict.fromkeys(["false", "no", "n", "unacceptable", "not acceptable", "nein", "non"], 0.0),
    "vrai": 1.0,
    "sí": 1.0,
    "falsch": 0.0,
    "faux": 0.0,
    "falso": 0.0,
}
_BLANKS = ["-", "na", "n/a", "#n/a", "nan", "null", "none"]


def own_column(table: pl.DataFrame, name: str) -> pl.Series:
    """One of the user's columns as text, whatever its case and spacing in each file."""
    spellings = (pl.col(found) for found in table.columns if header_key(found) == header_key(name))
    nothing = pl.repeat(None, pl.len(), dtype=pl.String)
    cells = pl.coalesce(*(column.cast(pl.String) for column in spellings), nothing)
    return table.select(cells.str.strip_chars().replace("", None).alias(name)).to_series()


def verdicts(table: pl.DataFrame, name: str) -> pl.Series:
    """A yes-or-no column as 1 or 0. A share between them is several raters' mean."""
    cells = own_column(table, name).str.to_lowercase()
    values = cells.replace_strict(_VERDICTS, default=None, return_dtype=pl.Float64).fill_null(
        cells.str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
    )
    wrong = (~cells.is_in(_BLANKS) & ~values.is_between(0, 1).fill_null(False)).fill_null(False)
    for file, id, value in (
        table.select("file", "id", cells.alias("_")).filter(wrong).head(1).rows()
    ):
        place = f"{file}, segment {id}" if id else file
        raise InputError(
            f"{place}: {name} is “{value[:40]}”. Write yes or no, 1 or 0, or leave it empty."
        )
    return values.alias(name)


def with_outcomes(
    rows: pl.DataFrame, keys: Sequence[str], acceptable_ter: float
) -> tuple[pl.DataFrame, list[str]]:
    """Adds `_time`, `_mt_ok` and `_pe_ok`, and says what they rest on."""
    rows = rows.with_columns(_mt_ok=verdicts(rows, "mt_ok"), _pe_ok=verdicts(rows, "pe_ok"))
    time, about_time = _time(rows)
    mt_ok, pe_ok, about_quality = _quality(rows, keys, acceptable_ter)
    rows = rows.with_columns(_time=time, _mt_ok=mt_ok, _pe_ok=pe_ok)
    return rows, [*about_time, *about_quality]


def _time(rows: pl.DataFrame) -> tuple[pl.Expr, list[str]]:
    # Without words there is no pace by which to call a time an outlier.
    seconds = pl.when(pl.col("words").is_null()).then("seconds").otherwise("_seconds")
    timed = rows.select(seconds.count()).item()
    if timed == rows.height:
        return seconds, []
    if timed * 2 >= rows.height:
        return seconds, [f"Time is that of the {timed:,} segments that are timed and not outliers."]
    lead = f"Only {timed:,} of these segments are timed" if timed else "There are no editing times"
    if rows["words"].count() == 0:
        return pl.lit(1.0), [f"{lead}, so the number of segments stands in for time."]
    if rows["_ter_edits"].count() * 2 < rows.height:
        return pl.col("words"), [f"{lead}, so source words stand in for time."]
    return pl.col("words") + WORDS_PER_EDIT * pl.col("_ter_edits").cast(pl.Int64), [
        f"{lead}, so time is a stand-in: source words, plus {WORDS_PER_EDIT} for each word edit."
    ]


def _quality(
    rows: pl.DataFrame, keys: Sequence[str], acceptable_ter: float
) -> tuple[pl.Expr, pl.Expr, list[str]]:
    mt_ok, pe_ok, notes = rows["_mt_ok"], rows["_pe_ok"], []
    mt = pl.col("_mt_ok")
    if mt_ok.count() == 0:
        mt = (pl.col("ter").round(9) <= acceptable_ter).cast(pl.Float64)
        notes.append(
            "There are no ratings in `mt_ok`, so quality is a stand-in: MT counts as acceptable if "
            f"its post-edit has a TER of {acceptable_ter:g} or less."
            if rows["ter"].count()
            else "Quality is unknown: there are neither ratings in `mt_ok` nor post-edits."
        )
    elif mt_ok.null_count():
        notes.append(f"Quality is that of the {counted(mt_ok.count(), 'segment')} with `mt_ok`.")
    if pe_ok.count() == 0:
        notes.append("There are no ratings in `pe_ok`, so every post-edit counts as acceptable.")
    elif missing := rows.filter(pe_ok.is_null(), mt.is_not_null()).height:
        notes.append(
            f"For {counted(missing, 'post-edit')} without `pe_ok`, the rated ones' mean stands in."
        )
    rated = pl.col("_pe_ok")
    pe = pl.coalesce(rated, *([rated.mean().over(keys)] if keys else []), rated.mean(), 1.0)
    return mt, pl.when(mt.is_not_null()).then(pe), notes
