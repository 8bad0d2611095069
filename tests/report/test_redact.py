import json
from pathlib import Path

import polars as pl
import pytest

from tests.memoq_files import unit, write
from xliffeval.columns import columns_for
from xliffeval.notices import File, Label, Notice
from xliffeval.report.redact import redact
from xliffeval.result import Result, tabulate
from xliffeval.spoken import coverage


@pytest.fixture
def written(cli):
    def run(*flags):
        for who in ("Zed Quill", "Ky", "Third"):
            edit = "secret a b c" if who == "Ky" else "secret x y z"
            units = [
                unit(
                    n,
                    f"secret {n}",
                    edit,
                    9,
                    who,
                    suggestion="secret a b c",
                    match=n == 1 and 90,
                    memory="zquill TM",
                )
                for n in range(30)
            ]
            write(Path("in/Quillco") / f"{who}.mqxliff", units, "C:\\Users\\zquill\\a.docx")
        Path("in/Quillco/zquill broken.mqxliff").write_text("<xliff")
        Path("zquill.csv").write_text(
            "file,reviewer,remark,comments\n*,Rev Quillson,secret,secret for Quillina\n"
        )
        outputs = ["-o", "out.csv", "-o", "out.json", "-o", "out.parquet"]
        done = cli(
            "analyze", "in", "--labels", "zquill.csv", "--by", "reviewer,document", *outputs, *flags
        )
        files = Path("out.csv").read_text("utf-8") + Path("out.json").read_text()
        return (done.stdout + files + pl.read_parquet("out.parquet").write_csv()).lower()

    return run


def test_anonymize_leaves_no_name_but_keeps_the_text_and_the_failure(written):
    everything = written("--anonymize")
    assert [name for name in ("quill", "zed", "“ky", ",ky", "third") if name in everything] == []
    assert "“translator-1” may be under-editing" in everything
    assert "file-4: line 1: the file is cut off" in everything
    assert "secret x y z" in everything


def test_no_text_leaves_no_text_but_keeps_the_names(written):
    everything = written("--no-text")
    assert "secret" not in everything
    assert "zed quill" in everything


def test_anonymize_covers_names_that_only_the_settings_hold(cli):
    def units(memory, edit):
        return [unit(1, memory, edit, 9, "a", suggestion="x y", match=100, memory=memory)]

    write(Path("a.mqxliff"), units("Quillon MT", "x") + units("Zorbal MT", "y"))
    write(Path("Quillco/a.mqxliff"), units("Quillon MT", "x y") + units("Zorbal MT", "x y"))
    Path("labels.csv").write_text("file,vendor\nquillina,x\n")
    settings = "--mt-from", "quillon", "--mt-from", "zorbal", "--before", "Quillco"
    done = cli(
        "analyze",
        "a.mqxliff",
        "Zorbalco",
        *settings,
        "--labels",
        "labels.csv",
        "--json",
        "--anonymize",
    )
    assert len(json.loads(done.stdout)["engines"]) == 2
    assert [name for name in ("quill", "zorbal") if name in done.stdout.lower()] == []


def test_people_with_numbers_for_names_leave_the_figures_alone(cli):
    Path("a.csv").write_text(
        "id,translator,origin,match,words,seconds\n"
        "101,101,tm,101,100,100\n100,101,scratch,,100,200\n102,100,mt,,100,100\n"
    )
    printed = json.loads(cli("analyze", "a.csv", "--json", "--anonymize", "-o", "b.csv").stdout)
    assert "101% matches (+100%)" in " ".join(printed["findings"])
    assert pl.read_csv("b.csv")["id"].to_list() == [101, 100, 102]
    assert [row["translator"][-1] for row in printed["translators"]] == ["1", "1", "2"]


def test_no_text_holds_for_the_cell_that_a_failure_quotes(cli, samples):
    Path("a.csv").write_text("source,target,origin\na,b,secret words\n")
    done = cli("analyze", "a.csv", samples / "formats/segments.csv", "--json", "--no-text")
    assert "column origin" in done.stdout
    assert "secret" not in done.stdout


def test_numbers_agree_across_the_bills_of_one_run(cli, samples):
    inputs = samples / "pricing/deliveries", "--rates", samples / "pricing/agency-rates.toml"
    options = "--vendor-from", "folder", "--split-by", "vendor", "--anonymize", "--json"
    totals = json.loads(cli("price", *inputs, *options, "-o", "bill.json").stdout)["totals"]
    assert [total["vendor"] for total in totals] == ["vendor-1", "vendor-2"]
    for total in totals:
        own = json.loads(Path(f"bill-{total['vendor']}.json").read_text())
        assert [(t["vendor"], t["amount"]) for t in own["totals"]] == [
            (total["vendor"], total["amount"])
        ]
        assert total["vendor"] in own["findings"][0]


def test_ids_pass_only_if_they_merely_count():
    ids = ["12", "p3_b", "3 a", "0f8fad5b-d9cb-469f-a165-70867728950e", "The merger", "menu.open"]
    result = Result("Title", working=pl.DataFrame({"id": [*ids, "The merger"]}))
    kept = redact(result, no_text=True).segments["id"].to_list()
    assert kept == [*ids[:4], "id-1", "id-2", "id-1"]


def test_a_name_has_one_number_in_rows_tables_and_sentences():
    rows = pl.DataFrame({"file": ["in/b.xlf", "in/a.xlf"], "engine": ["zed", "bob"]})
    said = Notice("x", "{f}, {e}, {other}", f=File("a.xlf"), e=Label("bob"), other=Label("ann"))
    table = tabulate("t", "T", columns_for("engine"), [{"engine": "bob"}])
    shown = redact(Result("Title", [said, "ann"], [table], working=rows), anonymize=True)
    assert shown.segments.row(1) == ("file-2", "engine-2")
    assert (shown.findings, shown["t"]) == (
        ["file-2, engine-2, name-1", "…"],
        [{"engine": "engine-2"}],
    )


def test_the_alphabet_gives_nobody_away_and_a_ranking_stays():
    def shown(*names):
        table = tabulate("t", "T", columns_for("translator"), [{"translator": n} for n in names])
        result = Result("", tables=[table], working=pl.DataFrame({"translator": ["b", "c", "a"]}))
        return [row["translator"][-1] for row in redact(result, anonymize=True)["t"]]

    assert (shown("a", "b", "c"), shown("c", "a", "b")) == (["1", "2", "3"], ["2", "3", "1"])


def test_what_is_covered_keeps_its_languages():
    rows = pl.DataFrame({"file": ["in/a.xlf"], "source_lang": "en", "target_lang": "de-AT"})
    shown = redact(Result("Title", working=rows, facts=coverage(rows)), anonymize=True)
    assert shown.facts == {"File": "file-1", "Language pair": "en > de-AT"}
