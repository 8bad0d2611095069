"""The routes, through Flask's test client, which opens no socket."""

import os
import tempfile
from io import BytesIO
from threading import Event
from types import SimpleNamespace

import pytest

from tests.memoq_files import document, unit
from xliffeval.web import tasks, uploads
from xliffeval.web.app import State, create_app

DELIVERY = document([unit(1, "one two", "eins zwei", 9, "Zorbal", suggestion="eins")]).encode()
GOOD = {"deliveries/a.mqxliff": DELIVERY}


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    state = State(port=8000, token="token")
    client = create_app(state).test_client()

    def ask(path, method="GET", **more):
        return client.open(path, method=method, base_url="http://127.0.0.1:8000", **more)

    def post(files, **fields):
        parts = [(BytesIO(content), name) for name, content in files.items()]
        return ask("/token/jobs", "POST", data={"file": parts, **fields})

    def run(files, **fields):
        url = post(files, **fields).json["url"]
        assert state.jobs.get(url.removeprefix("jobs/")).finished.wait(60)
        return ask(f"/token/{url}").json | {"url": f"/token/{url}"}

    yield SimpleNamespace(ask=ask, post=post, run=run, state=state)
    assert list(tmp_path.iterdir()) == [], "an upload was left behind"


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
    answer = site.ask(path, "POST", headers=headers)
    assert (answer.status_code, site.state.stopping.is_set()) == (403, False)
    assert "token" not in answer.text


def test_nothing_is_cached_and_no_site_can_frame_the_page(site):
    page, report = site.ask("/token/"), site.ask(site.run(GOOD)["url"] + "/report.html")
    assert page.headers["Cache-Control"] == report.headers["Cache-Control"] == "no-store"
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert "sandbox" in report.headers["Content-Security-Policy"]


@pytest.mark.parametrize("name", ["deliveries/../../a", "/a", "a.xlf", "deliveries//a", "other/a"])
def test_a_name_cannot_leave_its_folder(site, name):
    assert site.post(GOOD | {name: b"x"}).status_code == 400


def test_names_that_windows_forbids_are_still_read(site):
    status = site.run({"deliveries/C:/nul.a?.mqxliff": DELIVERY})
    assert "C_/_nul.a_.mqxliff" in site.ask(status["url"] + "/report.html").text


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_FILES"])
def test_too_much_is_refused(site, monkeypatch, limit):
    monkeypatch.setattr(uploads, limit, 10)
    answer = site.post({f"deliveries/{number}.xlf": b"x" for number in range(70)})
    assert (answer.status_code, "Add fewer" in answer.text) == (413, True)


def test_settings_and_labels_reach_the_analysis(site):
    files = GOOD | {"labels/who.csv": b"file,translator\na.mqxliff,Quillon\n"}
    status = site.run(files, outliers="cap", baseline_wph="400", bands="75,100", no_text="on")
    report = site.ask(status["url"] + "/report.html").text
    for setting in ("bands:75,100", "outliers:cap", "baseline_wph:400.0", "labels:who.csv"):
        assert setting in report
    # 2 words in 9 seconds are 800 an hour.
    assert "100% faster" in report
    assert ("Quillon" in report, "zwei" in report) == (True, False)


def test_the_files_as_sent_out_give_the_suggestions(site, samples):
    delivered = samples / "pricing/deliveries/vendor-a/kettle.docx.sdlxliff"
    files = {f"deliveries/{delivered.name}": delivered.read_bytes()}
    sent = {
        f"before/sent/{p.parent.name}/{p.name}": p.read_bytes()
        for p in samples.glob("pricing/sent/*/*")
    }
    alone, paired = (
        site.ask(site.run(f)["url"] + "/report.html").text for f in (files, files | sent)
    )
    assert paired.count(">TER</th>") > 0
    assert "before:sent" in paired
    assert "xliffeval-upload" not in alone + paired


def test_fair_discounts_need_no_rates(site):
    status = site.run(GOOD, fair="on", baseline_wph="400")
    assert (status["results"], status["errors"]) == (["report", "discounts"], [])
    # Twice the speed breaks even at half the rate.
    assert ">50.0%<" in site.ask(status["url"] + "/discounts.html").text


def test_bad_rates_cost_the_bill_but_not_the_report(site):
    status = site.run(GOOD | {"rates/mine.toml": b"per_wrod = 1"})
    assert status["results"] == ["report"]
    assert status["errors"][0].startswith("No bill: mine.toml")


def test_a_bad_file_is_named_in_the_report_and_stops_the_bill(site, samples):
    rates = {"rates/r.toml": (samples / "rates.toml").read_bytes()}
    status = site.run(GOOD | rates | {"deliveries/cut.mqxliff": DELIVERY[:400]})
    assert status["results"] == ["report"]
    assert "<li>cut.mqxliff: " in site.ask(status["url"] + "/report.html").text


def test_a_conversion_shows_no_temporary_path_and_never_ignores_no_text(site):
    status = site.run(GOOD, action="convert", to="tmx", anonymize="on")
    memory = site.ask(status["url"] + "/segments.tmx").text
    assert ("eins zwei" in memory, "Zorbal" in memory) == (True, False)
    assert "xliffeval-upload" not in memory + site.ask(status["url"] + "/conversion.html").text
    assert site.run(GOOD, action="convert", to="tmx", no_text="on")["files"] == []


def test_a_fault_of_ours_ends_the_job(site, monkeypatch):
    monkeypatch.setattr(tasks, "analyze", lambda *_, **__: 1 / 0)
    assert "ZeroDivisionError" in site.run(GOOD)["errors"][0]


def test_a_forgotten_result_is_gone(site):
    url = site.run(GOOD)["url"]
    site.ask(url, "DELETE")
    assert site.ask(f"{url}/report.html").status_code == 404


def test_closing_stops_a_running_job_and_shows_its_progress_until_then(site, monkeypatch, tmp_path):
    started = Event()

    def endless(*_, progress, **__):
        while True:
            progress(0.25, "a.mqxliff")
            started.set()

    monkeypatch.setattr(tasks, "analyze", endless)
    url = "/token/" + site.post(GOOD).json["url"]
    assert started.wait(60)
    assert site.ask(url).json == {"done": False, "share": 0.25, "file": "a.mqxliff"}
    assert list(tmp_path.rglob("a.mqxliff"))
    site.state.jobs.close()
    assert site.ask(url).json["errors"] == ["Stopped."]


def test_only_abandoned_folders_are_swept(site):
    abandoned, in_use = uploads.Uploads(), uploads.Uploads()
    for folder in (abandoned, in_use):
        os.utime(folder.root, (0, 0))
    in_use.keep()
    uploads.remove_abandoned()
    assert (abandoned.root.exists(), in_use.root.exists()) == (False, True)
    in_use.remove()
