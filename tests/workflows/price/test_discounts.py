import random

import pytest
from pytest import approx

import xliffeval
from xliffeval import InputError, UsageError


def timed(ratios, noise=0.0, rows=40, **more):
    """Each translator does MT `ratio` times as fast as scratch work, in one document."""
    draw = random.Random(1)
    factors = [draw.lognormvariate(0, noise) for _ in range(rows)]
    return [
        {"translator": f"t{who}", "origin": origin, "words": 20, **more}
        | {"seconds": 144 / speed * factor}
        for who, ratio in enumerate(ratios)
        for origin, speed in (("scratch", 1), ("mt", ratio))
        for factor in factors
    ]


def mt_of(result):
    return next(row for row in result["discounts"] if row["band"] == "mt")


def test_the_speed_that_an_offer_needs():
    assert xliffeval.price(offer=30)["offer"][0]["speed_needed"] == approx(300 / 7)
    assert "43%" in xliffeval.price(offer="30%").findings[0]
    for share in (80, 0.8):
        (row,) = xliffeval.price(offer=30, editing_share=share, baseline_wph=500)["offer"]
        assert (row["speed_needed"], row["wph_needed"]) == approx((60, 800))
    assert xliffeval.price(offer=60, editing_share=50)["offer"][0]["verdict"] == "decline"


@pytest.mark.parametrize("offer", [0.3, 100, -5, "some"])
def test_an_offer_is_a_percentage(offer):
    with pytest.raises(UsageError, match="--offer"):
        xliffeval.price(offer=offer)


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        (timed([2], 0.3), "accept"),
        (timed([2], 0.3, translator=None), "accept"),
        (timed([1.1], 0.3), "decline"),
        (timed([1.43], 0.3), "measure more"),
        (timed([2], 0.3, rows=5), "measure more"),
        ([row | {"document": row["origin"]} for row in timed([2], 0.3)], "measure more"),
        (timed([2])[40:], "measure more"),
        (timed([2])[:40], "measure more"),
    ],
)
def test_the_verdict_follows_the_interval(write, rows, verdict):
    assert xliffeval.price(write("a.jsonl", rows), offer=30)["offer"][0]["verdict"] == verdict


def test_a_stated_scratch_speed_allows_a_verdict(write):
    result = xliffeval.price(write("a.jsonl", timed([2], 0.3)[40:]), offer=30, baseline_wph=500)
    assert result["offer"][0]["verdict"] == "accept"


def test_hourly_pay_under_an_offer(write):
    job = write("a.jsonl", timed([1.25]))
    mt = xliffeval.price(job, offer=30, per_word="0,10")["hourly"][0]
    assert (mt["per_hour"], mt["scratch_per_hour"]) == (43.75, 50)
    assert xliffeval.price(job, offer=30)["hourly"][0]["per_hour"] is None
    at_break_even = xliffeval.price(job, offer=16, editing_share=80)["hourly"][0]
    assert at_break_even["change"] == approx(0, abs=1e-9)


def test_break_even_with_its_interval_and_range(write):
    job = write("a.jsonl", timed([1 / 0.85, 1.25, 1 / 0.75]))
    margin = 4.302653 * 5 / 3**0.5
    expected = [20, 20 - margin, 20 + margin, 15, 25, 20 - margin]
    keys = ("break_even", "low", "high", "min", "max", "supported")
    for share in (100, 50):
        row = mt_of(xliffeval.price(job, fair=True, editing_share=share))
        assert [row[key] for key in keys] == approx([x * share / 100 for x in expected], abs=1e-4)


def test_supported_is_zero_without_a_gain_and_null_without_a_design(write, tmp_path):
    assert mt_of(xliffeval.price(write("a.jsonl", timed([0.9, 1.1])), fair=True))["supported"] == 0
    apart = [row | {"document": row["origin"]} for row in timed([2, 2.1])]
    for rows in (timed([2], 0.1, translator=None), apart):
        job = write("a.jsonl", rows)
        assert mt_of(xliffeval.price(job, fair=True))["supported"] is None
        with pytest.raises(InputError, match="was not written"):
            xliffeval.price(job, fair=True, write_rates=tmp_path / "fair.toml")


@pytest.mark.parametrize("ratio", [1, 1.3])
def test_fms_steps_take_no_more_off_than_the_mt_band(write, tmp_path, ratio):
    rows = timed([ratio * 0.97, ratio, ratio * 1.03, ratio], 0.4, rows=200)
    for row in rows:
        # The quick segments are the little-edited ones, with or without a gain.
        if row["origin"] == "mt":
            row["fms"] = 100 if row["seconds"] < 110 else 80 if row["seconds"] < 150 else 40
    job, rates = write("a.jsonl", rows), tmp_path / "fair.toml"
    result = xliffeval.price(job, fair=True, per_word=1, write_rates=rates)
    best = next(row for row in result["discounts"] if row["step"] == "100")
    assert best["low"] > 25
    lines = [line for line in xliffeval.price(job, rates=rates)["lines"] if line["band"] == "mt"]
    off = 100 - float(sum(line["amount"] for line in lines)) / 16_000 * 100
    supported = mt_of(result)["supported"]
    assert supported - 0.1 <= off <= supported + 1e-9
    assert (supported > 0) == (ratio > 1)


def test_fair_rates_keep_prices_vendors_and_unmeasured_bands(write, tmp_path):
    base = "per_word = 1\nbands = {100 = 30, mt = 50}\n[vendors.a]\nper_word = 2\nbands.mt = 40"
    pilot, fair = write("pilot.jsonl", timed([1 / 0.85, 1.25, 1 / 0.75])), tmp_path / "fair.toml"
    xliffeval.price(pilot, fair=True, rates=write("base.toml", base), write_rates=fair)
    job = write("job.jsonl", [{"origin": "mt", "words": 100}, {"match": 100, "words": 100}])
    lines = xliffeval.price(job, rates=fair, vendor="a")["lines"]
    assert {line["band"]: line["amount"] for line in lines} == {"100": 60, "mt": 185}


def test_published_studies(shared):
    toral = xliffeval.price(shared / "datasets/toral2018/segments.csv", fair=True, outliers="none")
    folder = shared / "datasets/zouhar2021"
    zouhar = xliffeval.price(folder / "mxliff", labels=folder / "labels.csv", fair=True)
    for result, mean, ends in ((toral, 20.98, [9.7, 32.2]), (zouhar, 13.55, [-12.7, 39.8])):
        row = mt_of(result)
        assert row["break_even"] == approx(mean, abs=0.005)
        assert [row["low"], row["high"]] == approx(ends, abs=0.05)


def test_the_agreed_discount_is_what_the_mt_steps_take_off(bill):
    rows = [row | {"fms": 100 if n % 4 == 0 else 60} for n, row in enumerate(timed([1.2, 1.3]))]
    result = bill(rows, "per_word = 1\nbands.mt = 70\nmt_by_fms.100 = 40", fair=True)
    agreed = {row["band"]: row["agreed"] for row in result["discounts"]}
    assert agreed == {"mt": 15, "mt, FMS 100": 60, "mt, FMS 50-74": 0}
