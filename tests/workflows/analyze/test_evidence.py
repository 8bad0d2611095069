"""What estimated times, past jobs, little data and a given speed may be said to show."""

import polars as pl
import pytest
from pytest import approx
from scipy import stats

import xliffeval
from tests import memoq_files
from tests.stamped_files import simulate, true_wph, write


@pytest.fixture
def analyze(tmp_path):
    def run(rows, **settings):
        pl.DataFrame(rows, infer_schema_length=None).write_csv(tmp_path / "rows.csv")
        return xliffeval.analyze(tmp_path / "rows.csv", **settings)

    return run


def work(who, origin, seconds, document="manual", rows=40, column="seconds"):
    return [
        {"translator": who, "origin": origin, "document": document, "words": 20}
        | {column: seconds + n % 2 * 2 - 1}
        for n in range(rows)
    ]


def both(who, seconds, column="seconds"):
    return work(who, "scratch", 60, column=column) + work(who, "mt", seconds, column=column)


def mt_of(result):
    return next(row for row in result["bands"] if row["band"] == "mt")


def kinds(result):
    return [said.kind for said in result.findings]


def test_estimates_say_so_everywhere_and_establish_nothing(analyze):
    result = analyze(both("ana", 40, "estimated_seconds"))
    mt = mt_of(result)
    assert (mt["gain"], mt["established"], mt["observed"]) == (approx(50), False, True)
    assert "estimated from timestamps" in result.findings[0]
    for table in result.tables:
        for row in table.rows:
            if any(value and key.endswith(("wph", "gain")) for key, value in row.items()):
                assert row["estimated"] is True, table.name
    assert result.segments["seconds"].count() == 0


def test_recorded_and_estimated_times_never_meet(analyze):
    rows = both("ana", 40) + both("ben", 20, "estimated_seconds")
    result = analyze(rows)
    assert (mt_of(result)["gain"], mt_of(result)["wph"]) == approx((50, 1800))
    own = {r["translator"]: (r["gain"], r["estimated"]) for r in result["translators"] if r["gain"]}
    assert own == {"ana": (approx(50), False), "ben": (approx(200), True)}
    assert "leave out the times of “ben”" in " ".join(result.findings)
    only_ben = analyze(rows, times="stamps")
    assert (mt_of(only_ben)["gain"], mt_of(only_ben)["estimated"]) == (approx(200), True)
    assert [r["translator"] for r in analyze(rows, times="recorded")["paired"]] == ["ana"]


def test_stamps_on_timed_files_say_how_far_off_they_are(analyze):
    rows = [row | {"estimated_seconds": row["seconds"] / 1.25} for row in both("ana", 40)]
    assert "typically 25% off" in " ".join(analyze(rows, times="stamps").findings[:4])


def test_one_persons_recorded_mt_is_not_set_against_their_estimated_scratch(analyze):
    rows = work("ana", "mt", 40) + work("ana", "scratch", 60, column="estimated_seconds")
    assert mt_of(analyze(rows))["gain"] is None


def test_estimates_lead_where_only_they_give_a_gain(analyze):
    mt = mt_of(analyze(work("ana", "mt", 10) + both("ben", 30, "estimated_seconds")))
    assert (mt["gain"], mt["wph"], mt["estimated"]) == (approx(100), approx(2400), True)


def test_stamps_survive_an_export(tmp_path):
    documents = simulate(4)
    first = xliffeval.analyze(write(tmp_path / "jobs", "sdlxliff", documents))
    assert mt_of(first)["wph"] == approx(true_wph(documents), rel=0.02)
    xliffeval.save(first, tmp_path / "rows.csv")
    assert mt_of(xliffeval.analyze(tmp_path / "rows.csv"))["wph"] == approx(mt_of(first)["wph"])


def past(count):
    paces = zip(range(count), (30, 36, 40, 44, 50), (50, 56, 60, 64, 70), strict=False)
    return [
        row
        for n, mt, scratch in paces
        for row in work("ana", "mt", mt, f"m{n}") + work("ana", "scratch", scratch, f"s{n}")
    ]


def test_five_past_jobs_a_side_give_an_observed_gain(analyze):
    result = analyze(past(5))
    variance = 0
    for side in ((30, 36, 40, 44, 50), (50, 56, 60, 64, 70)):
        variance += 4 * pl.Series([sum(side) - own for own in side]).log().var(ddof=0)
    low = 1.5 / 2.718281828 ** (stats.t.ppf(0.975, 4) * variance**0.5)
    mt = mt_of(result)
    assert (mt["gain"], mt["gain_low"]) == approx((50, (low - 1) * 100))
    assert (mt["observed"], mt["established"]) == (True, False)
    assert "observed, not tested" in result.findings[0]
    assert mt_of(analyze(past(4)))["observed"] is False


def test_one_shared_document_does_not_make_an_archive_a_test(analyze):
    mt = mt_of(analyze(past(5) + work("ana", "scratch", 50, "m0", rows=2)))
    assert (mt["observed"], mt["established"]) == (True, False)


def test_nothing_rough_is_established(analyze):
    rows = [
        row
        for who in "abcd"
        for row in work(who, "scratch", 60) + work(who, "mt", 20 + "abcd".index(who), rows=2)
    ]
    result = analyze(rows)
    mt = mt_of(result)
    assert mt["gain_low"] > 0
    assert (mt["rough"], mt["established"]) == (True, False)
    assert "interval" not in result.findings[0]
    assert all(t.column("gain_low").unless for t in result.tables if "gain_low" in str(t.columns))


@pytest.mark.parametrize(
    ("rows", "gain", "said"), [(3, 80, "stands in for"), (40, 50, "is not used for “ana”")]
)
def test_a_given_speed_yields_only_to_enough_measured_work(analyze, rows, gain, said):
    result = analyze(
        work("ana", "mt", 40) + work("ana", "scratch", 60, rows=rows), baseline_wph=1000
    )
    assert mt_of(result)["gain"] == approx(gain)
    assert said in " ".join(result.findings)


def test_the_first_chart_has_the_speeds_that_the_gain_comes_from(analyze):
    # The fast person did most of the scratch work, so the pooled speeds point the wrong way.
    rows = work("fast", "scratch", 20, rows=400) + work("fast", "mt", 16)
    result = analyze(rows + work("slow", "scratch", 100) + work("slow", "mt", 80, rows=400))
    assert result["bands"][0]["wph"] < result["bands"][1]["wph"]
    chart = result.charts[0]
    pairs = [[row[key] for key in chart.y] for row in result[chart.table]]
    assert pairs == [approx([3600, 4500]), approx([720, 900])]
    assert "Pooled" in result.table("bands").column("wph").title
    assert any(chart.title.startswith("Pooled") for chart in result.charts)


def test_the_risks_follow_the_answer(tmp_path):
    for who, edit in (("one", "a b x y"), ("two", "a b y x"), ("hasty", "a b c d")):
        units = [
            memoq_files.unit(
                n, f"{who} {n} b c", edit, 8, who, suggestion="a b c d" if n % 2 else None
            )
            for n in range(60)
        ]
        memoq_files.write(tmp_path / f"{who}.mqxliff", units)
    assert kinds(xliffeval.analyze(tmp_path))[:2] == ["mt_gain", "under_editing"]


def test_a_threshold_in_the_table_is_not_denied_above_it(analyze):
    rows = [row | {"fms": 42 if row["origin"] == "mt" else None} for row in both("ana", 30)]
    result = analyze(rows)
    assert result["thresholds"][0]["threshold"] == 40
    assert "as far as the data goes (FMS 40)" in " ".join(result.findings)


def test_the_sample_archive(samples):
    """Its model has 480 words an hour from scratch, and engines 1.6 and 1.2 times as fast."""
    result = xliffeval.analyze(samples / "archive")
    speeds = [row["wph"] for row in (result["bands"][1], *result["engines"])]
    assert speeds == approx([480, 768, 576], rel=0.1)
    assert mt_of(result)["observed"] is True
    assert "purifier" in result.findings[kinds(result).index("unfit_stamps")]
