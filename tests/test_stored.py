"""What users stored with a release opens whole, with the results that the release gave."""

import pytest
from pytest import approx

import xliffeval

STUDIES = [f"study.{suffix}" for suffix in ("csv", "jsonl", "po", "tmx", "xlf", "xlsx")]


@pytest.fixture
def first(shared):
    return shared / "stored/af00157"


def test_every_release_is_covered(shared):
    assert [path.name for path in (shared / "stored").iterdir() if path.is_dir()] == ["af00157"]


@pytest.mark.parametrize("name", [*STUDIES, "study2.xlf", "scores.parquet", "report.xlsx"])
def test_exports_scores_and_reports(first, name):
    (mt,) = (row for row in xliffeval.analyze(first / name)["bands"] if row["band"] == "mt")
    assert (mt["segments"], mt["wph"], mt["fms"]) == approx((20, 1361.08, 73.91), abs=0.005)


def test_rates(first):
    (total,) = xliffeval.price(first / "study.csv", rates=first / "fair.toml")["totals"]
    assert str(total["amount"]) == "49.65"


def test_a_qe_model(first):
    scores = xliffeval.qe_predict(first / "new-job.mqxliff", model=first / "model.qe").segments[
        "qe"
    ]
    assert (scores.count(), scores.mean()) == approx((14, 0.8587), abs=0.00005)


def test_review_sheets_and_their_key(first):
    result = xliffeval.review_ratings(first / "sheets", key=first / "sheets-key.csv")
    means = {r["engine"]: r["mean"] for r in result["engines"] if r["criterion"] == "adequacy"}
    assert means == approx({"alpha": 2.4, "beta": 2.6333}, abs=0.00005)
