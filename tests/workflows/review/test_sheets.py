"""Blind sheets, from the engines' files to the figures."""

import subprocess
import zipfile
from collections import Counter

import openpyxl
import pytest

from xliffeval import (
    InputError,
    OutputError,
    UsageError,
    review_errors,
    review_ratings,
    review_sheets,
)

AWKWARD = ["=1+1", "007", "<r>x</r>", "_x0041_ & <b>", "1/2", "http://example.invalid/", "Total"]
ENGINES = {
    "northwind": [f"good {n}" for n in range(12)] + ["same"],
    "southpaw": [f"poor {n}" for n in range(12)] + ["same"],
}


@pytest.fixture
def make(tmp_path):
    def run(folder="out", engines=ENGINES, **options):
        size = len(next(iter(engines.values())))
        for name, lines in {**engines, "source": [f"source {n}" for n in range(size)]}.items():
            (tmp_path / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")
        paths = [tmp_path / f"{name}.txt" for name in engines]
        options = {"source": tmp_path / "source.txt", "raters": "x,y", **options}
        review_sheets(paths, tmp_path / folder, **options)
        return tmp_path / folder, tmp_path / f"{folder}-key.csv"

    return run


def rows_of(path):
    header, *rows = openpyxl.load_workbook(path)["Segments"].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def rewrite(path, rows):
    book = openpyxl.load_workbook(path)
    for number, row in enumerate(rows, 2):
        for place, value in enumerate(row.values(), 1):
            book["Segments"].cell(number, place).value = value
    book.save(path)


def fill(path, answers):
    """Answers by the translation's first word, and sorts the rows as a rater might."""
    rows = [row | answers.get(row["Translation"][:4], {}) for row in rows_of(path)]
    rewrite(path, sorted(rows, key=lambda row: row["Translation"]))


def by_engine(result, *keys):
    return {row["engine"]: tuple(row[key] for key in keys) for row in result["engines"]}


@pytest.mark.parametrize("task", ["ratings", "ranking", "errors"])
def test_no_part_of_a_sheet_names_an_engine(make, task):
    folder, key = make(task=task)
    assert sorted(path.name for path in folder.iterdir()) == ["x.xlsx", "y.xlsx"]
    with zipfile.ZipFile(folder / "x.xlsx") as archive:
        content = b"".join(archive.read(name) + name.encode() for name in archive.namelist())
    assert b"northwind" not in content
    assert b"southpaw" not in content
    assert b"dataValidation" in content
    assert b"northwind" in key.read_bytes()


def test_the_seed_fixes_the_order_and_each_rater_has_their_own(make):
    first, again, other = make("a")[0], make("b")[0], make("c", seed=1)[0]
    assert (first / "x.xlsx").read_bytes() == (again / "x.xlsx").read_bytes()
    paths = first / "x.xlsx", first / "y.xlsx", other / "x.xlsx"
    assert len({tuple(row["Translation"] for row in rows_of(path)) for path in paths}) == 3


def test_a_ranking_keeps_a_segment_together_and_gives_no_engine_a_place(make):
    engines = {name: [f"{name[:4]} {n}" for n in range(200)] for name in ENGINES}
    rows = rows_of(make(engines=engines, task="ranking", raters=1)[0] / "rater-1.xlsx")
    assert [row["Source"] for row in rows[::2]] == [row["Source"] for row in rows[1::2]]
    assert 75 < sum(row["Translation"].startswith("nort") for row in rows[::2]) < 125


def test_sample_and_overlap_share_out_whole_segments(make):
    folder, _ = make(task="ranking", raters=3, sample=6, overlap=2)
    sheets = [Counter(row["Source"] for row in rows_of(path)) for path in folder.iterdir()]
    assert [sorted(sheet.values()) for sheet in sheets] == [[2] * 4] * 3
    assert list(sum(sheets, Counter()).values()) == [4] * 6


def test_fluency_alone_is_judged_without_the_source(make):
    folder, _ = make(criteria="fluency", source=None)
    assert list(rows_of(folder / "x.xlsx")[0]) == ["Item", "Translation", "Fluency", "Comments"]
    with pytest.raises(InputError, match="--source"):
        make("other", source=None)


def test_sorted_and_partly_filled_sheets_read_back(make):
    folder, key = make(criteria="tone of voice", scale="0:3")
    scores = {"good": 3, "poor": 0, "same": 2}
    fill(folder / "x.xlsx", {word: {"Tone of voice": score} for word, score in scores.items()})
    fill(folder / "y.xlsx", {"same": {"Tone of voice": 1}})
    (folder / "y.xlsx").rename(folder / "back from y.xlsx")
    result = review_ratings(folder, key=key)
    assert by_engine(result, "ratings", "mean") == {
        "northwind": (14, pytest.approx(39 / 14)),
        "southpaw": (14, pytest.approx(3 / 14)),
    }
    assert result["agreement"][0]["items"] == 1
    assert result.warnings == ["“y” has not filled in 24 of 25 rows. No figure counts those."]


def test_ranks_read_back(make):
    folder, key = make(task="ranking")
    fill(folder / "x.xlsx", {"good": {"Rank": 1}, "poor": {"Rank": 2}, "same": {"Rank": 1}})
    (duel,) = review_ratings(folder, key=key)["wins"]
    assert [duel[name] for name in ("engine", "wins", "ties", "losses")] == ["northwind", 12, 1, 0]


def test_an_empty_row_of_an_error_sheet_is_not_a_clean_segment(make):
    folder, key = make(task="errors", typology="vintar-repar")
    two = {"Category 1": "Terminology", "Severity 1": "Minor"}
    two |= {"Category 3": "Accuracy/Omission", "Severity 3": "Major"}
    fill(folder / "x.xlsx", {"good": {"Category 1": "No error"}, "same": two})
    result = review_errors(folder, key=key)
    assert by_engine(result, "segments", "words", "penalty") == {
        "northwind": (13, 26, 6),
        "southpaw": (1, 2, 6),
    }
    assert sum(row["errors"] for row in result["categories"]) == 2


def test_text_stays_text_through_libreoffice(make, program, tmp_path):
    folder, key = make(
        engines={"northwind": AWKWARD, "southpaw": ENGINES["southpaw"][:7]}, raters="x"
    )
    cells = openpyxl.load_workbook(folder / "x.xlsx")["Segments"]["C"]
    assert {cell.data_type for cell in cells} == {"s"}
    book = openpyxl.load_workbook(folder / "x.xlsx", rich_text=True)
    for row in book["Segments"].iter_rows(min_row=2):
        row[3].value = 1 if str(row[2].value).startswith("poor") else 4
    (tmp_path / "blank").mkdir()
    (folder / "x.xlsx").rename(tmp_path / "blank/blank.xlsx")
    book.save(folder / "x.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program("soffice", "libreoffice"), profile, "--headless", "--convert-to", "xlsx"]
    inputs = [folder / "x.xlsx", tmp_path / "blank/blank.xlsx"]
    subprocess.run([*command, "--outdir", tmp_path / "back", *inputs], check=True, timeout=180)
    blank = tmp_path / "back/blank.xlsx"
    seen = {row["Translation"] for row in rows_of(blank)}
    assert set(AWKWARD) <= seen
    assert openpyxl.load_workbook(blank)["Segments"].data_validations.count >= 1
    result = review_ratings(tmp_path / "back", key=key)
    assert by_engine(result, "ratings", "mean") == {"northwind": (7, 4), "southpaw": (7, 1)}


def test_faults_in_a_returned_sheet_are_refused(make):
    folder, key = make(raters="x")
    sheet = folder / "x.xlsx"
    rows = [row | {"Adequacy": 2} for row in rows_of(sheet)]
    codes = sorted((row["Item"] for row in rows), reverse=True)
    for changed, options, message in (
        (rows, {"key": ()}, "--key"),
        (rows, {"key": make("other", seed=1)[1]}, "for other sheets"),
        ([rows[0] | {"Adequacy": 44}, *rows[1:]], {}, "outside the scale of 1 to 4"),
        ([rows[0] | {"Item": None}, *rows[1:]], {}, "no item code"),
        ([r | {"Item": code} for r, code in zip(rows, codes, strict=True)], {}, "some columns"),
    ):
        rewrite(sheet, changed)
        with pytest.raises(InputError, match=message):
            review_ratings(sheet, **{"key": key, **options})


def test_a_raters_work_and_its_key_are_never_overwritten(make):
    folder, key = make()
    make()
    fill(folder / "y.xlsx", {"good": {"Adequacy": 4}})
    before = (folder / "y.xlsx").read_bytes(), key.read_bytes()
    for options in ({}, {"seed": 1}):
        with pytest.raises(OutputError, match="already exists"):
            make(**options)
    assert ((folder / "y.xlsx").read_bytes(), key.read_bytes()) == before


@pytest.mark.parametrize(
    "options",
    [
        {"raters": "../x"},
        {"raters": "x,X"},
        {"overlap": 3},
        {"criteria": "source"},
        {"scale": "1:2.5"},
        {"task": "ranking", "scale": "1:5"},
    ],
)
def test_wrong_options_write_nothing(make, tmp_path, options):
    with pytest.raises(UsageError):
        make(**options)
    assert not list(tmp_path.glob("out*"))


def test_the_key_stays_out_of_the_raters_folder(make, tmp_path):
    with pytest.raises(UsageError, match="must not lie in"):
        make(key=tmp_path / "out/key.csv")
