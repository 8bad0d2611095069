"""`analyze` against arithmetic, the paper and two real studies."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sacrebleu.metrics import BLEU, CHRF, TER
from scipy import stats
from scipy.optimize import isotonic_regression
from sklearn.linear_model import PoissonRegressor

import xliffeval
from tests.memoq_files import unit, write
from xliffeval.stats.gains import break_even, faster, gains
from xliffeval.workflows.analyze.thresholds import first_paying


@pytest.fixture
def analyze(tmp_path):
    def run(columns, rows, **settings):
        pl.DataFrame(rows, columns.split(), orient="row").write_csv(tmp_path / "rows.csv")
        return xliffeval.analyze(tmp_path / "rows.csv", **settings)

    return run


def by_band(result):
    return {row["band"]: row for row in result["bands"]}


def said(result):
    return " ".join(result.findings)


TIMES = "translator origin words seconds"
THREE = [
    *(("a", "scratch", 100, 360), ("a", "mt", 100, 300)),
    *(("b", "scratch", 100, 720), ("b", "mt", 200, 1000)),
    *(("c", "scratch", 100, 400), ("c", "mt", 100, 250)),
    ("d", "mt", 100, 100),
]


def test_the_gain_is_the_mean_of_the_translators_own(analyze):
    mt = by_band(analyze(TIMES, THREE))["mt"]
    own = [20, 44, 60]
    assert mt["wph"] == approx(500 / 1650 * 3600)
    assert mt["gain"] == approx(np.mean(own))
    assert (mt["gain_low"], mt["gain_high"]) == approx(
        tuple(stats.ttest_1samp(own, 0).confidence_interval())
    )


def test_one_translators_interval_is_the_jackknife(analyze):
    sides = {"mt": [(10, 20), (5, 30), (20, 45), (8, 9)], "scratch": [(10, 40), (12, 70), (6, 20)]}
    rows = [("a", origin, *row) for origin, side in sides.items() for row in side]
    variance = 0
    for side in sides.values():
        left = [np.log(np.divide(*np.delete(side, i, 0).sum(0))) for i in range(len(side))]
        variance += (len(side) - 1) * np.var(left)
    margin = stats.t.ppf(0.975, 2) * variance**0.5
    ratio = (43 / 104) / (28 / 130)
    result = analyze(TIMES, rows)
    assert by_band(result)["mt"]["gain_low"] == approx((ratio / np.exp(margin) - 1) * 100)
    assert "under 30 segments or 400 words" in said(result)
    assert "There is too little data to tell" in said(result)


def test_without_scratch_rows_there_is_no_gain_unless_a_speed_is_given(analyze):
    rows = [("a", "mt", 100, 300), ("a", "mt", 100, 300)]
    assert by_band(analyze(TIMES, rows))["mt"]["gain"] is None
    assert by_band(analyze(TIMES, rows, baseline_wph=1000))["mt"]["gain"] == approx(20)


@pytest.mark.parametrize(
    ("who", "documents", "established", "reason"),
    [
        ("a", "xx", True, "is established"),
        (None, "xx", False, "no translator"),
        ("a", "xy", False, "mostly on different documents"),
    ],
)
def test_a_flawed_design_establishes_nothing(analyze, who, documents, established, reason):
    rows = [
        (who, origin, 20, seconds + n % 5, document)
        for n in range(40)
        for origin, seconds, document in zip(("mt", "scratch"), (30, 60), documents, strict=True)
    ]
    result = analyze(f"{TIMES} document", rows)
    assert by_band(result)["mt"]["established"] is established
    assert reason in said(result)
    assert (by_band(result)["mt"]["gain_adjusted"] is None) == (documents == "xy")


def test_the_adjusted_gain_is_a_poisson_regression(analyze):
    chance = np.random.default_rng(3)
    who, document, mt = chance.integers(0, [[4], [5], [2]], (3, 120))
    words = chance.integers(5, 30, 120)
    seconds = words * (2 + who) * (1 + document / 4) * 0.8**mt * chance.lognormal(0, 0.3, 120)
    design = np.column_stack([np.eye(4)[who][:, 1:], np.eye(5)[document][:, 1:], mt])
    fit = PoissonRegressor(alpha=0, tol=1e-10, max_iter=1000).fit(design, seconds / words, words)
    rows = zip(
        who.tolist(),
        np.where(mt, "mt", "scratch").tolist(),
        words.tolist(),
        seconds.tolist(),
        document.tolist(),
        strict=True,
    )
    result = analyze(f"{TIMES} document", list(rows), outliers="none")
    assert by_band(result)["mt"]["gain_adjusted"] == approx(
        np.expm1(-fit.coef_[-1]) * 100, abs=0.01
    )


def test_each_outlier_rule(analyze):
    mt = [("a", "mt", 10, seconds) for seconds in (1, 3, 20, 21, 22, 23, 24, 350, 1000)]
    result = analyze(TIMES, [("a", "scratch", 10, 50), *mt])
    kept = {
        "0.2:40": (7, 463),
        "0.5:30": (5, 110),
        "iqr": (5, 110),
        "cap": (9, 864),
        "none": (9, 1464),
    }
    gains = {rule: (50 * rows / seconds - 1) * 100 for rule, (rows, seconds) in kept.items()}
    assert {row["rule"]: row["gain"] for row in result["sensitivity"]} == approx(gains)
    assert by_band(result)["mt"]["words"] == 90


@given(st.lists(st.tuples(st.integers(1, 99), st.integers(1, 99)), min_size=1, max_size=21))
def test_the_threshold_is_where_the_isotonic_fit_falls_below_1(steps):
    seconds, expected = np.array(steps, float).T
    fit = isotonic_regression(seconds / expected, weights=expected, increasing=False).x
    assert first_paying(seconds[None], expected[None])[0] == (fit > 1 - 1e-9).sum()


def test_a_planted_threshold_and_its_absence(analyze):
    def thresholds(slowest):
        rows = [(who, "scratch", 10, 50, None, None) for who in "abc"]
        rows += [
            (who, "mt", 10, slowest - fms / 2, fms, 100 - fms)
            for who in "abc"
            for fms in range(42, 100, 5)
        ]
        return [row["threshold"] for row in analyze(f"{TIMES} fms ter", rows)["thresholds"]]

    # 85 - fms / 2 is under 50 seconds from FMS 70 up, which is TER 30 down.
    assert thresholds(85) == [70, 30]
    assert thresholds(200) == [None, None]


def test_group_scores_are_sacrebleus_corpus_scores(samples):
    result = xliffeval.analyze(samples / "study", tags="ignore")
    rows = result.segments.filter(band="mt")
    mt, edits = (
        rows[name].str.replace_all(r"\{\d\}", "").to_list() for name in ("suggestion", "target")
    )
    for name, metric in (("ter", TER()), ("bleu", BLEU()), ("chrf", CHRF())):
        assert by_band(result)["mt"][name] == approx(metric.corpus_score(mt, [edits]).score)
    assert by_band(result)["mt"]["fms"] == approx(np.average(rows["fms"], weights=rows["words"]))


def test_tm_against_mt_tags_and_under_editing(tmp_path):
    def units(who):
        for n in range(20):
            edit = "a b c d" if who == "hasty" else "a b x y"
            yield unit(f"m{n}", f"m {n}", edit, 8, who, suggestion="a b c d")
        for n in range(10):
            yield unit(f"u{n}", f"u {n}", "a", 8, who, suggestion="a")
            yield unit(f"t{n}", f"t {n}", "a", 4, who, suggestion="a", match=100)
            yield unit(f"g{n}", f"g {n}", "<b>a</b>", 7, who, suggestion="a", match=100)

    for who in ("one", "two", "hasty"):
        write(tmp_path / f"{who}.mqxliff", units(who))
    result = xliffeval.analyze(tmp_path)
    assert [row["difference"] for row in result["equal_editing"]] == approx([-50] * 3)
    assert result["tag_cost"] == [approx({"segments": 30, "seconds": 210, "extra_seconds": 3})]
    assert [row["translator"] for row in result["under_editing"] if row["signs"]] == ["hasty"]


def test_files_without_times_give_edit_rates_and_say_how_to_time(tmp_path):
    result = xliffeval.analyze(
        write(tmp_path / "a.mqxliff", [unit(1, "Go", "a b", suggestion="a c")])
    )
    assert [(row["ter"], row["wph"], row["hours"]) for row in result["bands"]] == [(50, None, None)]
    assert "no editing times" in said(result)
    assert "memoQ" in said(result)


def test_by_month_uses_that_months_scratch_pace(analyze):
    rows = [
        *(("a", "scratch", 10, 60, "2026-01-05", None), ("a", "mt", 10, 50, "2026-01-31", "e")),
        *(("a", "scratch", 10, 30, "2026-02-01", None), ("a", "mt", 10, 20, "2026-02-09", "e")),
        ("a", "mt", 10, 45, "2026-03-01", "e"),
    ]
    result = analyze(f"{TIMES} modified engine", rows, by="Month")
    for table in ("engines_by_month", "languages_by_month", "translators_by_month"):
        assert {row["month"]: row["gain"] for row in result[table]} == approx(
            {"2026-01": 20, "2026-02": 50, "2026-03": 0}
        )


def test_engine_figures_allow_for_who_edited_what(analyze):
    def row(who, engine, edits):
        return who, "mt", engine, " ".join("x" * edits + "a" * (10 - edits)), " ".join("a" * 10)

    # The good engine halves the edits, but mostly met the translator who edits four times as much.
    rows = [row("heavy", "good", 4)] * 9 + [row("heavy", "bad", 8), row("light", "good", 1)]
    bad, good = analyze(
        "translator origin engine suggestion target", rows + [row("light", "bad", 2)] * 9
    )["engines"]
    assert good["ter"] > bad["ter"]
    assert good["ter_adjusted"] == approx(bad["ter_adjusted"] / 2)


def test_the_papers_table_3(shared):
    bands = by_band(xliffeval.analyze(shared / "reference/productivity-table3.csv"))
    printed = {"100": 127.38, "95-99": 66.20, "85-94": 76.82, "75-84": 22.52, "mt": 24.09}
    assert {name: bands[name]["gain"] for name in printed} == approx(printed, abs=0.02)
    assert [round(row["mean_wph"]) for row in bands.values()] == approx(
        [2461, 1712, 1923, 1297, 1329, 1099], abs=1
    )


def test_toral(shared):
    path = shared / "datasets/toral2018/segments.csv"
    for rule, expected in (("none", (502.9, 636.3, 28.67)), ("0.2:40", (552.3, 654.1, 18.33))):
        bands = by_band(xliffeval.analyze(path, outliers=rule))
        assert (bands["scratch"]["wph"], bands["mt"]["wph"], bands["mt"]["gain"]) == approx(
            expected, abs=0.05
        )
    groups = xliffeval.analyze(path, outliers="none", by="engine")["groups"]
    assert [(row["wph"], row["gain"]) for row in groups if row["engine"] == "nmt"] == [
        approx((684.6, 39.71), abs=0.01)
    ]


def test_zouhar(shared):
    folder = shared / "datasets/zouhar2021"
    result = xliffeval.analyze(folder / "mxliff", labels=folder / "labels.csv")
    mt = by_band(result)["mt"]
    assert (mt["segments"], mt["gain"]) == approx((1284, 39.29), abs=0.005)
    # sacrebleu on the raw XML, without three joined segments whose suggestion is only a half. It
    # reads the italics markup of 7 segments as letters; here each tag is a token.
    assert (mt["ter"], mt["bleu"], mt["chrf"]) == approx((37.94, 54.76, 71.95), abs=0.06)
    assert mt["fms"] == approx(77.33, abs=0.1)
    assert (mt["wph"], by_band(result)["scratch"]["wph"], mt["gain_adjusted"]) == approx(
        (642.6, 603.3, 26.1), abs=0.05
    )
    assert result["thresholds"][0] == {"metric": "fms", "threshold": 70, "low": 65, "high": 80}
    mt_rows = result.working.filter(band="mt").drop_nulls("_seconds")
    steps = mt_rows.group_by(pl.col("fms") // 5 * 5).agg(
        pl.sum("words") / pl.sum("_seconds") * 3600
    )
    assert [dict(steps.rows())[step] for step in (70, 75)] == approx([491, 653], abs=0.5)
    assert "no gain is established" in said(result)
    assert "edited far more than that match rate implies" in said(
        xliffeval.analyze(folder / "mxliff")
    )


def test_zouhar_without_an_outlier_rule(shared):
    """The reference figure counts 15 segments as taking no time at all. To us they are untimed."""
    folder = shared / "datasets/zouhar2021"
    rows = xliffeval.analyze(folder / "mxliff", labels=folder / "labels.csv").working
    assert (rows["excluded"] == "untimed").sum() == 15
    instant = rows.with_columns(pl.col("seconds").fill_null(1e-9))
    found = gains(instant.with_columns(_seconds=pl.when("_delivered").then("seconds")))
    mt = next(gain for gain in found if gain.band == "mt")
    assert [mt.estimate(m).value for m in (faster, break_even)] == approx((92.62, 24.89), abs=0.01)


def steady(who, origin, seconds, document):
    return [(who, origin, 20, seconds + n % 5, document) for n in range(40)]


def test_a_bystanders_scratch_work_does_not_tie_two_documents(analyze):
    rows = steady("a", "mt", 30, "easy") + steady("a", "scratch", 60, "hard")
    result = analyze(f"{TIMES} document", rows + steady("b", "scratch", 30, "easy"))
    assert by_band(result)["mt"]["established"] is False
    assert "mostly on different documents" in said(result)


def test_a_given_scratch_speed_establishes_nothing_beside_measured_ones(analyze):
    rows = steady("a", "mt", 30, "x") + steady("a", "scratch", 60, "x") + steady("b", "mt", 30, "x")
    result = analyze(f"{TIMES} document", rows, baseline_wph=1160)
    assert by_band(result)["mt"]["gain_low"] > 0
    assert not any(row["established"] for row in result["bands"])
    assert [row["established"] for row in result["translators"]] == [True, None, False]


@pytest.mark.parametrize("name", ["thin", "translators", "rows", "comparable", "Job type"])
def test_a_column_of_any_name_groups(tmp_path, name):
    (tmp_path / "a.csv").write_text(
        f"{name},origin,words,seconds\nx,mt,9,30\nx ,scratch,9,60\ny,mt,9,40\ny,scratch,9,50\n"
    )
    groups = xliffeval.analyze(tmp_path / "a.csv", by=name, text=False)["groups"]
    assert {row[name]: row["gain"] for row in groups if row["gain"]} == approx({"x": 100, "y": 25})


def test_headers_that_differ_in_letter_case_are_one_column(tmp_path):
    (tmp_path / "a.csv").write_text("Team,origin,words\nred,mt,5\n")
    (tmp_path / "b.csv").write_text("team,origin,words\nred,mt,7\n")
    assert [row["words"] for row in xliffeval.analyze(tmp_path, by="team")["groups"]] == [12]


def test_names_sort_as_people_sort_them(analyze):
    rows = [(who, "mt", 9, 9) for who in ("T10", None, "t2", "anna", "Zoe", "10", "9.5")]
    people = [row["translator"] for row in analyze(TIMES, rows)["translators"]]
    assert people == ["9.5", "10", "anna", "t2", "T10", "Zoe", None]


def test_engines_are_adjusted_within_each_month(analyze):
    def row(who, engine, seconds, month):
        return who, "mt" if engine else "scratch", 10, seconds, engine, f"2026-{month}-01"

    rows = [
        row(who, engine, seconds * slowness, month)
        for who, slowness in (("a", 1), ("b", 3))
        for month, engine, seconds in (
            *(("01", None, 60), ("01", "e", 50), ("01", "f", 40)),
            *(("02", None, 60), ("02", "e", 30)),
        )
    ]
    months = analyze(f"{TIMES} engine modified", rows, by="month")["engines_by_month"]
    assert [row["gain_adjusted"] for row in months] == approx([20, 100, 50])


def test_a_long_chain_of_people_and_documents_still_gives_the_adjusted_gain(analyze):
    rows = [
        (f"t{who}", origin, 10, seconds * (1 + who % 7) * (1 + document % 3) / 4, f"d{document}")
        for document in range(400)
        for who in (document, document + 1)
        for origin, seconds in (("mt", 40), ("scratch", 50))
    ]
    assert by_band(analyze(f"{TIMES} document", rows))["mt"]["gain_adjusted"] == approx(25)


@pytest.mark.parametrize(
    ("columns", "rows", "finding"),
    [
        ("origin seconds", [("mt", 3)], "no speeds without source words"),
        ("origin words seconds", [("scratch", 3, 5)], "No timed segment is known to be MT"),
        ("origin words seconds", [("mt", 3, 5000)], "Check that the times are in seconds"),
        (
            "origin words exclude",
            [("mt", 3, "x")],
            "1 is left out of every figure (excluded in the labels file)",
        ),
        (TIMES, [("a", "mt", 3, 5), ("b", "scratch", 3, 5)], "Nobody both"),
        (TIMES, THREE[:4], "from scratch, but no gain is established"),
    ],
)
def test_the_findings_explain_what_is_missing(analyze, columns, rows, finding):
    assert finding in said(analyze(columns, rows, by="month"))
