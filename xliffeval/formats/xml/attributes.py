"""Numbers, match rates and dates as CAT tools spell them in XML."""

import math
from datetime import UTC, datetime
from functools import lru_cache


def number(value: str | None) -> float | None:
    """None if there is no value. Raises ValueError if there is one and it is no number."""
    if not value or value.isspace():
        return None
    try:
        if math.isfinite(result := float(value)):
            return result
    except ValueError:
        pass
    raise ValueError(f"{value[:40]!r} is not a number")


def duration(value: str | None) -> float:
    """A length of time in the file's own unit; 0 where it was not measured."""
    if value and len(value) < 20 and value.isdecimal():
        return float(value)
    result = number(value)
    return result if result and result > 0 else 0.0


@lru_cache(maxsize=1024)
def rate(value: str | None, scale: int = 1) -> int | None:
    """A match rate, floored. Tools write free text here, so what is no rate is None."""
    try:
        percent = number((value or "").replace("%", "").replace(",", ".")) or 0.0
    except ValueError:
        return None
    # 0.29 * 100 is 28.999...
    return math.floor(round(min(max(percent * scale, 0), 102), 6)) or None


def moment(value: str | None) -> datetime | None:
    """An ISO 8601 time, in UTC. Tools write the year 1 for "never"."""
    if not value:
        return None
    try:
        time = datetime.fromisoformat(value.upper().removesuffix("Z"))
        if time.tzinfo:
            time = time.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None
    return time if time.year > 1 else None
