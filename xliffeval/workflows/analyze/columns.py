"""The columns of the productivity tables."""

from dataclasses import replace

import polars as pl

from xliffeval.columns import COLUMNS, Column, columns_for, interval_columns

INTERVAL = [replace(c, unless="rough") for c in interval_columns("gain_", "percent")]
ADJUSTED = replace(
    COLUMNS["gain"],
    key="gain_adjusted",
    title="Adjusted",
    help="The gain, allowing for who did which document.",
)
MEAN_WPH = replace(
    COLUMNS["wph"],
    key="mean_wph",
    title="Mean words/h",
    help="The mean of the translators' own speeds.",
    detail=True,
)
POOLED_WPH = replace(
    COLUMNS["wph"],
    title="Pooled words/h",
    help="Everybody's words over everybody's hours. The gain compares each person with themselves.",
)
UNEDITED = Column("unedited", "Unedited", "percent", help="Share of suggestions left as they were.")
ROUGH = Column(
    "rough", "Rough", "label", help="Too little data for the interval to mean much.", detail=True
)
PROBLEMS = Column("problems", "Problems", help="What `check` finds.", dtype=pl.Int32)
_FAULTS = (
    replace(PROBLEMS, detail=True),
    Column("per_1000", "Problems per 1,000 words", digits=1, help="Lower is better."),
)
_DETAILS = (
    *columns_for("wer", "edit_distance", "tag_edits"),
    UNEDITED,
    Column("scored", "Scored", help="Segments whose suggestion is known."),
    Column("timed", "Timed", help="Segments whose time counts."),
    *columns_for("hours", "estimated"),
    Column("established", "Established", "label", help="A sound test shows a gain."),
    Column("observed", "Observed", "label", help="Past jobs or estimated times show a gain."),
    ROUGH,
)


def speed(key: str, title: str) -> Column:
    return replace(COLUMNS["wph"], key=key, title=title)


def figure_columns(*after_gain: Column, pem: bool, pooled: bool) -> list[Column]:
    """What is said of any group of rows. It is `pooled` if it may hold several people's."""
    return [
        *columns_for("segments", "words"),
        POOLED_WPH if pooled else COLUMNS["wph"],
        COLUMNS["gain"],
        *INTERVAL,
        *after_gain,
        *columns_for("fms", "ter", "bleu", "chrf", *(["pem"] if pem else [])),
        *_FAULTS,
        *(replace(column, detail=True) for column in _DETAILS),
    ]
