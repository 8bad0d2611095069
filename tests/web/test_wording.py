"""The page words notices from their templates and kinds, and leaves the user's names alone."""

import pytest

from tests.web.client import TEN_CENTS, delivery
from xliffeval.notices import File, Notice, about
from xliffeval.report.redact import redact
from xliffeval.result import Result
from xliffeval.web.wording import worded


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Pass the files as they were sent out, with --before.", "Add “The files as sent out”."),
        ("Or pass --vendor NAME.", "Or use “One vendor for everything”."),
        ("Use --vendor-from folder.", "Use “Find each vendor” (by their folder)."),
        ("Try --column id=HEADER.", "Try id=HEADER under “Your table's headers”."),
        ("`xliffeval check` lists them.", "“Check quality” lists them."),
    ],
)
def test_options_and_commands_get_their_titles(typed, shown):
    assert worded("bill", Notice("usage", typed)) == shown
    assert worded("bill", about("a.xlf", typed)) == f"a.xlf: {shown}"


def test_a_worded_notice_can_still_be_redacted():
    notice = Notice("held", "{file} is held. Use --pay-held.", file=File("a --quote.xlf"))
    result = Result("Bill", [worded("bill", notice)])
    assert result.findings == ["a --quote.xlf is held. Use “Pay the held drafts”."]
    assert redact(result, anonymize=True).findings == ["file-1 is held. Use “Pay the held drafts”."]


def test_a_file_s_name_is_neither_reworded_nor_taken_for_advice(site):
    name = "the rates file --pay-held.mqxliff"
    site.drop({"a.mqxliff": delivery(2), name: delivery(2)[:300]})
    (error,) = (m for m in site.run("bill", TEN_CENTS)["messages"] if m["level"] == "error")
    assert error["text"].startswith(f"{name}: ")
    assert [step["action"] for step in error["steps"]] == ["remove"]


def test_a_source_without_spaces_leads_to_the_form_and_names_no_key_of_a_file(site):
    site.drop({"a.mqxliff": delivery(1, word="猫猫猫猫").replace(b'e="en', b'e="zh', 1)})
    (error,) = site.run("bill", TEN_CENTS)["messages"]
    assert '"characters" (4 words' in error["text"]
    assert error["text"].endswith("Choose under “Chinese and Japanese words”.")
    assert "_" not in error["text"]


def test_a_refusal_to_save_the_rates_names_the_form(site):
    answer = site.ask("saved/rates.toml", "POST", json=[{"bands": [["", "30"]]}])
    assert answer.text == "“Rates” has a percentage without its range."


def test_a_missing_rate_leads_to_the_form(site):
    site.drop({"a.mqxliff": delivery(2)})
    (error,) = site.run("bill", [{"currency": "EUR", "bands": [["mt", "70"]]}])["messages"]
    assert error["text"].endswith(". Set one in “Rates”.")
    assert [step["name"] for step in error["steps"]] == ["rates"]
