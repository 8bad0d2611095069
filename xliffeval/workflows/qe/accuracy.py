"""How well QE scores agree with the post-edits, and whether that is enough to gate on."""

import math
from collections.abc import Iterator

import polars as pl

from xliffeval.columns import LANGUAGES, Column, columns_for, interval_columns
from xliffeval.languages import pair_label
from xliffeval.notices import Label, Notice
from xliffeval.result import Row, Table, tabulate

MIN_PEARSON = 0.4
"""Below this, scores explain under a sixth of the differences between segments."""
MIN_PEARSON_LOW = 0.3
PEARSON = "correlation {pearson:.2f}, where 1 is perfect"
_TOO_WEAK = (
    f"To gate on, scores need a Pearson of {MIN_PEARSON}, surely above {MIN_PEARSON_LOW}, and a "
    "model needs less error than the constant guess."
)

_COLUMNS = (
    *columns_for(*LANGUAGES),
    Column("segments", "Segments", help="Those with both a score and a post-edit."),
    Column("pearson", "Pearson", digits=3, help="Correlation. 1 is perfect, 0 no use."),
    *interval_columns("pearson_", digits=3),
    Column("mae", "MAE", digits=3, help="The mean absolute error. Lower is better."),
    Column("mae_constant", "Constant guess", digits=3, help="The MAE of always saying the mean."),
    Column("weak", "Too weak", "label", detail=True),
)


def measure(rows: pl.DataFrame) -> Table:
    """From `qe`, `_oracle` and, where a model's errors are to be judged, `_constant`.

    Each language pair stands alone: pooled, a model would score for just telling them apart.
    """
    both = pl.col("qe").is_not_null() & pl.col("_oracle").is_not_null()
    score, truth = pl.col("qe").filter(both), pl.col("_oracle").filter(both)
    constant = pl.col("_constant").filter(both) if "_constant" in rows else truth.mean()
    groups = rows.group_by(LANGUAGES).agg(
        segments=both.sum(),
        pearson=pl.corr(score, truth).fill_nan(None),
        mae=(score - truth).abs().mean(),
        mae_constant=(constant - truth).abs().mean(),
    )
    judged = [_judge(row, "_constant" in rows) for row in groups.sort(LANGUAGES).to_dicts()]
    return tabulate("accuracy", "Scores against post-edits", _COLUMNS, judged, _TOO_WEAK)


def _judge(row: Row, by_error: bool) -> Row:
    if row["pearson"] is None or row["segments"] < 4:
        return row | {"weak": True}
    # Fisher's transformation
    centre = math.atanh(max(-0.999999, min(row["pearson"], 0.999999)))
    margin = 1.96 / math.sqrt(row["segments"] - 3)
    low, high = math.tanh(centre - margin), math.tanh(centre + margin)
    weak = row["pearson"] < MIN_PEARSON or low < MIN_PEARSON_LOW
    weak |= by_error and row["mae"] >= row["mae_constant"]
    return row | {"pearson_low": low, "pearson_high": high, "weak": weak}


def language_pair(source: str | None, target: str | None) -> str:
    return Label(pair_label(source, target)) if source or target else "unnamed languages"


def findings(measured: Table, rows: str = "unseen segment") -> Iterator[Notice]:
    for row in measured.rows:
        said = "For {pair}, on " if row["source_lang"] or row["target_lang"] else "On "
        said += f"{{segments:#{rows}}}, "
        if row["pearson_low"] is None:
            said += "the scores cannot be tested against the edits. That is too weak to gate on."
        elif row["weak"]:
            said += (
                f"the scores say little about how much is edited ({PEARSON}). That is too weak to "
                "gate on. Train on more deliveries, or with the neural back-end."
            )
        else:
            said += (
                f"the scores tell which MT needs more editing ({PEARSON}). They are off by "
                "{mae:.2f} on average, and a constant guess by {mae_constant:.2f}."
            )
        yield notice(said, row)


def notice(said: str, row: Row) -> Notice:
    """With the figures of a row of `measure`, and its `pair`."""
    pair = language_pair(row["source_lang"], row["target_lang"])
    return Notice("accuracy", said, pair=pair, **{k: row[k] for k in row.keys() - {*LANGUAGES}})
