"""`price --offer` with no times, with a stopwatch, and with past jobs."""

from decimal import Decimal

import pytest
from pytest import approx

import xliffeval
from tests.workflows.price.test_discounts import mt_of, timed
from xliffeval import InputError, UsageError

STOPWATCH = {"mt_words": 900, "mt_minutes": 60, "scratch_words": 300, "scratch_minutes": 30}


def test_a_job_and_a_rate_give_the_cost_and_the_hours(write):
    draft = {"status": "draft", "suggestion": "x", "target": "x"}
    rows = [draft | {"origin": "mt", "words": 4000}, draft | {"match": 100, "words": 999}]
    job = write("job.jsonl", rows)
    result = xliffeval.price(job, offer=30, per_word="0.10", baseline_wph=500)
    (row,) = result["offer"]
    assert (row["words"], row["full"], row["cost"]) == (4000, 400, 120)
    assert (row["hours_scratch"], row["hours_needed"]) == approx((8, 5.6))
    assert "costs you 120.00" in result.findings[0]
    assert "in 5.6 hours instead of 8.0" in result.findings[1]


def test_without_a_speed_the_hours_are_given_for_several():
    result = xliffeval.price(offer=25, per_word=0.1, job_words=4000)
    assert result["offer"][0]["hours_needed"] is None
    assert {row["wph_scratch"]: row["hours_needed"] for row in result["hours"]}[400] == approx(7.5)
    assert {round(row["gain"]): row["highest"] for row in result["highest"]}[25] == 20
    assert "highest discount" in " ".join(result.findings[:4])


def test_a_job_without_its_mt_yet_counts_what_has_no_match(write):
    rows = [{"source": "One two three.", "status": "untranslated", "target": None}]
    (row,) = xliffeval.price(write("job.jsonl", rows), offer=50, per_word=1)["offer"]
    assert row["cost"] == Decimal("1.50")


def test_two_totals_give_the_plain_comparison(write):
    sides = [{"origin": "mt", "words": 900, "seconds": 3600}]
    sides += [{"origin": "scratch", "words": 300, "seconds": 1800}]
    for result in (
        xliffeval.price(offer=30, **STOPWATCH),
        xliffeval.price(write("totals.jsonl", sides), offer=30),
        xliffeval.price(offer=30, mt_words=900, mt_minutes=60, baseline_wph=600),
    ):
        (row,) = result["offer"]
        assert (row["gain"], row["highest"], row["low"]) == (approx(50), 33, None)
        assert "covers the offer. Two totals have no interval" in result.findings[0]


def test_half_a_stopwatch_or_one_without_an_offer_is_refused():
    with pytest.raises(UsageError, match="--mt-minutes"):
        xliffeval.price(offer=30, mt_words=900)
    with pytest.raises(UsageError, match="Add --offer"):
        xliffeval.price(per_word=1, **STOPWATCH)


def past_jobs(column="seconds"):
    """Six documents each way at about 500 words an hour. MT is twice as fast for client a."""
    return [
        {"translator": "me", "client": client, "origin": origin, "words": 20}
        | {"document": f"{client} {origin} {n}", column: 144 / speed * ease}
        for client, ratio in (("a", 2), ("b", 1.6))
        for origin, speed in (("scratch", 1), ("mt", ratio))
        for n, ease in enumerate((0.95, 1, 1.05))
        for _ in range(20)
    ]


@pytest.mark.parametrize(
    ("offer", "verdict"), [(20, "accept"), (44, "measure more"), (60, "decline")]
)
@pytest.mark.parametrize("column", ["seconds", "estimated_seconds"])
def test_past_jobs_give_an_observed_verdict(write, offer, verdict, column):
    result = xliffeval.price(write("past.jsonl", past_jobs(column)), offer=offer)
    (row,) = result["offer"]
    assert (row["verdict"], row["basis"], row["highest"]) == (verdict, "observed", 43)
    assert row["estimated"] == ("estimated" in result.findings[0]) == (column != "seconds")


def test_past_jobs_give_the_hourly_pay_by_client(write):
    rates = write("rates.toml", "per_word = 0.1\nbands.mt = 80")
    result = xliffeval.price(write("past.jsonl", past_jobs()), offer=30, rates=rates, by="client")
    pay = {(row["client"], row["band"]): row["per_hour"] for row in result["past"]}
    assert pay == {("a", "mt"): 80, ("a", "scratch"): 50, ("b", "mt"): 64, ("b", "scratch"): 50}
    assert "50% with “a”, and of 38% with “b”" in " ".join(result.findings)


def test_the_job_is_told_from_the_past_jobs_beside_it(samples):
    inputs = [samples / "archive", samples / "offer"]
    result = xliffeval.price(inputs, offer=10, per_word=0.1)
    words = xliffeval.read(samples / "offer")["words"].sum()
    assert (result["offer"][0]["words"], result["offer"][0]["verdict"]) == (words, "accept")
    assert [row["engine"] for row in result["past"]] == ["Engine A", "Engine B", None]


def test_estimates_past_jobs_and_little_data_support_no_rates(write, tmp_path):
    estimated = timed([2, 2.1, 2.2], 0.1)
    for row in estimated:
        row["estimated_seconds"] = row.pop("seconds")
    for rows in (estimated, past_jobs(), timed([2, 2.1, 2.2], rows=3)):
        job = write("a.jsonl", rows)
        row = mt_of(xliffeval.price(job, fair=True))
        assert row["low"] > 0
        assert row["supported"] is None
        with pytest.raises(InputError, match="was not written"):
            xliffeval.price(job, fair=True, write_rates=tmp_path / "fair.toml")


def test_estimates_never_pay_an_hourly_bill(samples, write):
    for times in ("auto", "stamps"):
        with pytest.raises(InputError, match="no recorded time"):
            xliffeval.price(
                samples / "archive", rates=write("r.toml", "per_hour = 40"), times=times
            )


def said(result, kind):
    return " ".join(finding for finding in result.findings if finding.kind == kind)


def test_jobs_that_show_no_mt_are_from_scratch_if_you_say_so(write):
    rows = [row | {"origin": "unknown"} if row["origin"] != "mt" else row for row in past_jobs()]
    past = write("past.jsonl", rows)
    asked = xliffeval.price(past, offer=20)
    assert asked["offer"][0]["verdict"] == "measure more"
    assert "6 documents" in said(asked, "verdict")
    assert "--rest-from-scratch" in said(asked, "verdict")
    (row,) = xliffeval.price(past, offer=20, rest_from_scratch=True)["offer"]
    assert (row["verdict"], row["highest"]) == ("accept", 43)


def test_two_logins_are_named_as_the_obstacle(write):
    rows = [row | {"translator": f"me at {row['origin']}"} for row in past_jobs()]
    result = xliffeval.price(write("past.jsonl", rows), offer=20)
    assert "by “me at mt”, and the work from scratch is by “me at scratch”" in said(
        result, "verdict"
    )


@pytest.mark.parametrize(("language", "is_other"), [("fr", True), ("de-AT", False)])
def test_mt_in_another_language_is_pointed_out(write, language, is_other):
    rows = [
        row | {"source_lang": "en", "target_lang": language if row["origin"] == "mt" else "de-DE"}
        for row in past_jobs()
    ]
    result = xliffeval.price(write("past.jsonl", rows), offer=20)
    assert (result.findings[1].kind == "other_languages") == is_other


def test_one_timed_file_does_not_hide_an_archive_in_silence(write):
    rows = [*past_jobs("estimated_seconds"), past_jobs()[0] | {"document": "timed"}]
    result = xliffeval.price(write("past.jsonl", rows), offer=20)
    assert "leaves out 12 documents" in said(result, "unused_stamps")


@pytest.mark.parametrize(("jobs", "verdict"), [(2, "measure more"), (6, "accept")])
def test_estimates_against_a_stated_speed_need_five_jobs(write, jobs, verdict):
    rows = [row for row in past_jobs("estimated_seconds") if row["origin"] == "mt"][: jobs * 20]
    result = xliffeval.price(write("past.jsonl", rows), offer=20, baseline_wph=500)
    assert result["offer"][0]["verdict"] == verdict
    assert ("observed, not tested" in result.findings[0]) == (verdict == "accept")


def test_a_small_job_is_told_in_minutes():
    result = xliffeval.price(offer=25, job_words=400, baseline_wph=600)
    assert "in 30 minutes instead of 40" in said(result, "hours")


def test_the_sample_study_supports_fms_steps(samples, tmp_path):
    result = xliffeval.price(samples / "study", fair=True, write_rates=tmp_path / "fair.toml")
    assert not any(row["rough"] for row in result["discounts"])
    assert "[mt_by_fms]" in (tmp_path / "fair.toml").read_text()


@pytest.mark.parametrize(
    ("key", "offer"), [("unit", None), ("words", None), ("segments", 10), ("step", 10)]
)
def test_a_column_named_like_a_figure_is_no_group(write, key, offer):
    """The bill's own `unit` would put both teams in one group, called `word`."""
    rows = [{key: team} | row | {"team": team} for team in "AB" for row in timed([2])]
    job = write("job.jsonl", rows)
    with pytest.raises(UsageError, match=f"--by cannot use {key}"):
        xliffeval.price(job, per_word=0.1, offer=offer, by=key)
    teams = xliffeval.price(job, per_word=0.1, by="team")["trends"]
    assert [(row["team"], row["amount"]) for row in teams] == [("A", 160), ("B", 160)]
