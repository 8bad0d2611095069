"""Applying a threshold to a new job."""

import json
import zipfile

import polars as pl
import pytest

import xliffeval
from tests.memoq_files import unit, write

ROWS = [
    ("Open the lid.", "Deckel öffnen.", {}, 0.8, "passed"),
    ("Press <b>2</b>.", "<b>2</b> drücken.", {}, 0.9, "passed"),
    ("Shut the lid.", "Deckel schießen.", {}, 0.79, "below the threshold"),
    ("Dry it.", "Trocknen.", {}, None, "no score"),
    ("Press <b>Go</b>.", "Los drücken.", {}, 1, "broken tags"),
    ("Wait 14 days.", "4 Tage warten.", {}, 1, "broken numbers"),
    ("Rinse it.", "Spülen.", {"match": 85}, 1, "not MT"),
    ("Fill it.", "Füllen.", {"locked": True}, 1, "already locked"),
    (
        "Empty it.",
        "Leeren.",
        {"suggestion": "Leer es.", "status": "PartiallyEdited"},
        1,
        "already edited",
    ),
    ("Lift it.", "", {"suggestion": "Anheben.", "status": "NotStarted"}, 1, "MT not in the target"),
]
LOCKED = [decision in ("passed", "already locked") for *_, decision in ROWS]


def job(path, name="manual.docx"):
    units = [
        unit(number, source, mt, **{"suggestion": mt, "status": "MachineTranslated", **options})
        for number, (source, mt, options, _, _) in enumerate(ROWS, 1)
    ]
    return write(path, units, name)


@pytest.fixture
def scores(tmp_path):
    table = pl.DataFrame(
        {"id": range(1, 11), "qe": [row[3] for row in ROWS], "file": "*"}, strict=False
    )
    table.write_csv(tmp_path / "scores.csv")
    return tmp_path / "scores.csv"


def test_only_sound_scored_mt_is_locked_and_listed(cli, tmp_path, scores):
    original = job(tmp_path / "job.mqxliff").read_bytes()
    options = "--labels", scores, "--threshold", 0.8, "--lock", "gated", "--json", "-o", "rows.csv"
    result = json.loads(cli("gate", "job.mqxliff", *options).stdout)
    assert [row["id"] for row in result["passed"]] == ["1", "2"]
    assert result["copies"] == [{"file": "job.mqxliff", "copy": "gated/job.mqxliff", "locked": 2}]
    assert pl.read_csv("rows.csv")["gate"].to_list() == [row[-1] for row in ROWS]
    before, after = xliffeval.read("job.mqxliff"), xliffeval.read("gated/job.mqxliff")
    assert after["locked"].to_list() == LOCKED
    assert after.drop("file", "locked").equals(before.drop("file", "locked"))
    assert (tmp_path / "job.mqxliff").read_bytes() == original


def test_packages_and_equal_names_keep_their_places(tmp_path, scores):
    job(tmp_path / "job/de/text.mqxliff", "one.docx")
    job(tmp_path / "job/fr/text.mqxliff", "two.docx")
    with zipfile.ZipFile(tmp_path / "job/packed.mqxlz", "w") as archive:
        archive.write(job(tmp_path / "document.mqxliff", "three.docx"), "document.mqxliff")
    xliffeval.gate(tmp_path / "job", labels=scores, threshold=0.8, lock=tmp_path / "gated")
    for name in ("de/text.mqxliff", "fr/text.mqxliff", "packed.mqxlz"):
        assert xliffeval.read(tmp_path / "gated" / name)["locked"].to_list() == LOCKED


def test_the_job_is_never_overwritten(tmp_path, scores):
    path = job(tmp_path / "job.mqxliff")
    with pytest.raises(xliffeval.UsageError, match="Choose another"):
        xliffeval.gate(path, labels=scores, threshold=0.8, lock=tmp_path)


def test_a_job_without_scores_says_how_to_get_them(tmp_path):
    with pytest.raises(xliffeval.InputError, match="--model"):
        xliffeval.gate(job(tmp_path / "job.mqxliff"), threshold=0)


def test_a_table_is_listed_but_cannot_be_locked(cli, tmp_path):
    (tmp_path / "job.csv").write_text("id,source,suggestion,qe\n1,Go,Los,0.9\n2,,Halt,0.9\n")
    run = cli("gate", "job.csv", "--threshold", 0.5, "--lock", "gated", "--json")
    assert [row["id"] for row in json.loads(run.stdout)["passed"]] == ["1"]
    assert run.exit_code == 1
    assert "cannot be changed in place" in run.stderr
    assert not (tmp_path / "gated/job.csv").exists()
