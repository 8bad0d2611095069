"""What a table says of the work: its times, origins, statuses and sheets."""

import openpyxl
import pytest

from xliffeval.errors import InputError, UsageError
from xliffeval.formats.interface import Reading
from xliffeval.formats.registry import format_named


@pytest.fixture
def read(tmp_path):
    def read(content, name="csv", reading=None, **choices):
        path = tmp_path / f"table.{name}"
        if name == "csv":
            path.write_text(content, "utf-8")
        else:
            book = openpyxl.Workbook()
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows.split():
                    sheet.append(row.split(","))
            book.save(path)
        with path.open("rb") as stream:
            return format_named(name).read(stream, reading or Reading(**choices))

    return read


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Minutes", "1.5"),
        ("minutes", "1.5 min"),
        ("minutes", "0:01:30"),
        ("hours", "0.025"),
        ("milliseconds", "90000"),
        ("minutes,seconds", "2,90"),
        ("seconds,minutes", ",1.5"),
        ("hours,milliseconds", "0.03,90000"),
    ],
)
def test_times_in_other_units(read, header, cell):
    assert read(f"words,{header}\n20,{cell}\n")["seconds"].to_list() == [90]


def test_the_user_names_the_unit(read):
    content = "words,seconds,Time\n20,1,1.5\n"
    assert read(content, columns={"minutes": "Time"})["seconds"].to_list() == [90]
    with pytest.raises(UsageError, match="two units"):
        read(content, columns={"minutes": "Time", "hours": "seconds"})


@pytest.mark.parametrize(("time", "warned"), [(30_000, True), (0.5, True), (30, False)])
def test_times_that_are_nearly_all_implausible_are_named(read, time, warned):
    read(
        "source,seconds\n" + f"a b c d e f,{time}\n" * 9 + "a b,5\n", reading=(reading := Reading())
    )
    assert [warning.kind for warning in reading.warnings] == ["implausible-times"] * warned


def test_the_users_own_codes_for_origins(read):
    content = "words,origin\n1,P\n1,none\n1,pe2\n1,TM\n"
    with pytest.raises(InputError, match=r"“P”.*--origin-code"):
        read(content)
    rows = read(content, origin_codes={"p": "MT", "None": "scratch"})
    assert rows["origin"].to_list() == ["mt", "scratch", "mt", "tm"]
    with pytest.raises(UsageError, match="“robot”"):
        read(content, origin_codes={"p": "robot"})


def test_rejected_and_fuzzy_rows_say_so(read):
    rows = read("source,target,status\na,x,Translation Rejected\nb,y,fuzzy\nc,z,draft\n")
    assert rows.select("status", "_rejected", "suggestion").rows() == [
        ("confirmed", True, None),
        ("draft", False, "y"),
        ("draft", False, None),
    ]
    assert read("source,Rejected\na,WAHR\nb,\n")["_rejected"].to_list() == [True, None]


def test_an_id_alone_makes_no_table_of_segments(read):
    content = "ID,English,German\n1,Go,Los\n"
    with pytest.raises(InputError, match="--column source=HEADER"):
        read(content)
    assert read(content, columns={"source": "English"})["source"].to_list() == ["Go"]


@pytest.mark.parametrize(
    ("sheets", "wanted"),
    [
        ({"A": "source,target a,x", "B": "source,target,Notes b,y,ok"}, ["A", "B"]),
        ({"A": "source,target,seconds a,x,3", "B": "Target,Source y,b"}, ["A", "B"]),
        (
            {
                "Glossary": "source,target,id a,x,1",
                "A": "source,target a,x",
                "B": "source,target b,y",
            },
            ["A", "B"],
        ),
        (
            {
                "Sums": "words,seconds 9,9",
                "A": "id,words,seconds 1,2,3",
                "B": "id,words,minutes 1,2,3",
            },
            ["A", "B"],
        ),
    ],
)
def test_every_sheet_of_the_same_kind_is_read(read, sheets, wanted):
    assert read(sheets, "xlsx")["_sheet"].to_list() == wanted
