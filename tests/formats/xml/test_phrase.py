import pytest

from xliffeval.text import Tag

TIME = "<m:editing-stats><m:editing-time>4200</m:editing-time></m:editing-stats>"


def unit(attributes, rest="", source="Go", target="Los"):
    return (
        f'<trans-unit id="1" {attributes}><source>{source}</source><target>{target}'
        f"</target>{rest}</trans-unit>"
    )


def offers(mt, tm, quality):
    return (
        f'<alt-trans origin="machine-trans" match-quality="0.9"><target>{mt}</target></alt-trans>'
        f'<alt-trans origin="memsource-tm" match-quality="{quality}"><target>{tm}'
        "</target></alt-trans>"
    )


@pytest.mark.parametrize(
    ("origin", "score", "stored", "expected"),
    [
        ("mt", 1.0, ("M", "T", 0.99), ("mt", "M", None, 1.0)),
        ("tm", 0.29, ("M", "T", 0.3), ("tm", "T", 29, None)),
        ("tm", 1.01, ("M", "", 0), ("tm", None, 101, None)),
        ("null", 0, ("", "T", 0.669), ("tm", "T", 66, None)),
        ("null", 0, ("M", "T", 0.6), ("mt", "M", None, 0.9)),
        ("null", 0, ("M", "T", 0.8), ("tm", "T", 80, None)),
        ("null", 0, ("", "", 0), (None, None, None, None)),
        ("nt", 1.0, ("M", "", 0), ("non-translatable", None, None, None)),
    ],
)
def test_origin_chooses_the_suggestion(read, xliff, origin, score, stored, expected):
    said = f'm:confirmed="1" m:trans-origin="{origin}" m:score="{score}"'
    (row,) = read(xliff(unit(said, offers(*stored))))
    assert (row.origin, row.suggestion, row.match, row.qe) == expected


def test_tags_take_their_code_from_the_metadata(read, xliff):
    marks = (
        '<m:tunit-metadata><m:mark id="2"><m:content>&lt;br/></m:content></m:mark>'
        "</m:tunit-metadata>"
    )
    (row,) = read(xliff(unit("", marks, source="{1>a&lt;1}{2}{bi>b&lt;bi} {name}")))
    assert row.source == [
        *(Tag("open", "", "1"), "a", Tag("close", "", "1"), Tag("empty", "<br/>")),
        *(Tag("open", "", "bi"), "b", Tag("close", "", "bi"), " {name}"),
    ]


@pytest.mark.parametrize(("offered", "kept"), [("Geh.", None), ("Geh.{j}Halt.", "Geh. Halt.")])
def test_joined_segments_have_a_suggestion_only_if_it_covers_all(read, xliff, offered, kept):
    said = 'm:trans-origin="null" m:confirmed="1"'
    rows = read(xliff(unit(said, offers("", offered, 0.8) + TIME, source="Go.{j}Stop.")))
    assert (rows[0].source, rows[0].suggestion) == ("Go. Stop.", kept)
    assert (rows[0].origin, rows[0].match) == ("tm", 80)
    assert rows[0].seconds and not rows.warnings


def test_a_later_workflow_step_is_review(read, xliff):
    said = 'm:confirmed="2" m:level-edited="true" m:created-by="1" m:modified-by="2"'
    rows = read(xliff(unit(said, TIME), root='m:level="2"'))
    (row,) = rows
    assert (row.seconds, row.review_seconds, row.translator) == (None, 4.2, "1")
    assert (row.origin, row.status) == ("unknown", "reviewed")
    assert "step 2" in rows.warnings[0]
