"""What reviewers are sent, and how damaged tables are refused."""

import random
import re
import shutil
import zipfile

import openpyxl
import pytest

import xliffeval
from tests.review_files import W, Word, text_of

KINDS = ["docx", "xlsx"]


@pytest.fixture(scope="module")
def job(samples):
    return samples / "merge/kettle.docx.sdlxliff"


def exported(job, folder, kind):
    xliffeval.convert(job, path := folder / f"review.{kind}", to=f"review-{kind}")
    return path


def repacked(path, copy, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return copy


def test_word_opens_only_targets_and_comments_and_tracks_changes(job, tmp_path):
    table = Word(exported(job, tmp_path, "docx"))
    columns = [[e.get(W + "colFirst") for e in row.iter(W + "permStart")] for row in table.rows]
    assert columns == [["2", "3"]] * 7 + [["3"]]
    settings = table.parts["word/settings.xml"].decode()
    assert "<w:trackRevisions/>" in settings and 'w:edit="readOnly" w:enforcement="1"' in settings


def test_excel_opens_only_targets_and_comments(job, tmp_path):
    sheet = openpyxl.load_workbook(exported(job, tmp_path, "xlsx")).active
    assert [cell.value for cell in sheet[1]][:4] == ["ID", "Source", "Target", "Comment"]
    assert sheet.protection.sheet and sheet.column_dimensions["E"].hidden
    opened = [[cell.column_letter for cell in row if not cell.protection.locked] for row in sheet]
    assert opened == [[], *[["C", "D"]] * 7, ["D"]]


def test_right_to_left_text(tmp_path):
    job = tmp_path / "job.csv"
    job.write_text("source,target,target_lang\nOpen it.,افتح Acme Pro 2 الآن.,ar\n", "utf-8")
    table = Word(exported(job, tmp_path, "docx"))
    runs = [
        (text_of(r), r.find(f"{W}rPr/{W}rtl") is not None) for r in table.cell(0, 2).iter(W + "r")
    ]
    assert runs == [("افتح ", True), ("Acme Pro 2", False), (" الآن.", True)]
    style = table.cell(0, 2).find(f"{W}p/{W}pPr/{W}pStyle").get(W + "val")
    styles = table.parts["word/styles.xml"].decode()
    assert "<w:bidi/>" in re.search(f'w:styleId="{style}".*?</w:style>', styles)[0]
    sheet = openpyxl.load_workbook(exported(job, tmp_path, "xlsx")).active
    assert [sheet[cell].alignment.readingOrder for cell in ("B2", "C2")] == [0, 2]


@pytest.mark.parametrize("kind", KINDS)
def test_our_tables_are_inputs_too_but_not_beside_their_job(job, tmp_path, kind):
    rows, wanted = xliffeval.read(exported(job, tmp_path, kind)), xliffeval.read(job)
    columns = ["id", "words"]
    assert rows.select(columns).equals(wanted.select(columns))
    shutil.copy(job, tmp_path)
    with pytest.warns(UserWarning, match="Passed over"):
        assert xliffeval.read(tmp_path).height == wanted.height


@pytest.mark.parametrize("kind", KINDS)
def test_an_oversize_table_is_refused_before_it_is_unpacked(job, tmp_path, kind, monkeypatch):
    monkeypatch.setattr("xliffeval.formats.review.office.MAX_UNPACKED", 2**20)
    large = repacked(
        exported(job, tmp_path, kind),
        tmp_path / f"large.{kind}",
        lambda _, data: data + b" " * 2**19,
    )
    with pytest.raises(xliffeval.InputError, match="unpacks to over 1 MB"):
        xliffeval.merge(job, tmp_path / "out", edits=large)


def mutated(data, chance):
    parts = re.split(rb"(<[^>]*>)", data)
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(parts)), chance.choice(parts)
        parts[at] = chance.choice(
            [b"", parts[at] * 2, other, re.sub(rb'"[^"]*"', b'"-9"', parts[at]), parts[at][:-3]]
        )
    return b"".join(parts)


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_table_is_merged_or_refused_in_our_own_words(job, samples, tmp_path, kind):
    path = samples / "merge/reviewed.docx" if kind == "docx" else exported(job, tmp_path, kind)
    names, refused = zipfile.ZipFile(path).namelist(), 0
    for seed in range(60):
        chance = random.Random(seed)
        part = chance.choice([name for name in names if re.search("document|sheet|omm|Str", name)])
        copy = repacked(
            path,
            tmp_path / f"damaged.{kind}",
            lambda name, data, part=part, chance=chance: (
                mutated(data, chance) if name == part else data
            ),
        )
        if seed % 6 == 0:
            data = bytearray(copy.read_bytes())
            data[chance.randrange(len(data))] ^= 0xFF
            copy.write_bytes(data)
        try:
            xliffeval.merge(job, tmp_path / "out", edits=copy)
        except xliffeval.InputError as error:
            assert copy.name in str(error)
            refused += 1
    assert 0 < refused < 60
