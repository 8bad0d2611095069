from decimal import Decimal as D

import pytest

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
