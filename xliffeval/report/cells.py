"""How a value is shown to a reader."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from xliffeval.columns import Column, decimals_of
from xliffeval.result import Row
from xliffeval.spoken import spoken

UNKNOWN = "–"
ABOUT = "≈"


def is_numeric(column: Column) -> bool:
    return column.kind in ("number", "percent", "money")


def reliable(row: Row, column: Column) -> Any:
    """The cell's value, unless it rests on so little that it would mislead."""
    return None if row.get(column.unless) else row[column.key]


def is_estimate(row: Row, column: Column) -> bool:
    return bool(row.get(column.estimate)) and reliable(row, column) is not None


def in_currency(row: Row, column: Column) -> Column:
    """Whole yen have no decimals, even in a column that they share with euros."""
    if column.kind != "money" or decimals_of(row.get("currency")) or (row[column.key] or 0) % 1:
        return column
    return replace(column, digits=0)


def show_cell(row: Row, column: Column) -> str:
    shown = show(reliable(row, column), in_currency(row, column))
    return f"{ABOUT}{shown}" if is_estimate(row, column) else shown


def show(value: Any, column: Column) -> str:
    if value is None:
        return UNKNOWN
    if isinstance(value, bool):
        return "yes" if value else "no"
    if is_numeric(column) and isinstance(value, int | float | Decimal):
        return f"{value:z,.{column.digits}f}" + ("%" if column.kind == "percent" else "")
    return spoken(column.key, str(value)) if column.kind == "label" else str(value)


def show_signature(signature: dict[str, Any]) -> str:
    def spelled(value: Any) -> str:
        if isinstance(value, dict):
            return ",".join(f"{key}={item}" for key, item in value.items())
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    return " | ".join(f"{name}:{spelled(value)}" for name, value in signature.items())
