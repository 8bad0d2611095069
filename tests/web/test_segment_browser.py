"""The HTML report in Chromium."""

import polars as pl
import pytest
from playwright.sync_api import expect

import xliffeval
from tests.report.results import MARKUP, with_everywhere
from xliffeval.result import Result
from xliffeval.segment import Segment, to_table
from xliffeval.text import Tag

BOLD = Tag("open", "<b>"), Tag("close", "</b>")


@pytest.fixture
def show(tab, tmp_path):
    def open_report(result, **redaction):
        if isinstance(result, pl.DataFrame):
            result = Result("Title", working=result)
        xliffeval.save(result, tmp_path / "report.html", **redaction)
        tab.goto((tmp_path / "report.html").as_uri())

    return open_report


def test_search_filters_and_sorting(show, tab):
    show(
        to_table(
            [
                Segment(
                    "9", source="Red car", suggestion="a", target="a", translator="x", seconds=10
                ),
                Segment("10", source=["Red ", BOLD[0], "cart", BOLD[1]], translator="y", seconds=9),
                Segment("11", source="Blue", suggestion="a", target="Ärger"),
            ]
        )
    )
    ids, clear = tab.locator("#rows .id"), tab.get_by_role("button", name="Clear").click
    for query, found in [("red CAR", ["9", "10"]), ("ärg", ["11"]), ("11", ["11"]), (".*", [])]:
        tab.fill("#search", query)
        expect(ids).to_have_text(found)
    expect(tab.locator("#count")).to_have_text("No match in 3 segments")
    clear()
    for control, choice, found in [
        ("[name=filter-translator]", "y", ["10"]),
        ("[name=filter-translator]", "(none)", ["11"]),
        ("#edited", "Edited", ["11"]),
        ("#edited", "Unedited", ["9"]),
        ("#sort", "Id", ["9", "10", "11"]),
        ("#sort", "Seconds", ["10", "9", "11"]),
    ]:
        clear()
        tab.select_option(control, label=choice)
        expect(ids).to_have_text(found)
    tab.select_option("#order", label="Highest first")
    expect(ids).to_have_text(["9", "10", "11"])
    tab.get_by_text("More filters").click()
    tab.fill("#most", "9.5")
    expect(ids).to_have_text(["10"])
    expect(tab.locator("#count")).to_have_text("1–1 of 1 found in 3 segments")


def test_changes_are_highlighted_and_tags_are_chips(show, tab):
    tagged = ["Press ", BOLD[0], "Start", BOLD[1], " at {1} quickly"]
    rows = [
        Segment(suggestion="Press Start at {1} now", target=tagged),
        Segment(source="No tag {1}", suggestion="私は猫です", target="私は犬です"),
    ]
    show(to_table(rows))
    expect(tab.locator("#rows del")).to_have_text(["now", "猫"])
    expect(tab.locator("#rows ins")).to_have_text(["1", "2", "quickly", "犬"])
    expect(tab.locator("#rows .target").first).to_have_text("Press 1Start2 at {1} quickly")
    assert tab.locator("#rows .tag").evaluate_all("all => all.map(e => e.title)") == ["<b>", "</b>"]


def test_each_text_has_its_own_direction_and_language(show, tab):
    rows = [
        Segment(source="Open Windows", target="Microsoft Windows افتح", target_lang="ar-EG"),
        Segment(source="שלום עולם", target="直", target_lang="ja"),
    ]
    show(to_table(rows))
    looks = tab.locator("#rows p").evaluate_all("all => all.map(p => `${p.dir} ${p.lang}`)")
    assert looks == ["ltr ", "rtl ar-EG", "rtl ", "ltr ja"]


def test_markup_stays_text(show, tab):
    show(with_everywhere(MARKUP))
    tab.locator("#rows summary").first.click()
    expect(tab.locator("#rows dd").first).to_have_text(MARKUP)
    expect(tab.locator("#rows .target").first).to_have_text(f"{MARKUP} x")
    assert (tab.title(), tab.locator("img").count()) == (MARKUP, 0)


def test_the_last_of_100_000_segments_can_be_reached(show, tab):
    show(pl.select(source=pl.format("line {}.", pl.int_range(100_000))))
    expect(tab.locator("#count")).to_have_text("1–50 of 100,000 segments")
    tab.get_by_role("button", name="Next").last.click()
    expect(tab.locator("#rows .source").first).to_have_text("line 50.")
    tab.fill("#page", "9999")
    tab.press("#page", "Enter")
    expect(tab.locator("#rows .source").last).to_have_text("line 99999.")
    tab.fill("#search", "e 77777.")
    expect(tab.locator("#rows .source")).to_have_text(["line 77777."])


@pytest.mark.parametrize("no_text", [False, True])
def test_the_sample_fits_a_phone_and_a_sheet_of_paper(show, tab, samples, no_text):
    show(xliffeval.analyze(samples / "study"), no_text=no_text)
    expect(tab.locator("#rows > li")).to_have_count(50)
    for media, width in [("screen", 340), ("print", 688)]:
        tab.emulate_media(media=media)
        tab.set_viewport_size({"width": width, "height": 700})
        assert tab.evaluate("document.documentElement.scrollWidth") == width
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(tab.locator("#table-steps table")).to_be_visible()


def test_a_revision_stands_beside_the_suggestion_and_the_post_edit(show, tab):
    rows = {
        "suggestion": ["Open the pot now", "Shut it please now"],
        "target": ["Open the lid now", "Shut it now"],
        "reviewed_target": ["Lift the lid", None],
        "stage": ["translation", "revision"],
    }
    show(pl.DataFrame(rows))
    expect(tab.locator(".heads div")).to_have_count(3)
    expect(tab.locator("#rows .target")).to_have_text(["Open the lid now", "Shut it please now"])
    expect(tab.locator("#rows .target ins")).to_have_text(["lid"])
    expect(tab.locator(".reviewed_target del")).to_have_text(["Open", "now", "please"])
    expect(tab.locator(".reviewed_target ins")).to_have_text(["Lift"])


def test_a_deleted_suggestion_and_an_added_line_break_are_marked(show, tab):
    rows = {"suggestion": ["a b", "c d", "e"], "target": [None, "c\nd", None]}
    show(pl.DataFrame(rows | {"status": ["confirmed", "confirmed", "untranslated"]}))
    expect(tab.locator("#rows del")).to_have_text(["a b"])
    expect(tab.locator("#rows .none")).to_have_text(["(all deleted)", "–"])
    expect(tab.locator("#rows ins .sign")).to_have_attribute("data-sign", "↵")
    tab.select_option("#edited", label="Edited")
    expect(tab.locator("#rows > li")).to_have_count(2)


def test_a_row_that_was_confirmed_without_text_shows_its_suggestion_as_deleted(show, tab, tmp_path):
    rows = "source,suggestion,target,status\nA,a,b,confirmed\nC,c,,confirmed\nD,d,,untranslated\n"
    (tmp_path / "job.csv").write_text(rows, "utf-8")
    show(xliffeval.analyze(tmp_path / "job.csv"))
    expect(tab.locator("#rows del")).to_have_text(["a", "c"])
    expect(tab.locator("#rows .none")).to_have_text(["(all deleted)", "–"])


def test_marked_passages_are_highlighted_only_where_the_result_has_them(show, tab):
    rows = pl.DataFrame({"target": ["a <v>b c</v> d"]})
    show(Result("Title", working=rows, spans=("<v>", "</v>")))
    tab.fill("#search", "a b")
    expect(tab.locator("#rows .target")).to_have_text("a b c d")
    expect(tab.locator("#rows mark")).to_have_text("b c")
    tab.fill("#search", "")
    show(rows)
    expect(tab.locator("#rows .target")).to_have_text("a <v>b c</v> d")


def test_a_selection_says_what_it_is_marks_what_is_left_out_and_survives_back(show, tab):
    rows = {"translator": ["x", "x", "x", "y"], "words": [2.0, 3.0, 40.0, 500.0]}
    show(pl.DataFrame(rows | {"excluded": [None, "untimed", "locked", None]}))
    tab.select_option("[name=filter-translator]", label="x")
    tab.goto("data:text/html,elsewhere")
    tab.go_back()
    expect(tab.locator("[name=filter-translator] :checked")).to_have_text("x")
    expect(tab.locator("#rows .translator")).to_have_text(["x"] * 3)
    expect(tab.locator("#rows .left-out .excluded")).to_have_text(["Left out: locked"])
    tab.emulate_media(media="print")
    expect(tab.get_by_text("Translator: x")).to_be_visible()
    expect(tab.locator("#sums")).to_have_text(
        "In all: 2 segments · 5 words, and 1 segment left out"
    )


@pytest.fixture
def bill(samples):
    folder = samples / "pricing"
    rates, sent = folder / "agency-rates.toml", folder / "sent"
    return xliffeval.price(folder / "deliveries", rates=rates, before=sent, vendor_from="folder")


def test_each_line_of_a_bill_leads_to_segments_that_add_up_to_it(show, tab, bill):
    show(bill)
    tab.locator("#table-lines summary").click()
    lines = [line for line in bill["lines"] if line["segments"]]
    links = tab.locator("#table-lines a")
    expect(links).to_have_count(len(lines))
    for link, line in zip(links.all(), lines, strict=True):
        link.click()
        expect(tab.locator("#rows > li")).to_have_count(line["segments"])
        expect(tab.locator("#sums")).to_contain_text(f"words · {line['amount']} EUR")
        expect(tab.locator("#chosen")).to_contain_text(line["vendor"])
    tab.get_by_role("button", name="Clear").click()
    # 14 × 0.12 × 80% is 1.344, and 9 more words make the line 2.21 rather than 1.34 + 0.86.
    shared_cent = "14 words × 0.12 × 80% = 1.35 EUR (with +0.01 from rounding the line)"
    expect(tab.get_by_text(shared_cent)).to_be_visible()
    expect(tab.locator("#rows .excluded").first).to_have_text("Not paid on this bill: locked")


def test_a_bills_amounts_are_on_a_phones_screen(show, tab, bill):
    tab.set_viewport_size({"width": 340, "height": 700})
    show(bill)
    tab.locator("#table-lines summary").click()
    edges = "all => all.map((cell) => cell.getBoundingClientRect().right)"
    assert 300 < max(tab.locator("#total, td.amount").evaluate_all(edges)) <= 340
