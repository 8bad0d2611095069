from decimal import Decimal as D
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import xliffeval
from xliffeval import InputError, UsageError

GRID = """
currency = "EUR"
per_word = 0.10
[bands]
101 = 10
100 = 30
repetition = 30
95-99 = 40
85-94 = 60
75-84 = 75
mt = 70
"""


def by_band(result):
    return {(line["band"], line["step"]): line["amount"] for line in result["lines"]}


def total(result):
    (row,) = result["totals"]
    return row["amount"]


def test_each_band_edge_pays_its_own_percent(bill):
    matches = [102, 101, 100, 99, 95, 94, 85, 84, 75, 74, 50, 49]
    result = bill([{"origin": "tm", "match": match, "words": 100} for match in matches], GRID)
    assert {line["band"]: line["amount"] for line in result["lines"]} == {
        "101": 2,
        "100": 3,
        "95-99": 8,
        "85-94": 12,
        "75-84": 15,
        "50-74": 20,
        "0-49": 10,
    }
    assert total(result) == D("70.00")


def test_the_rates_file_draws_the_bands(bill):
    rates = "per_word = 1\n[bands]\n70-89 = 50\n90-102 = 20"
    rows = [{"origin": "tm", "match": match, "words": 10} for match in (69, 70, 89, 90, 101)]
    assert by_band(bill(rows, rates)) == {
        ("90-100", None): 4,
        ("70-89", None): 10,
        ("50-69", None): 10,
    }
    assert total(bill(rows, rates, bands="70,80,90")) == 24
    with pytest.raises(UsageError, match="starts at 70"):
        bill(rows, rates, bands="75,90")


def test_a_forgotten_band_is_pointed_out(bill):
    result = bill([{"origin": "tm", "match": 101, "words": 10}], "per_word = 1\nbands.100 = 30")
    assert total(result) == 10
    assert "do not name the band 101" in result.warnings[-1]


@pytest.mark.parametrize(
    ("metric", "grid", "scores", "expected"),
    [
        (
            "fms",
            "100 = 40\n95-99 = 50\n85-94 = 65",
            [100, 99, 95, 94, 85, 84],
            40 + 100 + 130 + 100,
        ),
        ("pem", "100 = 0\n95-99 = 20", [100, 99.99, 95, 94.99], 0 + 40 + 100),
        ("ter", "0 = 30\n1-10 = 50\n11-100 = 90", [0, 0.1, 10, 10.01, 250], 30 + 100 + 180),
    ],
)
def test_mt_steps_at_their_edges(bill, metric, grid, scores, expected):
    rows = [{"origin": "mt", "words": 100, metric: score} for score in scores]
    rows.append({"origin": "mt", "words": 100})
    result = bill(rows, f"per_word = 1\nbands.mt = 70\n[mt_by_{metric}]\n{grid}")
    assert by_band(result)["mt", "edits unknown"] == 70
    assert total(result) == expected + 70
    assert any("unknown for 100 words" in finding for finding in result.findings)


def test_a_change_of_case_is_paid_as_an_edit_under_ter(bill):
    row = {"origin": "mt", "words": 10, "suggestion": "das haus", "target": "Das Haus"}
    assert total(bill([row], "per_word = 1\n[mt_by_ter]\n0 = 10\n1-10 = 50")) == 5


def test_flat_rates_need_no_score_but_fms(bill):
    row = {"origin": "mt", "source": "a b", "suggestion": "c", "target": "d"}
    assert "ter" not in bill([row], GRID).segments
    assert total(bill([row | {"target": "d" * 30_000}], GRID)) == D("0.14")


def test_locked_untranslated_and_held_rows_are_listed_not_paid(bill):
    done = {"origin": "mt", "suggestion": "x", "target": "x", "status": "confirmed"}
    rows = [
        done | {"words": 100},
        done | {"words": 200, "locked": True},
        {"origin": "scratch", "words": 400, "status": "untranslated"},
        done | {"words": 800, "status": "draft"},
        done | {"words": 1600, "status": "draft", "target": "y"},
        done | {"words": 3200, "exclude": "ours"},
    ]
    result = bill(rows, GRID)
    assert (total(result), result["totals"][0]["held"]) == (119, 56)
    unpaid = {row["reason"]: row["words"] for row in result["unpaid"]}
    assert unpaid == {"locked": 200, "untranslated": 400, "untouched draft": 800, "labelled": 3200}
    assert result.segments["amount"].to_list() == [7, 0, 0, 0, 112, 0]
    assert total(bill(rows, GRID, pay_held=True)) == 119 + 56
    assert total(bill(rows, GRID, quote=True)) == 119 + 56 + 40


def test_nothing_repeats_work_that_went_unpaid(bill):
    row = {"source": "one two three four five"}
    rows = [row, row | {"target": "eins"}, row | {"target": "eins"}]
    assert by_band(bill(rows, GRID)) == {
        ("unknown", None): D("0.50"),
        ("repetition", None): D("0.15"),
    }


def test_nothing_repeats_another_vendors_file(bill):
    row = {"source": "one two three four five", "target": "eins"}
    rows = [
        row | {"file": f, "document": f, "vendor": v}
        for f, v in (("1", "a"), ("2", "a"), ("3", "b"))
    ]
    totals = bill(rows, GRID, repetitions="job")["totals"]
    assert [row["amount"] for row in totals] == [D("0.65"), D("0.50")]


def test_the_minimum_charge_is_a_line_and_needs_delivered_work(bill):
    rates = "per_word = 0.1\nminimum = 25"
    result = bill([{"origin": "scratch", "words": 33}], rates)
    assert by_band(result) == {("scratch", None): D("3.30"), ("minimum charge", None): D("21.70")}
    assert total(result) == 25
    assert len(bill([{"origin": "scratch", "words": 250}], rates)["lines"]) == 1
    assert total(bill([{"words": 33, "locked": True}], rates)) == 0
    draft = {"words": 3, "status": "draft", "suggestion": "x", "target": "x"}
    assert total(bill([draft], rates)) == 0


def test_characters_and_a_currency_without_cents(bill):
    rows = [{"source": "電源を 入れます。", "target": "Turn it on.", "origin": "mt"}]
    result = bill(rows, 'currency = "JPY"\nper_character = 7.5\nbands.mt = 72.5')
    assert (result["lines"][0]["quantity"], str(total(result))) == (8, "44")


@pytest.mark.parametrize("rate", ["per_word", "per_character", "per_hour"])
def test_an_unknown_count_is_refused(bill, rate):
    with pytest.raises(InputError, match="is missing from 1 segment"):
        bill([{"origin": "mt", "seconds": 5}], f"{rate} = 1")


def test_hours_leave_out_breaks_and_estimate_untimed_rows(bill):
    rows = [
        {"origin": "mt", "words": 360, "seconds": 1800},
        {"origin": "mt", "words": 720},
        {"origin": "scratch", "words": 1, "seconds": 180},
        {"origin": "scratch", "words": 9, "seconds": 50_000},
    ]
    result = bill(rows, "per_hour = 40")
    assert by_band(result) == {
        ("mt", None): 20,
        ("mt", "untimed, estimated"): 40,
        ("scratch", None): 2,
        ("scratch", "breaks cut"): 4,
    }
    assert any("13.79 hours" in finding for finding in result.findings)
    assert total(bill(rows[2:], "per_hour = 36", outliers="none")) == D("501.80")
    with pytest.raises(InputError, match="no recorded time"):
        bill(rows[1:2], "per_hour = 40")


@pytest.mark.parametrize(("seconds", "paid"), [(299, 299), (300, 300), (301, 300), (9000, 300)])
def test_a_short_segment_pays_up_to_five_minutes(bill, seconds, paid):
    assert total(bill([{"words": 1, "seconds": seconds}], "per_hour = 360")) == D(paid) / 10


def test_bands_come_from_the_files_as_sent(write):
    row = {"id": "1", "document": "a", "source": "one two three four five"}
    sent = write("sent/a.jsonl", [row | {"target": "eins", "origin": "tm", "match": 87}])
    back = write("back/a.jsonl", [row | {"target": "zwei", "suggestion": "zwo", "match": 76}])
    rates = write("rates.toml", GRID)
    assert by_band(xliffeval.price(back, rates=rates)) == {("75-84", None): D("0.38")}
    assert by_band(xliffeval.price(back, rates=rates, before=sent)) == {("85-94", None): D("0.30")}


def test_edits_are_scored_against_the_mt_that_was_sent(write):
    rows = [{"id": text, "document": "a", "source": text, "words": 10} for text in "ab"]
    sent = write("sent/a.jsonl", [row | {"target": "eins", "origin": "mt"} for row in rows])
    own = {"suggestion": "zwo", "target": "zwo", "match": 100}
    back = write("back/a.jsonl", [rows[0] | own, rows[1] | own | {"status": "draft"}])
    rates = write("rates.toml", "per_word = 1\nmt_by_fms.100 = 40")
    assert by_band(xliffeval.price(back, rates=rates, before=sent)) == {("mt", "FMS 0-99"): 10}


def test_what_went_out_locked_is_not_paid(write):
    rows = [{"id": text, "document": "a", "source": text, "target": "x"} for text in "ab"]
    sent = write("sent/a.jsonl", [rows[0] | {"locked": True}, rows[1]])
    back = write("back/a.jsonl", rows)
    result = xliffeval.price(back, per_word=1, before=sent)
    assert (total(result), result["unpaid"][0]["reason"]) == (1, "locked")
    assert "came back unlocked" in result.warnings[0]
    agreed = write("labels.csv", "file,id,locked\na.jsonl,a,false\n")
    assert total(xliffeval.price(back, per_word=1, before=sent, labels=agreed)) == 2


def test_a_quote_takes_the_rows_of_a_match_analysis(bill):
    rows = [
        {"status": "untranslated", "origin": origin, "match": match, "words": 100}
        for origin, match in (("tm", 96), ("repetition", None), ("scratch", None))
    ]
    assert total(bill(rows, GRID, quote=True)) == 17
    assert "--quote" in bill(rows, GRID).findings[0]


def test_match_then_quote(cli, write):
    write(
        "job.jsonl",
        [{"source": text} for text in ("Open the lid.", "Fill it up now.", "Fill it up now.")],
    )
    write("tm.jsonl", [{"source": "Open the lid.", "target": "Deckel öffnen."}])
    assert cli("match", "job.jsonl", "--tm", "tm.jsonl", "-o", "rows.csv").exit_code == 0
    result = xliffeval.price("rows.csv", rates=write("rates.toml", GRID), quote=True)
    assert total(result) == D("0.09") + D("0.40") + D("0.12")


def test_hourly_pay_beside_scratch(bill):
    rows = [
        {"origin": "scratch", "words": 500, "seconds": 3600},
        {"origin": "mt", "words": 600, "seconds": 3600},
        {"origin": "mt", "words": 999},
    ]
    mt = bill(rows, GRID)["hourly"][0]
    assert (mt["per_hour"], mt["scratch_per_hour"], mt["change"]) == (42, 50, pytest.approx(-16))


def test_no_bill_from_a_partial_batch(cli, write, samples, tmp_path):
    good, bad = samples / "formats/memoq.mqxliff", write("bad.mqxliff", "<xliff")
    run = cli("price", good, bad, "--per-word", "0.1", "-o", "bill.json")
    assert (run.exit_code, run.stdout) == (1, "")
    assert "bad.mqxliff" in run.stderr
    assert not (tmp_path / "bill.json").exists()


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.booleans(), st.integers(0, 9999)), min_size=1),
    st.decimals("0.001", "2", places=3),
    st.decimals("1", "100", places=1),
)
def test_rows_add_up_to_lines_and_lines_to_the_total(bill, work, rate, percent):
    rows = [{"file": f, "origin": "mt" if mt else "scratch", "words": n / 4} for f, mt, n in work]
    result = bill(rows, f"per_word = {rate}\nbands.mt = {percent}")
    for line in result["lines"]:
        own = result.segments.filter(file=line["file"], band=line["band"])
        cents = Fraction(own["words"].sum()) * Fraction(rate) * Fraction(line["percent"])
        assert line["amount"] * 100 == int(cents + Fraction(1, 2))
        assert own["amount"].sum() == line["amount"]
    for table in ("lines", "bands"):
        assert sum(row["amount"] for row in result[table]) == total(result)


def test_a_job_of_mostly_drafts_and_repetitions(shared, write):
    job = shared / "corpus/sdlxliff/large-mt.sdlxliff"
    result = xliffeval.price(job, rates=write("rates.toml", GRID))
    assert total(result) == D(504) / 100 + D(945 + 3982) * 3 / 100
    assert [(row["reason"], row["segments"]) for row in result["unpaid"]] == [
        ("untouched draft", 1552)
    ]
    quoted = xliffeval.price(job, rates=write("rates.toml", GRID), quote=True)
    # Trados's repetitions can differ in length, so it matters a little which one is the original.
    assert abs(total(quoted) - total(result) - result["totals"][0]["held"]) < D("0.10")
