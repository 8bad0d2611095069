import json
import shutil

import pytest

import xliffeval
from xliffeval.errors import InputError

PROJECT = [["a.txt", "Open it."], ["a.txt", "Press <b0>Stop</b0>."], ["b.txt", "Open it."]]


def listing(segments=PROJECT, version=1):
    return {"xliffeval_omegat": version, "source_lang": "EN", "target_lang": "DE"} | {
        "segments": segments
    }


def visit(segment, seconds, target=None, user="a", **facts):
    record = {"segment": segment, "user": user, "at": 1790000000000, "milliseconds": seconds * 1000}
    return record | facts | ({"target": target} if target else {})


def memory(*entries):
    units = "".join(
        f'<tu>{more}<tuv lang="EN"><seg>{source.replace("<", "&lt;")}</seg></tuv><tuv lang="DE" '
        f'changeid="{user}"><seg>{target.replace("<", "&lt;")}</seg></tuv></tu>'
        for source, target, user, more in ((*e, "a", "")[:3] + (e[3:] or ("",)) for e in entries)
    )
    return f'<tmx version="1.1"><header o-tmf="OmegaT TMX" srclang="EN"/><body>{units}</body></tmx>'


def project(folder, records, *entries):
    (folder / "omegat").mkdir(parents=True)
    (folder / "omegat.project").write_text("<omegat/>")
    log = folder / "omegat/xliffeval-log.jsonl"
    log.write_text("".join(json.dumps(r, separators=(",", ":")) + "\n" for r in records))
    if entries:
        (folder / "omegat/project_save.tmx").write_text(memory(*entries), "utf-8")
    return log


def rows(path, *columns):
    return xliffeval.analyze(path).segments.select(columns).rows()


WORK = [
    listing(),
    visit(2, 3, "<b0>Halt</b0>.", inserted={"text": "<b0>Halt</b0>!", "origin": "mt"}),
    visit(1, 4, "Aufmachen."),
    visit(3, 1, "Aufmachen.", held="Aufmachen."),
    visit(1, 2, "Aufmachen.", held="Aufmachen."),
]
SAVED = [("An orphan.", "Waise."), ("Open it.", "Aufmachen."), (PROJECT[1][1], "<b0>Stopp</b0>.")]
EXPECTED = [
    ("a.txt", "1", "scratch", None, "Aufmachen.", 6),
    ("a.txt", "2", "mt", "{1}Halt{2}!", "{1}Stopp{2}.", 3),
    ("b.txt", "3", "repetition", "Aufmachen.", "Aufmachen.", 1),
]
COLUMNS = ("document", "id", "band", "suggestion", "target", "seconds")


def test_a_project_folder_or_zip_gives_its_work_once(tmp_path, samples):
    folder = tmp_path / "project"
    project(folder, WORK, *SAVED)
    for name in ("tm/old.tmx", "project-omegat.tmx", "omegat/project_save.tmx.bak", "a-level1.tmx"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(memory(*SAVED))
    shutil.copytree(samples / "job", folder / "source")
    archive = shutil.make_archive(tmp_path / "back", "zip", tmp_path, "project")
    assert rows(folder, *COLUMNS) == rows(archive, *COLUMNS) == EXPECTED
    assert rows([folder / "omegat"], *COLUMNS) == EXPECTED


def test_each_translators_project_keeps_its_own_log(tmp_path):
    for name, seconds in (("a", 5), ("b", 7)):
        records = [listing(PROJECT[:1]), visit(1, seconds, "Auf.", name)]
        project(tmp_path / name, records, ("Open it.", "Auf.", name))
    assert rows(tmp_path, "translator", "seconds") == [("a", 5), ("b", 7)]


def test_a_renamed_memory_is_found_by_its_text_and_another_is_not(tmp_path):
    log = project(tmp_path, WORK)
    (tmp_path / "omegat/client.tmx").write_text(memory(("Open it.", "Anders.")))
    saved = tmp_path / "mine.tmx"
    saved.write_text(memory(SAVED[1], (PROJECT[1][1], "<b0>Halt</b0>.")))
    found = rows([tmp_path / "omegat", saved], "file", "target")
    assert [target for _, target in found] == ["Aufmachen.", "{1}Halt{2}.", "Aufmachen."]
    assert found[0][0].endswith("mine.tmx")
    assert rows(log, "seconds") == [(6,), (3,), (1,)]


def test_alternative_translations_go_to_their_own_segment(tmp_path):
    records = [listing(), visit(1, 4, "Auf."), visit(3, 2, "Oeffnen.", held="Auf.")]
    alternative = ("Open it.", "Oeffnen!", "a", '<prop type="file">b.txt</prop>')
    project(tmp_path, records, ("Open it.", "Auf."), alternative)
    assert rows(tmp_path, "target") == [("Auf.",), (None,), ("Oeffnen!",)]


def test_a_reviewer_has_their_own_time_and_text(tmp_path):
    records = [listing(PROJECT[:1]), visit(1, 4, "Auf."), visit(1, 9, "Oeffnen.", "r", held="Auf.")]
    project(tmp_path, records, ("Open it.", "Oeffnen.", "r"))
    columns = "translator", "seconds", "review_seconds", "target", "reviewed_target"
    assert rows(tmp_path, *columns) == [("a", 4, 9, "Auf.", "Oeffnen.")]


@pytest.mark.parametrize(
    ("facts", "band"),
    [
        ({"shown_match": 60}, "scratch"),
        ({"shown_match": 80}, "unknown"),
        ({"shown_mt": True}, "unknown"),
        ({"held": "From before"}, "unknown"),
        ({"held": "From tm/auto", "linked": "xAUTO"}, "100"),
        ({"inserted": {"text": "Zu.", "origin": "tm", "match": 80}}, "75-84"),
    ],
)
def test_scratch_needs_that_nothing_was_on_offer(tmp_path, facts, band):
    log = project(tmp_path, [listing(PROJECT[:1]), visit(1, 4, "Auf.", **facts)])
    assert rows(log, "band") == [(band,)]


def test_visits_follow_their_segments_when_the_files_change(tmp_path):
    later = listing([["0.txt", "New."], PROJECT[0]])
    records = [listing(), visit(1, 4), visit(2, 5), later, visit(2, 1, "Auf.")]
    result = xliffeval.analyze(project(tmp_path, records))
    assert result.segments.select("source", "seconds").rows() == [("New.", None), ("Open it.", 5)]
    assert "no longer in the project" in result.warnings[0]


def test_a_line_that_a_crash_cut_short_is_reported(tmp_path):
    log = project(tmp_path, WORK)
    log.write_text(log.read_text()[:-30])
    result = xliffeval.analyze(log)
    assert result.segments["seconds"].to_list() == [4, 3, 1]
    assert "line 5 is cut short" in result.warnings[0]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (visit(0, 1), "line 2"),
        (visit(4, 1), "line 2"),
        (visit(1, -1), "line 2"),
        (visit(1, 1, held=7), "line 2"),
        (visit(1, 1, inserted={"text": "A", "origin": "MT."}), "line 2"),
        ([], "line 2"),
        (listing(version=2), "later version"),
    ],
)
def test_damage_is_refused(tmp_path, record, cause):
    with pytest.raises(InputError, match=cause):
        xliffeval.analyze(project(tmp_path, [listing(), record]))
