"""The charts of `analyze`. The first shows the speeds that the gain comes from."""

from collections.abc import Sequence
from dataclasses import replace

from xliffeval.columns import COLUMNS
from xliffeval.result import Chart, Mark, Result
from xliffeval.workflows.analyze.thresholds import Curve

_SCRATCH = Mark("y", 0, "scratch speed")
_PAIRED = Chart(
    "Words per hour from scratch and with MT",
    "bars",
    "paired",
    "translator",
    ["scratch_wph", "mt_wph"],
    y_title="Words per hour",
    note="The gain compares each person with themselves, and is the mean of these pairs' gains.",
)
_GAINS = Chart(
    "Gain over scratch, with 95% intervals",
    "intervals",
    "bands",
    "band",
    ["gain"],
    low="gain_low",
    high="gain_high",
    marks=[_SCRATCH],
)
_SPEEDS = Chart("Words per hour by band", "bars", "bands", "band", ["wph"])
_POOLED = replace(
    _SPEEDS,
    title="Pooled words per hour by band",
    note="Everybody's words over everybody's hours. People differ in speed and in how much of each "
    "band they did, so these bars do not give the gain.",
)
_PEOPLE = Chart(
    "Words per hour by translator", "bars", "translators", "translator", ["wph"], "band"
)
_OTHERS = (
    Chart("Fuzzy match score by band", "bars", "bands", "band", ["fms"]),
    Chart("Spread of edit scores", "histogram", "spread", "fms", ["segments"], "origin"),
)


def charts(result: Result, curves: Sequence[Curve], is_pooled: bool) -> list[Chart]:
    """Those that have anything to show."""
    has_several = len({row["translator"] for row in result["translators"] if row["wph"]}) > 1
    speeds = [_POOLED if is_pooled else _SPEEDS, *([_PEOPLE] if has_several else [])]
    found = [_PAIRED, _GAINS, *speeds, *_OTHERS, *map(_by_score, curves)]
    return [c for c in found if any(row[c.y[0]] is not None for row in result[c.table])]


def _by_score(curve: Curve) -> Chart:
    metric, threshold = curve.metric, curve.threshold
    marks = [_SCRATCH]
    if threshold is not None and not curve.everywhere:
        marks.append(Mark("x", threshold, f"threshold {threshold}"))
    return Chart(
        f"MT gain by {COLUMNS[metric].title}",
        "lines",
        "steps",
        "step",
        ["gain"],
        size="segments",
        where={"metric": metric},
        marks=marks,
        x_title=COLUMNS[metric].title,
        note=COLUMNS[metric].help,
    )
