"""What a job's TMs and its own earlier segments offer each segment."""

from collections.abc import Sequence

import polars as pl

from xliffeval.columns import LANGUAGES, SCHEMA, SCORES
from xliffeval.errors import InputError
from xliffeval.formats.revisions import REVIEWED
from xliffeval.intake.classify import classify
from xliffeval.intake.labels import is_excluded
from xliffeval.intake.memories import in_pair
from xliffeval.notices import File, Notice
from xliffeval.segment import TEXTS
from xliffeval.settings import Settings
from xliffeval.text import decode, encode
from xliffeval.workflows.match.memory import Memories
from xliffeval.workflows.match.rates import best_matches, internal_rates, with_own_tags

_FOUND = {
    "tm_match": SCHEMA["match"],
    **dict.fromkeys(("_tm", "_tm_source", "_tm_target", "_tm_tags"), pl.String()),
}
_OF_THE_WORK = ("suggestion", "target", "qe", "seconds", "review_seconds", "engine", "modified")
_NOT_CARRIED = (*SCORES, *REVIEWED, "rebuilt", "tm", "_sent_origin", "_sent_match")


def is_open(table: pl.DataFrame) -> pl.Expr:
    """Whether a row is there to be translated."""
    closed = pl.col("locked").fill_null(False) | pl.col("source").is_null()
    return ~(closed | is_excluded()) if "exclude" in table else ~closed


def require_sources(table: pl.DataFrame) -> None:
    if not table["source"].count():
        said = "{file} holds no source text. For a table, name it with --column source=HEADER."
        raise InputError(Notice("no source", said, file=File(table["file"][0])))


def with_tm_matches(
    table: pl.DataFrame, wanted: pl.Expr, memories: Memories, minimum: int
) -> pl.DataFrame:
    """Adds `tm_match`, and the entry as `_tm`, `_tm_source`, `_tm_target` and `_tm_tags`."""
    found: list[Sequence[object]] = [[None] * len(_FOUND)] * table.height
    for pair, entries in memories.entries.items():
        rows = table.with_row_index("_row").filter(wanted & in_pair(pair))
        matches = best_matches(rows, entries, minimum)
        hits = [(row, match) for row, match in zip(rows["_row"], matches, strict=True) if match]
        chosen = entries.select(
            pl.col("tm", "source", "target", "tags").gather([match.entry for _, match in hits])
        )
        for (row, match), entry in zip(hits, chosen.rows(), strict=True):
            found[row] = (match.rate, *entry)
    return table.with_columns(pl.DataFrame(found, _FOUND, orient="row"))


def with_internal_rates(
    table: pl.DataFrame, wanted: pl.Expr, minimum: int, across_files: bool
) -> pl.DataFrame:
    """Adds `_internal`: the best rate against an earlier wanted segment."""
    rates = pl.repeat(None, table.height, dtype=SCHEMA["match"], eager=True)
    keys = [*LANGUAGES] if across_files else ["file", *LANGUAGES]
    for rows in table.with_row_index("_row").filter(wanted).partition_by(keys):
        rates.scatter(rows["_row"], pl.Series(internal_rates(rows, minimum), dtype=rates.dtype))
    return table.with_columns(_internal=rates)


def insert_matches(table: pl.DataFrame, where: pl.Expr) -> pl.DataFrame:
    """Makes the TM's translation the suggestion of these rows."""
    rows = table.with_row_index("_row").filter(where)
    texts = []
    for source, target, tags, *entry in rows.select(
        "source", "target", "tags", "_tm_source", "_tm_target", "_tm_tags"
    ).iter_rows():
        runs = decode(source, tags)
        spelled, tags = encode([runs, with_own_tags(runs, tuple(entry)), decode(target, tags)])
        texts.append([*spelled, tags])
    new = pl.DataFrame(texts, dict.fromkeys([*TEXTS, "tags"], pl.String), orient="row")
    table = table.with_columns(table[c.name].clone().scatter(rows["_row"], c) for c in new)
    memory = pl.col("tm").cast(pl.String) if "tm" in table else None
    return table.with_columns(tm=pl.when(where).then("_tm").otherwise(memory))


def _as_untranslated(table: pl.DataFrame) -> pl.DataFrame:
    """The sources alone. Times left beside new origins would pass for a measurement."""
    return table.drop(_NOT_CARRIED, strict=False).with_columns(
        *(pl.lit(None, SCHEMA[name]).alias(name) for name in (*_OF_THE_WORK, "match")),
        origin=pl.lit("scratch"),
        status=pl.lit("untranslated"),
        _untouched=False,
        _given=False,
    )


def without_lookups(table: pl.DataFrame) -> pl.DataFrame:
    return table.drop(name for name in table.columns if name.startswith(("_tm", "_internal")))


def leverage(
    table: pl.DataFrame, memories: Memories, settings: Settings, minimum: int, internal: bool
) -> pl.DataFrame:
    """The job as untranslated rows, each with the origin, rate and suggestion of its best match."""
    wanted = is_open(table)
    table = with_tm_matches(_as_untranslated(table), wanted, memories, minimum)
    table = with_internal_rates(table, wanted & internal, minimum, settings.repetitions == "job")
    is_internal = (pl.col("_internal") > pl.col("tm_match").fill_null(0)).fill_null(False)
    rate = pl.max_horizontal("tm_match", "_internal")
    table = insert_matches(table, pl.col("tm_match").is_not_null() & ~is_internal).with_columns(
        match=rate,
        origin=pl.when(rate.is_not_null()).then(pl.lit("tm")).otherwise("origin"),
        internal=is_internal,
    )
    # As an origin, a repetition stays one for whoever reads the rows, whatever their settings.
    repeated = pl.col("band") == "repetition"
    return classify(without_lookups(table), settings).with_columns(
        origin=pl.when(repeated).then("band").otherwise("origin"),
        match=pl.when(~repeated).then("match"),
        internal=pl.col("internal") & ~repeated,
        excluded=pl.when(~wanted).then("excluded"),
    )
