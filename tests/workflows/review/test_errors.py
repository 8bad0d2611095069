"""`review errors`: counts, weights and scores."""

import pytest

from xliffeval import InputError, UsageError, review_errors
from xliffeval.workflows.review.typology import read_typology

HEADER = "id,engine,rater,category,severity,words\n"
ERRORS = f"""{HEADER}1,A,x,Accuracy/Omission,Major,100
1,A,x,fluency > punctuation,minor,100
2,A,x,No error,,400
1,B,x,Fluency/Punctuation,Minor,100
2,B,x,,,400
"""


@pytest.fixture
def file(tmp_path):
    def write(text, name="errors.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def figures(result, *keys):
    return {row["engine"]: tuple(row[key] for key in keys) for row in result["engines"]}


def test_mqm_score_and_pass_mark(file):
    result = review_errors(file(ERRORS))
    found = figures(result, "errors", "penalty_per_segment", "score", "passed")
    assert found == {"A": (2, 3, 98.8, False), "B": (1, 0.5, 99.8, True)}
    assert [(row["category"], row["errors"]) for row in result["categories"]] == [
        ("fluency", 2),
        ("Accuracy", 1),
    ]
    assert figures(review_errors(file(ERRORS), threshold=98.8), "passed")["A"] == (True,)


@pytest.mark.parametrize(("weights", "penalty"), [("wmt", 5.1), ("minor=2, Major=10", 12)])
def test_other_weights(file, weights, penalty):
    assert figures(review_errors(file(ERRORS), weights=weights), "penalty")["A"] == (penalty,)


def test_a_critical_error_fails_any_text_and_non_translation_costs_25(file):
    result = review_errors(file(f"{HEADER}1,A,x,Accuracy,Critical,10000\n"))
    assert figures(result, "score", "passed") == {"A": (99.75, False)}
    result = review_errors(file(f"{HEADER}1,A,x,Non-translation!,Major,10\n"), weights="wmt")
    assert result["engines"][0]["penalty"] == 25


def test_a_second_rater_is_averaged_not_added(file):
    result = review_errors(file(ERRORS + "1,A,y,No error,,100\n2,A,y,No error,,400\n"))
    assert figures(result, "errors", "penalty", "words")["A"] == (2, 3, 500)
    assert {row["rater"]: row["errors"] for row in result["raters"]} == {"x": 3, "y": 0}
    first = result["agreement"][0]
    assert (first["criterion"], first["exact"], first["kappa"]) == ("any error", 50, 0)


def test_an_edited_typology(file):
    typology = "threshold = 90\nallowed = 40\n[category_weights]\nAccuracy = 3\nOmission = 2\n"
    result = review_errors(file(ERRORS), typology=file(typology, "own.toml"))
    # 5 × 2 + 1 points in 500 words is 22 per 1,000, and 100 − 22 × 10 / 40 is 94.5.
    assert figures(result, "penalty", "calibrated", "passed")["A"] == (11, 94.5, True)


def test_vintar_and_repars_table_2(file):
    counts = {
        "Addition": (1, 2, 3),
        "Mistranslation": (50, 63, 30),
        "Omission": (5, 3, 4),
        "Grammar": (3, 18, 37),
        "Spelling": (0, 8, 20),
        "Awkward": (6, 15, 55),
        "Inconsistent": (7, 3, 25),
        "Terminology": (4, 16, 14),
    }
    levels = ("Severity 1 - Critical", "Severity 2 - Major", "Severity 3 - Minor")
    rows = [f"1,{c},{s},{n}\n" for c in counts for s, n in zip(levels, counts[c], strict=True)]
    path = file("id,category,severity,count\n" + "".join(rows))
    result = review_errors(path, typology="vintar-repar")
    assert [
        (row["category"], row["critical_errors"], row["major_errors"], row["minor_errors"])
        for row in result["categories"]
    ] == [
        ("Accuracy", 56, 68, 37),
        ("Style", 13, 18, 80),
        ("Language", 3, 26, 57),
        ("Terminology", 4, 16, 14),
    ]
    assert [row["errors"] for row in result["severities"]] == [188, 128, 76]
    assert result["engines"][0]["score"] is None


def test_an_error_without_severity_is_not_free(file):
    path = file(ERRORS + "2,B,x,Style,,400\n")
    assert figures(review_errors(path), "errors", "score", "passed")["B"] == (2, None, None)
    assert figures(review_errors(path, weights="unrated=4"), "score")["B"] == (99,)


def test_a_log_of_errors_alone_takes_its_words_from_the_user(file):
    path = file("id,category,severity,source\n1,Style,minor,a b\n7,Accuracy,major,c <v>d</v> e\n")
    listed = review_errors(path)
    assert listed["engines"][0]["words"] == 5
    assert any("those segments alone" in finding for finding in listed.findings)
    whole = figures(review_errors(path, words=2000), "score", "penalty_per_segment")
    assert whole == {None: (99.7, None)}


def test_raters_who_split_a_log_add_up_and_those_who_overlap_are_refused(file):
    log = "id,rater,category,severity\n1,x,Style,major\n2,y,Style,major\n"
    assert figures(review_errors(file(log), words=500), "score") == {None: (98,)}
    with pytest.raises(InputError, match="two raters marked segment 1"):
        review_errors(file(log + "1,y,Style,minor\n"), words=500)


def test_its_issues_in_xliff(samples):
    result = review_errors(samples / "review/reviewed.xlf")
    assert figures(result, "segments", "words", "errors", "penalty") == {None: (3, 18, 3, 11)}
    assert result["raters"][0]["rater"] == "rater-a"


def test_an_unreviewed_file_does_not_score_100(samples, file):
    text = (samples / "review/reviewed.xlf").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="may be unreviewed"):
        review_errors(file(text.replace("its:locQualityIssue", "its:other"), "a.xlf"))


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        (ERRORS.replace("Major", "Grave"), {}, InputError, "segment 1 has the severity “Grave”"),
        (ERRORS, {"typology": "vintar-repar"}, InputError, "which the typology lacks"),
        (ERRORS.replace("error,", "error,Major"), {}, InputError, "marked both"),
        (ERRORS, {"weights": "minor=much"}, UsageError, "minor=1,major=5"),
        (ERRORS, {"weights": "lisa"}, UsageError, "neither a file nor one of"),
        ("id,category,source\n1,Style,one\n1,Style,two\n", {}, InputError, "2 different sources"),
    ],
)
def test_refusals_name_the_cause(file, text, options, error, message):
    with pytest.raises(error, match=message):
        review_errors(file(text), **options)


@pytest.mark.parametrize(
    ("typology", "message"),
    [
        ("# nothing", "empty"),
        ("treshold = 9", "not a key"),
        ('[severities]\nminor = "1"', "must be a number"),
        ('fail_on = ["fatal"]', "“fatal”"),
        ('based_on = "mqm"\n[category_weights]\nAcuracy = 2', "“Acuracy”"),
        ("categories = 3", "must be a table"),
        ("version = 2", "another version"),
    ],
)
def test_a_faulty_typology_is_refused(file, typology, message):
    with pytest.raises(InputError, match=f"own.toml: .*{message}"):
        review_errors(file(ERRORS), typology=file(typology, "own.toml"))


def test_mqm_core_has_all_its_subtypes(file):
    categories = read_typology("mqm").categories
    assert [len(subtypes) for subtypes in categories.values()] == [7, 3, 6, 7, 8, 2, 5, 0]
    rows = "1,A,x,Date format,minor,100\n1,A,x,Design and markup > Link/cross-reference,major,100\n"
    result = review_errors(file(HEADER + rows), typology="mqm")
    assert {row["category"]: row["penalty"] for row in result["categories"]} == {
        "Locale conventions": 1,
        "Design and markup": 5,
    }


def test_wmt_charges_an_engine_only_with_its_own_errors(file):
    marks = [
        "Source error,Major",
        "Source issue,Minor",
        "Accuracy/Creative Reinterpretation,Minor",
        "Found,HOTW-test",
        "Accuracy/Source language fragment,Major",
        "Non-translation!,Major",
    ]
    path = file(HEADER + "".join(f"1,A,x,{mark},100\n" for mark in marks))
    assert figures(review_errors(path, typology="wmt"), "penalty")["A"] == (5 + 25,)
