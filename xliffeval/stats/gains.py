"""Speed against translating from scratch: gains, break-even discounts and their intervals."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl

from xliffeval.stats.paces import MIN_SEGMENTS, MIN_WORDS, against_scratch

MIN_DOCUMENTS = 5


class Estimate(NamedTuple):
    """A percentage, and its 95% interval where the data gives one."""

    value: float
    low: float | None
    high: float | None


class Speeds(NamedTuple):
    """One translator's words per hour."""

    translator: str | None
    wph: float
    wph_scratch: float


@dataclass(frozen=True, kw_only=True)
class Gain:
    """One group's work in one band, against the same people's work from scratch."""

    band: str
    group: tuple[Any, ...] = ()
    """The values of the keys that the rows were grouped by."""
    speeds: Sequence[Speeds]
    segments: int
    scratch_segments: int
    documents: int = 1
    scratch_documents: int = 1
    over: Literal["translators", "documents", "segments"]
    """What the interval takes for a sample."""
    variance: float | None = None
    """Of the logarithm of the speed ratio, over documents or segments."""
    degrees: int
    """Of freedom."""
    measured: bool = True
    """No scratch speed was merely given."""
    same_documents: bool = True
    """Most of each side's words are in documents that the other side has too."""
    estimated: bool = False
    """The times come from timestamps."""
    thin: bool = False
    """A side has under MIN_SEGMENTS or MIN_WORDS."""

    @property
    def ratios(self) -> list[float]:
        return [speeds.wph / speeds.wph_scratch for speeds in self.speeds]

    @property
    def named(self) -> bool:
        return all(speeds.translator is not None for speeds in self.speeds)

    @property
    def basis(self) -> Literal["tested", "observed"] | None:
        """What the design of the data allows. With None, nothing, whatever the interval says."""
        if not (self.named and self.measured):
            return None
        if self.same_documents:
            return "observed" if self.estimated else "tested"
        return "observed" if self.over == "documents" else None

    @property
    def rough(self) -> bool:
        """Too little data for the interval to mean much."""
        # Segments say nothing of how much one document is easier than another.
        few_documents = self.over == "segments" and self.measured and not self.same_documents
        return self.thin or few_documents or (self.estimate(faster).low or 0) < -100

    @property
    def is_clear(self) -> bool:
        """The interval can be trusted, and lies above zero."""
        return not self.rough and (self.estimate(faster).low or 0) > 0

    @property
    def established(self) -> bool:
        return self.basis == "tested" and self.is_clear

    @property
    def observed(self) -> bool:
        return self.basis == "observed" and self.is_clear

    def estimate(self, measure: Callable[[float], float]) -> Estimate:
        """The mean over translators of a measure of their ratios, such as `faster`."""
        own = [measure(ratio) for ratio in self.ratios]
        mean = fmean(own)
        if self.over == "translators":
            margin = t_value(self.degrees) * float(np.std(own, ddof=1)) / math.sqrt(len(own))
            return Estimate(mean, mean - margin, mean + margin)
        if self.variance is None or self.degrees < 1:
            return Estimate(mean, None, None)
        factor = math.exp(t_value(self.degrees) * math.sqrt(self.variance))
        low, high = (fmean(measure(r * by) for r in self.ratios) for by in (1 / factor, factor))
        return Estimate(mean, low, high)


def faster(ratio: float) -> float:
    """The gain: percent more words an hour."""
    return (ratio - 1) * 100


def break_even(ratio: float, share: float = 1) -> float:
    """The discount that keeps hourly pay, where this `share` of the rate pays for editing."""
    return (1 - 1 / ratio) * 100 * share


def t_value(degrees: int) -> float:
    """Student's t for a two-sided 95% interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.975))


def t_quantile(degrees: pl.Series) -> pl.Series:
    return pl.Series([t_value(n) if n > 0 else None for n in degrees], dtype=pl.Float64)


def gains(
    table: pl.DataFrame, keys: Sequence[str] = (), baseline_wph: float | None = None
) -> list[Gain]:
    """One for each group and band that somebody did beside scratch work."""
    groups = list(dict.fromkeys([*keys, "band"]))
    pairs, documents = against_scratch(table, keys, baseline_wph)
    of_pairs = pairs.group_by(groups, maintain_order=True).agg(
        speeds=pl.struct(Speeds._fields),
        variance=(pl.col("variance") + pl.col("variance_scratch")).first(),
        segments=pl.col("rows").sum(),
        scratch_segments=pl.col("rows_scratch").sum(),
        measured=pl.col("rows_scratch").is_not_null().all(),
        estimated=pl.col("estimated").any(),
        thin=pl.any_horizontal(
            (pl.col(f"{name}{side}").sum() < least) & (pl.col(f"{name}{side}").count() > 0)
            for name, least in (("rows", MIN_SEGMENTS), ("words", MIN_WORDS))
            for side in ("", "_scratch")
        ),
    )
    found = of_pairs.join(
        _of_documents(documents, groups), groups, nulls_equal=True, maintain_order="left"
    )
    return [_gain(row, keys) for row in found.to_dicts()]


def _of_documents(documents: pl.DataFrame, groups: Sequence[str]) -> pl.DataFrame:
    words, is_scratch = pl.col("words"), pl.col("is_scratch")
    own, scratch = pl.col("own"), pl.col("scratch")
    return (
        documents.group_by(*groups, "_in")
        .agg(
            own=(words * ~is_scratch).sum(),
            scratch=(words * is_scratch).sum(),
            shift=pl.col("shift").sum(),
            alone=pl.col("shift").has_nulls(),
        )
        .group_by(groups)
        .agg(
            documents=(own > 0).sum(),
            scratch_documents=(scratch > 0).sum(),
            same_documents=((own * (scratch > 0)).sum() * 2 >= own.sum())
            & ((scratch * (own > 0)).sum() * 2 >= scratch.sum()),
            squares=(pl.col("shift") ** 2).sum(),
            alone=pl.col("alone").any(),
        )
    )


def _gain(row: dict[str, Any], keys: Sequence[str]) -> Gain:
    """Chooses what the interval is over."""
    row["group"] = tuple(row[key] if key == "band" else row.pop(key) for key in keys)
    speeds = row["speeds"] = [Speeds(**own) for own in row["speeds"]]
    people, squares, alone = len(speeds), row.pop("squares"), row.pop("alone")
    documents = min(row["documents"], row["scratch_documents"] or row["documents"])
    is_apart = not row["same_documents"] and (row["measured"] or people == 1)
    if is_apart and documents >= MIN_DOCUMENTS:
        row |= {"over": "documents", "variance": squares / people**2, "degrees": documents - 1}
        if alone and people > 1:
            # Somebody's only document shows its difficulty in nothing but their own ratio.
            between = np.log([own.wph / own.wph_scratch for own in speeds]).var(ddof=1) / people
            row |= {
                "variance": max(row["variance"], between),
                "degrees": min(documents, people) - 1,
            }
    elif people > 1:
        row |= {"over": "translators", "variance": None, "degrees": people - 1}
    else:
        segments = min(row["segments"], row["scratch_segments"] or row["segments"])
        row |= {"over": "segments", "degrees": segments - 1}
    return Gain(**row)
