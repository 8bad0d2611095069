"""Dates as people and spreadsheets write them."""

import polars as pl

from xliffeval.formats.tables.cells import trimmed

_ISO = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"]
_NAMED = ["%d %B %Y", "%d-%b-%Y", "%B %d, %Y", "%B %d %Y"]
_SHORT = ["%d-%b-%y", "%d.%m.%y"]
_UNAMBIGUOUS = [*_ISO, *_NAMED, *_SHORT, "%d.%m.%Y"]
_DAY_FIRST = ["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"]
_MONTH_FIRST = ["%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"]
_TIMES = [" %H:%M:%S%.f", " %H:%M", "", " %I:%M:%S %p", " %I:%M %p", " %H:%M:%S%.f%#z"]


def dates(cells: pl.Series) -> pl.Series | None:
    """Moments in UTC. None if a cell is no date, or if day and month cannot be told apart."""
    if cells.dtype in (pl.Datetime, pl.Date):
        return cells.cast(pl.Datetime("us"))
    text = (
        trimmed(cells)
        .str.replace(r"^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)", "$1-$2-$3 $4:$5:$6")
        .str.replace(r"(\d)t(\d)", "$1 $2")
        .str.replace(r"\s*(z|utc)$", "")
    )
    # A date whose cell has lost its format shows as Excel's count of days.
    days = text.str.extract(r"^([3-6]\d{4}(?:\.\d+)?)$").cast(pl.Float64, strict=False)
    serial = (((days - 25569) * 86400).round() * 1e6).cast(pl.Int64).cast(pl.Datetime("us"))
    plain = _parse(text, _UNAMBIGUOUS, serial)
    readings = [_parse(text, order, plain) for order in (_DAY_FIRST, _MONTH_FIRST)]
    whole = [found for found in readings if found.null_count() == text.null_count()]
    return whole[0].alias(cells.name) if whole and whole[0].equals(whole[-1]) else None


def _parse(text: pl.Series, days: list[str], found: pl.Series) -> pl.Series:
    for pattern in (day + time for day in days for time in _TIMES):
        if found.null_count() == text.null_count():
            break
        parsed = text.str.to_datetime(pattern, time_unit="us", strict=False)
        parsed = parsed.dt.replace_time_zone(None)
        # %Y also takes the 24 of 03.05.24.
        found = found.fill_null(pl.select(pl.when(parsed.dt.year() > 999).then(parsed)).to_series())
    return found
