import io
from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from translate.storage.tmx import tmxfile
from translate.storage.xliff import xlifffile
from translate.storage.xliff2 import Xliff2File

from xliffeval.errors import OutputError
from xliffeval.formats.interface import Change
from xliffeval.formats.registry import format_named, writer_for
from xliffeval.segment import Segment, to_table
from xliffeval.text import Tag

WRITERS = ["tmx", "xliff", "xliff2"]

text = st.text(st.sampled_from("ab {}<>&\"'\n\r\t\x01\x0b\uffffß字😀]"), min_size=1, max_size=6)
name = st.text(st.sampled_from('ab <&"\n\tß/'), min_size=1, max_size=5)
tag = st.builds(
    Tag,
    st.sampled_from(["open", "close", "empty"]),
    st.sampled_from(["", "<b>", "</b>", "<i>", "</i>", '<a href="x&y">', "{1}"]),
    st.sampled_from(["", "bold", "1", "a b%"]),
)
runs = st.none() | text | st.lists(text | tag, min_size=1, max_size=7)
number = st.none() | st.floats(0.001, 1e5)


@st.composite
def segments(draw):
    origin = draw(st.sampled_from(["mt", "tm", "repetition", "scratch", "unknown"]))
    return Segment(
        document=draw(st.none() | name),
        source_lang="en",
        target_lang="de-DE",
        source=draw(runs),
        suggestion=draw(runs),
        target=draw(text | st.lists(text | tag, min_size=1, max_size=7)),
        origin=origin,
        match=draw(st.none() | st.integers(0, 102)) if origin != "mt" else None,
        qe=draw(st.none() | st.floats(0, 1)),
        status=draw(st.sampled_from([None, "draft", "confirmed", "reviewed"])),
        locked=draw(st.booleans()),
        seconds=draw(number),
        review_seconds=draw(number),
        words=draw(number),
        modified=draw(st.none() | st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1))),
        extra={"tm": draw(name), "batch": draw(st.integers(0, 9))},
        **{
            key: draw(st.none() | name)
            for key in ("translator", "vendor", "engine", "domain", "comments")
        },
    )


@st.composite
def tables(draw):
    rows = draw(st.lists(segments(), min_size=1, max_size=3))
    return to_table([replace(row, id=f"{n}{draw(name)}") for n, row in enumerate(rows)])


def written(format, table):
    stream = io.BytesIO()
    format_named(format).write(table, stream)
    return stream.getvalue()


def row(**fields):
    return Segment(
        **{"source_lang": "en", "target_lang": "de", "source": "Go", "target": "Los", **fields}
    )


@pytest.fixture(scope="module")
def validators(shared):
    folder = shared / "schemas"
    xml_schema = folder / "xliff21/informativeCopiesOf3rdPartySchemas/w3c/xml.xsd"
    version_1 = (folder / "xliff-core-1.2-transitional.xsd").read_bytes()
    version_1 = version_1.replace(b"http://www.w3.org/2001/xml.xsd", xml_schema.as_uri().encode())
    return {
        "tmx": etree.DTD(str(folder / "tmx14.dtd")),
        "xliff": etree.XMLSchema(etree.fromstring(version_1)),
        "xliff2": etree.XMLSchema(file=str(folder / "xliff21/matches.xsd")),
    }


@pytest.mark.parametrize("format", WRITERS)
@given(table=tables())
def test_writing_and_reading_back_keeps_everything(read, format, table):
    assert to_table(read(written(format, table))).to_dicts() == table.to_dicts()


@pytest.mark.parametrize("format", WRITERS)
def test_copied_source_beside_a_suggestion_stays_untranslated(read, format):
    copied = row(target="Go", suggestion="Geh", origin="tm", match=80, status="untranslated")
    assert [back.status for back in read(written(format, to_table([copied])))] == ["untranslated"]


@given(table=tables())
def test_written_files_are_valid(validators, table):
    for format in WRITERS:
        validators[format].assertValid(etree.fromstring(written(format, table)))


@pytest.mark.parametrize(
    ("format", "name"), [("xliff", "standard.xlf"), ("xliff2", "version2.xlf")]
)
def test_patched_files_stay_valid(validators, sample, read, patch, format, name):
    data = sample(name)
    changes = {(r.document, r.id): Change(r.source, "tm", 101, locked=True) for r in read(data)}
    validators[format].assertValid(etree.fromstring(patch(data, changes)))


@pytest.mark.parametrize(
    ("format", "store"), [("tmx", tmxfile), ("xliff", xlifffile), ("xliff2", Xliff2File)]
)
def test_translate_toolkit_loads_them(format, store):
    table = to_table([row(suggestion="Geh", origin="mt"), row(source="A & B", target="A und B")])
    units = store.parsestring(written(format, table)).units
    assert [(unit.source, unit.target) for unit in units] == [("Go", "Los"), ("A & B", "A und B")]


def test_xlf_means_version_1():
    assert writer_for(".xlf").name == writer_for(".XLIFF").name == "xliff"


def test_overlapping_tags_are_paired_by_element():
    source = [
        Tag("open", "<b>"),
        Tag("open", "<i>"),
        "x",
        Tag("close", "</b>"),
        Tag("close", "</i>"),
    ]
    unit = etree.fromstring(written("tmx", to_table([row(source=source)])))
    assert [(tag.tag, tag.get("i")) for tag in unit.find(".//seg")] == [
        *[("bpt", "1"), ("bpt", "2"), ("ept", "1"), ("ept", "2")]
    ]


@pytest.mark.parametrize("format", ["tmx", "xliff"])
def test_several_language_pairs(read, format):
    table = to_table([row(), row(target_lang="fr"), row(source_lang="de", target_lang="en")])
    pairs = [(r.source_lang, r.target_lang) for r in read(written(format, table))]
    assert pairs == [("en", "de"), ("en", "fr"), ("de", "en")]


@pytest.mark.parametrize(
    ("format", "rows", "message"),
    [
        ("xliff2", [row(), row(target_lang="fr")], "one language pair.*--split-by"),
        ("xliff2", [], "at least one segment"),
        ("tmx", [row(target_lang=None)], "--target-lang"),
        ("xliff", [row(target_lang="German (Swiss)")], "not a language code"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(format, rows, message):
    with pytest.raises(OutputError, match=message):
        written(format, to_table(rows))


@pytest.mark.parametrize("format", WRITERS)
def test_a_forbidden_character_outside_the_texts_stays_visible(read, format):
    (back,) = read(written(format, to_table([row(comments="a\x0bb", translator="c\x01")])))
    assert (back.comments, back.translator) == ("a␋b", "c␁")


def test_a_status_that_another_tool_set_is_the_one_read(read):
    data = written("xliff", to_table([row(status="draft", origin="mt")]))
    assert read(data.replace(b"needs-review-translation", b"translated"))[0].status == "confirmed"


def test_a_unit_that_another_tool_split_does_not_count_its_time_twice(read):
    data = written("xliff", to_table([row(seconds=9.0, words=2.0, target=None, origin="mt")]))
    marks = (
        b'<seg-source><mrk mtype="seg" mid="1">G</mrk><mrk mtype="seg" mid="2">o</mrk></seg-source>'
    )
    rows = read(data.replace(b"</source>", b"</source>" + marks))
    assert [(r.origin, r.seconds, r.words) for r in rows] == [("mt", None, None)] * 2
