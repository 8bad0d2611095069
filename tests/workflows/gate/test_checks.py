import pytest
from hypothesis import given
from hypothesis import strategies as st

from xliffeval.text import Tag, encode
from xliffeval.workflows.gate.checks import BROKEN_NUMBERS, BROKEN_TAGS, fault

B, END_B, I, END_I = (  # noqa: E741
    Tag(kind, code)
    for kind, code in zip(("open", "close") * 2, ("<b>", "</b>", "<i>", "</i>"), strict=True)
)


@pytest.mark.parametrize(
    ("source", "translation", "language"),
    [
        ("Pay 1,234.50 now", "1.234,50 jetzt zahlen", "de"),
        ("Pay 1,234.50 now", "Payez 1\u202f234,50", "fr"),
        ("1500 rpm", "1.500 U/min", "de"),
        ("1,500 rpm", "1.500 rpm", None),
        ("From 3 to 12", "Bis 12, ab 3", "de"),
        ("On 03/12/2024.", "Am 12.3.2024.", "de"),
        ("10-20 days at -5 °C", "10–20 Tage bei −5 °C", "de"),
        ("Page 25", "صفحة ٢٥", "ar"),
        ("Page 25", "２５ページ", "ja"),
        ("20% of it", "20 % davon", "de"),
    ],
)
def test_a_number_may_be_spelled_the_local_way(source, translation, language):
    assert fault(source, translation, None, "en", language) is None


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Take 14", "Nimm 4"),
        ("Take 2", "Nimm"),
        ("Take some", "Nimm 2"),
        ("2 by 2", "2 mal"),
        ("1.5 mg", "15 mg"),
        ("1.5 mg", "5,1 mg"),
        ("1.05 mg", "1,5 mg"),
        ("0.125 mg", "125 mg"),
        ("1.250 mg", "1250 mg"),
        ("1,500 mg", "1,500 mg"),
        ("At -5 °C", "Bei 5 °C"),
        ("Version 1.2.3", "Version 3.2.1"),
    ],
)
def test_a_changed_number_is_a_fault(source, translation):
    assert fault(source, translation, None, "en-GB", "de-DE") == BROKEN_NUMBERS


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ([I, "y", END_I, B, "x", END_B], None),
        ([B, I, "x y", END_I, END_B], None),
        ([B, "x y", END_B], BROKEN_TAGS),
        ([END_B, "x", B, I, "y", END_I], BROKEN_TAGS),
        ([B, I, "x", END_B, "y", END_I], BROKEN_TAGS),
        ([B, "x", END_B, I, "y", END_I, Tag("empty", "<br/>")], BROKEN_TAGS),
    ],
)
def test_tags_may_move_but_not_go_or_cross(translation, expected):
    texts, tags = encode([[B, "a", END_B, I, "b", END_I], translation])
    assert fault(*texts, tags) == expected


@pytest.mark.parametrize(
    ("source", "translation"),
    [("Hi {name}", "Hallo {Name}"), ("%1$s left", "übrig"), ("<b>Go</b>", "</b>Los<b>")],
)
def test_placeholders_left_as_text_count_as_tags(source, translation):
    assert fault(source, translation) == BROKEN_TAGS


@given(st.integers(0, 10**12), st.integers(0, 10**12))
def test_grouped_amounts_agree_only_when_equal(cents, other):
    def german(amount):
        return f"{amount / 100:,.2f}".translate(str.maketrans(",.", ".,"))

    english = f"{cents / 100:,.2f}"
    assert fault(english, german(cents), None, "en", "de") is None
    assert (fault(english, german(other), None, "en", "de") is None) == (cents == other)


@given(st.text("0123456789.,-' ٣<>/b{}%s"))
def test_a_copy_has_no_fault(text):
    assert fault(text, text) is None
