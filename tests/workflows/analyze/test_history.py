"""Revision, vendors and the problems of `check`, as `analyze` shows them."""

import random
from copy import deepcopy
from datetime import datetime

import pytest
from pytest import approx

import xliffeval
from tests.memoq_files import unit, write
from tests.stamped_files import Desk, invented_rows, trados


@pytest.fixture
def revised(tmp_path):
    """Rita approves Ana's 30 rows of 10 words, and adds a word to two of them."""
    chance = random.Random(1)
    rows = invented_rows(chance, 30, "mt", 700)
    desk = Desk(chance)
    for number, row in enumerate(rows):
        row.source, row.edited = f"source {number} a b c d e f g h", True
        row.target = f"Ziel {number} a b c d e f g h"
        desk.visit(row)
    later, desk = deepcopy(rows), Desk(chance, datetime(2026, 4, 1), "rita")
    for row in later:
        desk.visit(row, 0.2)
    for row in later[:2]:
        row.target += " neu"
    approved = trados(later).replace('"Translated"', '"ApprovedTranslation"')
    for who, text in (("ana", trados(rows)), ("rita", approved)):
        (tmp_path / who).mkdir()
        (tmp_path / who / "manual.sdlxliff").write_text(text)
    return tmp_path


def test_revision_has_its_own_table_and_enters_no_figure_of_mt(revised):
    result = xliffeval.analyze(revised)
    (row,) = result["revision"]
    assert (row["translator"], row["reviser"]) == ("ana", "rita")
    assert (row["words"], row["changed"], row["ter"]) == (300, 2, approx(2 / 302 * 100))
    assert "Revisers changed 2 of 30 segments" in " ".join(result.findings)
    assert [row["role"] for row in result["files"]] == ["delivered", "revision"]
    alone = xliffeval.analyze(revised / "ana")
    for name in ("bands", "translators", "under_editing"):
        assert result[name] == alone[name]


def test_an_approval_that_leaves_no_stamp_does_not_double_the_translators(revised):
    own = (revised / "ana/manual.sdlxliff").read_text()
    approved = own.replace('"Translated"', '"ApprovedTranslation"')
    (revised / "rita/manual.sdlxliff").write_text(approved)
    both, alone = (xliffeval.analyze(f, vendor_from="folder") for f in (revised, revised / "ana"))
    assert both["bands"][0]["wph"] == alone["bands"][0]["wph"]


def test_revision_by_month(revised):
    result = xliffeval.analyze(revised, by="month", vendor_from="folder")
    assert [(r["vendor"], r["month"], r["changed"]) for r in result["revision_by_month"]] == [
        ("ana", "2026-04", 2)
    ]


def delivery(path, login, count=4, source="Turn {} times."):
    units = [
        unit(n, f"{path.stem}: {source.format(n)}", f"{n} Mal drehen.", 9, login, suggestion="x")
        for n in range(count)
    ]
    return write(path, units, path.stem)


def people(result):
    return {row["translator"]: row["segments"] for row in result["translators"]}


def test_aliases_make_one_person_of_two_logins(tmp_path):
    delivery(tmp_path / "in/a.mqxliff", "ana.laptop")
    delivery(tmp_path / "in/b.mqxliff", "OFFICE\\ana")
    rates = tmp_path / "in/rates.toml"
    rates.write_text("per_word = 1\n[vendors.Ana]\naliases = ['ana.laptop', 'OFFICE\\ana']")
    result = xliffeval.analyze(tmp_path / "in", rates=rates)
    assert (people(result), result.warnings) == ({"Ana": 8}, [])


def test_one_login_at_two_vendors_is_two_people(tmp_path):
    delivery(tmp_path / "x/a.mqxliff", "DESKTOP\\user")
    delivery(tmp_path / "y/b.mqxliff", "DESKTOP\\user", 6)
    assert sorted(people(xliffeval.analyze(tmp_path, vendor_from="folder")).values()) == [4, 6]


def test_a_translator_without_a_vendor_is_their_own(tmp_path):
    delivery(tmp_path / "a.mqxliff", "ana")
    assert [row["vendor"] for row in xliffeval.analyze(tmp_path, by="vendor")["groups"]] == ["ana"]


def test_jobs_from_folders_can_be_grouped_by(tmp_path):
    delivery(tmp_path / "x/a.mqxliff", "ana")
    delivery(tmp_path / "y/b.mqxliff", "ana", 6)
    groups = xliffeval.analyze(tmp_path, job_from="folder", by="job")["groups"]
    assert [row["segments"] for row in groups] == [4, 6]


@pytest.mark.parametrize("text", [True, False])
def test_the_problems_of_check_are_counted(tmp_path, text):
    units = [
        unit(1, "Tighten it to 35 Nm.", "Mit 53 Nm anziehen.", 9, "ana", suggestion="x"),
        unit(
            2,
            "Then close the side cover.",
            "Dann die Abdeckung schließen.",
            9,
            "ana",
            suggestion="x",
        ),
    ]
    file = write(tmp_path / "a.mqxliff", units)
    result = xliffeval.analyze(file, check=True, by="month", text=text)
    for name in ("bands", "translators", "groups"):
        assert [(row["problems"], row["per_1000"]) for row in result[name]] == [(1, 100)]
    assert "found 1 problem" in " ".join(result.findings[:4])
    assert ("target" in result.segments) == text
    assert xliffeval.analyze(file)["bands"][0]["problems"] is None
