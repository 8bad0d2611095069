"""The same figures by engine, by month, and by any column of the user's choice."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from xliffeval.columns import COLUMNS, Column, columns_for, refuse_figures
from xliffeval.notices import Label, Notice
from xliffeval.result import Chart, Result, Row, tabulate
from xliffeval.settings import Settings
from xliffeval.stats.adjustment import adjusted_gain, adjusted_rates, cells
from xliffeval.stats.figures import figures, with_keys
from xliffeval.stats.paces import MIN_SEGMENTS, timed
from xliffeval.workflows.analyze.columns import ADJUSTED, figure_columns

_TRENDS = {"engine": "engines", "language_pair": "languages", "translator": "translators"}
_OURS = {*COLUMNS, "month"}
_IS_MT = (pl.col("band") == "mt") & pl.col("engine").is_not_null()
_ADJUSTED_TER = Column(
    "ter_adjusted", "Adjusted TER", digits=1, help="TER, allowing for who did which document."
)


def add_groups(result: Result, table: pl.DataFrame, by: Sequence[str], settings: Settings) -> None:
    table, keys = with_keys(table, by)
    keys = [key for key in keys if key != "band"]
    if not keys:
        return
    columns = figure_columns(pem=settings.pem, pooled=_pools(table, keys))
    refuse_figures(keys, [*(column.key for column in columns), "seconds", "estimated_seconds"])
    names = " and ".join(keys).replace("_", " ")
    title = Notice("title", "By {keys}", keys=names if {*keys} <= _OURS else Label(names))
    rows = figures(table, keys, settings)
    # What was asked for takes the place of the translators' table in the summary.
    result.tables = [
        replace(t, detail=True) if t.name == "translators" else t for t in result.tables
    ]
    result.tables.insert(
        1, tabulate("groups", title, [*columns_for(*keys, "band"), *columns], rows)
    )
    if "month" in keys:
        _add_trends(result, table, settings)


def _pools(table: pl.DataFrame, keys: Sequence[str]) -> bool:
    """A group's speed may be several people's."""
    people = table["translator"].filter(table["_seconds"].is_not_null())
    return "translator" not in keys and people.n_unique() > 1


def _add_trends(result: Result, table: pl.DataFrame, settings: Settings) -> None:
    undated = table.select((pl.col("_delivered") & pl.col("month").is_null()).sum()).item()
    if undated:
        said = "There is no date, and so no month, for {rows:#segment}."
        result.warnings.append(Notice("undated", said, rows=undated))
    table, _ = with_keys(table, ["language_pair"])
    for key, plural in _TRENDS.items():
        rows = figures(table, [key, "month"], settings).filter(band="mt")
        name, title = f"{plural}_by_month", f"MT by {key.replace('_', ' ')} and month"
        records, adjusted = rows.to_dicts(), []
        if key == "engine":
            adjusted = [ADJUSTED, _ADJUSTED_TER]
            for month in rows["month"].unique():
                work = table.filter(pl.col("month").eq_missing(month))
                _adjust([row for row in records if row["month"] == month], work)
        shown = figure_columns(*adjusted, pem=settings.pem, pooled=_pools(table, [key]))
        columns = [*columns_for(key, "month"), *shown]
        # With one engine or language pair, this would only repeat the table by month.
        detail = key == "translator" or rows[key].n_unique() < 2
        result.tables.append(tabulate(name, title, columns, records, detail=detail))
        if rows["month"].drop_nulls().n_unique() > 1:
            result.charts += [
                Chart(
                    f"{title}: {columns_for(score)[0].title}", "lines", name, "month", [score], key
                )
                for score in ("ter", "gain")
                if rows[score].count()
            ]
    months = figures(table, ["month"], settings).filter(band="mt").drop_nulls(["month", "ter"])
    if months.height > 1:
        said = (
            "MT's TER went from {first[ter]:.1f} in {first[month]} to {last[ter]:.1f} in "
            "{last[month]}. Texts and people change too, so this alone does not rate an engine."
        )
        first, *_, last = months.select("month", "ter").to_dicts()
        result.findings.append(Notice("trend", said, first=first, last=last))


def add_engines(result: Result, table: pl.DataFrame, settings: Settings) -> None:
    """Only where there are several to compare."""
    if table.select(pl.col("engine").filter("_delivered", _IS_MT).n_unique()).item() < 2:
        return
    rows = figures(table, ["engine"], settings).filter(_IS_MT).to_dicts()
    _adjust(rows, table)
    shown = figure_columns(ADJUSTED, _ADJUSTED_TER, pem=settings.pem, pooled=_pools(table, []))
    columns = [*columns_for("engine"), *shown]
    result.tables.append(tabulate("engines", "MT by engine", columns, rows))
    ter = {row["engine"]: row["ter_adjusted"] for row in rows if row["ter_adjusted"] is not None}
    if len({round(rate, 1) for rate in ter.values()}) > 1:
        best, worst = min(ter, key=ter.__getitem__), max(ter, key=ter.__getitem__)
        few = any(row["scored"] < MIN_SEGMENTS for row in rows if row["engine"] in (best, worst))
        said = (
            "Allowing for who edited which document, the engine {best:q} needed the least editing "
            "(TER {least:.1f}) and {worst:q} the most ({most:.1f})."
        ) + (" This rests on little data." if few else "")
        values = {"least": ter[best], "most": ter[worst]}
        notice = Notice("engines", said, best=Label(best), worst=Label(worst), **values)
        result.findings.append(notice)
    elif not ter and sum(row["ter"] is not None for row in rows) > 1:
        said = (
            "The engines cannot be ranked: they were not used on the same documents and by the "
            "same people, so a difference may be the texts' or the translators'."
        )
        result.findings.append(Notice("engines", said))


def _adjust(engines: Sequence[Row], work: pl.DataFrame) -> None:
    """Gives each engine's row the figures that allow for who did which of these documents."""
    # The prefix keeps an engine that is called "scratch" apart from the band.
    level = pl.when(_IS_MT).then("mt " + pl.col("engine")).when(band="scratch").then("band")
    times = {
        kind: cells(timed(work).filter(_estimated=kind), level, "_seconds", "words")
        for kind in {row["estimated"] for row in engines} - {None}
    }
    mt = work.lazy().filter("_delivered", _IS_MT)
    ter = adjusted_rates(cells(mt, pl.col("engine"), "_ter_edits", "_reference_words"))
    for row in engines:
        if row["estimated"] in times:
            row["gain_adjusted"] = adjusted_gain(times[row["estimated"]], f"mt {row['engine']}")
        row["ter_adjusted"] = ter[row["engine"]] * 100 if row["engine"] in ter else None
