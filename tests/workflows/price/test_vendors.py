import json
import shutil
import zipfile
from decimal import Decimal as D

import openpyxl
import polars as pl
import pytest

import xliffeval
from xliffeval import InputError

ALIASES = "per_word = 1\n[vendors.North]\naliases = ['PC-1\\ann', 'north\\*']"


def owed(result):
    return {row["vendor"]: row["amount"] for row in result["totals"]}


def work(translator, words, **more):
    return {"translator": translator, "words": words, "origin": "scratch", **more}


def test_logins_lead_to_their_vendor(bill):
    rows = [work("pc-1\\ANN", 1), work("NORTH\\x", 2), work("solo", 4), work("Solo", 8)]
    rows += [work("solo", 16, vendor="north"), work("manager", 32, locked=True)]
    assert owed(bill(rows, ALIASES)) == {"North": 19, "Solo": 12}
    assert owed(bill(rows, ALIASES, vendor="All")) == {"All": 31}


def test_unnamed_rows_are_refused_only_among_several_vendors(bill):
    assert owed(bill([work("a", 1), work(None, 2)], "per_word = 1")) == {"a": 3}
    with pytest.raises(InputError, match="no vendor is known for 1 segment"):
        bill([work("a", 1), work("b", 1), work(None, 2)], "per_word = 1")


def test_a_vendor_with_nothing_to_pay_is_listed(bill):
    rows = [work("a", 1, vendor="a"), work("b", 2, vendor="b", locked=True)]
    result = bill(rows, 'currency = "EUR"\nper_word = 1\nminimum = 5', split_by="vendor")
    assert owed(result) == {"a": 5, "b": 0}
    assert owed(result.bills["b"]) == {"b": 0}


def test_folders_name_vendors(write, tmp_path):
    write("in/north/de/a.jsonl", [work("user", 1)])
    write("in/south/b.jsonl", [work(None, 2)])
    rates, folder = write("r.toml", ALIASES), tmp_path / "in"
    with pytest.raises(InputError, match="--vendor-from folder"):
        xliffeval.price(folder, rates=rates)
    for inputs in (folder, sorted(folder.iterdir())):
        result = xliffeval.price(inputs, rates=rates, vendor_from="folder", base=tmp_path)
        assert owed(result) == {"North": 1, "south": 2}


def test_a_packages_assignee_is_its_vendor(samples, tmp_path):
    with zipfile.ZipFile(tmp_path / "job.sdlrpx", "w") as package:
        package.writestr("p.sdlproj", '<Project><ManualTask AssignedTo="south"/></Project>')
        package.write(samples / "formats/trados.sdlxliff", "de-DE/a.sdlxliff")
    assert list(owed(xliffeval.price(tmp_path / "job.sdlrpx", per_word=1))) == ["south"]


def test_a_vendors_bill_holds_nothing_of_the_others(cli, write, tmp_path):
    secret = {"source": "ZEBRA text", "target": "ZEBRA", "ZEBRA_column": "x"}
    write("in/ZEBRA/ZEBRA.jsonl", [work("ZEBRA-1", 9, **secret)])
    write("in/ZEBRA/copy.jsonl", [work("ZEBRA-1", 9, **secret)])
    write("in/notes-ZEBRA.txt", "nothing")
    labels = write("ZEBRA.csv", "file,domain\nZEBRA-gone,law\n")
    rates = write("r.toml", "per_word = 1\n[vendors.ZEBRA]\nper_word = 0.98765\nbands.61-73 = 5")
    outputs = [
        part
        for end in ("json", "html", "xlsx", "csv", "parquet")
        for part in ("-o", f"out/bill.{end}")
    ]
    write("in/own/b.jsonl", [work("y", 2, vendor="../A:b")])
    write(
        "in/own/a.jsonl",
        [work("x", 1, vendor="../A:b"), work("ZEBRA-1", 1, locked=True, vendor="../A:b")],
    )
    run = cli("price", "in", "--rates", rates, "--labels", labels, "--split-by", "vendor", *outputs)
    assert run.exit_code == 0
    out = tmp_path / "out"
    assert {path.stem for path in out.iterdir()} == {"bill-A_b", "bill-ZEBRA"}
    texts = [(out / f"bill-A_b.{end}").read_text("utf-8") for end in ("json", "html", "csv")]
    texts.append(pl.read_parquet(out / "bill-A_b.parquet").write_json())
    texts += [str(list(sheet.values)) for sheet in openpyxl.load_workbook(out / "bill-A_b.xlsx")]
    assert not [text for text in texts if "ZEBRA" in text or "98765" in text]
    own = json.loads(texts[0])
    assert (own["totals"][0]["amount"], own["signature"]["bands"]) == (
        3,
        [50, 75, 85, 95, 100, 101],
    )


def test_both_sides_get_the_same_signature(samples, write, tmp_path):
    agency = xliffeval.price(
        samples / "pricing/deliveries",
        rates=samples / "pricing/agency-rates.toml",
        split_by="vendor",
    ).bills["vendor-b"]
    mine = tmp_path / "renamed.sdlxliff"
    shutil.copy(samples / "pricing/deliveries/vendor-b/kettle.docx.sdlxliff", mine)
    terms = """currency = "EUR"
        per_word = 0.110
        minimum = 15.00
        bands = {mt = 75, 101 = 10, 100 = 30, repetition = 30, 95-99 = 40, 85-94 = 60, 75-84=75}"""
    rates = write("mine.toml", terms)
    assert xliffeval.price(mine, rates=rates, text=False).signature == agency.signature
    other = xliffeval.price(mine, rates=write("other.toml", terms.replace("mt = 75", "mt = 74")))
    assert other.signature["rates"] != agency.signature["rates"]
    mine.write_text(mine.read_text("utf-8").replace("tartre", "calcaire"), "utf-8")
    assert xliffeval.price(mine, rates=rates).signature["inputs"] != agency.signature["inputs"]


def test_the_sample_bill_by_hand(samples):
    folder = samples / "pricing"
    result = xliffeval.price(folder / "deliveries", rates=folder / "agency-rates.toml")
    lines = [D("0.47"), D("1.01"), D("0.32"), 35 * D("0.12") * D("0.7"), 36 * D("0.12")]
    assert owed(result) == {"vendor-a": sum(lines), "vendor-b": 15}
