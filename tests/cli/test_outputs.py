"""What every command shares: exit codes, settings, and outputs that are whole or absent."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.memoq_files import unit, write
from xliffeval.report import json as json_report


def test_the_summary_opens_with_what_it_covers_and_its_findings(cli, samples):
    done = cli("analyze", samples / "study")
    assert done.exit_code == 0
    covered, findings = done.stdout.split("\n\n")[:2]
    assert "translator-a.mqxliff" in covered
    assert findings.startswith("- Post-editing MT was")


def test_json_is_one_object_and_a_bad_file_is_named_in_it(cli, samples):
    Path("broken.mqxliff").write_text("<xliff")
    done = cli("analyze", samples / "study", "broken.mqxliff", "--json", "-o", "out.json")
    printed = json.loads(done.stdout)
    assert done.exit_code == 1
    assert {
        "findings",
        "bands",
        "translators",
        "excluded",
        "thresholds",
        "sensitivity",
        "signature",
    } <= printed.keys()
    assert "broken.mqxliff" in printed["warnings"][0]
    assert "broken.mqxliff" in done.stderr
    assert json.loads(Path("out.json").read_text()) == printed


@pytest.mark.parametrize(
    "arguments",
    [
        ["--outliers", "40:1"],
        ["--bands", "x"],
        ["--by", "colour"],
        ["--by", "words"],
        ["-o", "a.doc"],
        ["--column", "x"],
        ["--jobs", "0"],
        ["--baseline-wph", "nan"],
    ],
)
def test_wrong_usage_exits_2(cli, samples, arguments):
    assert cli("analyze", samples / "study", *arguments).exit_code == 2


def test_a_missing_input_exits_1(cli):
    done = cli("analyze", "nothing.mqxliff")
    assert (done.exit_code, "nothing.mqxliff: " in done.stderr) == (1, True)


def test_names_cannot_steer_the_terminal(cli):
    Path("a.csv").write_text("translator,origin,words,seconds\n\x1b[2J[red]x,mt,5,9\n")
    printed = cli("analyze", "a.csv").stdout
    assert "\x1b" not in printed
    assert "[red]x" in printed


def test_settings_come_from_the_file_and_options_win(cli):
    Path("a.csv").write_text("origin,words,Time,team\nmt,5,9,red\n")
    Path("xliffeval.toml").write_text(
        'outliers = "iqr"\nbands = [70, 100]\n[columns]\nseconds = "Time"\n[analyze]\nby = "team"\n'
    )
    printed = json.loads(cli("analyze", "a.csv", "--json", "--outliers", "none").stdout)
    assert (printed["signature"]["outliers"], printed["signature"]["bands"]) == ("none", [70, 100])
    assert (printed["groups"][0]["team"], printed["groups"][0]["wph"]) == ("red", 2000)


@pytest.mark.parametrize("text", ['outlier = "iqr"', '[analyze]\noutlier = "iqr"', "outlier ="])
def test_a_typo_in_the_settings_is_refused(cli, samples, text):
    Path("xliffeval.toml").write_text(text)
    done = cli("analyze", samples / "study")
    assert (done.exit_code, "xliffeval.toml" in done.stderr) == (2, True)


def test_an_empty_path_in_the_settings_is_not_their_folder(cli, samples):
    Path("xliffeval.toml").write_text('before = ""')
    done = cli("analyze", samples / "study")
    assert (done.exit_code, "file name is empty" in done.stderr) == (2, True)


def test_an_output_never_replaces_an_input(cli, samples):
    shutil.copy(samples / "formats/segments.csv", "a.csv")
    before = Path("a.csv").read_bytes()
    for given in ("a.csv", "."):
        assert cli("analyze", given, "-o", "a.csv").exit_code == 2
    assert Path("a.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("fault", "code", "message"),
    [(OSError(errno.ENOSPC, "full"), 1, "the disk is full"), (KeyboardInterrupt(), 130, "Stopped")],
)
def test_a_fault_while_writing_leaves_the_earlier_output(
    cli, samples, monkeypatch, fault, code, message
):
    def half(result, stream):
        stream.write(b"{")
        raise fault

    Path("out.json").write_text("earlier")
    monkeypatch.setattr(json_report, "write", half)
    done = cli("analyze", samples / "study", "-o", "out.json")
    assert (done.exit_code, message in done.stderr) == (code, True)
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("out.json", "earlier")]


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "xlsx", "html", "json"])
def test_every_writer_explains_running_out_of_room(samples, tmp_path, suffix):
    import resource

    (output := tmp_path / f"out.{suffix}").write_text("earlier")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "xliffeval", "analyze", samples / "study", "-o", output],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "was not written" in done.stderr) == (1, True), done.stderr
    assert "Traceback" not in done.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_file_open_in_excel_does_not_cost_the_other_outputs(cli, samples, monkeypatch):
    replace = Path.replace

    def locked(draft, target):
        if target.name == "open.csv":
            raise PermissionError(errno.EACCES, "in use")
        return replace(draft, target)

    Path("open.csv").write_text("earlier")
    monkeypatch.setattr(Path, "replace", locked)
    done = cli("analyze", samples / "study", "-o", "open.csv", "-o", "out.json")
    assert (done.exit_code, "open in Excel" in done.stderr) == (1, True)
    assert sorted(file.name for file in Path().iterdir()) == ["open.csv", "out.json"]
    assert Path("open.csv").read_text() == "earlier"


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
def test_ctrl_c_stops_the_workers_quietly(tmp_path):
    for n in range(4):
        write(tmp_path / f"{n}.mqxliff", [unit(1, "Go", "Los", 2, f"t{n}", suggestion="Geh")])
    # Nobody writes to this pipe, so its job is still running when the signal comes.
    os.mkfifo(tmp_path / "endless")
    command = subprocess.Popen(
        [
            sys.executable,
            "-m",
            "xliffeval",
            "analyze",
            ".",
            "endless",
            "--jobs",
            "2",
            "-o",
            "out.csv",
        ],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with (tmp_path / "endless").open("wb"):
        os.killpg(command.pid, signal.SIGINT)
        said = command.communicate(timeout=120)[1]
    assert said.strip() == "Stopped. No file was left half-written."
    assert command.returncode == 130
    assert not (tmp_path / "out.csv").exists()


def test_the_summary_keeps_wild_intervals_of_small_groups_for_the_files(cli):
    Path("a.csv").write_text(
        "translator,origin,words,seconds\na,mt,5,9\na,mt,5,70\na,scratch,5,30\na,scratch,5,40\n"
    )
    bands, people = cli("analyze", "a.csv", "-o", "a.json").stdout.split("By translator")
    assert "Low" in bands
    assert "Low" not in people.splitlines()[1]
    assert json.loads(Path("a.json").read_text())["translators"][0]["gain_low"] < 0
