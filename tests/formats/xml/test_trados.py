import pytest

from xliffeval.errors import WrongKindError
from xliffeval.formats.interface import Change
from xliffeval.text import Tag

REVISIONS = (
    '<sdl:doc-info><sdl:rev-def id="a" author="a" date="12/31/2024 09:00:00"/>'
    '<sdl:rev-def id="b" author="b" date="01/02/2025 09:00:00"/></sdl:doc-info>'
)
EDITED_MT = 'origin="interactive"><sdl:prev-origin origin="nmt"/>'
LOCKED = '<trans-unit id="lockTU_{}" translate="no"><source>Acme</source></trans-unit>'


def paragraph(record, target="Los", source="Go", mid="1"):
    return (
        f'<trans-unit id="p"><seg-source><mrk mtype="seg" mid="{mid}">{source}</mrk></seg-source>'
        f'<target><mrk mtype="seg" mid="{mid}">{target}</mrk></target><sdl:seg-defs>'
        f'<sdl:seg id="{mid.replace("_x0020_", " ")}" {record}</sdl:seg>'
        "</sdl:seg-defs></trans-unit>"
    )


def tracked(kind, author, text):
    return f'<mrk mtype="x-sdl-{kind}" sdl:revid="{author}">{text}</mrk>'


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ('conf="Draft" origin="mt" percent="100">', ("mt", None, "Los", "draft")),
        ('conf="Translated" origin="mt">', ("mt", None, None, "confirmed")),
        (f'conf="Draft" {EDITED_MT}', ("mt", None, None, "draft")),
        ('conf="Translated" origin="interactive" percent="85">', ("tm", 85, None, "confirmed")),
        ('origin="tm" percent="100" text-match="SourceAndTarget">', ("tm", 101, "Los", "draft")),
        ('conf="ApprovedSignOff" origin="document-match">', ("tm", 102, None, "reviewed")),
        (
            'conf="Translated" origin="auto-propagated" percent="100">',
            ("repetition", None, None, "confirmed"),
        ),
        ('conf="Draft" origin="source">', (None, None, None, "draft")),
        ('conf="Translated">', ("unknown", None, None, "confirmed")),
    ],
)
def test_origins(read, xliff, record, expected):
    (row,) = read(xliff(paragraph(record)))
    assert (row.origin, row.match, row.suggestion, row.status) == expected


def test_a_split_segment_finds_its_record(read, xliff):
    (row,) = read(xliff(paragraph('locked="true" origin="mt">', mid="7_x0020_a")))
    assert (row.id, row.locked, row.origin) == ("7 a", True, "mt")


def test_a_merge_leaves_no_empty_row(read, xliff):
    leftover = paragraph('><sdl:value key="MergeStatus">MergedParagraph</sdl:value>', "", "", "2")
    assert read(xliff(paragraph(">") + leftover)).column("id") == ["1"]


def test_a_later_person_is_the_reviewer(read, xliff):
    target = tracked("deleted", "a", "Geh") + tracked(
        "added", "a", "Los" + tracked("deleted", "b", "!")
    )
    (row,) = read(xliff(paragraph(f'conf="ApprovedTranslation" {EDITED_MT}', target), REVISIONS))
    assert (row.suggestion, row.target, row.translator) == ("Geh", "Los!", "a")
    assert row.extra["reviewed_target"] == "Los"


@pytest.mark.parametrize(
    ("state", "creator", "expected"),
    [
        ("ApprovedTranslation", "PC\\c", (None, "Los", "PC\\c")),
        ("ApprovedTranslation", "PC\\B", ("Los", "Los!", "PC\\B")),
        ("Translated", "PC\\c", ("Los", "Los!", "PC\\c")),
    ],
)
def test_a_lone_author_reviewed_only_if_someone_else_translated(
    read, xliff, state, creator, expected
):
    record = f'conf="{state}" {EDITED_MT}<sdl:value key="created_by">{creator}</sdl:value>'
    revisions = '<sdl:rev-def id="b" author="b"/>'
    (row,) = read(xliff(paragraph(record, "Los" + tracked("added", "b", "!")), revisions))
    assert (row.suggestion, row.target, row.translator) == expected


def test_copied_source_is_no_suggestion(read, xliff):
    target = tracked("deleted", "a", "Go") + tracked("added", "a", "Los")
    (row,) = read(xliff(paragraph('origin="interactive">', target), REVISIONS))
    assert (row.suggestion, row.origin) == (None, None)


def test_half_a_pair_in_a_tracked_change(read, xliff):
    opener = '<g id="1" sdl:end="false"/>'
    closer = '<g id="1" sdl:start="false">y</g>'
    target = tracked("deleted", "a", opener) + "x" + tracked("added", "a", opener) + closer
    (row,) = read(xliff(paragraph(">", target), REVISIONS))
    opening, closing = Tag("open", "", "1"), Tag("close", "", "1")
    assert (row.suggestion, row.target) == ([opening, "xy", closing], ["x", opening, "y", closing])


def test_comments_keep_their_text(read, xliff):
    comments = '<sdl:cmt-def id="c"><sdl:Comment>Why?</sdl:Comment></sdl:cmt-def>'
    target = 'L<mrk mtype="x-sdl-comment" sdl:cid="c">o</mrk><mrk mtype="x-sdl-location" mid="9"/>s'
    (row,) = read(xliff(paragraph(">", target), comments))
    assert (row.target, row.comments) == ("Los", "Why?")


def test_locked_content_is_one_tag_and_a_patch_gives_it_its_own_unit(read, xliff, patch):
    source, target = (f'<x id="locked{n}" xid="lockTU_{n}"/>' for n in (1, 2))
    data = xliff(LOCKED.format(1) + LOCKED.format(2) + paragraph(">", target, source))
    (row,) = read(data)
    assert row.source == row.target == [Tag("empty", "Acme", "locked")]
    patched = patch(data, {("a", "1"): Change(target=["Von ", *row.source])})
    assert read(patched)[0].target == ["Von ", *row.source]
    assert patched.count(b'xid="lockTU_1"') == 1


@pytest.mark.parametrize(
    "body", [paragraph(">"), '<trans-unit sdl:a="b"><source>Go</source></trans-unit>']
)
def test_a_source_language_copy_is_no_delivery(read, xliff, body):
    with pytest.raises(WrongKindError, match="not segmented or translated yet"):
        read(xliff(body).replace('target-language="de"', ""))


def test_unedited_matches_are_scored_only_where_the_edits_were_tracked(read, xliff):
    edited = paragraph(f'conf="Translated" {EDITED_MT}', "Los" + tracked("added", "a", "!"))
    accepted = paragraph('conf="Translated" origin="nmt">', mid="2")
    untracked = paragraph(f'conf="Translated" {EDITED_MT}', mid="3")
    rows = read(xliff(accepted + edited, REVISIONS))
    assert ([row.suggestion for row in rows], rows.warnings) == (["Los", "Los"], [])
    assert [row.suggestion for row in read(xliff(accepted + untracked, REVISIONS))] == [None, None]
    assert "--before" in read(xliff(edited + accepted + untracked, REVISIONS)).warnings[0]
