"""What edit rates alone do not show: TM against MT, the cost of tags, and under-editing."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median

import polars as pl

from xliffeval.columns import Column, columns_for
from xliffeval.notices import Notice, Person
from xliffeval.result import Chart, Result, Row, tabulate
from xliffeval.settings import PAPER_OUTLIERS, outlier_limits
from xliffeval.stats.evidence import pace
from xliffeval.stats.figures import edit_rates, natural
from xliffeval.stats.paces import timed, words_per_hour
from xliffeval.workflows.analyze.columns import UNEDITED, speed

_ENOUGH_FOR_SIGNS = 20
_ENOUGH_FOR_A_FINDING = 10
_DIFFERENCE = Column("difference", "MT against TM", "percent", 1, "Below 0, MT is the slower one.")


def add_equal_editing(result: Result, table: pl.DataFrame, estimated: bool) -> None:
    """The paper's Figures 7 and 8: the same amount of editing, from a TM match and from MT."""
    fms, is_mt = pl.col("fms"), pl.col("band") == "mt"
    is_tm = (pl.col("origin") == "tm") & (pl.col("band") != "repetition")
    editing = (
        pl.when(fms == 100, is_mt | (is_tm & (pl.col("match") >= 100)))
        .then(pl.lit("unedited"))
        .when(fms.is_between(75, 84), is_mt | (is_tm & pl.col("match").is_between(75, 84)))
        .then(pl.lit("FMS 75-84"))
    )
    keys = ["editing", "translator"]
    work = timed(table).with_columns(editing=editing).drop_nulls("editing")
    tm = work.filter(~is_mt).group_by(keys).agg(tm_wph=words_per_hour(), tm_segments=pl.len())
    mt = work.filter(is_mt).group_by(keys).agg(mt_wph=words_per_hour(), mt_segments=pl.len())
    rows = (
        tm.join(mt, on=keys, nulls_equal=True)
        .with_columns(difference=(pl.col("mt_wph") / pl.col("tm_wph") - 1) * 100)
        .with_columns(estimated=estimated)
        .sort(pl.col("editing") != "unedited", *natural("translator"), nulls_last=True)
        .collect(engine="in-memory")
    )
    columns = [
        Column("editing", "Editing", "label"),
        *columns_for("translator"),
        Column("tm_segments", "TM segments"),
        speed("tm_wph", "TM words/h"),
        Column("mt_segments", "MT segments"),
        speed("mt_wph", "MT words/h"),
        replace(_DIFFERENCE, estimate="estimated"),
        *columns_for("estimated"),
    ]
    note = "Unedited MT against unedited 100% matches; MT at FMS 75-84 against such 75-84% matches."
    title = "TM against MT at equal editing"
    result.tables.append(tabulate("equal_editing", title, columns, rows, note, detail=True))
    speeds = ["tm_wph", "mt_wph"]
    for (name,), group in rows.group_by("editing", maintain_order=True):
        chart = Chart(f"{title}: {name}", "bars", "equal_editing", "translator", speeds)
        result.charts.append(replace(chart, where={"editing": name}, y_title="Words per hour"))
        if min(group["tm_segments"].sum(), group["mt_segments"].sum()) >= _ENOUGH_FOR_A_FINDING:
            result.findings.append(_on_equal_editing(name, group["difference"].to_list()))


def _on_equal_editing(editing: str, differences: list[float]) -> Notice:
    # One person with two quick segments would sway a mean.
    typical = median(differences)
    alike = sum((difference < 0) == (typical < 0) for difference in differences)
    said = "At equal editing (FMS 75-84), MT was {pace} than TM matches"
    if editing == "unedited":
        said = "Checking MT that needed no edit was {pace} than checking 100% matches"
    said += " at the median. It went that way for {alike:,} of {people:#translator}."
    return Notice("equal_editing", said, pace=pace(typical), alike=alike, people=len(differences))


def add_tag_cost(result: Result, table: pl.DataFrame) -> None:
    """Rows where only tags were edited, against the same person's unedited rows of that band."""
    only_tags = pl.col("_tags_only")
    # A few seconds a row are finer than timestamps can tell.
    rows = timed(table).filter(~pl.col("_estimated"), only_tags | (pl.col("fms") == 100))
    seconds, words = pl.col("_seconds"), pl.col("words")
    usual = (seconds.filter(~only_tags).sum() / words.filter(~only_tags).sum()).fill_nan(None)
    extra = seconds - words * usual.over("translator", "band").fill_null(usual.over("translator"))
    cost = (
        rows.with_columns(extra=extra)
        .filter(only_tags)
        .select(segments=pl.len(), seconds=seconds.sum(), extra_seconds=pl.mean("extra"))
        .filter(pl.col("segments") > 0)
        .collect(engine="in-memory")
    )
    columns = [
        *columns_for("segments", "seconds"),
        Column("extra_seconds", "Extra seconds each", digits=1, help="Over an unedited segment."),
    ]
    result.tables.append(tabulate("tag_cost", "Edits to tags alone", columns, cost, detail=True))
    if cost.drop_nulls().filter(pl.col("segments") >= 5).height:
        said = (
            "In {segments:#segment} only tags were edited. On average that took "
            "{extra_seconds:+.1f} seconds against an unedited segment as long."
        )
        result.findings.append(Notice("tag_cost", said, **cost.row(0, named=True)))


def add_under_editing(result: Result, table: pl.DataFrame) -> None:
    """Compares each translator's MT edits with their colleagues' in the same language."""
    keys = ["target_lang", "translator"]
    mt = table.lazy().filter("_delivered", pl.col("band") == "mt", pl.col("fms").is_not_null())
    unread = pl.col("seconds") < pl.col("words") * outlier_limits(PAPER_OUTLIERS)[0]
    rushed = mt.group_by(keys).agg(
        rushed=(unread & (pl.col("fms") == 100)).filter(unread.is_not_null()).mean() * 100
    )
    people = edit_rates(mt, keys).join(rushed.collect(), on=keys, nulls_equal=True)
    rows = people.sort("target_lang", *natural("translator"), nulls_last=True).to_dicts()
    judged = [row for row in rows if row["segments"] >= _ENOUGH_FOR_SIGNS]
    for row in judged:
        others = [o for o in judged if o is not row and o["target_lang"] == row["target_lang"]]
        row["signs"] = "; ".join(_signs(row, others)) or None
    columns = [
        *columns_for("translator", "target_lang", "segments", "ter"),
        UNEDITED,
        Column("rushed", "Rushed", "percent", help="MT confirmed unedited, too fast to be read."),
        Column("signs", "Signs", "label"),
    ]
    note = "Signs are a reason to read a sample, not proof: the MT may simply have been good."
    result.tables.append(
        tabulate("under_editing", "Signs of under-editing", columns, rows, note, detail=True)
    )
    if flagged := [row for row in judged if row["signs"]]:
        who, *more = (Person(row["translator"] or "?") for row in flagged)
        said = "{who:q} may be under-editing MT: {signs}. "
        said += "So may {more:q}. Read a sample." if more else "Read a sample."
        notice = Notice("under_editing", said, who=who, more=more, signs=flagged[0]["signs"])
        result.findings.append(notice)


def _signs(row: Row, others: list[Row]) -> Iterator[str]:
    if (row["rushed"] or 0) >= 10:
        yield f"{row['rushed']:.0f}% was confirmed unedited and too fast to be read"
    rates = [other["ter"] for other in others if other["ter"] is not None]
    if rates and row["ter"] is not None and row["ter"] < median(rates) / 2:
        yield f"TER {row['ter']:.0f} against the others' {median(rates):.0f}"
    if others and row["unedited"] >= (usual := median(o["unedited"] for o in others)) + 30:
        yield f"{row['unedited']:.0f}% left unedited against the others' {usual:.0f}%"
