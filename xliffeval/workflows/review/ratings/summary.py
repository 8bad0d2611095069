"""`review ratings`: means, z-scores, wins, agreement and correlations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from xliffeval.columns import Column, columns_for, interval_columns
from xliffeval.errors import UsageError
from xliffeval.notices import Label, Notice, interval
from xliffeval.result import Chart, Result, Table, tabulate
from xliffeval.workflows.review import agreement, intervals
from xliffeval.workflows.review.groups import breakdown_keys, listed_rows, refuse_too_many_pairs
from xliffeval.workflows.review.intervals import ratios
from xliffeval.workflows.review.judgements import CRITERION, TRANSLATION
from xliffeval.workflows.review.options import BINS, RatingsOptions
from xliffeval.workflows.review.ratings import correlation
from xliffeval.workflows.review.ratings.reading import RANKS

_RATINGS = Column("ratings", "Ratings")
_MEAN = Column("mean", "Mean", digits=2, help="Of all ratings, on the raters' own scale.")
_FIGURES = [
    *columns_for("segments"),
    _RATINGS,
    _MEAN,
    *interval_columns(digits=2),
    Column("z", "Mean z", digits=2, help="With each rater's strictness taken out. 0 is average."),
    *intervals.bounds("z_", "z"),
]
_WINS = Column("wins_percent", "Wins", "percent", 1, "Of its duels, with a tie as half a win.")
_PAIRS = [
    CRITERION,
    *columns_for("engine"),
    Column("other", "Against", "name"),
    Column("wins", "Wins", help="Times that one rater preferred it on one segment."),
    Column("ties", "Ties"),
    Column("losses", "Losses"),
    Column("difference", "Difference", digits=2, help="In mean score, on the segments of both."),
    *interval_columns(digits=2),
]
_SCORE = pl.col("score")


def summarize(ratings: pl.DataFrame, options: RatingsOptions) -> Result:
    criteria = ratings["criterion"].unique(maintain_order=True).to_list()
    bins, lower = options.bins, [name.lower() for name in options.lower_is_better]
    if unknown := set(lower) - set(criteria):
        said = "There is no criterion {name:q}. There are: {known}."
        raise UsageError(
            Notice("usage", said, name=Label(min(unknown)), known=[*map(Label, criteria)])
        )
    ratings = _standardized(ratings, [*RANKS, *lower], bins)
    refuse_too_many_pairs(
        ratings.drop_nulls("engine"), ["criterion", "_segment", "rater"], "engine"
    )
    duels = _duels(ratings)
    pairs = _pairs(ratings, duels)
    engines = _engines(ratings, pairs)
    ranked = engines.select("criterion", "engine")
    columns = [CRITERION, *columns_for("engine"), *_FIGURES, _WINS]
    many = ratings["engine"].n_unique() > 4
    tables = [
        tabulate("engines", "Ratings by engine", columns, engines),
        tabulate("wins", "Engine against engine", _PAIRS, _in_order(pairs, ranked), detail=many),
        *(_breakdown(ratings, *names, ranked) for names in breakdown_keys(ratings, options.by)),
        _raters(ratings),
    ]
    scales = ratings.filter("_binned").select("_low", "_high").unique(maintain_order=True).rows()
    ranges = " and ".join(f"{low:g} to {high:g}" for low, high in scales)
    note = ranges and f"For kappa, scores from {ranges} are cut into {bins or BINS} equal bands."
    several = ratings["document"].drop_nulls().n_unique() > 1
    agreed = agreement.agreement_tables(_for_agreement(ratings, duels), note, several)
    links = correlation.correlations(ratings)
    return Result(
        "Ratings",
        findings=[
            *_findings(engines, pairs),
            *agreement.describe(agreed[0], criteria),
            *correlation.describe(links),
            _basis(ratings),
        ],
        tables=[*tables, *agreed, links],
        charts=list(_charts(engines)),
        method=[
            intervals.METHOD,
            "A z-score is a rating less its rater's mean for that criterion, over their sample "
            "standard deviation. Agreement on ranks is on which of two outputs is better.",
            agreement.METHOD,
        ],
        signature={"bins": bins or "auto", **({"lower_is_better": lower} if lower else {})},
        columns=[
            TRANSLATION,
            CRITERION,
            Column("score", "Score", digits=2),
            Column("z", "z", digits=2),
        ],
        working=listed_rows(ratings, ["criterion", "score", "z"]),
    )


def _standardized(ratings: pl.DataFrame, lower: Sequence[str], bins: int | None) -> pl.DataFrame:
    """Adds `z`, the scale's ends, the `_sign` of better, and the `_grade` that kappa goes by."""
    low, high, own = pl.col("_low"), pl.col("_high"), ("criterion", "rater")
    rated = _SCORE.filter(~pl.col("_twin"))
    varies = pl.col("rater").is_not_null() & (rated.max() > rated.min()).over(own)
    stepped = (high - low <= 10) & (_SCORE % 0.5 == 0).all().over("criterion")
    # Without the rounding, 0.6 on a scale of 0 to 1 would fall just short of its band.
    band = ((_SCORE - low) * (bins or BINS) / (high - low)).round(9).floor().fill_nan(0)
    return (
        ratings.with_columns(
            _low=low.min().fill_null(_SCORE.min()).clip(upper_bound=_SCORE.min()).over("criterion"),
            _high=high.max().fill_null(_SCORE.max()).clip(_SCORE.max()).over("criterion"),
            _sign=pl.when(pl.col("criterion").is_in(lower)).then(-1).otherwise(1),
            z=pl.when(varies).then((_SCORE - rated.mean().over(own)) / rated.std().over(own)),
        )
        .with_columns(_binned=(~stepped | (bins is not None)) & ~pl.col("criterion").is_in(RANKS))
        .with_columns(
            _grade=pl.when("_binned").then(band.clip(0, (bins or BINS) - 1)).otherwise(_SCORE)
        )
    )


def _means(ratings: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    z = ratios(ratings.drop_nulls("z"), keys, pl.col("z"), pl.lit(1), "z")
    counts = ratings.group_by(keys).agg(pl.first("_low", "_high", "_sign"), ratings=pl.len())
    means = ratios(ratings, keys, _SCORE, pl.lit(1), "mean")
    for other in (counts, z.drop("segments").rename({"low": "z_low", "high": "z_high"})):
        means = means.join(other, on=keys, how="left", nulls_equal=True, maintain_order="left")
    return means.with_columns(pl.col("low", "high").clip("_low", "_high"))


def _duels(ratings: pl.DataFrame) -> pl.DataFrame:
    """Each two outputs that one rater judged for one segment. An `outcome` of 1 is a win."""
    same = ["criterion", "_segment", "rater"]
    sides = (
        ratings.drop_nulls("engine")
        .group_by(*same, "engine", maintain_order=True)
        .agg(pl.first("document"), merit=(_SCORE * pl.col("_sign")).mean())
    )
    others = sides.select(*same, other="engine", against="merit")
    return (
        sides.join(others, on=same, nulls_equal=True, maintain_order="left")
        .filter(pl.col("engine") != pl.col("other"))
        .with_columns(outcome=(pl.col("merit") - pl.col("against")).sign())
    )


def _pairs(ratings: pl.DataFrame, duels: pl.DataFrame) -> pl.DataFrame:
    keys, outcome = ["criterion", "engine", "other"], pl.col("outcome")
    counts = duels.group_by(keys).agg(
        wins=(outcome > 0).sum(), ties=(outcome == 0).sum(), losses=(outcome < 0).sum()
    )
    outputs = ratings.group_by("criterion", "_segment", "engine", maintain_order=True).agg(
        _SCORE.mean()
    )
    gaps = intervals.differences(outputs, ["criterion"], "score")
    return gaps.join(counts, on=keys, how="left").with_columns(
        pl.col("wins", "ties", "losses").fill_null(0)
    )


def _engines(ratings: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Best first, within each criterion."""
    keys = ["criterion", "engine"]
    won, tied, lost = pl.sum("wins"), pl.sum("ties"), pl.sum("losses")
    shares = pairs.group_by(keys).agg(wins_percent=100 * (won + tied / 2) / (won + tied + lost))
    return (
        _means(ratings, keys)
        .join(shares, on=keys, how="left")
        .sort("criterion", -pl.col("mean") * pl.col("_sign"), "engine")
    )


def _in_order(pairs: pl.DataFrame, ranked: pl.DataFrame) -> pl.DataFrame:
    """Each pair once, with its better engine first."""
    places = ranked.with_row_index("place")
    return (
        pairs.join(places, on=["criterion", "engine"])
        .join(places.rename({"engine": "other"}), on=["criterion", "other"])
        .filter(pl.col("place") < pl.col("place_right"))
        .sort("place", "place_right")
    )


def _breakdown(ratings: pl.DataFrame, name: str, key: str, ranked: pl.DataFrame) -> Table:
    means = _means(ratings, list(dict.fromkeys(["criterion", key, "engine"])))
    rows = means.join(ranked.with_row_index("_place"), on=ranked.columns, nulls_equal=True)
    columns = [CRITERION, *columns_for(key, "engine"), *_FIGURES]
    rows = rows.sort("criterion", key, "_place", nulls_last=True)
    return tabulate(name, f"Ratings by {key.replace('_', ' ')}", columns, rows)


def _raters(ratings: pl.DataFrame) -> Table:
    rows = (
        ratings.filter(pl.col("rater").is_not_null() & ~pl.col("_twin"))
        .group_by("criterion", "rater")
        .agg(ratings=pl.len(), mean=_SCORE.mean(), sd=_SCORE.std())
        .sort("criterion", "rater")
    )
    spread = Column("sd", "SD", digits=2, help="The sample standard deviation of their ratings.")
    columns = [CRITERION, *columns_for("rater"), _RATINGS, _MEAN, spread]
    return tabulate("raters", "How each rater scores", columns, rows, detail=True)


def _for_agreement(ratings: pl.DataFrame, duels: pl.DataFrame) -> pl.DataFrame:
    """A rank means nothing without the others, so ranks are compared duel by duel."""
    is_rank, about = pl.col("criterion").is_in(RANKS), ("criterion", "document", "rater")
    scores = ratings.filter(~is_rank & ~pl.col("_twin")).select(
        *about, unit=pl.struct("_segment", "engine").hash(), value="score", grade="_grade"
    )
    ranks = duels.filter(is_rank & (pl.col("engine") < pl.col("other"))).select(
        *about,
        unit=pl.struct("_segment", "engine", "other").hash(),
        value="outcome",
        grade="outcome",
    )
    return pl.concat([scores, ranks]).sort("criterion", maintain_order=True)


def _findings(engines: pl.DataFrame, pairs: pl.DataFrame) -> Iterator[Notice]:
    for rows in engines.partition_by("criterion"):
        best, *others = (rows.drop_nulls("engine") if rows["engine"].count() else rows).to_dicts()
        on = Label(best["criterion"])
        mean = f"{best['mean']:z.2f}{interval(best['low'], best['high'])}"
        if not others:
            yield Notice("mean", "Mean {on} is {mean}.", on=on, mean=mean)
            continue
        first, second = Label(best["engine"]), Label(others[0]["engine"])
        if best["mean"] == others[0]["mean"]:
            said = "On {on}, {first:q} and {second:q} tie at {mean}."
            yield Notice("tie", said, on=on, first=first, second=second, mean=mean)
            continue
        lead = intervals.lead(pairs.filter(criterion=on), first, second, best["_sign"] > 0)
        said = "On {on}, {first:q} is best, with a mean of {mean}. {lead}"
        yield Notice("best", said, on=on, first=first, mean=mean, lead=lead)
        by_z = rows.sort(-pl.col("z") * pl.col("_sign"), nulls_last=True, maintain_order=True)
        if best["z"] is not None and abs(by_z["z"][0] - best["z"]) > 1e-9:
            said = "With each rater's strictness taken out, {engine:q} is best on {on} instead."
            yield Notice("best by z", said, engine=Label(by_z["engine"][0]), on=on)


def _basis(ratings: pl.DataFrame) -> Notice:
    raters, segments = ratings["rater"].drop_nulls().n_unique(), ratings["_segment"].n_unique()
    said = "This rests on {n:#rating} of {segments:#segment}"
    said += " by {raters:#rater}." if raters else "."
    return Notice("basis", said, n=(~ratings["_twin"]).sum(), segments=segments, raters=raters)


def _charts(engines: pl.DataFrame) -> Iterator[Chart]:
    if not engines["engine"].count():
        chart = intervals.chart("Mean", "mean", higher_is_better=True)
        yield replace(chart, title="Mean rating", x="criterion", note="")
        return
    for name, sign in engines.select("criterion", "_sign").unique(maintain_order=True).rows():
        chart = intervals.chart(Notice("title", "Mean {of}", of=Label(name)), "mean", sign > 0)
        yield replace(chart, where={"criterion": Label(name)})
