from decimal import Decimal as D

import pytest

import xliffeval
from xliffeval import InputError
from xliffeval.settings import BAND_EDGES
from xliffeval.workflows.price.presets import PRESETS, preset_rates
from xliffeval.workflows.price.rates_store import read_rates
from xliffeval.workflows.price.rates_writer import rates_text

LAYERS = """
currency = "EUR"
per_word = 0.10
minimum = 20
bands = {75-84 = 70, 85-94 = 50, mt = 70}
mt_by_fms.100 = 40
pairs."en>de".per_word = 0.12
pairs."en>de-CH".per_word = 0.15
pairs."*>ja".per_word = 0.20
pairs."en>pt-BR".per_word = 0.08
pairs."en>pt-PT".per_word = 0.09
[vendors.a]
per_word = 0.11
bands = {80-99 = 60, mt = 80}
pairs."en>ja".per_word = 0.25
[vendors.b]
currency = "USD"
pairs."en>de".per_word = 0.14
"""


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("per_wrod = 0.1", "per_wrod.*Did you mean per_word"),
        ("per_word = -0.1", "per_word is -0.1"),
        ("per_word = 0", "per_word is 0"),
        ("per_word = nan", "per_word is not a number"),
        ("per_word = true", "per_word is not a number"),
        ('per_word = "1,500"', "per_word.*two ways"),
        ("per_word = 0,10", "line 1.*decimal point"),
        ("per_word = 1\nper_hour = 30", "per_hour and per_word"),
        ("per_word = 1\nPer-Word = 2", "Per-Word is there twice"),
        ("[bands]\nrepetitions = 30", "bands.repetitions.*Did you mean repetition"),
        ("[bands]\nmt = -5", "bands.mt is -5"),
        ("[bands]\nmt = 0.7", "bands.mt is 0.7"),
        ("[bands]\nmt = 700", "bands.mt is 700"),
        ("[bands]\n85-95 = 60\n95-99 = 40", "bands.85-95 and bands.95-99 overlap"),
        ("[bands]\n99-95 = 40", "bands.99-95 must run from low to high"),
        ("[bands]\nminimum = 25", "bands.minimum is in the wrong place"),
        ("[mt_by_fms]\n95-100 = 50\n100 = 40", "mt_by_fms.95-100 and mt_by_fms.100 overlap"),
        ("[mt_by_fms]\n101 = 50", "mt_by_fms.101"),
        ("mt_by_fms.100 = 1\nmt_by_ter.0 = 1", "mt_by_ter and mt_by_fms"),
        ("bands = 3", "bands must be a heading"),
        ("[pairs.en-de]\nper_word = 1", "pairs.en-de is not a language pair"),
        ("[vendors.a]\nminimum = -1", "vendors.a.minimum is -1"),
        ("minimum = 1.005", "minimum is 1.005"),
        ("vendors.a.aliases = ['x']\nvendors.b.aliases = ['X']", "both go by X"),
        ('vendors.a.aliases = ["PC\\tom"]', "vendors.a.aliases.*single quotes"),
        ("version = 2", "version is 2"),
    ],
)
def test_a_slip_is_refused_with_its_key(write, text, named):
    with pytest.raises(InputError, match=f"rates.toml: .*{named}"):
        read_rates(write("rates.toml", text))


def test_rates_as_people_type_them(write):
    typed = (
        '\ufeffCurrency = "eur"\r\nPer-Word = "0,10"\r\n[Bands]\r\nMT = "70%"\r\n"95% – 99%" = 40'
    )
    clean = 'currency = "EUR"\nper_word = 0.1\n[bands]\nmt = 70\n95-99 = 40'
    assert read_rates(write("typed.toml", typed)) == read_rates(write("clean.toml", clean))


@pytest.mark.parametrize(
    ("vendor", "target", "rate"),
    [
        (None, "fr-FR", "0.10"),
        (None, "de", "0.12"),
        (None, "de-AT", "0.12"),
        (None, "de-CH", "0.15"),
        (None, "ja-JP", "0.20"),
        ("a", "de-DE", "0.11"),
        ("a", "ja", "0.25"),
        ("b", "de-DE", "0.14"),
    ],
)
def test_the_most_particular_rate_holds(write, vendor, target, rate):
    assert read_rates(write("r", LAYERS)).terms(vendor, "en-GB", target, BAND_EDGES).rate == D(rate)


def test_a_vendors_grid_overlays_the_general_one(write):
    terms = read_rates(write("r", LAYERS)).terms("a", "en", "fr", BAND_EDGES)
    named = {band: percent for band, percent in terms.bands if band not in terms.unnamed}
    assert named == {"80-99": 60, "75-79": 70, "mt": 80}
    assert (terms.metric, terms.minimum) == (None, 20)


@pytest.mark.parametrize(
    ("vendor", "target", "message"),
    [("b", "fr", "no rate for “b”"), (None, "pt", "could be"), (None, None, "--target-lang")],
)
def test_no_rate_is_guessed(write, vendor, target, message):
    with pytest.raises(InputError, match=message):
        read_rates(write("r", LAYERS)).terms(vendor, "en", target, BAND_EDGES)


def test_written_rates_read_back_the_same(write, samples):
    files = [write("layers", LAYERS), samples / "pricing/agency-rates.toml"]
    for rates in (*map(read_rates, files), *map(preset_rates, PRESETS)):
        assert read_rates(write("again", rates_text(rates, "A heading."))) == rates


def test_a_preset_is_written_for_editing_and_never_over_other_rates(cli, tmp_path, write):
    assert cli("price", "--preset", "matecat", "--write-rates", "r.toml").exit_code == 0
    path, job = tmp_path / "r.toml", write("job.jsonl", [{"origin": "mt", "words": 100}])
    with pytest.raises(InputError, match="Set per_word"):
        xliffeval.price(job, rates=path)
    path.write_text(path.read_text().replace("# per_word", "per_word"))
    assert xliffeval.price(job, rates=path)["totals"][0]["amount"] == D("7.20")
    assert cli("price", "--preset", "xtm", "--write-rates", "r.toml").exit_code == 2
    assert "mt = 72" in path.read_text()


def test_a_countrys_code_is_no_language(bill):
    with pytest.raises(
        InputError, match=r"pairs.en>JP has JP, no language's code. Did you mean ja"
    ):
        bill([{"words": 1}], 'per_word = 1\n[pairs."en>JP"]\nper_word = 2')


@pytest.mark.parametrize("where", ["pairs", "vendors.v.pairs"])
def test_a_pair_that_almost_fits_is_pointed_out(bill, where):
    rates = f'per_word = 1\n[{where}."en-US>de"]\nper_word = 2'
    row = {"words": 1, "vendor": "v", "target_lang": "de"}
    assert not bill([row | {"source_lang": "en-US"}], rates).warnings
    (warning,) = bill([row | {"source_lang": "en-GB"}], rates).warnings
    assert "resembles en-GB > de" in warning
    assert not bill([row | {"source_lang": "fr"}], rates).warnings
    assert not bill([row | {"source_lang": "en"}], rates.replace("en-US>de", "eng>ger")).warnings
