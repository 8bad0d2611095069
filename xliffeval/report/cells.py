"""How a value is shown to a reader."""

from decimal import Decimal
from typing import Any

from xliffeval.columns import Column

UNKNOWN = "–"


def is_numeric(column: Column) -> bool:
    return column.kind in ("number", "percent", "money")


def show(value: Any, column: Column) -> str:
    if value is None:
        return UNKNOWN
    if isinstance(value, bool):
        return "yes" if value else "no"
    if is_numeric(column) and isinstance(value, int | float | Decimal):
        return f"{value:z,.{column.digits}f}" + ("%" if column.kind == "percent" else "")
    return str(value)


def show_signature(signature: dict[str, Any]) -> str:
    def spelled(value: Any) -> str:
        if isinstance(value, dict):
            return ",".join(f"{key}={item}" for key, item in value.items())
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    return " | ".join(f"{name}:{spelled(value)}" for name, value in signature.items())
