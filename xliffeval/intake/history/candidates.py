"""Finds the pairs of versions that are worth comparing, through an index of row hashes."""

from collections.abc import Sequence

import polars as pl

from xliffeval.intake.history.versions import Version, is_worked_on
from xliffeval.languages import primary

SAME_TEXT = 0.8
"""The share of the shorter version's source words that makes two versions probable."""
_PROBES = 6
_HOLDERS = 8
_CANDIDATES = 6


def candidate_pairs(table: pl.DataFrame, versions: Sequence[Version]) -> list[tuple[int, int]]:
    """Each version asks who else holds its rarest rows, so the work grows with the job."""
    languages = {primary(version.language) for version in versions if version.language}
    only = languages.pop() if len(languages) == 1 else None
    facts = pl.DataFrame(
        {
            "_version": pl.Series([v.number for v in versions], dtype=pl.UInt32),
            "part": [v.part for v in versions],
            "language": pl.Series(
                [primary(v.language) if v.language else only for v in versions], dtype=pl.String
            ).hash(),
            "claim": pl.Series([v.claimant for v in versions]).hash(2),
            # Two documents with one tool's identities are never linked by their text alone.
            "tool": [v.tool if v.has_identities else f"#{v.number}" for v in versions],
        }
    )
    rows = table.lazy().join(facts.lazy(), "_version")
    wording, language = pl.col("_wording"), pl.col("language")
    worked = is_worked_on()

    def keyed(key: pl.Expr) -> pl.DataFrame:
        keys = rows.select("_version", "words", key=key).drop_nulls("key")
        return keys.collect(engine="in-memory")

    def hashed(name: str) -> pl.Expr:
        value = pl.col(name).dt.epoch("s") if name in ("modified", "_created") else pl.col(name)
        return pl.when(value.is_not_null()).then(value.hash(1))

    proofs = [
        hashed("_identity") ^ language,
        hashed("_identity") ^ pl.col("target_lang").hash(3),
        hashed("_identity") ^ pl.col("claim"),
        hashed("_identity") ^ pl.col("_text").hash(4),
        *(pl.when(worked).then(wording ^ hashed(name)) for name in ("_created", "modified")),
    ]
    votes = [_votes(keyed(key), weight=4) for key in proofs]
    if facts["tool"].n_unique() > 1:
        for weight, key in ((2, wording ^ hashed("_text")), (1, wording ^ language)):
            found = _votes(keyed(key), weight, SAME_TEXT / weight / 2)
            votes.append(_differing(found, facts, "tool"))
    best = (
        _differing(pl.concat(votes), facts, "part")
        .group_by("_version", "other")
        .agg(pl.sum("votes"))
        .sort("_version", "votes", "other", descending=[False, True, False])
        .group_by("_version", maintain_order=True)
        .head(_CANDIDATES)
    )
    return sorted({(min(pair), max(pair)) for pair in best.select("_version", "other").iter_rows()})


def _votes(keys: pl.DataFrame, weight: int, least_share: float = 0) -> pl.DataFrame:
    """How many of each version's rarest shared keys another version has, the rarer the better."""
    words = pl.col("words").fill_null(0)
    keys = keys.with_columns(shared=pl.col("key").is_duplicated())
    if least_share and keys["shared"].any():
        enough = words.filter("shared").sum() >= least_share * words.sum()
        asking = keys.group_by("_version").agg(enough=enough).filter("enough")["_version"]
    else:
        asking = keys["_version"].unique()
    shared = (
        keys.filter("shared")
        .select("_version", "key")
        .unique(maintain_order=True)
        .with_columns(holders=pl.len().over("key"))
        .filter(pl.col("holders") > 1)
    )
    probes = shared.filter(pl.col("_version").is_in(asking.implode())).sort("holders", "key")
    holders = shared.group_by("key").head(_HOLDERS).select("key", other="_version")
    asked = probes.group_by("_version").head(_PROBES).join(holders, "key")
    return asked.group_by("_version", "other").agg(votes=(weight / pl.col("holders")).sum())


def _differing(pairs: pl.DataFrame, facts: pl.DataFrame, name: str) -> pl.DataFrame:
    def of(column: str) -> pl.Expr:
        return pl.col(column).replace_strict(facts["_version"], facts[name])

    return pairs.filter(of("_version") != of("other")) if pairs.height else pairs
