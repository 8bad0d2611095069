"""Trados's and memoQ's own Word tables, as inputs and as edits."""

import re
from copy import deepcopy

import pytest

import xliffeval
from tests.review_files import W, Word

TARGET = 3
"""In Trados's table."""


@pytest.fixture
def trados(shared):
    folder = shared / "more-formats/trados-review"
    return folder / "doc.sdlxliff", folder / "doc.review.docx"


@pytest.fixture
def memoq(shared):
    return shared / "corpus/memoq/mq12_docx.mqxliff", shared / "more-formats/memoq-bilingual.docx"


@pytest.fixture
def merge(tmp_path):
    def run(job, table, **options):
        edits = table.save(tmp_path / "back.docx")
        run.result = xliffeval.merge(job, tmp_path / "out", edits=edits, **options)
        run.copy = tmp_path / "out" / job.name
        return [(row["id"], row["outcome"]) for row in run.result["changes"]]

    return run


def altered(job, folder, pattern, replacement):
    copy = folder / job.name
    copy.write_text(re.sub(pattern, replacement, job.read_text("utf-8")), "utf-8")
    return copy


def test_the_invented_tables(samples, merge):
    folder = samples / "merge"
    assert merge(folder / "kettle.docx.sdlxliff", Word(folder / "trados-table.docx")) == [
        ("2", "changed")
    ]
    assert '<g id="1">frischem, kaltem</g> Wasser.' in merge.copy.read_text("utf-8")
    rows = xliffeval.read(folder / "memoq-table.docx")
    assert rows.select("target", "status", "match", "comments").rows() == [
        ("Stellen Sie den Sockel {1}nie{2} ins Wasser.", "confirmed", 85, "Keep it bold."),
        ("Drücken Sie {1}.", "draft", None, None),
    ]


def test_the_tables_have_the_rows_of_their_cat_files(trados, memoq):
    for (job, table), count in ((trados, 54), (memoq, 27)):
        rows, wanted = xliffeval.read(table), xliffeval.read(job)
        assert rows.height == count
        assert rows.select("id", "words").rows() == wanted.select("id", "words").rows()
        assert set(rows["target_lang"].str.to_lowercase()) == {wanted["target_lang"][0].lower()}
    assert xliffeval.read(memoq[1])["target"].count() == 18


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ("Translated (87%)", ("confirmed", "tm", 87)),
        ("Draft (NMT)", ("draft", "mt", None)),
        ("Signed Off (CM)", ("reviewed", "tm", 101)),
    ],
)
def test_statuses_and_matches(trados, tmp_path, said, read):
    table = Word(trados[1])
    table.set(0, said, column=1)
    rows = xliffeval.read(table.save(tmp_path / "table.docx"))
    assert rows.select("status", "origin", "match").row(0) == read


def test_the_trados_table_fills_its_emptied_file_as_studio_did(trados, merge, tmp_path):
    job, table = trados
    assert merge(job, Word(table)) == []
    empty = altered(job, tmp_path, r"<target>.*?</target>", "")
    assert [outcome for _, outcome in merge(empty, Word(table))] == ["changed"] * 54
    texts = ["source", "target", "tags"]
    assert xliffeval.read(merge.copy).select(texts).equals(xliffeval.read(job).select(texts))
    (wanted,) = re.findall(
        '<mrk mtype="seg" mid="6"><g id="2">Deze.*?</mrk>', job.read_text("utf-8")
    )
    assert wanted in merge.copy.read_text("utf-8")


def test_tracked_changes_and_comments_in_the_trados_table(trados, merge, tmp_path):
    table = Word(trados[1])
    for row in (0, 2, 5):
        table.append(row, " Nieuw", TARGET, by="Ana")
    table.append(3, " Stil", TARGET)
    table.note(4, "Goed?", "Ana", TARGET)
    table.append(7, "!", column=2)
    job = altered(trados[0], tmp_path, "Inleiding en reikwijdte", "Later werk")
    assert merge(job, table) == [
        ("3", "changed since export"),
        ("4", "not tracked"),
        ("8", "source changed"),
        ("1", "changed"),
        ("5", "commented"),
        ("6", "changed"),
    ]
    assert xliffeval.read(merge.copy)["target"][5].endswith("normale tekst. Nieuw")


def test_a_tag_that_is_deleted_in_the_trados_table(trados, merge):
    table = Word(trados[1])
    paragraph = table.cell(5, TARGET).find(W + "p")
    paragraph.remove(paragraph.find(W + "r"))
    assert merge(trados[0], table) == [("6", "tags broken")]


def test_an_untracked_table_does_not_replace_a_translation(samples, merge, tmp_path):
    job, sent = samples / "merge/kettle.docx.sdlxliff", tmp_path / "sent.docx"
    table = Word(samples / "merge/trados-table.docx")
    for inserted in list(table.root.iter(W + "ins")):
        inserted.getparent().remove(inserted)
    for deleted in table.root.iter(W + "del"):
        deleted.tag = W + "smartTag"
    table.save(sent)
    table.append(1, " Neu", TARGET)
    assert merge(job, table) == [("4", "not tracked")]
    assert merge.copy.read_bytes() == job.read_bytes()
    later = altered(job, tmp_path, "Wasser\\.", "Leitungswasser.")
    for before in (job, sent):
        assert merge(later, table, before=before) == [("4", "changed")]
        assert "Leitungswasser" in merge.copy.read_text("utf-8")
    table.append(0, " Neu", TARGET)
    for before in (job, sent):
        assert merge(later, table, before=before)[0] == ("2", "changed since export")
    assert merge(later, table, before=[job, later])[0] == ("2", "not tracked")
    with pytest.raises(xliffeval.InputError, match="in --edits too"):
        merge(job, table, before=tmp_path / "back.docx")
    with pytest.raises(xliffeval.InputError, match="Nothing in --before"):
        merge(job, table, before=samples / "job/pump.xlf")


def test_a_table_does_not_go_into_another_language(trados, merge, tmp_path):
    job = altered(trados[0], tmp_path, 'target-language="nl-NL"', 'target-language="fr-FR"')
    with pytest.raises(xliffeval.InputError, match="none of its rows"):
        merge(job, Word(trados[1]))
    assert merge(job, Word(trados[1]), target_lang="fr") == []


def test_the_memoq_table_fills_its_file_with_tags_and_formatting(memoq, merge, tmp_path):
    job, path = memoq
    table = Word(path)
    table.set(1, "Too literal.", column=3)
    bold = table.cell(2, 2).find(f"{W}p/{W}r/{W}rPr")
    table.cell(0, 2).find(f"{W}p/{W}r").insert(0, deepcopy(bold))
    table.cell(0, 2).find(f"{W}p/{W}r").remove(table.cell(0, 2).find(f"{W}p/{W}r")[1])
    assert [outcome for _, outcome in merge(job, table)] == ["changed"] * 18
    text = merge.copy.read_text("utf-8")
    for words in ("Biagio Pagano", "Over"):
        assert f'<bpt id="1" ctype="bold">{{}}</bpt>{words}<ept id="1">{{}}</ept></target>' in text
    assert re.search(r"<target[^>]*><bpt id=.2. rid=.1.>&lt;hlnk.*Naples.*, Italy</target>", text)
    assert xliffeval.read(merge.copy)["comments"][1] == "Too literal."
    assert merge(altered(merge.copy, tmp_path, "^", ""), table) == []


def test_memoqs_second_target_column_holds_the_corrections(memoq, merge, tmp_path):
    merge(memoq[0], table := Word(memoq[1]))
    job = altered(merge.copy, tmp_path, "^", "")
    for row in (table.rows[0].getprevious(), *table.rows):
        target = row.findall(W + "tc")[2]
        target.addnext(deepcopy(target))
    table.set(0, "", column=3)
    table.append(12, " ca.", column=3)
    assert merge(job, table) == [("13", "changed")]
    assert xliffeval.read(merge.copy)["target"][12] == "1,80 m (5 ft 11 in) ca."
