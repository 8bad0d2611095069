import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xliffeval
from tests.memoq_files import unit, write
from xliffeval.checks.names import OF_THE_TEXT
from xliffeval.checks.problems import count_problems, find_problems
from xliffeval.checks.terms import ENTRIES
from xliffeval.intake.batch import collect
from xliffeval.settings import Settings


def listed(result):
    return [(row["id"], row["check"], row["in_suggestion"]) for row in result["problems"]]


@pytest.fixture
def check(tmp_path):
    def run(rows, header="source,suggestion,target", **options):
        lines = (f"{number},{row}\n" for number, row in enumerate(rows, 1))
        (tmp_path / "job.csv").write_text(f"id,{header}\n{''.join(lines)}", "utf-8")
        return xliffeval.check(tmp_path / "job.csv", **options)

    return run


def test_the_sample_has_one_fault_of_each_kind(cli, samples):
    options = "--glossary", samples / "check/glossary.csv", "--by", "month", "-o", "rows.csv"
    result = json.loads(cli("check", samples / "check/deliveries.csv", *options, "--json").stdout)
    assert listed(result) == [
        ("11", "numbers", True),
        ("16", "tags", True),
        ("17", "untranslated", None),
        ("13", "unedited fuzzy", True),
        ("12", "glossary", True),
        ("9", "inconsistent", False),
    ]
    assert [(row["words"], row["per_1000"], row["in_suggestion"]) for row in result["vendors"]] == [
        (63, 1000 / 63, 0),
        (68, 5000 / 68, 4),
    ]
    assert [(row["month"], row["problems"]) for row in result["groups"]] == [
        ("2026-03", 0),
        ("2026-04", 1),
        ("2026-03", 3),
        ("2026-04", 2),
    ]
    assert result["findings"][0].startswith("6 of 20 segments have a problem")
    assert "Beta Language" in result["findings"][2]
    assert pl.read_csv("rows.csv")["problem_details"][10] == "35 became 53"


def test_only_finished_work_is_checked_and_counted(tmp_path):
    wrong = "Use 35 Nm.", "Nimm 53 Nm."
    units = [
        unit(1, *wrong, suggestion=wrong[1]),
        unit(2, *wrong, suggestion=wrong[1], status="MachineTranslated"),
        unit(3, *wrong, locked=True),
        unit(4, "Press <b>Go</b>.", "Los drücken.", suggestion="<b>Los</b> drücken."),
        unit(5, "Wait here.", "Hier warten."),
    ]
    path = write(tmp_path / "job.mqxliff", units, "manual.docx")
    result = xliffeval.check(path)
    assert listed(result) == [("1", "numbers", True), ("4", "tags", False)]
    assert result["vendors"][0]["per_1000"] == 2000 / 7
    table = collect(path, Settings()).table
    assert count_problems(table, (), Settings(), []).to_list() == [1, None, None, 1, 0]


def test_a_fault_was_left_only_if_the_suggestion_had_the_same_one(check):
    rows = ["Use 35,Nimm 30,Nimm 53", "Take 3 or 8,Nimm 4 oder 9,Nimm 3 oder 9", "Add 7,,Plus 9"]
    assert [left for *_, left in listed(check(rows))] == [False, True, None]
    assert check(rows[2:])["vendors"][0]["in_suggestion"] is None


def test_the_job_shows_which_single_words_are_no_names(check):
    rows = ["Cancel,,Cancel", "Filter,,Filter", "Acme,,Acme"]
    rows.append("You can cancel the filter at Acme,,Sie können den Filter bei Acme abbestellen")
    assert listed(check(rows)) == [("1", "untranslated", None)]


def test_the_reviewers_text_is_what_was_delivered(check):
    rows = ["Use 35,Nimm 53,Nimm 35", "Add 7,Plus 7,Plus 9"]
    assert listed(check(rows, "source,target,reviewed_target")) == [("2", "numbers", None)]


def test_translator_and_reviser_each_answer_for_their_own_text(tmp_path):
    sources = [
        "Use 35 Nm.",
        "Add 7 drops.",
        "Wait 12 days.",
        *(f"Line {n} here." for n in "abcdef"),
    ]
    rest = [f"Zeile {n} hier." for n in "abcdef"]
    versions = {
        "ann": (["Nimm 53 Nm.", "Plus 7 Tropfen.", "Warte 21 Tage.", *rest], "ManuallyConfirmed"),
        "rex": (["Nimm 35 Nm.", "Plus 9 Tropfen.", "Warte 21 Tage.", *rest], "Proofread"),
    }
    for vendor, (targets, status) in versions.items():
        texts = enumerate(zip(sources, targets, strict=True), 1)
        units = [unit(number, *pair, status=status) for number, pair in texts]
        write(tmp_path / vendor / "job.mqxliff", units, "manual.docx")
    result = xliffeval.check(tmp_path, vendor_from="folder")
    assert [(p["vendor"], p["stage"], p["id"], p["in_suggestion"]) for p in result["problems"]] == [
        ("ann", "translation", "1", None),
        ("ann", "translation", "3", None),
        ("rex", "revision", "2", False),
        ("rex", "revision", "3", True),
    ]


def test_a_fuzzy_match_needs_an_edit_unless_only_its_formatting_differed(check):
    rows = [f"Text {n},Satz {n},Satz {n},tm,{n}" for n in (75, 98, 99, 100)]
    rows += [
        "A cat,Ein Hund,Eine Katze,tm,75",
        "A cow,Eine Kuh,Eine Kuh,mt,",
        "A hen,,Ein Huhn,tm,80",
    ]
    result = check(rows, "source,suggestion,target,origin,match")
    assert [id for id, *_ in listed(result)] == ["1", "2"]
    assert any("1 fuzzy match offered" in finding for finding in result.findings)


def test_the_rarer_translation_of_a_source_is_the_inconsistent_one(check):
    rows = ["Shut it,Zumachen,a", "Shut it,Schließen,a", "Shut it,schließen ,a", "Shut it,Zu,b"]
    rows += ["Open,Offen,a", "Open,Öffnen,a"]
    assert listed(check(rows, "source,target,vendor")) == [("1", "inconsistent", None)]


def test_translators_in_a_test_need_not_agree(check):
    rows = [f"Line {n},{word} {n},{word},acme" for word in ("Zeile", "Reihe") for n in range(10)]
    header = "source,target,translator,vendor"
    assert listed(check([*rows, "Line 1,Linie 1,Reihe,acme"], header)) == [
        ("21", "inconsistent", None)
    ]


def test_a_check_that_did_not_run_has_no_count(check):
    result = check(["Use 35,,Nimm 53"], skip="numbers")
    assert result.findings[0] == "No problem was found in 1 segment."
    assert [result["vendors"][0][key] for key in ("numbers", "glossary", "tags")] == [None, None, 0]


def test_a_job_without_translations_is_an_error(check):
    with pytest.raises(xliffeval.InputError, match="no finished translation"):
        check(["Use 35"], "source")


PIECES = [
    "1,500",
    "3.5",
    " 12 ",
    "31.12.",
    "6 pm",
    "<b>",
    "</b>",
    "{",
    "}",
    "%s",
    "½",
    "٣",
    "万",
    "月",
]
PIECES += ["pump", " the pump is on ", "Pumpe", "“", "-", "\n", " ", "9" * 40, "°F", "é", "\0"]
texts = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)
languages = st.sampled_from([None, "en", "de-CH", "ja", "sr-Latn-RS", "x-klingon", "qaa"])


@settings(max_examples=25)
@given(st.lists(st.tuples(texts, texts, texts), min_size=1, max_size=8), languages, languages)
def test_any_text_gets_an_answer_and_an_unedited_fault_was_left(rows, source_lang, target_lang):
    table = pl.DataFrame(rows, ["source", "suggestion", "target"], orient="row").with_columns(
        source_lang=pl.lit(source_lang, pl.String),
        target_lang=pl.lit(target_lang, pl.String),
        tags=pl.lit(None, pl.String),
    )
    terms = pl.DataFrame([("pump", "Pumpe", False), (None, "é", True)], ENTRIES, orient="row")
    glossary = {(source_lang, target_lang): terms}
    checks = [*OF_THE_TEXT, "glossary"]
    assert find_problems(table, checks, glossary)["in_suggestion"].null_count() == 0
    unedited = find_problems(table.with_columns(suggestion="target"), checks, glossary)
    assert unedited["in_suggestion"].all()


def test_translators_without_a_vendor_are_rated_apart_and_faults_come_first(tmp_path):
    rows = pl.DataFrame(
        {
            "translator": ["anna", "anna", "ben"],
            "source": ["Use 35 Nm now.", "Do not open the housing.", "Close the lid."],
            "suggestion": ["Nimm 53 Nm.", "Do not open the housing.", "Deckel schließen."],
            "source_lang": "en",
            "target_lang": "de",
        }
    )
    rows.with_columns(target="suggestion").write_csv(tmp_path / "rows.csv")
    result = xliffeval.check(tmp_path / "rows.csv")
    rates = [(row["vendor"], row["problems"]) for row in result.to_dict()["vendors"]]
    assert rates == [("anna", 2), ("ben", 0)]
    assert [said.kind for said in result.findings[1:4]] == ["numbers", "untranslated", "left in"]
