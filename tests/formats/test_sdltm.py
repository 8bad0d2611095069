import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime

import pytest

import xliffeval
from tests.sdltm_files import TRANSLATED, segment, tag, write
from xliffeval.errors import InputError
from xliffeval.formats.interface import Reading
from xliffeval.formats.registry import format_named
from xliffeval.text import Tag

PLAIN = (segment("Fill it & go."), segment("Füllen & los."), TRANSLATED)
BOLD = segment(tag("Start", 1, "pt1"), "Stop", tag("End", 1, "pt1"), " ", tag("Standalone", 2, "5"))


def read(path, **choices):
    with path.open("rb") as stream:
        return list(format_named("sdltm").read(stream, Reading(**choices)))


def test_units_come_with_their_tags_users_dates_and_fields(tmp_path):
    path = write(tmp_path / "a b#ü%20.sdltm", [PLAIN, (BOLD, BOLD, 6 + (3 << 16))])
    before = path.read_bytes()
    first, second = read(path)
    assert (first.source, first.target, first.target_lang) == (
        "Fill it & go.",
        "Füllen & los.",
        "de-DE",
    )
    assert (first.created, first.created_by) == (datetime(2025, 1, 2, 9), "anna")
    assert (first.modified, first.translator) == (datetime(2025, 3, 4, 10, 30), "ben")
    assert (first.status, first.stamps) == ("confirmed", "end")
    assert first.extra == {"Client": "A & B", "other_Status": "New"}
    assert second.source == [
        Tag("open", "", "pt1"),
        "Stop",
        Tag("close", "", "pt1"),
        " ",
        Tag("empty", "", "5"),
    ]
    assert (second.origin, second.rejected) == ("mt", True)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_half_a_pair_and_a_placeholders_text(tmp_path):
    text = segment(
        tag("End", 4, "9"),
        "a",
        tag("TextPlaceholder", 2, "1", "<TextEquivalent>%s</TextEquivalent>"),
    )
    (row,) = read(write(tmp_path / "a.sdltm", [(text, text, 1)]))
    assert row.source == [Tag("close", "", "9"), "a", Tag("empty", "%s")]


def test_it_is_taken_wherever_a_tm_is(tmp_path):
    path = write(tmp_path / "a.sdltm", [PLAIN])
    (tmp_path / "job.csv").write_text("source,source_lang,target_lang\nFill it & go.,en,de\n")
    assert xliffeval.match(tmp_path / "job.csv", tm=path).segments["match"].to_list() == [100]
    with zipfile.ZipFile(tmp_path / "tms.zip", "w") as archive:
        archive.write(path, "a.sdltm")
    assert xliffeval.read(tmp_path / "tms.zip")["target"].to_list() == ["Füllen & los."]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("DROP TABLE translation_units", "no Trados TM"),
        ("ALTER TABLE translation_units DROP COLUMN flags", "damaged"),
        ("UPDATE translation_units SET source_segment = '<Segment>'", "unit from 1 on is damaged"),
        ("UPDATE translation_units SET source_segment = 'plain'", "newer form"),
        ("UPDATE translation_units SET source_segment = zeroblob(17000000)", "too big"),
        (
            "DROP TABLE translation_units; CREATE VIEW translation_units AS "
            "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id FROM n",
            "no Trados TM",
        ),
    ],
)
def test_a_database_that_is_no_sound_tm_is_refused(tmp_path, statement, message):
    path = write(tmp_path / "a.sdltm", [PLAIN])
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statement)
    with pytest.raises(InputError, match=f"{message}.*as TMX"):
        read(path)


@pytest.mark.parametrize(("name", "units", "tagged"), [("software", 12, 10), ("fields", 19, 5)])
def test_public_tms(shared, name, units, tagged):
    rows = xliffeval.read(shared / "more-formats" / f"{name}.sdltm")
    assert (rows.height, rows["tags"].count()) == (units, tagged)
