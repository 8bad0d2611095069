"""Volume, speed and edit rates of any grouping of the delivered rows."""

from collections.abc import Sequence

import polars as pl

from xliffeval.bands import band_order
from xliffeval.columns import SCHEMA, find_columns
from xliffeval.languages import pair_labels
from xliffeval.metrics.scores import STATISTICS, pooled
from xliffeval.result import Row
from xliffeval.settings import Settings
from xliffeval.stats.gains import Gain, faster, gains
from xliffeval.stats.paces import is_estimated, of_one_kind, words_per_hour

_GAIN = dict.fromkeys(("gain", "gain_low", "gain_high"), pl.Float64)
_VERDICT = dict.fromkeys(("established", "observed", "rough"), pl.Boolean)
DERIVED = {"month": pl.col("modified").dt.strftime("%Y-%m"), "language_pair": pair_labels()}


def with_keys(table: pl.DataFrame, by: Sequence[str]) -> tuple[pl.DataFrame, list[str]]:
    """Finds the columns of `--by`, deriving `month` and `language_pair`."""
    keys = find_columns(by, dict.fromkeys([*DERIVED, *table.columns]), "--by")
    for key in keys:
        if key not in table:
            table = table.with_columns(DERIVED[key].alias(key))
        elif key == "vendor" and "translator" in table:
            # As on a bill.
            table = table.with_columns(vendor=pl.coalesce("vendor", "translator"))
        elif key not in SCHEMA and table.schema[key] == pl.String:
            # Two files, or a file and its labels, may head the same column Team and team.
            same = [n for n in reversed(table.columns) if n.casefold() == key.casefold()]
            cells = (pl.col(n).cast(pl.String).str.strip_chars().replace("", None) for n in same)
            table = table.with_columns(pl.coalesce(cells).alias(key))
    return table, keys


def natural(*keys: str) -> list[pl.Expr]:
    """Sorts as people do: in any letter case, and with translator-2 before translator-10."""
    order = []
    for key in keys:
        text = pl.col(key).cast(pl.String)
        padded = text.str.replace_all("[0-9]+", "000000000$0")
        padded = padded.str.replace_all("0*([0-9]{10})", "$1")
        order += [text.cast(pl.Float64, strict=False), padded.str.to_lowercase(), text]
    return order


def known_sum(value: pl.Expr) -> pl.Expr:
    """Null, not 0, where no value is known."""
    return pl.when(value.count() > 0).then(value.sum())


def mean_by_words(name: str) -> pl.Expr:
    weight = pl.when(pl.col(name).is_not_null()).then("words")
    weighted = (pl.col(name) * weight).sum() / weight.sum()
    return weighted.fill_nan(None).fill_null(pl.col(name).mean()).alias(name)


def rate_per(scale: int, count: str, words: str) -> pl.Expr:
    """Edits or problems in every `scale` words, over the rows in which they were counted."""
    total = pl.col(words).filter(pl.col(count).is_not_null()).sum()
    return pl.when(total > 0).then(pl.col(count).sum() / total * scale)


def edit_rates(rows: pl.LazyFrame, keys: Sequence[str]) -> pl.DataFrame:
    """Group scores from summed statistics; FMS and PEM are weighted by source words."""
    scored = pl.col("fms").is_not_null()
    present = rows.collect_schema().names()
    faults = {
        "problems": known_sum(pl.col("_problems")),
        "per_1000": rate_per(1000, "_problems", "words"),
    }
    groups = (
        rows.with_columns(_estimated=is_estimated(rows))
        .group_by(keys)
        .agg(
            *(pl.col(name).sum() for name in STATISTICS),
            *(mean_by_words(name) for name in ("fms", "pem") if name in present),
            *(
                known_sum(pl.col(name)).alias(name)
                for name in ("words", "edit_distance", "tag_edits")
            ),
            segments=pl.len(),
            timed=pl.col("_seconds").count(),
            hours=known_sum(pl.col("_seconds")) / 3600,
            wph=words_per_hour(),
            estimated=pl.when(pl.col("_seconds").count() > 0).then(pl.col("_estimated").any()),
            scored=scored.sum(),
            unedited=(pl.col("fms") == 100).mean() * 100,
            _complete=scored.any() & (pl.col(STATISTICS[0]).count() == scored.sum()),
            **(faults if "_problems" in present else {}),
        )
        .collect(engine="in-memory")
    )
    scores = pooled({name: groups[name].to_numpy() for name in STATISTICS})
    return groups.with_columns(
        pl.when("_complete").then(pl.Series(values)).alias(name) for name, values in scores.items()
    ).drop(*STATISTICS, "_complete")


def figures(table: pl.DataFrame, keys: Sequence[str], settings: Settings) -> pl.DataFrame:
    """One row for each group and band, in the order in which they are shown."""
    # A column of the user's own may have the name of one that the figures are worked out in.
    safe = {key: f"_by_{n}" for n, key in enumerate(keys) if key not in (*SCHEMA, "band")}
    table, keys = table.rename(safe), [safe.get(key, key) for key in keys]
    table = of_one_kind(table, [key for key in keys if key != "band"])
    groups = list(dict.fromkeys([*keys, "band"]))
    order = band_order(settings.edges)
    place = pl.col("band").replace_strict(order, range(len(order)), return_dtype=pl.Int32)
    places = [by for key in groups for by in ([place] if key == "band" else natural(key))]
    rows = edit_rates(table.lazy().filter("_delivered"), groups).sort(places, nulls_last=True)
    found = {(*g.group, g.band): gain_cells(g) for g in gains(table, keys, settings.baseline_wph)}
    cells = [found.get(key, {}) for key in zip(*(rows[k] for k in (*keys, "band")), strict=True)]
    rows = rows.hstack(pl.DataFrame(cells, _GAIN | _VERDICT))
    return rows.drop(*safe, strict=False).rename({alias: key for key, alias in safe.items()})


def gain_cells(gain: Gain) -> Row:
    """As tables show it."""
    verdict = {name: getattr(gain, name) for name in _VERDICT}
    return dict(zip(_GAIN, gain.estimate(faster), strict=True)) | verdict
