"""One source that a vendor translated in two ways within one job."""

import polars as pl

from xliffeval.text import bare, untagged

_SCOPE = ("job", "vendor", "stage", "source_lang", "target_lang")
_PARALLEL_SHARE, _PARALLEL_SOURCES = 0.8, 10
_PLURAL_FORM = r"\[\d\]$"


def faults(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows that depart from the usual translation, or from the first if none is more usual."""
    scope = pl.struct(name for name in _SCOPE if name in rows).hash()
    rows = (
        rows.with_columns(_scope=scope, _author=pl.struct("file", "translator").hash())
        .with_columns(_same=pl.struct("_scope", pl.col("source").str.strip_chars()).hash())
        .pipe(_apart_if_parallel)
        # A single word may be a noun here and a verb there.
        .filter(pl.col("_same").is_duplicated(), pl.col("words") >= 2)
        .filter(~pl.col("id").str.contains(_PLURAL_FORM).fill_null(False))
        .with_columns(_version=bare("target").str.to_lowercase())
        .with_columns(_uses=pl.len().over("_same", "_version"))
    )
    usual = rows.group_by("_same").agg(
        pl.col("_version").get(pl.col("_uses").arg_max()).alias("_usual"),
        untagged("target").get(pl.col("_uses").arg_max()).alias("_shown"),
    )
    return (
        rows.join(usual, on="_same", maintain_order="left")
        .filter(pl.col("_version") != pl.col("_usual"))
        .select(
            "row",
            detail=pl.format("elsewhere “{}”", "_shown"),
            in_suggestion=bare("suggestion").str.to_lowercase() == pl.col("_version"),
        )
    )


def _apart_if_parallel(rows: pl.DataFrame) -> pl.DataFrame:
    """In a test, people each translate the same text, and need only agree with themselves."""
    same, author = pl.col("_same"), pl.col("_author")
    rows = rows.with_columns(_shared=(author.min() != author.max()).over("_same"))
    is_parallel = (same.n_unique() >= _PARALLEL_SOURCES) & (pl.mean("_shared") >= _PARALLEL_SHARE)
    return rows.with_columns(
        pl.when(is_parallel.over("_author")).then(same ^ author).otherwise(same)
    )
