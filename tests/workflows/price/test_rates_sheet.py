import re
from decimal import Decimal as D

import openpyxl
import pytest

import xliffeval
from tests.workflows.price.test_rates import LAYERS
from xliffeval import InputError
from xliffeval.errors import WrongKindError
from xliffeval.workflows.price.presets import PRESETS, preset_rates
from xliffeval.workflows.price.rates_file import parse_rates
from xliffeval.workflows.price.rates_store import read_rates, save_rates
from xliffeval.workflows.price.rates_writer import rates_mapping

CLEAN = r"""
[vendors.North]
currency = "EUR"
aliases = ['PC\ann', "bob"]
pairs."en>de" = {per_word = 0.12, minimum = 25, bands = {100 = 30, 95-99 = 100, mt = 70}}
pairs."en>fr" = {per_word = 1.125, minimum = 30, bands = {100 = 30, 95-99 = 40, mt = 72.5}}
[vendors.South]
currency = "USD"
per_hour = 40
"""


@pytest.fixture
def workbook(tmp_path):
    """A string that ends in % becomes a number that is shown so, as when it is typed in Excel."""

    def save(*rows, merged=()):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cell in (cell for row in book.active for cell in row):
            if re.fullmatch(r"[\d.]+%", str(cell.value)):
                cell.value, cell.number_format = float(cell.value[:-1]) / 100, "0.0%"
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(tmp_path / "rates.xlsx")
        return tmp_path / "rates.xlsx"

    return save


def test_a_sheet_as_an_agency_keeps_it(workbook, write):
    header = ["Supplier", "Source language", "Target language", "Price", "Unit", "Currency"]
    header += ["Min. fee", "100%", "95% – 99%", "MT (%)", "Logins", "Phone", "Contact"]
    first = ["North", "English", "DE", 0.12, "Words", "eur", 25, "30%", "100%", 70, "PC\\ann; bob"]
    path = workbook(
        [None, "Vendor rates 2026"],
        [],
        [None, *header],
        [None, *first, 5550100, "Ann"],
        [None, None, "en", "fr", 1.125, None, "EUR", "30,00", 30, "40 %", "72.5%"],
        [],
        [None, " South ", "any", None, 40, "per hour", "USD", "-"],
        [None, "Total", None, None, 41.245],
        [None, "Reviewed in May"],
        merged=["B4:B5"],
    )
    assert read_rates(path) == read_rates(write("clean.toml", CLEAN))


def test_a_csv_with_semicolons_and_decimal_commas(write):
    text = "Vendor;Languages;Per word;MT;FMS 100\n*;;0,10;70;40\na;en > de;0,125;;\n"
    clean = "per_word = 0.1\nbands.mt = 70\nmt_by_fms.100 = 40\n"
    clean += 'vendors.a.pairs."en>de".per_word = 0.125'
    assert read_rates(write("r.csv", text)) == read_rates(write("r.toml", clean))


@pytest.mark.parametrize(
    ("header", "rows", "said"),
    [
        ("MT", [["a", "de", 1, 0.07]], "cell D2 is 0.07. Write the percent"),
        ("MT", [["a", "de", "ten", 70]], "cell C2 is not a number"),
        ("MT", [["a", "de", "1.500", 70]], "cell C2 is 1.500, which can be read two ways"),
        ("MT", [["a", "jp", 1, 70]], "cell B2 has jp"),
        ("MT", [["a", "German (Austria)", 1, 70]], "cell B2 is not a language pair"),
        ("MT", [["a", "de", 1], ["A", "DE", 2]], "cell A3 is in a second row .* cell A2"),
        ("MT", [["a", "de", 1], [None, "fr", 2]], "cell B3 is in a row with no vendor"),
        ("Repetitoins", [["a", "de", 1, 30]], "cell D1 is “Repetitoins”.*Did you mean repetition"),
        ("Fuzzy", [["a", "de", 1, 60]], "cell D1 is “Fuzzy”, which is no column"),
        (None, [["a", "de", 1, 60]], "cell D2 holds a figure"),
        ("Price", [["a", "de", 1, 2]], "cell D1 names the same column as cell C1"),
        ("Unit", [["a", "de", 1, "line"]], "cell D2 is “line”"),
        (
            "Currency",
            [["a", "de", 1, "EUR"], ["a", "fr", 1, "USD"]],
            "cell D3 is USD, unlike cell D2",
        ),
        ("Minimum", [["a", "de", 1, 2.0001]], "cell D2 is 2.0001, finer than the currency"),
    ],
)
def test_a_slip_is_refused_with_its_cell(workbook, header, rows, said):
    with pytest.raises(InputError, match=f"rates.xlsx: {said}"):
        read_rates(workbook(["Vendor", "Target", "Rate", header], *rows))


def test_another_kind_of_sheet_is_told_apart(workbook):
    with pytest.raises(WrongKindError, match="holds no rates"):
        read_rates(workbook(["source", "target"], ["Open", "Öffnen"]))


def test_rates_survive_a_sheet_and_a_form(write, samples, tmp_path):
    texts = [
        LAYERS,
        CLEAN + '[vendors."No Terms Ltd"]',
        'asian_words = "gmx"\nvendors."=a".bands.non-translatable = 0',
    ]
    files = [*(write(f"{n}.toml", t) for n, t in enumerate(texts)), samples / "month/rates.csv"]
    for number, rates in enumerate((*map(read_rates, files), *map(preset_rates, PRESETS))):
        assert parse_rates(rates_mapping(rates)) == rates
        for end in ("xlsx", "toml"):
            save_rates(rates, tmp_path / f"saved-{number}.{end}")
            assert read_rates(tmp_path / f"saved-{number}.{end}") == rates


def test_a_sheet_is_written_filled_in_and_billed(cli, write, tmp_path):
    assert cli("price", "--write-rates", "r.xlsx").exit_code == 0
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    columns = {cell.value: cell.column for cell in book["Rates"][1]}
    for title, value in {"Vendor": "a", "Rate": 0.1, "Currency": "EUR", "MT": 60}.items():
        book["Rates"].cell(3, columns[title], value)
    book.save(tmp_path / "r.xlsx")
    job = write("job.jsonl", [{"vendor": "A", "origin": "mt", "words": 100}])
    assert xliffeval.price(job, rates="r.xlsx")["totals"][0]["amount"] == D(6)
    assert "may hold agreed rates" in cli("price", "--write-rates", "r.xlsx").stderr
