"""The invented month in samples/. Every segment has ten words."""

import csv
import json
import shutil
import zipfile
from datetime import date
from decimal import Decimal as D

import openpyxl
import polars as pl
import pytest

import xliffeval
from xliffeval import InputError, UsageError

MAY = {
    # 2 matches at 30% and 6 MT at 70% of 1.20; then 4 MT, 3.36, raised to the minimum of 4.
    ("vendor-a", "J101"): 2 * D("0.36") + 6 * D("0.84"),
    ("vendor-a", "J102"): D(4),
    # The 2 MT that were left, at 80% of 1.50; then 3 MT at 75% of 1.40, 3.15, raised to 4.
    ("vendor-b", "J102"): 2 * D("1.20"),
    ("vendor-b", "J103"): D(4),
    # 8 revised at 30% of 1.00.
    ("vendor-c", "J101"): 8 * D("0.30"),
}
JUNE = {("vendor-a", "J104"): 5 * D("0.84"), ("vendor-b", "J103"): D("1.05")}


@pytest.fixture(scope="module")
def month(samples):
    def price(*names, **options):
        folder = samples / "month"
        inputs = [folder / name for name in names]
        return xliffeval.price(inputs, rates=folder / "rates.csv", job_from="folder", **options)

    return price


@pytest.fixture(scope="module")
def may(month):
    return month("may", split_by="vendor")


def by_job(result):
    return {(job["vendor"], job["job"]): job["amount"] for job in result["jobs"] if job["amount"]}


def test_may_by_hand(may):
    assert by_job(may) == MAY
    assert [(t["amount"], t["currency"], t["held"], t["jobs"]) for t in may["totals"]] == [
        (D("9.76"), "EUR", 0, 2),
        (D("6.40"), "USD", D("1.05"), 2),
        (D("2.40"), "GBP", 0, 1),
    ]
    assert sum(row["words"] for row in (*may["totals"], *may["unpaid"])) == 400
    roles = {row["file"]: row["role"] for row in may["files"]}
    assert roles["may/vendor-a/J101/drill.docx.sdlxliff"] == "replaced"
    assert roles["may/vendor-c/J101/drill.docx.sdlxliff"] == "revision"
    assert "drill.docx.sdlxliff (80 words" in may.findings[1]
    assert {key: value for own in may.bills.values() for key, value in by_job(own).items()} == MAY


@pytest.mark.parametrize("end", ["json", "html", "xlsx", "csv", "tsv", "jsonl", "parquet"])
def test_june_pays_only_what_is_new(month, may, tmp_path, end):
    for private in (False, True):
        path = tmp_path / f"{private}.{end}"
        xliffeval.save(may, path, no_text=private, anonymize=private)
        june = month("june", paid=path)
        assert by_job(june) == JUNE
        assert "Already paid, on the bills in --paid: 110 words" in june.findings[1]
        assert len(june.findings) == 2


def test_a_folder_of_bills_covers_both_months(month, may, tmp_path):
    with zipfile.ZipFile(tmp_path / "may.zip", "w") as archive:
        for vendor, own in may.bills.items():
            xliffeval.save(own, tmp_path / "own" / f"{vendor}.xlsx")
            archive.write(tmp_path / "own" / f"{vendor}.xlsx", f"{vendor}.xlsx")
    assert by_job(month("june", paid=tmp_path / "may.zip")) == JUNE
    june = month("may", "june", paid=tmp_path)
    assert sorted(by_job(june).values()) == sorted(JUNE.values())
    xliffeval.save(june, tmp_path / "june.json")
    again = month("may", "june", paid=tmp_path, by="month", split_by="vendor")
    assert (by_job(again), again.findings[0]) == ({}, "Nothing is to be paid.")
    with pytest.raises(UsageError, match="one of the inputs"):
        xliffeval.save(again, tmp_path / "june.json")


def test_a_bill_opens_with_whose_it_is_and_shows_no_path(may, samples, tmp_path):
    own = may.bills["vendor-c"]
    assert (own.title, own.total) == ("Bill for “vendor-c”", "2.40 GBP")
    today = date.today().isoformat()
    assert own.facts == {"Vendor": "vendor-c", "Period": "2026-05-07", "Job": "J101", "Date": today}
    for result in (may, own):
        xliffeval.save(result, tmp_path / "bill.html")
        page = (tmp_path / "bill.html").read_text("utf-8")
        assert not [word for word in (samples.as_posix(), "Band no.", "Decimals") if word in page]


def test_nobodys_bill_tells_of_those_before_or_after_them(may):
    secrets = {
        "vendor-a": ("alder",),
        "vendor-b": ("birch", "53 Nm"),
        "vendor-c": ("cedar", "Arbeitslicht"),
    }
    for vendor, own in may.bills.items():
        everything = json.dumps(own.to_dict(), default=str) + own.working.write_json()
        for other in secrets.keys() - {vendor}:
            assert not [word for word in (other, *secrets[other]) if word in everything]
    assert "drill.docx.sdlxliff (80 words" in may.bills["vendor-a"].findings[1]


def test_anonymized_bills_number_vendors_alike(may, tmp_path):
    found = []
    for result in (may, *may.bills.values()):
        xliffeval.save(result, tmp_path / "bill.json", anonymize=True)
        jobs = json.loads((tmp_path / "bill.json").read_text("utf-8"))["jobs"]
        found.append({(job["vendor"], job["job"], job["amount"]) for job in jobs})
    assert found[0] == set.union(*found[1:])
    assert len({vendor for vendor, *_ in found[0]}) == 3


def test_a_segment_leads_to_its_line(may):
    for line in (line for line in may["lines"] if line["file"]):
        rows = may.segments.filter(line=line["line"])
        assert rows["amount"].sum() == line["amount"]
        assert rows["quantity"].sum() == line["quantity"]
        assert rows["rate"].unique().to_list() == [float(line["rate"])]


@pytest.mark.parametrize("end", ["csv", "xlsx"])
def test_payables_are_one_row_for_each_vendor_and_job(month, tmp_path, end):
    month("may", payables=(path := tmp_path / f"payables.{end}"))
    if end == "csv":
        header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    else:
        header, *rows = openpyxl.load_workbook(path).active.values
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    assert {(row["vendor"], row["job"]): D(str(row["amount"])) for row in rows} == MAY
    assert (str(rows[1]["last"])[:10], rows[1]["currency"]) == ("2026-05-11", "EUR")
    assert float(rows[1]["minimum_charge"]) == 0.64


def test_a_written_analysis_bills_the_same(month, tmp_path):
    month("may", write_analysis=tmp_path / "out")
    assert len(list((tmp_path / "out").iterdir())) == 5
    assert by_job(month(analysis=tmp_path / "out")) == MAY
    with pytest.raises(UsageError, match="of another bill"):
        month("june", write_analysis=tmp_path / "out")


def test_vendors_are_followed_by_month(month, samples, tmp_path):
    shutil.copytree(samples / "month/may", tmp_path / "year")
    shutil.copytree(samples / "month/june/vendor-a/J104", tmp_path / "year/vendor-a/J104")
    result = month(tmp_path / "year", by="month", split_by="vendor", text=False)
    rows = {(row["vendor"], row["month"]): row for row in result["trends"]}
    assert rows["vendor-a", "2026-06"]["cost_per_word"] == D("0.084")
    assert rows["vendor-a", "2026-06"]["revision_rate"] is None
    # The reviser changed one word of the 80 in J101.
    assert rows["vendor-a", "2026-05"]["revision_rate"] == 100 / 80
    assert rows["vendor-b", "2026-05"]["problems_per_1000"] == 1000 / 50
    assert result.bills["vendor-a"]["trends"] == [
        r for r in rows.values() if r["vendor"] == "vendor-a"
    ]


def test_problems_are_counted_and_change_no_amount(month):
    result = month("may", check=True, text=False)
    assert {row["vendor"]: row["problems"] for row in result["problems"]} == {
        "vendor-a": 0,
        "vendor-b": 1,
        "vendor-c": 0,
    }
    assert by_job(result) == MAY
    assert result.segments.filter(pl.col("problems") > 0)["id"].to_list() == ["5"]


def test_what_is_no_bill_is_not_taken_for_one(month, may, tmp_path):
    xliffeval.save(month("june", quote=True), tmp_path / "quote.json")
    for given in (tmp_path, tmp_path / "quote.json"):
        with pytest.raises(InputError, match=r"quote\.json: no receipt"):
            month("june", paid=given)
    xliffeval.save(may, tmp_path / "may.json")
    assert "quote.json: no receipt" in month("june", paid=tmp_path).warnings[0]
    text = (tmp_path / "may.json").read_text("utf-8")
    (tmp_path / "may.json").write_text(text[: text.index("xliffeval-paid") + 100], "utf-8")
    with pytest.raises(InputError, match="cut off"):
        month("june", paid=tmp_path)


def test_payables_in_a_workbook_have_dates_and_amounts(write, tmp_path):
    row = {"vendor": "{=1}", "words": 100, "modified": "2026-05-04T10:00:00"}
    job, path = write("job.jsonl", [row]), tmp_path / "payables.xlsx"
    xliffeval.price(job, per_word=18, currency="JPY", payables=path)
    cells = {head.value: cell for head, cell in openpyxl.load_workbook(path)["Payables"].columns}
    assert (cells["vendor"].value, cells["vendor"].data_type) == ("{=1}", "s")
    assert cells["last"].value.isoformat() == "2026-05-04T00:00:00"
    assert (cells["amount"].value, cells["amount"].number_format) == (1800, "#,##0")
