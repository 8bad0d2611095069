"""Editing time from timestamps, against planted times and a study that has both."""

import random
import re
from datetime import timedelta
from statistics import median

import pytest
from pytest import approx

import xliffeval
from benchmarks.stamps import error, mixture
from tests.stamped_files import HABITS, WRITERS, Desk, Row, invented_rows, simulate, true_wph, write

WITHOUT_A_SPEED = {
    "sdlxliff": {"second pass", "read-through", "confirm-all"},
    "mxliff": set(),
    "mqxliff": {"second pass", "read-through", "confirm-all"},
    "tmx": {"pre-translation", "pre-translated by another"},
}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("habit", HABITS)
def test_each_habit_leaves_the_speed_or_none(tmp_path, suffix, habit):
    found = error(tmp_path, suffix, 1, [habit])
    assert found is None if habit in WITHOUT_A_SPEED[suffix] else abs(found) <= 10


@pytest.mark.parametrize("suffix", WRITERS)
def test_any_mixture_of_habits_gives_the_speed_or_none(tmp_path, suffix):
    for seed in range(6):
        assert abs(error(tmp_path, suffix, seed, mixture(seed)) or 0) <= 10


def worked(seconds, desk=None):
    desk = desk or Desk(random.Random(0))
    keys = [desk.chance.getrandbits(128) for _ in seconds]
    rows = [
        Row(f"{'word ' * 9}{key}", f"Wort {key}", "mt", each, key=key)
        for key, each in zip(keys, seconds, strict=True)
    ]
    for row in rows:
        desk.visit(row)
    return rows


def estimates(folder, suffix, *documents):
    return (
        xliffeval.analyze(write(folder, suffix, documents)).segments["estimated_seconds"].to_list()
    )


@pytest.mark.parametrize("suffix", ["sdlxliff", "mxliff", "mqxliff"])
def test_a_row_takes_the_time_since_the_stamp_before(tmp_path, suffix):
    desk = Desk(random.Random(0))
    first, second = worked([30, 40, 50], desk), worked([25, 35], desk)
    assert estimates(tmp_path, suffix, first, second) == [None, 40, 50, 25, 35]


def test_in_trados_a_revisited_row_ends_where_the_next_begins(tmp_path):
    desk = Desk(random.Random(0))
    rows = worked([30, 40, 50, 60], desk)
    desk.wait(86400)
    desk.visit(rows[1], 0.25)
    # Each row was opened 2 seconds after the one before it was left.
    assert estimates(tmp_path, "sdlxliff", rows) == [None, 42, 48, 60]


def test_a_colleague_at_the_same_time_takes_nothing_from_the_gaps(tmp_path):
    own, other = worked([30, 40, 50]), worked([45, 20, 20], Desk(random.Random(1), person="ben"))
    assert estimates(tmp_path, "mxliff", own, other) == [None, 40, 50, None, 20, 20]


@pytest.mark.parametrize("suffix", ["sdlxliff", "mxliff"])
def test_stepping_through_the_rows_to_fetch_mt_is_no_first_pass(tmp_path, suffix):
    chance = random.Random(5)
    rows, desk = invented_rows(chance, 60, "mt", 800), Desk(chance)
    desk.batch(rows, each=4)
    for row in rows:
        desk.visit(row)
    (band,) = xliffeval.analyze(write(tmp_path, suffix, [rows]))["bands"]
    assert band["wph"] == approx(true_wph([rows]), rel=0.03)


def test_a_slow_read_through_shows_in_edits_that_cost_no_time(tmp_path):
    chance = random.Random(6)
    rows, desk = invented_rows(chance, 80, "mt", 400), Desk(chance)
    for row in rows:
        row.seconds = len(row.source.split()) * 2.2
        desk.visit(row)
    assert estimates(tmp_path, "mqxliff", rows) == [None] * 80


def test_a_read_through_of_the_mt_gives_away_that_of_the_other_jobs(tmp_path):
    chance = random.Random(6)
    documents, desk = [invented_rows(chance, 60, o, 400) for o in ("mt", "scratch")], Desk(chance)
    for row in (row for rows in documents for row in rows):
        row.seconds = len(row.source.split()) * 2.6
        desk.visit(row)
    assert estimates(tmp_path, "mqxliff", *documents) == [None] * 120


@pytest.mark.parametrize("was_put_off", [False, True])
def test_a_row_that_ends_late_was_touched_up_or_put_off(tmp_path, was_put_off):
    chance = random.Random(4)
    rows, desk = invented_rows(chance, 120, "mt", 600), Desk(chance)
    late = rows[5::12]
    for row in rows:
        if was_put_off and row in late:
            row.seconds *= 2
        else:
            desk.visit(row)
    for row in late:
        # Before a touch-up, the rows since the last one are read.
        desk.wait(0 if was_put_off else 180)
        desk.visit(row, 1 if was_put_off else 0.2)
    (band,) = xliffeval.analyze(write(tmp_path, "mqxliff", [rows]))["bands"]
    assert band["wph"] == approx(true_wph([rows]), rel=0.04)


@pytest.mark.parametrize("suffix", ["mxliff", "tmx"])
def test_a_colleagues_corrections_are_nobodys_first_pass(tmp_path, suffix):
    rows = worked([30] * 40)
    colleague = Desk(random.Random(1), rows[-1].last + timedelta(days=1), "ben")
    for row in rows[10::15]:
        colleague.visit(row, 0.5)
    assert set(estimates(tmp_path, suffix, rows)) == {None, 30}


def test_approval_never_leaves_the_speed_of_the_edited_rows_alone(tmp_path):
    (rows, _) = simulate(3)
    reviewer = Desk(random.Random(3), rows[-1].last.replace(month=4), "rita")
    for row in rows:
        reviewer.visit(row, 0.5)
    file = next(write(tmp_path, "sdlxliff", [rows]).iterdir())
    file.write_text(file.read_text().replace('conf="Translated"', 'conf="ApprovedTranslation"'))
    (band,) = xliffeval.analyze(file)["bands"]
    assert band["wph"] in (None, approx(true_wph([rows]), rel=0.1))


def test_dates_from_a_tm_give_no_time(tmp_path):
    chance = random.Random(2)
    rows = invented_rows(chance, 80, "mt", 700)
    inherited = rows[::4]
    earlier = Desk(chance, person="ben")
    for row in inherited:
        earlier.visit(row, 0.3)
    desk = Desk(chance, earlier.clock.replace(year=2027))
    for row in rows:
        desk.visit(row)
    (band,) = xliffeval.analyze(write(tmp_path, "tmx", [rows]))["bands"]
    assert band["wph"] == approx(
        true_wph([[row for row in rows if row not in inherited]]), rel=0.02
    )


def test_a_reviewers_stamps_are_not_the_translators_speed(tmp_path):
    (rows, _) = simulate(3)
    reviewer = Desk(random.Random(3), rows[-1].last.replace(month=4), "rita")
    for row in rows:
        reviewer.visit(row, 0.5)
        row.edited = True
    file = next(write(tmp_path, "sdlxliff", [rows]).iterdir())
    file.write_text(file.read_text().replace('conf="Translated"', 'conf="ApprovedTranslation"'))
    (row,) = xliffeval.analyze(file)["translators"]
    assert (row["translator"], row["wph"]) == ("ana", approx(true_wph([rows]), rel=0.03))


@pytest.mark.parametrize(
    ("habit", "reason"),
    [
        ("second pass", "a second pass replaced"),
        ("read-through", "too close together"),
        ("confirm-all", "stamped in a batch"),
    ],
)
def test_a_finding_says_why_there_is_no_estimate(tmp_path, habit, reason):
    result = xliffeval.analyze(write(tmp_path, "mqxliff", simulate(1, [habit])))
    (said,) = [said for said in result.findings if said.kind == "unfit_stamps"]
    assert reason in said
    assert "2 documents by “ana”" in said
    assert [row["wph"] for row in result["bands"]] == [None]


@pytest.fixture(scope="module")
def zouhar(shared, tmp_path_factory):
    """Each translator's MT words per hour, with this pattern taken out of the files."""
    folder = shared / "datasets/zouhar2021"

    def speeds(pattern):
        copy = tmp_path_factory.mktemp("zouhar")
        for file in (folder / "mxliff").iterdir():
            text = re.sub(pattern, "", file.read_text("utf-8"), flags=re.DOTALL)
            (copy / file.name).write_text(text, "utf-8")
        rows = xliffeval.analyze(copy, labels=folder / "labels.csv")["translators"]
        return {row["translator"]: row["wph"] for row in rows if row["band"] == "mt" and row["wph"]}

    recorded = speeds("^$")
    times = "<m:editing-stats>.*?</m:editing-stats>"
    return [
        [abs(wph / recorded[who] - 1) * 100 for who, wph in speeds(pattern).items()]
        for pattern in (times, f'{times}| m:created-at="[0-9]*"')
    ]


def test_zouhar_without_its_recorded_times(zouhar):
    errors, _ = zouhar
    assert len(errors) == 15
    assert median(errors) <= 8
    assert max(errors) <= 30


def test_zouhar_with_last_stamps_only(zouhar):
    _, errors = zouhar
    assert len(errors) >= 3
    assert max(errors) <= 15
