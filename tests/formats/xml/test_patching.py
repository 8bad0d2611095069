from dataclasses import replace
from xml.etree.ElementTree import canonicalize

import pytest
from lxml import etree

from xliffeval.errors import InputError
from xliffeval.formats.interface import Change
from xliffeval.text import Tag

TOOLS = ["memoq.mqxliff", "phrase.mxliff", "trados.sdlxliff", "standard.xlf", "version2.xlf"]


@pytest.fixture(params=TOOLS)
def data(request, sample):
    return sample(request.param)


def canonical(data):
    return canonicalize(data, with_comments=True)


def units(data):
    found = etree.fromstring(data).iter("{*}trans-unit", "{*}unit")
    return [canonical(etree.tostring(unit, with_tail=False)) for unit in found]


def test_no_change_changes_nothing(data, patch):
    assert canonical(patch(data, {})) == canonical(data)


@pytest.mark.parametrize("index", range(4))
@pytest.mark.parametrize(
    "said",
    [
        {"origin": "mt", "engine": "engine-b"},
        {"origin": "tm", "match": 77},
        {"origin": "tm", "match": 101},
    ],
)
def test_a_new_draft_is_read_back_and_nothing_else_changes(data, read, patch, index, said):
    before = read(data)
    row = before[index]
    text = (
        "Neu & <gut>" if isinstance(row.source, str) else [row.source[1], "Neu", row.source[3], "."]
    )
    patched = patch(data, {(row.document, row.id): Change(target=text, **said)})
    after = read(patched)
    new = after.pop(index)
    assert (new.id, new.source, new.target, new.suggestion) == (row.id, row.source, text, text)
    assert (new.origin, new.match, new.engine) == (
        said["origin"],
        said.get("match"),
        said.get("engine"),
    )
    assert new.status == "draft"
    assert after == before[:index] + before[index + 1 :]
    assert sum(old != new for old, new in zip(units(data), units(patched), strict=True)) == 1


def test_emptying_removes_the_suggestion(data, read, patch):
    changes = {(row.document, row.id): Change(target="", origin="scratch") for row in read(data)}
    patched = patch(data, changes)
    assert b"Kessel" not in patched
    for row in read(patched):
        assert (row.target, row.suggestion, row.match, row.engine) == (None, None, None, None)
        assert row.origin in (None, "scratch")


@pytest.mark.parametrize("index", [0, 2])
def test_locking_and_unlocking(data, read, patch, index):
    rows = read(data)
    key = (rows[index].document, rows[index].id)
    locked = patch(data, {key: Change(locked=True)})
    assert read(locked) == [replace(row, locked=n == index) for n, row in enumerate(rows)]
    assert read(patch(locked, {key: Change(locked=False)})) == rows


def test_a_tag_that_the_source_lacks_is_left_out(data, read, patch):
    row = read(data)[1]
    change = Change(target=["a", Tag("empty", "<img/>"), "b"])
    assert read(patch(data, {(row.document, row.id): change}))[1].target == "ab"


def test_an_unknown_segment_is_refused(data, patch):
    with pytest.raises(InputError, match="no segment 99"):
        patch(data, {("kettle.docx", "99"): Change(locked=True)})


@pytest.mark.parametrize("attributes", ["", 'sdl:a="b"'])
def test_a_missing_target_gets_the_sources_frame(read, patch, xliff, attributes):
    marks = '<g id="1"><mrk mtype="seg" mid="1">Go.</mrk> <mrk mtype="seg" mid="2">Stop.</mrk></g>'
    data = xliff(
        f'<trans-unit id="u" {attributes}><source/><seg-source>{marks}</seg-source></trans-unit>'
    )
    patched = patch(data, {("a", read(data)[1].id): Change(target="Halt.", origin="mt")})
    assert (
        b'<g id="1"><mrk mtype="seg" mid="1"/> <mrk mtype="seg" mid="2">Halt.</mrk></g>' in patched
    )
    assert [(row.target, row.origin) for row in read(patched)] == [(None, None), ("Halt.", "mt")]


def test_memoq_gets_its_line_break_tag_back(read, patch, xliff):
    source = '<source>a<ph id="1">&lt;mq:ch val="\n" /&gt;</ph>b</source>'
    data = xliff(f'<trans-unit id="1" mq:status="NotStarted">{source}</trans-unit>')
    patched = patch(data, {("a", "1"): Change(target="x\ny")})
    assert b'<target>x<ph id="1">' in patched
    assert read(patched)[0].target == "x\ny"
