import json
import subprocess
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import xliffeval
from tests.memoq_files import unit, write
from tests.report.results import AWKWARD, FORMULA, charted, with_everywhere, written
from xliffeval.columns import Column
from xliffeval.report import xlsx
from xliffeval.report.changes import runs
from xliffeval.report.xlsx import segments
from xliffeval.result import Result, tabulate


def book(result, **options):
    return openpyxl.load_workbook(BytesIO(written(xlsx, result)), **options)


def column(sheet, title):
    return next(cells[1:] for cells in sheet.columns if cells[0].value == title)


def recalculate(soffice, folder, *names):
    """Into the folder `out`."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, *names], check=True, timeout=300, cwd=folder)


@pytest.fixture(scope="module")
def bill(samples):
    month = samples / "month"
    return xliffeval.price(month / "may", rates=month / "rates.csv", job_from="folder")


@pytest.fixture(scope="module")
def study(samples):
    return xliffeval.analyze(samples / "study")


def test_each_table_is_a_sheet_of_unrounded_formatted_figures(study):
    sheets = book(study)
    assert sheets.sheetnames[:3] == ["Summary", "Charts", "Bands"]
    assert study.findings[0] in [cell.value for cell in sheets["Summary"]["A"][:10]]
    for table in (table for table in study.tables if table.rows):
        sheet = sheets[table.name.capitalize().replace("_", " ")]
        assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)
        assert sheet.max_row == len(table.rows) + 1
    gains = column(sheets["Bands"], "Gain")
    assert [cell.value for cell in gains] == pytest.approx([row["gain"] for row in study["bands"]])
    assert gains[0].number_format == '#,##0.0"%"'
    assert len(sheets["Charts"]._charts) == len(study.charts)


def test_the_workbook_reads_back_as_the_same_segments(study, tmp_path):
    xliffeval.save(study, tmp_path / "report.xlsx")
    again = xliffeval.analyze(tmp_path / "report.xlsx").segments
    names = ["source", "suggestion", "target", "tags", "seconds", "modified", "fms", "translator"]
    assert again.select(names).equals(study.segments.select(names))


def test_a_chart_points_at_its_own_values():
    rows = [{"translator": "a", "gain": 20, "low": 5, "high": 40}, {"translator": "b", "gain": 7}]
    sheets = book(charted("intervals", rows, low="low", high="high"))
    (series,) = sheets["Charts"]._charts[0].series
    sources = series.cat.strRef, series.val.numRef, series.errBars.minus.numRef
    cells = [sheets["Chart data"][source.f.partition("!")[2]] for source in sources]
    assert [[c.value for (c,) in each] for each in cells] == [["a", "b"], [20, 7], [15, None]]


@pytest.mark.parametrize(
    ("suggestion", "target", "removed", "added"),
    [
        ("the old red car", "the new blue car", ["old red"], ["new blue"]),
        ("Press Start now", "Press {1}Start{2} now", [], [" {1}", "{2} "]),
        ("a door {1}.", "a gate {1} now.", ["door"], ["gate", " now"]),
        ("Note: a", "Note : a", [], [" "]),
        ("私は猫です", "私は犬です", ["猫"], ["犬"]),
        ("यह किताब है", "यह किताबें है", ["किताब"], ["किताबें"]),
        ("café a", "cafe\u0301 b", ["a"], ["b"]),
    ],
)
def test_changes_are_marked_by_word(suggestion, target, removed, added):
    assert [side[1::2] for side in runs(suggestion, target)] == [removed, added]


@given(*[st.text("ab {}1<&猫\u0301.\n", min_size=1, max_size=12)] * 2)
def test_marking_keeps_every_character(suggestion, target):
    assert list(map("".join, runs(suggestion, target))) == [suggestion, target]


@pytest.mark.parametrize("text", AWKWARD)
def test_formulas_and_markup_stay_text(text):
    content = written(xlsx, with_everywhere(text))
    with ZipFile(BytesIO(content)) as archive:
        parts = {name: etree.fromstring(archive.read(name)) for name in archive.namelist()}
    formulas = [cell.text for part in parts.values() for cell in part.iter("{*}f")]
    assert all(formula.startswith("'Chart data'!") for formula in formulas)
    assert b"External" not in b"".join(map(etree.tostring, parts.values()))
    assert pl.read_excel(content, sheet_name="People").row(0)[0] == text
    assert pl.read_excel(content, sheet_name="Segments")["target"][0] == f"{text} x"


def test_sheet_names_never_clash():
    names = ["segments", "summary", "charts", "history", "a/b", "a:b", "x" * 40, "x" * 41]
    tables = [tabulate(name, name, [Column("n", "N")], [{"n": 1}]) for name in names]
    sheets = book(Result("Title", tables=tables, working=pl.DataFrame({"id": ["a"]})))
    assert len(sheets.sheetnames) == len(names) + 2
    assert sheets["Segments"]["A2"].value == "a"


def test_segments_that_excel_cannot_hold_are_left_out_aloud():
    sheets = book(Result("Title", working=pl.DataFrame({"source": ["a" * 40_000]})))
    assert sheets.sheetnames == ["Summary"]
    assert any("Not included" in str(row) for row in sheets["Summary"].values)


def test_formulas_name_cells_and_ranges_and_keep_their_values():
    amount = Column("amount", "Amount", "money", 2, formula="{words}*{rate}")
    columns = [Column("words", "Words"), Column("rate", "Rate", "money", 2), amount]
    rows = [{"words": 3, "rate": Decimal("0.1"), "amount": Decimal("0.3")}, {"words": 1}]
    total = Column("total", "Total", "money", formula="SUM({bill_lines.amount})")
    tables = [
        tabulate("totals", "Totals", [total], [{"total": Decimal("0.3")}]),
        tabulate("bill_lines", "Lines", columns, rows),
    ]
    live, cached = (book(Result("Bill", tables=tables), data_only=only) for only in (False, True))
    assert [cell.value for cell in column(live["Bill lines"], "Amount")] == ["=A2*B2", None]
    assert live["Totals"]["A2"].value == "=SUM('Bill lines'!$C$2:$C$3)"
    rate = live["Bill lines"]["B2"]
    assert (rate.fill.fill_type, rate.number_format) == ("solid", "#,##0.00####")
    assert cached["Totals"]["A2"].value == 0.3


def test_libreoffice_recalculates_the_bill(cli, samples, program, tmp_path):
    soffice = program("soffice", "libreoffice")
    rates = (samples / "rates.toml").read_text("utf-8").replace("minimum = 20", "minimum = 1")
    for name in (FORMULA, "a*", "A?"):
        line = unit(1, "word " * 25, "Wort", 9, name, suggestion="Wörter")
        write(tmp_path / "odd" / f"{len(name)}{name[0] == 'a'}.mqxliff", [line])
    expected = {}
    for name, per_word in [("same", "0.10"), ("raised", "0.135")]:
        (tmp_path / "rates.toml").write_text(rates.replace("0.10", per_word), "utf-8")
        arguments = samples / "study", "odd", "--rates", "rates.toml", "-o", f"{name}.xlsx"
        totals = json.loads(cli("price", *arguments, "--json").stdout)["totals"]
        expected[name] = {row["vendor"]: float(row["amount"]) for row in totals}
    # 25 words of MT, at 70% of the rate.
    assert (expected["same"][FORMULA], expected["raised"][FORMULA]) == (1.75, 2.36)

    # Saving with openpyxl drops the cached values, so every figure is LibreOffice's own.
    sheets = openpyxl.load_workbook("same.xlsx")
    sheets.save("same.xlsx")
    for cell in column(sheets["Rates"], "Rate"):
        cell.value = 0.135
    sheets.save("raised.xlsx")
    recalculate(soffice, tmp_path, "same.xlsx", "raised.xlsx")
    for name, amounts in expected.items():
        sheet = openpyxl.load_workbook(f"out/{name}.xlsx", data_only=True)["Totals"]
        found = zip(column(sheet, "Vendor"), column(sheet, "Amount"), strict=True)
        assert {vendor.value: amount.value for vendor, amount in found} == pytest.approx(amounts)
        summary = dict(sheet.parent["Summary"].values)
        assert summary["Total"] == pytest.approx(sum(amounts.values()))


def test_a_revision_is_marked_against_the_post_edit():
    rows = pl.DataFrame(
        {"suggestion": ["a b c", "gone"], "target": ["a x y c", None], "fms": [50.0, 0.0]}
    ).with_columns(reviewed_target=pl.Series(["x c d", None]))
    sheet = book(Result("Title", working=rows), rich_text=True)["Segments"]

    def marks(cell):
        runs = (run for run in cell.value if not isinstance(run, str))
        looks = ((run.text, bool(run.font.u), bool(run.font.strike)) for run in runs)
        return [look for look in looks if any(look[1:])]

    assert [cell.value for cell in sheet[1]][:3] == ["suggestion", "target", "reviewed_target"]
    assert marks(sheet["B2"]) == [("a", False, True), ("x ", True, False), ("y", True, True)]
    assert marks(sheet["C2"]) == [("d", True, False)]
    assert (sheet["A3"].value, sheet["A3"].font.strike) == ("gone", True)


def test_marking_stops_aloud_at_its_limit_and_keeps_the_texts(monkeypatch):
    monkeypatch.setattr(segments, "MAX_MARKED_ROWS", 2)
    rows = pl.DataFrame({"suggestion": ["a b"] * 4, "target": ["a c", "a b", "a d", "a e"]})
    sheets = book(Result("Title", working=rows), rich_text=True)
    cells = column(sheets["Segments"], "target")
    assert [str(cell.value) for cell in cells] == rows["target"].to_list()
    assert [isinstance(cell.value, str) for cell in cells] == [False, True, False, True]
    assert "from row 5 on" in sheets["Segments"]["A5"].comment.text
    assert "from row 5 on" in str(list(sheets["Summary"].values))


@pytest.mark.parametrize(("name", "key"), [("lines", "line"), ("jobs", "job")])
def test_a_bills_rows_lead_to_their_first_segments(bill, name, key):
    sheets = book(bill)
    listed = bill.segments.select("vendor", key).rows()
    cells = column(sheets[name.capitalize()], key.capitalize())
    for cell, row in zip(cells, bill[name], strict=True):
        assert cell.value == row[key]
        if not row["segments"]:
            assert cell.hyperlink is None
            continue
        sheet, _, address = cell.hyperlink.location.partition("!")
        reached = sheets[sheet][address]
        assert reached.value == row[key]
        assert reached.row == listed.index((row["vendor"], row[key])) + 3


def test_a_bill_reads_back_without_its_totals(bill, tmp_path):
    xliffeval.save(bill, tmp_path / "bill.xlsx")
    again = xliffeval.read(tmp_path / "bill.xlsx")
    names = ["id", "source", "suggestion", "target"]
    assert again.select(names).equals(bill.segments.select(names))


def test_the_top_row_adds_up_what_is_shown_but_never_two_currencies(bill, program, tmp_path):
    def top(sheet):
        return {title.value: cell.value for cell, title in zip(sheet[1], sheet[2], strict=True)}

    soffice = program("soffice", "libreoffice")
    assert top(book(bill, data_only=True)["Segments"])["amount"] == "mixed"
    lines = bill["lines"]
    other = next(line for line in lines if line["currency"] != lines[0]["currency"])
    shown = {"first.xlsx": lines[:2], "other.xlsx": [other], "both.xlsx": [lines[0], other]}
    for name, wanted in shown.items():
        sheets = book(bill)
        for row, line in enumerate(bill.segments["line"], 3):
            sheets["Segments"].row_dimensions[row].hidden = line not in [w["line"] for w in wanted]
        sheets.save(tmp_path / name)
    recalculate(soffice, tmp_path, *shown)
    for name, wanted in shown.items():
        found = top(openpyxl.load_workbook(tmp_path / "out" / name, data_only=True)["Segments"])
        assert found["file"] == f"Segments shown: {sum(line['segments'] for line in wanted)}"
        assert found["words"] == sum(line["words"] for line in wanted)
        owed = pytest.approx(float(sum(line["amount"] for line in wanted))), wanted[0]["currency"]
        expected = ("mixed", "mixed") if name == "both.xlsx" else owed
        assert (found["amount"], found["currency"]) == expected
