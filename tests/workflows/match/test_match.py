import json

import polars as pl
import pytest

import xliffeval
from tests import memoq_files
from tests.cat_files import write_job, write_tm
from xliffeval.errors import InputError, UsageError

TEN = "one two three four five six seven eight nine ten"


@pytest.fixture
def matched(tmp_path):
    def run(sources, *entries, languages=("en", "de"), **options):
        job = write_job(tmp_path / "job.xlf", sources, languages=languages)
        tm = write_tm(tmp_path / "tm.tmx", *entries) if entries else ()
        return xliffeval.match(job, tm=tm, **options)

    return run


def test_the_formula(matched):
    cases = [
        (TEN, TEN, 100),
        ("Press <b>Start</b>.", "Press <b>Start</b>.", 100),
        ("Caf\u00e9 cr\u00e8me ", "Cafe\u0301 cre\u0300me", 100),
        ("* * *", "* * *", 100),
        ("Close <b>lid</b>.", "Close <i>lid</i>.", 99),
        ("Turn <b>left</b> here", "Turn left <b>here</b>", 99),
        ("Wait <b>now</b>", "Wait now", 99),
        ("Open the valve.", "open the valve", 99),
        ("Mind  gap", "Mind gap", 99),
        ("a b c d e f g h i j", "a b c d e f g h i X", 90),
        ("k l m n o p", "k l m n o p q", 85),
        ("Torque 3.5 Nm", "Torque 35 Nm", 66),
        ("请关闭电源。", "请打开电源！", 60),
        ("r s t", "r X Y", None),
        ("- - -", "+ + +", None),
    ]
    result = matched([case[0] for case in cases], *((case[1], "Ziel") for case in cases))
    assert result.segments["tm_match"].to_list() == [case[2] for case in cases]


def test_bands_with_repetitions_and_internal_fuzzies(matched):
    new, similar = "a b c d e", "a b c d X"
    sources = [TEN, TEN, TEN.replace("ten", "X"), new, new, similar, similar, "k l"]
    result = matched(sources, (TEN, "Zehn"))
    assert [
        (r["band"], r["segments"], r["words"], r["internal_words"]) for r in result["bands"]
    ] == [
        ("100", 2, 20, 0),
        ("85-94", 1, 10, 0),
        ("75-84", 1, 5, 5),
        ("repetition", 2, 10, 0),
        ("scratch", 2, 7, 0),
    ]
    assert result.segments["suggestion"].to_list() == ["Zehn"] * 3 + [None] * 5
    plain = matched(sources, (TEN, "Zehn"), internal=False, repetitions="off", min_match=95)
    assert plain.segments["band"].to_list() == ["100"] * 2 + ["scratch"] * 6


def test_internal_fuzzies_cross_files_only_when_repetitions_do(tmp_path):
    write_job(tmp_path / "a.xlf", [TEN])
    write_job(tmp_path / "b.xlf", [TEN + " more"])
    assert xliffeval.match(tmp_path).segments["match"].to_list() == [None, None]
    assert xliffeval.match(tmp_path, repetitions="job").segments["match"].to_list() == [None, 90]


def test_ties_go_to_the_nearest_spelling_then_the_first_tm_then_the_newest(tmp_path):
    job = write_job(tmp_path / "job.xlf", ["Open the red valves", "Stop"])
    first = write_tm(
        tmp_path / "first.tmx",
        ("Open the red door", "Tür"),
        {"en": "Stop", "de": "Neu", "date": "20250101"},
        {"en": "Stop", "de": "Alt", "date": "20200101"},
    )
    newest = {"en": "Stop", "de": "Anders", "date": "20260101"}
    second = write_tm(tmp_path / "second.tmx", ("Open the red valve", "Ventil"), newest)
    rows = xliffeval.match(job, tm=[first, second]).segments
    assert rows.select("suggestion", "tm").rows() == [
        ("Ventil", "second.tmx"),
        ("Neu", "first.tmx"),
    ]


def test_the_suggestion_gets_the_segments_own_tags(matched):
    rows = matched(["Press <b>Start</b>"], ("Press <i>Start</i>", "<i>Start</i> drücken")).segments
    assert rows.select("source", "suggestion").row(0) == (
        "Press {1}Start{2}",
        "{1}Start{2} drücken",
    )


def test_other_pairs_are_not_used_and_reversed_entries_are_turned(matched):
    result = matched(
        ["Gift", "Hat", "Rock"],
        {"en": "Gift", "fr": "Cadeau"},
        {"de": "Gift", "en": "Poison"},
        {"de-DE": "Hut", "EN-us": "Hat"},
    )
    assert result.segments["suggestion"].to_list() == [None, "Hut", None]
    assert "1 entry of another language pair" in result.warnings[0]


def test_a_multilingual_tm_serves_each_language_of_the_job(tmp_path):
    for code in ("de", "fr"):
        write_job(tmp_path / f"{code}.xlf", ["Hat"], languages=("en", code))
    tm = write_tm(tmp_path / "tm.tmx", {"fr": "Chapeau", "en": "Hat", "de": "Hut"})
    result = xliffeval.match(tmp_path, tm=tm)
    assert result.segments["suggestion"].to_list() == ["Hut", "Chapeau"]
    assert not result.warnings


def test_a_reversed_table_serves_as_tm(tmp_path):
    tm = tmp_path / "tm.csv"
    tm.write_text("source_lang,target_lang,source,target\nde,en,Hut,Hat\n")
    job = write_job(tmp_path / "job.xlf", ["Hat"])
    assert xliffeval.match(job, tm=tm).segments["suggestion"].to_list() == ["Hut"]


def test_a_tm_that_cannot_serve_is_an_error(matched, tmp_path):
    with pytest.raises(InputError, match=r"(?s)en > de.*tm\.tmx holds en > fr"):
        matched(["Hat"], {"en": "Hat", "fr": "Chapeau"})
    (tmp_path / "cut.tmx").write_text('<tmx version="1.4"><body><tu>')
    for name in ("cut.tmx", "absent.tmx"):
        with pytest.raises(InputError, match=name):
            xliffeval.match(tmp_path / "job.xlf", tm=tmp_path / name)


def test_a_job_without_languages_cannot_choose_between_pairs(tmp_path):
    job = tmp_path / "job.csv"
    job.write_text("id,source\n1,Hat\n")
    tm = write_tm(tmp_path / "tm.tmx", ("Hat", "Hut"), {"en": "Hat", "fr": "Chapeau"})
    with pytest.raises(UsageError, match="--target-lang"):
        xliffeval.match(job, tm=tm)
    assert xliffeval.match(job, tm=tm, target_lang="fr").segments["suggestion"][0] == "Chapeau"


def test_a_delivery_is_analysed_by_its_sources_alone(tmp_path):
    units = [
        memoq_files.unit(1, TEN, "Zehn", 20, "a", suggestion="MT"),
        memoq_files.unit(2, "New text", "Neu", 9, "a"),
        memoq_files.unit(3, "Locked text", locked=True),
    ]
    delivery = memoq_files.write(tmp_path / "done.mqxliff", units)
    result = xliffeval.match(delivery, tm=write_tm(tmp_path / "tm.tmx", (TEN, "Zehn")))
    assert [(row["band"], row["words"]) for row in result["bands"]] == [("100", 10), ("scratch", 2)]
    assert result.segments["seconds"].count() == result.segments["target"].count() == 0
    assert "own translation of 1 segment" in result.warnings[0]


def test_rows_go_into_a_quote_with_the_same_bands(cli, tmp_path):
    write_job(tmp_path / "job/a.xlf", [TEN, TEN, "a b c d e", "a b c d X"])
    write_job(tmp_path / "job/b.xlf", ["k l"], ["a b c d e", TEN + " more"])
    write_tm(tmp_path / "tm.tmx", (TEN, "Zehn"))
    (tmp_path / "rates.toml").write_text(
        'currency = "EUR"\nper_word = 1\n[bands]\n100 = 10\n85-94 = 50\n75-84 = 80\nrepetition = 20'
    )
    analysis = cli("match", "job", "--tm", "tm.tmx", "--repetitions", "job", "-o", "rows.csv")
    assert analysis.exit_code == 0
    quote = json.loads(
        cli("price", "rows.csv", "--quote", "--rates", "rates.toml", "--json").stdout
    )
    assert float(quote["totals"][0]["amount"]) == 20 * 0.1 + 11 * 0.5 + 5 * 0.8 + 5 * 0.2 + 7


def test_outputs_spare_the_tm_and_hide_text(cli, tmp_path):
    write_job(tmp_path / "job.xlf", ["Secret"])
    (tmp_path / "tm.csv").write_text("source,target\nSecret,Geheim\n")
    assert cli("match", "job.xlf", "--tm", "tm.csv", "-o", "tm.csv").exit_code == 2
    cli("match", "job.xlf", "--tm", "tm.csv", "--no-text", "-o", "rows.parquet")
    rows = pl.read_parquet("rows.parquet")
    assert rows["match"].to_list() == [100]
    assert not {"Secret", "Geheim"} & set(rows.row(0))


def test_pretranslated_siblings_count_in_full_and_a_copy_once(tmp_path):
    for name, own in {"a": "red", "b": "green", "c": "blue", "copy": "blue"}.items():
        sources = [*(f"Open valve number {n}" for n in range(9)), f"The lamp is {own}"]
        rows = pl.DataFrame({"source": sources, "target": [f"Der {s}" for s in sources]})
        rows.write_csv(tmp_path / f"{name}.csv")
    words = {row["band"]: row["words"] for row in xliffeval.match(tmp_path)["bands"]}
    assert words == {"75-84": 3 * 8 * 4, "scratch": 3 * 2 * 4}
