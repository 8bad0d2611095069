"""Gives a table's known columns their types, and refuses values that cannot be meant."""

import polars as pl

from xliffeval.formats.interface import Reading
from xliffeval.formats.tables.cells import ROW, refuse
from xliffeval.formats.tables.dates import dates
from xliffeval.formats.tables.headers import holds_segments, spare_name
from xliffeval.formats.tables.numbers import DURATIONS, UNITS, Point, numbers
from xliffeval.formats.tables.terms import SYNONYMS, our_terms, with_states, yes_or_no
from xliffeval.notices import Notice
from xliffeval.segment import TEXTS
from xliffeval.settings import PAPER_OUTLIERS, outlier_limits
from xliffeval.text import count_words, load_tags

_RANGES = {
    **dict.fromkeys(DURATIONS, (0, None)),
    "words": (0, None),
    "match": (0, 102),
    "qe": (0, 1),
}
_SAMPLE = 5000
_NEARLY_ALL = 0.9
_VERBATIM = (*TEXTS, "comments")


def typed(table: pl.DataFrame, reading: Reading, point: Point) -> pl.DataFrame:
    rows = table[ROW]
    kinds = {name: reading.schema[name] for name in table.columns if name in reading.schema}
    units = [name for name in UNITS if name in table] if holds_segments(reading) else []
    if units:
        kinds[units[0]] = reading.schema["seconds"]
    status = table["status"] if "status" in kinds else None
    figures = [
        table[name]
        for name, kind in kinds.items()
        if kind.is_numeric() and table.schema[name] == pl.String
    ]
    for name, kind in kinds.items():
        cells = table[name]
        column: pl.Series | None
        if kind.is_numeric():
            values = numbers(cells, rows, point, figures, kind.is_integer() or name == "words")
            column = _checked(values, cells, rows, kind)
        elif kind == pl.Boolean:
            column = yes_or_no(cells, rows)
        elif kind == pl.Datetime or kind == pl.Date:
            column = dates(cells)
        elif name in SYNONYMS:
            column = our_terms(cells, rows, reading.origin_codes)
        else:
            column = _text(cells)
            if name == "tags" and not _are_tags(column, rows):
                column = None
        if column is not None:
            table = table.with_columns(column.cast(kind).alias(name))
            continue
        spare = spare_name(name, table.columns)
        table = table.rename({name: spare})
        if name != "tags":
            said = (
                "The column {name} is carried along as {spare}: its dates are unreadable, or do "
                "not show which is day and which is month. Write them as 2025-01-31."
            )
            reading.warnings.append(Notice("dates", said, name=name, spare=spare))
    if units:
        table = _in_seconds(table, units[0], reading)
    return with_states(table, status) if "status" in reading.schema else table


def _in_seconds(table: pl.DataFrame, unit: str, reading: Reading) -> pl.DataFrame:
    if unit != "seconds":
        table = table.with_columns((pl.col(unit) * UNITS[unit]).round(9)).rename({unit: "seconds"})
    timed = table.filter(pl.col("seconds") > 0).head(_SAMPLE)
    given = "words" if "words" in table else None
    source = timed.get_column("source", default=None)
    counted = None if source is None else count_words(source, source.clear(len(timed)))
    paces = timed.select(pl.col("seconds") / pl.coalesce(given, counted)).to_series().drop_nulls()
    paces = paces.filter(paces.is_finite())
    low, high = outlier_limits(PAPER_OUTLIERS)
    if len(paces) > 1 and (~paces.is_between(low, high)).sum() >= _NEARLY_ALL * len(paces):
        said = (
            "Nearly all times are implausible as {unit}: the median is {pace:,g} seconds a word. "
            "If they are in another unit, name it, as in --column minutes=HEADER (or hours, "
            "milliseconds)."
        )
        pace = paces.quantile(0.5, "linear") or 0
        notice = Notice("implausible-times", said, unit=unit, pace=float(f"{pace:.3g}"))
        reading.warnings.append(notice)
    return table


def _text(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
    text = cells.cast(pl.String)
    if cells.name not in _VERBATIM:
        text = text.str.strip_chars()
        # pandas turns whole numbers into floats wherever one is missing.
        if text.str.contains(r"^\d+\.0$").all():
            text = text.str.strip_suffix(".0")
    return text.replace("", None)


def _checked(values: pl.Series, cells: pl.Series, rows: pl.Series, kind: pl.DataType) -> pl.Series:
    if cells.name == "match":
        values = _match_rates(values, cells, rows)
    low, high = _RANGES.get(cells.name, (None, None))
    if high is not None:
        problem = f"is not between {low} and {high}. Correct it, or rescale the column."
        refuse((values < low) | (values > high), cells, rows, problem)
    elif low is not None:
        refuse(values < low, cells, rows, "is negative. Correct or empty the cell.")
    if kind.is_integer():
        exact = values.cast(kind, strict=False).cast(pl.Float64).eq_missing(values)
        refuse(~exact, cells, rows, "is not a whole number of a usable size. Correct the cell.")
    return values


def _match_rates(values: pl.Series, cells: pl.Series, rows: pl.Series) -> pl.Series:
    """Spreadsheets keep 85% as 0.85, and no tool offers a match of 1%."""
    marked = cells.cast(pl.String).str.contains("%", literal=True)
    fraction = ((values > 0) & (values <= 1.02) & ~marked).fill_null(False)
    if ((values > 1.02) & ~marked).any():
        problem = "is a fraction among percentages. Write every match rate as 0 to 102."
        refuse(fraction & (values != 1), cells, rows, problem)
    elif not cells.dtype.is_integer():
        values = values.zip_with(~fraction, (values * 100).round(6))
    return values.floor()


def _are_tags(cells: pl.Series, rows: pl.Series) -> bool:
    """Whether this is our list of inline tags. Many tables have `tags` that are keywords."""
    if not cells.str.contains(r'^\[\s*\{\s*"(number|kind|code)"').any():
        return cells.null_count() == len(cells)
    broken = [cell for cell in cells.drop_nulls().unique() if not _is_tag_list(cell)]
    problem = "is not a list of inline tags. Restore the cell, or export the table again."
    refuse(cells.is_in(broken), cells, rows, problem)
    return True


def _is_tag_list(cell: str) -> bool:
    try:
        tags = load_tags(cell).values()
        # Raises on a code that is no text, or half a character.
        "".join(tag.code + tag.name for tag in tags).encode()
    except (ValueError, TypeError, OverflowError):
        return False
    return all(tag.kind in ("open", "close", "empty") for tag in tags)
