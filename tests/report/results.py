"""Results made by hand, so that the renderers' tests depend on no analysis."""

from io import BytesIO

import polars as pl

from xliffeval.columns import Column, columns_for
from xliffeval.result import Chart, Mark, Result, tabulate

MARKUP = '</script><img src=x onerror="document.title=1">&amp;<!--'
FORMULA = '=HYPERLINK("x")+1'
RUNS = "<r><t>&</t></r>"
AWKWARD = [MARKUP, FORMULA, RUNS, "Bands!A1", "{=1+1}", "mailto:a", "a_x0041_b"]


def written(renderer, result):
    renderer.write(result, stream := BytesIO())
    return stream.getvalue()


def charted(kind, rows, *, x="translator", y=("gain",), **chart):
    columns = [
        *columns_for("translator", "band", "fms", "gain", "wph"),
        Column("low", "Low", "percent"),
        Column("high", "High", "percent"),
    ]
    table = tabulate("figures", "Figures", columns, rows)
    return Result("Title", tables=[table], charts=[Chart("Chart", kind, "figures", x, y, **chart)])


def with_everywhere(text):
    """A result that has this text in every place where a user's can end up."""
    columns = [Column("translator", text, "person", help=text), Column("gain", text, help=text)]
    table = tabulate("people", text, columns, [{"translator": text, "gain": 1}], note=text)
    charts = [
        Chart(text, kind, "people", x, ["gain"], "translator", marks=[Mark("y", 1, text)])
        for kind, x in [("bars", "translator"), ("lines", "translator"), ("lines", "gain")]
    ]
    names = ("file", "id", "source", "suggestion", "translator", "comments", text)
    segments = pl.DataFrame({name: [text, "b"] for name in names} | {"target": [f"{text} x", "b"]})
    return Result(text, [text], [table], charts, [text], [text], [text], {text: text}, segments)
