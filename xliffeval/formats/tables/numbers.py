"""Numbers and durations as people and spreadsheets write them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, TypeAlias

import polars as pl

from xliffeval.formats.tables.cells import refuse, trimmed

Point: TypeAlias = Literal["dot", "likely dot", "likely comma"]
"""What the kind of file says about the decimal mark. Only typed cells make it certain."""

UNITS = {"seconds": 1.0, "milliseconds": 0.001, "minutes": 60.0, "hours": 3600.0}
"""The names that a table's editing time may have, the most exact first, and their seconds."""
DURATIONS = (*UNITS, "review_seconds", "estimated_seconds")
_SYMBOLS = {"milliseconds": "ms", "minutes": "min|mins|minutes?", "hours": "h|hrs?|hours?"}

_AMBIGUOUS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_WITH_DOT = r"^[+-]?(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?(e[+-]?\d+)?$"
_WITH_COMMA = r"^[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?(e[+-]?\d+)?$"
_CLOCK = r"^(?:(\d+) days?,? )?(\d+):([0-5]?\d):([0-5]?\d(?:\.\d+)?)$"
_STOPWATCH = r"^()()(\d+):([0-5]\d\.\d+)$"


def decimal_marks(columns: Iterable[pl.Series]) -> set[str]:
    """The decimal marks that these columns' unambiguous numbers use."""
    marks = set()
    for column in columns:
        text = _bare(trimmed(column))
        text = text.filter(~text.str.contains(_AMBIGUOUS))
        dot, comma = text.str.contains(_WITH_DOT), text.str.contains(_WITH_COMMA)
        marks |= {mark for mark, only in ((".", dot & ~comma), (",", comma & ~dot)) if only.any()}
    return marks


def numbers(
    cells: pl.Series, rows: pl.Series, point: Point, neighbours: Iterable[pl.Series], whole: bool
) -> pl.Series:
    """Floats. `neighbours` are the table's other number columns, which may settle `1.234`."""
    if cells.dtype.is_numeric():
        values = cells.cast(pl.Float64).fill_nan(None)
        refuse(values.is_infinite(), cells, rows, "is not a number. Correct or empty the cell.")
        return values
    written = trimmed(cells)
    text = _bare(written)
    dot = text.str.contains(_WITH_DOT)
    ambiguous = text.str.contains(_AMBIGUOUS).fill_null(False)
    if ambiguous.any():
        marks = decimal_marks([cells]) or decimal_marks(neighbours)
        if point == "dot" and not whole and (ambiguous & text.str.contains(r"\.")).any():
            # Cells typed as text with commas say nothing about the real numbers around them.
            marks = decimal_marks([cells]) | {"."}
        if len(marks) != 1:
            # A count has no decimals to go by, so its file's custom settles nothing.
            mark = "," if point == "likely comma" else "."
            customary = text.str.contains(mark, literal=True) & (not marks and not whole)
            problem = (
                "may have a decimal mark or a thousands separator. Write it without a thousands "
                "separator, or with another number of decimals."
            )
            refuse(ambiguous & ~customary, cells, rows, problem)
            marks = {mark}
        dot &= ~ambiguous | (marks == {"."})
    values = text.str.replace_all(",", "", literal=True).cast(pl.Float64, strict=False)
    if not dot.all():
        swapped = text.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True)
        with_comma = pl.when(text.str.contains(_WITH_COMMA)).then(
            swapped.cast(pl.Float64, strict=False)
        )
        values = pl.select(pl.when(dot).then(values).otherwise(with_comma)).to_series()
    if cells.name in DURATIONS and text.str.contains(":", literal=True).any():
        values = values.fill_null(_clock_seconds(written) / UNITS.get(cells.name, 1))
        problem = "may be hours and minutes, or minutes and seconds. Write h:mm:ss, or seconds."
        refuse(text.str.contains(r"^\d+:\d\d$"), cells, rows, problem)
    wrong = written.is_not_null() & ~values.is_finite().fill_null(False)
    if cells.name == "qe":
        values = values.zip_with(~written.str.ends_with("%").fill_null(False), values / 100)
    elif cells.name in (*DURATIONS, "words"):
        wrong |= written.str.ends_with("%")
    refuse(wrong, cells, rows, "is not a number. Correct or empty the cell.")
    return values.alias(cells.name)


def _bare(text: pl.Series) -> pl.Series:
    """Without its unit, and without the spaces or apostrophes that group thousands."""
    unit = _SYMBOLS.get(text.name, "s|secs?|seconds?") if text.name in DURATIONS else "%"
    text = text.str.replace(rf"\s*({unit})$", "").str.replace("−", "-", literal=True)
    return text.str.replace_all(r"[\s'’](\d{3})\b", "$1")


def _clock_seconds(text: pl.Series) -> pl.Series:
    time = pl.col("time").str.replace(r",(\d+)$", ".$1")
    spans = []
    for pattern in (_CLOCK, _STOPWATCH):
        days, hours, minutes, seconds = (
            time.str.extract(pattern, group).cast(pl.Float64, strict=False)
            for group in (1, 2, 3, 4)
        )
        spans.append(days.fill_null(0) * 86400 + hours.fill_null(0) * 3600 + minutes * 60 + seconds)
    # Excel keeps a duration as a moment just after the start of its calendar.
    moment = time.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="ms", strict=False)
    for start in (datetime(1899, 12, 31), datetime(1904, 1, 1)):
        span = (moment - start).dt.total_milliseconds() / 1000
        spans.append(pl.when(span.is_between(0, 59 * 86400)).then(span))
    return text.to_frame("time").select(pl.coalesce(spans)).to_series()
