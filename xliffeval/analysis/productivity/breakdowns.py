"""The same figures by engine, by month, and by any column of the user's choice."""

from collections.abc import Sequence

import polars as pl

from xliffeval.analysis.adjustment import adjusted_gain, adjusted_rates, cells
from xliffeval.analysis.figures import figures, with_keys
from xliffeval.analysis.gains import timed
from xliffeval.analysis.productivity.columns import ADJUSTED, figure_columns
from xliffeval.errors import UsageError
from xliffeval.glossary import terms
from xliffeval.result import Chart, Column, Result, counted, tabulate
from xliffeval.settings import Settings

_TRENDS = {"engine": "engines", "language_pair": "languages", "translator": "translators"}


def add_groups(result: Result, table: pl.DataFrame, by: Sequence[str], settings: Settings) -> None:
    table, keys = with_keys(table, by)
    keys = [key for key in keys if key != "band"]
    if not keys:
        return
    columns = figure_columns(pem=settings.pem)
    if taken := {*keys} & {*(column.key for column in columns), "seconds", "rows", "variance"}:
        raise UsageError(f"--by {taken.pop()} is a figure. Group by a label, such as engine.")
    title = f"By {' and '.join(keys).replace('_', ' ')}"
    rows = figures(table, keys, settings)
    result.tables.insert(1, tabulate("groups", title, [*terms(*keys, "band"), *columns], rows))
    if "month" in keys:
        _add_trends(result, table, settings)


def _add_trends(result: Result, table: pl.DataFrame, settings: Settings) -> None:
    undated = table.select((pl.col("_delivered") & pl.col("month").is_null()).sum()).item()
    if undated:
        result.warnings.append(f"{counted(undated, 'segment')} have no date, and so no month.")
    table, _ = with_keys(table, ["language_pair"])
    for key, plural in _TRENDS.items():
        rows = figures(table, [key, "month"], settings).filter(band="mt")
        name, title = f"{plural}_by_month", f"MT by {key.replace('_', ' ')} and month"
        columns = [*terms(key, "month"), *figure_columns(pem=settings.pem)]
        result.tables.append(tabulate(name, title, columns, rows, detail=key == "translator"))
        if rows["month"].drop_nulls().n_unique() > 1:
            result.charts += [
                Chart(f"{title}: {terms(score)[0].title}", "lines", name, "month", [score], key)
                for score in ("ter", "gain")
                if rows[score].count()
            ]
    months = figures(table, ["month"], settings).filter(band="mt").drop_nulls(["month", "ter"])
    if months.height > 1:
        first, last = months.row(0, named=True), months.row(-1, named=True)
        result.findings.append(
            f"MT's TER went from {first['ter']:.1f} in {first['month']} to {last['ter']:.1f} in "
            f"{last['month']}. Texts and people change too, so this alone does not rate an engine."
        )


def add_engines(result: Result, table: pl.DataFrame, settings: Settings) -> None:
    """Only where there are several to compare."""
    is_mt = (pl.col("band") == "mt") & pl.col("engine").is_not_null()
    mt = table.lazy().filter("_delivered", is_mt)
    if mt.select(pl.col("engine").n_unique()).collect(engine="in-memory").item() < 2:
        return
    # The prefix keeps an engine that is called "scratch" apart from the band.
    level = pl.when(is_mt).then("mt " + pl.col("engine")).when(band="scratch").then("band")
    times = cells(timed(table), level, "_seconds", "words").drop_nulls("level")
    ter = adjusted_rates(cells(mt, pl.col("engine"), "_ter_edits", "_reference_words"))
    rows = figures(table, ["engine"], settings).filter(is_mt).to_dicts()
    for row in rows:
        row["gain_adjusted"] = adjusted_gain(times, f"mt {row['engine']}")
        row["ter_adjusted"] = ter[row["engine"]] * 100 if row["engine"] in ter else None
    adjusted_ter = Column(
        "ter_adjusted", "Adjusted TER", digits=1, help="TER, allowing for who did which document."
    )
    columns = [*terms("engine"), *figure_columns(ADJUSTED, adjusted_ter, pem=settings.pem)]
    result.tables.append(tabulate("engines", "MT by engine", columns, rows))
    if ter:
        best, worst = min(ter, key=ter.__getitem__), max(ter, key=ter.__getitem__)
        result.findings.append(
            f"Allowing for who edited which document, “{best}” needed the least editing (TER "
            f"{ter[best] * 100:.1f}) and “{worst}” the most ({ter[worst] * 100:.1f})."
        )
    elif any(row["scored"] for row in rows):
        result.findings.append(
            "The engines cannot be ranked: they were not used on the same documents and by the "
            "same people, so a difference may be the texts' or the translators'."
        )
