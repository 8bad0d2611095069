"""Hands a bill's figures to the accounts, and to business systems."""

from collections.abc import Collection, Iterator
from decimal import Decimal
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

import polars as pl

from xliffeval.bands import tm_bands
from xliffeval.columns import LANGUAGES, decimals_of
from xliffeval.errors import UsageError
from xliffeval.files import PathLike, part_paths, replacing
from xliffeval.formats.analyses import Analysis, Category, Count, write_analysis
from xliffeval.formats.registry import writer_for
from xliffeval.notices import File, Notice
from xliffeval.result import Result, Row
from xliffeval.workflows.price.bill import grouped
from xliffeval.workflows.price.money import rounded
from xliffeval.workflows.price.paths import folder_of_files
from xliffeval.workflows.price.rates import BEST_MATCH
from xliffeval.workflows.price.tariffs import Work

_TABLES = (".xlsx", ".csv", ".tsv")
_DATES = ("first", "last", "date")
_PAYABLES = {
    **dict.fromkeys(("vendor", "job", "languages", *_DATES), pl.String()),
    # Headed `words`, payables that lie among deliveries would be read as a table of counts.
    "words_paid": pl.Float64(),
}
_AMOUNTS = ("work", "minimum_charge", "amount")
_ANALYSIS = ["vendor", "job", *LANGUAGES]
_FIGURES = itemgetter("category", "segments", "words", "chars")


def check_payables_name(path: PathLike) -> None:
    if Path(path).suffix.lower() not in _TABLES:
        said = f"--payables is {{file}}. End the name in {', '.join(_TABLES)}."
        raise UsageError(Notice("usage", said, file=File(path)))


def write_payables(result: Result, path: PathLike) -> None:
    """One row for each vendor and job that is paid. The amounts add up to the bill's totals."""
    days = {total["vendor"]: total["date"] for total in result["totals"]}
    jobs = [job for job in result["jobs"] if job["segments"]]
    rows = [
        job
        | {"date": days[job["vendor"]], "words_paid": job["words"]}
        | {"minimum_charge": job["amount"] - job["work"]}
        for job in jobs
    ]
    money = pl.Decimal(38, max((decimals_of(job["currency"]) for job in jobs), default=2))
    table = pl.DataFrame(
        rows, {**_PAYABLES, **dict.fromkeys(_AMOUNTS, money), "currency": pl.String}
    )
    suffix = Path(path).suffix.lower()
    entry = writer_for(suffix)
    assert entry and entry.write
    write = _write_workbook if suffix == ".xlsx" else entry.write
    with replacing(path, result.inputs) as stream:
        write(table, stream)


def _write_workbook(table: pl.DataFrame, stream: BinaryIO) -> None:
    """With dates that sort as dates, and each amount in its currency's decimals."""
    from xlsxwriter import Workbook

    with Workbook(stream, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("Payables")
        sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
        money = [book.add_format({"num_format": f"#,##{0:.{places}f}"}) for places in range(4)]
        rows = table.with_columns(pl.col(_DATES).str.to_date("%F")).to_dicts()
        for place, row in enumerate(rows, 1):
            for column, (key, value) in enumerate(row.items()):
                shown = money[decimals_of(row["currency"])] if key in _AMOUNTS else None
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(place, column, value, shown)
        sheet.autofilter(0, 0, table.height, table.width - 1)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 2, 24)
        sheet.set_column(3, table.width - 1, 17)


def write_analyses(work: Work, folder: PathLike, base: Path, inputs: Collection[Path]) -> None:
    """One file for each vendor, job and language pair."""
    groups = grouped(_counts(work), *_ANALYSIS)
    names = [
        " ".join(filter(None, (vendor, job, source and target and f"{source}_{target}"))) or "all"
        for vendor, job, source, target in groups
    ]
    paths = part_paths(Path(folder) / "Analyze Files.xml", names)
    if stale := sorted(set(Path(folder).glob("Analyze Files-*.xml")) - set(paths)):
        said = "{files} is of another bill, and could be imported with these. Choose a new folder."
        raise UsageError(Notice("usage", said, files=list(map(File, stale))))
    for path, ((vendor, job, source, target), rows) in zip(paths, groups.items(), strict=True):
        shared = folder_of_files({row["file"] for row in rows}, base)
        counts = [Count(row["file"].removeprefix(shared), target, *_FIGURES(row)) for row in rows]
        with replacing(path, inputs) as stream:
            write_analysis(Analysis(counts, source, job, vendor), stream)


def _counts(work: Work) -> Iterator[Row]:
    by_word = [key for key, own in work.used.items() if own.terms.unit == "word"]
    words = pl.when(pl.col("_agreement").is_in(by_word)).then("_quantity").otherwise("words")
    is_match = pl.col("band").str.contains(r"^\d")
    groups = (
        work.rows.lazy()
        .filter("_paid")
        .drop_nulls("_agreement")
        .group_by(
            *_ANALYSIS,
            *("file", "_agreement", "band"),
            exact=pl.when(is_match, pl.col("_match") >= 100).then(
                pl.col("_match").clip(100, BEST_MATCH)
            ),
        )
        .agg(
            segments=pl.col("_segments").sum(), words=words.sum(), chars=pl.col("_characters").sum()
        )
        .sort(*_ANALYSIS, "file", "band", "exact")
    )
    for row in groups.collect().to_dicts():
        edges = work.agreements[row["_agreement"]].terms.edges
        if row["exact"]:
            category = Category("tm", row["exact"], row["exact"])
        elif (low := tm_bands(edges).get(row["band"])) is not None:
            category = Category("tm", low, min(edge for edge in (*edges, 100) if edge > low) - 1)
        else:
            category = Category(row["band"])
        yield row | {
            "category": category,
            "words": float(rounded(Decimal(f"{row['words']:.9f}"), 2)),
        }
