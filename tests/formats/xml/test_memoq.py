import pytest

from xliffeval.errors import InputError
from xliffeval.formats.revisions import final_text
from xliffeval.segment import from_table, to_table
from xliffeval.text import Tag

CONFIRMED = 'mq:status="ManuallyConfirmed" mq:translatorcommitusername="a"'
REVIEWED = 'mq:status="Reviewer1Confirmed" mq:translatorcommitusername="a" mq:lastchanginguser="b"'
MT = '<mq:insertedmatch matchtype="1" source="MT / E" matchrate="0"/>'


@pytest.fixture
def row(read, xliff):
    def one(attributes, rest="", target="Los", source="Go"):
        unit = f"<source>{source}</source><target>{target}</target>{rest}"
        (segment,) = read(xliff(f'<trans-unit id="1" {attributes}>{unit}</trans-unit>'))
        return segment

    return one


def history(*versions):
    units = (
        f"<mq:historical-unit {said}><target>{text}</target>{rest}</mq:historical-unit>"
        for said, text, rest in versions
    )
    return f"<mq:minorversions>{''.join(units)}</mq:minorversions>"


def commits(*entries):
    infos = (f'<commitinfo role="{r}" username="{u}" editingtime="{t}"/>' for r, u, t in entries)
    return f'<mq:commitinfos xmlns="MQXliff">{"".join(infos)}</mq:commitinfos>'


def tracked(kind, user, minute, text):
    when = f"2025-01-02T09:{minute:02}:00Z"
    said = f'mq:tctype="{kind}" mq:tcuser="{user}" mq:tctime="{when}"'
    return f'<mrk mtype="x-mq-tc" {said}>{text}</mrk>'


def test_time_goes_by_person_and_history_adds_none(row):
    old = history(('mq:status="PartiallyEdited"', "L", commits((1000, "a", 500))))
    segment = row(CONFIRMED, old + commits((3000, "", 900), (1000, "a", 8200), (2000, "b", 700)))
    assert (segment.translator, segment.seconds, segment.review_seconds) == ("a", 9.1, 0.7)
    assert row(CONFIRMED, commits((1000, "a", 0))).seconds is None


def test_a_damaged_time_is_refused(row):
    with pytest.raises(InputError, match="line 1: 'soon' is not a number"):
        row(CONFIRMED, commits((1000, "a", "soon")))


def test_history_stands_in_for_an_empty_match_of_the_same_kind(row):
    old = history(('mq:status="MachineTranslated"', "Geh", MT))
    for rest in (old + MT, old):
        segment = row(CONFIRMED, rest)
        assert (segment.suggestion, segment.origin, segment.engine) == ("Geh", "mt", "E")
    segment = row(CONFIRMED, old + '<mq:insertedmatch matchtype="0" matchrate="80"/>')
    assert (segment.suggestion, segment.origin, segment.match) == (None, "tm", 80)


def test_only_raw_drafts_are_their_own_suggestion(row):
    assert row('mq:status="PreTranslated" mq:percent="101"').suggestion == "Los"
    assert row('mq:status="PartiallyEdited" mq:percent="101"').suggestion is None
    copied = row('mq:status="PreTranslated"', target="Go")
    assert (copied.suggestion, copied.origin) == (None, None)


def test_propagation_outranks_a_leftover_match(row):
    match = '<mq:insertedmatch matchtype="0" matchrate="90"><target>x</target></mq:insertedmatch>'
    segment = row(f'{CONFIRMED} mq:translatorcommitmatchrate="-200"', match)
    assert (segment.origin, segment.match, segment.suggestion) == ("repetition", None, None)


def test_tags_are_equal_whatever_their_ids(row):
    def text(n):
        return (
            f'<bpt id="{n}" ctype="bold">{{}}</bpt><bpt id="{n + 1}" rid="{n}">&lt;a&gt;</bpt>x'
            f'<ept id="{n}">{{}}</ept><ept id="{n + 2}" rid="{n}">&lt;/a&gt;</ept>'
        )

    segment = row(CONFIRMED, source=text(1), target=text(7))
    bold, link = Tag("open", "", "bold"), Tag("open", "<a>")
    expected = [bold, link, "x", Tag("close", "", "bold"), Tag("close", "</a>")]
    assert segment.source == segment.target == expected


def test_character_tags_are_text(row):
    source = 'a<ph id="1">&lt;mq:ch val="nbsp" /&gt;</ph>b<ph id="2">&lt;mq:ch val="\n" /&gt;</ph>c'
    assert row(CONFIRMED, source=source).source == "a\xa0b\nc"


def test_locked_rows_count_and_deleted_comments_do_not(row):
    notes = (
        '<mq:comment deleted="true">old</mq:comment><mq:comment deleted="false">new</mq:comment>'
    )
    segment = row('translate="no" mq:locked="locked"', f"<mq:comments>{notes}</mq:comments>")
    assert (segment.locked, segment.comments) == (True, "new")


def test_tracked_changes_give_the_suggestion_and_the_translators_version(row):
    target = (
        tracked("del", "a", 1, "Geh") + tracked("ins", "a", 1, "Los") + tracked("ins", "b", 9, "!")
    )
    segment = row(REVIEWED, MT, target)
    assert (segment.suggestion, segment.target) == ("Geh", "Los")
    assert segment.extra["reviewed_target"] == "Los!"
    only_reviewer = row(REVIEWED, MT, "Los" + tracked("ins", "b", 9, "!"))
    assert (only_reviewer.suggestion, only_reviewer.target) == (None, "Los")


def test_history_gives_the_translators_version_and_convert_the_reviewers(row):
    old = history((CONFIRMED, "Los {x}", ""))
    segment = row(REVIEWED, old, 'Auf <ph id="1">&lt;br/&gt;</ph>', source="Go {x}")
    assert segment.target == "Los {x}"
    table = final_text(to_table([row(CONFIRMED), segment]))
    assert "reviewed_target" not in table.columns
    untouched, final = from_table(table)
    assert (untouched.target, final.source) == ("Los", ["Go {x}"])
    assert final.target == ["Auf ", Tag("empty", "<br/>")]


def test_a_version_that_the_translator_replaced_is_not_scored(row):
    stamp = 'mq:translatorcommittimestamp="2025-01-0{}T09:00:00Z"'
    old = history((f"{CONFIRMED} {stamp.format(1)}", "Alt", ""))
    assert row(f"{REVIEWED} {stamp.format(2)}", old).target == "Los"
    assert row(f'{CONFIRMED} mq:lastchanginguser="a"', old).target == "Los"


def test_history_names_the_translator_where_the_row_does_not(row):
    rest = history((CONFIRMED, "Geh", "")) + commits((2000, "b", 700))
    segment = row('mq:status="Proofread" mq:reviewer2commitusername="b"', rest)
    assert (segment.target, segment.translator) == ("Geh", "a")
    assert (segment.seconds, segment.review_seconds) == (None, 0.7)
    assert row(CONFIRMED, rest).target == "Los"
