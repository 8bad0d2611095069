"""A result as one JSON object."""

import json
from decimal import Decimal
from typing import Any, BinaryIO

from xliffeval.result import Result


def to_json(result: Result) -> str:
    # ASCII survives any shell's redirection, whatever its code page.
    return json.dumps(result.to_dict(), indent=2, allow_nan=False, default=_plain)


def write(result: Result, stream: BinaryIO) -> None:
    stream.write(f"{to_json(result)}\n".encode())


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    return value.item() if hasattr(value, "item") else str(value)
