"""The local page in Chromium, against a real server."""

from io import BytesIO
from zipfile import ZipFile

import openpyxl
import polars as pl
import pytest
from playwright.sync_api import expect

from tests.report.results import FORMULA, MARKUP
from tests.web.client import delivery
from xliffeval.web.tasks import FIRST, tasks

# axe takes the white halo around a chart's figures for their colour.
AUDIT = """async () => (await axe.run({exclude: "svg text"},
    {iframes: false, resultTypes: ["violations"]})).violations
    .filter((found) => ["serious", "critical"].includes(found.impact))
    .map((found) => `${found.id}: ${found.nodes[0].html}`)"""


@pytest.fixture(scope="module")
def server(start):
    return start()


@pytest.fixture
def bill(server, tab):
    tab.goto(f"{server.url}#bill")
    return tab


def visible(tab, selector):
    return tab.locator(selector).locator("visible=true")


def drop(tab, box, *paths):
    """As the operating system does it, so that folders arrive as folders."""
    target = visible(tab, f"[data-box={box}]")
    target.scroll_into_view_if_needed()
    place, session = target.bounding_box(), tab.context.new_cdp_session(tab)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    event = {"x": place["x"] + 9, "y": place["y"] + 9, "data": data}
    with tab.expect_response("**/boxes/*"):
        for step in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": step, **event})


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def press(tab, words):
    tab.get_by_role("button", name=words).click()


def download(tab, words):
    with tab.expect_download(timeout=60_000) as started:
        press(tab, words)
    return started.value.path().read_bytes()


def expect_total(tab, total):
    expect(tab.frame_locator("iframe").locator(".lead")).to_contain_text(total)


def tab_to(tab, selector):
    """With the Tab key alone."""
    for _ in range(150):
        if tab.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        tab.keyboard.press("Tab")
    pytest.fail(f"The Tab key does not reach {selector}.")


def audit(page, axe):
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(axe)
    return page.evaluate(AUDIT)


@pytest.mark.parametrize("key", tasks())
def test_each_task_by_keyboard_alone(server, tab, axe, key):
    tab.goto(server.url)
    tab_to(tab, f"#home a[href='#{key}']")
    tab.keyboard.press("Enter")
    tab_to(tab, f"#task-{key} " + ("[data-example]" if tasks()[key].example else ".go"))
    tab.keyboard.press("Enter")
    expect(tab.frame_locator("iframe").locator("h1")).to_be_visible()
    expect(visible(tab, "[aria-busy]")).to_have_count(0)
    expect(tab.locator(".error:not(noscript *)")).to_have_count(0)
    expect(tab.locator("#stale")).to_be_hidden()
    tab_to(tab, "#downloads .primary")
    with tab.expect_download() as started:
        tab.keyboard.press("Enter")
    assert started.value.path().stat().st_size > 100
    tab.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
    assert audit(tab, axe) == []
    if key in ("bill", "check"):
        assert audit(tab.frames[1], axe) == []
    if key in FIRST:
        tab.set_viewport_size({"width": 360, "height": 740})
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360


def test_from_a_dropped_package_and_typed_rates_to_a_downloaded_bill(server, bill, tmp_path):
    with ZipFile(package := tmp_path / "job.mqback", "w") as archive:
        archive.writestr("a.mqxliff", delivery(100, FORMULA))
        archive.writestr("<img src=x>.mqxliff", delivery(200, MARKUP, "b.docx"))
    drop(bill, "inputs", package)
    expect(bill.locator("#found tbody")).to_contain_text("job.mqback/<img src=x>.mqxliff")
    # What was dropped no longer depends on the disk.
    package.unlink()
    bill.get_by_label("Full rate", exact=True).fill("0,10")
    visible(bill, "[data-key=currency]").fill("eur")
    bill.get_by_label("Discounts from a preset").select_option("matecat")
    press(bill, "Add rates for a language pair")
    card = bill.locator(".card").last
    card.get_by_label("Into").fill("de")
    card.get_by_label("Full rate", exact=True).fill("0,25")
    press(bill, "Make the bill")

    # MT pays 72% of 0.25 a word.
    expect_total(bill, "54.00 EUR")
    assert list(server.temp.rglob("*.mqback")) == []
    workbook = download(bill, "Download for Excel")
    totals = pl.read_excel(workbook, sheet_name="Totals").select("Vendor", "Amount").rows()
    assert {(FORMULA, 18), (MARKUP, 36)} <= set(totals)
    assert "f" in {
        cell.data_type for cell in openpyxl.load_workbook(BytesIO(workbook))["Totals"][2]
    }
    assert len(ZipFile(BytesIO(download(bill, "own bill"))).namelist()) == 4
    assert b"per_word = 0.25" in download(bill, "Save as text")
    expect(bill.locator("img")).to_have_count(0)


def test_corrections_in_the_list_and_a_folder_dropped_again(bill, tmp_path):
    written(tmp_path / "May/north/a.mqxliff", delivery(400, "user"))
    south = written(tmp_path / "May/south/b.mqxliff", delivery(500, "user", "b.docx"))
    drop(bill, "inputs", tmp_path / "May")
    bill.get_by_label("Full rate", exact=True).fill("0.1")
    bill.get_by_label("The vendor of May/south/b.mqxliff").fill("Acme S.L.")
    bill.keyboard.press("Tab")
    expect(bill.locator("#totals")).to_contain_text("Acme S.L.")
    expect(bill.get_by_label("The job of May/south/b.mqxliff")).to_be_focused()
    assert b"/May/south/b.mqxliff,Acme S.L." in download(bill, "Save my corrections")
    press(bill, "Make the bill")
    expect_total(bill, "90.00")

    written(south, delivery(300, "user", "b.docx"))
    drop(bill, "inputs", south.parent)
    expect(bill.locator("#remarks")).to_contain_text("May/south has taken the place")
    expect(bill.get_by_role("button", name="Download for Excel")).to_be_disabled()
    press(bill, "Bring it up to date")
    expect_total(bill, "70.00")
    press(bill, "Remove May/north/a.mqxliff from the list")
    press(bill, "Make the bill")
    expect_total(bill, "30.00")


def test_yen_stay_whole_in_the_list_of_segments(bill, tmp_path):
    rates = b'per_word = 0.1\ncurrency = "EUR"\n[vendors.Bo]\nper_word = 11\ncurrency = "JPY"'
    files = {"a.mqxliff": delivery(9, "Ada"), "b.mqxliff": delivery(100, "Bo", "b", "other")}
    files["rates.toml"] = rates
    drop(bill, "inputs", *(written(tmp_path / name, content) for name, content in files.items()))
    press(bill, "Make the bill")
    report = bill.frame_locator("iframe")
    report.get_by_role("link", name="Segments").click()
    expect(report.locator(".charge b")).to_have_text(["0.90 EUR", "1,100 JPY"])
    expect(report.locator("body")).not_to_contain_text("1,100.0")


def test_a_drop_that_renames_vendors_says_so(bill, tmp_path):
    for name in ("May/north", "May/south", "June/west"):
        written(tmp_path / name / "a.mqxliff", delivery(5, "user", name, name[-3:]))
    drop(bill, "inputs", tmp_path / "May")
    press(bill, "Name the vendors by their folders")
    expect(bill.locator("#totals")).to_contain_text("north, south")
    drop(bill, "inputs", tmp_path / "June")
    press(bill, "Keep the earlier vendors")
    expect(bill.locator("#totals")).to_contain_text("north, south")


def test_a_held_amount_is_paid_with_a_click_and_other_tasks_leave_the_bill_alone(bill):
    visible(bill, "[data-example]").click()
    expect(bill.locator("#messages .held")).to_be_visible()
    press(bill, "Pay the held drafts")
    expect(bill.locator("#task-bill .more > summary")).to_contain_text("Pay the held drafts")
    expect(bill.locator("iframe")).to_be_visible()
    expect(bill.locator("#messages .held")).to_have_count(0)
    bill.get_by_role("link", name="Convert files").click()
    bill.get_by_label("Convert to").select_option("csv")
    press(bill, "Convert")
    assert pl.read_csv(download(bill, "Download segments.csv"))["file"].n_unique() == 2
    bill.go_back()
    expect(bill.locator("#stale")).to_be_hidden()
    assert b"vendor-a" in download(bill, "As a web page")
    visible(bill, "#view [name=anonymize]").check()
    assert b"vendor-a" not in download(bill, "As a web page")


def test_an_example_and_the_user_s_own_work_never_mix(bill, tmp_path):
    visible(bill, "[data-example]").click()
    expect(bill.locator("iframe")).to_be_visible()
    drop(bill, "inputs", written(tmp_path / "a.mqxliff", delivery(5, "Ada")))
    expect(visible(bill, ".dropped li")).to_have_text(["a.mqxliff×"])
    expect(bill.get_by_label("Full rate", exact=True)).to_have_value("")
    with bill.context.expect_page() as opened:
        visible(bill, "[data-example]").click()
    expect(opened.value.locator("iframe")).to_be_visible()
    expect(visible(bill, ".dropped li")).to_have_count(1)


def test_a_second_rates_file_does_not_replace_the_first_unasked(bill, tmp_path):
    drop(bill, "inputs", written(tmp_path / "one.toml", b"per_word = 0.1"))
    drop(bill, "rates", written(tmp_path / "two.toml", b"per_word = 0.2"))
    expect(bill.locator("#remarks")).to_contain_text("two.toml was not loaded")
    expect(bill.get_by_label("Full rate", exact=True)).to_have_value("0.1")
    press(bill, "Use the rates in two.toml")
    expect(bill.get_by_label("Full rate", exact=True)).to_have_value("0.2")


def test_errors_lead_to_their_cause_even_in_folded_settings(server, tab, axe, tmp_path):
    tab.goto(server.url)
    assert audit(tab, axe) == []
    tab.get_by_role("link", name="See what was edited").click()
    press(tab, "Show the edits")
    expect(tab.locator("#messages")).to_contain_text("Add the files under “The delivered files”")
    drop(tab, "inputs", written(tmp_path / "cut &amp; off.mqxliff", delivery(3)[:400]))
    expect(tab.locator("#doubts")).to_contain_text("cut &amp; off.mqxliff: ")
    assert audit(tab, axe) == []
    press(tab, "Show the edits")
    expect(tab.locator("#messages")).to_contain_text("cut &amp; off.mqxliff: ")
    expect(visible(tab, ".error")).to_have_count(1)
    tab.locator("#messages button").first.click()
    drop(tab, "inputs", written(tmp_path / "a.mqxliff", delivery(3)))
    fold, speed = visible(tab, ".more > summary"), tab.locator("#edits-baseline_wph")
    fold.click()
    speed.fill("fast")
    fold.click()
    press(tab, "Show the edits")
    tab.locator("#messages").get_by_role("button", name="Words an hour").click()
    expect(speed).to_be_focused()
    speed.fill("600")
    speed.press("Enter")
    # 3 words in 9 seconds are 1,200 an hour.
    expect(tab.frame_locator("iframe").locator("body")).to_contain_text("100% faster")


def test_reload_and_quit_ask_first(start, chromium):
    own, asked = start(), []
    with chromium.new_context() as context:
        tab = context.new_page()
        tab.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
        tab.goto(f"{own.url}#bill")
        tab.get_by_label("Full rate", exact=True).click()
        tab.keyboard.type("0.1")
        with tab.expect_event("dialog"):
            tab.evaluate("setTimeout(() => location.reload())")
        assert asked == ["beforeunload"]
        press(tab, "Quit")
        press(tab, "Keep working")
        expect(tab.get_by_label("Full rate", exact=True)).to_have_value("0.1")
        press(tab, "Quit")
        press(tab, "Quit now")
        expect(tab.locator("#stopped")).to_be_visible()
    assert own.process.wait(30) == 0
