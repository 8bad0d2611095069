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


def test_files_named_from_a_base_are_locked(tmp_path, scores):
    path, out = job(tmp_path / "job/de/text.mqxliff"), tmp_path / "gated"
    result = xliffeval.gate(path, labels=scores, threshold=0.8, lock=out, base=tmp_path / "job")
    assert [row["file"] for row in result["copies"]] == ["de/text.mqxliff"]
    assert xliffeval.read(out / "text.mqxliff")["locked"].to_list() == LOCKED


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


def decisions(path, labels):
    (path.parent / "labels.csv").write_text(labels, encoding="utf-8")
    gated = path.parent / "gated"
    result = xliffeval.gate(path, labels=path.parent / "labels.csv", threshold=0.5, lock=gated)
    verdicts = result.segments["gate"].to_list()
    locked = xliffeval.read(gated / path.name)["locked"].fill_null(False)
    assert locked.to_list() == [verdict in ("passed", "already locked") for verdict in verdicts]
    return verdicts


def xliff(path, **documents):
    """Each document is a list of source, MT, target and state."""
    files = "".join(
        f'<file original="{name}" source-language="en" target-language="de"><body>'
        + "".join(
            f'<trans-unit id="{number}"><source>{source}</source>'
            f'<target state="{state}" state-qualifier="mt-suggestion">{target}</target>'
            f'<alt-trans origin="MT"><target>{mt}</target></alt-trans></trans-unit>'
            for number, (source, mt, target, state) in enumerate(rows, 1)
        )
        + "</body></file>"
        for name, rows in documents.items()
    )
    namespace = "urn:oasis:names:tc:xliff:document:1.2"
    path.write_text(f'<xliff version="1.2" xmlns="{namespace}">{files}</xliff>', encoding="utf-8")
    return path


def draft(source, mt):
    return source, mt, mt, "needs-review-translation"


@pytest.mark.parametrize(
    ("row", "decision"),
    [
        (draft("Open the valve.", "Open the valve."), "not translated"),
        (draft("Open the valve.", "open the valve"), "not translated"),
        (draft('Go <x id="1"/> on.', '<x id="1"/>.'), "not translated"),
        (("Close it.", "Schließen.", "", "translated"), "MT not in the target"),
        (draft("12 - 14", "12 - 14"), "passed"),
    ],
)
def test_no_score_passes_a_target_without_a_translation(tmp_path, row, decision):
    assert decisions(xliff(tmp_path / "job.xlf", a=[row]), "file,qe\n*,1\n") == [decision]


def test_scores_saved_for_another_text_lock_nothing(tmp_path):
    path = xliff(tmp_path / "job.xlf", a=[draft("Take 5.", "Nimm 6."), draft("Good.", "Gut.")])
    saved = "file,id,qe,suggestion,target\n*,1,1,Nimm 5.,Nimm 5.\n*,2,1,Gut.,Gut.\n"
    assert decisions(path, saved) == ["label for another segment", "passed"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("file,id,qe\njob.xlf,1,1\n", ["label for another segment"] * 2),
        ("file,id,qe\njob.xlf,1,1\njob.xlf#a,9,1\n", ["label for another segment"] * 2),
        ("file,document,id,qe\njob.xlf,a,1,1\n", ["passed", "no score"]),
        ("file,id,qe\njob.xlf#a,1,1\n", ["passed", "no score"]),
    ],
)
def test_a_score_does_not_pass_the_same_id_in_another_document(tmp_path, labels, expected):
    path = xliff(tmp_path / "job.xlf", a=[draft("Good.", "Gut.")], b=[draft("Bad.", "Gut.")])
    assert decisions(path, labels) == expected


def test_mt_that_a_reviewer_rejected_does_not_pass(tmp_path, samples):
    rejected = unit(1, "Go.", "Los.", suggestion="Los.", status="Rejected")
    path = write(tmp_path / "job.mqxliff", [rejected], "manual.docx")
    assert decisions(path, "file,qe\n*,1\n") == ["rejected in review"]
    sent = samples / "pricing/sent/de-DE/kettle.docx.sdlxliff"
    path = tmp_path / sent.name
    path.write_bytes(sent.read_bytes())
    assert "passed" in decisions(path, "file,qe\n*,1\n")
    path.write_bytes(sent.read_bytes().replace(b'conf="Draft"', b'conf="RejectedTranslation"'))
    result = xliffeval.gate(path, before=sent, labels=tmp_path / "labels.csv", threshold=0.5)
    assert result["passed"] == []


def test_mt_that_a_reviewer_changed_does_not_pass(tmp_path):
    (tmp_path / "job.csv").write_text(
        "source,suggestion,target,reviewed_target,qe\nGo,Los,Los,Start,1\nStop,Halt,Halt,,1\n"
    )
    result = xliffeval.gate(tmp_path / "job.csv", threshold=0.5)
    assert result.segments["gate"].to_list() == ["already edited", "passed"]


def test_mt_that_plain_xliff_marks_as_rejected_does_not_pass(tmp_path):
    path = xliff(tmp_path / "job.xlf", a=[draft("Good.", "Gut.")])
    path.write_text(path.read_text().replace("mt-suggestion", "rejected-inaccurate"))
    assert decisions(path, "file,origin,suggestion,qe\n*,mt,Gut.,1\n") == ["rejected in review"]
