import re
from decimal import Decimal as D

import openpyxl
import pytest

import xliffeval
from tests.workflows.price.test_rates import LAYERS
from xliffeval import InputError
from xliffeval.errors import WrongKindError
from xliffeval.settings import BAND_EDGES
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
        ("MT", [["a", "de", 0.1, 0.7]], "cell D2 is 0.7. Write the percent"),
        ("MT", [["a", "de", 0.9, 0.7]], "cell D2 is 0.7, which could be a price or a percent"),
        ("MT", [["a", "ja", 18, 12]], "cell D2 is 12, which could be a price or a percent"),
        ("MT", [["a", "de", None, "€0.07"]], "cell D2 is a price, so its row needs a rate"),
        ("No match", [["a", "de", 1, 0]], "cell D2 is 0, which could be the percent that is paid"),
        ("Currency", [["a", "de", "$1", "EUR"]], "cell C2 is in \\$, unlike cell D2"),
        ("Discount rate", [["a", "de", 1, 5]], "cell D1 is “Discount rate”, which is no column"),
        ("MT", [["a", "de", "ten", 70]], "cell C2 is not a number"),
        ("MT", [["a", "de", "1.500", 70]], "cell C2 is 1.500, which can be read two ways"),
        ("MT", [["a", "jp", 1, 70]], "cell B2 has jp"),
        ("MT", [["a", "German (Atlantis)", 1, 70]], "cell B2 is not a language pair"),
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


@pytest.mark.parametrize(
    ("written", "pair"),
    [
        ("English (United States) > German (Austria)", "en-US>de-AT"),
        ("English (UK) - Portuguese (Brazilian)", "en-GB>pt-BR"),
        ("English-French", "en>fr"),
        ("English into Spanish, Latin America", "en>es-419"),
        ("Englisch → Chinese (Simplified, PRC)", "en>zh-Hans-CN"),
        ("Serbian (Latin) / Norwegian (Bokmal)", "sr-Latn>nb"),
        ("EN-DE", "en>de"),
        ("EN (US) > FR (CA)", "en-US>fr-CA"),
        ("en-US - de-AT", "en-US>de-AT"),
    ],
)
def test_languages_by_name(workbook, write, written, pair):
    sheet = workbook(["Languages", "Rate"], [written, 1])
    assert read_rates(sheet) == read_rates(write("r.toml", f'pairs."{pair}".per_word = 1'))


def test_a_locale_is_not_taken_for_a_pair(workbook):
    with pytest.raises(InputError, match="not a language pair"):
        read_rates(workbook(["Languages", "Rate"], ["FR-CA", 1]))


def test_a_name_covers_the_codes_that_files_have(workbook):
    names = ["*", "Chinese (Simplified)", "Chinese (Traditional)", "Chinese (Hong Kong)"]
    names += ["Spanish", "Spanish (Latin America)", "Norwegian", "Chinese (Singapore)"]
    rates = read_rates(workbook(["Target", "Rate"], *zip(names, range(1, 9), strict=True)))
    paid = {"zh-CN": 2, "zh-TW": 3, "zh-HK": 4, "es-ES": 5, "es-MX": 6, "nb-NO": 7, "da": 1}
    paid["zh-Hans-SG"] = 8
    assert {code: rates.terms(None, "en", code, BAND_EDGES).rate for code in paid} == paid


@pytest.mark.parametrize(
    "text",
    [
        "Rate (EUR);100%;MT;No matches\n0,12;25;70;100",
        "Rate;100%;MT;New\n0,12 €;0,03;0,084;0,12",
        "Vendor;New words;100% match;MTPE\n*;EUR 0.12;€0.03;€0.084",
        "Rate €;100% discount;MT (discount %);New\n0,12;75%;30;100",
        "CAT discounts\nRate;Currency;100;MT;New\n0,12;€;75;30;0",
        "CAT discounts\nRate;Currency;100;MT;New\n0,12;€;25;70;100",
        "CAT discounts\nRate;Currency;100 paid;MT paid;New paid\n0,12;eur;25;70;100",
    ],
)
def test_bands_as_percents_prices_or_discounts(write, text):
    clean = 'currency = "EUR"\nper_word = 0.12\nbands = {100 = 25, mt = 70, scratch = 100}'
    assert read_rates(write("r.csv", text)) == read_rates(write("r.toml", clean))


def test_thousands_set_apart_by_a_space(write):
    rates = read_rates(write("r.csv", "Rate;Minimum\n2,5 Kč;1\u00a0500,50 Kč"))
    assert (rates.rate, rates.minimum, rates.currency) == (D("2.5"), D("1500.5"), "CZK")


def test_a_title_that_speaks_of_discounts_does_not_say_which_way(write):
    with pytest.raises(InputError, match="cell B3 is 30, which could be the percent that is paid"):
        read_rates(write("r.csv", ";Discounts\nRate;MT\n0,1;30"))


def test_a_price_that_is_no_round_percent_is_paid_exactly(write):
    job = write("job.jsonl", [{"origin": "mt", "words": 1001}])
    result = xliffeval.price(job, rates=write("r.csv", "Rate,MT\n0.105,0.035"))
    assert result["totals"][0]["amount"] == D("35.04")


def test_a_cell_format_gives_the_currency(workbook):
    path = workbook(["Vendor", "Rate", "Minimum"], ["*", 0.1, 20], ["a", 0.2], ["b", 0.3], ["c", 1])
    book = openpyxl.load_workbook(path)
    formats = ["#,##0.00\\ [$€-407]", '_("$"* 0.00_)', '0.00\\ "€"', "[$-409]0.00;[RED]0"]
    for row, shown in enumerate(formats, 2):
        book.active.cell(row, 2).number_format = shown
    book.save(path)
    terms = [read_rates(path).terms(vendor, "en", "de", BAND_EDGES) for vendor in "abc"]
    assert [(own.currency, own.minimum) for own in terms] == [("$", 0), ("EUR", 20), ("EUR", 20)]


def test_the_bands_on_a_sheet_of_their_own(workbook, write):
    path = workbook(["Vendor", "Rate"], ["a", 0.1])
    book = openpyxl.load_workbook(path)
    sheet = book.create_sheet("Grid")
    sheet.append(["95-99", "MT", "No match"])
    sheet.append([40, 70, 100])
    book.save(path)
    clean = "bands = {95-99 = 40, mt = 70, scratch = 100}\nvendors.a.per_word = 0.1"
    assert read_rates(path) == read_rates(write("r.toml", clean))


def test_another_kind_of_sheet_is_told_apart(workbook):
    with pytest.raises(WrongKindError, match="holds no rates"):
        read_rates(workbook(["source", "target"], ["Open", "Öffnen"]))
    with pytest.raises(WrongKindError, match="holds no rates"):
        read_rates(workbook(["File", "Repetitions", "95-99", "No match"], ["a.docx", 3, 40, 70]))


def test_rates_survive_a_sheet_and_a_form(write, samples, tmp_path):
    texts = [
        LAYERS,
        "per_word = 120\nbands = {mt = 72.25, 100 = 33.3333333333}",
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
