"""Edits a small project in the real OmegaT, under Xvfb, and analyses that run."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from xliffeval_omegat.install import main

import xliffeval
from tests.cat_files import write_tm

SOURCES = [
    "Check everything first.",
    "Rinse the filter under running water.",
    "The warranty runs for three years from the date of purchase.",
    "Frost cracks housings.",
    "Check everything first.",
    "Solvents attack plastic.",
    "Keep children away.",
    "Nobody gets here.",
]
PROJECT = """<?xml version="1.0" encoding="UTF-8"?>
<omegat><project version="1.0">
<source_dir>__DEFAULT__</source_dir><target_dir>__DEFAULT__</target_dir><tm_dir>__DEFAULT__</tm_dir>
<glossary_dir>__DEFAULT__</glossary_dir><glossary_file>__DEFAULT__</glossary_file>
<dictionary_dir>__DEFAULT__</dictionary_dir>
<source_lang>EN</source_lang><target_lang>DE</target_lang>
<sentence_seg>false</sentence_seg><support_default_translations>true</support_default_translations>
</project></omegat>"""
# No MT service is switched on, so OmegaT has nothing to connect to.
PREFERENCES = """<?xml version="1.0" encoding="UTF-8" ?>
<omegat><preference version="1.0">
<team_Author>translator-a</team_Author><wf_noSourceText>true</wf_noSourceText>
<wf_insertBestMatch>true</wf_insertBestMatch><wf_minimalSimilarity>100</wf_minimalSimilarity>
<wf_explanatoryText></wf_explanatoryText><automatically_check_version>false</automatically_check_version>
</preference></omegat>"""


@pytest.fixture(scope="module")
def run(program, tmp_path_factory):
    omegat, xvfb = program("omegat"), program("xvfb-run")
    folder = tmp_path_factory.mktemp("omegat")
    project, config = folder / "project", folder / "config"
    for name in ("source", "target", "tm/mt", "glossary", "dictionary", "omegat"):
        (project / name).mkdir(parents=True)
    (project / "omegat.project").write_text(PROJECT)
    (project / "source/pump.txt").write_text("\n\n".join(SOURCES))
    write_tm(project / "tm/mt/alpha.tmx", (SOURCES[1], "Spülen Sie den Filter."), srclang="en")
    older = SOURCES[2].replace("three", "two"), "Die Garantie gilt zwei Jahre."
    write_tm(project / "tm/garden.tmx", older, srclang="en")
    config.mkdir()
    (config / "omegat.prefs").write_text(PREFERENCES)
    assert CliRunner().invoke(main, ["install", "--config-dir", str(config)]).exit_code == 0
    driver = Path(__file__).with_name("drive.groovy")
    shutil.copy(driver, config / "scripts/application_startup/zz_drive.groovy")
    shutil.copy(driver.with_name("take_focus.py"), folder)

    java = f"-Duser.home={folder} -Djava.util.prefs.userRoot={folder} -XX:TieredStopAtLevel=1"
    with (folder / "output.txt").open("wb") as output:
        process = subprocess.Popen(
            [xvfb, "--auto-servernum", omegat, f"--config-dir={config}", "--no-team"],
            cwd=folder,
            env={
                **os.environ,
                "XLIFFEVAL_TEST_FOLDER": str(folder),
                "XLIFFEVAL_TEST_PYTHON": sys.executable,
                "JAVA_TOOL_OPTIONS": java,
            },
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            process.wait(timeout=400)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)
    assert (folder / "spans.json").exists(), (folder / "output.txt").read_text()[-4000:]
    return project, json.loads((folder / "spans.json").read_text())


def test_segments_and_suggestions(run):
    project, _ = run
    assert len(list(project.rglob("*.tmx"))) >= 6
    result = xliffeval.analyze(project)
    rows = result.segments
    assert not result.warnings
    assert rows["source"].to_list() == SOURCES
    assert rows.select("origin", "engine", "suggestion", "target").rows() == [
        ("scratch", None, None, 'Zuerst "alles" prüfen.'),
        ("mt", "alpha", "Spülen Sie den Filter.", "Spülen Sie den Filter. Danke."),
        ("tm", None, "Die Garantie gilt zwei Jahre.", "Die Garantie gilt drei Jahre."),
        ("mt", "Engine X", "Frost bricht das Haus.", "Frost bricht das Haus."),
        ("repetition", None, None, 'Zuerst "alles" prüfen.'),
        ("unknown", None, "Von anderswo eingesetzt.", "Von anderswo eingesetzt."),
        ("scratch", None, None, "Kinder {1}fernhalten{2}."),
        ("unknown", None, None, None),
    ]
    # Without its stop words, the source shares five words of six with the entry.
    assert rows.select("match", "tm", "ter").row(2) == (83, "garden.tmx", 20)
    assert rows["translator"].to_list() == ["translator-a"] * 7 + [None]
    assert set(rows["document"]) == {"pump.txt"}


def test_times_stop_without_focus_and_with_the_project_closed(run):
    project, spans = run
    seconds = xliffeval.analyze(project).segments["seconds"]
    for number, logged in enumerate(seconds, 1):
        own = [span for span in spans if span[0] == number]
        if own:
            assert sum(s[1] for s in own) - 0.05 <= logged <= sum(s[2] for s in own) + 0.05
        else:
            assert logged is None
