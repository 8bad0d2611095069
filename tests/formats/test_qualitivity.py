import io

import openpyxl
import pytest

import xliffeval
from xliffeval.formats.interface import Reading
from xliffeval.formats.registry import format_named
from xliffeval.text import Tag


def record(before="", after="b", was="", now="interactive", level="Translated", keys="", at=1):
    return (
        f'<Record segmentId="1" stopped="2025-01-31T09:00:0{at}" ActiveMiliseconds="{at}500">'
        f'<translationOrigins><original originType="{was}"/>'
        f'<updated originType="{now}" confirmationLevel="{level}"/></translationOrigins>'
        f"<contentText><source>s</source><targetOriginal>{before}</targetOriginal>"
        f"<targetUpdated>{after}</targetUpdated></contentText><keyStrokes>{keys}</keyStrokes></Record>"
    )


def segment(*records):
    document = f'<Document name="d">{"".join(records)}</Document>'
    log = f"<QualitivityProfessional>{document}</QualitivityProfessional>"
    [only] = format_named("qualitivity").read(io.BytesIO(log.encode()), Reading())
    return only


def test_a_segments_visits_become_one_row(samples):
    rows = xliffeval.read(samples / "formats/qualitivity.xml")
    assert rows.select("document", "id", "origin", "match", "seconds").rows() == [
        ("kettle.docx.sdlxliff", "1", "mt", None, 20.0),
        ("kettle.docx.sdlxliff", "2", "tm", 85, 8.5),
        ("kettle.docx.sdlxliff", "3", "scratch", None, 20.0),
    ]
    assert rows.select("suggestion", "target").row(0) == (
        "Füllen Sie den Kessel mit Wasser.",
        "Füllen Sie den Wasserkocher mit Wasser.",
    )


@pytest.mark.parametrize(
    ("visit", "origin", "suggestion"),
    [
        (record(keys='<ks text="a" system="engine-a" origin="nmt"/><ks text="x"/>'), "mt", "a"),
        (record(now="tm"), "tm", "b"),
        (record("s", was="source", keys='<ks text="b"/>'), "scratch", None),
        (record(), "unknown", None),
        (record("a", was="interactive"), "unknown", None),
    ],
)
def test_what_the_translator_started_from(visit, origin, suggestion):
    assert (segment(visit).origin, segment(visit).suggestion) == (origin, suggestion)


def test_a_review_is_neither_the_translators_time_nor_text():
    row = segment(record("b", "c", level="ApprovedTranslation", at=2), record("a", "b", was="mt"))
    assert (row.suggestion, row.target, row.seconds, row.review_seconds) == ("a", "b", 1.5, 2.5)
    assert row.status == "reviewed"


def test_tags_in_the_text_become_tags():
    row = segment(record(after="&lt;cf bold=True>1 &lt; 2&lt;/cf>"))
    assert row.target == [Tag("open", "<cf bold=True>"), "1 < 2", Tag("close", "</cf>")]


def test_the_workbook(tmp_path):
    book = openpyxl.Workbook()
    visits, keys = book.create_sheet("Document Activities"), book.create_sheet("KeyStroke Data")
    place = ["Document Name", "Segment ID"]
    texts = ["Source (Text)", "Target (Text)", "Updated (Text)"]
    visits.append([*place, "Original Origin Type", *texts, "Active Milliseconds", "Comments"])
    visits.append(["d", 1, "nmt", "Go ", "Geh ", "Los ", 4200])
    visits.append(["d", 2, None, "Stop", None, "Halt", 1000])
    visits.append(["d", 1, "interactive", "Go ", "Los ", "Los! ", 800])
    keys.append([*place, "Text", "Origin System", "Origin Type", "Match"])
    keys.append(["d", 2, "Stopp", "tm", "Kitchen", "90%"])
    book.save(tmp_path / "log.xlsx")
    rows = xliffeval.read(tmp_path / "log.xlsx")
    assert rows.select("id", "origin", "match", "suggestion", "target", "seconds").rows() == [
        ("1", "mt", None, "Geh ", "Los! ", 5.0),
        ("2", "tm", 90, "Stopp", "Halt", 1.0),
    ]
