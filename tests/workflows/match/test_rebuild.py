import pytest

import xliffeval
from tests import memoq_files
from tests.cat_files import write_tm


def sentence(letter, last="end"):
    return " ".join([*(f"{letter}{number}" for number in range(9)), last])


def delivered(number, target, **facts):
    return memoq_files.unit(number, sentence("abcdefg"[number]), target, 30, "a", **facts)


@pytest.fixture
def rebuilt(tmp_path):
    def run(units, *entries):
        delivery = memoq_files.write(tmp_path / "done.mqxliff", units)
        tm = write_tm(tmp_path / "tm.tmx", *entries)
        return xliffeval.match(delivery, tm=tm, rebuild=True)

    return run


def test_only_missing_tm_suggestions_are_rebuilt(rebuilt, tmp_path):
    units = [
        delivered(0, "eins zwei drei vier", match=88),
        delivered(1, "Fertig", match=88, suggestion="Behalten"),
        delivered(2, "Fertig", suggestion="Maschine"),
        delivered(3, "Von Hand"),
        delivered(4, "Fertig", match=88),
    ]
    result = rebuilt(units, *((sentence(c, "old"), "eins zwei drei alt") for c in "abcd"))
    expected = [
        ("eins zwei drei alt", "85-94", 88, True),
        ("Behalten", "85-94", 88, False),
        ("Maschine", "mt", None, False),
        (None, "scratch", None, False),
        (None, "85-94", 88, False),
    ]
    assert result.segments.select("suggestion", "band", "match", "rebuilt").rows() == expected
    assert result.segments["ter"][0] == 25
    xliffeval.save(result, tmp_path / "rows.csv")
    again = xliffeval.analyze(tmp_path / "rows.csv").segments
    assert again.select("suggestion", "band").rows() == [row[:2] for row in expected]


def test_an_unknown_row_without_a_match_is_not_scratch(rebuilt):
    result = rebuilt([delivered(0, "Eins"), delivered(1, "Zwei")], (sentence("a", "old"), "Alt"))
    assert result.segments.select("band", "match").rows() == [("85-94", 90), ("unknown", None)]


def test_an_updated_tm_gives_no_segment_its_own_translation(rebuilt):
    units = [delivered(0, "Eins", match=90), delivered(1, "Zwei", match=100), delivered(2, "Drei")]
    own = [(sentence("a"), "Eins"), (sentence("b"), "Zwei"), (sentence("c"), "Drei")]
    result = rebuilt(units, (sentence("a", "old"), "Alt"), *own)
    assert result.segments["suggestion"].to_list() == ["Alt", None, None]
    assert "3 TM entries" in result.warnings[0]


def test_a_revised_translation_in_the_tm_is_seen_too(rebuilt):
    result = rebuilt(
        [delivered(0, "Eins", match=90)], (sentence("a", "old"), "Alt"), (sentence("a"), "Eins!")
    )
    assert result.segments["suggestion"].to_list() == ["Alt"]


def test_own_translations_are_doubted_where_the_file_records_nothing(rebuilt):
    result = rebuilt([delivered(0, "Eins")], (sentence("a"), "Eins"), (sentence("a", "old"), "Alt"))
    assert result.segments.select("suggestion", "band").rows() == [(None, "unknown")]


def test_an_unedited_exact_match_is_rebuilt_from_the_tm_as_sent(rebuilt):
    units = [delivered(0, "Eins", match=100), delivered(1, "Zwei", match=100)]
    result = rebuilt(units, (sentence("a"), "Eins"), (sentence("b", "old"), "Alt"))
    assert result.segments["fms"].to_list() == [100, None]
    (warning,) = result.warnings
    assert "For 1 exact match, the TM holds the delivered text" in warning


def test_a_near_exact_match_is_not_rebuilt_from_its_own_translation(rebuilt):
    result = rebuilt([delivered(0, "Eins", match=99)], (sentence("a"), "Eins"), ("Other", "Text"))
    assert result.segments["suggestion"].to_list() == [None]
    assert "own translation: 1 segment" in result.findings[1]
