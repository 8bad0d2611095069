"""From a sheet as people lay it out to a table: titles, gaps, repeated headers and totals go."""

import polars as pl

from xliffeval.errors import InputError
from xliffeval.formats.interface import Reading
from xliffeval.formats.tables.cells import EMPTY, ROW
from xliffeval.formats.tables.headers import HEADER_WITHIN, find_header, name_columns
from xliffeval.formats.tables.numbers import Point
from xliffeval.formats.tables.values import typed
from xliffeval.notices import Notice
from xliffeval.segment import TEXTS

MAX_COLUMNS = 2000
MAX_CELLS = 100_000_000

_TOTAL = (
    r"(?i)^\s*((grand |sub-? ?)?total(s|e|es|en)?|sum(me|a|ma)?|gesamt(summe|ergebnis)?|totaal"
    r"|average|mean|итого|合計|合计)\s*(\(.*\))?:?\s*$"
)
_MAX_NOTES = 3
_FIGURE = r"^[\s\d.,:%+'’=-]*$"


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        said = (
            "the table spans {rows:,} rows and {columns:,} columns, past the limit of "
            f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. Delete stray cells, or split it."
        )
        raise InputError(Notice("too-large", said, rows=rows, columns=columns))


def from_grid(grid: pl.DataFrame, reading: Reading, point: Point) -> pl.DataFrame:
    """The typed table in a grid of strings whose first row is the sheet's row 1."""
    names = grid.columns
    cells = pl.col(names)
    grid = grid.with_columns(cells.replace("", None)).with_row_index(ROW, 1)
    if names:
        grid = grid.filter(pl.any_horizontal(cells.str.contains(r"\S")))
    if not names or grid.is_empty():
        raise InputError(EMPTY)
    _, at = find_header(grid.select(names).head(HEADER_WITHIN).rows(), reading)
    header = grid.select(names).row(at)
    body = grid.slice(at + 1)
    if sum(map(bool, header)) > 1:
        repeats = pl.all_horizontal(
            pl.col(name).str.strip_chars("\ufeff ").eq_missing(title and title.strip())
            for name, title in zip(names, header, strict=True)
        )
        body = body.filter(~repeats)
    table = name_columns(header, [body[name] for name in names], body[ROW], reading)
    table = _without(table, _is_units(table) | _is_total(table) | _is_footer(table), reading)
    table = typed(table, reading, point)
    return _without(table, _is_sum(table), reading).drop(ROW)


def _has_text(table: pl.DataFrame) -> pl.Expr:
    return pl.any_horizontal(False, *(pl.col(n).is_not_null() for n in TEXTS if n in table))


def _is_units(table: pl.DataFrame) -> pl.Expr:
    """A row under the header with nothing but "(s)" or "%". "ms" stays, and is refused."""
    cells = pl.exclude(ROW)
    unit = cells.str.contains(r"(?i)^\s*[(\[]?(-|s|secs?|seconds|%|words|count)[)\]]?\s*$")
    first = pl.col(ROW) == pl.col(ROW).min()
    return first & pl.all_horizontal(unit.fill_null(True)) & ~_has_text(table)


def _is_total(table: pl.DataFrame) -> pl.Expr:
    """A row of figures labelled "Total". In a text column the word may be a real segment."""
    labels = [name for name in table.columns if name not in (ROW, *TEXTS)][:3]
    if not labels or table.width < 3:
        return pl.lit(False)
    labelled = pl.any_horizontal(pl.col(labels).str.contains(_TOTAL))
    if not table.select(labelled.any()).item():
        return pl.lit(False)
    worded = pl.sum_horizontal(~pl.exclude(ROW).str.contains(_FIGURE))
    return (labelled & (worded == 1) & ~_has_text(table)).fill_null(False)


def _is_footer(table: pl.DataFrame) -> pl.Expr:
    """Notes under the table, such as "Exported on 3 May", alone in the first column."""
    first, *others = table.columns[1:]
    if not others:
        return pl.lit(False)
    note = pl.col(first).str.contains(r"\pL.*[ :]|^```$")
    alone = pl.all_horizontal(pl.col(others).is_null()) & note
    trailing = alone.reverse().cum_min().reverse()
    if first not in TEXTS:
        return trailing & ~trailing.all()
    # Sources that await translation stand alone too, so notes are few, and unlike all above them.
    notes = (trailing & (pl.col(ROW).diff() > 1)).fill_null(False).cum_max()
    untranslated = pl.all_horizontal(pl.col(others).is_null()) & ~notes
    return notes & (notes.sum() <= _MAX_NOTES) & ~untranslated.any()


def _is_sum(table: pl.DataFrame) -> pl.Expr:
    """A last row that adds up the words or seconds above it, and describes no segment."""
    if table.height < 3:
        return pl.lit(False)
    last, above = table.tail(1), table.head(-1)
    sums = [name for name in ("words", "seconds") if name in table and last[name][0]]
    strings = [name for name, kind in table.schema.items() if kind == pl.String]
    filled = [name for name in strings if last[name][0] is not None]
    labels = [name for name in filled if last[name].str.contains(_TOTAL)[0]]
    figures = [name for name in filled if last[name].str.contains(_FIGURE)[0]]
    usual = [name for name in strings if name not in filled and not above[name].has_nulls()]
    is_sum = (
        sums
        and all(table.schema[name].is_numeric() for name in sums)
        and all(abs(last[name][0] - above[name].sum()) < 0.051 for name in sums)
        and len(labels) <= 1
        and len(labels) + len(figures) == len(filled)
        and (labels or (usual and "id" not in filled))
    )
    return pl.col(ROW) == last[ROW][0] if is_sum else pl.lit(False)


def _without(table: pl.DataFrame, unwanted: pl.Expr, reading: Reading) -> pl.DataFrame:
    rows = table.filter(unwanted)[ROW]
    if rows.is_empty():
        return table
    said = "Left out as totals, units or notes: {noun} {rows}."
    noun = "rows" if len(rows) > 1 else "row"
    reading.warnings.append(Notice("totals", said, noun=noun, rows=rows.to_list()))
    return table.filter(~unwanted)
