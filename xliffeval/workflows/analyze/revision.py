"""How much of each translator's work their revisers changed."""

from collections.abc import Sequence

import polars as pl

from xliffeval.columns import COLUMNS, Column, columns_for
from xliffeval.intake.history.revisions import revised_rows
from xliffeval.notices import Notice, Person
from xliffeval.result import Chart, Result, tabulate
from xliffeval.stats.figures import DERIVED, known_sum, natural, rate_per

_FIGURES = [
    *columns_for("segments", "words"),
    Column("changed", "Changed", help="The segments that the reviser changed."),
    Column("changed_share", "Share changed", "percent", help="Of the segments that were revised."),
    Column("ter", "TER", digits=1, help="The reviser's word edits per 100 words. Lower is better."),
]
_SUMS = {
    "segments": pl.len(),
    "words": known_sum(pl.col("words")),
    "changed": known_sum(pl.col("changed")),
    "changed_share": pl.mean("changed") * 100,
    "ter": rate_per(100, "edits", "reference_words"),
}
_REVISER = Column("reviser", "Reviser", "person")
_NOTE = "Against the translator's own text. Revision enters no edit rate or gain of MT."


def add_revision(result: Result, table: pl.DataFrame, by_month: bool) -> None:
    rows = revised_rows(table)
    pairs = _figures(rows, ["translator", "reviser"])
    columns = [COLUMNS["translator"], _REVISER, *_FIGURES]
    result.tables.append(tabulate("revision", "What revisers changed", columns, pairs, _NOTE))
    if rows.is_empty():
        return
    result.findings.append(_on_revision(rows))
    if by_month:
        who = "vendor" if rows["vendor"].count() else "translator"
        months = _figures(rows.with_columns(month=DERIVED["month"]), [who, "month"])
        name, title = "revision_by_month", f"Revision by {who} and month"
        columns = [*columns_for(who, "month"), *_FIGURES]
        result.tables.append(tabulate(name, title, columns, months, _NOTE))
        if months["month"].drop_nulls().n_unique() > 1 and months["ter"].count():
            result.charts.append(Chart(f"{title}: TER", "lines", name, "month", ["ter"], who))


def _figures(rows: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    return rows.group_by(keys).agg(**_SUMS).sort(natural(*keys), nulls_last=True)


def _on_revision(rows: pl.DataFrame) -> Notice:
    # A row whose earlier text is unknown is not known to be unchanged.
    overall = rows.select(**_SUMS, compared=pl.col("changed").count()).row(0, named=True)
    if overall["ter"] is None:
        said = (
            "{segments:#segment} went through revision, but the files do not hold the translators' "
            "own text. Add the files as the translators delivered them."
        )
        return Notice("revision", said, **overall)
    said = (
        "Revisers changed {changed:,} of {compared:#segment} that they worked on, with "
        "{ter:.1f} edits per 100 words."
    )
    people = _figures(rows, ["translator"]).drop_nulls(["translator", "ter"]).sort("ter")
    if people["ter"].n_unique() < 2:
        return Notice("revision", said, **overall)
    said += " They changed most in the work of {who:q} ({most:.1f})."
    most = people.row(-1, named=True)
    return Notice("revision", said, who=Person(most["translator"]), most=most["ter"], **overall)
