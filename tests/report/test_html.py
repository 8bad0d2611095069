import json
from decimal import Decimal

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml.html import fromstring

from tests.report.results import MARKUP, charted, with_everywhere, written
from xliffeval.columns import COLUMNS, Column, columns_for
from xliffeval.report import html
from xliffeval.report.html import browser, tables
from xliffeval.report.scale import Scale
from xliffeval.result import Mark, Result, Table, tabulate


def page(result):
    return fromstring(written(html, result).decode())


def percent(element, name):
    return float(element.get(name).removesuffix("%"))


def segment_data(document):
    layout, *blocks = (json.loads(s.text) for s in document.xpath("//*[@id='segments']/script"))
    return {
        column["key"]: column | block
        for column, block in zip(layout["columns"], blocks, strict=True)
    }


def test_the_sample_report_has_its_parts_in_order(cli, samples, tmp_path):
    assert cli("analyze", samples / "study", "-o", "report.html").exit_code == 0
    document = fromstring((tmp_path / "report.html").read_text("utf-8"))
    parts = ["findings", "charts", "tables", "further", "method", "segments"]
    assert document.xpath("//section/@id") == parts
    assert len(document.xpath("//figure")) >= 6
    assert document.xpath("//*[@id='table-excluded']//td")
    assert document.xpath("//text[@class='threshold']")
    assert "outliers:0.2:40" in document.get_element_by_id("signature").text
    for key in ("gain", "fms", "ter", "bleu", "chrf"):
        assert COLUMNS[key].help in document.xpath("//*[@id='table-bands']//dd/text()")


def test_the_file_needs_nothing_else_and_may_load_nothing():
    document = page(with_everywhere("text"))
    assert all(link.startswith(("#", "data:")) for link in document.xpath("//@href | //@src"))
    (policy,) = document.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy


def test_markup_stays_text():
    document = page(with_everywhere(MARKUP))
    assert not document.xpath("//img | //comment()")
    assert document.xpath("//h1/text()") == [MARKUP]
    assert segment_data(document)["source"]["cells"] == [MARKUP, "b"]


def test_failures_come_before_the_findings():
    document = page(Result("Title", ["All is well."], failures=[f"{n}.xlf: cut" for n in range(9)]))
    assert document.xpath("//section/@id") == ["failures", "findings"]
    assert len(document.xpath("//*[@id='failures']//li")) == 9


def test_a_bare_result_has_no_empty_sections():
    empty = charted("bars", [{"translator": None}])
    empty.working = pl.DataFrame({"source": []})
    assert page(empty).xpath("//section") == []


def test_bars_start_at_zero_and_are_as_long_as_their_values():
    rows = [{"translator": "a", "gain": 30}, {"translator": "b", "gain": -10}, {"translator": "c"}]
    bars = page(charted("bars", rows)).xpath("//figure//rect")
    assert [(percent(bar, "x"), percent(bar, "width")) for bar in bars] == [(25, 75), (0, 25)]


def test_an_interval_spans_its_ends_and_the_axis_reaches_the_mark():
    rows = [{"translator": "a", "gain": 20, "low": 10, "high": 40}]
    document = page(charted("intervals", rows, low="low", high="high", marks=[Mark("y", 0)]))
    (line,), (dot,) = document.xpath("//line[@class='interval']"), document.xpath("//circle")
    assert [percent(line, "x1"), percent(dot, "cx"), percent(line, "x2")] == [25, 50, 100]


def test_a_threshold_passes_through_the_point_at_its_score():
    rows = [{"fms": score, "gain": score - 70} for score in (35, 70, 100)]
    document = page(charted("lines", rows, x="fms", marks=[Mark("x", 70, "here")]))
    assert document.xpath("//line[@class='threshold']/@x1") == document.xpath("//circle/@cx")[1:2]


def test_a_line_at_the_top_has_its_label_clear_of_a_thresholds():
    rows = [{"fms": score, "gain": gain} for score, gain in [(0, 90), (50, 90), (100, 90)]]
    marks = [Mark("y", 99, "ceiling"), Mark("y", 0), Mark("x", 90, "here")]
    document = page(charted("lines", rows, x="fms", marks=marks))
    (below,) = document.xpath("//text[.='ceiling']/@dy")
    assert float(below) > 0


def test_a_histogram_stacks_its_series():
    rows = [{"fms": 5, "band": "mt", "wph": 3}, {"fms": 5, "band": "tm", "wph": 1}]
    bars = page(charted("histogram", rows, x="fms", y=["wph"], series="band")).xpath("//rect")
    assert [(percent(bar, "y"), percent(bar, "height")) for bar in bars] == [(25, 75), (0, 25)]


def test_a_chart_of_hundreds_of_people_says_what_it_leaves_to_the_table():
    document = page(charted("bars", [{"translator": f"t{n}", "gain": n} for n in range(400)]))
    assert "first 60 of 400 values" in document.xpath("//figure")[0].text_content()
    assert len(document.xpath("//tbody/tr")) == 400


@given(st.lists(st.integers(-(10**11), 10**11).map(lambda n: n / 1000), min_size=1, max_size=4))
def test_an_axis_holds_all_its_values(values):
    scale = Scale(values, COLUMNS["gain"])
    assert all(0 <= scale(value) <= 100 for value in values)
    assert 2 <= len({label for _, label in scale.ticks}) == len(scale.ticks) <= 8


def test_rows_past_a_limit_are_counted_not_dropped_in_silence(monkeypatch):
    monkeypatch.setattr(browser, "MAX_SEGMENTS", 2)
    monkeypatch.setattr(tables, "MAX_ROWS", 1)
    rows = pl.DataFrame({"id": ["a", "b", "c"]})
    result = Result("Title", tables=[tabulate("ids", "Ids", columns_for("id"), rows)], working=rows)
    text = page(result).text_content()
    assert "first 2 of 3 segments" in text
    assert "first 1 of 3 rows" in text


def test_a_row_is_headed_by_the_columns_of_its_own_command():
    rows = pl.DataFrame({"domain": ["a"], "criterion": "fluency", "score": 4, "words": 9.0})
    data = segment_data(page(Result("Title", working=rows)))
    assert [key for key in data if data[key]["headline"]] == ["words", "criterion", "score"]


@pytest.mark.parametrize(
    ("values", "cells", "labels"),
    [
        ([Decimal("0.07"), None], [0.07, None], None),
        ([float("nan"), 1.5], [None, 1.5], None),
        ([2**60, 1], [1, 0], ["1", "1152921504606846976"]),
        ([True, None], [0, None], ["yes"]),
        ([[1], [2]], [0, 1], ["[1]", "[2]"]),
    ],
)
def test_any_column_reaches_the_segment_browser(values, cells, labels):
    segments = pl.DataFrame({"own": values, "_working": 1, "target": None})
    data = segment_data(page(Result("Title", working=segments)))
    assert list(data) == ["own"]
    assert (data["own"]["cells"], data["own"].get("labels")) == (cells, labels)


def test_a_table_marks_the_differences_between_two_texts():
    columns = [Column(key, key, "text") for key in ("before", "after")]
    rows = [{"before": "a <b> c", "after": "a <i> c d"}, {"before": "e", "after": None}]
    table = Table("t", "T", columns, rows, compared=("before", "after"))
    document = page(Result("Title", tables=[table]))
    assert (document.xpath("//del/text()"), document.xpath("//ins/text()")) == (["b"], ["i", "d"])
