"""XLIFF 1.2, XLIFF 2 and TMX beyond the samples, and the files that broke other parsers."""

import pytest

from xliffeval.errors import InputError
from xliffeval.text import Tag

PAIR = "<source>Go</source><target>Los</target>"
MARKS = (
    '<seg-source><mrk mtype="seg" mid="1">Go.</mrk> '
    '<mrk mid="2" mtype="seg">Stop.</mrk></seg-source>'
)


def unit(content, attributes=""):
    return f'<trans-unit id="1" {attributes}>{content}</trans-unit>'


def version_2(*files):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.2"'
        ' version="2.2" srcLang="en" trgLang="de"'
        ' xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0"'
        ' xmlns:ctr="urn:oasis:names:tc:xliff:changetracking:2.0">'
        + "".join(f'<file id="f{n}">{units}</file>' for n, units in enumerate(files))
        + "</xliff>"
    )


def tmx(*units, source="en"):
    body = "".join(f"<tu>{content}</tu>" for content in units)
    return f'<tmx version="1.4"><header srclang="{source}"/><body>{body}</body></tmx>'


def variants(*languages):
    return "".join(f'<tuv xml:lang="{code}"><seg>in {code}</seg></tuv>' for code in languages)


def test_a_suggestion_does_not_replace_the_translation(read, xliff):
    (row,) = read(
        xliff(unit(f"{PAIR}<alt-trans><source>Got</source><target>Hatte</target></alt-trans>"))
    )
    assert (row.source, row.target, row.suggestion) == ("Go", "Los", "Hatte")


def test_an_empty_alt_trans_is_no_suggestion(read, xliff):
    for attributes in ("", 'm:confirmed="1"'):
        empty = '<alt-trans origin="machine-trans"><target/></alt-trans>'
        (row,) = read(xliff(unit(PAIR + empty, attributes)))
        assert (row.target, row.suggestion, row.origin) == ("Los", None, None)


def test_ignorable_is_no_segment(read):
    space = "<ignorable><source> </source><target> </target></ignorable>"
    (row,) = read(version_2(f"<unit><segment>{PAIR}</segment>{space}</unit>"))
    assert (row.source, row.target) == ("Go", "Los")


def test_every_file_element_is_read(read):
    rows = read(version_2(*[f'<unit id="1"><segment>{PAIR}</segment></unit>'] * 2))
    assert [(row.document, row.id) for row in rows] == [("f0", "1"), ("f1", "1")]


def test_each_segment_of_a_paragraph_has_its_own_origin(read, xliff):
    target = '<target><mrk mtype="seg" mid="1">Los.</mrk> <mrk mtype="seg" mid="2"/></target>'
    records = '<sdl:seg-defs><sdl:seg id="1" origin="mt"/><sdl:seg id="2"/></sdl:seg-defs>'
    rows = read(xliff(unit(MARKS + target + records)))
    assert [(row.target, row.origin) for row in rows] == [("Los.", "mt"), (None, None)]
    assert rows[1].status == "untranslated"


def test_an_unsegmented_trados_file_is_named_as_such(read, xliff):
    with pytest.raises(InputError, match="not segmented or translated yet"):
        read(xliff(unit("<seg-source>Go. Stop.</seg-source><target/>", 'sdl:a="b"')))


@pytest.mark.parametrize("attributes", ["", 'sdl:a="b"'])
def test_attribute_order_and_a_missing_target(read, xliff, attributes):
    rows = read(xliff(unit(MARKS, attributes)))
    assert [(row.source, row.target) for row in rows] == [("Go.", None), ("Stop.", None)]


def test_utf16_tmx_equals_its_twin(read):
    data = tmx(variants("en", "de"))
    declared = '\ufeff<?xml version="1.0" encoding="utf-16"?>' + data
    assert read(declared.encode("utf-16-le")) == read(data)
    assert read(data)[0].target == "in de"


def test_a_missing_seg_is_named(read):
    with pytest.raises(InputError, match=r"line 1.*no <seg>"):
        read(tmx('<tuv lang="en">Go</tuv>'))


def test_an_html_entity_is_its_character(read, xliff):
    rows = read(xliff(unit("<source>What?</source><target>Quoi&nbsp;?</target>")))
    assert rows[0].target == "Quoi\xa0?"
    assert "HTML entities" in rows.warnings[0]


def test_the_best_usable_alt_trans_is_the_suggestion(read, xliff):
    offers = [
        ('match-quality="100" alttranstype="rejected"', "", "no"),
        ('match-quality="100"', 'xml:lang="fr"', "non"),
        ('match-quality="75%"', "", "worse"),
        ('match-quality="99.78"', 'xml:lang="DE-at"', "best"),
        ('origin="MT"', "", "machine"),
    ]
    stored = "".join(
        f"<alt-trans {a}><target {t}>{text}</target></alt-trans>" for a, t, text in offers
    )
    (row,) = read(xliff(unit(PAIR + stored)))
    assert (row.suggestion, row.origin, row.match) == ("best", "tm", 99)
    (row,) = read(
        xliff(unit(PAIR.replace("<target", '<target state-qualifier="leveraged-mt"') + stored))
    )
    assert (row.suggestion, row.origin, row.match) == ("machine", "mt", None)


def test_alt_trans_selects_its_segment(read, xliff):
    rows = read(xliff(unit(MARKS + '<alt-trans mid="2"><target>Halt.</target></alt-trans>')))
    assert [(row.id, row.suggestion) for row in rows] == [("1:1", None), ("1:2", "Halt.")]


def test_a_translation_without_marks_is_not_lost(read, xliff):
    (row,) = read(xliff(unit(f"<source>Go. Stop.</source>{MARKS}<target>Los. Halt.</target>")))
    assert (row.source, row.target) == ("Go. Stop.", "Los. Halt.")


def test_translate_is_inherited_and_ids_are_made_unique(read, xliff):
    group = f"""<group translate="no">{unit(PAIR)}{unit(PAIR, 'translate="yes"')}</group>"""
    assert read(xliff(group + unit(PAIR) * 2)).column("id") == ["1", "1#2", "1#3"]


def test_code_with_a_sub_is_one_tag(read, xliff):
    (row,) = read(xliff(unit('<source>a<ph id="1">[<sub>alt</sub>]</ph>b</source>')))
    assert row.source == ["a", Tag("empty", "[alt]"), "b"]


def test_a_pair_of_tags_can_span_segments(read):
    first = '<segment><source><sc id="1" subType="xlf:b"/>a<cp hex="0001"/></source></segment>'
    rows = read(
        version_2(
            f'<unit id="u">{first}<segment><source>b<ec startRef="1"/></source></segment></unit>'
        )
    )
    assert rows.column("source") == [
        [Tag("open", "", "xlf:b"), "a\x01"],
        ["b", Tag("close", "", "xlf:b")],
    ]


def test_reference_matches_are_skipped_and_change_tracking_is_used(read):
    match = f'<mtc:matches><mtc:match ref="#s" reference="yes">{PAIR}</mtc:match></mtc:matches>'
    earlier = (
        '<ctr:changeTrack><ctr:revisions appliesTo="target" ref="s"><ctr:revision>'
        '<ctr:item property="content">Geh</ctr:item>'
        "</ctr:revision></ctr:revisions></ctr:changeTrack>"
    )
    (row,) = read(
        version_2(f'<unit id="u">{match}{earlier}<segment id="s">{PAIR}</segment></unit>')
    )
    assert (row.suggestion, row.origin) == ("Geh", "unknown")


def test_a_multilingual_tmx_needs_a_choice(read):
    data = tmx(variants("de", "en-US", "fr"), variants("en-US", "fr"), source="*all*")
    with pytest.raises(InputError, match=r"de, en-US, fr.*--source-lang and --target-lang"):
        read(data)
    with pytest.raises(InputError, match="Choose the pair with --target-lang"):
        read(data, source_lang="en")
    with pytest.raises(InputError, match="among: de, en-US, fr"):
        read(data, source_lang="en", target_lang="ja")
    rows = read(data, source_lang="EN", target_lang="de")
    assert [(row.source, row.target) for row in rows] == [("in en-US", "in de")]
    assert "lack the language pair: 1" in rows.warnings[0]


def test_the_header_names_the_source_and_the_user_can_reverse_it(read):
    data = tmx(variants("de", "EN-us"))
    assert read(data)[0].source == "in EN-us"
    assert read(data, source_lang="de")[0].target == "in EN-us"


def test_tmx_props(read):
    props = (
        '<prop type="origin">MT:[E]</prop><prop type="x-document">a.docx</prop>'
        '<prop type="domain"> </prop>'
    )
    marked, plain = read(tmx(props + variants("en", "de"), variants("en", "de")))
    assert (marked.origin, marked.engine, marked.document, marked.domain) == (
        "mt",
        "E",
        "a.docx",
        None,
    )
    assert plain.origin == "unknown"


def test_version_2_with_a_leftover_vendor_namespace(read):
    data = version_2(f"<unit><segment>{PAIR}</segment></unit>")
    assert read(data.replace("srcLang", 'xmlns:mq="MQXliff" srcLang'))[0].target == "Los"


@pytest.mark.parametrize("mid", ["", 'mid="1"'])
def test_marks_without_their_own_mid_pair_by_position(read, xliff, mid):
    marks = f'<mrk mtype="seg" {mid}>{{}}</mrk>' * 2
    texts = f"<seg-source>{marks}</seg-source><target>{marks}</target>"
    rows = read(xliff(unit(texts.format("Go.", "Stop.", "Los.", "Halt."))))
    assert [(row.source, row.target) for row in rows] == [("Go.", "Los."), ("Stop.", "Halt.")]
