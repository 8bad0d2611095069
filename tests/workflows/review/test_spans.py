"""`review spans`: both ways of marking, and the tables made of them."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from xliffeval import InputError, review_spans


@pytest.fixture
def file(tmp_path):
    def write(text, name):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def passes(file):
    def run(first, second, **options):
        return review_spans(
            comprehensibility=file(first, "c.txt"), adequacy=file(second, "a.txt"), **options
        )

    return run


def relations(result):
    return {row["relation"]: row["words"] for row in result["relations"] if row["words"]}


def test_qrevs_format(file):
    text = (
        "a|None|A-Major b|None|A-Major AMB|IssueType|A-Major c|None|None XXX-C|None|C-Major\n"
        "XXX|None|A-Major+C-Minor d|e|None|A+C-Minor\n"
    )
    result = review_spans(
        file(text, "q.txt"), source=file("One|None|None\nTwo|None|ERR\n", "s.txt")
    )
    assert relations(result) == {"A-Major": 2, "A-Major+C-Minor": 1, "A+C-Minor": 1}
    assert result["relations"][0]["percent"] == 40
    assert [row["omissions"] for row in result["omissions"]] == [1, 1, 0]
    assert result["types"] == [{"relation": "A-Major", "type": "AMB", "issues": 1, "percent": 100}]
    assert [
        (row["passage"], row["translation"], row["source"]) for row in result["misleading"]
    ] == [
        ("a b", "a b c", "One"),
        ("XXX", "XXX d|e", "Two"),
    ]


def test_two_passes_with_omissions_in_different_places(passes):
    result = passes(
        "one <minor>XXX</minor> two <MINOR>three</MINOR> four <major>XXX</major>.\n\n",
        "<major word sense>one two</major> <major>XXX</major> th<major>ree</major> four "
        "<minor>XXX</minor>.\n",
    )
    assert relations(result) == {"A-Major": 3, "A-Major+C-Minor": 1, "A-Minor+C-Major": 1}
    assert [row["omissions"] for row in result["omissions"]] == [1, 1, 1]
    assert [(row["type"], row["issues"]) for row in result["types"]] == [("word sense", 1)]


def test_unspaced_scripts_go_by_character(passes):
    result = passes("我们<minor>喜欢</minor>猫", "我们<major>喜欢猫</major>")
    assert relations(result) == {"A-Major": 1, "A-Major+C-Minor": 2}
    assert result["misleading"][0]["translation"] == "我们喜欢猫"


def test_a_slip_of_the_keyboard_does_not_shift_the_marks(passes):
    result = passes(
        "the <major>xy</major> cat <minor>sat</minor> on a mat",
        "the cat <major>sat</major> on a mat",
    )
    assert relations(result) == {"A-Major+C-Minor": 1}
    assert "differ slightly" in result.warnings[0]


GRADES = st.sampled_from(["None", "Minor", "Major"])


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.text("aß.<", min_size=1, max_size=3), GRADES, GRADES), min_size=1))
def test_all_three_spellings_agree(file, passes, words):
    def tagged(side):
        return " ".join(
            w[0] if w[side] == "None" else f"<{w[side]}>{w[0]}</{w[side]}>" for w in words
        )

    def tokens(side):
        return " ".join(f"{word[0]}|None|{word[side]}" for word in words)

    both = review_spans(file(" ".join(f"{w}|None|A-{a}+C-{c}" for w, c, a in words), "q.txt"))
    assert relations(both) == relations(passes(tagged(1), tokens(2)))
    assert relations(both) == relations(passes(tokens(1), tagged(2)))


def test_agreement_is_between_markings_of_the_same_translation_only(file):
    one = file("a|None|A-Major\nb|None|None\nc|None|None\n", "one.txt")
    other = file("a|None|A-Major\nb|None|None\nc|None|C-Minor\n", "other.txt")
    rival = file("a|None|None\ny|None|None\nz|None|None\n", "rival.txt")
    rows = review_spans([one, other, rival])["agreement"]
    assert {row["criterion"]: row["kappa"] for row in rows} == {
        "comprehensibility": 0,
        "adequacy": 1,
    }


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("a\nb", "a", "has 2 lines"),
        ("good morning", "something else", "line 1 is not the same text"),
        ("a\n<minor>b", "a\nb", "c.txt: line 2: .* never closed"),
        ("<minor>a</major>", "a", "closes nothing"),
        ("a|None|A-Major", "a", "holds both passes"),
        ("a|None|Bad", "a", "“Bad”"),
        ("", "a", "empty"),
    ],
)
def test_refusals_name_the_cause(passes, first, second, message):
    with pytest.raises(InputError, match=message):
        passes(first, second)


def test_one_pass_is_not_taken_for_both(file):
    with pytest.raises(InputError, match="after --comprehensibility or --adequacy"):
        review_spans(file("a|None|None b|None|Major", "one.txt"))
