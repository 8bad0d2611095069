"""The form for rates holds all that a file does."""

from decimal import Decimal

import pytest

from xliffeval.errors import InputError
from xliffeval.web.rates import rates_of, scopes_of
from xliffeval.workflows.price.presets import PRESETS, preset_rates
from xliffeval.workflows.price.rates_file import parse_rates
from xliffeval.workflows.price.rates_store import read_rates

EVERYTHING = {
    "currency": "JPY",
    "per_character": "0.0000001",
    "minimum_per_job": 300,
    "asian_words": "gmx",
    "bands": {"revision": 30, "85-99": "62.5"},
    "pairs": {"*>de-AT": {"mt_by_ter": {"0-10": 40}}},
    "vendors": {
        "Acme S.L.": {"aliases": ["PC\\a, b", "acme*"], "pairs": {"en>fr": {"per_hour": 40}}},
        "Gulf": {"currency": "KWD", "per_hour": "12.125", "minimum": "5.000"},
        "Bare": {},
    },
}


def test_nothing_is_lost_between_a_file_and_the_form(samples):
    files = [read_rates(samples / name) for name in ("rates.toml", "pricing/agency-rates.toml")]
    for rates in (*files, *map(preset_rates, PRESETS), parse_rates(EVERYTHING)):
        assert rates_of(scopes_of(rates)) == rates


def test_a_decimal_comma_and_a_percent_sign_are_fine():
    rates = rates_of([{"unit": "word", "rate": " 0,085", "bands": [["mt", "72,5 %"], ["100", ""]]}])
    assert (rates.rate, rates.bands, rates.matches) == (Decimal("0.085"), {"mt": 72.5}, [])


@pytest.mark.parametrize(
    ("typed", "currency", "expected"),
    [("0,1 €", "", "EUR"), ("€0.1", "eur", "EUR"), ("$ .1", "CAD", "CAD"), ("0.1 CHF", "", "CHF")],
)
def test_a_rate_may_be_typed_with_its_currency(typed, currency, expected):
    own = {"unit": "word", "rate": typed, "minimum": typed}
    rates = rates_of([own | {"currency": currency}, own | {"vendor": "a", "target": "de"}])
    (pair,) = rates.vendors["a"].pairs.values()
    assert {rates.rate, rates.minimum, pair.rate} == {Decimal("0.1")}
    assert rates.currency == expected


def test_an_empty_form_is_no_rates():
    assert rates_of([{"unit": "word", "rate": "", "currency": " "}, {"vendor": ""}]) is None


@pytest.mark.parametrize(
    ("scopes", "said"),
    [
        ([{"vendor": "a", "minimum": "1"}, {"vendor": "a ", "minimum": "2"}], "“a” twice"),
        ([{"bands": [["100", "30"], ["100", "40"]]}], "“100” twice"),
        ([{"bands": [["", "30"]]}], "without its range"),
        ([{}, {"vendor": "", "unit": "word", "rate": "1"}], "without its vendor"),
        ([{"unit": "word", "rate": "ten"}], "^The full rate is not a number"),
        ([{"currency": "EUR"}, {"vendor": "a", "minimum": "$5"}], "^For a, the min.* another cur"),
        ([{"minimum": "1.500 €"}], "two ways. Write 1500 or 1.5.$"),
        ([{"currency": "JPY", "minimum": "12.000"}], "two ways. Write 12000 or 12.$"),
        ([{"vendor": "a", "unit": "word", "rate": "1,125"}], "Write 1125 or 1.1250.$"),
        ([{"target": "de", "minimum_per_job": "1.125"}], "Write 1125 or 1.1250.$"),
        ([{"unit": "word", "rate": "10%"}], "a percent"),
        ([{"vendor": "A.B.", "bands": [["mt", "0,7"]]}], "^For A.B., the band mt is 0,7"),
    ],
)
def test_a_slip_is_named_by_its_place_in_the_form(scopes, said):
    with pytest.raises(InputError, match=said):
        rates_of(scopes)
