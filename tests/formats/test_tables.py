import io
from datetime import datetime, time, timedelta
from decimal import Decimal

import openpyxl
import polars as pl
import pytest
import xlsxwriter

from xliffeval.columns import SCHEMA
from xliffeval.errors import InputError, OutputError, WrongKindError
from xliffeval.formats.interface import Reading
from xliffeval.formats.registry import format_named


def read(content, name="csv", **choices):
    data = content.encode() if isinstance(content, str) else content
    return format_named(name).read(io.BytesIO(data), Reading(**{"schema": SCHEMA} | choices))


def written(table, name):
    stream = io.BytesIO()
    format_named(name).write(table, stream)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


CLEAN = "id,origin,seconds,target\n1,mt,1.5,Größe\n2,scratch,1200,NA\n"
ROWS = [("1", "mt", 1.5, "Größe"), ("2", "scratch", 1200.0, "NA")]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").rstrip(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", ", "),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "ID; Origin ;SECONDS;Target\n1;MT;1,5;Größe\n2;From scratch;1.200;NA\n",
        "Kettle job\nTranslator:,anna\n\n" + CLEAN,
        CLEAN.replace("\n2", "\n\n,,,\nid,origin,seconds,target\n2"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("\n1,", "\n,,(s),\n1.0,").replace("\n2,", "\n2.0,"),
        CLEAN.replace("mt,1.5", "ｍｔ,１．５"),
        CLEAN + "Total,,1201.5,\n",
        CLEAN + ",,1201.5,\n",
        CLEAN + "\nExported on 3 May\n",
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", "0:20:00").replace("1.5", "1.5 s"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(content):
    assert read(content).rows() == ROWS


@pytest.mark.parametrize(
    ("column", "cells", "values"),
    [
        ("seconds", ["96.063", "NA", "nan"], [96.063, None, None]),
        ("seconds", ["1 234,5", "1'234.5", "1.234,5", "1e3"], [1234.5, 1234.5, 1234.5, 1000]),
        ("seconds", ["25:00:01", "0:01:02,5", "01:30.5"], [90001, 62.5, 90.5]),
        ("match", ["85%", "99.9", "101", "1%"], [85, 99, 101, 1]),
        ("match", ["0.57", "1", "1.01", "0"], [57, 100, 101, 0]),
        ("qe", ["85%", "0,5"], [0.85, 0.5]),
        ("locked", ["Yes", "FALSE", "1"], [True, False, True]),
        ("status", ["Translated", "signed-off", "N/A"], ["confirmed", "reviewed", None]),
        ("source", ["null", " two  spaces ", "Total"], ["null", " two  spaces ", "Total"]),
        ("modified", ["13/01/2025", "01/02/2025"], [datetime(2025, 1, 13), datetime(2025, 2, 1)]),
        ("modified", ["45658.5"], [datetime(2025, 1, 1, 12)]),
        ("modified", ["1/13/2025 2:05 PM"], [datetime(2025, 1, 13, 14, 5)]),
        ("modified", ["03.05.24", "3 May 2024"], [datetime(2024, 5, 3)] * 2),
        (
            "modified",
            ["2025-01-31T10:00:00+01:00", "20250131T090000Z"],
            [datetime(2025, 1, 31, 9)] * 2,
        ),
    ],
)
def test_values(column, cells, values):
    table = read(f"id\t{column}\n" + "".join(f"7\t{cell}\n" for cell in cells))
    assert table[column].to_list() == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;words\n1;12\n2;1.234\n", "row 3, column words: “1.234” may have a decimal"),
        ('id,seconds\n1,"1,234"\n', "row 2.*thousands"),
        ("id,seconds\n1,1:30\n", "hours and minutes, or minutes and seconds"),
        ("title\n\nid,seconds\n1,soon\n", "row 4, column seconds: “soon” is not a number"),
        ("id,seconds\n,ms\n1,4200\n", "“ms” is not a number"),
        ("id,seconds\n1,inf\n", "not a number"),
        ("id,seconds\n1,-3\n", "negative"),
        ("id,match\n1,150\n", "between 0 and 102"),
        ("id,match\n1,0.85\n2,95\n", "row 2.*fraction"),
        ("id,qe\n1,85\n", "between 0 and 1"),
        ("id,origin\n1,Spain\n", "row 2, column origin: “Spain” is not one of mt, tm"),
        ("id,locked\n1,maybe\n", "neither yes nor no"),
        ("id,seconds\n1,2,5\n", "row 2 has 3 cells"),
        ('id,source\n1,"cut', "row 2.*cut off"),
        ("id,seconds,source\n1,2,a\n2,3", "middle of row 3"),
        ("id,seconds,seconds\n1,2,3\n", "2 columns are called “seconds”"),
        ('id,tags\n1,"[{""number"":1,"\n', "row 2.*inline tags"),
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not text"),
    ],
)
def test_what_cannot_be_meant_is_refused_with_its_place(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_other_headers_are_mapped_or_listed():
    content = "Text,Time,seconds\nGo,4,9\n"
    table = read(content, columns={"seconds": "time", "source": "Text"})
    assert table.to_dicts() == [{"source": "Go", "seconds": 4, "other_seconds": "9"}]
    with pytest.raises(InputError, match=r"no column “Zeit”.*“Text”, “Time”"):
        read(content, columns={"seconds": "Zeit"})


def test_a_glossary_is_of_the_wrong_kind_even_with_a_familiar_word_in_it():
    with pytest.raises(WrongKindError, match=r"“English”, “German”.*--column"):
        read("English,German\nsource,Quelle\n")


def test_any_schema_will_do():
    schema = {"rater": pl.String(), "score": pl.Float64()}
    table = read("Rater,Score,origin\nr1,-2.5,Spain\n", schema=schema)
    assert table.rows() == [("r1", -2.5, "Spain")]


def test_columns_that_only_look_like_ours_are_carried_under_another_name():
    reading = Reading()
    content = b"source,tags,_given,modified,code\n{1},urgent,x,01/02/2025,007\n"
    table = format_named("csv").read(io.BytesIO(content), reading)
    assert table.columns == ["source", "other_tags", "other_given", "other_modified", "code"]
    assert table.row(0) == ("{1}", "urgent", "x", "01/02/2025", "007")
    assert "which is day and which is month" in reading.warnings[0]


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ('"Go," he said\tx\n', [('"Go," he said', "x")]),
        ('"Go"\t"Los"\n', [('"Go"', '"Los"')]),
        ('"Go\tx\nStop"\ty\n', [('"Go', "x"), ('Stop"', "y")]),
        ('"Go\nnow"\t"a ""b"""\n', [("Go\nnow", 'a "b"')]),
    ],
)
def test_quotes_in_a_tsv_are_text_unless_a_spreadsheet_put_them_there(body, rows):
    assert read("source\ttarget\n" + body, "tsv").rows() == rows


def test_real_unquoted_tsv_keeps_every_row_and_quote(shared):
    data = (shared / "datasets/wmt-mqm-ted/mqm_ted_ende.tsv").read_bytes()
    targets = [line.split("\t")[6] for line in data.decode().rstrip("\n").split("\n")[1:]]
    assert read(data, "tsv")["target"].to_list() == targets


def test_a_workbook_is_read_from_the_sheets_that_hold_the_table():
    header = [None, "ID", "Seconds", "Match", "Modified"]
    moment = datetime(2025, 1, 31, 9)
    data = workbook(
        Notes=[["Read me"], ["id"]],
        Monday=[[], ["Job 7"], header, [None, 1, time(0, 1, 2), 0.85, moment], [None, 2, 1.234]],
        Tuesday=[header, [None, 3.0, timedelta(hours=25), 1]],
    )
    assert read(data, "xlsx").rows() == [
        ("1", 62, 85, moment),
        ("2", 1.234, None, None),
        ("3", 90000, 100, None),
    ]


def test_numbers_typed_as_text_in_a_workbook():
    data = workbook(Data=[["seconds", "words"], ["2,5", "1.800"]])
    assert read(data, "xlsx").rows() == [(2.5, 1800)]
    with pytest.raises(InputError, match="thousands"):
        read(workbook(Data=[["seconds"], ["2,5"], [1.234]]), "xlsx")


def test_an_error_in_a_workbook_names_the_sheet_and_excels_row():
    with pytest.raises(InputError, match="sheet “Data”: row 4, column seconds"):
        read(workbook(Data=[[], [], ["seconds"], ["soon"]]), "xlsx")


def one_string_many_times():
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write_column(0, 0, ["&" * 32767] * 7000)
    return stream.getvalue()


def test_workbooks_that_cannot_be_read_say_why():
    ole = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
    far = openpyxl.Workbook()
    far.active["A1"], far.active["XFD1048576"] = "id", 1
    far.save(stream := io.BytesIO())
    for data, cause in [
        (ole + "EncryptedPackage".encode("utf-16-le"), "password"),
        (ole, "97-2003"),
        (workbook(Data=[["id"], [1]])[:-200], "cut off"),
        (workbook(Data=[]), "empty"),
        (stream.getvalue(), "past the limit"),
        (one_string_many_times(), "over 1 GB"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(data, "xlsx")


def test_jsonl_as_pandas_writes_it():
    lines = '{"id":1.0,"source":"a","seconds":NaN,"n":[1]}\n\n{"id":2,"source":NaN,"seconds":"2.5"}'
    assert read(lines, "jsonl").rows() == [("1", "a", None, "[1]"), ("2", None, 2.5, None)]
    with pytest.raises(InputError, match="line 3"):
        read(lines[:-3], "jsonl")


def test_parquet_keeps_working_columns_with_their_types():
    table = pl.DataFrame(
        {"id": ["1"], "_counts": pl.Series([[1, 2]], dtype=pl.Array(pl.UInt16, 2))}
    )
    assert read(written(table, "parquet"), "parquet").equals(table)


RISKY = pl.DataFrame({"source": ["=1+1", "+a", "-a", "@a", " =a", "'=a", "\ta"], "=x": "-1.5"})


@pytest.mark.parametrize("name", ["csv", "tsv"])
def test_no_cell_of_a_text_table_runs_as_a_formula(name):
    data = written(RISKY, name)
    assert data.startswith(b"\xef\xbb\xbf")
    raw = pl.read_csv(data, separator="," if name == "csv" else "\t")
    assert raw.columns == ["source", "'=x"]
    assert raw["source"].to_list() == ["'" + cell for cell in RISKY["source"]]
    assert read(data, name).equals(RISKY)


def test_no_cell_of_a_workbook_is_a_formula_or_markup():
    table = pl.DataFrame({"=source": ["=1+1", "<r><t>a</t></r>", "https://example.com"]})
    cells = openpyxl.load_workbook(io.BytesIO(written(table, "xlsx"))).active["A"]
    assert [(cell.data_type, cell.value, cell.hyperlink) for cell in cells] == [
        ("s", text, None) for text in ["=source", *table["=source"]]
    ]


def test_what_excel_would_cut_short_is_refused():
    with pytest.raises(OutputError, match="Row 2, column target, has 32,768 characters"):
        written(pl.DataFrame({"target": ["a", "😀" * 16384]}), "xlsx")
    with pytest.raises(OutputError, match="1,048,575 rows"):
        written(pl.select(id=pl.int_range(1_048_576)), "xlsx")


def test_a_cat_tools_analysis_report_is_of_the_wrong_kind():
    with pytest.raises(WrongKindError):
        read("File" + ";Segments;Words" * 5 + "\na.docx" + ";1;9" * 5)


@pytest.mark.parametrize("name", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_money_and_lists_can_be_written(name):
    table = pl.DataFrame({"id": ["1"], "amount": [Decimal("-1.25")], "ranks": [[1, 2]]})
    amount, ranks = read(written(table, name), name).row(0)[1:]
    assert (str(amount), ranks) == ("-1.25", "[1, 2]")


@pytest.mark.parametrize("name", ["csv", "tsv"])
def test_a_quoted_sign_keeps_its_apostrophe(name):
    texts = ["'=' expected", "'--force' is required", "=' expected", "''=' x", "-l'eau", "'-1"]
    assert read("source\n" + "\n".join(texts[:2]), name)["source"].to_list() == texts[:2]
    table = pl.DataFrame({"source": texts})
    data = written(table, name)
    assert all(line.startswith(b"'") for line in data.splitlines()[1:])
    assert read(data, name).equals(table)


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("Open it.,\n\nFill it.,\nClose it.,\n", 3),
        ("Open it.,Auf.\n\n" + "Fill it.,\n" * 4, 5),
        ("Open it.,Auf.\n\nExported on 3 May,\n", 1),
    ],
)
def test_untranslated_rows_after_a_gap_are_no_notes(rows, kept):
    assert read("source,target\n" + rows).height == kept


def test_an_analysis_report_is_named_as_one():
    with pytest.raises(WrongKindError, match="price --analysis"):
        read("file,words,words,words,words\na,1,2,3,4\n")
