"""What becomes of dropped files, and of the user's corrections to the list of them."""

from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from lxml import html

from tests.memoq_files import document, unit
from tests.web.client import TEN_CENTS, delivery

LABELS = b"File;Vendor\r\na.mqxliff;Quillon\r\n"


def names(answer, box="inputs"):
    return [thing["name"] for thing in answer["boxes"].get(box, [])]


def package(content, name="a.mqxliff"):
    with ZipFile(stream := BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return stream.getvalue()


WORD_FILE = package("<Types/>", "[Content_Types].xml")


def vendor(name, rate):
    return {"vendor": name, "unit": "word", "rate": rate}


@pytest.mark.parametrize("place", ["vendor-b", "May/vendor-b"])
def test_a_corrected_folder_replaces_the_first(site, place):
    site.drop({f"{place}/old.mqxliff": delivery(100)})
    answer = site.drop({"Vendor-B/new.mqxliff": delivery(70, name="b.docx", word="other")})
    rates = [*TEN_CENTS, vendor("vendor-b", "0,20")]
    assert site.owed(rates) == {"vendor-b": 14}
    site.take(answer["messages"][0]["steps"][0])
    assert len(site.found()["found"]) == 2


def test_the_same_files_again_change_nothing(site):
    first, second = (site.drop({"job/a.mqxliff": delivery(5)}) for _ in range(2))
    assert first == second


def test_two_vendors_packages_of_one_name_can_both_be_kept(site):
    site.drop({"job.mqback": package(delivery(10, "Ada"))})
    answer = site.drop({"job.mqback": package(delivery(20, "Bo", "b.docx", "other"))})
    assert site.owed() == {"Bo": 2}
    assert names(site.take(answer["messages"][0]["steps"][0])) == ["job (2).mqback", "job.mqback"]
    assert site.owed() == {"Ada": 1, "Bo": 2}


@pytest.mark.parametrize("name", ["Acme S.L.", "Aux", "田中 & Söhne [1]", "x" * 100])
def test_a_folder_keeps_its_name_and_so_its_rates(site, name):
    site.drop({f"{name}/a.mqxliff": delivery(100)})
    assert site.owed([*TEN_CENTS, vendor(name, "0.25")]) == {name: 25}


def test_grouping_by_vendor_keeps_vendors_apart(site):
    files = {"north/a.mqxliff": delivery(9, "Ada"), "south/b.mqxliff": delivery(7, "Bo", "b.docx")}
    site.drop(files)
    for values in ({}, {"vendor_from": "folder"}):
        site.run("edits", by="vendor", **values)
        assert len({row["vendor"] for row in site.result("edits")["groups"]}) == 2


@pytest.mark.parametrize("month", ["", "May/"])
def test_a_vendor_whose_folder_holds_nothing_to_bill_is_named(site, month):
    site.drop({f"{month}north/a.mqxliff": delivery(9), f"{month}south/b.docx": WORD_FILE})
    for status in (site.found(), site.run("bill", TEN_CENTS)):
        assert any(
            "south" in m["text"] and "nobody is paid" in m["text"] for m in status["messages"]
        )


def test_a_file_that_cannot_be_read_stops_the_bill_until_it_is_removed(site):
    site.drop({"job/a.mqxliff": delivery(10, "Ada"), "job/cut.mqxliff": delivery(5)[:400]})
    status = site.run("bill", TEN_CENTS)
    (remove,) = (s for m in status["messages"] for s in m["steps"] if s["action"] == "remove")
    assert (status["title"], remove["name"]) == (None, "job/cut.mqxliff")
    site.take(remove)
    assert site.owed() == {"Ada": 1}


@pytest.mark.parametrize(
    ("name", "content", "box", "home"),
    [
        ("who.csv", LABELS, "inputs", "labels"),
        ("who.csv", LABELS, "rates", "labels"),
        ("who.csv", LABELS, "before", "labels"),
        ("job.mqout", package(delivery(3)), "inputs", "before"),
        ("job.mqback", package(delivery(3)), "labels", "inputs"),
        ("a.mqxliff", delivery(3), "rates", "inputs"),
        ("a.mqxliff", delivery(3), "labels", "inputs"),
        ("rows.csv", b"file,source,target\na,one,eins\n", "inputs", "inputs"),
    ],
    ids=range(8),
)
def test_a_file_in_the_wrong_box_finds_its_own(site, name, content, box, home):
    answer = site.drop({name: content}, box)
    assert {box: names(answer, box) for box in answer["boxes"]} == {home: [name]}
    assert len(answer["messages"]) == (home != box)


def test_what_lies_in_a_folder_is_offered_for_its_own_box(site):
    files = {
        "May/a.mqxliff": delivery(10, "Ada"),
        "May/one.sdlppx": package(delivery(3, name="b.docx", word="one")),
        "May/two.mqout": package(delivery(4, name="c.docx", word="two")),
        "May/who.csv": LABELS,
        "May/agreed.xlsx": site.ask("saved/rates.xlsx", "POST", json=TEN_CENTS).data,
        "May/other.toml": b"colour = 1",
    }
    assert site.drop(files)["rates"] == []
    steps = [s for m in site.found()["messages"] for s in m["steps"] if s["action"] == "move"]
    assert [step["to"] for step in steps] == ["before", "before", "labels", "rates"]
    *_, answer = map(site.take, steps)
    assert answer["boxes"]["before"][0]["files"] == 2
    assert site.owed(answer["rates"][0][1]) == {"Quillon": 1}
    assert not any("another box" in message["text"] for message in site.found()["messages"])


def test_a_sent_package_is_the_input_where_the_job_is_and_can_be_moved_back(site):
    sent = {"job.mqout": package(delivery(3))}
    (note,) = site.drop(sent)["messages"]
    assert names(site.take(note["steps"][0])) == ["job.mqout"]
    assert site.drop(sent, task="match")["messages"] == []


def test_corrections_dropped_with_their_cat_file_are_told_apart(site, samples):
    wanted = ("kettle.docx.sdlxliff", "reviewed.docx")
    files = {name: (samples / "merge" / name).read_bytes() for name in wanted}
    assert names(site.drop(files, task="merge"), "corrections") == ["reviewed.docx"]
    assert site.run("merge")["made"] == ["merged.zip"]


def test_an_analysis_among_the_deliveries_can_be_billed_from(site, samples):
    site.drop({"analysis.xml": (samples / "pricing/trados-analysis.xml").read_bytes()})
    site.take(next(s for s in site.found()["messages"][0]["steps"] if s["action"] == "move"))
    assert site.run("bill", TEN_CENTS)["title"]


def test_deliveries_in_the_box_for_sent_files_can_be_moved(site):
    site.drop({"a.mqxliff": delivery(10, "Ada")}, "before")
    site.take(site.run("bill", TEN_CENTS)["messages"][0]["steps"][-1])
    assert site.owed() == {"Ada": 1}


def test_one_file_in_two_vendors_folders_goes_to_whoever_is_clicked(site):
    site.drop({f"May/{name}/a.mqxliff": delivery(10) for name in ("north", "south")})
    assert "folder of their own" in site.found()["messages"][-1]["text"]
    steps = site.found(vendor_from="folder")["messages"][0]["steps"]
    owed = {s["words"]: site.owed(decisions=s["rows"], vendor_from="folder") for s in steps}
    assert owed == {f"Count May/{name}/a.mqxliff": {name: 1} for name in ("north", "south")}


def test_unnamed_vendors_folders_are_asked_about(site):
    site.drop({"May/a/a.mqxliff": delivery(9, "user"), "May/b/b.mqxliff": delivery(5, "user", "b")})
    ((step,),) = (message["steps"] for message in site.found()["messages"])
    assert site.owed(**{step["name"]: step["value"]}) == {"a": 0.9, "b": 0.5}


@pytest.mark.parametrize("kind", ["toml", "xlsx"])
@pytest.mark.parametrize("box", ["inputs", "before", "labels", "rates"])
def test_saved_rates_load_from_any_box(site, kind, box):
    saved = site.ask(f"saved/rates.{kind}", "POST", json=TEN_CENTS).data
    answer = site.drop({f"mine.{kind}": saved}, box)
    ((name, (scope,)),) = answer["rates"]
    assert (name, float(scope["rate"]), answer["boxes"]) == (f"mine.{kind}", 0.1, {})


def test_a_slip_in_dropped_rates_is_named(site):
    (message,) = site.drop({"mine.toml": b"per_wrod = 1"})["messages"]
    assert message["text"].startswith("mine.toml: per_wrod")


def test_corrections_reach_one_file_only_and_can_be_saved_as_labels(site):
    site.drop({"a.mqxliff": delivery(10, "Ada"), "b/a.mqxliff": delivery(20, "Bo", "b", "other")})
    row = next(row for row in site.found()["found"] if row["file"] == "a.mqxliff")
    assert (row["names"], row["words"], row["taken_for"]) == (["Ada"], 10, "A delivery")
    decisions = [{"file": row["key"], "vendor": "=Acme, Inc.", "job": "May"}]
    assert site.owed(decisions=decisions) == {"=Acme, Inc.": 1, "Bo": 2}
    site.drop({"labels.csv": site.ask("saved/labels.csv", "POST", json=decisions).data})
    assert site.owed() == {"=Acme, Inc.": 1, "Bo": 2}


def test_a_held_amount_is_settled_by_each_of_its_steps(site):
    def table(last):
        rows = (f"{n},This is sentence number {n},Satz {n},confirmed,Ada" for n in range(9))
        lines = [
            "id,source,target,status,translator",
            *rows,
            f"9,one two three four five,{last},confirmed,Ada",
        ]
        return "\n".join(lines).encode()

    site.drop({"first.csv": table("eins"), "second.csv": table("zwei")})
    held = next(m for m in site.run("bill", TEN_CENTS)["messages"] if m["level"] == "held")
    assert "file,role" not in held["text"] + site.ask("jobs/bill/bill.html").text
    assert [m["steps"] for m in site.found()["messages"]] == [held["steps"]]
    owed = {step["words"]: site.owed(decisions=step["rows"])["Ada"] for step in held["steps"]}
    # Each version has 50 words, and no rate names revision.
    assert (owed.pop("It is separate work"), set(owed.values())) == (10, {5})


def test_a_handover_is_settled_by_a_step(site):
    def table(who, done):
        targets = [f"Satz {n},confirmed,{who}" if n < done else ",," for n in range(10)]
        rows = (f"{n},This is sentence number {n},{target}" for n, target in enumerate(targets))
        return "\n".join(["id,source,target,status,translator", *rows]).encode()

    site.drop({"first.csv": table("Ada", 6), "second.csv": table("Bo", 10)})
    (held,) = site.found()["messages"]
    step = next(step for step in held["steps"] if step["rows"][0]["role"] == "handover")
    assert site.owed(decisions=step["rows"]) == {"Ada": 3, "Bo": 2}
    assert site.found(decisions=step["rows"])["messages"] == []


def test_a_damaged_file_is_not_offered_for_another_box(site):
    site.drop({"cut.mqxliff": delivery(5)[:400]}, task="check")
    (message,) = site.run("check")["messages"]
    assert [step["action"] for step in message["steps"]] == ["remove"]


def test_whole_yen_have_no_decimals_beside_euros(site):
    site.drop({"a.mqxliff": delivery(9, "Ada"), "b.mqxliff": delivery(500, "Bo", "b", "other")})
    site.run(
        "bill", [*TEN_CENTS, vendor("Ada", "0,10 €"), vendor("Bo", "11") | {"currency": "JPY"}]
    )
    cells = html.fromstring(site.ask("jobs/bill/bill.html").text).xpath("//td//text()")
    assert {"0.90", "5,500"} <= {cell.strip() for cell in cells}
    assert not any("5,500.0" in cell for cell in cells)
    totals = openpyxl.load_workbook(BytesIO(site.ask("jobs/bill/bill.xlsx").data))["Totals"]
    amounts = next(column for column in totals.columns if column[0].value == "Amount")
    assert [cell.number_format for cell in amounts[1:]] == ["#,##0.00####", "#,##0"]


def test_held_drafts_are_paid_by_a_step(site):
    units = [
        unit(1, "one two", "eins", 5, "Ada"),
        unit(2, "a b c", "x", suggestion="x", status="MachineTranslated"),
    ]
    site.drop({"a.mqxliff": document(units).encode()})
    (held,) = (m for m in site.run("bill", TEN_CENTS)["messages"] if m["level"] == "held")
    step = held["steps"][0]
    assert (site.owed(), site.owed(**{step["name"]: step["value"]})) == ({"Ada": 0.2}, {"Ada": 0.5})
