"""The public human evaluations, read as they were published."""

import polars as pl
import pytest

import xliffeval

KAPPAS = ("kappa", "kappa_linear", "kappa_quadratic")
# From the data set's own README.
TED = {
    "ref": 0.91,
    "Facebook-AI": 1.06,
    "Online-W": 1.12,
    "VolcTrans-AT": 1.24,
    "metricsystem3": 1.44,
    "VolcTrans-GLAT": 1.49,
    "HuaweiTSC": 1.50,
    "metricsystem1": 1.63,
    "metricsystem2": 1.69,
    "metricsystem5": 1.72,
    "UEdin": 1.77,
    "metricsystem4": 1.78,
    "eTranslation": 1.97,  # Published as 1.96; its published segment scores average 1.9688.
    "Nemo": 2.14,
}


def kappas(rows):
    return {row["criterion"]: [round(row[name], 4) for name in KAPPAS] for row in rows}


def test_wmt_ted_system_and_segment_scores(shared):
    folder = shared / "datasets/wmt-mqm-ted"
    result = xliffeval.review_errors(folder / "mqm_ted_ende.tsv", weights="wmt")
    found = [(row["engine"], round(row["penalty_per_segment"], 2)) for row in result["engines"]]
    assert found == list(TED.items())
    lines = (folder / "mqm_ted_ende.avg_seg_scores.tsv").read_text().splitlines()[1:]
    published = {
        (engine.replace("ref-A", "ref"), id): -float(score)
        for engine, score, id in map(str.split, lines)
        if score != "None"
    }
    ours = result.segments.group_by("engine", "id").agg(pl.sum("penalty").round(6))
    assert {(engine, id): penalty for engine, id, penalty in ours.rows()} == published
    assert len(published) == 7406
    strict = xliffeval.review_errors(folder / "mqm_ted_ende.tsv", typology="wmt")
    assert strict["engines"] == result["engines"]


def test_believability_means_z_scores_and_kappas(shared):
    folder = shared / "datasets/believability"
    result = xliffeval.review_ratings(folder / "*.raw.csv")
    assert {row["criterion"]: round(row["mean"], 3) for row in result["engines"]} == {
        "ad": 65.726,
        "fl": 68.176,
    }
    for criterion in ("ad", "fl"):
        published = pl.read_csv(folder / f"fa-en.{criterion}.csv").sort("SEGID")["MEANSCORE"]
        ours = result.segments.filter(criterion=criterion).group_by(pl.col("id").cast(int))
        assert ours.agg(pl.mean("z")).sort("id")["z"].to_list() == pytest.approx(
            published.to_list()
        )
    pair = xliffeval.review_ratings(folder / "*.raw.csv", raters="ANNOTATOR_01,ANNOTATOR_02")
    assert kappas(pair["agreement"]) == {
        "ad": [0.0833, 0.2106, 0.3238],
        "fl": [0.0438, 0.1184, 0.1915],
    }


def test_qrev_tables(shared):
    folder = shared / "datasets/qrev/initial-analysis"
    result = xliffeval.review_spans(folder / "*.hyp.*", source=folder / "*.src.*")
    assert result["texts"][0]["words"] == 19853
    assert [row["words"] for row in result["issues"]] == [1889, 2673, 1963, 2526]
    assert {row["relation"]: row["words"] for row in result["relations"]} == {
        "A-Major": 586,
        "A-Major+C-Minor": 490,
        "A+C-Major": 887,
        "A-Minor+C-Major": 341,
        "C-Major": 661,
        "A+C-Minor": 1254,
        "C-Minor": 929,
        "A-Minor": 931,
    }
    assert round(result["relations"][0]["percent_of_major"], 1) == 29.9
    assert [row["omissions"] for row in result["omissions"]] == [33, 124, 16]
    ambiguity = [row["percent"] for row in result["types"] if row["type"] == "AMB"]
    assert ambiguity == pytest.approx([24.0, 24.8, 26.7, 16.4, 14.4], abs=0.8)  # Table 3


def test_qrev_second_round_kappas(shared):
    folder = shared / "datasets/qrev/second-round"
    result = xliffeval.review_spans(
        comprehensibility=folder / "*comprehensibility*", adequacy=folder / "*adequacy*"
    )
    assert kappas(result["agreement"]) == {
        "adequacy": [0.4322, 0.5256, 0.6134],
        "comprehensibility": [0.3549, 0.4450, 0.5394],
    }
