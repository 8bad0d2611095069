import json

import polars as pl
import pytest
import xlsxwriter

import xliffeval
from xliffeval.errors import InputError, UsageError
from xliffeval.segment import Segment, to_table
from xliffeval.text import Tag

BOLD = [Tag("open", "<b>"), "Go {now}", Tag("close", "</b>")]
ITALIC = [Tag("open", "<i>"), "Go {now}", Tag("close", "</i>")]


def row(id, source, target, **fields):
    usual = {"source_lang": "en", "target_lang": "de", "status": "confirmed", "origin": "mt"}
    usual["locked"] = False
    return Segment(id=str(id), source=source, target=target, **usual | fields)


@pytest.fixture
def job(tmp_path):
    def make(*rows):
        to_table(rows).write_parquet(tmp_path / "job.parquet")
        return tmp_path / "job.parquet"

    return make


@pytest.fixture
def mixed(job):
    return job(
        row(1, BOLD, BOLD, translator="Lind, Anna", suggestion="Geh", seconds=4.2),
        row(2, "Stop", "Halt", translator="Ole", origin="tm", match=85, target_lang="de-AT"),
        row(3, "Wait", None, status="untranslated", origin="unknown"),
        row(4, "Run", "Lauf", suggestion="Lauf", status="draft"),
        row(5, "Sit", "Assis", suggestion="Asseoir", status="draft", target_lang="fr"),
    )


def ids(path):
    return "".join(xliffeval.read(path)["id"])


@pytest.mark.parametrize(
    ("name", "to"),
    [
        *(
            (f"a.{end}", None)
            for end in ("csv", "tsv", "XLSX", "jsonl", "parquet", "tmx", "xlf", "po")
        ),
        ("a.xlf", "xliff2"),
    ],
)
def test_every_format_keeps_the_work(job, tmp_path, name, to):
    source = job(
        row(1, BOLD, ITALIC, suggestion="=Geh\n", seconds=4.2, translator="a"),
        row(2, "Stop", "Halt", origin="tm", match=85, suggestion="Halt!"),
    )
    xliffeval.convert(source, tmp_path / name, to=to)
    assert xliffeval.read(tmp_path / name).drop("file", "band", strict=False).rows() == (
        xliffeval.read(source).drop("file").rows()
    )
    assert (b'version="2.1"' in (tmp_path / name).read_bytes()) == (to == "xliff2")


@pytest.mark.parametrize(
    ("choice", "kept"),
    [
        ({"origin": "TM,unknown"}, "23"),
        ({"status": ["draft"], "language": "de"}, "4"),
        ({"language": "de_at"}, "2"),
        ({"translator": "lind, anna"}, "1"),
    ],
)
def test_filters_account_for_every_row(mixed, tmp_path, choice, kept):
    result = xliffeval.convert(mixed, tmp_path / "a.csv", **choice)
    assert ids(tmp_path / "a.csv") == kept
    assert sum(entry["segments"] for entry in result["left_out"]) == 5 - len(kept)


def test_a_filter_that_finds_nothing_says_what_there_is(mixed, tmp_path):
    with pytest.raises(UsageError, match="“Lind, Anna”, “Ole”"):
        xliffeval.convert(mixed, tmp_path / "a.csv", translator="Olé")
    assert not (tmp_path / "a.csv").exists()
    result = xliffeval.convert(mixed, tmp_path / "a.csv", translator=["Ole", "Olé"])
    assert result.warnings == ["No segment matches --translator “Olé”."]


def test_a_tmx_takes_unfinished_work_only_when_asked(mixed, tmp_path):
    result = xliffeval.convert(mixed, [tmp_path / "a.tmx", tmp_path / "a.csv"], language="de")
    assert [entry["segments"] for entry in result["files"]] == [2, 4]
    assert "1 untranslated, 1 untouched draft" in result.findings[1]
    xliffeval.convert(mixed, tmp_path / "a.tmx", include_unfinished=True)
    assert (tmp_path / "a.tmx").read_text("utf-8").count("<tu ") == 5


def test_dedupe_tells_tags_apart_and_spares_rows_without_text(job, tmp_path):
    texts = [BOLD, ITALIC, BOLD, None, None]
    source = job(*(row(number, text, text) for number, text in enumerate(texts, 1)))
    result = xliffeval.convert(source, tmp_path / "a.csv", dedupe=True)
    assert ids(tmp_path / "a.csv") == "1245"
    assert result.findings[1] == "Left out: 1 duplicate."


def test_split_names_are_safe_and_distinct(job, tmp_path):
    people = ["Anna", "anna", "Anna-2", "../../x", "a:b", "a?b", None, "Ö" * 300]
    source = job(*(row(n, "Go", "Los", translator=name) for n, name in enumerate(people)))
    xliffeval.convert(source, tmp_path / "out/t.csv", split_by="Translator", dedupe=True)
    names = ["Anna", "anna-2", "Anna-2-2", "x", "a_b", "a_b-2", "none", "Ö" * 40]
    assert [ids(tmp_path / f"out/t-{name}.csv") for name in names] == list("01234567")


def test_columns_can_be_scores_and_spell_tags_natively_without_their_column(mixed, tmp_path):
    xliffeval.convert(mixed, tmp_path / "a.csv", select="Target,id,edit_distance")
    table = pl.read_csv(tmp_path / "a.csv")
    assert table.columns == ["target", "id", "edit_distance"]
    assert table["target"][0] == "<b>Go {now}</b>"
    assert table["edit_distance"][4] == 3
    with pytest.raises(UsageError, match=r"no column colour.*source_lang"):
        xliffeval.convert(mixed, tmp_path / "a.csv", select="colour")


def test_lines_stay_aligned(job, tmp_path):
    source = job(row(1, "a\r\nb\u2028c", None), row(2, BOLD, "x"))
    result = xliffeval.convert(source, tmp_path / "c.txt", tags="ignore")
    assert (tmp_path / "c.source.txt").read_bytes() == b"a b c\nGo {now}\n"
    assert (tmp_path / "c.target.txt").read_bytes() == b"\nx\n"
    assert len(result["files"]) == 2
    assert "became spaces" in result.findings[1]


def test_a_reviewers_text_is_the_one_that_goes_into_a_tm(job, tmp_path):
    review = {"reviewed_target": "Los!", "reviewed_tags": None}
    source = job(row(1, "Go", "Geh", extra=review))
    xliffeval.convert(source, [tmp_path / "a.tmx", tmp_path / "a.csv"])
    xliffeval.convert(source, tmp_path / "b.csv", select="target")
    assert xliffeval.read(tmp_path / "a.tmx")["target"][0] == "Los!"
    assert pl.read_csv(tmp_path / "b.csv").rows() == [("Los!",)]
    assert pl.read_csv(tmp_path / "a.csv")["target", "reviewed_target"].rows() == [("Geh", "Los!")]


@pytest.mark.parametrize("suffix", ["csv", "xlf", "tmx", "po"])
def test_anonymize_leaves_no_name_in_files_names_or_summary(cli, job, tmp_path, suffix):
    source = job(
        row(
            1,
            "Go",
            "Los",
            translator="Lindqvist",
            document="Lindqvist.docx",
            comments="Lindqvist: ok",
        )
    )
    run = cli("convert", source, "-o", f"out/a.{suffix}", "--anonymize", "--split-by", "translator")
    [file] = (tmp_path / "out").iterdir()
    assert file.name == f"a-translator-1.{suffix}"
    assert "Lindqvist" not in file.read_text("utf-8") + run.stdout + run.stderr


def test_an_analysis_of_the_converted_table_finds_the_same_repetitions(tmp_path):
    units = "".join(
        f'<trans-unit id="{n}"><source>Go</source><target state-qualifier="mt-suggestion">Los'
        "</target></trans-unit>"
        for n in (1, 2)
    )
    (tmp_path / "a.xlf").write_text(
        f'<xliff version="1.2"><file><body>{units}</body></file></xliff>'
    )
    xliffeval.convert(tmp_path / "a.xlf", tmp_path / "a.csv")
    assert xliffeval.read(tmp_path / "a.csv", scored=True)["band"].to_list() == ["mt", "repetition"]


def test_a_bad_input_is_named_and_the_rest_converted(cli, mixed, tmp_path):
    (tmp_path / "cut.xlf").write_text("<xliff><file")
    run = cli("convert", mixed, "cut.xlf", "-o", "a.csv", "--json")
    assert run.exit_code == 1
    assert "cut.xlf" in json.loads(run.stdout)["failures"][0]
    assert ids(tmp_path / "a.csv") == "12345"


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["-o", "job.parquet"], 2, "one of the inputs"),
        (["-o", "a.odt"], 2, ".tmx"),
        (["-o", "a.xlf", "--to", "mqxliff"], 2, "xliff2"),
        (["-o", "a.csv", "--origin", "robot"], 2, "Use mt, tm"),
        (["-o", "a.tmx", "--origin", "unknown"], 2, "no segment is left"),
        (["-o", "a.xlf", "--to", "xliff2"], 1, "a.xlf was not written"),
    ],
)
def test_refusals_write_nothing(cli, mixed, tmp_path, options, code, message):
    before = mixed.read_bytes()
    run = cli("convert", mixed, *options)
    assert (run.exit_code, message in run.stderr) == (code, True)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_formats_lists_what_is_written_and_the_packages(cli):
    listed = json.loads(cli("formats", "--json").stdout)
    formats = {entry["name"]: entry for entry in listed["formats"]}
    assert {name for name in formats if formats[name]["writes"]} == {
        *("csv", "tsv", "xlsx", "jsonl", "parquet", "tmx", "xliff", "xliff2", "po", "text"),
        *("review-docx", "review-xlsx"),
    }
    assert (formats["mqxliff"]["times"], formats["sdlxliff"]["times"]) == (True, False)
    assert ".sdlrpx" in [entry["extensions"] for entry in listed["packages"]]


@pytest.mark.parametrize("suffix", ["po", "tmx", "xlf"])
def test_a_tables_own_columns_survive(tmp_path, suffix):
    table, middle = tmp_path / "in.csv", tmp_path / f"middle.{suffix}"
    table.write_text("source,target,Client ref,empty\nOpen,Auf,77,no\nShut,Zu,,yes\n")
    xliffeval.convert(table, middle, source_lang="en", target_lang="de")
    back = xliffeval.convert(middle, tmp_path / "back.csv").segments
    assert back.select("Client ref", "empty").rows() == [("77", "no"), (None, "yes")]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "xlf", "po"])
def test_a_rejected_row_stays_out_of_a_tmx_also_by_way_of_another_format(job, tmp_path, suffix):
    source = job(row(1, "Go", "Los"), row(2, "Stop", "Weiter", rejected=True))
    xliffeval.convert(source, tmp_path / f"a.{suffix}")
    result = xliffeval.convert(tmp_path / f"a.{suffix}", tmp_path / "a.tmx")
    assert (ids(tmp_path / "a.tmx"), result["left_out"][0]["reason"]) == ("1", "rejected")


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlf", "tmx", "po"])
def test_no_path_of_a_disk_is_written(job, tmp_path, suffix):
    documents = [
        r"C:\Users\SECRET\a\x.docx",
        "/home/SECRET/b/x.docx",
        r"\\SECRET\jobs\y.docx",
        "in/z",
    ]
    memory = {"tm": "sdltm.file:///C:/SECRET/Main.sdltm"}
    source = job(
        *(row(1, f"Go {name[-3:]}", "Los", document=name, extra=memory) for name in documents)
    )
    xliffeval.convert(source, output := tmp_path / f"a.{suffix}")
    assert not any(path in output.read_text("utf-8") for path in ("SECRET", tmp_path.name))
    rows = xliffeval.read(output)
    assert rows["document"].to_list() == ["a/x.docx", "b/x.docx", "y.docx", "in/z"]
    assert set(rows["tm"]) == {"Main.sdltm"}


def test_files_are_named_from_the_folder_that_was_given(tmp_path):
    (tmp_path / "in/vendor-a").mkdir(parents=True)
    (tmp_path / "in/vendor-a/a.csv").write_text("source,target\nGo,Los\n")
    xliffeval.convert(tmp_path / "in", tmp_path / "a.csv")
    assert pl.read_csv(tmp_path / "a.csv")["file"].to_list() == ["in/vendor-a/a.csv"]


def test_sheets_are_documents_of_their_own_and_repeat_nothing(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name, target in (("de", "Los"), ("fr", "Allez")):
            pl.DataFrame({"source": "Go", "target": target}).write_excel(book, name)
    xliffeval.convert(tmp_path / "a.xlsx", tmp_path / "a.csv")
    for name in ("a.xlsx", "a.csv"):
        assert xliffeval.read(tmp_path / name, scored=True)["band"].to_list() == ["unknown"] * 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.sdltb", b"\0\1\0\0Standard Jet DB", "MultiTerm termbase.*export"),
        ("a.txml", b"<txml/>", "Wordfast Pro 3.*TXLF"),
        ("a.xml", b"<txml/>", "Wordfast Pro 3"),
        ("a.doc", b"{\\rtf1 a}", "RTF.*DOCX"),
        ("a.xml", b'<task name="analyse"><taskInfo/></task>', "analysis.*price --analysis"),
    ],
)
def test_a_file_that_is_known_and_not_read_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        xliffeval.convert(tmp_path / name, tmp_path / "a.tmx")


def test_a_table_still_holds_what_the_history_of_its_files_held(tmp_path):
    rows = [f"Open valve {n} now.,Ventil {n} auf." for n in range(10)]
    for name, last in (("a", "Stop.,Halt."), ("b", "Stop.,Halt!")):
        (tmp_path / f"{name}.csv").write_text("\n".join(["source,target", *rows, last]))
    inputs = [tmp_path / "a.csv", tmp_path / "b.csv"]
    xliffeval.convert(inputs, tmp_path / "both.xlsx")
    for given in (inputs, tmp_path / "both.xlsx"):
        reasons = xliffeval.analyze(given).segments["excluded"].to_list()
        assert reasons.count("probable second version") == 11


def test_a_table_keeps_the_times_that_the_stamps_gave(samples, tmp_path):
    xliffeval.convert(samples / "archive", tmp_path / "rows.csv")
    speeds = [
        [row["wph"] for row in xliffeval.analyze(inputs)["bands"]]
        for inputs in (samples / "archive", tmp_path / "rows.csv")
    ]
    assert None not in speeds[0]
    assert speeds[1] == pytest.approx(speeds[0])
