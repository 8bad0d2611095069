import subprocess
from decimal import Decimal as D

import openpyxl

import xliffeval


def cells(sheet):
    """The rows under the header, by column title."""
    header, *rows = (row for row in sheet.iter_rows() if sum(c.value is not None for c in row) > 3)
    return [{title.value: cell for title, cell in zip(header, row, strict=True)} for row in rows]


def test_an_edited_bill_recalculates_to_our_amounts(bill, program, tmp_path):
    office = program("soffice", "libreoffice")
    # At 0.05 and 70%, every odd count ends in half a cent.
    rows = [{"vendor": "a*", "file": str(n), "origin": "mt", "words": n} for n in range(1, 300)]
    rows += [{"vendor": "ab", "origin": "scratch", "words": 77}]
    rows += [{"vendor": "ab", "words": 9, "status": "draft", "suggestion": "x", "target": "x"}]
    rows += [
        {"vendor": "c", "job": job, "file": job, "origin": "scratch", "words": 9} for job in "xy"
    ]
    rows = [{"target": "y"} | row for row in rows]
    xliffeval.save(
        bill(rows, "per_word = 0.2\nminimum = 30\nminimum_per_job = 20\nbands.mt = 50"),
        tmp_path / "b.xlsx",
    )
    book = openpyxl.load_workbook(tmp_path / "b.xlsx")
    for row in cells(book["Rates"]):
        row["Rate"].value = 0.05
    cells(book["Bands"])[0]["Pays"].value = 70
    book.save(tmp_path / "b.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", "new", "b.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=180)
    book = openpyxl.load_workbook(tmp_path / "new/b.xlsx", data_only=True)
    expected = bill(rows, "per_word = 0.05\nminimum = 30\nminimum_per_job = 20\nbands.mt = 70")
    for table, title in (
        ("lines", "Amount"),
        ("jobs", "Amount"),
        ("totals", "Amount"),
        ("totals", "Held"),
    ):
        found = [D(str(row[title].value)) for row in cells(book[table.capitalize()])]
        assert found == [row[title.lower()] for row in expected[table]]
