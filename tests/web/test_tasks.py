"""The page offers all that the command line does, and gives the same results."""

import json
import re
import shutil
from io import BytesIO
from zipfile import ZipFile, is_zipfile

import pytest
from lxml import html

from tests.web.client import delivery
from xliffeval.options import declarations, options_of
from xliffeval.web.fields import IN_THE_RATES, conversions, fields_of
from xliffeval.web.tasks import tasks
from xliffeval.workflows import COMMANDS, public_function

ENGINES = "alpha.txt beta.txt gamma.txt"
TRAINING = "qe train deliveries.csv -o model.qe"
TYPED = {
    "bill": "price deliveries --before sent --rates agency-rates.toml",
    "offer": "price archive offer --offer 15 --per-word 0.10 --currency EUR",
    "edits": "analyze study",
    "check": "check deliveries.csv --glossary glossary.csv",
    "convert": "convert study -o segments.csv",
    "merge": "merge kettle.docx.sdlxliff --edits reviewed.docx -o merged",
    "match": "match pump.xlf --tm garden.tmx",
    "test": "prepare pump.xlf --mt alpha.txt --translators a,b -o test",
    "discounts": "price study --fair",
    "compare": f"compare {ENGINES} --reference reference.txt",
    "sheets": f"review sheets {ENGINES} --source source.txt --raters 2 -o sheets",
    "ratings": "review ratings ratings.csv",
    "errors": "review errors errors.csv",
    "spans": "review spans --comprehensibility comprehensibility.txt --adequacy adequacy.txt "
    "--source source.txt",
    "gate": "gate deliveries.csv --model model.qe",
    "learn": TRAINING,
    "predict": "qe predict new-job.mqxliff --model model.qe",
    "formats": "formats",
}
FLAG = re.compile(r"(?<![\w-])(--[a-z]{2}[a-z-]*|-o )(?![a-z-]*[:)])|\bINPUT\b")


@pytest.mark.parametrize("name", [name for each in COMMANDS.values() for name in each.functions])
def test_every_command_and_every_option_is_on_the_page(site, name):
    page = html.fromstring(site.open("/token/").text)
    offered = set()
    for key in (key for key, task in tasks().items() if task.function == name):
        assert page.xpath(f"//*[@id='home']//a[@href='#{key}']")
        offered |= {
            *page.xpath(f"//*[@id='task-{key}']//@data-name"),
            *tasks()[key].fixed,
            "output",
        }
    if "rates" in offered:
        offered |= set(IN_THE_RATES)
    assert offered >= {"output", *declarations(options_of(public_function(name)))}


def test_the_forms_speak_of_no_flag(site):
    assert FLAG.findall(html.fromstring(site.open("/token/").text).text_content()) == []


def lasting(content):
    """Without what is new at each run: a workbook's date, and a comment's id and time."""
    if is_zipfile(BytesIO(content)):
        archive = ZipFile(BytesIO(content))
        return [archive.read(name) for name in archive.namelist() if "docProps" not in name]
    return re.sub(rb"[0-9a-f-]{36}|\d\d:\d\d:\d\d[.\d]*", b"", content)


def unpacked(name, content):
    if not name.endswith(".zip"):
        return {name: content}
    archive = ZipFile(BytesIO(content))
    return {f"{name[:-4]}/{member}": archive.read(member) for member in archive.namelist()}


@pytest.mark.parametrize("key", tasks())
def test_each_task_s_example_gives_what_the_command_line_gives(site, cli, samples, tmp_path, key):
    for name, value in tasks()[key].example.items():
        if fields_of(key)[name].control in ("box", "rates"):
            for path in (samples / part for part in value.split()):
                (shutil.copytree if path.is_dir() else shutil.copy)(path, tmp_path / path.name)
    if "model" in tasks()[key].example:
        cli(*TRAINING.split())
    done = cli(*TYPED[key].split(), "--json")
    assert done.exit_code == 0, done.stderr

    example = site.ask(f"example?task={key}", "POST").json
    rates = example["rates"][0][1] if example["rates"] else []
    status = site.run(key, rates, **example["values"], to="csv")
    assert status["title"], status["messages"]
    ours, theirs = site.result(key), json.loads(done.stdout)
    for prose in ("findings", "warnings"):
        figures = [re.findall(r"\d+", " ".join(each.pop(prose))) for each in (ours, theirs)]
        assert figures[0] == figures[1]
    assert ours == theirs

    report = html.fromstring(site.ask(f"jobs/{key}/report.html").text)
    shown = "".join(report.xpath("//body//text()[not(parent::script)] | //@title"))
    assert FLAG.findall(shown + str(status["messages"])) == []
    assert "xliffeval-upload" not in site.ask(f"jobs/{key}/report.html").text + str(status)
    for made in status["made"]:
        for name, content in unpacked(made, site.ask(f"jobs/{key}/{made}").data).items():
            assert b"xliffeval-upload" not in content
            assert lasting(content) == lasting((tmp_path / name).read_bytes())


def test_settings_and_labels_reach_the_analysis(site):
    site.drop({"a.mqxliff": delivery(2, "Zorbal")})
    site.drop({"who.csv": b"file,translator\na.mqxliff,Quillon\n"}, "labels")
    site.run("edits", outliers="cap", baseline_wph="600,0", bands="75, 100", mt_from="a,b\n c")
    signature = site.result("edits")["signature"]
    assert {name: signature[name] for name in ("outliers", "baseline_wph", "bands", "mt_from")} == {
        "outliers": "cap",
        "baseline_wph": 600,
        "bands": [75, 100],
        "mt_from": ["a,b", "c"],
    }
    assert [row["translator"] for row in site.result("edits")["translators"]] == ["Quillon"]


@pytest.mark.parametrize(
    ("name", "typed"),
    [*(("baseline_wph", typed) for typed in ("1,200", "1.200", "0")), ("columns", "Time")],
)
def test_a_wrong_value_leads_to_its_field(site, name, typed):
    site.drop({"a.mqxliff": delivery(2)})
    (message,) = site.run("edits", **{name: typed})["messages"]
    assert fields_of("edits")[name].title in message["text"]
    assert [(step["action"], step["name"]) for step in message["steps"]] == [("show", name)]


@pytest.mark.parametrize("key", [key for key in tasks() if key != "formats"])
def test_an_empty_form_says_what_is_missing(site, key):
    (message,) = site.run(key, to="csv")["messages"]
    assert (message["level"], FLAG.findall(message["text"])) == ("error", [])
    assert message["steps"][0]["name"] in fields_of(key)


@pytest.mark.parametrize("to", conversions())
def test_every_format_on_offer_is_written(site, to):
    site.drop({"a.mqxliff": delivery(2)})
    status = site.run("convert", to=to)
    assert status["made"], status["messages"]


def test_an_evaluation_s_source_text_is_no_delivery():
    deliveries = {field.box for field in fields_of("bill").values()}
    others = {fields_of(key)["source"].box for key in ("test", "compare", "sheets", "spans")}
    assert deliveries.isdisjoint(others)


def test_what_a_command_writes_is_offered_on_request(site):
    site.drop({"a.mqxliff": delivery(2, "Zorbal")})
    status = site.run("bill", [{"unit": "word", "rate": "1"}], payables=True, write_analysis=True)
    assert status["made"] == ["analysis.zip", "payables.xlsx"]
