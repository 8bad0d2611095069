import random
import zipfile
from decimal import Decimal as D

import pytest
from lxml import etree

import xliffeval
from xliffeval import InputError


def test_a_memoq_analysis_is_billed_as_counted(samples):
    result = xliffeval.price(
        analysis=samples / "pricing/memoq-analysis.csv", rates=samples / "rates.toml"
    )
    weighted = 120 * 10 + 100 * 30 + 230 * 30 + 150 * 40 + 140 * 60 + 60 * 75 + 1700 * 100
    assert result["totals"][0]["amount"] == D(weighted) / 1000
    assert {line["file"] for line in result["lines"]} == {"manual.docx", "leaflet.docx"}


def test_our_count_stands_beside_a_trados_analysis(samples):
    folder = samples / "pricing"
    result = xliffeval.price(
        folder / "deliveries",
        analysis=folder / "trados-analysis.xml",
        rates=folder / "agency-rates.toml",
        split_by="vendor",
    )
    assert list(result.bills) == ["vendor-a"]
    assert result["totals"][0]["amount"] == D("0.47") + D("1.01") + D("0.32") + 83 * D("0.12")
    assert {row["band"]: row["difference"] for row in result["counts"] if row["difference"]} == {
        "mt": 47,
        "scratch": -47,
    }
    assert [(row["reason"], row["words"]) for row in result["unpaid"]] == [("locked", 4)]
    assert "vendor-b/kettle.docx.sdlxliff: the analysis does not count it" in result.warnings[-1]


def test_a_band_that_the_rates_pay_unevenly_is_refused(samples, write):
    analysis = samples / "pricing/memoq-analysis.csv"
    with pytest.raises(InputError, match="band 50-74"):
        xliffeval.price(analysis=analysis, rates=write("r", "per_word = 1\nbands.70-84 = 50"))
    merged = xliffeval.price(analysis=analysis, rates=write("r", "per_word = 1\nbands.75-99 = 50"))
    assert merged["totals"][0]["amount"] == 2500 - 350 / 2


def test_a_file_that_was_analysed_again_is_not_paid_twice(samples, write):
    first = samples / "pricing/memoq-analysis.csv"
    again = write("again.csv", first.read_text("utf-8").replace("leaflet", "poster"))
    with pytest.raises(InputError, match=r"both count manual\.docx"):
        xliffeval.price(analysis=[first, again], per_word=1)


def test_an_analysis_is_found_in_its_package(samples, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "job.sdlppx", "w") as package:
        package.writestr("Reports/Pre-translate Files en-GB_de-DE.xml", '<task name="translate"/>')
    with pytest.raises(InputError, match="holds no Trados analysis"):
        xliffeval.price(analysis=path, per_word=1)
    with zipfile.ZipFile(path, "a") as package:
        name = "Reports/Analyze Files en-GB_de-DE.xml"
        package.write(samples / "pricing/trados-analysis.xml", name)
    result = xliffeval.price(analysis=path, per_word=1)
    assert (result["totals"][0]["amount"], result["jobs"][0]["languages"]) == (119, "en-GB > de-DE")


@pytest.mark.parametrize(
    "grid", ["100 = 30, 101 = 9, 85-94 = 60", "102 = 0, 90-101 = 33, 0-59 = 95"]
)
def test_any_written_analysis_bills_the_same_at_flat_rates(bill, tmp_path, grid):
    chance = random.Random(grid)
    origins = ["tm"] * 4 + ["mt", "scratch", "unknown", "repetition", "non-translatable"]
    rows = [
        {
            "vendor": chance.choice(['a "&" b', "ä?>"]),
            "job": chance.choice(["J/1", "J:1"]),
            "file": chance.choice("xy"),
            "source_lang": "en",
            "target_lang": chance.choice(["de", "pt-BR", "tlh"]),
            "origin": chance.choice(origins),
            "match": chance.choice([chance.randint(1, 99), 100, 101, 102]),
            "words": chance.randint(1, 4000) / 4,
        }
        for _ in range(200)
    ]
    rates = f"""per_word = 0.123
        minimum_per_job = 2000
        pairs."en>pt-BR".per_word = 0.07
        bands = {{{grid}, mt = 71, repetition = 25, unknown = 90, non-translatable = 5}}"""
    ours = bill(rows, rates, write_analysis=tmp_path / "out")
    theirs = xliffeval.price(analysis=tmp_path / "out", rates=tmp_path / "rates.toml")
    assert theirs["jobs"] == ours["jobs"]


def test_a_written_analysis_has_the_shape_of_a_real_one(shared, tmp_path):
    def shape(path):
        elements = etree.parse(path).iter(etree.Element)
        return {(element.tag, *element.attrib) for element in elements if len(element.attrib) < 15}

    folder = shared / "more-formats/trados-review"
    xliffeval.price(folder / "doc.sdlxliff", per_word=1, quote=True, write_analysis=tmp_path)
    (written,) = tmp_path.iterdir()
    lacking = shape(folder / "Analyze Files en-US_nl-NL.xml") - shape(written)
    assert not lacking
    assert etree.parse(written).find("taskInfo/language").get("lcid") == "1043"
