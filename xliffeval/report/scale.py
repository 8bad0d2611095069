"""A chart's axis of numbers."""

import math
from collections.abc import Iterable

from xliffeval.columns import Column


class Scale:
    """Runs between round numbers that enclose the values. Places on it are percentages."""

    def __init__(self, values: Iterable[float], column: Column, steps: int = 5) -> None:
        values = list(values)
        low, high = min(values), max(values)
        if math.isclose(low, high):
            low, high = (0, 1) if low == 0 else sorted((0, low))
        rough = (high - low) / steps
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
        if all(float(value).is_integer() for value in values):
            step = max(step, 1)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        last = max(last, first + 1)
        self.low, self.high, self.step = first * step, last * step, step
        self.digits = max(0, -math.floor(math.log10(step)))
        unit = "%" if column.kind == "percent" else ""
        self.ticks = [
            (self(n * step), self._label(n * step) + unit) for n in range(first, last + 1)
        ]

    def __call__(self, value: float) -> float:
        return round((value - self.low) / (self.high - self.low) * 100, 2)

    def _label(self, value: float) -> str:
        for size, letter, least in ((1e6, "M", 1e6), (1e3, "k", 5e3)):
            if value and self.step >= least:
                return f"{value / size:,.0f}{letter}"
        return f"{value:z,.{self.digits}f}"
