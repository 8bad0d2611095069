"""Only what somebody did counts as done, and words are counted as the trade counts them."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xliffeval
from xliffeval.formats.interface import Change
from xliffeval.formats.xml.loose_text import with_html_tags, without_indentation
from xliffeval.intake.batch import collect
from xliffeval.settings import Settings
from xliffeval.text import Tag

SENTENCE = "Shut the gate before the hens get out"


@pytest.fixture
def rows(tmp_path, xliff):
    def run(content, name="job.xlf"):
        if content.startswith("<trans-unit"):
            content = xliff(content)
        (tmp_path / name).write_text(content, "utf-8")
        return collect(tmp_path / name, Settings(), scored=False).table

    return run


def unit(target, state="", attributes="", rest="", source=SENTENCE):
    return (
        f'<trans-unit id="1" {attributes}><source>{source}</source>'
        f"<target {state}>{target}</target>{rest}</trans-unit>"
    )


def trados(target, record, source=SENTENCE):
    return (
        f'<trans-unit id="p"><seg-source><mrk mtype="seg" mid="1">{source}</mrk></seg-source>'
        f'<target><mrk mtype="seg" mid="1">{target}</mrk></target>'
        f'<sdl:seg-defs><sdl:seg id="1" {record}</sdl:seg></sdl:seg-defs></trans-unit>'
    )


def version2(target, state, rest="", root=""):
    return (
        f'<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de" {root}>'
        f'<file id="f"><unit id="u">{rest}<segment state="{state}"><source>{SENTENCE}</source>'
        f"<target>{target}</target></segment></unit></file></xliff>"
    )


FUZZY = '<alt-trans match-quality="80"><target>Tür zu</target></alt-trans>'


@pytest.mark.parametrize(
    ("content", "excluded"),
    [
        (trados(SENTENCE, 'conf="Draft" origin="source">'), "untranslated"),
        (unit(SENTENCE, attributes='mq:status="PartiallyEdited"'), "untranslated"),
        (unit(SENTENCE, attributes='m:confirmed="0"'), "untranslated"),
        (unit(SENTENCE, 'state="needs-review-translation"'), "untranslated"),
        (version2(SENTENCE, "new"), "untranslated"),
        (trados("", 'conf="Translated">'), "untranslated"),
        (unit(" ", attributes='mq:status="ManuallyConfirmed"'), "untranslated"),
        (unit("{1}", attributes='m:confirmed="1"'), "untranslated"),
        (unit("", 'state="final"'), "untranslated"),
        (unit("&#x200b;", 'state="final"'), "untranslated"),
        (unit(SENTENCE + " ", 'state="needs-review-translation"'), "untranslated"),
        (unit("Tor zu", attributes='mq:status="NotStarted"'), "untouched draft"),
        (trados("Tor zu", ">"), "untouched draft"),
        (trados("Tor zu", 'origin="interactive">'), "untimed"),
        (unit("Tor zu", 'state="new"'), "untouched draft"),
        (unit("Tor zu", 'state="Needs-Translation"', rest=FUZZY), "untouched draft"),
        (
            unit("Tor zu", 'state="needs-review-l10n" state-qualifier="fuzzy-match"'),
            "untouched draft",
        ),
        (unit("Tor zu", attributes='mq:status="AssembledFromFragments"'), "untouched draft"),
        (version2("Tor zu", "initial"), "untouched draft"),
        (unit(SENTENCE), "untouched draft"),
        (unit("Acme Pro", source="Acme Pro"), "untimed"),
        (unit(SENTENCE, 'state="translated"'), "untimed"),
        (unit("Tor zu", 'state="new"', 'approved="yes"'), "untimed"),
        (unit("Tor zu", 'state="needs-review-translation"', rest=FUZZY), "untimed"),
        (trados("Tor zu", 'conf="Draft" origin="interactive">'), "untimed"),
        (unit("Tor zu", attributes='mq:status="Rejected"'), "untimed"),
    ],
)
def test_what_counts_as_work(rows, content, excluded):
    assert rows(content)["excluded"].to_list() == [excluded]


@pytest.mark.parametrize(
    ("namespace", "content"),
    [
        ("urn:xliff-xtm-extensions", unit("Tür zu", 'state-qualifier="fuzzy-match"', rest=FUZZY)),
        (
            "http://www.gs4tr.org/schema/xliff-ext",
            unit("Tor zu", 'v:score="85"', 'v:editStatus="leveraged"'),
        ),
        (
            "http://www.idiominc.com/ws/asset",
            unit(
                "Tor zu",
                rest='<v:segment-metadata tm_score="85"><v:status translation_status="pending"/>'
                "</v:segment-metadata>",
            ),
        ),
    ],
)
def test_a_vendors_untouched_match_is_held(rows, xliff, namespace, content):
    table = rows(xliff(content, root=f'xmlns:v="{namespace}"'))
    assert table["excluded"].to_list() == ["untouched draft"]


def test_tables_go_by_the_same_rule(rows):
    table = rows("source,target,status\nGo,,confirmed\nGo on,Go on,draft\nGo,Los,draft\n", "a.csv")
    assert table["status"].to_list() == ["untranslated", "untranslated", "draft"]


def test_short_copies_are_held_in_a_document_that_is_mostly_copies(rows):
    name, done = unit("Acme", source="Acme"), unit("Los", source="Go")
    assert rows(unit(SENTENCE) + name + done)["status"].to_list() == ["draft", "draft", None]
    assert rows(unit(SENTENCE) + name + done * 2)["status"].to_list() == ["draft", *[None] * 3]


@pytest.mark.parametrize("name", ["a.csv", "a.po", "a.catkeys"])
def test_a_copied_sentence_is_held_where_nothing_can_be_confirmed(rows, name):
    copies = [SENTENCE, "Acme Hen House", "10 20 30 40 50 mm", "10 20 30 40 50"]
    pairs = [*zip(copies, copies, strict=True), *((f"Go {n}", "Los") for n in range(4))]
    head, line = {
        "a.csv": ("source,target\n", "{},{}\n"),
        "a.po": ("", 'msgid "{}"\nmsgstr "{}"\n\n'),
        "a.catkeys": ("1\tgerman\tapp\t0\n", "{}\tMenu\t\t{}\n"),
    }[name]
    table = rows(head + "".join(line.format(*pair) for pair in pairs), name)
    assert table["_delivered"].to_list() == [False, *[True] * 7]
    assert table["excluded"][0] == "untouched draft"


def test_a_copied_sentence_is_work_within_one_language(rows):
    header = 'msgid ""\nmsgstr "Language: en_GB\\nX-Source-Language: en_US\\n"\n\n'
    assert rows(f'{header}msgid "{SENTENCE}"\nmsgstr "{SENTENCE}"\n', "a.po")["_delivered"].item()


def test_a_stale_target_does_not_make_its_neighbours_scratch_work(rows):
    table = rows(unit("Tor zu", 'state="new"') + unit("Los", 'state="translated"', source="Go"))
    assert table["origin"].to_list() == ["unknown", "unknown"]


@pytest.mark.parametrize(
    "content",
    [
        unit("Tor zu", 'state="x-parked"'),
        version2("Tor zu", "x-parked"),
        trados("Tor zu", 'conf="x-parked">'),
        unit("Tor zu", attributes='mq:status="x-parked"'),
    ],
)
def test_an_unknown_state_is_held_and_named(rows, read, tmp_path, content):
    assert rows(content)["excluded"].to_list() == ["untouched draft"]
    assert "(x-parked): 1 segment" in read((tmp_path / "job.xlf").read_bytes()).warnings[0]


def test_an_unknown_vendor_is_named(read, xliff):
    (warning,) = read(xliff(unit("Los"), root='xmlns:v="urn:vendor"')).warnings
    assert "urn:vendor" in warning
    assert "statuses" in warning
    assert not read(xliff(unit("Los"), root='xmlns:its="http://www.w3.org/2005/11/its"')).warnings


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        ('<x id="1" ctype="lb"/>', 2),
        ('<ph id="1" ctype="x-tab">{1}</ph>', 2),
        ('<x id="1" equiv-text=" "/>', 2),
        ('<ph id="1" equiv-text="&#10;">[]</ph>', 2),
        ('<ph id="1">&lt;w:br/></ph>', 2),
        ('<ph id="1">\\n</ph>', 2),
        ('<ph id="1">&amp;nbsp;</ph>', 2),
        ('<ph id="1">&lt;mq:rxt displaytext="br" val="&amp;lt;br /&amp;gt;"/></ph>', 2),
        ('<ept id="1">&lt;/li></ept><bpt id="2">&lt;li></bpt>', 2),
        ('<bpt id="1">&lt;b></bpt>', 1),
        ('<ph id="1">&lt;param/></ph>', 1),
        ('<x id="1"/>', 1),
    ],
)
def test_a_break_parts_words_also_after_a_conversion(rows, tmp_path, tag, words):
    table = rows(unit("Los", source=f"Name{tag}Street"))
    assert table["words"].to_list() == [words]
    xliffeval.convert(tmp_path / "job.xlf", output=tmp_path / "a.tmx", select=["source", "target"])
    assert xliffeval.read(tmp_path / "a.tmx")["words"].to_list() == [words]


def test_indentation_is_no_text_unless_it_is_preserved(read, xliff):
    target = '\n    Tor <x id="1"/>\n    zu.\n  '
    assert read(xliff(unit(target)))[0].target == ["Tor ", Tag("empty", "", "1"), " zu."]
    kept = read(xliff(unit("\n    Tor\n  ", attributes='xml:space="preserve"') + unit("Tor\nzu\n")))
    assert kept.column("target") == ["\n    Tor\n  ", "Tor\nzu\n"]


def test_a_group_hands_its_datatype_to_its_own_units_alone(rows, xliff):
    # "Use <b> tags" has three words as text, and two as HTML.
    one = unit("Los", source="Use &lt;b&gt; tags")
    kinds = {
        one: 3,
        f"<group>{one}</group>": 3,
        f'<group datatype="html">{one}</group>': 2,
        f'<group datatype="html"><group>{one}</group></group>': 2,
        f'<group datatype="html"><group datatype="plaintext">{one}</group></group>': 3,
    }
    order = [kind for neighbours in product(kinds, repeat=2) for kind in neighbours]
    assert rows(xliff("".join(order)))["words"].to_list() == [kinds[kind] for kind in order]


def test_html_is_tags_only_where_the_file_says_so(rows, read, patch, xliff):
    source = '<![CDATA[<p title="a > b">Press <Enter></p><!-- x y --><li>3&nbsp;kg</li>]]>'
    assert rows(unit("Los", source=source))["words"].to_list() == [8]
    content = xliff(unit("Los", attributes='datatype="html"', source=source))
    assert rows(content)["words"].to_list() == [4]
    (row,) = read(content)
    assert row.source[:3] == [
        Tag("open", '<p title="a > b">'),
        "Press <Enter>",
        Tag("close", "</p>"),
    ]
    assert read(patch(content, {("a", "1"): Change(row.source, "mt")}))[0].target == row.source


@given(
    st.lists(st.sampled_from([*'a <>\n\t"', "<b>", "</p>", "<!--", "-->", "&nbsp;"])).map("".join)
)
def test_tidying_loses_no_text(text):
    runs = with_html_tags([text])
    assert "".join(run.code if isinstance(run, Tag) else run for run in runs) == text
    assert "".join(without_indentation([text])).split() == text.split()


def test_words_hyphens_are_kept(read, xliff):
    assert read(xliff(unit("3&#x1E;4 Kilo\x1fgramm")))[0].target == "3\u20114 Kilo\u00adgramm"


def test_language_weaver_leaves_its_mt_and_its_score(read, xliff):
    values = (
        '<sdl:value key="nmt_translation">&lt;1 id=5>Tür&lt;/1> zu</sdl:value>'
        '<sdl:value key="tqe-score-2">80</sdl:value><sdl:value key="tqe-score-1">66</sdl:value>'
    )
    record = f'conf="Translated" origin="interactive"><sdl:prev-origin origin="nmt">{values}'
    (row,) = read(xliff(trados('<g id="5">Tor</g> zu', record + "</sdl:prev-origin>")))
    assert row.suggestion == [row.target[0], "Tür", row.target[2], " zu"]
    assert row.qe == 0.66


def test_trados_says_which_rows_repeat(read, xliff):
    units = (trados("Los", f'conf="Draft">{rep}') for rep in ('<sdl:rep id="r"/>', ""))
    assert read(xliff("".join(units))).column("repeats") == ["r", None]


def test_xliff_manager_exports_agree_with_their_sdlxliff(shared, read):
    def facts(name):
        rows = read((shared / name).read_bytes())
        return [(r.id, r.identity, r.status, r.origin, r.locked, r.comments) for r in rows]

    original = facts("corpus/sdlxliff/quotes-mt.sdlxliff")
    for kind in ("sdl", "polyglot"):
        assert facts(f"more-formats/xliff-manager-{kind}.xliff") == original


def test_the_samples_of_xliff_manager_and_xtm(read, sample):
    rows = [*read(sample("xliff-manager.xliff")), *read(sample("xtm2.xlf"))]
    assert [(r.status, r.origin, r.match, r.locked, bool(r.suggestion)) for r in rows] == [
        ("confirmed", "tm", 100, False, False),
        ("draft", "mt", None, False, True),
        ("reviewed", None, None, True, False),
        ("confirmed", "mt", None, False, True),
        ("reviewed", "tm", 101, False, False),
    ]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("corpus/memoq/mq7_versions.mqxlz", 943),
        ("corpus/memoq/mq12_docx.mqxliff", 173),
        ("more-formats/trados-review/doc.sdlxliff", 250),
        ("corpus/xliff12/xtm-plan.xlf", 689),
        ("corpus/xliff12/wordfast-globallink.txlf", 443),
    ],
)
def test_the_manuals_word_counts(shared, name, words):
    assert round(xliffeval.read(shared / name)["words"].sum()) == words


def test_work_under_a_stale_state_shows_against_what_was_sent(tmp_path, xliff):
    for folder, targets in (("sent", ("", "Alt", "Alt")), ("back", ("Neu", "Neu", "Alt"))):
        units = (unit(t, 'state="new"', source=f"Row {n}") for n, t in enumerate(targets))
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.xlf").write_text(xliff("".join(units)), "utf-8")
    table = collect(tmp_path / "back", Settings(before=[tmp_path / "sent"]), scored=False).table
    assert table["excluded"].to_list() == ["untimed", "untimed", "untouched draft"]


def test_xliff_2_can_hold_the_suggestions_of_1(read):
    offer = (
        '<alt-trans xmlns="urn:oasis:names:tc:xliff:document:1.2" extype="MACHINE-TRANSLATION">'
        "<target>Tür zu</target></alt-trans>"
    )
    for root in ("", 'xmlns:xtm="urn:xliff-xtm-extensions"'):
        (row,) = read(version2("Tor zu", "translated", offer, root))
        assert (row.origin, row.suggestion) == ("mt", "Tür zu")


def test_a_rejection_in_xliff_2s_substate(rows):
    assert rows(version2("Tor zu", 'reviewed" subState="x:rejected'))["_rejected"][0]
