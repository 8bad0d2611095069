"""The guard, the promises of privacy, and jobs that fail or are stopped."""

import os
from io import BytesIO
from threading import Event
from zipfile import ZipFile

import pytest

from tests.web.client import TEN_CENTS, delivery, upload
from xliffeval.intake import schedule
from xliffeval.web import routes, workspace

GOOD = {"a.mqxliff": delivery(2, "Zorbal")}


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/token/quit", {"Host": "other.test:8000"}),
        ("/token/quit", {"Origin": "http://other.test"}),
        ("/token/quit", {"Origin": "http://127.0.0.1:8001"}),
        ("/token/quit", {"Origin": "null"}),
        ("/token/quit", {"Sec-Fetch-Site": "same-site"}),
        ("/töken/quit", {}),
        ("/", {}),
    ],
)
def test_others_are_refused(site, path, headers):
    answer = site.open(path, "POST", headers=headers)
    assert (answer.status_code, site.state.stopping.is_set()) == (403, False)
    assert "token" not in answer.text


def test_nothing_is_cached_and_no_site_can_frame_the_page(site):
    site.drop(GOOD)
    site.run("edits")
    page, report = site.open("/token/"), site.ask("jobs/edits/preview.html")
    assert page.headers["Cache-Control"] == report.headers["Cache-Control"] == "no-store"
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert "sandbox" in report.headers["Content-Security-Policy"]


@pytest.mark.parametrize("name", ["../../a", "/a", "a//b", "a/./b", "a\0"])
def test_a_name_cannot_leave_its_folder(site, name):
    answer = site.ask("boxes/inputs?task=bill", "POST", data=upload(GOOD | {name: b"x"}))
    assert answer.status_code == 400


@pytest.mark.parametrize("body", [upload(GOOD)[:-1], b"", b"[1]\n", b"[[[1, 2]]]\nxx"])
def test_an_upload_that_is_not_whole_is_refused(site, body):
    assert "did not arrive whole" in site.ask("boxes/inputs?task=bill", "POST", data=body).text


def test_only_a_task_s_own_boxes_exist(site):
    assert site.ask("boxes/made?task=bill", "POST", data=upload(GOOD)).status_code == 404


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_FILES"])
def test_too_much_is_refused(site, monkeypatch, limit):
    monkeypatch.setattr(workspace, limit, 10)
    files = {f"job/{number}.xlf": b"x" for number in range(11)}
    assert "Add fewer" in site.ask("boxes/inputs?task=bill", "POST", data=upload(files)).text


def test_files_carry_over_are_read_once_and_lie_on_no_disk_in_between(site, monkeypatch):
    read, real = [], schedule.read_with_logs
    monkeypatch.setattr(
        schedule,
        "read_with_logs",
        lambda settings, files: read.extend(files) or real(settings, files),
    )
    site.drop(GOOD)
    assert [row["file"] for row in site.found()["found"]] == ["a.mqxliff"]
    assert site.owed() == {"Zorbal": 0.2}
    assert all(site.run(task, to="csv")["title"] for task in ("edits", "check", "convert"))
    assert [file.name for file in read] == ["a.mqxliff"]
    assert list(site.temp.iterdir()) == []


def test_the_ticks_reach_every_download_and_every_vendor_s_bill(site):
    site.drop({"Quillon/a.mqxliff": delivery(3, "Zorbal"), "Yarrow/b.mqxliff": delivery(9, "Wex")})
    site.owed(vendor_from="folder")

    def everything(query):
        bills = ZipFile(BytesIO(site.ask(f"jobs/bill/bills.zip?{query}").data))
        names = ("preview.html", "preview-summary.html", "bill.html", "bill.json", "segments.csv")
        texts = [site.ask(f"jobs/bill/{name}?{query}").text for name in names]
        pages = [bills.read(name).decode() for name in bills.namelist() if name.endswith("html")]
        return "".join([*texts, *pages, *bills.namelist()])

    secrets = ("Quillon", "Zorbal", "Wörter")
    assert [word in everything("") for word in secrets] == [True, True, True]
    assert [word in everything("anonymize") for word in secrets] == [False, False, True]
    assert [word in everything("no_text") for word in secrets] == [True, True, False]


def test_all_bills_come_in_one_download_and_each_holds_one_vendor(site):
    site.drop({"a.mqxliff": delivery(3, "Zorbal"), "b.mqxliff": delivery(9, "Wex", "b.docx")})
    site.run("bill", TEN_CENTS)
    bills = ZipFile(BytesIO(site.ask("jobs/bill/bills.zip").data))
    assert sorted(bills.namelist()) == [
        f"bill-{name}.{kind}" for name in ("Wex", "Zorbal") for kind in ("html", "xlsx")
    ]
    assert b"Zorbal" not in bills.read("bill-Wex.html")


def test_a_large_result_s_summary_says_what_it_covers_without_the_segments(site):
    site.drop(GOOD)
    site.run("edits")
    summary = site.ask("jobs/edits/preview-summary.html").text
    assert ("a.mqxliff" in summary, "Wörter" in summary) == (True, False)


def test_a_typed_name_cannot_stand_for_a_file_on_the_disk(site, samples):
    site.drop({"errors.csv": (samples / "review/errors.csv").read_bytes()}, "sheets", "errors")
    status = site.run("errors", typology=str(samples / "review/typology.toml"))
    assert "Add the file itself" in status["messages"][0]["text"]
    assert site.run("errors", weights="mqm")["title"]


def test_a_fault_of_ours_ends_the_job(site, monkeypatch):
    monkeypatch.setattr(routes, "run", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in site.run("edits")["messages"][0]["text"]


def test_a_closed_tab_is_gone(site):
    site.drop(GOOD)
    site.run("edits")
    site.open("/token/tabs/tab", "DELETE")
    assert (site.ask("jobs/edits/edits.html").status_code, site.state.tabs) == (404, {})


def test_closing_stops_a_running_job_and_shows_its_progress_until_then(site, monkeypatch):
    started = Event()

    def endless(order, progress):
        with order.keywords():
            while True:
                progress(0.25, "a.mqxliff")
                started.set()

    monkeypatch.setattr(routes, "run", endless)
    site.drop(GOOD)
    job = site.start("edits")
    assert started.wait(60)
    assert site.ask("jobs/edits").json == {"done": False, "share": 0.25, "file": "a.mqxliff"}
    assert list(site.temp.rglob("a.mqxliff"))
    site.state.close()
    assert job.status()["messages"][0]["text"] == "Stopped."


def test_only_abandoned_folders_are_swept(site):
    abandoned, in_use = workspace.Workspace(), workspace.Workspace()
    with abandoned.on_disk({}), in_use.on_disk({}):
        for each in (abandoned, in_use):
            os.utime(each.root, (1, 1))
        in_use.keep()
        workspace.remove_abandoned()
        assert (abandoned.root.exists(), in_use.root.exists()) == (False, True)
