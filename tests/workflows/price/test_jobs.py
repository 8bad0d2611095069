"""Minimums, revision, doubts about the bands, and counts of languages without spaces."""

from dataclasses import replace
from decimal import Decimal as D

import pytest

import xliffeval
from tests.job_files import Row, trados
from xliffeval import InputError


def amounts(result, table="totals"):
    return [row["amount"] for row in result[table]]


def test_each_job_has_its_minimum_and_the_bill_its_own(bill):
    rows = [{"job": job, "file": job, "words": n} for job, n in (("J2", 3), ("J10", 30), ("J3", 4))]
    rows.append({"job": "J4", "file": "J4", "words": 5, "locked": True})
    result = bill(rows, "per_word = 1\nminimum_per_job = 10")
    assert [(job["job"], job["amount"]) for job in result["jobs"]] == [
        ("J2", 10),
        ("J3", 10),
        ("J10", 30),
    ]
    result = bill(rows, "per_word = 1\nminimum_per_job = 10\nminimum = 55")
    assert amounts(result, "jobs") == [10, 10, 35]
    assert (
        sum(amounts(result, "lines")) == sum(amounts(result, "bands")) == amounts(result)[0] == 55
    )


def test_the_highest_minimum_of_the_pairs_worked_in_holds(bill):
    rates = "per_word = 1\n[pairs]\n'*>de'.minimum = 10\n'*>fr'.minimum = 20\n'*>ja'.minimum = 99"
    rows = [{"source_lang": "en", "target_lang": code, "words": 1} for code in ("de", "fr")]
    assert amounts(bill(rows, rates)) == [20]


def test_an_old_job_stands_out(bill):
    days = {"J1": "2026-03-30", "J2": "2026-05-02", "J3": "2026-05-30"}
    rows = [{"job": job, "file": job, "words": 5, "modified": day} for job, day in days.items()]
    assert "Work on J1 ended over a month before" in bill(rows, "per_word = 1").findings[1]


def test_revision_is_paid_only_at_a_rate_that_names_it(samples, write):
    def price(rates):
        return xliffeval.price(samples / "month/may", rates=write("r", rates), vendor_from="folder")

    result = price("vendors.vendor-a.per_word = 1\nvendors.vendor-b.per_word = 1")
    assert amounts(result) == [120, 50, 0]
    assert any("no rate for revision: 80 words" in finding for finding in result.findings[:4])
    assert amounts(price("per_word = 1\nbands.revision = 25")) == [120, 50, 20]


def test_a_rejected_translation_is_held(write):
    text = trados("a", [Row(f"p{n}", f"one two {n}", "raw", target="done") for n in range(3)])
    path = write("a.sdlxliff", text.replace("Translated", "RejectedTranslation", 1))
    result = xliffeval.price(path, per_word=1)
    assert (amounts(result), result["totals"][0]["held"]) == ([6], 3)
    assert "3 words in 1 segment that a reviewer rejected" in result.findings[1]
    assert amounts(xliffeval.price(path, per_word=1, pay_held=True)) == [9]
    assert any("they would pay 3.00. " in said for said in result.findings)
    (rates := path.with_name("rates.toml")).write_text("per_word = 1\nminimum = 20")
    least = xliffeval.price(path, rates=rates)
    assert amounts(least) == amounts(xliffeval.price(path, rates=rates, pay_held=True)) == [20]
    assert any("would pay 3.00, before any minimum charge" in said for said in least.findings)


def test_a_bill_that_is_wholly_held_keeps_its_currency(write):
    text = trados("a", [Row("p", "one two", "raw", target="done")])
    path = write("a.sdlxliff", text.replace("Translated", "RejectedTranslation"))
    assert xliffeval.price(path, per_word=1, currency="EUR").total == "0.00 EUR"


def test_a_probable_second_version_is_held_with_its_amount_and_label(write, tmp_path):
    rows = [{"id": str(n), "source": f"one two {n}", "target": f"eins {n}"} for n in range(10)]
    write("in/a.jsonl", rows)
    write("in/b.jsonl", [rows[0] | {"target": "eins!"}, *rows[1:]])
    result = xliffeval.price(tmp_path / "in", per_word=1, pay_held=True)
    assert (amounts(result), result["totals"][0]["held"]) == ([30], 30)
    assert result.findings[1].startswith("Held: 30.00. in/b.jsonl looks like a second version")
    labels = write("labels.csv", "file,role\nin/b.jsonl,delivered\n")
    assert "“in/b.jsonl,delivered”" in result.findings[1]
    assert amounts(xliffeval.price(tmp_path / "in", per_word=1, labels=labels)) == [60]


def test_a_copy_from_before_pretranslation_is_doubted_first(write):
    rows = [Row(f"p{n}", f"one two {n}", "raw") for n in range(10)]
    back = write("back/a.sdlxliff", trados("a", [replace(row, target="done") for row in rows]))
    sent = write("sent/a.sdlxliff", text := trados("a", rows))
    early = write("early/a.sdlxliff", text.replace(">raw<", "><").replace(' origin="nmt"', ""))
    rates = write("rates.toml", "per_word = 1\nbands.mt = 70")
    first = xliffeval.price(back, rates=rates, before=early).findings[0]
    assert first.startswith("The bill comes to 30.00 by the files in --before, but to 21.00")
    assert xliffeval.price(back, rates=rates, before=sent).findings[0].startswith("21.00 is owed")


@pytest.mark.parametrize("text", [True, False])
def test_matches_that_look_like_mt_are_priced_both_ways(bill, text):
    match = {"origin": "tm", "match": 100, "words": 10, "suggestion": "das ist ganz falsch"}
    rates = "per_word = 1\nbands = {100 = 30, mt = 70}"
    result = bill([match | {"target": "so stimmt es"}] * 12, rates, text=text)
    assert "would then come to 84.00, not 36.00" in result.findings[1]
    assert len(bill([match | {"target": match["suggestion"]}] * 12, rates).findings) == 1


def test_swapping_two_vendors_rates_changes_the_signature(bill):
    rows = [{"vendor": "a", "id": "1", "words": 100}, {"vendor": "b", "id": "2", "words": 10}]
    one, other = (
        bill(rows, f"vendors.a.per_word = {a}\nvendors.b.per_word = {b}") for a, b in ("12", "21")
    )
    assert (sum(amounts(one)), sum(amounts(other))) == (120, 210)
    assert one.signature["inputs"] == other.signature["inputs"]
    assert one.signature["rates"] != other.signature["rates"]
    renamed = [rows[1] | {"vendor": "x"}, rows[0] | {"vendor": "y"}]
    assert (
        bill(renamed, "vendors.y.per_word = 1\nvendors.x.per_word = 2").signature == one.signature
    )


def test_a_source_without_spaces_needs_an_agreed_count(bill, write):
    rows = [{"source": "電源ボタンを押してUSBを", "target": "x", "source_lang": "ja"}]
    with pytest.raises(InputError, match=r"per_character.*\(11 words, as Trados"):
        bill(rows, "per_word = 1")
    assert amounts(bill(rows, 'per_word = 1\nasian_words = "characters"')) == [11]
    assert amounts(bill(rows, "per_word = 3", asian_words="gmx")) == [D("12.99")]
    assert amounts(bill(rows, "per_character = 1")) == [13]
    assert amounts(bill([rows[0] | {"words": 5}], "per_word = 1")) == [5]
    quoting = [{"source": "The sign says 東京 in red.", "target": "x", "source_lang": "en"}]
    assert amounts(bill(quoting, "per_word = 1"))[0] > 5


def test_rates_can_name_non_translatables_and_perfect_matches(bill):
    rows = [{"origin": "non-translatable", "words": 1}, {"origin": "tm", "match": 102, "words": 10}]
    rates = "per_word = 1\nbands = {Non_Translatable = 10, 102 = 5, 101 = 50}"
    assert amounts(bill(rows, rates), "lines") == [D("0.50"), D("0.10")]


def test_a_shared_out_cent_is_shown(bill):
    rows = bill([{"words": 1, "origin": "mt"}] * 3, "per_word = 0.125").segments
    assert rows.select("amount", "rounding").rows() == [
        (D("0.13"), 0),
        (D("0.12"), D("-0.01")),
        (D("0.13"), 0),
    ]
    timed = bill([{"words": 9, "seconds": 90}], "per_hour = 40").segments
    assert timed.select("quantity", "unit", "amount").row(0) == (90, "second", 1)
