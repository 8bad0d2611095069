"""The columns of the productivity tables."""

from dataclasses import replace

from xliffeval.columns import COLUMNS, Column, columns_for, interval_columns

INTERVAL = interval_columns("gain_", "percent")
ADJUSTED = Column(
    "gain_adjusted", "Adjusted", "percent", 1, "The gain, allowing for who did which document."
)
MEAN_WPH = Column(
    "mean_wph", "Mean words/h", help="The mean of the translators' own speeds.", detail=True
)
UNEDITED = Column("unedited", "Unedited", "percent", help="Share of suggestions left as they were.")
_ROUGH = Column(
    "rough", "Rough", "label", help="Too little data for the interval to mean much.", detail=True
)


def figure_columns(*after_gain: Column, pem: bool = False, breakdown: bool = True) -> list[Column]:
    """What is said of any group of rows. A breakdown's wild intervals stay off the terminal."""
    return [
        *columns_for("segments", "words", "wph", "gain"),
        *(replace(column, unless="rough" if breakdown else "") for column in INTERVAL),
        *after_gain,
        *columns_for("fms", "ter", "bleu", "chrf", *(["pem"] if pem else [])),
        *(
            replace(column, detail=True)
            for column in (
                *columns_for("wer", "edit_distance", "tag_edits"),
                UNEDITED,
                Column("scored", "Scored", help="Segments whose suggestion is known."),
                Column("timed", "Timed", help="Segments whose time counts."),
                COLUMNS["hours"],
                Column(
                    "established", "Established", "label", help="Whether the data shows a gain."
                ),
            )
        ),
        _ROUGH,
    ]
