"""What the terminal, the page and the workbook all say alike."""

from dataclasses import replace
from datetime import datetime
from io import BytesIO

import openpyxl
import polars as pl
import pytest
from lxml.html import fromstring

from tests.report.results import charted, written
from xliffeval.columns import Column, columns_for, interval_columns
from xliffeval.report import colours, html, xlsx
from xliffeval.report.plots import plots
from xliffeval.report.redact import redact
from xliffeval.report.terminal import print_result
from xliffeval.result import Chart, Result, Table, tabulate
from xliffeval.spoken import band_name, coverage


def workbook_text(result):
    """What is on view, with each number after its format."""
    sheets = openpyxl.load_workbook(BytesIO(written(xlsx, result)))
    cells = (
        cell
        for sheet in sheets
        if sheet.sheet_state == "visible"
        for row in sheet.rows
        for cell in row
        if cell.value is not None and not sheet.column_dimensions[cell.column_letter].hidden
    )
    return " ".join(("≈" if "≈" in c.number_format else "") + str(c.value) for c in cells)


def page_text(result):
    document = fromstring(written(html, result).decode())
    return " ".join(document.xpath("//header//text() | //main//text()[not(parent::script)]"))


@pytest.fixture(params=["terminal", "html", "xlsx"])
def shown(request, capsys):
    def terminal_text(result):
        print_result(result)
        return capsys.readouterr().out

    return {"terminal": terminal_text, "html": page_text, "xlsx": workbook_text}[request.param]


def test_what_is_covered_comes_first_and_only_four_findings_before_the_tables(shown):
    rows = pl.DataFrame(
        {
            "file": ["/home/me/a.xlf", "/home/me/b.xlf"],
            "source_lang": "en",
            "target_lang": "de",
            "translator": "Anna",
            "modified": [datetime(2026, 5, 2), datetime(2026, 5, 9)],
            "words": [1000.0, 234.0],
        }
    )
    table = tabulate("bands", "The first table", columns_for("words"), [{"words": 1}])
    text = shown(Result("Title", [f"Point {n}." for n in range(1, 7)], [table], working=rows))
    parts = ["a.xlf, b.xlf", "en > de", "Anna", "2026-05-02 to 2026-05-09", "1,234 in 2 segments"]
    parts += ["Point 1.", "Point 4.", "The first table", "Point 5.", "Point 6."]
    assert [text.index(part) for part in parts] == sorted(text.index(part) for part in parts)


def test_a_revised_segment_is_covered_once():
    rows = {"translator": ["Anna", "Rita"], "stage": ["translation", "revision"], "words": 5.0}
    assert coverage(pl.DataFrame(rows)) == {
        "Translator": "Anna",
        "Reviser": "Rita",
        "Words": "5 in 1 segment",
    }


def test_a_vendor_who_stands_in_for_a_missing_name_is_no_further_translator():
    rows = {"translator": ["Anna", "Acme"], "vendor": ["Brio", "Acme"]}
    assert coverage(pl.DataFrame(rows)) == {
        "Vendors": "Brio, Acme",
        "Translator": "Anna",
    }


def test_a_bill_says_which_files_and_languages_it_covers(shown):
    rows = pl.DataFrame({"file": ["may/a.xlf"], "source_lang": "en", "target_lang": "de"})
    text = shown(Result("Bill", ["Owed."], facts={"Vendor": "Acme"}, total="1 EUR", working=rows))
    assert text.index("Acme") < text.index("a.xlf") < text.index("en > de") < text.index("Owed.")


def test_a_rough_interval_is_withheld_and_an_estimate_says_so(shown):
    interval = [replace(column, unless="rough") for column in interval_columns()]
    flags = [Column(key, key, "label", detail=True) for key in ("rough", "estimated")]
    rows = [
        {"translator": "a", "gain": 33, "low": -759, "high": 926, "rough": True},
        {"translator": "b", "gain": 44, "low": 11, "high": 77, "estimated": True},
    ]
    table = tabulate("t", "T", [*columns_for("translator", "gain"), *interval, *flags], rows)
    chart = Chart("Gains", "intervals", "t", "translator", ["gain"], low="low", high="high")
    result = Result("Title", tables=[table], charts=[chart])
    text = shown(result)
    present = [part in text for part in ("759", "926", "77", "≈44", "≈33", "too little data")]
    assert present == [False, False, True, True, False, True]
    assert "estimate from timestamps" in text
    assert plots(result)[0].title == "Gains (estimated)"
    assert result.to_dict()["t"][0]["low"] == -759


def test_our_codes_are_spelled_out(shown):
    columns = [*columns_for("band"), *(Column(k, k, "label") for k in ("reason", "rule"))]
    rows = [{"band": "100", "reason": "labelled", "rule": "0.2:40"}]
    text = shown(Result("Title", tables=[tabulate("t", "T", columns, rows)]))
    assert all(part in text for part in ("100% match", "labels file", "0.2 to 40 seconds a word"))
    assert [band_name(band) for band in ("75-84", "mt")] == ["75–84% matches", "MT"]


def test_what_is_internal_is_in_the_files_but_not_on_view(shown):
    columns = [Column("n", "Band no.", internal=True), *columns_for("words")]
    receipt = Table("r", "R", [Column("r", "R", "label")], [{"r": "paid-1:AB+/="}], internal=True)
    result = Result("Bill", tables=[tabulate("t", "T", columns, [{"n": 1, "words": 2}]), receipt])
    assert [part in shown(result) for part in ("Words", "Band no.", "paid-1")] == [1, 0, 0]
    hidden = redact(result, no_text=True, anonymize=True)
    assert b"paid-1:AB+/=" in written(html, hidden)
    assert pl.read_excel(written(xlsx, hidden), sheet_name="R").item() == "paid-1:AB+/="


def test_a_colour_keeps_its_meaning_whatever_the_order_and_company():
    def colours_of(key, *names):
        rows = [{"fms": 5, "gain": 1, key: name} for name in names]
        (plot,) = plots(charted("bars", rows, x="fms", series=key))
        return {series.name: series.colour for series in plot.series}

    some, more = colours_of("band", "mt", "100"), colours_of("band", "101", "100", "scratch", "mt")
    people = colours_of("translator", "MT Ltd", "Anna")
    assert some.items() <= more.items()
    assert people == colours_of("translator", "Anna", "MT Ltd")
    assert len({*more.values(), *people.values()}) == 6
    assert len(set(colours.NAMES)) == 12
