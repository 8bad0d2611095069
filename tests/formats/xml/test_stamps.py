"""What the readers tell of a row's history: its identity, its stamps, and who worked on it."""

from datetime import datetime

import pytest

from xliffeval.segment import from_table, to_table

GUID = "c9fcbd0e-97bc-56c0-a20b-75dac129204a"
TYPED = 'conf="Translated" origin="interactive">'


def at(minute, day=1):
    return datetime(2026, 5, day, 9, minute)


def stamps(created=None, modified=None):
    values = {}
    if created:
        values |= {"created_by": created[0], "created_on": f"{created[1]:%m/%d/%Y %X}"}
    if modified:
        values |= {"last_modified_by": modified[0], "modified_on": f"{modified[1]:%m/%d/%Y %X}"}
    return "".join(f'<sdl:value key="{key}">{value}</sdl:value>' for key, value in values.items())


def paragraph(record, id=GUID, mid=1, target="Los"):
    return (
        f'<trans-unit id="{id}"><seg-source><mrk mtype="seg" mid="{mid}">Go</mrk></seg-source>'
        f'<target><mrk mtype="seg" mid="{mid}">{target}</mrk></target>'
        f'<sdl:seg-defs><sdl:seg id="{mid}" {record}</sdl:seg></sdl:seg-defs></trans-unit>'
    )


def unit(attributes, rest=""):
    return f"<trans-unit {attributes}><source>Go</source><target>Los</target>{rest}</trans-unit>"


@pytest.mark.parametrize(
    ("units", "identity"),
    [
        (paragraph(TYPED, mid=7), f"{GUID}:7"),
        (paragraph(TYPED, id="p1"), None),
        (unit(f'id="1" mq:segmentguid="{GUID}"'), GUID),
        (unit('id="1" mq:segmentguid="00000000-0000-0000-0000-000000000000"'), None),
        (unit('id="a0m86dwXdzNeMWIO0_dc1:4" m:confirmed="1"'), "a0m86dwXdzNeMWIO0_dc1:4"),
        (unit('id="4" m:confirmed="1"'), None),
        (unit(f'id="{GUID}"'), GUID),
        (unit('id="4"'), None),
        (unit('id="5eb63bbbe01eeed093cb22bb8f5acdc3"'), None),
    ],
)
def test_only_unique_ids_are_identities(read, xliff, units, identity):
    assert read(xliff(units)).column("identity") == [identity]


def test_trados_stamps_survive_the_table(read, xliff):
    rows = read(xliff(paragraph(TYPED + stamps(("a", at(1)), ("b", at(2))))))
    (row,) = from_table(to_table(rows))
    assert (row.created, row.created_by, row.modified, row.modified_by) == (at(1), "a", at(2), "b")
    assert (row.stamps, row.by_hand, row.extra) == ("start", True, {})


def test_trados_dates_of_a_tm_entry_are_not_the_rows(read, xliff):
    entry, visit = stamps(("old", at(1)), ("old", at(2))), stamps(("old", at(1)), ("a", at(5, 9)))
    match = 'origin="tm" percent="100">'
    records = (
        f'conf="Translated" {match}{visit}',
        f"{TYPED}<sdl:prev-origin {match}{entry}</sdl:prev-origin>{visit}",
    )
    rows = read(xliff("".join(map(paragraph, records))))
    assert rows.column("created") == [None, None]
    assert rows.column("modified") == [at(5, 9)] * 2


@pytest.mark.parametrize(
    ("units", "by_hand"),
    [
        (paragraph('conf="Translated" origin="tm" percent="100">'), False),
        (
            paragraph(f'conf="Translated" origin="tm" percent="100">{stamps(None, ("a", at(1)))}'),
            True,
        ),
        (paragraph('conf="Translated" origin="tm" percent="85">'), True),
        (paragraph('conf="Draft" origin="nmt">'), False),
        (unit('mq:status="ManuallyConfirmed" mq:percent="101"'), False),
        (
            unit('mq:status="ManuallyConfirmed" mq:percent="101" mq:translatorcommitusername="a"'),
            True,
        ),
        (unit('mq:status="MachineTranslated"'), False),
        (unit('m:confirmed="1" m:trans-origin="tm" m:created-at="5" m:modified-at="0"'), False),
        (unit('m:confirmed="1" m:trans-origin="tm" m:created-at="5" m:modified-at="9"'), True),
    ],
)
def test_a_person_is_told_from_pretranslation(read, xliff, units, by_hand):
    assert read(xliff(units)).column("by_hand") == [by_hand]


def test_trados_says_whether_a_match_was_edited(read, xliff):
    records = ('conf="Translated" origin="nmt">', TYPED, 'conf="Translated">')
    assert read(xliff("".join(map(paragraph, records)))).column("as_offered") == [True, False, None]


def test_an_untracked_trados_review_keeps_its_translator(read, xliff):
    record = f'conf="ApprovedTranslation" origin="interactive">{stamps(("a", at(1)), ("b", at(2)))}'
    (row,) = read(xliff(paragraph(record)))
    assert (row.translator, row.extra, row.overwritten) == ("a", {"reviewer": "b"}, True)


def test_matches_that_a_trados_reviewer_only_approved_are_the_translators(read, xliff):
    def row(mid, origin, creator):
        said = stamps((creator, at(1)), ("b", at(2)))
        return paragraph(f'conf="ApprovedTranslation" origin="{origin}">{said}', mid=mid)

    rows = [("nmt", "a"), ("interactive", "a"), ("nmt", "manager"), ("interactive", "b")]
    rows = read(xliff("".join(row(mid, *each) for mid, each in enumerate(rows, 1))))
    assert [(r.translator, r.overwritten) for r in rows] == [
        *[("a", True)] * 3,
        ("b", None),
    ]


def test_a_tracked_trados_review_names_the_reviewer_of_unchanged_rows_too(read, xliff):
    record = f'conf="ApprovedTranslation" origin="interactive">{stamps(("a", at(1)), ("b", at(2)))}'
    added = 'Los<mrk mtype="x-sdl-added" sdl:revid="r">!</mrk>'
    header = '<sdl:rev-def id="r" author="b" date="05/01/2026 09:02:00"/>'
    rows = read(xliff(paragraph(record, target=added) + paragraph(record, mid=2), header))
    assert [(r.translator, r.extra["reviewer"], r.overwritten) for r in rows] == [
        ("a", "b", False)
    ] * 2
    assert [row.extra.get("reviewed_target") for row in rows] == ["Los!", None]


def test_memoq_history_gives_the_first_confirmation_and_the_reviewer(read, xliff):
    def confirmed(minute):
        time = f"{at(minute).isoformat()}Z"
        return f'mq:translatorcommitusername="a" mq:translatorcommittimestamp="{time}"'

    def history(minute):
        return (
            '<mq:minorversions><mq:historical-unit mq:status="ManuallyConfirmed" '
            f"{confirmed(minute)}>"
            "<target>Geh</target></mq:historical-unit></mq:minorversions>"
        )

    reviewed = f'mq:status="Proofread" mq:lastchanginguser="b" {confirmed(8)}'
    again = unit(f'mq:status="ManuallyConfirmed" {confirmed(8)}', history(3))
    rows = read(xliff(again + unit(reviewed, history(8)) + unit(reviewed)))
    assert rows.column("created") == [at(3), at(8), at(8)]
    assert [(row.extra or {}).get("reviewer") for row in rows] == [None, "b", "b"]
    assert rows.column("overwritten") == [None, False, True]
    assert rows.column("target") == ["Los", "Geh", "Los"]


def test_a_tracked_memoq_review_shows_that_the_other_rows_were_only_approved(read, xliff):
    said = 'mq:status="Proofread" mq:translatorcommitusername="a" mq:lastchanginguser="{}"'.format
    added = 'Los<mrk mtype="x-mq-tc" mq:tctype="ins" mq:tcuser="b">!</mrk><'
    units = unit(said("b")) + unit(said("b")).replace("Los<", added) + unit(said("c"))
    assert read(xliff(units)).column("overwritten") == [False, False, True]


def test_phrase_names_both_people_of_a_later_step(read, xliff):
    people = 'm:confirmed="2" m:created-by="1" m:created-at="1500" m:modified-by="2"'
    units = "".join(unit(f'{people} m:level-edited="{said}"') for said in ("true", "false"))
    users = '<m:user id="1" username="a"/><m:user id="2" username="b"/>'
    rows = read(xliff(units, users, 'm:level="2"'))
    assert {(r.translator, r.created_by, r.extra["reviewer"]) for r in rows} == {("a", "a", "b")}
    assert rows.column("overwritten") == [True, False]
    assert (rows[0].created, rows[0].stamps) == (datetime(1970, 1, 1, 0, 0, 1, 500_000), "end")


@pytest.mark.parametrize(
    ("other", "origins"),
    [
        (TYPED, ["scratch", "scratch"]),
        ('conf="Translated" origin="auto-propagated">', ["scratch", "repetition"]),
        ('conf="Translated">', [None, "unknown"]),
        (TYPED + '<sdl:value key="ai_model">m</sdl:value>', [None, "unknown"]),
    ],
)
def test_a_trados_document_that_was_all_typed_is_scratch_work(read, xliff, other, origins):
    assert read(xliff(paragraph(TYPED) + paragraph(other, mid=2))).column("origin") == origins
