"""Which rows are MT, how good it really was, and which of them may be held out together."""

import zlib

import polars as pl

from xliffeval.columns import Column
from xliffeval.notices import Notice

TRAINED_ON = Column("qe_trained_on", "Trained on", "label", help="The model knows its post-edit.")
_ENOUGH_DOCUMENTS = 10
_LARGEST_DOCUMENT = 0.2

_origin = pl.col("origin")
_TAKEN_FOR_MT = (_origin == "unknown") & (
    pl.col("qe").is_not_null()
    | (pl.col("suggestion").is_not_null() & ~(_origin == "mt").any().over("file"))
)
IS_MT = (_origin == "mt") | _TAKEN_FOR_MT
"""A suggestion of unknown origin counts if it has a score, or if its file marks no row as MT."""

MT_TEXT = pl.coalesce(
    "suggestion",
    pl.when(
        ~pl.col("status").is_in(["untranslated", "confirmed", "reviewed"]).fill_null(False)
        & pl.col("seconds").is_null()
    ).then("target"),
)
"""A pre-translated file may hold its MT only as a target that nobody has worked on yet."""

ORACLE = (1 - pl.col("ter").clip(upper_bound=100) / 100).round(9)


def origin_warnings(table: pl.DataFrame) -> list[Notice]:
    guessed = table.select((_TAKEN_FOR_MT & pl.col("qe").is_null()).sum()).item()
    said = (
        "Taken for MT: {n:#suggestion} of unknown origin. If some came from a TM, give their "
        "`origin` with --labels."
    )
    return [Notice("taken for mt", said, n=guessed)] if guessed else []


def folds(table: pl.DataFrame, count: int) -> tuple[pl.Series, str]:
    """Each row's fold, the same on every run, and the unit that was kept together.

    Versions of one sentence share a fold, or a held-out row would have been seen. So do whole
    documents where there are enough, since the next job is a new document too.
    """
    sentence = pl.col("source").str.to_lowercase().str.replace_all(r"\W+", " ").str.strip_chars()
    keys = table.select(
        sentence=pl.coalesce(sentence, pl.int_range(pl.len()).cast(pl.String)),
        document=pl.coalesce("document", "file"),
    ).with_columns(pl.col("document").min().over("sentence"))
    sizes = keys["document"].unique_counts()
    whole = len(sizes) >= _ENOUGH_DOCUMENTS and (sizes <= table.height * _LARGEST_DOCUMENT).all()
    unit = "document" if whole else "sentence"
    return deal(keys[unit], count).alias("_fold"), unit


def deal(keys: pl.Series, count: int) -> pl.Series:
    """Equal keys share a fold. The others are dealt out in an order that is as good as random."""
    groups = sorted(keys.unique(), key=lambda key: (zlib.crc32(key.encode()), key))
    return keys.replace_strict(groups, range(len(groups)), return_dtype=pl.Int64) % count
