"""The columns of a comparison's tables."""

from dataclasses import replace

from xliffeval.columns import COLUMNS, Column, columns_for, interval_columns
from xliffeval.workflows.compare.options import RANKED

SCORES = [
    *columns_for(*RANKED, "wer", "fms"),
    Column(
        "precision", "Precision", "percent", 1, "Its words that the reference has too.", detail=True
    ),
    Column("recall", "Recall", "percent", 1, "The reference's words that it has too.", detail=True),
    Column("f", "F", "percent", 1, "The harmonic mean of precision and recall. Higher is better."),
]
OPERATIONS = [
    Column("insertions", "Insertions", help="Words that an editor has to add."),
    Column("deletions", "Deletions", help="Words that an editor has to remove."),
    Column("substitutions", "Substitutions", help="Words that an editor has to replace."),
    Column("shifts", "Shifts", help="Runs of words that an editor has to move."),
]
EDITS = [*columns_for("engine"), *OPERATIONS]
VARIETY = [
    Column("ttr", "TTR", "percent", 1, "Distinct words per 100. It falls as a text grows."),
    Column("sttr", "STTR", "percent", 1, "The mean TTR of blocks of 1,000 words."),
    Column("tokens", "Tokens", help="Words, without punctuation.", detail=True),
    Column("types", "Types", help="Distinct words, whatever their case.", detail=True),
]
ENGINES = [
    *columns_for("engine"),
    replace(COLUMNS["segments"], detail=True),
    *(replace(column, detail=False) for column in SCORES),
    *VARIETY,
    *(replace(column, detail=True) for column in OPERATIONS),
    *(
        Column(f"{c.key}_{end}", f"{c.title} {end}", digits=1, help="95% interval.", detail=True)
        for c in columns_for(*RANKED)
        for end in ("low", "high")
    ),
]
SIGNIFICANCE = [
    *columns_for("engine"),
    Column("metric", "Score", "label"),
    Column("difference", "Difference", digits=1, help="Its score minus the best engine's."),
    *interval_columns(),
    Column("p", "p", digits=3, help="sacrebleu's paired bootstrap p-value."),
    Column("verdict", "Verdict", "label", help="Worse or better if the interval leaves out 0."),
]
CORRECTIONS = [
    *columns_for("engine"),
    Column("output", "Engine wrote", "text"),
    Column("correction", "Reference has", "text"),
    Column("count", "Times"),
    Column("share", "Share", "percent", help="Of all the times that the engine wrote this."),
]
DIFFERENCES = [
    *columns_for("document", "id"),
    Column("spread", "Spread", digits=1, help="The best engine's score here minus the worst's."),
    *columns_for("engine", "source"),
    replace(COLUMNS["suggestion"], title="Output"),
    replace(COLUMNS["target"], title="Reference"),
    *columns_for(*RANKED),
]
