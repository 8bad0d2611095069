import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xliffeval.text import (
    Tag,
    count_words,
    counts,
    decode,
    encode,
    plain,
    untagged,
)

tags = st.builds(
    Tag, st.sampled_from(["open", "close", "empty"]), st.sampled_from(["", "<b>", "{}", "<br>"])
)
runs = st.lists(st.one_of(tags, st.text("a{}1 ", min_size=1)), max_size=6)


def flat(text):
    return [unit for run in text for unit in (run if isinstance(run, str) else [run])]


@given(st.lists(runs, min_size=3, max_size=3))
def test_tags_and_braces_survive_the_table(texts):
    spelled, table_of_tags = encode(texts)
    assert [flat(decode(text, table_of_tags)) for text in spelled] == [flat(t) for t in texts]
    table = pl.DataFrame({"text": spelled, "tags": [table_of_tags] * 3}, {"text": str, "tags": str})
    assert table.select(untagged("text").fill_null(""))["text"].to_list() == [*map(plain, texts)]


def test_only_a_row_with_tags_doubles_its_braces():
    assert encode(["{1} a"]) == (["{1} a"], None)
    assert encode(["{1} a", [Tag("empty"), "b"]])[0] == ["{{1}} a", "{1}b"]


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("A well-known  3.5 kg\tdog", "en", 5),
        ("中" * 28 + "。", "zh-CN", 10),
        ("日本語" * 10, "ja", 10),
        ("これは日本語", None, 2),
        ("ก" * 12, "th", 2),
        ("Windows 10 " + "中" * 14, "zh", 7),
        ("한국어 문장 입니다", "ko", 3),
        ("ក" * 12 + "ກ" * 12 + "က" * 12, "km", 6),
        ("Got {n, plural, offset:1 =0 {no hens} one {# hen} other {# hens of {name}}}", "en", 7),
        ("{g, select, male {He has {n, plural, one {one} other {many}}} other {They}}", "en", 5),
        ("{n, plural, one {broken", "en", 4),
        ("Pay {n, number, ::currency/EUR} by {d, date, d MMM y} at {t,time}", "en", 6),
        ("{n, plural, one {{n, number, integer} hen} other {hens}}", "en", 3),
        ("{one, two, three}", "en", 3),
        ("བཀྲ་ཤིས་བདེ་ལེགས། །", "bo", 3),
        (None, "en", None),
    ],
)
def test_word_counts(text, language, words):
    counted = count_words(pl.Series([text], dtype=str), pl.Series([language], dtype=str))
    assert counted[0] == pytest.approx(words)


def test_trados_takes_each_asian_character_for_a_word():
    counted = counts(pl.Series(["Windows 10 を起動。", "Start it"]), pl.Series(["ja", "en"]))
    assert counted["character_words"].to_list() == [5, None]


@given(st.lists(st.text("ab. \t\n\u00a0\u3000é"), min_size=1))
def test_counts_go_by_any_whitespace(texts):
    column, no_language = pl.Series(texts), pl.Series([None] * len(texts), dtype=str)
    assert count_words(column, no_language).to_list() == [len(text.split()) for text in texts]
    assert counts(column, no_language)["characters"].to_list() == [
        len("".join(text.split())) for text in texts
    ]
