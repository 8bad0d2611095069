"""The local page in Chromium, against a real server."""

import shutil
from zipfile import ZipFile

import openpyxl
import polars as pl
import pytest
from playwright.sync_api import expect

from tests.memoq_files import document, unit, write
from tests.report.results import FORMULA, MARKUP


@pytest.fixture
def server(start, tab):
    running = start()
    tab.goto(running.url)
    return running


def drop(tab, zone, *paths):
    """As the operating system does it, so that folders arrive as folders."""
    box = tab.locator(f"#{zone}").bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    place = {"x": box["x"] + 9, "y": box["y"] + 9, "data": data}
    count, session = tab.locator(f"#{zone} li").count(), tab.context.new_cdp_session(tab)
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, **place})
    expect(tab.locator(f"#{zone} li")).to_have_count(count + len(paths))


def download(tab, name):
    with tab.expect_download(timeout=60_000) as started:
        tab.get_by_role("button", name=f"Download {name}").click()
    assert started.value.suggested_filename == name
    return started.value.path().read_bytes()


def totals(workbook):
    return pl.read_excel(workbook, sheet_name="Totals").select("Vendor", "Amount").rows()


def words(count, who=""):
    return [unit(1, "word " * count, "Wort", count * 3, who, suggestion="Wörter")]


def test_from_a_dropped_package_to_a_downloaded_bill(server, tab, tmp_path):
    with ZipFile(package := tmp_path / "job.mqback", "w") as archive:
        archive.writestr("a.mqxliff", document(words(100, FORMULA), "a.docx"))
        archive.writestr("<img src=x>.mqxliff", document(words(200, MARKUP), "b.docx"))
    with tab.expect_download() as example:
        tab.get_by_role("link", name="an example").click()
    example.value.save_as(tmp_path / "rates.toml")
    drop(tab, "deliveries", package)
    drop(tab, "rates", tmp_path / "rates.toml")
    tab.get_by_role("button", name="Make the report and the bill").click()

    report = tab.frame_locator("iframe")
    expect(report.locator("#count")).to_have_text("1–2 of 2 segments")
    report.locator("#search").fill("<img src=x>.mq")
    expect(report.locator("#rows .translator")).to_have_text([MARKUP])
    expect(report.locator("img")).to_have_count(0)
    assert list(server.temp.iterdir()) == []
    segments = pl.read_excel(download(tab, "report.xlsx"), sheet_name="Segments")
    assert set(segments["file"]) == {"job.mqback/a.mqxliff", "job.mqback/<img src=x>.mqxliff"}

    tab.get_by_role("button", name="Bill", exact=True).click()
    expect(report.locator(".lead")).to_contain_text("21.00 EUR")
    (bill := tmp_path / "bill.xlsx").write_bytes(download(tab, "bill.xlsx"))
    # MT pays 70% of 0.10 a word.
    assert set(totals(bill)) == {(FORMULA, 7), (MARKUP, 14)}
    assert "f" in {cell.data_type for cell in openpyxl.load_workbook(bill)["Totals"][2]}

    tab.get_by_role("button", name="Quit").click()
    expect(tab.locator("#stopped")).to_be_visible()
    assert server.process.wait(30) == 0


def test_folders_name_the_vendors_and_each_gets_a_bill(server, tab, samples, tmp_path):
    write(tmp_path / "May/north/de/job.mqxliff", words(400), "a.docx")
    write(tmp_path / "May/south/de/job.mqxliff", words(500), "b.docx")
    drop(tab, "deliveries", tmp_path / "May")
    tab.set_input_files("#rates input", samples / "rates.toml")
    tab.get_by_text("Settings").click()
    tab.select_option("[name=vendor_from]", "folder")
    tab.select_option("[name=split_by]", "vendor")
    tab.click("#report")
    tab.get_by_role("button", name="Bill-2-south").click()
    assert totals(download(tab, "bill-2-south.xlsx")) == [("south", 35)]


def test_two_files_of_one_name_are_both_converted(server, tab, tmp_path):
    drop(tab, "deliveries", write(tmp_path / "a/job.mqxliff", words(1), "a.docx"))
    drop(tab, "deliveries", write(tmp_path / "b/job.mqxliff", words(2), "b.docx"))
    tab.select_option("#to", "csv")
    tab.get_by_role("button", name="Convert").click()
    rows = pl.read_csv(download(tab, "segments.csv")).select("file", "words").rows()
    assert set(rows) == {("job.mqxliff", 1), ("job (2).mqxliff", 2)}


def test_a_tick_takes_the_old_result_away(server, tab, samples):
    drop(tab, "deliveries", samples / "study")
    tab.click("#report")
    assert b"translator-a" in download(tab, "report.html")
    tab.get_by_label("Hide the names").check()
    expect(tab.locator("#results")).to_be_hidden()
    tab.click("#report")
    assert b"translator-a" not in download(tab, "report.html")


def test_errors_are_shown_and_the_page_goes_on(server, tab, samples, tmp_path):
    tab.click("#report")
    expect(tab.locator("#errors")).to_have_text("Add the delivered files first.")
    (broken := tmp_path / "cut &amp; off.mqxliff").write_text(document(words(3))[:400])
    drop(tab, "deliveries", broken)
    tab.click("#report")
    expect(tab.locator("#errors")).to_contain_text("cut &amp; off.mqxliff: ")
    assert list(server.temp.iterdir()) == []
    tab.get_by_role("button", name="Remove cut").click()
    drop(tab, "deliveries", shutil.copy(samples / "study/translator-a.mqxliff", tmp_path))
    tab.click("#report")
    expect(tab.frame_locator("iframe").locator("h1")).to_have_text("Post-editing analysis")
    expect(tab.locator("#errors")).to_be_empty()
