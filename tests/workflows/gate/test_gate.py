"""The trade-off between cost, time and quality, and the recommended threshold."""

import json
import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xliffeval
from xliffeval.workflows.gate.tradeoff import curve, recommend
from xliffeval.workflows.qe.rows import folds

FIVE = {
    "qe": [0.1, 0.35, 0.7, 0.9, None],
    "words": [10, 20, 30, 35, 5],
    "seconds": [80, 60, 30, 20, 10],
    "mt_ok": ["no", "no", "yes", "no", "yes"],
    "pe_ok": ["yes", "no", "yes", "yes", "yes"],
    "origin": ["mt"] * 5,
}


@pytest.fixture
def gate(tmp_path):
    def run(cells, **options):
        pl.DataFrame(cells).write_csv(tmp_path / "rows.csv")
        return xliffeval.gate(tmp_path / "rows.csv", **options)

    return run


def at(rows, threshold, *keys):
    (row,) = (row for row in rows if row["threshold"] == threshold)
    return pytest.approx(tuple(row[key] for key in keys))


def test_figures_follow_from_the_rows_below_the_threshold(gate):
    result = gate(FIVE)
    rows, keys = result["thresholds"], ("cost", "words", "time", "quality")
    assert [row["threshold"] for row in rows] == [round(0.05 * step, 2) for step in range(21)]
    # The row without a score is always edited, and a score at the threshold passes.
    assert at(rows, 0, *keys) == (20, 5, 5, 40)
    assert at(rows, 0.35, *keys) == (40, 15, 45, 60)
    assert at(rows, 0.7, *keys) == (60, 35, 75, 60)
    assert at(rows, 1, *keys) == (100, 100, 100, 80)
    assert [
        (row["workflow"], row["cost"], row["time"], row["quality"]) for row in result["workflows"]
    ] == [
        ("post-edit everything", 100, 100, 80),
        ("MT only", 0, 0, 40),
    ]
    assert not any("stand-in" in finding for finding in result.findings)
    assert result["recommendations"][0]["verdict"] == "too few rows"


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [("MT OK", "TRUE", "FALSE"), ("mt_ok", "1", "0"), ("Mt-Ok", "Acceptable", " unacceptable ")],
)
def test_ratings_are_read_as_people_type_them(gate, header, yes, no):
    columns = {name: cells for name, cells in FIVE.items() if name != "mt_ok"}
    columns[header] = [yes if cell == "yes" else no for cell in FIVE["mt_ok"]]
    assert gate(columns)["thresholds"] == gate(FIVE)["thresholds"]


def test_ratings_under_another_header_are_mapped(gate):
    columns = {"Verdict" if name == "mt_ok" else name: cells for name, cells in FIVE.items()}
    assert gate(columns, columns={"mt_ok": "Verdict"})["thresholds"] == gate(FIVE)["thresholds"]


@pytest.mark.parametrize("cell", ["maybe", "4"])
def test_a_rating_that_is_no_verdict_is_refused(gate, cell):
    with pytest.raises(xliffeval.InputError, match=f"mt_ok is “{cell}”"):
        gate(FIVE | {"mt_ok": ["yes", "no", cell, "no", "no"]})


@pytest.mark.parametrize("blank", [None, "N/A", "–"])
def test_an_unrated_segment_is_not_an_unacceptable_one(gate, blank):
    result = gate(FIVE | {"mt_ok": [blank, "no", "yes", None, "yes"], "pe_ok": [None] * 5})
    assert at(result["thresholds"], 0, "quality") == (200 / 3,)
    assert "Quality is that of the 3 segments with `mt_ok`." in result.findings


def test_a_break_with_the_editor_open_is_not_editing_time(gate):
    columns = FIVE | {"seconds": [8000, 60, 30, 20, 10]}
    assert at(gate(columns)["thresholds"], 0.35, "time") == (100 * 10 / 120,)
    assert at(gate(columns, outliers="none")["thresholds"], 0.35, "time") == (100 * 8010 / 8120,)


def test_post_edits_give_the_oracle_and_stand_ins(gate):
    target = "a b c d e f g h i j"
    # TER 0, 10, 30 and, capped, 100
    suggestions = [target, "x b c d e f g h i j", "x y z d e f g h i j", "k " * 15]
    result = gate({"source": ["s t u v"] * 4, "suggestion": suggestions, "target": [target] * 4})
    assert result["thresholds"] == result["recommendations"] == []
    keys = ("cost", "edits", "time", "quality")
    assert at(result["oracle"], 0, *keys) == (0, 0, 0, 50)
    assert at(result["oracle"], 0.7, *keys) == (25, 100 * 15 / 19, 100 * 94 / 130, 75)
    assert at(result["oracle"], 1, *keys) == (75, 100, 100 * 126 / 130, 100)
    assert sum("stand-in" in finding for finding in result.findings) == 2


def test_quality_is_unknown_without_ratings_or_post_edits(gate):
    result = gate({"qe": [0.2, 0.8]})
    assert {row["quality"] for row in result["thresholds"]} == {None}
    assert at(result["thresholds"], 0.5, "cost", "time") == (50, 50)


def test_only_delivered_mt_counts(gate):
    columns = FIVE | {"origin": ["mt", "tm", "mt", "mt", "mt"], "locked": [0, 0, 0, 0, 1]}
    assert at(gate(columns)["thresholds"], 0.5, "cost") == (100 / 3,)


def test_groups_are_languages_and_use_cases_each_with_its_chart(gate):
    columns = FIVE | {
        "target_lang": ["nl"] * 2 + ["fr"] * 3,
        "Use case": ["web", "web", "mail", "web", "Mail "],
    }
    result = gate(columns)
    costs = {
        (row["target_lang"], row["use_case"]): row["cost"]
        for row in result["groups"]
        if row["threshold"] == 0.8
    }
    assert costs == {("fr", "mail"): 100, ("fr", "web"): 0, ("nl", "web"): 100}
    assert {"target_lang": "nl", "use_case": "web", "scores": "predicted"} in [
        chart.where for chart in result.charts
    ]


def steps(count, bad_below):
    """MT is acceptable from a score upwards."""
    scores = [(row % 100) / 100 for row in range(count)]
    return {"qe": scores, "mt_ok": [score >= bad_below for score in scores]}


def test_the_cheapest_threshold_that_keeps_the_target_is_recommended(gate):
    (strict,) = gate(steps(2000, 0.6))["recommendations"]
    assert (strict["threshold"], strict["quality"], strict["target"]) == (0.6, 100, 98)
    assert strict["segments"] == 1000
    # Each step down lets another 5% of bad MT through.
    (lenient,) = gate(steps(2000, 0.6), quality=87)["recommendations"]
    assert lenient["threshold"] == 0.5
    assert lenient["quality_low"] < 90 < lenient["quality_high"]


def test_a_few_rows_without_a_failure_do_not_prove_the_target(gate):
    (advice,) = gate(steps(100, 0))["recommendations"]
    assert advice["verdict"] == "post-edit everything"
    # Wilson's lower bound for 50 of 50
    assert advice["quality_low"] == pytest.approx(92.865, abs=0.001)


def test_useless_scores_get_no_threshold(gate):
    columns = steps(400, 0) | {"mt_ok": [row % 2 == 0 for row in range(400)]}
    (advice,) = gate(columns)["recommendations"]
    assert advice["cost"] > 94


def outcomes(scores, acceptable):
    return pl.DataFrame({"qe": scores, "_mt_ok": acceptable}).with_columns(
        pl.col("_mt_ok").cast(float),
        *(pl.lit(1.0).alias(name) for name in ("words", "_time", "_pe_ok", "_ter_edits")),
        *(pl.lit(None, pl.String).alias(name) for name in ("source", "document", "_fault")),
        file=pl.lit("rows"),
    )


def test_a_threshold_that_fails_on_the_held_out_half_is_not_recommended():
    rows = outcomes(*steps(2000, 0.5).values())
    held_out = folds(rows, 2)[0] == 1
    rows = rows.with_columns(
        _mt_ok=pl.when(held_out & (rows["qe"] < 0.8)).then(0).otherwise("_mt_ok")
    )
    advice = recommend(rows, None)
    assert (advice["threshold"], advice["verdict"]) == (0.8, "raised")


def test_recommended_thresholds_mostly_keep_their_promise():
    chance, kept = np.random.default_rng(0), 0
    for _ in range(12):
        scores = chance.random(600)
        advice = recommend(outcomes(scores, chance.random(600) < scores), 90)
        # MT that scores s is bad with the chance 1 − s.
        kept += (1 - advice["threshold"]) ** 2 / 2 <= 0.1
    assert kept >= 11


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans()), min_size=1, max_size=20))
@settings(max_examples=15)
def test_cost_and_quality_rise_with_the_threshold(rows):
    found = curve(outcomes(*map(list, zip(*rows, strict=True))), "qe")
    for key in ("cost", "time", "quality"):
        assert [row[key] for row in found] == sorted(row[key] for row in found)
    assert found[0]["cost"] == 0


def test_versions_of_a_sentence_and_whole_documents_are_held_out_together():
    chance = random.Random(0)
    rows = pl.DataFrame(
        {
            "source": [f"Sentence {row % 300}" + chance.choice(".! ") for row in range(600)],
            "document": [f"document {row // 15}" for row in range(600)],
            "file": "rows",
        }
    )
    for table, unit in ((rows, "document"), (rows.with_columns(document=pl.lit("a")), "sentence")):
        fold, found = folds(table, 5)
        assert found == unit
        assert fold.head(300).equals(fold.tail(300))
        assert fold.unique_counts().to_list() == [120] * 5
    assert rows.with_columns(folds(rows, 5)[0]).n_unique(["document", "_fold"]) == 40


@pytest.mark.parametrize(
    "arguments",
    [("--threshold", 85), ("--quality", 0.95), ("--lock", "gated"), ("--threshold", "nan")],
)
def test_options_that_cannot_be_meant_are_refused(cli, samples, arguments):
    run = cli("gate", samples / "gate/deliveries.csv", *arguments)
    assert run.exit_code == 2
    assert arguments[0] in run.stderr


def test_the_command_writes_every_output_without_the_text(cli, samples, tmp_path):
    outputs = ("-o", "gate.html", "-o", "gate.xlsx", "--no-text", "--anonymize")
    run = cli("gate", samples / "study", "--by", "translator", "--json", *outputs)
    assert len(json.loads(run.stdout)["oracle"]) == 21
    page = (tmp_path / "gate.html").read_text(encoding="utf-8")
    assert "Cost, time and quality with perfect scores" in page
    assert "translator-a" not in page + run.stdout


def test_scarton_gate(shared, gate):
    folder = shared / "datasets/scarton2019"
    header = [name.strip("<>") for name in (folder / "header").read_text().split()]
    rows = pl.concat(
        pl.read_csv(
            path,
            separator="\t",
            quote_char=None,
            has_header=False,
            new_columns=header,
            infer_schema=False,
        )
        for path in sorted(folder.glob("ann*"))
    ).select(
        source="S",
        seconds=pl.col("time").cast(float) / 1000,
        qe=1 / (1 + (-pl.col("DA").cast(float)).exp()),
    )
    for rule in ("none", "0.2:40"):
        (row,) = (r for r in gate(rows, outliers=rule)["thresholds"] if r["threshold"] == 0.5)
        assert (round(row["cost"], 1), round(row["time"], 1)) == (48.2, 57.9)


@pytest.mark.parametrize(
    ("pair", "figures"),
    [
        ("ro-en", (39.7, 66.5, 83.4, 55.4)),
        ("et-en", (67.1, 80.8, 86.1, 34.4)),
        ("en-de", (42.6, 56.9, 92.0, 81.9)),
    ],
)
def test_mlqe_pe_gate(shared, gate, pair, figures):
    folder = shared / "datasets/mlqe-pe" / pair
    scores = pl.read_csv(next(folder.glob("*.tsv")), separator="\t", quote_char=None)
    texts = {
        name: (folder / f"test20.{suffix}").read_text(encoding="utf-8").splitlines()
        for name, suffix in (("source", "src"), ("suggestion", "mt"), ("target", "pe"))
    }
    result = gate(texts | {"qe": scores["model_scores"].exp(), "mt_ok": scores["mean"] >= 70})
    (row,) = (row for row in result["thresholds"] if row["threshold"] == 0.7)
    found = row["cost"], row["edits"], row["quality"], result["workflows"][1]["quality"]
    assert found == pytest.approx(figures, abs=0.05)


def test_the_lead_and_the_charts_give_the_recommended_thresholds(samples, tmp_path):
    deliveries = samples / "gate/deliveries.csv"
    xliffeval.qe_train(deliveries, output=tmp_path / "model.qe")
    result = xliffeval.gate(deliveries, model=tmp_path / "model.qe")
    first, second = result["recommendations"]
    assert result.findings[0].startswith(
        f"For “assimilation”, let MT that scores {first['threshold']:.2f} or more skip "
        f"post-editing. That saves about {100 - first['time']:.0f}% of the time"
    )
    marked = [[m.value for m in chart.marks if m.axis == "x"] for chart in result.charts]
    thresholds = [first["threshold"], second["threshold"]]
    assert marked == [thresholds[:1], thresholds[1:], [], [], [], []]
